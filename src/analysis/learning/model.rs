//! What a network says of a game's positions and actions.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::network::{Hidden, Network};
use crate::analysis::AllRolls;
use crate::analysis::listing::successors::after;
use crate::draws::take_totals;
use crate::encoding::{Encoding, Input, Scratch};
use crate::{Game, Seat, Status};

/// An action with a less likely fall of the dice than this has an output of its own, and is not valued by where it leads.
const MIN_CHANCE: f64 = 1.0 / 40.0;

pub(super) type Payoffs = SmallVec<[f32; 8]>;

/// How an output stands for a payoff.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Scale {
    /// It is the logarithm of the odds.
    Shares,
    Scores {
        centre: f32,
        spread: f32,
    },
}

impl Scale {
    pub(super) fn payoff(self, output: f32) -> f32 {
        match self {
            Self::Shares => 1.0 / (1.0 + libm::expf(-output)),
            Self::Scores { centre, spread } => centre + spread * output,
        }
    }

    /// A typical difference between the payoffs of two games.
    pub(super) fn spread(self) -> f32 {
        if let Self::Scores { spread, .. } = self { spread } else { 0.5 }
    }
}

/// A network, with the way that it reads a game.
///
/// Its inputs are those of the mover's view and a constant, with separate weights for each seat that can be the mover. Its outputs are
/// each seat's payoff, and then one for each action: with secrets how much to favour it, and otherwise the mover's payoff after it.
pub(super) struct Reader<'a, G: Game> {
    pub(super) encoding: &'a Encoding<G>,
    pub(super) network: &'a Network,
    pub(super) scale: Scale,
    scratch: Scratch,
    all_rolls: AllRolls,
    successors: Vec<(G::State, f64)>,
    inputs: Vec<Input>,
}

/// The numbers of a network's inputs and outputs.
pub(super) fn size<G: Game>(encoding: &Encoding<G>) -> [usize; 2] {
    let seats = encoding.setup.game.seats();
    [seats * (encoding.inputs() + 1), seats + encoding.actions()]
}

/// A position as the network has read it.
pub(super) struct Reading<G: Game> {
    pub(super) mover: Seat,
    view: G::View,
    hidden: Hidden,
    /// The running totals that were left out of the view.
    totals: Payoffs,
}

/// What an action is worth in a game without secrets.
pub(super) enum Worth {
    /// Every seat's mean payoff, over the positions that it can lead to.
    Ahead(Payoffs),
    /// The mover's payoff, and the row of the output that gave it.
    Own(f32, u32),
}

impl Worth {
    pub(super) fn to(&self, mover: Seat) -> f32 {
        match self {
            Self::Ahead(payoffs) => payoffs[mover],
            Self::Own(payoff, _) => *payoff,
        }
    }
}

impl<'a, G: Game> Reader<'a, G> {
    pub(super) fn new(encoding: &'a Encoding<G>, network: &'a Network, scale: Scale) -> Self {
        let (scratch, all_rolls, successors) = Default::default();
        Self { encoding, network, scale, scratch, all_rolls, successors, inputs: Vec::with_capacity(128) }
    }

