//! Many games at once, in each of which a learner has one seat or all, stepped into NumPy arrays.

use std::sync::{Arc, Mutex};

use numpy::ndarray::{Array2, aview1};
use numpy::{IntoPyArray, PyReadonlyArray1};
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use tabletop::dice::Seeded;
use tabletop::players::{Random, Roster};
use tabletop::rand::Rng;
use tabletop::{Dice, Playable, Player, Seat, Table};

use crate::setup::Rules;
use crate::work::{failure, lock, native, refusal};

pub(crate) struct Plan {
    pub(crate) size: usize,
    /// One for each of the other seats, in their order. Without any, the learner has every seat.
    pub(crate) opponents: Vec<String>,
    /// Without one, the learner's seat is drawn for each game.
    pub(crate) seat: Option<i64>,
    pub(crate) max_steps: usize,
}

/// A row for each game.
struct Results {
    observations: Array2<f32>,
    masks: Array2<i8>,
    rewards: Vec<f64>,
    /// Every seat's, which a learner that has all the seats needs.
    payoffs: Array2<f64>,
    terminations: Vec<bool>,
    truncations: Vec<bool>,
    were_illegal: Vec<bool>,
    seats: Vec<i64>,
}

trait Games: Send {
    fn reset(&mut self, seed: u64) -> PyResult<Results>;
    fn step(&mut self, actions: &[i64]) -> PyResult<Results>;
    fn text(&self, game: usize) -> String;
}

struct Lane<G: Playable> {
    table: Table<G>,
    seat: Seat,
    opponents: Vec<Box<dyn Player<G> + Send>>,
    /// Those of the legal actions. There are none once the game has ended or been cut off.
    numbers: Vec<usize>,
}

struct Typed<G: Playable> {
    rules: Arc<Rules<G>>,
    lanes: Vec<Lane<G>>,
    seat: Option<Seat>,
    max_steps: usize,
    lots: Seeded,
}

impl<G: Playable> Lane<G> {
    /// Lets the opponents play, and says whether the learner is then to move.
    fn wait_for_turn(&mut self, max_steps: usize) -> PyResult<bool> {
        while let Some(mover) = self.table.mover().filter(|_| self.table.steps() < max_steps) {
            if mover == self.seat || self.opponents.is_empty() {
                self.seat = mover;
                return Ok(true);
            }
            let opponent = self.opponents.get_mut(mover - usize::from(mover > self.seat));
            self.table
                .ask(opponent.ok_or_else(|| failure("the mover is not one of the seats"))?)
                .map_err(failure)?;
        }
        Ok(false)
    }

    fn deal(&mut self, seat: Seat) -> PyResult<()> {
        self.seat = seat;
        self.table.restart();
        let game = self.table.game();
        let mut opponents = self.opponents.iter_mut().enumerate();
        opponents.try_for_each(|(place, opponent)| {
            opponent.begin(game, place + usize::from(place >= seat)).map_err(failure)
        })
    }

    /// Takes the action that has this number, and says whether there was one.
    fn act(&mut self, number: i64, max_steps: usize) -> PyResult<bool> {
        // An early exit would be a branch that the processor mispredicts.
        let find = |found, (index, &legal)| if legal as i64 == number { index } else { found };
        let index = self.numbers.iter().enumerate().fold(usize::MAX, find);
        let index = Some(index).filter(|&index| index < self.numbers.len());
        let taken = match index {
            _ if self.table.mover().is_none() || self.table.steps() >= max_steps => Ok(()),
            Some(index) => self.table.act(self.table.legal_actions()[index].clone()),
            None => self.table.ask(&mut Random),
        };
        taken.map(|()| index.is_some()).map_err(failure)
    }
}

impl<G: Playable> Games for Typed<G> {
    fn reset(&mut self, seed: u64) -> PyResult<Results> {
        self.lots = Seeded::new(seed);
        for lane in &mut self.lanes {
            lane.table.reseed(self.lots.next_u64());
            lane.numbers.clear();
        }
        self.step(&vec![0; self.lanes.len()])
    }

