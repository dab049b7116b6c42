//! The best player that we have.

use std::time::Instant;

use super::geometry::spread;
use super::{Action, State, Tile, Tsuro, View};
use crate::dice::Seeded;
use crate::{Dice, Game, Imagine, Options, Player, PlayerError, Seat, SpecError, Turn};

/// A Tsuro player that tries each move in many playouts.
#[derive(Clone, Copy, Debug)]
pub struct Strong {
    playouts: u32,
    k: [i32; 10],
}

impl Strong {
    pub(super) fn from_options(options: &mut Options) -> Result<Self, SpecError> {
        let playouts = options.number("playouts", 6000, 1..=100_000_000)?;
        let mut k = [0; 10];
        for (i, (key, d)) in [
            ("share", 200),
            ("room", 10),
            ("sym", 5),
            ("noise", 20),
            ("smart", 50),
            ("exits", 0),
            ("flood", 0),
            ("exact", 0),
            ("near", 0),
            ("me", 100),
        ]
        .into_iter()
        .enumerate()
        {
            k[i] = options.number(key, d, 0..=10000)?;
        }
        Ok(Self { playouts, k })
    }

    fn playout(
        &self,
        game: &Tsuro,
        mut state: State,
        me: Seat,
        dice: &mut Seeded,
        legal: &mut Vec<Action>,
    ) -> f32 {
        while state.layout.winners == 0 && state.layout.is_in(me) {
            legal.clear();
            game.legal_actions(&state, legal);
            let smart = if state.layout.mover() == me { self.k[9] } else { self.k[4] };
            let action = if state.layout.is_starting() || dice.draw(100) as i32 >= smart {
                legal[dice.draw(legal.len() as u32) as usize]
            } else {
                self.shrewd(&state, legal, dice)
            };
            game.apply(&mut state, action, dice);
        }
        let winners = state.layout.winners;
        if winners >> me & 1 == 1 { 1.0 / winners.count_ones() as f32 } else { 0.0 }
    }

    fn shrewd(&self, state: &State, legal: &[Action], dice: &mut Seeded) -> Action {
        use rand::Rng;
        if legal.len() == 1 {
            return legal[0];
        }
        let layout = &state.layout;
        let (square, port) = layout.ahead(layout.mover());
        let junction = layout.board.junction(square);
        let (mut faced, mut beside) = (0, 0u64);
        for seat in layout.survivors().skip(1) {
            let (theirs, port) = layout.ahead(seat);
            faced |= theirs.bit();
            beside |= u64::from(theirs == square) << port;
        }
        let covered = layout.board.covered | square.bit();
        let next = |point: super::Point| {
            let sides = point.sides();
            sides[usize::from(covered & sides[0].0.bit() != 0)]
        };
        let mut noise = dice.next_u64();
        let mut merit = |tile: Tile| {
            let mut faced = faced;
            let mut merit = 0;
            for port in super::tile::ones(beside) {
                let end = junction.destination(tile, port as u8);
                if end.is_border() { merit += 1000 } else { faced |= next(end).0.bit() }
            }
            let end = junction.destination(tile, port);
            if end.is_border() {
                return merit;
            }
            let (to, entry) = next(end);
            let near = spread(to.bit()) & !covered;
            let mut region = spread(near) & !covered;
            merit += self.k[1] * region.count_ones() as i32;
            if self.k[6] > 0 {
                loop {
                    let more = spread(region) & !covered;
                    if more == region {
                        break;
                    }
                    region = more;
                }
                merit += self.k[6] * region.count_ones() as i32;
            }
            if self.k[5] > 0 {
                let _ = entry;
                merit += self.k[5]
                    * to.ports().iter().filter(|&&p| !layout.board.far_end(p).is_border()).count() as i32;
            }
            merit -= self.k[8] * i32::from(near & faced != 0);
            merit -= self.k[0] * i32::from(faced & to.bit() != 0);
            merit -= self.k[2] * tile.rotation_count() as i32;
            noise = noise.rotate_left(5);
            merit + (noise & 31) as i32 * self.k[3] / 32
        };
        *legal
            .iter()
            .max_by_key(|action| match action {
                Action::Lay(tile) => merit(*tile),
                Action::Start(_) => 0,
            })
            .unwrap()
    }
}

fn exact(game: &Tsuro, state: &State, me: Seat, dice: &mut Seeded) -> f32 {
    let winners = state.layout.winners;
    if winners != 0 {
        return if winners >> me & 1 == 1 { 1.0 / winners.count_ones() as f32 } else { 0.0 };
    }
    let mut legal = Vec::new();
    game.legal_actions(state, &mut legal);
    let mine = state.layout.mover() == me;
    let mut best = if mine { 0.0f32 } else { 1.0 };
    for action in legal {
        let mut next = *state;
        game.apply(&mut next, action, dice);
        let value = exact(game, &next, me, dice);
        best = if mine { best.max(value) } else { best.min(value) };
        if best == if mine { 1.0 } else { 0.0 } {
            break;
        }
    }
    best
}

impl Player<Tsuro> for Strong {
    fn choose(&mut self, turn: Turn<'_, Tsuro>) -> Result<Action, PlayerError> {
        let (game, view): (_, &View) = (turn.game, turn.view);
        let mut legal = Vec::new();
        if self.playouts == 1 {
            if view.layout.is_starting() {
                return Ok(super::simple(game, view));
            }
            return Ok(self.shrewd(&game.imagine(view, turn.dice), turn.legal, turn.dice));
        }
        let mut field: Vec<_> = turn.legal.iter().map(|&action| (action, 0.0)).collect();
        if self.k[7] & 1 == 1 && view.layout.is_starting() {
            return Ok(super::simple(game, view));
        }
        if self.k[7] & 2 == 2 && view.layout.pile_size() == 0 && view.layout.survivors().count() == 2 {
            let state = game.imagine(view, turn.dice);
            for (action, wins) in &mut field {
                let mut s = state;
                game.apply(&mut s, *action, turn.dice);
                *wins = exact(game, &s, turn.seat, turn.dice);
            }
            let best = field.iter().map(|f| f.1).fold(0.0, f32::max);
            field.retain(|f| f.1 == best);
        }
        let rounds = field.len().next_power_of_two().ilog2();
        while field.len() > 1 {
            for _ in 0..(self.playouts / rounds).div_ceil(field.len() as u32) {
                if turn.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                    break;
                }
                let imagined = game.imagine(view, turn.dice);
                for (action, wins) in &mut field {
                    let mut state = imagined;
                    game.apply(&mut state, *action, turn.dice);
                    *wins += self.playout(game, state, turn.seat, turn.dice, &mut legal);
                }
            }
            field.sort_by(|a, b| b.1.total_cmp(&a.1));
            field.truncate(field.len().div_ceil(2));
        }
        Ok(field[0].0)
    }
}