    pub(super) fn game(&self) -> &'a G {
        &self.encoding.setup.game
    }

    pub(super) fn is_open(&self) -> bool {
        self.encoding.setup.entry.meta.is_solvable
    }

    /// Those of the view that was read last.
    pub(super) fn inputs(&self) -> &[Input] {
        &self.inputs
    }

    /// The row of a seat's payoff. The actions' rows follow those of the seats.
    pub(super) fn row(&self, output: usize) -> u32 {
        (size(self.encoding)[0] + output) as u32
    }

    pub(super) fn action_row(&mut self, reading: &Reading<G>, action: &G::Action) -> u32 {
        self.row(self.game().seats()) + self.encoding.number_with(&reading.view, action, &mut self.scratch)
    }

    pub(super) fn read_view(&mut self, view: G::View, mover: Seat) -> Reading<G> {
        let constant = self.encoding.inputs() as u32;
        self.inputs.clear();
        self.encoding.add_inputs(&view, &mut self.scratch, &mut self.inputs);
        self.inputs.push((constant, 1.0));
        let offset = mover.min(self.game().seats() - 1) as u32 * (constant + 1);
        self.inputs.iter_mut().for_each(|(row, _)| *row += offset);
        Reading { mover, view, hidden: self.network.hidden(&self.inputs), totals: Payoffs::new() }
    }

    pub(super) fn read(&mut self, state: &G::State, mover: Seat) -> Reading<G> {
        let game = self.game();
        if !self.is_open() || matches!(self.scale, Scale::Shares) {
            return self.read_view(game.view(state, mover), mover);
        }
        let (mut rest, mut totals) = (state.clone(), Payoffs::from_elem(0.0, game.seats()));
        take_totals(game, &mut rest, |seat, points| totals[seat] = points as f32);
        Reading { totals, ..self.read_view(game.view(&rest, mover), mover) }
    }

    fn payoff(&self, reading: &Reading<G>, row: u32, seat: Seat) -> f32 {
        self.scale.payoff(self.network.output(&reading.hidden, row))
            + reading.totals.get(seat).unwrap_or(&0.0)
    }

    pub(super) fn payoffs(&self, reading: &Reading<G>) -> Payoffs {
        (0..self.game().seats()).map(|seat| self.payoff(reading, self.row(seat), seat)).collect()
    }

    pub(super) fn value(&mut self, state: &G::State) -> Payoffs {
        match self.game().status(state) {
            Status::Over(outcome) => outcome.payoffs().iter().map(|&payoff| payoff as f32).collect(),
            Status::ToMove(mover) => {
                let reading = self.read(state, mover);
                self.payoffs(&reading)
            }
        }
    }

    pub(super) fn worth(&mut self, state: &G::State, reading: &Reading<G>, action: &G::Action) -> Worth {
        let (game, mut successors) = (self.game(), std::mem::take(&mut self.successors));
        let step = |dice: &mut AllRolls| after(game, state, action, dice);
        let listed = self.all_rolls.all(step, |next, chance| {
            match successors.iter_mut().find(|(known, _)| *known == next) {
                Some((_, sum)) => *sum += chance,
                None => successors.push((next, chance)),
            }
            chance >= MIN_CHANCE
        });
        let worth = if listed == Ok(true) {
            let mut means = Payoffs::from_elem(0.0, game.seats());
            for (next, chance) in &successors {
                means
                    .iter_mut()
                    .zip(self.value(next))
                    .for_each(|(mean, payoff)| *mean += *chance as f32 * payoff);
            }
            Worth::Ahead(means)
        } else {
            let row = self.action_row(reading, action);
            Worth::Own(self.payoff(reading, row, reading.mover), row)
        };
        successors.clear();
        self.successors = successors;
        worth
    }

    /// In a game without secrets, the index of the first best action, and its worth.
    pub(super) fn best(
        &mut self,
        state: &G::State,
        reading: &Reading<G>,
        legal: &[G::Action],
    ) -> Option<(usize, Worth)> {
        let worths = legal.iter().map(|action| self.worth(state, reading, action)).enumerate();
        worths.reduce(
            |best, other| if other.1.to(reading.mover) > best.1.to(reading.mover) { other } else { best },
        )
    }

    /// In a game with secrets, adds each legal action's row and chance to `chances`.
    pub(super) fn add_chances(
        &mut self,
        reading: &Reading<G>,
        legal: &[G::Action],
        chances: &mut Vec<(u32, f32)>,
    ) {
        let first = chances.len();
        for action in legal {
            let row = self.action_row(reading, action);
            chances.push((row, self.network.output(&reading.hidden, row)));
        }
        let chances = &mut chances[first..];
        let most = chances.iter().fold(f32::MIN, |most, &(_, output)| most.max(output));
        chances.iter_mut().for_each(|(_, output)| *output = libm::expf((*output - most).max(-30.0)));
        let sum: f32 = chances.iter().map(|&(_, weight)| weight).sum();
        chances.iter_mut().for_each(|(_, weight)| *weight /= sum);
    }
}
