//! Generated games whose exact results are known at any size of table.

use serde::{Deserialize, Serialize};
use tabletop::dice::Seeded;
use tabletop::players::Contender;
use tabletop::{Dice, Entry, Game, Outcome, Playable, Player, Seat, Setup, Status, Turn};

/// A player shows its level, from 0 to 3, and that is its only action. Each level doubles its strength.
pub(super) type Level = u8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Ending {
    /// The one prize is the win.
    Win,
    /// Each seat's share is its part of the prizes.
    Graded,
    /// A seat scores its prizes, and a die with one more face than its level.
    Scores,
    /// The one prize is a win for the even seats or for the odd ones.
    Teams,
}

impl Ending {
    pub(super) const ALL: [Self; 4] = [Self::Win, Self::Graded, Self::Scores, Self::Teams];

    /// The sizes of table that it is tried at.
    pub(super) fn seats(self) -> Vec<usize> {
        if self == Self::Teams { vec![4, 6, 8] } else { (2..=8).collect() }
    }
}

/// Every seat shows its level, and then prizes are drawn in proportion to the seats' weights.
#[derive(Clone, Debug)]
pub(super) struct Contest {
    pub(super) ending: Ending,
    /// By seat, a factor of its weight.
    advantage: Vec<u32>,
    /// A factor of the weight of a seat that comes just after a player of level 0.
    help: u32,
    prizes: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct State {
    levels: Vec<Level>,
    points: Vec<u32>,
}

impl Contest {
    /// A game in which only strength counts, so that Luce's model holds.
    pub(super) fn even(ending: Ending, seats: usize) -> Self {
        let prizes = if matches!(ending, Ending::Graded | Ending::Scores) { 5 } else { 1 };
        Self { ending, advantage: vec![1; seats], help: 1, prizes }
    }

    /// A game in which the seats differ and, for an odd seed, a weak neighbour helps.
    pub(super) fn generate(ending: Ending, seats: usize, seed: u64) -> Self {
        let dice = &mut Seeded::stream(seed, seats as u64);
        let advantage = (0..seats).map(|_| 2 + dice.roll(2)).collect();
        Self {
            advantage,
            help: if seed % 2 == 1 { 10 * dice.roll(4) } else { 1 },
            ..Self::even(ending, seats)
        }
    }

    pub(super) fn setup(&self) -> Setup<Self> {
        let game = self.clone();
        Entry::new("contest", move |_| Ok(game.clone())).setup("").unwrap()
    }

    fn weights(&self, levels: &[Level]) -> Vec<u32> {
        let before = |seat: Seat| levels[(seat + levels.len() - 1) % levels.len()];
        let help = |seat| if before(seat) == 0 { self.help } else { 1 };
        (0..levels.len()).map(|seat| (self.advantage[seat] * help(seat)) << levels[seat]).collect()
    }

    /// Each seat's exact mean payoff.
    fn expectations(&self, levels: &[Level]) -> Vec<f64> {
        let weights = self.weights(levels);
        let chance = |seat: Seat| f64::from(weights[seat]) / f64::from(weights.iter().sum::<u32>());
        let expectation = |seat: Seat| match self.ending {
            Ending::Win | Ending::Graded => chance(seat),
            Ending::Scores => f64::from(self.prizes) * chance(seat) + f64::from(levels[seat] + 2) / 2.0,
            Ending::Teams => {
                (seat % 2..levels.len()).step_by(2).map(chance).sum::<f64>() * 2.0 / levels.len() as f64
            }
        };
        (0..levels.len()).map(expectation).collect()
    }

    /// Each player's exact mean payoff, if the seatings that `occurs` accepts are equally likely.
    pub(super) fn truth(&self, levels: &[Level], occurs: impl Fn(&[usize]) -> bool) -> Vec<f64> {
        let mut sums = vec![(0.0, 0.0); levels.len()];
        let mut known = std::collections::HashMap::new();
        each_seating(&mut Vec::new(), levels.len(), self.seats(), &mut |seating| {
            if occurs(seating) {
                let table: Vec<_> = seating.iter().map(|&player| levels[player]).collect();
                let payoffs = known.entry(table).or_insert_with_key(|table| self.expectations(table));
                for (&player, payoff) in seating.iter().zip(payoffs) {
                    sums[player] = (sums[player].0 + *payoff, sums[player].1 + 1.0);
                }
            }
        });
        sums.into_iter().map(|(sum, count)| sum / count).collect()
    }
}

fn each_seating(seating: &mut Vec<usize>, players: usize, seats: usize, visit: &mut impl FnMut(&[usize])) {
    if seating.len() == seats {
        return visit(seating);
    }
    for player in 0..players {
        if !seating.contains(&player) {
            seating.push(player);
            each_seating(seating, players, seats, visit);
            seating.pop();
        }
    }
}

pub(super) fn player(level: Level) -> impl Player<Contest> + Clone + Send + Sync {
    move |_: Turn<Contest>| level
}

/// Players of these levels, each named by its index.
pub(super) fn entrants(levels: &[Level]) -> Vec<Contender<Contest>> {
    levels
        .iter()
        .enumerate()
        .map(|(index, &level)| Contender::new(&index.to_string(), player(level)))
        .collect()
}

impl Game for Contest {
    type State = State;
    type Action = Level;
    type View = State;

    fn seats(&self) -> usize {
        self.advantage.len()
    }

    fn team(&self, seat: Seat) -> usize {
        if self.ending == Ending::Teams { seat % 2 } else { seat }
    }

    fn initial_state(&self, _: &mut impl Dice) -> State {
        State::default()
    }

    fn status(&self, State { levels, points }: &State) -> Status {
        let team_points = |seat: Seat| points.iter().skip(seat % 2).step_by(2).sum::<u32>();
        Status::Over(match self.ending {
            _ if points.is_empty() => return Status::ToMove(levels.len()),
            Ending::Win | Ending::Graded => Outcome::proportional(points.clone()),
            Ending::Scores => Outcome::from_scores(points.clone()),
            Ending::Teams => Outcome::highest((0..self.seats()).map(team_points)),
        })
    }

    fn legal_actions(&self, state: &State, out: &mut Vec<Level>) {
        out.extend((0..4).filter(|_| state.points.is_empty()));
    }

    fn apply(&self, State { levels, points }: &mut State, level: Level, dice: &mut impl Dice) {
        levels.push(level);
        if levels.len() == self.seats() {
            let own = |&level: &Level| {
                if self.ending == Ending::Scores { dice.roll((level + 1).into()) } else { 0 }
            };
            *points = levels.iter().map(own).collect();
            let weights = self.weights(levels);
            (0..self.prizes).for_each(|_| points[dice.weighted(&weights)] += 1);
        }
    }

    fn view(&self, state: &State, _: Seat) -> State {
        state.clone()
    }
}

impl Playable for Contest {
    fn show(&self, view: &State, _: &[String]) -> String {
        format!("{view:?}")
    }
}
