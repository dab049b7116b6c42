//! Reading and listing the descriptions of players. None of it depends on the game's type, so it is compiled once.

use std::time::Duration;

use serde::Serialize;

use crate::analysis::{MAX_DEPTH, search::mcts::EXPLORATION};
use crate::options::split_spec;
use crate::{Metadata, Options, SpecError};

/// A search's limits on its work and on its time.
pub(super) type Budget<T> = (Option<T>, Option<Duration>);

/// A kind of player that a game has.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PlayerListing {
    /// Its description, with the defaults of its options.
    pub spec: String,
    /// How it plays, in a few words.
    pub about: String,
}

/// The generic players that a game can have, with its `own`.
pub(super) fn list(meta: &Metadata, own: &[(String, &str)], has_optimal: bool) -> Vec<PlayerListing> {
    let (open, hidden) = ("perfect play, from the exact solver", "an equilibrium, which bluffs");
    let mut all = vec![("human", "a person"), ("random", "any legal action, with equal chances")];
    all.extend(own.iter().map(|(spec, about)| (spec.trim_end_matches(':'), *about)));
    let minimax = ("minimax:depth=6", "looks this many actions ahead; ms=50 gives it a time instead");
    all.extend(
        meta.is_searchable.then_some(("mcts:playouts=1000", "tree search; ms=50 gives it a time instead")),
    );
    all.extend(meta.is_solvable.then_some(minimax));
    all.extend(has_optimal.then_some(("optimal", if meta.is_solvable { open } else { hidden })));
    all.push(("exec:COMMAND", "a program that speaks the JSON Lines protocol"));
    all.into_iter().map(|(spec, about)| PlayerListing { spec: spec.into(), about: about.into() }).collect()
}

/// A player's kind and its options, or `None` for a program.
pub(super) fn read_spec(spec: &str, forbids_paths: bool) -> Result<Option<(String, Options)>, SpecError> {
    let (name, rest) = split_spec(spec);
    if name == "exec" {
        let problem = || SpecError::Invalid("exec needs a command, as in `exec:python3 player.py`".into());
        return if rest.trim().is_empty() { Err(problem()) } else { Ok(None) };
    }
    let mut options: Options = rest.parse()?;
    options.settings.forbids_paths = forbids_paths;
    Ok(Some((name, options)))
}

/// The options of `mcts`.
pub(super) struct MctsOptions {
    pub(super) budget: Budget<u32>,
    pub(super) exploration: f64,
    /// Each of these is `on`, `off`, or the description of a player.
    pub(super) evaluation: String,
    pub(super) policy: String,
}

pub(super) fn read_mcts(options: &mut Options, game: &Metadata) -> Result<MctsOptions, SpecError> {
    require(game.is_searchable, game, "mcts", "searchable, which with secrets needs `imagine`")?;
    let (playouts, time) =
        (options.number_or_none("playouts", None, 1..=1_000_000_000)?, read_time(options)?);
    let budget = (playouts.or(time.is_none().then_some(1000)), time);
    let exploration = options.fraction("exploration", EXPLORATION, 0.0..=100.0)?;
    let knowledge = options.word("knowledge", &["on", "off"])?;
    let [evaluation, policy] = ["evaluation", "policy"].map(|key| options.text(key, knowledge));
    Ok(MctsOptions { budget, exploration, evaluation, policy })
}

/// The budget of `minimax`, and its evaluation.
pub(super) fn read_minimax(
    options: &mut Options,
    game: &Metadata,
) -> Result<(Budget<u16>, String), SpecError> {
    require(game.is_solvable, game, "minimax", "a game without secrets, by `.solvable()`; try mcts")?;
    let (depth, time) = (options.number_or_none("depth", None, 1..=MAX_DEPTH)?, read_time(options)?);
    Ok(((depth.or(time.is_none().then_some(6)), time), options.text("evaluation", "on")))
}

fn require(is_so: bool, Metadata { name, .. }: &Metadata, player: &str, what: &str) -> Result<(), SpecError> {
    let lack = || SpecError::Invalid(format!("{name} has no {player}: it is not registered as {what}"));
    if is_so { Ok(()) } else { Err(lack()) }
}

pub(super) fn blame(player: &str, error: SpecError) -> SpecError {
    SpecError::Invalid(format!("for {player}, {error}"))
}

pub(super) fn unknown(player: &str, game: &Metadata, known: Vec<PlayerListing>) -> SpecError {
    SpecError::unknown(format!("{} player", game.name), player, known.into_iter().map(|known| known.spec))
}

fn read_time(options: &mut Options) -> Result<Option<Duration>, SpecError> {
    Ok(options.number_or_none("ms", None, 1..=3_600_000)?.map(Duration::from_millis))
}
