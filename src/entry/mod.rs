//! The registration that tells generic tools what a game can do. Each other file here has the methods for one tool.

mod bindings;
mod encoding;
mod laws;
mod page;
mod players;
mod search;
mod solver;
mod stats;

pub(crate) use solver::Json;
use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::dice::Seeded;
use crate::encoding::leaves::{self, Leaf};
use crate::options::{Settings, Values};
use crate::strategy::{Evaluation, PlayerKind, PlayoutPolicy};
use crate::{Dice, Draws, Game, Options, PageReport, Playable, Seat, SpecError};

/// Gives each legal action of a solved position, with the share that the mover can expect from it.
pub type Advice<'a, G> = &'a dyn Fn(&<G as Game>::State) -> Option<Vec<(<G as Game>::Action, f64)>>;

/// The type of a closure that an entry keeps.
macro_rules! hook {
    ($($signature:tt)*) => { Arc<dyn Send + Sync + Fn $($signature)*> };
}

pub(crate) type AsState<G> = fn(&<G as Game>::View) -> &<G as Game>::State;
pub(crate) type Chart<G> = hook!((&G, Advice<'_, G>) -> Result<String, SpecError>);
type Features<G> = hook!((&G, &<G as Game>::View, &mut Vec<f32>));
type ActionCount<G> = hook!((&G) -> usize);
type ActionNumber<G> = hook!((&G, &<G as Game>::View, &<G as Game>::Action) -> usize);
type FromOptions<T> = hook!((&mut Options) -> Result<T, SpecError>);
type MakePlayer<G> = hook!((&Setup<G>, &mut Options) -> Result<PlayerKind<G>, SpecError>);
type MakeReport = hook!((&mut Options, u64) -> Result<PageReport, SpecError>);
type Opponent<G> = hook!((&G) -> String);
type ReadPosition<G> = hook!((&G, &str) -> Result<<G as Game>::State, SpecError>);
type Measure<G> = hook!((&G, &<G as Game>::State) -> f64);
type Counter<G> = hook!((&G, &<G as Game>::State, &<G as Game>::Action, &<G as Game>::State) -> bool);
type ActionKind<G> = hook!((&G, &<G as Game>::State, &<G as Game>::Action) -> &'static str);
type ChangeSecret<G> = hook!((&G, &mut <G as Game>::State, Seat, &mut Seeded));
type StepsLeft<G> = hook!((&G, &<G as Game>::State) -> Option<u64>);
type ScoreRange<G> = hook!((&G) -> RangeInclusive<f64>);
type Draw<G> = hook!((&G, &<G as Game>::View, &[String]) -> String);
type SceneData<G> = hook!((&G, &<G as Game>::View) -> [serde_json::Result<serde_json::Value>; 2]);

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
#[must_use]
pub struct Entry<G: Game> {
    pub(crate) meta: Metadata,
    build: FromOptions<G>,
    pub(crate) players: ForPlayers<G>,
    pub(crate) search: ForSearch<G>,
    pub(crate) solver: ForSolver<G>,
    pub(crate) encoding: ForEncoding<G>,
    pub(crate) stats: ForStats<G>,
    pub(crate) laws: ForLaws<G>,
    pub(crate) page: ForPage<G>,
}

/// What an [`Entry`] says of its game that does not depend on the game's type.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Metadata {
    /// The game's name.
    pub name: String,
    /// Its other names.
    pub aliases: Vec<String>,
    /// Its rules in a few sentences.
    pub about: String,
    /// The version of its rules, from 1.
    pub rules_version: u32,
    /// Whether it is [solvable](Entry::solvable), and so has no secrets.
    pub is_solvable: bool,
    /// Whether it is [searchable](Entry::searchable).
    pub is_searchable: bool,
    /// The time that a position comes for [a draw](Entry::repetition_draw), if it has such a rule.
    pub(crate) repetition: Option<u32>,
    /// How many times slower than usual its rules are, if that is known.
    pub(crate) slowdown: Option<u32>,
    pub(crate) laws: LawNames,
    pub(crate) page: Cover,
}

impl Metadata {
    /// A default amount of work, which is meant to take a few seconds, for rules of this speed.
    pub(crate) fn budget(&self, usual: usize) -> usize {
        usual / self.slowdown.unwrap_or(1) as usize
    }
}

#[derive(Clone, Default)]
pub(crate) struct LawNames {
    /// One for each of [`ForLaws::secrets`].
    pub(crate) secrets: Vec<String>,
    pub(crate) allowed_warnings: Vec<String>,
}

/// What the page shows of a game before any table is set.
#[derive(Clone, Default)]
pub(crate) struct Cover {
    pub(crate) icon: Option<String>,
    pub(crate) report: Option<MakeReport>,
    /// The JavaScript of the game's [`Scene`](crate::Scene).
    pub(crate) script: Option<&'static str>,
}

#[derive(Clone)]
pub(crate) struct ForPlayers<G: Game> {
    pub(crate) own: Vec<OwnPlayer<G>>,
    pub(crate) opponent: Option<Opponent<G>>,
}

/// A player that comes with a game.
#[derive(Clone)]
pub(crate) struct OwnPlayer<G: Game> {
    pub(crate) name: String,
    pub(crate) about: String,
    pub(crate) make: MakePlayer<G>,
}

#[derive(Clone)]
pub(crate) struct ForSearch<G: Game> {
    /// Present only if the view is the state.
    pub(crate) as_state: Option<AsState<G>>,
    pub(crate) imagine: Option<Imagination<G>>,
    pub(crate) evaluation: Option<Evaluation<G>>,
    pub(crate) playout_policy: Option<PlayoutPolicy<G>>,
}

/// [`Imagine::imagine`](crate::Imagine::imagine), compiled once for speed and once for any dice.
#[derive(Clone)]
pub(crate) struct Imagination<G: Game> {
    pub(crate) seeded: fn(&G, &G::View, &mut Seeded) -> G::State,
    pub(crate) with_any_dice: fn(&G, &G::View, &mut dyn Dice) -> G::State,
}

#[derive(Clone)]
pub(crate) struct ForSolver<G: Game> {
    pub(crate) read_position: Option<ReadPosition<G>>,
    pub(crate) csv: Option<Chart<G>>,
    pub(crate) svg: Option<Chart<G>>,
    pub(crate) views: Json<G::View>,
    pub(crate) actions: Json<G::Action>,
}

#[derive(Clone)]
pub(crate) struct ForEncoding<G: Game> {
    pub(crate) view_leaves: fn(&G::View, &mut Vec<Leaf>),
    pub(crate) action_leaves: fn(&G::Action, &mut Vec<Leaf>),
    pub(crate) features: Option<Features<G>>,
    pub(crate) action_numbers: Option<(ActionCount<G>, ActionNumber<G>)>,
}

#[derive(Clone)]
pub(crate) struct ForStats<G: Game> {
    pub(crate) measures: Vec<(String, Measure<G>)>,
    pub(crate) counters: Vec<(String, Counter<G>)>,
    pub(crate) action_kind: Option<ActionKind<G>>,
}

#[derive(Clone)]
pub(crate) struct ForLaws<G: Game> {
    pub(crate) secrets: Vec<ChangeSecret<G>>,
    pub(crate) steps_left: Option<StepsLeft<G>>,
    pub(crate) score_range: Option<ScoreRange<G>>,
}

#[derive(Clone)]
pub(crate) struct ForPage<G: Game> {
    pub(crate) picture: Option<Draw<G>>,
    /// The scene's open part, and its hand.
    pub(crate) scene: Option<SceneData<G>>,
}

impl<G: Playable> Entry<G> {
    /// Registers a game under a name, with a function that builds it from its options.
    pub fn new(
        name: impl Into<String>,
        build: impl Fn(&mut Options) -> Result<G, SpecError> + Send + Sync + 'static,
    ) -> Self {
        Self {
            meta: Metadata { name: name.into(), rules_version: 1, ..Metadata::default() },
            build: Arc::new(build),
            players: ForPlayers { own: Vec::new(), opponent: None },
            search: ForSearch { as_state: None, imagine: None, evaluation: None, playout_policy: None },
            solver: ForSolver {
                read_position: None,
                csv: None,
                svg: None,
                views: Json::new(),
                actions: Json::new(),
            },
            encoding: ForEncoding {
                view_leaves: leaves::list,
                action_leaves: leaves::list,
                features: None,
                action_numbers: None,
            },
            stats: ForStats { measures: Vec::new(), counters: Vec::new(), action_kind: None },
            laws: ForLaws { secrets: Vec::new(), steps_left: None, score_range: None },
            page: ForPage { picture: None, scene: None },
        }
    }

    /// Gives the game another name.
    pub fn alias(mut self, name: impl Into<String>) -> Self {
        self.meta.aliases.push(name.into());
        self
    }

    /// The rules in a few sentences, for listings and for a player who types `help`.
    pub fn about(mut self, about: impl Into<String>) -> Self {
        self.meta.about = about.into();
        self
    }

    /// Raise this from 1 whenever a change to the rules would make old records replay differently.
    pub fn rules_version(mut self, rules_version: u32) -> Self {
        self.meta.rules_version = rules_version;
        self
    }

    /// Makes it a rule that a position which comes for this time is a draw, as 3 does in chess. The least is 2.
    ///
    /// Tables, records, search and the page keep the count, so the state needs no history. See [`Draws`].
    pub fn repetition_draw(mut self, times: u32) -> Self {
        self.meta.repetition = Some(times.max(2));
        self
    }

    /// The name of the game.
    pub fn name(&self) -> &str {
        &self.meta.name
    }

    /// Builds the game from a list such as `seats=3,goal=50`.
    ///
    /// # Errors
    ///
    /// If an option is unknown, or has a value that it cannot take.
    pub fn setup(&self, options: &str) -> Result<Setup<G>, SpecError> {
        Setup::new(Arc::new(self.clone()), options.parse()?, None)
    }

    /// Builds the game from the options in a record.
    pub(crate) fn restore(&self, values: &Values, players: usize) -> Result<Setup<G>, SpecError> {
        Setup::new(Arc::new(self.clone()), Options::from_values(values)?, Some(players))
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
    pub(crate) entry: Arc<Entry<G>>,
    pub(crate) game: G,
    pub(crate) settings: Settings,
}

impl<G: Game> Setup<G> {
    /// Builds the game with a seat for each of `players`, if that number is known.
    pub(crate) fn new(
        entry: Arc<Entry<G>>,
        mut options: Options,
        players: Option<usize>,
    ) -> Result<Self, SpecError> {
        options.give_seats(players)?;
        let game = (entry.build)(&mut options)?;
        Ok(Self { settings: options.finish_game(&entry.meta.name, game.seats())?, entry, game })
    }

    /// The game.
    pub fn game(&self) -> &G {
        &self.game
    }

    /// The entry's [rule of repetition](Entry::repetition_draw), for a tool that is given only the game.
    pub fn draws(&self) -> Draws {
        Draws::default().with_rule_of(&self.entry.meta)
    }
}

impl<G: Game> fmt::Display for Setup<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.entry.meta.name, self.settings)
    }
}

debug_fields!(Metadata, name);
debug_fields!(<G> Entry<G>, meta);
debug_fields!(<G> Setup<G>, entry, settings);
