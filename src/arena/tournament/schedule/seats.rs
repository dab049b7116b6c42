//! Giving the entrants of some tables their seats, so that each has every seat before it has any again.

use super::Seating;
use crate::Dice;
use crate::dice::Seeded;

/// Some consecutive games of one entrant, at most one for each seat.
struct Run {
    entrant: usize,
    /// By seat, the game in which the entrant has it.
    games: Vec<Option<usize>>,
}

/// Orders each table. This colours the edges of a bipartite graph of games and runs, with a colour for each seat.
/// König's theorem says that it can be done, and its proof says how.
pub(super) fn assign(tables: &[Vec<usize>], entrants: usize, dice: &mut Seeded) -> Vec<Seating> {
    let (mut runs, mut latest_run) = (Vec::<Run>::new(), vec![None::<usize>; entrants]);
    // By game and seat, the run of whoever sits there.
    let mut sitters: Vec<_> = tables.iter().map(|table| vec![None; table.len()]).collect();
    for (game, table) in tables.iter().enumerate() {
        for &entrant in table {
            let run =
                latest_run[entrant].filter(|&run| runs[run].games.contains(&None)).unwrap_or_else(|| {
                    runs.push(Run { entrant, games: vec![None; table.len()] });
                    runs.len() - 1
                });
            latest_run[entrant] = Some(run);
            let wanted = vacancy(&sitters[game], dice);
            let spare = vacancy(&runs[run].games, dice);
            // If the run has that seat already, swap the two seats along the chain of games that it touches.
            let mut next = Some((game, run));
            while let Some((game, run)) = next.take() {
                sitters[game][wanted] = Some(run);
                if let Some(earlier) = runs[run].games[wanted].replace(game) {
                    runs[run].games[spare] = Some(earlier);
                    sitters[earlier][wanted] = None;
                    if let Some(displaced) = sitters[earlier][spare].replace(run) {
                        runs[displaced].games[spare] = None;
                        next = Some((earlier, displaced));
                    }
                }
            }
        }
    }
    let tables = sitters.into_iter();
    tables.map(|seats| seats.into_iter().flatten().map(|run| runs[run].entrant).collect()).collect()
}

/// One of the free seats, by lot.
fn vacancy(seats: &[Option<usize>], dice: &mut Seeded) -> usize {
    let free: Vec<_> = (0..seats.len()).filter(|&seat| seats[seat].is_none()).collect();
    free[dice.draw(free.len() as u32) as usize]
}
