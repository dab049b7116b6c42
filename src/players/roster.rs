//! Players by name: `[label=]kind[:options]`.

use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;

use super::names::{split_label, unique_names};
use super::solutions::{Solutions, Solved};
use super::{Contender, Random};
use crate::analysis::MAX_DEPTH;
use crate::analysis::search::mcts::{EXPLORATION, Mcts};
use crate::analysis::search::minimax::Minimax;
use crate::options::split_spec;
use crate::strategy::{PlayerKind, Policy, PurePlayer};
use crate::{Game, Options, Setup, SpecError};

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
    pub(crate) setup: Setup<G>,
    pub(crate) solutions: Solutions,
}

/// A kind of player that a game has.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PlayerListing {
    /// Its description, with the defaults of its options.
    pub spec: String,
    /// How it plays, in a few words.
    pub about: String,
}

impl<G: Game> Roster<G> {
    /// The players of this game.
    pub fn new(setup: &Setup<G>) -> Self {
        Self::with_solutions(setup, &Solutions::new(1))
    }

    /// As [`new`](Self::new), with `optimal` taken from a cache that other rosters can share.
    pub fn with_solutions(setup: &Setup<G>, solutions: &Solutions) -> Self {
        Self { setup: setup.clone(), solutions: solutions.clone() }
    }

    /// Parses several players. Those that would share a name are numbered: `random`, `random#2`.
    ///
    /// # Errors
    ///
    /// If a kind or an option is unknown, the game cannot have that kind, or a label comes twice.
    pub fn lineup(&self, specs: impl IntoIterator<Item: AsRef<str>>) -> Result<Vec<Contender<G>>, SpecError> {
        let specs: Vec<_> = specs.into_iter().collect();
        let specs = Vec::from_iter(specs.iter().map(AsRef::as_ref));
        self.parse(&specs)?.into_iter().map(Contender::ready).collect()
    }

    /// As [`lineup`](Self::lineup), but it solves nothing.
    pub(crate) fn parse(&self, specs: &[&str]) -> Result<Vec<Contender<G>>, SpecError> {
        let named = unique_names(specs)?.into_iter().zip(specs.iter().map(|spec| split_label(spec).1));
        named.map(|(name, spec)| Ok(Contender::of_kind(name, spec, self.kind(spec)?))).collect()
    }

    /// Every kind of player that is worth offering.
    pub fn players(&self) -> Vec<PlayerListing> {
        let (meta, own) = (&self.setup.entry.meta, &self.setup.entry.players.own);
        let listing = |spec: &str, about: &str| PlayerListing { spec: spec.into(), about: about.into() };
        let mut all =
            vec![listing("human", "a person"), listing("random", "any legal action, with equal chances")];
        for player in own {
            let mut asked = Options::default();
            let _ = (player.make)(&mut asked);
            let spec = format!("{}:{}", player.name, asked.settings);
            all.push(listing(spec.trim_end_matches(':'), &player.about));
        }
        let (open, hidden) = ("perfect play, from the exact solver", "an equilibrium, which bluffs");
        let optimal = if meta.is_solvable { open } else { hidden };
        let minimax = "looks this many actions ahead; ms=50 gives it a time instead";
        let generic = [
            (meta.is_searchable, "mcts:playouts=1000", "tree search; ms=50 gives it a time instead"),
            (meta.is_solvable, "minimax:depth=6", minimax),
            (self.solutions.seems_solvable(&self.setup), "optimal", optimal),
            (true, "exec:COMMAND", "a program that speaks the JSON Lines protocol"),
        ];
        all.extend(generic.into_iter().filter(|kind| kind.0).map(|(_, spec, about)| listing(spec, about)));
        all
    }

    /// Parses `kind[:options]`. A person and a program have no kind.
    fn kind(&self, spec: &str) -> Result<Option<PlayerKind<G>>, SpecError> {
        let (entry, (name, rest)) = (&self.setup.entry, split_spec(spec));
        if name == "exec" {
            let problem =
                || SpecError::Invalid("exec needs a command, as in `exec:python3 player.py`".into());
            return if rest.trim().is_empty() { Err(problem()) } else { Ok(None) };
        }
        let mut options: Options = rest.parse()?;
        options.settings.forbids_paths = self.setup.settings.forbids_paths;
        let for_player = |error| SpecError::Invalid(format!("for {name}, {error}"));
        let kind = match (entry.players.own.iter().find(|own| own.name == name), name.as_str()) {
            (Some(own), _) => Some((own.make)(&mut options).map_err(for_player)?),
            (_, "human") => None,
            (_, "random") => Some(PlayerKind::new(Random, Some(Policy::Random))),
            (_, "mcts") => Some(self.mcts(&mut options)?),
            (_, "minimax") => Some(self.minimax(&mut options)?),
            (_, "optimal") => Some(self.optimal()),
            _ => {
                let known = self.players().into_iter().map(|player| player.spec);
                return Err(SpecError::unknown(format!("{} player", entry.meta.name), &name, known));
            }
        };
        options.finish(&name).map(|_| kind)
    }

    fn mcts(&self, options: &mut Options) -> Result<PlayerKind<G>, SpecError> {
        let playouts = options.number_or_none("playouts", None, 1..=1_000_000_000)?;
        let time = read_time(options)?;
        let exploration = options.fraction("exploration", EXPLORATION, 0.0..=100.0)?;
        let is_guided = options.word("knowledge", &["on", "off"])? == "on";
        let player =
            Mcts::for_entry(&self.setup.entry, is_guided).ok_or_else(|| self.lacks("mcts", "searchable"))?;
        let playouts = playouts.or(time.is_none().then_some(1000));
        Ok(PlayerKind::new(player.budget(playouts, time).exploration(exploration), None))
    }

    fn minimax(&self, options: &mut Options) -> Result<PlayerKind<G>, SpecError> {
        let search = &self.setup.entry.search;
        let as_state = search
            .as_state
            .ok_or_else(|| self.lacks("minimax", "a game without secrets, by `.solvable()`; try mcts"))?;
        let (depth, time) = (options.number_or_none("depth", None, 1..=MAX_DEPTH)?, read_time(options)?);
        let player =
            Minimax::with(as_state, depth.or(time.is_none().then_some(6)), time, search.evaluation.clone());
        let for_solver = player.clone();
        let policy = Policy::Pure(Arc::new(move |game, view| for_solver.strategy(game, view)));
        Ok(PlayerKind::new(player, time.is_none().then_some(policy)))
    }

    fn lacks(&self, player: &str, registered_as: &str) -> SpecError {
        let game = &self.setup.entry.meta.name;
        SpecError::Invalid(format!("{game} has no {player}: it is not registered as {registered_as}"))
    }

    fn optimal(&self) -> PlayerKind<G> {
        let lease = self.solutions.lease(&self.setup);
        let make = move || match lease.solved() {
            Ok(Solved::Open(solution, as_state)) => {
                Ok(Box::new(PurePlayer(Arc::clone(solution).strategy(*as_state))) as _)
            }
            Ok(Solved::Hidden(solution)) => Ok(Box::new(solution.player()) as _),
            Err(why) => Err(SpecError::Invalid(format!("there is no optimal player: {why}"))),
        };
        PlayerKind { make: Arc::new(make), policy: Some(Policy::Optimal) }
    }
}

fn read_time(options: &mut Options) -> Result<Option<Duration>, SpecError> {
    Ok(options.number_or_none("ms", None, 1..=3_600_000)?.map(Duration::from_millis))
}
