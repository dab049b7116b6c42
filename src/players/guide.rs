//! What the search behind a hint follows in its playouts.

use std::time::{Duration, Instant};

use super::Roster;
use super::solutions::Lease;
use crate::analysis::search::mcts::Mcts;
use crate::dice::Seeded;
use crate::samples::random_action;
use crate::strategy::PlayoutPolicy;
use crate::{Game, Seat, Setup, Status, panics};

/// The most time for each part of a hint: training a model, trying the policies, and the search itself.
pub(super) const TIME: Duration = Duration::from_secs(3);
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
        let mut policies = Vec::new();
        for own in &entry.players.own {
            policies.extend(named(&own.name));
        }
        policies.extend(learn(&game.setup));
        best_of(rules, policies)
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
fn best_of<G: Game>(game: &G, mut policies: Vec<PlayoutPolicy<G>>) -> Option<PlayoutPolicy<G>> {
    let payoff =
        |seat, policy: Option<usize>, seed| play(game, seat, policy.map(|index| &policies[index]), seed);
    let best = rank(game.seats(), policies.len(), &payoff)?;
    Some(policies.swap_remove(best))
}

/// The part of [`best_of`] that is compiled once.
fn rank(
    seats: usize,
    policies: usize,
    payoff: &dyn Fn(Seat, Option<usize>, u64) -> Option<f64>,
) -> Option<usize> {
    let (mut gains, began) = (vec![vec![0.0; seats]; policies], Instant::now());
    for seed in (0..TRIAL_GAMES).take_while(|_| policies > 0 && began.elapsed() < TIME) {
        for seat in 0..seats {
            let payoff = |policy| panics::catch(|| payoff(seat, policy, seed));
            let Ok(Some(par)) = payoff(None) else { continue };
            for (policy, gains) in gains.iter_mut().enumerate() {
                let gain = |payoff: Option<f64>| payoff.map_or(0.0, |payoff| payoff - par);
                gains[seat] += payoff(Some(policy)).map_or(f64::NEG_INFINITY, gain);
            }
        }
    }
    let total = |policy: &usize| gains[*policy].iter().sum::<f64>();
    let fit = (0..policies).rev().filter(|&policy| gains[policy].iter().all(|&gain| gain >= 0.0));
    fit.max_by(|a, b| total(a).total_cmp(&total(b)))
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
