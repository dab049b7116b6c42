//! Telling which action of a position matches one of its [representative](Game::representative).

use super::all_rolls::AllRolls;
use super::successors::after;
use crate::analysis::Fingerprint;
use crate::analysis::fingerprint::scramble;
use crate::dice::Seeded;
use crate::draws::take_totals;
use crate::samples::random_action;
use crate::{Game, Seat, Status};

/// Whether the game gives a representative anywhere in a few random steps.
pub(crate) fn is_symmetric<G: Game>(game: &G, start: Option<&G::State>) -> bool {
    let (dice, mut legal) = (&mut Seeded::new(0), Vec::new());
    let begin = |dice: &mut Seeded| start.cloned().unwrap_or_else(|| game.initial_state(dice));
    let mut state = begin(dice);
    (0..1000).any(|_| {
        legal.clear();
        if !game.is_terminal(&state) {
            game.legal_actions(&state, &mut legal);
        }
        match legal.is_empty() {
            true => state = begin(dice),
            false => game.apply(&mut state, random_action(&legal, dice), dice),
        }
        game.representative(&state).is_some()
    })
}

/// A number that stands for what an action leads to, with the seats counted from `first`. It is the same for symmetric actions.
///
/// There is none if the dice can fall in more than `ways_left` ways.
pub(crate) fn digest<G: Game>(
    game: &G,
    (state, first): (&G::State, Seat),
    action: &G::Action,
    ways_left: &mut usize,
) -> Option<f64> {
    let (seats, mut digest) = (game.seats(), 0.0);
    let unit = |bits: u64| (scramble(bits ^ 0x2545_f491_4f6c_dd1d) >> 11) as f64 / (1u64 << 53) as f64;
    let place = |seat: Seat| ((seat + seats - first % seats) % seats) as u64;
    let apply = |dice: &mut AllRolls| after(game, state, action, dice);
    let add = |mut next: G::State, chance: f64| {
        take_totals(game, &mut next, |seat, total| digest += chance * total * unit(place(seat)));
        digest += chance
            * match game.status(&next) {
                // The mover tells how the table is turned.
                Status::ToMove(mover) => {
                    let position = game.representative(&next).map_or(next, |(position, _)| position);
                    unit(Fingerprint::of(&(position, place(mover))).mixed)
                }
                Status::Over(outcome) => {
                    let weigh = |(column, value): (usize, &f64)| {
                        value * unit(place(column % seats) + (1 + column / seats) as u64 * 1000)
                    };
                    outcome.values().iter().enumerate().map(weigh).sum()
                }
            };
        *ways_left = ways_left.saturating_sub(1);
        *ways_left > 0
    };
    AllRolls::default().all(apply, add).ok()?.then_some(digest)
}

/// Whether two [digests](digest) differ only by rounding.
pub(crate) fn is_same(a: f64, b: f64) -> bool {
    (a - b).abs() <= 1e-12 * a.abs().max(1.0)
}
