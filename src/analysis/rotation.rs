//! Who sits where in each game of a simulation whose players change seats.

use crate::teams::Teams;

/// Goes through every order of the players once, and then again.
///
/// The games come in rounds that give each player each seat once. A round starts from one order, and moves every
/// player on after each game. The rounds' first orders are scrambled by the seed, so that any number of games is a fair sample.
pub(crate) struct Rotation {
    /// The seats of each team, which stays together. A seat without partners is a team of one.
    teams: Vec<Vec<usize>>,
    seed: u64,
}

impl Rotation {
    pub(crate) fn new(seats: usize, teams: &Teams, seed: u64) -> Self {
        let partners = |seat| (0..seats).filter(|&other| teams.are_together(seat, other)).collect::<Vec<_>>();
        let mut teams: Vec<_> = (0..seats).map(partners).collect();
        teams.sort();
        teams.dedup();
        // Teams of different sizes cannot change places, so their players move one by one.
        if teams.iter().any(|team| team.len() != teams[0].len()) {
            teams = (0..seats).map(|seat| vec![seat]).collect();
        }
        Self { teams, seed }
    }

    /// The number of different orders, or `u64::MAX` if it is more.
    pub(crate) fn orders(&self) -> u64 {
        let factors = self.teams.iter().flat_map(|team| 1..=team.len()).chain(1..=self.teams.len());
        factors.fold(1, |product: u64, factor| product.saturating_mul(factor as u64))
    }

    /// Writes the player of each seat in this game, which counts from 0.
    pub(crate) fn seat(&self, game: u64, seating: &mut [usize]) {
        let (count, size) = (self.teams.len(), self.teams.first().map_or(0, Vec::len));
        let seats = seating.len() as u64;
        // Two players take turns, and the first one named starts.
        if seats <= 2 {
            return seating
                .iter_mut()
                .zip(game..)
                .for_each(|(player, turn)| *player = (turn % seats) as usize);
        }
        let mut lots = Lots { digits: game / seats, key: self.seed };
        let (places, turn) =
            (lots.order(count, 1), ((game % seats + mix(self.seed) % seats) % seats) as usize);
        for (index, seats) in self.teams.iter().enumerate() {
            // The turn moves the first team's players round it, so the first of those needs no lot.
            let (team, members) =
                (&self.teams[(places[index] + turn) % count], lots.order(size, usize::from(index == 0)));
            for (&seat, member) in seats.iter().zip(members) {
                seating[seat] = team[(member + turn / count) % size];
            }
        }
    }
}

type Order = smallvec::SmallVec<[usize; 8]>;

/// The digits of a round's number, each shifted by a hash of those before it (Owen's scrambling).
///
/// So the first rounds make every series of choices once, and the choices of a short run are as if drawn at random.
struct Lots {
    digits: u64,
    key: u64,
}

impl Lots {
    fn draw(&mut self, among: usize) -> usize {
        let (among, shift) = (among as u64, mix(!self.key));
        let digit = self.digits % among;
        *self = Self { digits: self.digits / among, key: shift.wrapping_add(digit) };
        ((digit + shift % among) % among) as usize
    }

    /// The numbers below `count`, shuffled but for the first `fixed`.
    fn order(&mut self, count: usize, fixed: usize) -> Order {
        let mut order: Order = (0..count).collect();
        (fixed + 1..count).for_each(|last| order.swap(last, fixed + self.draw(last + 1 - fixed)));
        order
    }
}

/// One step of the generator SplitMix64.
fn mix(word: u64) -> u64 {
    let word = word.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let word = (word ^ (word >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let word = (word ^ (word >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    word ^ (word >> 31)
}
