//! The `strong` player: flat Monte Carlo search with heuristic playouts.
//!
//! `docs/tsuro.md` gives its strength, and what was tried and did not add to it.

use std::time::Instant;

use rand::Rng;

use super::tile::ones;
use super::{Action, Layout, State, Tile, Tsuro};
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
        let mut candidates: Vec<_> = turn.legal.iter().map(|&action| (action, 0.0)).collect();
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
            best_by_heuristic(layout, legal, tie_break_bits >> 1)
        } else {
            legal[dice.draw(legal.len() as u32) as usize]
        };
        game.apply(state, action, dice);
    }
    let winners = state.layout.winners;
    if winners >> me & 1 == 1 { 1.0 / f64::from(winners.count_ones()) } else { 0.0 }
}

/// The placement that the playout heuristic prefers. The bits of `tie_break_bits` break near ties.
fn best_by_heuristic(layout: &Layout, legal: &[Action], mut tie_break_bits: u64) -> Action {
    const KNOCKOUT: i32 = 100;
    // Whoever else faces that square moves first, and chooses where both go.
    const SHARED_SQUARE: i32 = -20;

    let (square, port) = layout.ahead(layout.mover());
    let junction = layout.board.junction(square);
    let covered = layout.board.covered | square.bit();
    let (mut faced, mut rival_ports) = (0, 0);
    for (theirs, port) in layout.survivors().skip(1).map(|seat| layout.ahead(seat)) {
        faced |= theirs.bit();
        rival_ports |= u64::from(theirs == square) << port;
    }

    let merit = |tile: Tile| {
        let (mut merit, mut faced) = (0, faced);
        for end in ones(rival_ports).map(|port| junction.destination(tile, port as u8)) {
            merit += KNOCKOUT * i32::from(end.is_border());
            faced |= end.side_clear_of(covered).0.bit();
        }
        let end = junction.destination(tile, port);
        if end.is_border() {
            return merit;
        }
        let next = end.side_clear_of(covered).0;
        // Prefer to lay a tile with few rotations, and so keep the tiles that give more choices.
        merit + SHARED_SQUARE * i32::from(faced & next.bit() != 0) + next.room(covered) as i32
            - tile.rotation_count() as i32
    };
    let score = |action: &&Action| {
        tie_break_bits = tie_break_bits.rotate_right(5);
        match action {
            Action::Lay(tile) => 32 * merit(*tile) + (tie_break_bits % 32) as i32,
            Action::Start(_) => 0,
        }
    };
    *legal.iter().max_by_key(score).unwrap_or(&legal[0])
}
