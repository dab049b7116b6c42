//! Dice for Python: a player's own, and those that a rule is lent.

use pyo3::prelude::*;
use tabletop::dice::{Seeded, fresh_seed};

use crate::work::refusal;

scoped_tls_hkt::scoped_thread_local!(static mut LENT: for<'a> &'a mut (dyn tabletop::Dice + 'a));

/// Where chance comes from. A rule is given its dice, and a player has `turn.dice`.
#[pyclass(module = "tabletop")]
pub(crate) struct Dice(pub(crate) Option<Box<Seeded>>);

pub(crate) fn seed_or_fresh(seed: Option<u64>) -> PyResult<u64> {
    Ok(seed.map_or_else(fresh_seed, Ok)?)
}

/// Lends dice to Python for as long as `rule` runs.
#[cfg(feature = "module")]
pub(crate) fn lend<T>(dice: &mut dyn tabletop::Dice, rule: impl FnOnce(Dice) -> T) -> T {
    LENT.set(dice, || rule(Dice(None)))
}

fn above_zero(count: i64) -> PyResult<u32> {
    let problem =
        || refusal(format!("dice need from 1 to {} things to choose among, and not {count}", u32::MAX));
    u32::try_from(count).ok().filter(|&count| count > 0).ok_or_else(problem)
}

fn total(weights: &[u32]) -> PyResult<u32> {
    above_zero(weights.iter().map(|&weight| i64::from(weight)).sum())
}

impl Dice {
    fn with<T>(&mut self, roll: impl FnOnce(&mut dyn tabletop::Dice) -> T) -> PyResult<T> {
        match &mut self.0 {
            Some(own) => Ok(roll(&mut **own)),
            None if LENT.is_set() => Ok(LENT.with(|lent| roll(lent))),
            None => Err(refusal("a rule's dice can be rolled only while that rule runs")),
        }
    }
}

#[pymethods]
impl Dice {
    #[new]
    #[pyo3(signature = (seed=None))]
    fn new(seed: Option<u64>) -> PyResult<Self> {
        Ok(Self(Some(Seeded::new(seed_or_fresh(seed)?).into())))
    }

    /// Rolls a die in the open, and gives a number from 1 to `faces`.
    fn roll(&mut self, faces: i64) -> PyResult<u32> {
        above_zero(faces).and_then(|faces| self.with(|dice| dice.roll(faces)))
    }

    /// Draws face down, and gives a number below `among`. No seat is told.
    fn draw(&mut self, among: i64) -> PyResult<u32> {
        above_zero(among).and_then(|among| self.with(|dice| dice.draw(among)))
    }

    /// Picks an index in the open, with a chance in proportion to its weight, which is a whole number.
    fn weighted(&mut self, weights: Vec<u32>) -> PyResult<usize> {
        total(&weights).and_then(|_| self.with(|dice| dice.weighted(&weights)))
    }

    /// As `weighted`, but face down.
    fn draw_weighted(&mut self, weights: Vec<u32>) -> PyResult<usize> {
        total(&weights).and_then(|_| self.with(|dice| dice.draw_weighted(&weights)))
    }

    /// Rolls `count` dice whose order does not matter, and gives how many show each face, from 1.
    fn roll_unordered<'py>(
        &mut self,
        py: Python<'py>,
        count: u8,
        faces: u16,
    ) -> PyResult<Bound<'py, pyo3::types::PyTuple>> {
        let mut counts = vec![0; above_zero(faces.into())? as usize];
        self.with(|dice| dice.roll_unordered(count, &mut counts))?;
        pyo3::types::PyTuple::new(py, counts)
    }
}
