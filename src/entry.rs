//! The registration that tells generic tools what a game can do.

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::dice::Seeded;
use crate::options::{Settings, Values};
use crate::player::PlayerKind;
use crate::{
    Bounded, Dice, Game, Imagine, Options, PageReport, Picture, Playable, Player, Scene, Seat, SpecError,
};

/// Gives each legal action of a solved position, with the share that the mover can expect from it.
pub type Advice<'a, G> = &'a dyn Fn(&<G as Game>::State) -> Option<Vec<(<G as Game>::Action, f64)>>;

/// Picks one of the legal actions of a position, with these dice if it wants any.
pub(crate) type PlayoutPolicy<G> =
    fn(&G, &<G as Game>::State, &[<G as Game>::Action], &mut Seeded) -> <G as Game>::Action;

type FromOptions<T> = Arc<dyn Fn(&mut Options) -> Result<T, SpecError> + Send + Sync>;
pub(crate) type ImagineFn<G> = fn(&G, &<G as Game>::View, &mut Seeded) -> <G as Game>::State;
/// The same as `ImagineFn`, but slower and with any dice.
pub(crate) type ImagineWithAnyDice<G> = fn(&G, &<G as Game>::View, &mut dyn Dice) -> <G as Game>::State;
type ChangeSecret<G> = fn(&G, &mut <G as Game>::State, Seat, &mut Seeded);
pub(crate) type Evaluation<G> = fn(&G, &<G as Game>::State, Seat) -> f64;
type Measure<G> = fn(&G, &<G as Game>::State) -> f64;
pub(crate) type Counter<G> = fn(&G, &<G as Game>::State, &<G as Game>::Action, &<G as Game>::State) -> bool;
pub(crate) type ActionKind<G> = fn(&G, &<G as Game>::State, &<G as Game>::Action) -> &'static str;
type Opponent<G> = Arc<dyn Fn(&G) -> &'static str + Send + Sync>;
pub(crate) type AsState<G> = fn(&<G as Game>::View) -> &<G as Game>::State;
type StepsLeft<G> = fn(&G, &<G as Game>::State) -> Option<u64>;
type ReadPosition<G> = fn(&G, &str) -> Result<<G as Game>::State, SpecError>;
pub(crate) type Chart<G> = fn(&G, Advice<'_, G>) -> Result<String, SpecError>;
type Draw<G> = fn(&G, &<G as Game>::View, &[String]) -> String;
type MakeReport = fn(&mut Options, u64) -> Result<PageReport, SpecError>;
type SceneData<G> = fn(&G, &<G as Game>::View) -> serde_json::Result<serde_json::Value>;

/// A game's name, its options, its own players and the optional traits that it implements.
///
/// Generic code cannot discover that a game has an optional trait, so the entry names each one.
/// The law kit, the command line, the arena and the page all work from entries.
///
/// ```
/// use tabletop::games::pig::{self, Pig};
/// use tabletop::{Entry, Game};
///
/// let entry = Entry::new("quick-pig", |options| Pig::new(options.seats(2..=4)?, 50, 6))
///     .about("Pig to 50.")
///     .solvable()
///     .strategy("hold", "holds at 20", |_| Ok(pig::hold(20)));
/// assert_eq!(entry.setup("seats=3")?.game().seats(), 3);
/// # Ok::<(), tabletop::SpecError>(())
/// ```
#[derive(Clone)]
pub struct Entry<G: Game> {
    pub(crate) meta: Metadata,
    build: FromOptions<G>,
    pub(crate) players: Vec<OwnPlayer<G>>,
    pub(crate) opponent: Option<Opponent<G>>,
    /// Present only if the view is the state.
    pub(crate) as_state: Option<AsState<G>>,
    pub(crate) imagine: Option<ImagineFn<G>>,
    pub(crate) imagine_with_any_dice: Option<ImagineWithAnyDice<G>>,
    pub(crate) evaluation: Option<Evaluation<G>>,
    pub(crate) playout_policy: Option<PlayoutPolicy<G>>,
    pub(crate) measures: Vec<(&'static str, Measure<G>)>,
    pub(crate) counters: Vec<(&'static str, Counter<G>)>,
    pub(crate) action_kind: Option<ActionKind<G>>,
    /// One for each of `meta.secrets`.
    pub(crate) secrets: Vec<ChangeSecret<G>>,
    pub(crate) steps_left: Option<StepsLeft<G>>,
    pub(crate) score_range: Option<fn(&G) -> RangeInclusive<f64>>,
    pub(crate) position: Option<ReadPosition<G>>,
    pub(crate) policy_csv: Option<Chart<G>>,
    pub(crate) policy_svg: Option<Chart<G>>,
    pub(crate) picture: Option<Draw<G>>,
    pub(crate) scene: Option<(&'static str, [SceneData<G>; 2])>,
}

/// The part of an entry that does not depend on the game's type.
#[derive(Clone)]
pub(crate) struct Metadata {
    pub(crate) name: &'static str,
    pub(crate) aliases: Vec<&'static str>,
    pub(crate) about: &'static str,
    pub(crate) icon: Option<&'static str>,
    pub(crate) report: Option<MakeReport>,
    pub(crate) rules_version: u32,
    /// The names of the stated secrets.
    pub(crate) secrets: Vec<&'static str>,
    /// The warnings that the laws do not give for this game.
    pub(crate) allowed_warnings: Vec<&'static str>,
}

/// A player that comes with a game.
#[derive(Clone)]
pub(crate) struct OwnPlayer<G: Game> {
    pub(crate) name: &'static str,
    pub(crate) about: &'static str,
    pub(crate) make: FromOptions<PlayerKind<G>>,
}

impl<G: Playable> Entry<G> {
    /// Registers a game under a lower-case name, with a function that builds it from its options.
    pub fn new(
        name: &'static str,
        build: impl Fn(&mut Options) -> Result<G, SpecError> + Send + Sync + 'static,
    ) -> Self {
        Self {
            meta: Metadata {
                name,
                aliases: Vec::new(),
                about: "",
                icon: None,
                report: None,
                rules_version: 1,
                secrets: Vec::new(),
                allowed_warnings: Vec::new(),
            },
            build: Arc::new(build),
            players: Vec::new(),
            opponent: None,
            as_state: None,
            imagine: None,
            imagine_with_any_dice: None,
            evaluation: None,
            playout_policy: None,
            measures: Vec::new(),
            counters: Vec::new(),
            action_kind: None,
            secrets: Vec::new(),
            steps_left: None,
            score_range: None,
            position: None,
            policy_csv: None,
            policy_svg: None,
            picture: None,
            scene: None,
        }
    }

    /// Gives the game another name.
    #[must_use]
    pub fn alias(mut self, name: &'static str) -> Self {
        self.meta.aliases.push(name);
        self
    }

    /// The rules in a few sentences, for listings and for a player who types `help`.
    #[must_use]
    pub fn about(mut self, about: &'static str) -> Self {
        self.meta.about = about;
        self
    }

    /// Raise this from 1 whenever a change to the rules would make old records replay differently.
    #[must_use]
    pub fn rules_version(mut self, rules_version: u32) -> Self {
        self.meta.rules_version = rules_version;
        self
    }

    /// Says that the game has no secrets. That gives it `minimax` and `mcts`, and the solver
    /// for open games, which takes far larger ones than that for secrets, and positions that repeat.
    #[must_use]
    pub fn solvable<S: Clone>(self) -> Self
    where
        G: Game<State = S, View = S>,
    {
        Self { as_state: Some(|view| view), ..self.searchable() }
    }

    /// Says that the game can [`Imagine`] its secrets. That gives it `mcts`.
    #[must_use]
    pub fn searchable(self) -> Self
    where
        G: Imagine,
    {
        Self {
            imagine: Some(|game, view, dice| game.imagine(view, dice)),
            imagine_with_any_dice: Some(|game, view, mut dice| game.imagine(view, &mut dice)),
            ..self
        }
    }

    /// Gives `minimax` and `mcts` an estimate of a seat's [payoff](crate::Outcome::payoffs) in a running game:
    /// its share from 0 to 1 or, in a game that is played for scores, its final score.
    #[must_use]
    pub fn evaluation(self, evaluate: fn(&G, &G::State, Seat) -> f64) -> Self {
        Self { evaluation: Some(evaluate), ..self }
    }

    /// Has the playouts of `mcts` pick among the legal actions by this function, and not at random.
    ///
    /// With secrets the state is an imagined one, and the policy should read only what its mover could see.
    #[must_use]
    pub fn playout_policy(self, policy: PlayoutPolicy<G>) -> Self {
        Self { playout_policy: Some(policy), ..self }
    }

    /// Gives the [statistics](crate::analysis::Stats) a figure of each game's last position, within ±10⁹.
    ///
    /// A game for which it is NaN is left out. It replaces any measure or counter of the same name.
    #[must_use]
    pub fn measure(self, name: &'static str, measure: fn(&G, &G::State) -> f64) -> Self {
        let mut entry = self.without_measure(name);
        entry.measures.push((name, measure));
        entry
    }

    /// As [`measure`](Self::measure), for what no position holds: the number of steps in a game for which `counts` is true.
    ///
    /// It is given the state before an action, the action, and the state after it.
    #[must_use]
    pub fn counter(
        self,
        name: &'static str,
        counts: fn(&G, &G::State, &G::Action, &G::State) -> bool,
    ) -> Self {
        let mut entry = self.without_measure(name);
        entry.counters.push((name, counts));
        entry
    }

    fn without_measure(mut self, name: &str) -> Self {
        self.measures.retain(|measure| measure.0 != name);
        self.counters.retain(|counter| counter.0 != name);
        self
    }

    /// Has the [statistics](crate::analysis::Stats) count actions by the kind that this function names, and not one by one.
    #[must_use]
    pub fn action_kinds(self, kind_of: fn(&G, &G::State, &G::Action) -> &'static str) -> Self {
        Self { action_kind: Some(kind_of), ..self }
    }

    /// Says that the game is [`Bounded`], for the laws to test and the termination check to fall back on.
    #[must_use]
    pub fn bounded(self) -> Self
    where
        G: Bounded,
    {
        Self { steps_left: Some(G::steps_left), ..self }
    }

    /// Declares the lowest score and the highest that a game can end with. The laws check it.
    ///
    /// `compare` then needs fewer games, and is right however rare an extreme score is.
    #[must_use]
    pub fn score_range(self, range: fn(&G) -> RangeInclusive<f64>) -> Self {
        Self { score_range: Some(range), ..self }
    }

    /// States a secret, by a function that changes at random what a seat must not know.
    ///
    /// The laws call it on positions of running games, and check that nothing which reaches that
    /// seat changes. It must leave alone all that the seat may know, and give a possible state.
    #[must_use]
    pub fn secret(mut self, name: &'static str, change: fn(&G, &mut G::State, Seat, &mut Seeded)) -> Self {
        self.meta.secrets.push(name);
        self.secrets.push(change);
        self
    }

    /// Silences one of the laws' warnings, such as `share-sum`, because the game intends what it finds.
    #[must_use]
    pub fn allow(mut self, warning: &'static str) -> Self {
        self.meta.allowed_warnings.push(warning);
        self
    }

    /// Says that the game has a [`Picture`].
    #[must_use]
    pub fn picture(self) -> Self
    where
        G: Picture,
    {
        Self { picture: Some(G::picture), ..self }
    }

    /// Says that the game has a [`Scene`].
    #[must_use]
    pub fn scene(self) -> Self
    where
        G: Scene,
    {
        let open: SceneData<G> = |game, view| serde_json::to_value(game.in_the_open(view));
        let hand: SceneData<G> = |game, view| serde_json::to_value(game.in_hand(view));
        Self { scene: Some((G::SCRIPT, [open, hand])), ..self }
    }

    /// An SVG document, about 12 wide to 5 high, that stands for the game on the home page.
    #[must_use]
    pub fn icon(mut self, svg: &'static str) -> Self {
        self.meta.icon = Some(svg);
        self
    }

    /// Has the page offer a [`PageReport`] in place of a table, for a game that is studied and not played.
    ///
    /// The options that `make` asks for become a form, and it is given a seed. Any visitor can call it, so their
    /// ranges should keep it within a second or two.
    #[must_use]
    pub fn report(mut self, make: fn(&mut Options, u64) -> Result<PageReport, SpecError>) -> Self {
        self.meta.report = Some(make);
        self
    }

    /// Adds a player that is a fixed function of its view, so that the solver can judge it exactly.
    #[must_use]
    pub fn strategy<F>(
        self,
        name: &'static str,
        about: &'static str,
        make: impl Fn(&mut Options) -> Result<F, SpecError> + Send + Sync + 'static,
    ) -> Self
    where
        F: Fn(&G, &G::View) -> G::Action + Send + Sync + 'static,
    {
        self.add_player(
            name,
            about,
            Arc::new(move |options| Ok(PlayerKind::Strategy(Arc::new(make(options)?)))),
        )
    }

    /// Adds a player whose chance of each action is a function of its view, so that the solver can judge it exactly.
    ///
    /// The chances must add up to 1. An action that is left out is never taken.
    #[must_use]
    pub fn mixed_strategy<F>(
        self,
        name: &'static str,
        about: &'static str,
        make: impl Fn(&mut Options) -> Result<F, SpecError> + Send + Sync + 'static,
    ) -> Self
    where
        F: Fn(&G, &G::View) -> Vec<(G::Action, f64)> + Send + Sync + 'static,
    {
        self.add_player(name, about, Arc::new(move |options| Ok(PlayerKind::Mixed(Arc::new(make(options)?)))))
    }

    /// Adds any other player. Each table gets a clone of it.
    #[must_use]
    pub fn player<P>(
        self,
        name: &'static str,
        about: &'static str,
        make: impl Fn(&mut Options) -> Result<P, SpecError> + Send + Sync + 'static,
    ) -> Self
    where
        P: Player<G> + Clone + Send + Sync + 'static,
    {
        let make = move |options: &mut Options| Ok(PlayerKind::cloning(make(options)?));
        self.add_player(name, about, Arc::new(make))
    }

    fn add_player(
        mut self,
        name: &'static str,
        about: &'static str,
        make: FromOptions<PlayerKind<G>>,
    ) -> Self {
        self.players.push(OwnPlayer { name, about, make });
        self
    }

    /// Names a person's default opponent. Without one it is `mcts`, or else `random`.
    #[must_use]
    pub fn opponent(self, spec: &'static str) -> Self {
        self.opponent_by(move |_| spec)
    }

    /// As [`opponent`](Self::opponent), for a choice that depends on the game's options.
    #[must_use]
    pub fn opponent_by(self, choose: impl Fn(&G) -> &'static str + Send + Sync + 'static) -> Self {
        Self { opponent: Some(Arc::new(choose)), ..self }
    }

    /// Gives `solve --at` a way to read a position.
    #[must_use]
    pub fn positions(self, read: fn(&G, &str) -> Result<G::State, SpecError>) -> Self {
        Self { position: Some(read), ..self }
    }

    /// Gives `solve --csv` a way to write the policy.
    #[must_use]
    pub fn policy_csv(self, write: fn(&G, Advice<'_, G>) -> Result<String, SpecError>) -> Self {
        Self { policy_csv: Some(write), ..self }
    }

    /// Gives `solve --svg` a way to draw the policy.
    #[must_use]
    pub fn policy_svg(self, draw: fn(&G, Advice<'_, G>) -> Result<String, SpecError>) -> Self {
        Self { policy_svg: Some(draw), ..self }
    }

    /// The name of the game.
    pub fn name(&self) -> &'static str {
        self.meta.name
    }

    /// Builds the game from a list such as `seats=3,goal=50`.
    ///
    /// # Errors
    ///
    /// If an option is unknown, or has a value that it cannot take.
    pub fn setup(&self, options: &str) -> Result<Setup<G>, SpecError> {
        self.setup_for(options.parse()?, None)
    }

    /// Builds the game with a seat for each of `players`, if that number is known.
    pub(crate) fn setup_for(
        &self,
        mut options: Options,
        players: Option<usize>,
    ) -> Result<Setup<G>, SpecError> {
        options.give_seats(players)?;
        let game = (self.build)(&mut options)?;
        let settings = options.finish_game(self.meta.name, game.seats())?;
        Ok(Setup { entry: self.clone(), game, settings })
    }

    /// Builds the game from the options in a record.
    pub(crate) fn restore(&self, values: &Values, players: usize) -> Result<Setup<G>, SpecError> {
        self.setup_for(Options::from_values(values)?, Some(players))
    }
}

impl<G: Game> fmt::Debug for Entry<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Entry").field("name", &self.meta.name).finish_non_exhaustive()
    }
}

/// A game together with its entry and the options that built it: enough to write its record.
///
/// It displays as a description that builds it again, such as `pig:seats=2,goal=100,faces=6`.
///
/// ```
/// let setup = tabletop::games::pig::entry().setup("goal=50")?;
/// assert_eq!(setup.game().goal(), 50);
/// assert_eq!(setup.to_string(), "pig:seats=2,goal=50,faces=6");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Setup<G: Game> {
    pub(crate) entry: Entry<G>,
    pub(crate) game: G,
    pub(crate) settings: Settings,
}

impl<G: Game> Setup<G> {
    /// The game.
    pub fn game(&self) -> &G {
        &self.game
    }
}

impl<G: Game> fmt::Display for Setup<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.entry.meta.name, self.settings)
    }
}

impl<G: Game> fmt::Debug for Setup<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Setup({self})")
    }
}
