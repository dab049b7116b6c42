//! Players by name: `[label=]kind[:options]`.

use std::fmt;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use super::listing::list_players;
use super::{Mcts, Random};
use crate::analysis::{MAX_STATES, Solution, SolveError, Solver};
use crate::entry::{Factory, Made, Strategy};
use crate::options::split_spec;
use crate::{Game, Options, Player, Setup, SpecError, Turn, text};

/// The most characters in a player's name.
pub(crate) const MAX_NAME_CHARS: usize = 64;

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
}

/// A player that has been named and understood, but not yet seated.
#[derive(Clone)]
pub struct Contender<G: Game> {
    pub(crate) name: String,
    /// Its description, without the label.
    pub(crate) spec: String,
    pub(crate) kind: Kind<G>,
}

#[derive(Clone)]
pub(crate) enum Kind<G: Game> {
    Human,
    #[cfg_attr(not(feature = "arena"), allow(dead_code))]
    Exec(String),
    Random,
    Strategy(Strategy<G>),
    Player(Factory<G>),
}

impl<G: Game> Roster<G> {
    /// The players of this game.
    pub fn new(setup: &Setup<G>) -> Self {
        Self::with_solver(setup, Solver::new_unchecked(setup.game.clone()).max_states(MAX_STATES))
    }

    pub(crate) fn with_solver(setup: &Setup<G>, solver: Solver<G>) -> Self {
        Self { setup: setup.clone(), solver, solution: Arc::default() }
    }

    pub(crate) fn setup(&self) -> &Setup<G> {
        &self.setup
    }

    /// Whether any clone of it, or any `optimal` player that it made, is still alive.
    #[cfg(feature = "web")]
    pub(crate) fn is_shared(&self) -> bool {
        Arc::strong_count(&self.solution) > 1
    }

    fn solution(&self) -> Result<&Solution<G>, SolveError> {
        self.setup.entry.as_state.ok_or(SolveError::Hidden)?;
        self.solution.get_or_init(|| self.solver.solve()).as_ref().map_err(Clone::clone)
    }

    /// Each legal action, with the mover's share after it under best play.
    pub(crate) fn hint(&self, view: &G::View) -> Result<Vec<(G::Action, f64)>, SolveError> {
        let as_state = self.setup.entry.as_state.ok_or(SolveError::Hidden)?;
        Ok(self.solution()?.actions(as_state(view)).unwrap_or_default())
    }

    /// Understands several players. Those that would share a name are numbered: `random`, `random#2`.
    ///
    /// # Errors
    ///
    /// If a kind or an option is unknown, the game cannot have that kind, or a label comes twice.
    pub fn lineup(&self, specs: impl IntoIterator<Item: AsRef<str>>) -> Result<Vec<Contender<G>>, SpecError> {
        let specs: Vec<_> = specs.into_iter().collect();
        let specs: Vec<_> = specs.iter().map(|spec| split_label(spec.as_ref())).collect();
        let labels: Vec<_> = specs.iter().filter_map(|(label, _)| label.map(text::plain)).collect();
        let mut lineup: Vec<Contender<G>> = Vec::new();
        for (label, spec) in specs {
            let is_seated = |name: &String| lineup.iter().any(|other| other.name == *name);
            let name = match label.map(text::plain) {
                Some(label) if label.is_empty() || label.chars().count() > MAX_NAME_CHARS => {
                    return Err(SpecError::Invalid(format!(
                        "a label needs 1 to {MAX_NAME_CHARS} characters before its `=`"
                    )));
                }
                Some(label) if is_seated(&label) => {
                    return Err(SpecError::Invalid(format!("two players are labelled `{label}`")));
                }
                Some(label) => label,
                None => {
                    let base = text::excerpt(spec);
                    let mut names =
                        std::iter::once(base.clone()).chain((2..).map(|number| format!("{base}#{number}")));
                    names.find(|name| !is_seated(name) && !labels.contains(name)).unwrap_or_default()
                }
            };
            lineup.push(Contender { name, spec: spec.into(), kind: self.kind(spec)? });
        }
        Ok(lineup)
    }