    fn step(&mut self, actions: &[i64]) -> PyResult<Results> {
        let (size, encoding, game) = (self.lanes.len(), self.rules.encoding(), self.rules.setup.game());
        if actions.len() != size {
            return Err(refusal(format!("there are {} actions for {size} games", actions.len())));
        }
        let (inputs, numbers) = (encoding.inputs(), encoding.actions());
        let (mut observations, mut masks) = (Vec::with_capacity(size * inputs), vec![0; size * numbers]);
        let (mut rewards, mut seats) = (vec![0.0; size], vec![0; size]);
        let mut payoffs = Array2::zeros((size, game.seats()));
        let [mut terminations, mut truncations, mut were_illegal] = [(); 3].map(|()| vec![false; size]);
        for (row, (lane, &action)) in self.lanes.iter_mut().zip(actions).enumerate() {
            if row % 16 == 0 {
                tabletop::interrupt::check();
            }
            let is_new = lane.numbers.is_empty();
            if is_new {
                lane.deal(self.seat.unwrap_or_else(|| self.lots.draw(game.seats() as u32) as usize))?;
            } else {
                were_illegal[row] = !lane.act(action, self.max_steps)?;
            }
            lane.numbers.clear();
            let has_turn = lane.wait_for_turn(self.max_steps)?;
            let view = lane.table.view(lane.seat);
            encoding.encode_into(&view, &mut observations);
            seats[row] = lane.seat as i64;
            if has_turn {
                self.rules.number_into(&view, lane.table.legal_actions(), &mut lane.numbers)?;
            } else if is_new {
                // Leaving out a game that ends before the learner's first turn would bias the mean reward.
                lane.numbers.push(0);
            } else if let Some(outcome) = lane.table.outcome() {
                (rewards[row], terminations[row]) = (outcome.payoffs()[lane.seat], true);
                payoffs.row_mut(row).assign(&aview1(outcome.payoffs()));
            } else {
                truncations[row] = true;
            }
            lane.numbers.iter().for_each(|number| masks[row * numbers + number] = 1);
        }
        let observations = Array2::from_shape_vec((size, inputs), observations).map_err(failure)?;
        let masks = Array2::from_shape_vec((size, numbers), masks).map_err(failure)?;
        Ok(Results { observations, masks, rewards, payoffs, terminations, truncations, were_illegal, seats })
    }

    fn text(&self, game: usize) -> String {
        let Lane { table, seat, .. } = &self.lanes[game];
        let name = |other| if other == *seat { "Learner".into() } else { format!("Seat {}", other + 1) };
        table.game().show(&table.view(*seat), &Vec::from_iter((0..table.game().seats()).map(name)))
    }
}

#[pyclass(frozen, module = "tabletop._native")]
pub(crate) struct Batch(Mutex<Box<dyn Games>>);

impl Batch {
    pub(crate) fn new<G: Playable>(rules: Arc<Rules<G>>, plan: Plan) -> PyResult<Self> {
        let (setup, seat) = (&rules.setup, plan.seat.map(|seat| rules.check_seat(seat)).transpose()?);
        let opponents = Roster::new(setup).lineup(&plan.opponents).map_err(refusal)?;
        let lane = |_| {
            let table = Table::new(setup.game().clone(), 0).draws(setup.draws()).step_limit(usize::MAX);
            let opponents = opponents
                .iter()
                .map(|opponent| opponent.player().map_err(refusal))
                .collect::<PyResult<_>>()?;
            Ok(Lane { table, seat: 0, opponents, numbers: Vec::new() })
        };
        let lanes = (0..plan.size).map(lane).collect::<PyResult<_>>()?;
        Ok(Self(Mutex::new(Box::new(Typed {
            rules,
            lanes,
            seat,
            max_steps: plan.max_steps,
            lots: Seeded::new(0),
        }))))
    }

    fn run<'py>(
        &self,
        py: Python<'py>,
        work: &(dyn Fn(&mut dyn Games) -> PyResult<Results> + Sync),
    ) -> PyResult<Bound<'py, PyTuple>> {
        let Results { observations, masks, rewards, payoffs, terminations, truncations, were_illegal, seats } =
            native(py, || work(&mut **lock(&self.0)))?;
        let [terminations, truncations, were_illegal] =
            [terminations, truncations, were_illegal].map(|flags| flags.into_pyarray(py));
        let (observations, masks) = (observations.into_pyarray(py), masks.into_pyarray(py));
        (
            observations,
            rewards.into_pyarray(py),
            terminations,
            truncations,
            masks,
            were_illegal,
            seats.into_pyarray(py),
            payoffs.into_pyarray(py),
        )
            .into_pyobject(py)
    }
}

#[pymethods]
impl Batch {
    fn reset<'py>(&self, py: Python<'py>, seed: u64) -> PyResult<Bound<'py, PyTuple>> {
        self.run(py, &|games| games.reset(seed))
    }

    /// A game that ended at the last step ignores its action, and begins anew.
    fn step<'py>(
        &self,
        py: Python<'py>,
        actions: PyReadonlyArray1<'py, i64>,
    ) -> PyResult<Bound<'py, PyTuple>> {
        let actions = actions.as_array().to_vec();
        self.run(py, &|games| games.step(&actions))
    }

    fn text(&self, py: Python<'_>, game: usize) -> PyResult<String> {
        native(py, || Ok(lock(&self.0).text(game)))
    }
}
