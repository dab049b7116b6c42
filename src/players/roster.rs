//! Players by name: `[label=]kind[:options]`.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use super::hint::Hint;
use super::listing::unknown_player;
use super::{Mcts, Minimax, Random};
use crate::analysis::search::mcts::EXPLORATION;
use crate::analysis::{
    HiddenSolution, HiddenSolver, InformationSet, MAX_DEPTH, Solution, SolveError, Solver,
};
use crate::dice::Seeded;
use crate::options::split_spec;
use crate::player::PlayerKind;
use crate::strategy::{FixedPlayer, MixedPlayer, Strategy};
use crate::{Game, Options, Player, Setup, SpecError, Turn, text};

/// The most characters in a player's name.
pub(crate) const MAX_NAME_CHARS: usize = 64;
/// The search behind a hint stops at whichever of these comes first.
const HINT_PLAYOUTS: u32 = 20_000;
const HINT_TIME: Duration = Duration::from_secs(3);

/// Every player that a game has, by the names that the command line uses.
///
/// Clones share one solution, so `optimal` and hints solve the game once.
///
/// ```
/// use tabletop::{Table, games::pig, players::Roster};
///
/// let setup = pig::entry().setup("goal=30")?;
/// let lineup = Roster::new(&setup).lineup(["Ann=optimal", "hold:10"])?;
/// let mut players = [lineup[0].player()?, lineup[1].player()?];
/// let outcome = Table::new(*setup.game(), 1).play(&mut players)?;
/// assert_eq!((lineup[0].name(), outcome.shares().len()), ("Ann", 2));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Roster<G: Game> {
    setup: Setup<G>,
    solver: Solver<G>,
    solution: Arc<OnceLock<Result<Solution<G>, SolveError>>>,
    /// These two take the place of the two above if the game has secrets.
    hidden_solver: HiddenSolver<G>,
    equilibrium: Arc<OnceLock<Result<HiddenSolution<G>, SolveError>>>,
}

/// A named player's description, from which a fresh player is made for each game.
///
/// ```
/// use tabletop::{Table, Turn, games::Pig, players::Contender};
///
/// let first = Contender::new("first", |turn: Turn<Pig>| turn.legal[0]);
/// Table::new(Pig::default(), 1).ask(&mut first.player()?)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
#[doc(alias("entrant", "PlayerSpec"))]
pub struct Contender<G: Game> {
    pub(crate) name: String,
    /// Its description, without the label.
    pub(crate) spec: String,
    pub(crate) kind: PlayerKind<G>,
}

impl<G: Game> Roster<G> {
    /// The players of this game.
    pub fn new(setup: &Setup<G>) -> Self {
        Self::with_solvers(
            setup,
            Solver::new_unchecked(setup.game.clone()),
            HiddenSolver::new(setup.game.clone()),
        )
    }

    pub(crate) fn with_solvers(setup: &Setup<G>, solver: Solver<G>, hidden_solver: HiddenSolver<G>) -> Self {
        Self {
            setup: setup.clone(),
            solver,
            solution: Arc::default(),
            hidden_solver,
            equilibrium: Arc::default(),
        }
    }

    pub(crate) fn game(&self) -> &G {
        &self.setup.game
    }

    pub(crate) fn setup(&self) -> &Setup<G> {
        &self.setup
    }

    pub(crate) fn solver(&self) -> &Solver<G> {
        &self.solver
    }

    pub(crate) fn hidden_solver(&self) -> &HiddenSolver<G> {
        &self.hidden_solver
    }

    fn solution(&self) -> Result<&Solution<G>, SolveError> {
        self.solution.get_or_init(|| self.solver.solve()).as_ref().map_err(Clone::clone)
    }

    fn equilibrium(&self) -> Result<&HiddenSolution<G>, SolveError> {
        self.equilibrium.get_or_init(|| self.hidden_solver.solve()).as_ref().map_err(Clone::clone)
    }

    /// Whether `optimal` and hints are worth offering. It solves nothing, and so may be wrong.
    pub(crate) fn seems_solvable(&self) -> bool {
        // A rule that panics must not keep the games and players from being listed.
        let is_feasible =
            || catch_unwind(AssertUnwindSafe(|| self.hidden_solver.seems_feasible())).unwrap_or(false);
        self.setup.entry.as_state.is_some() || is_feasible()
    }

