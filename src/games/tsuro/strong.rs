//! The `strong` player: flat Monte Carlo search with heuristic playouts.
//!
//! `docs/games/tsuro.md` gives its strength.

use std::time::Instant;

use rand::Rng;

use super::heuristic::best_placement;
use super::{Action, State, Tsuro, View};
use crate::dice::Seeded;
use crate::{Dice, Game, Imagine, Options, Player, PlayerError, Seat, SpecError, Turn};

const PLAYOUTS: u32 = 3000;

/// A Tsuro player that tries each start and placement in many imagined games.
///
/// It sees only its view, and its budget is a count, so a seed repeats its choices.
///
/// ```
/// use tabletop::Table;
/// use tabletop::games::tsuro::{Strong, Tsuro};
///
/// Table::new(Tsuro::default(), 1).play(&mut [Strong::new(50), Strong::new(10)])?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Strong {
    playouts: u32,
}

impl Default for Strong {
    fn default() -> Self {
        Self::new(PLAYOUTS)
    }
}

impl Strong {
    /// A player that makes about this number of playouts a move. The default is 3,000.
    pub fn new(playouts: u32) -> Self {
        Self { playouts }
    }

    pub(super) fn from_options(options: &mut Options) -> Result<Self, SpecError> {
        Ok(Self::new(options.number("playouts", PLAYOUTS, 1..=1_000_000_000)?))
    }
}

impl Player<Tsuro> for Strong {
    /// Sequential halving: each round has an equal part of the budget, and drops the worse half.
    fn choose(&mut self, turn: Turn<'_, Tsuro>) -> Result<Action, PlayerError> {
        let Turn { game, view, dice, deadline, .. } = turn;
        if let Some(&winner) = turn.legal.iter().find(|&&action| wins_at_once(view, action)) {
            return Ok(winner);
        }
        let mut candidates: Vec<_> = turn.legal.iter().map(|&action| (action, 0.0)).collect();
        if turn.is_watched && candidates.len() == 1 {
            // It races the only action against itself, or its speed would tell of its hand.
            candidates.push(candidates[0]);
        }
        let rounds = candidates.len().next_power_of_two().ilog2();
        let mut legal = Vec::with_capacity(64);
        while candidates.len() > 1 {
            let deals = (self.playouts / rounds).div_ceil(candidates.len() as u32).max(1);
            for _ in (0..deals).take_while(|_| deadline.is_none_or(|deadline| Instant::now() < deadline)) {
                // Every action is tried with the same hands, which lowers the variance of the comparison.
                let imagined = game.imagine(view, dice);
                for (action, wins) in &mut candidates {
                    let mut state = imagined;
                    game.apply(&mut state, *action, dice);
                    *wins += play_out(game, &mut state, view.seat(), dice, &mut legal);
                }
            }
            candidates.sort_by(|a, b| f64::total_cmp(&b.1, &a.1));
            candidates.truncate(candidates.len().div_ceil(2));
        }
        Ok(candidates[0].0)
    }
}

fn wins_at_once(view: &View, action: Action) -> bool {
    matches!(action, Action::Lay(tile) if view.layout.after(tile).survivors == 1 << view.seat())
}

/// Plays until the share of `me` is known.
///
/// Rivals use the heuristic only half the time. More makes `strong` too cautious against weak players,
/// and less makes it careless against good ones.
fn play_out(game: &Tsuro, state: &mut State, me: Seat, dice: &mut Seeded, legal: &mut Vec<Action>) -> f64 {
    while state.layout.winners == 0 && state.layout.is_in(me) {
        legal.clear();
        game.legal_actions(state, legal);
        let (layout, tie_break_bits) = (&state.layout, dice.next_u64());
        let uses_heuristic =
            legal.len() > 1 && !layout.is_starting() && (layout.mover() == me || tie_break_bits & 1 == 1);
        let action = if uses_heuristic {
            best_placement(layout, state.hands[layout.mover()], legal, tie_break_bits >> 1)
        } else {
            legal[dice.draw(legal.len() as u32) as usize]
        };
        game.apply(state, action, dice);
    }
    let winners = state.layout.winners;
    if winners >> me & 1 == 1 { 1.0 / f64::from(winners.count_ones()) } else { 0.0 }
}
