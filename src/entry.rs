//! The registration that tells generic tools what a game can do.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use crate::dice::Seeded;
use crate::options::Setting;
use crate::{Bounded, Game, Imagine, Options, Picture, Playable, Player, Scene, SpecError, options, text};

/// A fixed function from what a seat sees to what it does.
pub(crate) type Strategy<G> = Arc<dyn Fn(&G, &<G as Game>::View) -> <G as Game>::Action + Send + Sync>;
/// Makes a fresh player, for each thread or table that needs one.
pub(crate) type Factory<G> = Arc<dyn Fn() -> Box<dyn Player<G> + Send> + Send + Sync>;
/// Gives each legal action of a solved position, with the share that the mover can expect from it.
pub type Advice<'a, G> = &'a dyn Fn(&<G as Game>::State) -> Option<Vec<(<G as Game>::Action, f64)>>;

type FromOptions<T> = Arc<dyn Fn(&mut Options) -> Result<T, SpecError> + Send + Sync>;
pub(crate) type ImagineFn<G> = fn(&G, &<G as Game>::View, &mut Seeded) -> <G as Game>::State;
type AsState<G> = fn(&<G as Game>::View) -> &<G as Game>::State;
type StepsLeft<G> = fn(&G, &<G as Game>::State) -> Option<u64>;
type ReadPosition<G> = fn(&G, &str) -> Result<<G as Game>::State, SpecError>;
pub(crate) type Chart<G> = fn(&G, Advice<'_, G>) -> Result<String, SpecError>;
type Draw<G> = fn(&G, &<G as Game>::View, &[String]) -> String;
type SceneData<G> = fn(&G, &<G as Game>::View) -> serde_json::Result<serde_json::Value>;

/// A game's name, its options, its own players and its extra powers.
///
/// Generic code cannot discover that a game has an extra trait, so the entry names each one.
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
// Which of these are read depends on which tools are compiled in.
#[cfg_attr(not(all(feature = "cli", feature = "web")), allow(dead_code))]
pub struct Entry<G: Game> {
    pub(crate) name: &'static str,
    pub(crate) aliases: Vec<&'static str>,
    pub(crate) about: &'static str,
    pub(crate) rules_version: u32,
    build: FromOptions<G>,
    pub(crate) players: Vec<OwnPlayer<G>>,
    pub(crate) opponent: Option<&'static str>,
    /// Present only if the view is the state.
    pub(crate) as_state: Option<AsState<G>>,
    pub(crate) imagine: Option<ImagineFn<G>>,
    pub(crate) steps_left: Option<StepsLeft<G>>,
    pub(crate) position: Option<ReadPosition<G>>,
    pub(crate) policy_csv: Option<Chart<G>>,
    pub(crate) policy_svg: Option<Chart<G>>,
    pub(crate) picture: Option<Draw<G>>,
    pub(crate) scene: Option<(&'static str, [SceneData<G>; 2])>,
}

/// A player that comes with a game.
#[derive(Clone)]
pub(crate) struct OwnPlayer<G: Game> {
    pub(crate) name: &'static str,
    pub(crate) about: &'static str,
    pub(crate) make: FromOptions<Made<G>>,
}

pub(crate) enum Made<G: Game> {
    Strategy(Strategy<G>),
    Player(Factory<G>),
}

impl<G: Playable> Entry<G> {
    /// Registers a game under a lower-case name, with a function that builds it from its options.
    pub fn new(
        name: &'static str,
        build: impl Fn(&mut Options) -> Result<G, SpecError> + Send + Sync + 'static,
    ) -> Self {
        Self {
            name,
            aliases: Vec::new(),
            about: "",
            rules_version: 1,
            build: Arc::new(build),
            players: Vec::new(),
            opponent: None,
            as_state: None,
            imagine: None,
            steps_left: None,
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
        self.aliases.push(name);
        self
    }

    /// The rules in a few sentences, for listings and for a player who types `help`.
    #[must_use]
    pub fn about(self, about: &'static str) -> Self {
        Self { about, ..self }
    }

    /// Raise this from 1 whenever a change to the rules would make old records replay differently.
    #[must_use]
    pub fn rules_version(self, rules_version: u32) -> Self {
        Self { rules_version, ..self }
    }

    /// Says that the game has no secrets. That gives it `solve`, hints, `optimal` and `mcts`.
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
        Self { imagine: Some(|game, view, dice| game.imagine(view, dice)), ..self }
    }

    /// Says that the game is [`Bounded`], for the laws to test and the termination check to fall back on.
    #[must_use]
    pub fn bounded(self) -> Self
    where
        G: Bounded,
    {
        Self { steps_left: Some(G::steps_left), ..self }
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
        self.own(name, about, Arc::new(move |options| Ok(Made::Strategy(Arc::new(make(options)?)))))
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
        let make = move |options: &mut Options| {
            let player = make(options)?;
            Ok(Made::Player(Arc::new(move || Box::new(player.clone()))))
        };
        self.own(name, about, Arc::new(make))
    }

    fn own(mut self, name: &'static str, about: &'static str, make: FromOptions<Made<G>>) -> Self {
        self.players.push(OwnPlayer { name, about, make });
        self
    }

    /// Names the player that a person meets by default. Without one it is `mcts`, or else `random`.
    #[must_use]
    pub fn opponent(self, spec: &'static str) -> Self {
        Self { opponent: Some(spec), ..self }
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
        self.name
    }

    /// Builds the game from a list such as `seats=3,goal=50`.
    ///
    /// # Errors
    ///
    /// If an option is unknown, or has a value that it cannot take.
    pub fn setup(&self, options: &str) -> Result<Setup<G>, SpecError> {
        self.seated(options.parse()?, None)
    }

    /// Builds the game for this many players, if any were named.
    pub(crate) fn seated(&self, mut options: Options, players: Option<usize>) -> Result<Setup<G>, SpecError> {
        let seats = match (options.take("seats"), players) {
            (Some(seats), Some(players))
                if text::count(&seats).is_ok_and(|seats| seats != players as u64) =>
            {
                return Err(SpecError::Invalid(format!(
                    "seats={seats} does not suit a table of {players} players"
                )));
            }
            (seats, players) => seats.or(players.map(|players| players.to_string())),
        };
        if let Some(seats) = &seats {
            options.give("seats", seats)?;
        }
        let game = (self.build)(&mut options)?;
        // A game with a fixed number of seats never asks.
        if !options.has_asked("seats") {
            options.seats(game.seats()..=game.seats())?;
        }
        let settings = options.finish(self.name)?;
        Ok(Setup { entry: self.clone(), game, settings })
    }

    /// Builds the game from options as a record or a host gives them.
    pub(crate) fn restore(
        &self,
        values: &BTreeMap<String, options::Value>,
        players: Option<usize>,
    ) -> Result<Setup<G>, SpecError> {
        let mut options = Options::default();
        for (key, value) in values {
            options.give(key, &value.to_string())?;
        }
        self.seated(options, players)
    }
}

#[cfg(any(feature = "cli", feature = "web"))]
impl<G: Game> Entry<G> {
    pub(crate) fn has_name(&self, name: &str) -> bool {
        self.aliases.iter().chain([&self.name]).any(|own| own.eq_ignore_ascii_case(name))
    }

    pub(crate) fn default_opponent(&self) -> &'static str {
        self.opponent.unwrap_or(if self.imagine.is_some() { "mcts" } else { "random" })
    }
}

impl<G: Game> fmt::Debug for Entry<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Entry").field("name", &self.name).finish_non_exhaustive()
    }
}

/// A game together with its entry and the options that built it: enough to write its record.
///
/// It displays as a description that builds it again, such as `pig:seats=2,goal=100,faces=6`.
#[derive(Clone)]
pub struct Setup<G: Game> {
    pub(crate) entry: Entry<G>,
    pub(crate) game: G,
    pub(crate) settings: Vec<Setting>,
}

impl<G: Game> Setup<G> {
    /// The game.
    pub fn game(&self) -> &G {
        &self.game
    }

    pub(crate) fn values(&self) -> BTreeMap<String, options::Value> {
        self.settings.iter().map(|setting| (setting.key.to_owned(), setting.value.clone())).collect()
    }
}

impl<G: Game> fmt::Display for Setup<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let options = self.settings.iter().map(|setting| format!("{}={}", setting.key, setting.value));
        write!(f, "{}:{}", self.entry.name, text::joined(options, ","))
    }
}

impl<G: Game> fmt::Debug for Setup<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Setup({self})")
    }
}
