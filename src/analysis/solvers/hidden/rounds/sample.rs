//! A guess, from some random games, at whether a game is one of sealed rounds.

use super::super::cfr::Limits;
use super::super::cursor::Cursor;
use super::super::tree::NONE;
use super::listing::{Node, Round, Rounds};
use crate::Dice;
use crate::analysis::listing::positions::Id;
use crate::dice::Seeded;

const SAMPLED_STEPS: usize = 5000;

/// What some random games showed.
pub(crate) struct Sample {
    /// The share of their positions that had occurred before.
    repeated: f64,
    pub(crate) has_constant_sum: bool,
}

impl Sample {
    /// Random games meet again this often only if there are at most a few million positions.
    pub(crate) fn seems_small(&self) -> bool {
        self.repeated > 0.3
    }
}

/// Plays some random games. There is no answer unless they have a sealed round, and no other secret.
pub(in super::super) fn sample(cursor: &mut dyn Cursor, limits: &Limits<'_>) -> Option<Sample> {
    if cursor.seats() != 2 {
        return None;
    }
    let (mut rounds, dice, mut at) = (Rounds::new(cursor, limits), &mut Seeded::new(0), None::<(Id, Round)>);
    for _ in 0..SAMPLED_STEPS {
        let mut action = None;
        if let Some((id, round)) = at {
            let [row, column] = [round.first, round.reply]
                .map(|set| rounds.legal(set)[dice.draw(rounds.legal(set).len() as u32) as usize]);
            rounds.cursor.go_to(id);
            if column != NONE {
                rounds.seal(row);
            }
            action = Some(if column == NONE { row } else { column });
        }
        rounds.cursor.push(action, dice);
        let id = rounds.cursor.number_top();
        rounds.describe_new_positions().ok()?;
        at = rounds.round(id).map(|round| (id, round));
    }
    let is_sealed = |node: &Node| matches!(node, Node::Running(round) if round.reply != NONE);
    rounds.nodes.iter().any(is_sealed).then(|| Sample {
        repeated: 1.0 - rounds.nodes.len() as f64 / SAMPLED_STEPS as f64,
        has_constant_sum: rounds.require_constant_sum().is_ok(),
    })
}