    fn kind(&self, spec: &str) -> Result<Kind<G>, SpecError> {
        let entry = &self.setup.entry;
        let (name, rest) = split_spec(spec);
        if name == "exec" {
            return match rest.trim() {
                "" => Err(SpecError::Invalid("exec needs a command, as in `exec:python3 player.py`".into())),
                command => Ok(Kind::Exec(command.into())),
            };
        }
        let mut options: Options = rest.parse()?;
        let kind = match (entry.players.iter().find(|own| own.name == name), name.as_str()) {
            (Some(own), _) => match (own.make)(&mut options)
                .map_err(|error| SpecError::Invalid(format!("for {name}, {error}")))?
            {
                Made::Strategy(strategy) => Kind::Strategy(strategy),
                Made::Player(factory) => Kind::Player(factory),
            },
            (_, "human") => Kind::Human,
            (_, "random") => Kind::Random,
            (_, "mcts") => self.mcts(&mut options)?,
            (_, "optimal") => self.optimal()?,
            _ => {
                return Err(SpecError::unknown(
                    format!("{} player", entry.name),
                    &name,
                    list_players(entry).iter().map(|offer| &offer.spec),
                ));
            }
        };
        options.finish(&name)?;
        Ok(kind)
    }

    fn mcts(&self, options: &mut Options) -> Result<Kind<G>, SpecError> {
        let entry = &self.setup.entry;
        let refusal =
            || SpecError::Invalid(format!("{} has no mcts: it is not registered as searchable", entry.name));
        let imagine = entry.imagine.ok_or_else(refusal)?;
        let playouts = options.number_or_none("playouts", None, 1..=1_000_000_000)?;
        let time = options.number_or_none("ms", None, 1..=3_600_000)?.map(Duration::from_millis);
        let playouts = playouts.or(time.is_none().then_some(1000));
        Ok(Kind::Player(Arc::new(move || Box::new(Mcts::with(imagine, playouts, time)))))
    }

    fn optimal(&self) -> Result<Kind<G>, SpecError> {
        let refusal = |error: SolveError| SpecError::Invalid(format!("there is no optimal player: {error}"));
        let as_state = self.setup.entry.as_state.ok_or_else(|| refusal(SolveError::Hidden))?;
        self.solution().map_err(refusal)?;
        let roster = self.clone();
        Ok(Kind::Strategy(Arc::new(move |_, view| {
            let best = roster.solution().ok().and_then(|solution| solution.best_action(as_state(view)));
            best.expect("every position that can occur has been solved")
        })))
    }
}

/// An `=` marks a label only before the first colon.
pub(crate) fn split_label(spec: &str) -> (Option<&str>, &str) {
    match spec.split_once('=') {
        Some((label, rest)) if !label.contains(':') => (Some(text::trim(label)), text::trim(rest)),
        _ => (None, text::trim(spec)),
    }
}

impl<G: Game> Contender<G> {
    /// A player of your own, under a name. Each game gets a clone of it.
    pub fn new(name: &str, player: impl Player<G> + Clone + Send + Sync + 'static) -> Self {
        let name = text::shorten(name, MAX_NAME_CHARS);
        Self { spec: name.clone(), name, kind: Kind::Player(Arc::new(move || Box::new(player.clone()))) }
    }

    /// Its label, or else its description.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// A fresh player of this kind.
    ///
    /// # Errors
    ///
    /// If it is `human` or `exec:`, which need a console or a process.
    pub fn player(&self) -> Result<Box<dyn Player<G> + Send>, SpecError> {
        match self.kind.clone() {
            Kind::Random => Ok(Box::new(Random)),
            Kind::Strategy(strategy) => Ok(Box::new(move |turn: Turn<'_, G>| strategy(turn.game, turn.view))),
            Kind::Player(factory) => Ok(factory()),
            Kind::Human | Kind::Exec(_) => Err(SpecError::Invalid(format!(
                "`{}` cannot play here; name a built-in player",
                text::excerpt(&self.spec)
            ))),
        }
    }
}

impl<G: Game> fmt::Debug for Contender<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Contender({}={})", self.name, self.spec)
    }
}
