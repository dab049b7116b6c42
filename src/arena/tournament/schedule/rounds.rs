//! The schedule for any size of table, and for gauntlets.

use super::{Seating, seats};
use crate::dice::Seeded;

/// How many entrants are considered for each place at a table. The limit keeps a game's cost the same in any field.
const CANDIDATES: usize = 64;
/// How many orders of the seats are considered for each round.
const ORDERS: usize = 8;

/// Rounds of games, in each of which every entrant has every seat equally often.
pub(super) struct Rounds {
    seats: usize,
    challenger: Option<usize>,
    /// Everybody but the challenger.
    field: Vec<usize>,
    /// Those of the field who have had a game fewer than the rest, in an order drawn by lot.
    waiting: Vec<usize>,
    /// For each pair of entrants, how often they have met, and how often the second has sat just after the first.
    met: Vec<Vec<u32>>,
    followed: Vec<Vec<u32>>,
    dice: Seeded,
}

impl Rounds {
    pub(super) fn new(entrants: usize, seats: usize, challenger: Option<usize>, dice: Seeded) -> Self {
        let field = (0..entrants).filter(|&entrant| Some(entrant) != challenger).collect();
        let counts = vec![vec![0; entrants]; entrants];
        Self { seats, challenger, field, waiting: Vec::new(), met: counts.clone(), followed: counts, dice }
    }

    /// The fewest games after which everybody has played a multiple of the number of seats.
    fn games_in_round(&self) -> usize {
        let field = self.field.len().max(1);
        match self.challenger {
            None => field,
            Some(_) => {
                let fills_rounds = |times: &usize| (times * (self.seats - 1)).is_multiple_of(field);
                self.seats * (1..field).find(fills_rounds).unwrap_or(field)
            }
        }
    }

    /// Takes those who have played least and, among them, those who have met least.
    fn table(&mut self) -> Vec<usize> {
        let mut table = Vec::from_iter(self.challenger);
        while table.len() < self.seats {
            if self.waiting.is_empty() {
                self.waiting = self.dice.shuffled(self.field.iter().copied());
            }
            let candidates = (0..self.waiting.len()).filter(|&place| !table.contains(&self.waiting[place]));
            let meetings = |&place: &usize| {
                table.iter().map(|&seated| u64::from(self.met[seated][self.waiting[place]])).sum::<u64>()
            };
            let place = candidates.take(CANDIDATES).min_by_key(meetings);
            let place = place.expect("there are as many entrants as seats");
            let next = self.waiting.swap_remove(place);
            for &seated in &table {
                self.met[seated][next] += 1;
                self.met[next][seated] += 1;
            }
            table.push(next);
        }
        table
    }

    /// Exchanges whole seats, which keeps them even, so that the same entrants do not keep following each other.
    fn vary_neighbours(&mut self, round: &[Seating]) -> Vec<Seating> {
        let orders: Vec<_> = (0..ORDERS).map(|_| self.dice.shuffled(0..self.seats)).collect();
        let repeats = |order: &&Vec<usize>| {
            neighbours(round, order).map(|(first, next)| u64::from(self.followed[first][next])).sum::<u64>()
        };
        let order = orders.iter().min_by_key(repeats).expect("there is an order");
        neighbours(round, order).for_each(|(first, next)| self.followed[first][next] += 1);
        round.iter().map(|table| order.iter().map(|&seat| table[seat]).collect()).collect()
    }
}

/// Each entrant of each game with the next one round the table, if the seats are taken in this order.
fn neighbours(round: &[Seating], order: &[usize]) -> impl Iterator<Item = (usize, usize)> {
    let seats = order.iter().zip(order.iter().cycle().skip(1));
    seats.flat_map(|(&first, &next)| round.iter().map(move |table| (table[first], table[next])))
}

impl Iterator for Rounds {
    type Item = Vec<Seating>;

    fn next(&mut self) -> Option<Vec<Seating>> {
        let tables: Vec<_> = (0..self.games_in_round()).map(|_| self.table()).collect();
        let round = seats::assign(&tables, self.met.len(), &mut self.dice);
        Some(self.vary_neighbours(&round))
    }
}
