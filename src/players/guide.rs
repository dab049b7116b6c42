//! What the search behind a hint follows in its playouts.

use std::time::Instant;

use super::Roster;
use super::hint::TIME;
use super::solutions::Lease;
use crate::analysis::search::mcts::Mcts;
use crate::dice::Seeded;
use crate::samples::random_action;
use crate::strategy::PlayoutPolicy;
use crate::{Game, Seat, Setup, Status, panics};

/// A policy is tried in this number of games in each seat. A game with more actions than this does not count.
const TRIAL_GAMES: u64 = 100;
const TRIAL_STEPS: usize = 5000;

/// Search follows a model if one has been read, or else the entry's playout policy, or else its default opponent if that is a strategy.
/// Failing those and an evaluation it looks for a policy, if there is a choice to make.
pub(super) fn searcher<G: Game>(game: &Lease<G>, has_choice: bool) -> Option<Mcts<G>> {
    let Setup { entry, game: rules, .. } = &game.setup;
    #[cfg(feature = "learning")]
    if let Some(model) = game.solutions.model_for(&game.setup).map(|model| model.kind()) {
        return Mcts::for_entry(entry, model.evaluation, model.policy?.for_playouts());
    }
    let roster = Roster::with_solutions(&game.setup, &game.solutions);
    let named = |spec: &str| roster.playout_policy(spec, &Vec::new).ok();
    let opponent = || named(&entry.players.opponent.as_ref()?(rules));
    let find = || {
        let strategies = entry.players.own.iter().filter_map(|own| named(&own.name));
        best_of(rules, strategies.chain(learn(&game.setup)).collect())
    };
    let found = || {
        (has_choice && entry.search.evaluation.is_none()).then(|| game.policy.get_or_init(find).clone())?
    };
    let policy = entry.search.playout_policy.clone().or_else(opponent).or_else(found);
    Mcts::for_entry(entry, entry.search.evaluation.clone(), policy)
}

/// Random playouts misjudge a game of dice, and a moment of self-play often gives far better ones.
#[cfg(feature = "learning")]
fn learn<G: Game>(setup @ Setup { entry, game, .. }: &Setup<G>) -> Option<PlayoutPolicy<G>> {
    const STEPS: usize = 500;
    if !entry.meta.is_solvable || !crate::opening::has_chance(game) {
        return None;
    }
    let (mut trainer, began) = (crate::analysis::Trainer::new(setup, 0), Instant::now());
    for _ in (0..STEPS).take_while(|_| began.elapsed() < TIME) {
        trainer.train(trainer.course.games_to_next_step(), 1);
    }
    trainer.player().kind().policy?.for_playouts()
}

#[cfg(not(feature = "learning"))]
fn learn<G: Game>(_: &Setup<G>) -> Option<PlayoutPolicy<G>> {
    None
}

/// The first of the policies that do best among random players. One that panics, or does worse than those in any seat, is no guide at all.
fn best_of<G: Game>(game: &G, policies: Vec<PlayoutPolicy<G>>) -> Option<PlayoutPolicy<G>> {
    let (mut gains, began) = (vec![vec![0.0; game.seats()]; policies.len()], Instant::now());
    for seed in (0..TRIAL_GAMES).take_while(|_| !policies.is_empty() && began.elapsed() < TIME) {
        for seat in 0..game.seats() {
            let payoff = |policy| panics::catch(|| play(game, seat, policy, seed));
            let Ok(Some(par)) = payoff(None) else { continue };
            for (policy, gains) in policies.iter().zip(&mut gains) {
                gains[seat] += payoff(Some(policy))
                    .map_or(f64::NEG_INFINITY, |payoff| payoff.map_or(0.0, |payoff| payoff - par));
            }
        }
    }
    let fit = policies.into_iter().zip(gains).filter(|(_, gains)| gains.iter().all(|&gain| gain >= 0.0));
    let totals = fit.map(|(policy, gains)| (policy, gains.iter().sum::<f64>()));
    totals.rev().max_by(|a, b| a.1.total_cmp(&b.1)).map(|(policy, _)| policy)
}

/// The payoff of a seat that follows this policy, or none, among random players.
fn play<G: Game>(game: &G, seat: Seat, policy: Option<&PlayoutPolicy<G>>, seed: u64) -> Option<f64> {
    let (dice, picks, mut legal) = (&mut Seeded::stream(seed, 0), &mut Seeded::stream(seed, 1), Vec::new());
    let mut state = game.initial_state(dice);
    for _ in 0..TRIAL_STEPS {
        let mover = match game.status(&state) {
            Status::Over(outcome) => return Some(outcome.payoffs()[seat]),
            Status::ToMove(mover) => mover,
        };
        legal.clear();
        game.legal_actions(&state, &mut legal);
        let action = match policy.filter(|_| mover == seat) {
            Some(policy) => policy(game, &state, &legal, picks),
            None => random_action(&legal, picks),
        };
        game.apply(&mut state, action, dice);
    }
    None
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::{Dice, Outcome};

    /// Each seat scores the number that it picks.
    #[derive(Clone)]
    struct Picks;

    impl Game for Picks {
        type State = Vec<u8>;
        type Action = u8;
        type View = ();

        fn seats(&self) -> usize {
            2
        }

        fn initial_state(&self, _: &mut impl Dice) -> Vec<u8> {
            Vec::new()
        }

        fn status(&self, picks: &Vec<u8>) -> Status {
            match picks[..] {
                [first, second] => Status::Over(Outcome::from_scores([first, second])),
                _ => Status::ToMove(picks.len()),
            }
        }

        fn legal_actions(&self, _: &Vec<u8>, out: &mut Vec<u8>) {
            out.extend(0..10);
        }

        fn apply(&self, picks: &mut Vec<u8>, pick: u8, _: &mut impl Dice) {
            picks.push(pick);
        }

        fn view(&self, _: &Vec<u8>, _: Seat) {}
    }

    #[test]
    fn the_guide_is_the_best_policy_that_beats_random_play_in_every_seat() {
        let first_pick = |all: &[[u8; 2]]| {
            let policy = |&picks: &[u8; 2]| -> PlayoutPolicy<Picks> {
                Arc::new(move |_, state, _, _| picks[state.len()])
            };
            let guide = best_of(&Picks, all.iter().map(policy).collect())?;
            Some(guide(&Picks, &Vec::new(), &[], &mut Seeded::new(0)))
        };
        assert_eq!(first_pick(&[[6, 6], [7, 7], [6, 8]]), Some(7));
        assert_eq!(first_pick(&[[9, 3], [6, 6]]), Some(6));
        assert_eq!(first_pick(&[[9, 3]]), None);
    }
}