    /// A hint for the turn that `known` observed last: from a solver if there is one, and otherwise from search.
    pub(crate) fn hint(&self, known: &InformationSet<G>) -> Result<Hint<G::Action>, SolveError> {
        let (view, legal) = known.turns.last().expect("a hint is asked for after a turn is observed");
        let solved = match self.setup.entry.as_state {
            Some(as_state) => self
                .solution()
                .map(|solution| Hint::Outcomes(solution.outcomes(as_state(view)).unwrap_or_default())),
            None => self.equilibrium().map(|solution| Hint::Mix(solution.chances(known).unwrap_or_default())),
        };
        solved.or_else(|unsolved| {
            let player = Mcts::for_entry(&self.setup.entry, true).ok_or_else(|| unsolved.clone())?;
            // Dice of its own make a hint repeatable, and keep it from changing the game.
            let dice = &mut Seeded::new(0);
            let turn = Turn::new(&self.setup.game, known.seat, view, legal, dice);
            Ok(Hint::Search(player.budget(Some(HINT_PLAYOUTS), Some(HINT_TIME)).analyse(turn), unsolved))
        })
    }

    /// Parses several players. Those that would share a name are numbered: `random`, `random#2`.
    ///
    /// # Errors
    ///
    /// If a kind or an option is unknown, the game cannot have that kind, or a label comes twice.
    pub fn lineup(&self, specs: impl IntoIterator<Item: AsRef<str>>) -> Result<Vec<Contender<G>>, SpecError> {
        let specs: Vec<_> = specs.into_iter().collect();
        lineup(&specs.iter().map(AsRef::as_ref).collect::<Vec<_>>(), &|spec| self.kind(spec))
    }

    /// Parses `kind[:options]`.
    pub(crate) fn kind(&self, spec: &str) -> Result<PlayerKind<G>, SpecError> {
        let entry = &self.setup.entry;
        let (name, rest) = split_spec(spec);
        if name == "exec" {
            return match rest.trim() {
                "" => Err(SpecError::Invalid("exec needs a command, as in `exec:python3 player.py`".into())),
                command => Ok(PlayerKind::Exec(command.into(), None)),
            };
        }
        let mut options: Options = rest.parse()?;
        let kind = match (entry.players.iter().find(|own| own.name == name), name.as_str()) {
            (Some(own), _) => (own.make)(&mut options)
                .map_err(|error| SpecError::Invalid(format!("for {name}, {error}")))?,
            (_, "human") => PlayerKind::Human,
            (_, "random") => PlayerKind::Random,
            (_, "mcts") => self.mcts(&mut options)?,
            (_, "minimax") => self.minimax(&mut options)?,
            (_, "optimal") => self.optimal()?,
            _ => return Err(unknown_player(entry.meta.name, &name, &self.list_players())),
        };
        options.finish(&name)?;
        Ok(kind)
    }

    fn mcts(&self, options: &mut Options) -> Result<PlayerKind<G>, SpecError> {
        let playouts = options.number_or_none("playouts", None, 1..=1_000_000_000)?;
        let time = read_time(options)?;
        let exploration = options.decimal("exploration", EXPLORATION, 100)?;
        let is_guided = options.word("knowledge", &["on", "off"])? == "on";
        let player =
            Mcts::for_entry(&self.setup.entry, is_guided).ok_or_else(|| self.lacks("mcts", "searchable"))?;
        let playouts = playouts.or(time.is_none().then_some(1000));
        Ok(PlayerKind::cloning(player.budget(playouts, time).exploration(exploration)))
    }

    fn minimax(&self, options: &mut Options) -> Result<PlayerKind<G>, SpecError> {
        let entry = &self.setup.entry;
        let as_state = entry
            .as_state
            .ok_or_else(|| self.lacks("minimax", "a game without secrets, by `.solvable()`; try mcts"))?;
        let (depth, time) = (options.number_or_none("depth", None, 1..=MAX_DEPTH)?, read_time(options)?);
        let player = Minimax::with(as_state, depth.or(time.is_none().then_some(6)), time, entry.evaluation);
        let for_solver = player.clone();
        let strategy: Strategy<G> = Arc::new(move |game, view| for_solver.strategy(game, view));
        let make = Arc::new(move || Box::new(player.clone()) as _);
        Ok(if time.is_none() { PlayerKind::Search(strategy, make) } else { PlayerKind::Factory(make) })
    }

    fn lacks(&self, player: &str, registered_as: &str) -> SpecError {
        let game = self.setup.entry.meta.name;
        SpecError::Invalid(format!("{game} has no {player}: it is not registered as {registered_as}"))
    }

    fn optimal(&self) -> Result<PlayerKind<G>, SpecError> {
        let unavailable =
            |error: SolveError| SpecError::Invalid(format!("there is no optimal player: {error}"));
        let Some(as_state) = self.setup.entry.as_state else {
            return Ok(PlayerKind::cloning(self.equilibrium().map_err(unavailable)?.player()));
        };
        self.solution().map_err(unavailable)?;
        let roster = self.clone();
        Ok(PlayerKind::Strategy(Arc::new(move |_, view| {
            let best = roster.solution().ok().and_then(|solution| solution.best_action(as_state(view)));
            best.expect("every position that can occur has been solved")
        })))
    }
}

