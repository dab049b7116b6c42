//! Dice that give a fixed list of values.

use std::collections::VecDeque;

use super::{Dice, Roll, Seeded, require_faces, sealed::Sealed};

/// Dice that give set values, for replays and exact tests.
///
/// Dice cannot abort a rule, and a rule that rerolls ties would loop for ever on a constant
/// value. So a script that has no valid value records the error and continues at random;
/// [`finish`](Self::finish) reports it.
///
/// ```
/// use tabletop::{Dice, dice::Script};
///
/// let mut dice = Script::new([6, 0]);
/// assert_eq!((dice.roll(6), dice.draw(52)), (6, 0));
/// assert!(dice.finish().is_ok());
/// ```
#[derive(Clone, Debug)]
pub struct Script {
    values: VecDeque<u32>,
    fault: Option<(ScriptError, Box<Seeded>)>,
}

/// How a [`Script`] and the rules disagreed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ScriptError {
    /// The rules rolled after the script had ended.
    #[error("the rules need more rolls than are given")]
    Exhausted,
    /// The rules asked for a roll that cannot have this value.
    #[error("a roll of {0} is impossible here")]
    Impossible(u32),
    /// This many values were never asked for.
    #[error("{0} more rolls are given than the rules need")]
    Unused(usize),
}

impl Script {
    /// Dice that give these values, as the rules receive them: from 1 for a roll, and from 0 otherwise.
    pub fn new(values: impl IntoIterator<Item = u32>) -> Self {
        Self { values: values.into_iter().collect(), fault: None }
    }

    /// Dice that give these rolls again.
    pub(crate) fn of(rolls: &[Roll]) -> Self {
        Self::new(rolls.iter().map(|roll| roll.value))
    }

    /// Checks that the rules took exactly the values given.
    ///
    /// # Errors
    ///
    /// The first disagreement.
    pub fn finish(&self) -> Result<(), ScriptError> {
        match &self.fault {
            Some((fault, _)) => Err(fault.clone()),
            None if self.values.is_empty() => Ok(()),
            None => Err(ScriptError::Unused(self.values.len())),
        }
    }

    fn answer(&mut self, fits: impl Fn(u32) -> bool, otherwise: impl Fn(&mut Seeded) -> u32) -> u32 {
        let fault = match self.values.pop_front() {
            Some(value) if fits(value) => return value,
            Some(value) => ScriptError::Impossible(value),
            None => ScriptError::Exhausted,
        };
        let (_, fallback) = self.fault.get_or_insert_with(|| (fault, Box::new(Seeded::new(0))));
        otherwise(fallback)
    }
}

impl Sealed for Script {}

impl Dice for Script {
    fn roll(&mut self, faces: u32) -> u32 {
        require_faces(faces);
        self.answer(|value| (1..=faces).contains(&value), |dice| dice.roll(faces))
    }

    fn draw(&mut self, among: u32) -> u32 {
        self.answer(|value| value < among, |dice| dice.draw(among))
    }

    fn weighted(&mut self, weights: &[u32]) -> usize {
        let fits = |index| weights.get(index as usize).is_some_and(|&weight| weight > 0);
        self.answer(fits, |dice| dice.weighted(weights) as u32) as usize
    }
}
