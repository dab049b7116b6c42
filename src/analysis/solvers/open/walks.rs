//! Walks through a game's listed positions: to check a fixed strategy, and to show a loop.

use rustc_hash::FxHashMap;

use super::values::Values;
use crate::analysis::Limit;
use crate::analysis::listing::graph::Graph;
use crate::analysis::listing::positions::Id;
use crate::analysis::listing::space::Space;
use crate::analysis::listing::transitions::{Edge, Transitions};
use crate::analysis::solvers::termination::witness::{Pick, step_between};
use crate::dice::Seeded;
use crate::strategy::sample;
use crate::{Dice, Event};

const MAX_SAMPLE: usize = 400_000;
const RANDOM_STEPS: usize = 100_000;

/// The edges of each of a position's choices, with the points that it scores. A finished game has none.
fn choices(space: &mut dyn Space, out: &mut Transitions, id: Id) -> Result<Vec<(Vec<Edge>, bool)>, Limit> {
    out.truncate(0);
    space.expand(id, out)?;
    Ok((0..out.len()).map(|choice| (out.edges(choice).to_vec(), out.scores(choice))).collect())
}

/// Lists a sample of a game's positions: those of some random games, and then their neighbours.
///
/// It says whether any of them has a running total. If the first games have none, it takes the game to have none.
pub(super) fn list_sample(space: &mut dyn Space) -> Result<bool, Limit> {
    let starts = Graph::new(space.seats(), usize::MAX).roots(space, None)?.edges;
    let (out, dice, mut listed) =
        (&mut Transitions::new(space.seats(), u32::MAX as usize), &mut Seeded::new(0), 0);
    let has_totals = |space: &dyn Space| {
        (0..space.len() as Id).any(|id| space.totals(id).iter().any(|&total| total != 0.0))
    };
    let mut edges = Vec::new();
    for step in 0..RANDOM_STEPS {
        if step == RANDOM_STEPS / 100 && !has_totals(space) {
            return Ok(false);
        }
        let onward = if edges.is_empty() { &starts } else { &edges };
        let id = onward[sample(onward.iter().map(|edge| edge.chance), dice)].to;
        let mut choices = choices(space, out, id)?;
        let choice = dice.draw(choices.len().max(1) as u32) as usize;
        edges = if choices.is_empty() { Vec::new() } else { choices.swap_remove(choice).0 };
        if space.len() >= MAX_SAMPLE / 2 {
            break;
        }
    }
    while listed < space.len() && space.len() < MAX_SAMPLE {
        choices(space, out, listed as Id)?;
        listed += 1;
    }
    Ok(has_totals(space))
}

/// A loop with points that best play can reach from `starts`, and then never leaves.
///
/// It follows best play, and takes any fall of the dice that keeps the points unbounded, until it must be in such a loop.
pub(super) fn scoring_loop(
    space: &mut dyn Space,
    starts: &[Edge],
    values: &Values,
) -> Option<Vec<Event<Pick>>> {
    let (out, dice) = (&mut Transitions::new(space.seats(), u32::MAX as usize), &mut Seeded::new(0));
    let mut pick = |edges: &[Edge]| {
        let onward = Vec::from_iter(edges.iter().filter(|edge| values.unbounded(edge.to) > 0.0));
        onward.get(dice.draw(onward.len().max(1) as u32) as usize).map(|edge| edge.to)
    };
    let (mut id, mut path, mut places) =
        (pick(starts)?, Vec::<(Id, usize, bool)>::new(), FxHashMap::default());
    let settled = (20 * space.len()).min(RANDOM_STEPS);
    for step in 0..2 * RANDOM_STEPS {
        if let Some(&place) = places.get(&id) {
            let round: Vec<_> = path.split_off(place);
            if step >= settled && round.iter().any(|&(.., scores)| scores) {
                let next = round.iter().cycle().skip(1);
                let event = |(&(from, choice, _), &(to, ..)): (&(Id, usize, bool), &(Id, usize, bool))| {
                    // A choice is an action, unless the seat has a fixed strategy.
                    let actions = space.turn(from)?.1;
                    step_between(space, [from, to], choice..choice + 1)
                        .or_else(|| step_between(space, [from, to], 0..actions))
                };
                return round.iter().zip(next).map(event).collect();
            }
            round.iter().for_each(|(id, ..)| _ = places.remove(id));
        }
        let choice = values.remembered(id).unwrap_or(0);
        let (edges, scores) = choices(space, out, id).ok()?.swap_remove(choice);
        places.insert(id, path.len());
        path.push((id, choice, scores));
        id = pick(&edges)?;
    }
    None
}