fn read_time(options: &mut Options) -> Result<Option<Duration>, SpecError> {
    Ok(options.number_or_none("ms", None, 1..=3_600_000)?.map(Duration::from_millis))
}

/// Names the players of `specs`, and has `kind` parse each without its label.
pub(crate) fn lineup<G: Game>(
    specs: &[&str],
    kind: &dyn Fn(&str) -> Result<PlayerKind<G>, SpecError>,
) -> Result<Vec<Contender<G>>, SpecError> {
    let (mut lineup, mut names) = (Vec::new(), Vec::new());
    for &spec in specs {
        let name = unique_name(spec, &names, specs)?;
        names.push(name.clone());
        let spec = split_label(spec).1;
        lineup.push(Contender { name, spec: spec.into(), kind: kind(spec)? });
    }
    Ok(lineup)
}

/// A player's label, or else its description, with a number if that is `taken` or is a label in `all`.
fn unique_name(spec: &str, taken: &[String], all: &[&str]) -> Result<String, SpecError> {
    let label_of = |spec| split_label(spec).0.map(text::plain);
    match label_of(spec) {
        Some(label) if label.is_empty() || label.chars().count() > MAX_NAME_CHARS => {
            Err(SpecError::Invalid(format!("a label needs 1 to {MAX_NAME_CHARS} characters before its `=`")))
        }
        Some(label) if taken.contains(&label) => {
            Err(SpecError::Invalid(format!("two players are labelled `{label}`")))
        }
        Some(label) => Ok(label),
        None => {
            let labels: Vec<_> = all.iter().filter_map(|spec| label_of(spec)).collect();
            let base = abridge(text::trim(spec), all);
            let mut names = text::numbered(&base, '#');
            Ok(names.find(|name| !taken.contains(name) && !labels.contains(name)).unwrap_or_default())
        }
    }
}

/// A description, cut to a name's length. If another of `all` would then read the same, the cut keeps where they differ.
fn abridge(spec: &str, all: &[&str]) -> String {
    const HEAD_CHARS: usize = 18;
    let start = text::excerpt(spec);
    let alike = all
        .iter()
        .map(|other| text::trim(other))
        .filter(|other| *other != spec && text::excerpt(other) == start);
    let same_chars =
        alike.map(|other| spec.chars().zip(other.chars()).take_while(|(a, b)| a == b).count()).max();
    same_chars.map_or(start.clone(), |same_chars| {
        let from: String = spec.chars().skip(same_chars.saturating_sub(HEAD_CHARS).max(HEAD_CHARS)).collect();
        text::shorten(spec, HEAD_CHARS) + &text::shorten(&from, 40)
    })
}

/// An `=` marks a label only before the first colon.
pub(crate) fn split_label(spec: &str) -> (Option<&str>, &str) {
    match spec.split_once('=') {
        Some((label, rest)) if !label.contains(':') => (Some(text::trim(label)), text::trim(rest)),
        _ => (None, text::trim(spec)),
    }
}

impl<G: Game> PlayerKind<G> {
    /// A fresh player, unless this kind needs a console or a process.
    pub(crate) fn player(&self) -> Option<Box<dyn Player<G> + Send>> {
        match self {
            Self::Random => Some(Box::new(Random)),
            Self::Strategy(strategy) => Some(Box::new(FixedPlayer(Arc::clone(strategy)))),
            Self::Mixed(strategy) => Some(Box::new(MixedPlayer(Arc::clone(strategy)))),
            Self::Search(_, make) | Self::Factory(make) => Some(make()),
            Self::Human | Self::Exec(..) => None,
        }
    }
}

impl<G: Game> Contender<G> {
    /// A player of your own, under a name. Each game gets a clone of it.
    pub fn new(name: &str, player: impl Player<G> + Clone + Send + Sync + 'static) -> Self {
        let name = text::shorten(name, MAX_NAME_CHARS);
        Self { spec: name.clone(), name, kind: PlayerKind::cloning(player) }
    }

    /// The player's label, or else its description.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// A fresh player of this kind.
    ///
    /// # Errors
    ///
    /// If it is `human` or `exec:`, which need a console or a process.
    pub fn player(&self) -> Result<Box<dyn Player<G> + Send>, SpecError> {
        self.kind.player().ok_or_else(|| {
            let spec = text::excerpt(&self.spec);
            SpecError::Invalid(format!("`{spec}` cannot play here; name a built-in player"))
        })
    }
}

impl<G: Game> fmt::Debug for Contender<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Contender({}={})", self.name, self.spec)
    }
}
