//! Proving the value of a game for two without chance.

use super::budget::{Budget, Stop};
use super::scale::Scale;
use super::table::Key;
use super::{Best, MAX_DEPTH, Search, TO_THE_END};
use crate::analysis::Progress;
use crate::analysis::fingerprint::Fingerprint;
use crate::analysis::listing::all_rolls::AllRolls;
use crate::analysis::listing::successors::after;
use crate::strategy::Evaluation;
use crate::{Game, Outcome, Seat, Status};

/// The work for iterative deepening, which finds a quick win before any long line is followed to its end.
const DEEPENING_WORK: u64 = 1 << 20;

/// Gives the outcome under best play, one game that leads to it, and the number of positions searched.
pub(crate) fn prove<G: Game>(
    game: &G,
    start: Option<G::State>,
    evaluation: Option<Evaluation<G>>,
    max_states: usize,
    max_work: u64,
    progress: &dyn Fn(Progress),
) -> Result<(Outcome, Vec<G::Action>, u64), Stop> {
    let mut dice = AllRolls::default();
    let start = start.or_else(|| dice.only(|dice| game.initial_state(dice)));
    let mut state = start.ok_or(Stop::Chance)?;
    let mut search = Search::new(game, 0, evaluation, max_states, Budget::new(None, progress));
    (search.is_proof, search.scale) = (true, Scale::new(0, 2, search.evaluation.is_some(), true));

    let (mut line, mut depth, mut legal) = (Vec::new(), None, Vec::new());
    loop {
        let mover = match game.status(&state) {
            Status::Over(outcome) if !outcome.suits(2) => return Err(Stop::Outcome),
            Status::Over(outcome) => return Ok((outcome, line, search.budget.work)),
            Status::ToMove(mover) => mover,
        };
        legal.clear();
        game.legal_actions(&state, &mut legal);
        let best = match depth {
            None => search.prove_first((&state, mover, &legal), max_work),
            Some(_) if line.len() > MAX_DEPTH.into() => Err(Stop::TooLong),
            Some(depth) => search.prove_again((&state, mover, &legal), depth),
        }?;
        depth = Some(if best.depth == TO_THE_END { TO_THE_END } else { (best.depth - 1).max(1) });
        let action = legal.swap_remove(best.action);
        state = dice.only(|dice| after(game, &state, &action, dice)).ok_or(Stop::Chance)?;
        line.push(action);
    }
}

/// A state, its mover, and its legal actions.
pub(crate) type At<'a, G> = (&'a <G as Game>::State, Seat, &'a [<G as Game>::Action]);

impl<G: Game> Search<'_, G> {
    fn prove_first(&mut self, (state, mover, legal): At<G>, max_work: u64) -> Result<Best, Stop> {
        let mut first = None;
        self.budget.max_work = DEEPENING_WORK.min(max_work / 2);
        let quick = (1..=MAX_DEPTH).find_map(|depth| match self.root(state, mover, legal, depth, first) {
            Ok(best) if !best.is_proven => {
                first = Some(best.action);
                None
            }
            result => Some(result),
        });
        self.budget.max_work = max_work;
        match quick {
            None | Some(Err(Stop::Spent)) => self.root(state, mover, legal, TO_THE_END, first),
            Some(result) => result,
        }
    }

    /// Finds the best action in a position that a proof to this depth has covered. The table has nearly all that it needs.
    fn prove_again(&mut self, (state, mover, legal): At<G>, depth: u16) -> Result<Best, Stop> {
        let first = self.table.get(Key::new(Fingerprint::of(state), 0)).map(|entry| entry.best.into());
        match self.root(state, mover, legal, depth, first)? {
            best if best.is_proven => Ok(best),
            _ => self.root(state, mover, legal, TO_THE_END, first),
        }
    }
}
