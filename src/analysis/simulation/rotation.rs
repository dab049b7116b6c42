//! Who sits where in each game of a simulation whose players change seats.

use crate::teams::Teams;

/// Goes through every order of the players once, and then again.
///
/// The games come in rounds that give each player each seat once. A round starts from one order, and moves every
/// player on after each game. The rounds' first orders are scrambled by the seed, so that any number of games is a fair sample.
pub(crate) struct Rotation {
    /// The seats of each team, which stays together. A seat without partners is a team of one.
    teams: Vec<Vec<usize>>,
    /// For each player, the one who takes its seat after a game. They form a ring that goes from team to team.
    next: Vec<usize>,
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
        // The ring takes the first seat of each team, then the second of each, and so on.
        let ring = |place: usize| teams[place % teams.len()][place % seats / teams.len()];
        let mut next = vec![0; seats];
        (0..seats).for_each(|place| next[ring(place)] = ring(place + 1));
        Self { teams, next, seed }
    }

    /// The number of different orders, or `u64::MAX` if it is more.
    pub(crate) fn orders(&self) -> u64 {
        let factors = self.teams.iter().flat_map(|team| 1..=team.len()).chain(1..=self.teams.len());
        factors.fold(1, |product: u64, factor| product.saturating_mul(factor as u64))
    }

    /// Writes the player of each seat in this game, which counts from 0.
    pub(crate) fn seat(&self, game: u64, seating: &mut [usize]) {
        let (count, seats) = (self.teams.len(), seating.len().max(1) as u64);
        let mut lots = Lots { digits: game / seats, key: self.seed };
        // The round takes every player through the first seat, so that seat needs no lot.
        for (index, (seats, place)) in self.teams.iter().zip(lots.order(count, 1)).enumerate() {
            let members = lots.order(seats.len(), usize::from(index == 0));
            seats.iter().zip(members).for_each(|(&seat, member)| seating[seat] = self.teams[place][member]);
        }
        // Of two players the first one named starts, and of more any may.
        let start = if seats > 2 { mix(self.seed) % seats } else { 0 };
        (0..(start + game) % seats).for_each(|_| self.move_on(seating));
    }

    /// As [`seat`](Self::seat), but faster, if `seating` is that of the game before.
    pub(crate) fn seat_next(&self, game: u64, seating: &mut [usize]) {
        let is_new_round = seating.len() > 2 && game.is_multiple_of(seating.len() as u64);
        if is_new_round { self.seat(game, seating) } else { self.move_on(seating) }
    }

    pub(crate) fn move_on(&self, seating: &mut [usize]) {
        seating.iter_mut().for_each(|player| *player = self.next[*player]);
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
