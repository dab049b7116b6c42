//! Three Men's Morris, with diagonals. Each seat places three men and then slides them; a line of three wins, as does a block.

use serde::{Deserialize, Serialize};
use tabletop::{Dice, Entry, Game, Outcome, Playable, Seat, Status};

const CENTRE: usize = 4;
const ROWS: [[usize; 3]; 8] =
    [[0, 1, 2], [3, 4, 5], [6, 7, 8], [0, 3, 6], [1, 4, 7], [2, 5, 8], [0, 4, 8], [2, 4, 6]];

#[derive(Clone)]
pub(crate) struct Morris {
    may_open_in_centre: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Board {
    points: [Option<Seat>; 9],
    mover: Seat,
}

/// The digits are points, counted from 1: one for a placing, and two for a slide.
type Move = usize;

fn are_joined(from: usize, to: usize) -> bool {
    ROWS.iter().any(|row| row.windows(2).any(|pair| pair == [from, to] || pair == [to, from]))
}

impl Morris {
    fn moves(&self, board: &Board) -> Vec<Move> {
        let holding = |owner| (0..9).filter(move |&point| board.points[point] == owner);
        if holding(Some(board.mover)).count() < 3 {
            let is_barred =
                |&to: &usize| to == CENTRE && !self.may_open_in_centre && holding(None).count() == 9;
            return holding(None).filter(|to| !is_barred(to)).map(|to| to + 1).collect();
        }
        let slides =
            |from| holding(None).filter(move |&to| are_joined(from, to)).map(move |to| 10 * from + to + 11);
        holding(Some(board.mover)).flat_map(slides).collect()
    }
}

impl Game for Morris {
    type State = Board;
    type Action = Move;
    type View = Board;

    fn seats(&self) -> usize {
        2
    }

    fn initial_state(&self, _: &mut impl Dice) -> Board {
        Board::default()
    }

    fn status(&self, board: &Board) -> Status {
        let rival = 1 - board.mover;
        let has_row = ROWS.iter().any(|row| row.map(|point| board.points[point]) == [Some(rival); 3]);
        if has_row || self.moves(board).is_empty() {
            Status::Over(Outcome::winners(2, [rival]))
        } else {
            Status::ToMove(board.mover)
        }
    }

    fn legal_actions(&self, board: &Board, out: &mut Vec<Move>) {
        if !self.is_terminal(board) {
            out.extend(self.moves(board));
        }
    }

    fn apply(&self, board: &mut Board, digits: Move, _: &mut impl Dice) {
        if digits > 10 {
            board.points[digits / 10 - 1] = None;
        }
        board.points[digits % 10 - 1] = Some(board.mover);
        board.mover = 1 - board.mover;
    }

    fn view(&self, board: &Board, _: Seat) -> Board {
        *board
    }
}

impl Playable for Morris {
    fn show(&self, board: &Board, _: &[String]) -> String {
        let marks = board.points.map(|owner| owner.map_or(".", |seat| ["X", "O"][seat]));
        marks.chunks(3).map(|row| row.join(" ") + "\n").collect()
    }
}

pub(crate) fn entry(name: &'static str) -> Entry<Morris> {
    Entry::new(name, |options| {
        Ok(Morris { may_open_in_centre: options.word("centre", &["on", "off"])? == "on" })
    })
    .solvable()
}

#[cfg(test)]
mod tests {
    use tabletop::analysis::Solver;

    use super::*;

    #[test]
    fn it_has_its_published_counts() {
        let solution = Solver::new(Morris { may_open_in_centre: true }).solve().unwrap();
        let is_drawn = |board: &Board| solution.outcome_at(board).unwrap().shares() == [0.5, 0.5];
        assert_eq!((solution.states(), solution.positions().filter(is_drawn).count()), (5390, 1208));
    }

    #[test]
    fn in_every_position_the_winner_hurries_and_the_loser_delays() {
        let game = Morris { may_open_in_centre: true };
        let solution = Solver::new(game.clone()).solve().unwrap();
        let after = |mut board: Board, action| {
            game.apply(&mut board, action, &mut tabletop::dice::Seeded::new(0));
            board
        };
        // Retrograde analysis. The mover loses after an even number of moves, and wins after an odd one.
        let mut lengths = std::collections::HashMap::new();
        for length in 0..40_u32 {
            let is_settled = |board: &Board| {
                let mut next =
                    game.moves(board).into_iter().map(|action| lengths.get(&after(*board, action)));
                match length {
                    _ if lengths.contains_key(board) => false,
                    0 => game.is_terminal(board),
                    _ if length % 2 == 1 => next.any(|next| next == Some(&(length - 1))),
                    _ => next.all(|next| next.is_some_and(|next| next % 2 == 1)),
                }
            };
            let settled =
                Vec::from_iter(solution.positions().filter(is_settled).map(|board| (board, length)));
            lengths.extend(settled);
        }
        assert_eq!(lengths.len(), 5390 - 1208);
        for (board, &length) in lengths.iter().filter(|(_, length)| **length > 0) {
            let (best, prospects) =
                (solution.best_action(board).unwrap(), solution.prospects(board).unwrap());
            assert_eq!(lengths[&after(*board, best)], length - 1);
            assert!(
                prospects.iter().any(|(action, prospect)| (*action, prospect.moves) == (best, Some(length)))
            );
        }
    }
}
