//! Telling from random games that a game is far too large, long before its positions fill the memory.

use crate::analysis::listing::memory;
use crate::analysis::listing::space::GameSpace;
use crate::analysis::{Fingerprint, Limit};
use crate::dice::Seeded;
use crate::samples::random_action;
use crate::strategy::{Policy, chances_of, sample};
use crate::{Game, Status};

const STEPS: usize = 1 << 20;
const MAX_LENGTH: usize = 20_000;
/// What a position takes in memory, at least, beyond its state.
const BYTES: usize = 24;

/// Fails if there are several times `max_states` positions or, without that limit, as many as the free memory holds.
#[cold]
pub(super) fn require_room<G: Game>(
    space: &GameSpace<'_, G>,
    max_states: Option<usize>,
) -> Result<(), Limit> {
    let (dice, mut legal, mut sightings, mut steps) = (&mut Seeded::new(0), Vec::new(), Vec::new(), 0);
    let (game, mut in_game) = (space.game, Vec::new());
    while steps < STEPS {
        let mut state = space.start.cloned().unwrap_or_else(|| game.initial_state(dice));
        for depth in 0..MAX_LENGTH {
            steps += 1;
            let position = space.position_of(state.clone());
            in_game.extend(
                game.is_checkpoint(&position).then(|| Sighting::new(Fingerprint::of(&position).mixed, depth)),
            );
            let Status::ToMove(seat) = game.status(&state) else { break };
            legal.clear();
            game.legal_actions(&state, &mut legal);
            let view = || {
                game.view(
                    &if space.takes_totals { space.position_of(state.clone()) } else { state.clone() },
                    seat,
                )
            };
            let action = match space.policies.get(seat) {
                _ if legal.is_empty() || seat >= game.seats() => None,
                Some(Policy::Pure(strategy)) => {
                    Some(strategy(game, &view())).filter(|action| legal.contains(action))
                }
                Some(Policy::Mixed(strategy)) => chances_of(&legal, &strategy(game, &view(), seat, &legal))
                    .map(|chances| legal[sample(chances, dice)].clone()),
                _ => Some(random_action(&legal, dice)),
            };
            let Some(action) = action else { break };
            game.apply(&mut state, action, dice);
        }
        add_game(&mut sightings, &mut in_game);
    }
    judge(sightings, size_of::<G::State>(), max_states)
}

fn add_game(sightings: &mut Vec<Sighting>, in_game: &mut Vec<Sighting>) {
    // Coming back to a position within one game says nothing of how many there are.
    in_game.sort_unstable();
    in_game.dedup_by_key(|sighting| sighting.position());
    sightings.append(in_game);
}

fn judge(sightings: Vec<Sighting>, state_bytes: usize, max_states: Option<usize>) -> Result<(), Limit> {
    let at_least = (estimate(sightings) / 2.0) as u64;
    if let Some(max_states) = max_states {
        return if at_least <= max_states as u64 { Ok(()) } else { Err(Limit::States(max_states)) };
    }
    let bytes = at_least.saturating_mul((state_bytes + BYTES) as u64);
    let fits = memory::spare().is_none_or(|spare| bytes <= spare);
    let unit = 10u64.pow(at_least.max(1).ilog10());
    if fits { Ok(()) } else { Err(Limit::Memory(at_least / unit * unit)) }
}

/// A position's hash, whose low byte is replaced by the stage of the game at which it came.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Sighting(u64);

impl Sighting {
    fn new(hash: u64, depth: usize) -> Self {
        Self(hash & !0xff | (6.0 * (1.0 + depth as f64).log2()) as u64)
    }

    fn position(self) -> u64 {
        self.0 >> 8
    }

    fn stage(self) -> usize {
        self.0 as u8 as usize
    }
}

/// Chao's lower bound on the number of positions, from how many were seen once and how many twice.
///
/// Each stage of the game is estimated apart, since the openings repeat however large the rest is.
fn estimate(mut sightings: Vec<Sighting>) -> f64 {
    sightings.sort_unstable();
    let (mut seen, mut stages) = (0.0, [[0.0; 2]; 256]);
    for alike in sightings.chunk_by(|a, b| a.position() == b.position()) {
        seen += 1.0;
        for sighting in alike.iter().filter(|_| alike.len() <= 2) {
            stages[sighting.stage()][alike.len() - 1] += 1.0 / alike.len() as f64;
        }
    }
    seen + stages.iter().map(|[once, twice]| once * (once - 1.0) / (2.0 * (twice + 1.0))).sum::<f64>()
}
