//! A number that shows a change to the rules, even if their author has not raised their version.
//!
//! It is a checksum of all that some random games show. Files hold it, so neither it nor its dice may ever change.

use crate::dice::sealed::Sealed;
use crate::draws::take_totals;
use crate::{Dice, Game, Setup, Status};

const STEPS: usize = 20_000;
const MAX_LENGTH: usize = 2000;

/// A linear congruential generator, with Knuth's constants. It adds the number of faces of each roll to the checksum.
struct Witness {
    state: u64,
    checksum: crc32fast::Hasher,
}

impl Sealed for Witness {}

impl Dice for Witness {
    fn roll(&mut self, faces: u32) -> u32 {
        crate::dice::require_faces(faces);
        self.checksum.update(&faces.to_le_bytes());
        self.state =
            self.state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (((self.state >> 32) * u64::from(faces)) >> 32) as u32 + 1
    }
}

pub(crate) fn of<G: Game>(Setup { game, entry, .. }: &Setup<G>) -> serde_json::Result<u32> {
    let (views, actions, meta) = (entry.solver.views, entry.solver.actions, &entry.meta);
    let (mut dice, mut legal) = (Witness { state: 0, checksum: crc32fast::Hasher::new() }, Vec::new());
    let (mut shown, mut length) = (serde_json::to_vec(&(meta.is_solvable, meta.repetition))?, 0);
    let mut state = game.initial_state(&mut dice);
    for _ in 0..STEPS {
        legal.clear();
        match game.status(&state) {
            Status::ToMove(seat) => {
                shown.extend([seat as u8, game.team(seat) as u8]);
                (views.write)(&game.view(&state, seat), &mut shown)?;
                game.legal_actions(&state, &mut legal);
            }
            Status::Over(outcome) => serde_json::to_writer(&mut shown, &outcome)?,
        }
        if meta.is_solvable {
            let mut position = state.clone();
            take_totals(game, &mut position, |_, _| {});
            let (position, first) = game.representative(&position).unwrap_or((position, 0));
            shown.extend([first as u8, game.is_checkpoint(&position).into()]);
            (views.write)(&game.view(&position, 0), &mut shown)?;
        }
        if legal.is_empty() || length == MAX_LENGTH {
            (state, length) = (game.initial_state(&mut dice), 0);
        } else {
            let action = legal.swap_remove(dice.draw(legal.len() as u32) as usize);
            (actions.write)(&action, &mut shown)?;
            game.apply(&mut state, action.clone(), &mut dice);
            shown.extend((0..game.seats()).map(|seat| u8::from(game.sees(&state, &action, seat))));
            length += 1;
        }
        dice.checksum.update(&shown);
        shown.clear();
    }
    Ok(dice.checksum.finalize())
}
