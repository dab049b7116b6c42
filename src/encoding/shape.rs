//! Which inputs each number of a view sets. None of it depends on the game's types.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::leaves::Leaf;

/// A whole number with fewer values than this has an input for each.
const MAX_VALUES: f64 = 24.0;
/// The range of any other number is cut into this many steps.
const STEPS: u32 = 16;
/// Beyond these, the rarest leaves and actions get none of their own.
const MAX_INPUTS: u32 = 1 << 14;
const MAX_ACTIONS: usize = 1 << 14;

/// An input that is not 0.
pub(crate) type Input = (u32, f32);

/// How one leaf becomes inputs: its place in its range, the one or two nearest steps of that range, and its bits.
///
/// At the bottom of its range a leaf sets none, so an empty square costs nothing.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Code {
    first: u32,
    low: f64,
    high: f64,
    steps: u32,
    bits: u32,
}

impl Code {
    fn len(&self) -> u32 {
        // With one step, the place in the range says all.
        if self.steps == 1 { 1 } else { self.steps.saturating_add(self.bits).saturating_add(1) }
    }

    #[inline]
    fn write(&self, leaf: &Leaf, inputs: &mut Vec<Input>) {
        if leaf.number == self.low {
            return;
        }
        let (steps, above) = (f64::from(self.steps), leaf.number - self.low);
        inputs.push((self.first, (above / (self.high - self.low)).clamp(-1.0, 2.0) as f32));
        if self.steps == 1 {
            return;
        }
        let place = (above * steps / (self.high - self.low)).clamp(0.0, steps);
        let (step, rest) = (place as u32, (place - f64::from(place as u32)) as f32);
        inputs.extend((step > 0).then_some((self.first + step, 1.0 - rest)));
        inputs.extend((rest > 0.0).then_some((self.first + step + 1, rest)));
        let mut bits = leaf.bits.unwrap_or(0);
        while bits.trailing_zeros() < self.bits.min(64) {
            inputs.push((self.first + self.steps + 1 + bits.trailing_zeros(), 1.0));
            bits &= bits - 1;
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Shape {
    pub(crate) inputs: u32,
    pub(crate) actions: u32,
    /// By path. There are none if the entry has its own features.
    #[serde(serialize_with = "in_order")]
    codes: FxHashMap<u64, Code>,
    /// By the hash of an action. There are none if the entry has its own numbers.
    #[serde(serialize_with = "in_order")]
    numbers: FxHashMap<u64, u32>,
}

fn in_order<S: serde::Serializer>(map: &FxHashMap<u64, impl Serialize>, out: S) -> Result<S::Ok, S::Error> {
    BTreeMap::from_iter(map).serialize(out)
}

impl Shape {
    pub(super) fn encode(&self, leaves: &[Leaf], inputs: &mut Vec<Input>) {
        for leaf in leaves {
            if let Some(code) = self.codes.get(&leaf.path) {
                code.write(leaf, inputs);
            }
        }
    }

    /// Actions that were never seen share the last number.
    pub(super) fn number(&self, key: u64) -> u32 {
        self.numbers.get(&key).copied().unwrap_or(self.actions - 1)
    }

    /// Whether it has made inputs, and numbers for actions, of its own.
    #[cfg(feature = "learning")]
    pub(super) fn is_automatic(&self) -> [bool; 2] {
        [!self.codes.is_empty(), !self.numbers.is_empty()]
    }

    /// Whether every index is in range, as it may not be in a file.
    #[cfg(feature = "learning")]
    pub(super) fn is_sound(&self) -> bool {
        let fits = |code: &Code| {
            code.steps > 0
                && code.low < code.high
                && code.first.checked_add(code.len()).is_some_and(|end| end <= self.inputs)
        };
        self.actions > 0
            && self.codes.values().all(fits)
            && self.numbers.values().all(|&number| number < self.actions)
    }
}

struct Range {
    low: f64,
    high: f64,
    is_whole: bool,
    count: u64,
}

/// The leaves and the actions that some games have shown, each with its place in the order of first sight.
#[derive(Default)]
pub(super) struct Census {
    leaves: FxHashMap<u64, (usize, Range)>,
    actions: FxHashMap<u64, (usize, u64)>,
}

impl Census {
    pub(super) fn add_view(&mut self, leaves: &[Leaf]) {
        for &Leaf { path, number, .. } in leaves {
            let (place, range) =
                (self.leaves.len(), Range { low: number, high: number, is_whole: true, count: 0 });
            let (_, range) = self.leaves.entry(path).or_insert((place, range));
            (range.low, range.high) = (range.low.min(number), range.high.max(number));
            (range.is_whole, range.count) = (range.is_whole && number.fract() == 0.0, range.count + 1);
        }
    }

    pub(super) fn add_action(&mut self, key: u64) {
        let place = self.actions.len();
        self.actions.entry(key).or_insert((place, 0)).1 += 1;
    }

    pub(super) fn into_shape(self) -> Shape {
        let (mut shape, mut leaves) = (Shape::default(), Vec::from_iter(self.leaves));
        leaves.sort_unstable_by_key(|(_, (place, range))| (u64::MAX - range.count, *place));
        for (path, (_, range)) in leaves {
            let code = range.code(shape.inputs);
            if code.low < code.high
                && (code.high - code.low).is_finite()
                && shape.inputs + code.len() <= MAX_INPUTS
            {
                shape.inputs += code.len();
                shape.codes.insert(path, code);
            }
        }
        let mut actions = Vec::from_iter(self.actions);
        actions.sort_unstable_by_key(|&(_, (place, count))| (u64::MAX - count, place));
        actions.truncate(MAX_ACTIONS);
        actions.sort_unstable_by_key(|&(_, (place, _))| place);
        shape.numbers = actions.iter().map(|&(key, _)| key).zip(0..).collect();
        Shape { actions: actions.len() as u32 + 1, ..shape }
    }
}

impl Range {
    fn code(&self, first: u32) -> Code {
        if (self.low, self.high) == (1.0, 1.0) {
            return Code { first, low: 0.0, high: 1.0, steps: 1, bits: 0 };
        }
        // Good play goes further than the random play that was sampled, and may count down to 0.
        let low = if self.low < MAX_VALUES { self.low.min(0.0) } else { self.low };
        let high = self.high + ((self.high - low) / 2.0).floor() + 1.0;
        let (steps, bits) = match self.is_whole {
            true if high - low < MAX_VALUES => ((high - low) as u32, 0),
            true if low >= 0.0 => (STEPS, ((self.high as u64).ilog2() + 2).min(64)),
            _ => (STEPS, 0),
        };
        Code { first, low: if bits > 0 { 0.0 } else { low }, high, steps, bits }
    }
}
