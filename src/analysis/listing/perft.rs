//! Counting move sequences by depth, the usual first test of a game's rules.

use super::limit::max_transitions;
use super::positions::Positions;
use crate::Game;
use crate::analysis::{Limit, initial_states, successors};

/// How many sequences of 1, 2 and up to `depth` moves a game has.
///
/// A move is an action together with the position that it leads to, so each different result of its
/// dice counts, and so does each different start. A game that ends sooner adds nothing at a greater depth.
///
/// ```
/// use tabletop::analysis::{MAX_STATES, perft};
///
/// // The first roll has six results. After five of them, a second has six and holding has one.
/// assert_eq!(perft(&tabletop::games::Pig::default(), 2, MAX_STATES)?, [6, 6 + 5 * 7]);
/// # Ok::<(), tabletop::analysis::Limit>(())
/// ```
///
/// # Errors
///
/// If more than `max_states` positions occur at one depth before the last, if there are too many moves
/// for that limit, or as [`successors`].
pub fn perft<G: Game>(game: &G, depth: usize, max_states: usize) -> Result<Vec<u64>, Limit> {
    // Sequences that reach the same position are counted together, so the work grows with the positions.
    let mut layer: Vec<_> = initial_states(game)?.into_iter().map(|(state, _)| (state, 1)).collect();
    let (mut totals, mut legal, mut moves_left) = (Vec::new(), Vec::new(), max_transitions(max_states));
    for length in 1..=depth {
        let (mut positions, mut counts, mut total) = (Positions::new(), Vec::new(), 0u64);
        for (state, sequences) in layer.iter().filter(|(state, _)| !game.is_terminal(state)) {
            crate::interrupt::check();
            legal.clear();
            game.legal_actions(state, &mut legal);
            for action in &legal {
                for (next, _) in successors(game, state, action)? {
                    total = total.checked_add(*sequences).ok_or(Limit::Sequences(length))?;
                    moves_left = moves_left.checked_sub(1).ok_or(Limit::Moves(max_states))?;
                    if length < depth {
                        let index = positions.add(&next) as usize;
                        counts.resize(positions.len(), 0);
                        counts[index] += sequences;
                    }
                }
                if positions.len() > max_states {
                    return Err(Limit::States(max_states));
                }
            }
        }
        totals.push(total);
        layer = positions.into_states().zip(counts).collect();
    }
    Ok(totals)
}
