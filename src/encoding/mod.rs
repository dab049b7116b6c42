//! A game's views and actions as numbers, for learning.

pub(crate) mod leaves;
mod shape;

use std::cell::Cell;

use crate::samples::play_samples;
use crate::{Game, Setup, Status};
use leaves::Leaf;
use shape::Census;
pub(crate) use shape::{Input, Shape};

/// Turns a game's views into lists of numbers of one length, and numbers its actions.
///
/// The shape follows from the game and its options alone. An entry can give its own
/// [features](crate::Entry::features) and [action numbers](crate::Entry::action_numbers) instead.
///
/// ```
/// use tabletop::games::pig::{self, Action};
/// use tabletop::{Encoding, Table};
///
/// let setup = pig::entry().setup("")?;
/// let (encoding, view) = (Encoding::new(&setup), Table::new(*setup.game(), 1).view(0));
/// assert_eq!(encoding.encode(&view).len(), encoding.inputs());
/// assert!(encoding.number(&view, &Action::Hold) < encoding.actions());
/// # Ok::<(), tabletop::SpecError>(())
/// ```
#[derive(Clone)]
pub struct Encoding<G: Game> {
    pub(crate) setup: Setup<G>,
    pub(crate) shape: Shape,
}

/// Memory that one encoding leaves to the next.
#[derive(Clone, Default)]
pub(crate) struct Scratch {
    leaves: Vec<Leaf>,
    features: Vec<f32>,
}

type Memory = (Scratch, Vec<Input>);

/// Lends this thread's memory, so that encoding one view after another allocates none.
#[inline]
fn with_scratch<T>(work: impl FnOnce(&mut Memory) -> T) -> T {
    thread_local!(static SPARE: Cell<Option<Box<Memory>>> = const { Cell::new(None) });
    SPARE.with(|spare| {
        let mut memory = spare.take().unwrap_or_default();
        let result = work(&mut memory);
        spare.set(Some(memory));
        result
    })
}

impl<G: Game> Encoding<G> {
    /// Finds the shape, from some random games with a fixed seed.
    pub fn new(setup: &Setup<G>) -> Self {
        let (Setup { game, entry, .. }, own) = (setup, &setup.entry.encoding);
        let (mut census, mut leaves, mut features) = (Census::default(), Vec::new(), None);
        play_samples(game, &mut |state, status, legal| {
            let &Status::ToMove(mover) = status else { return };
            let view = game.view(state, mover);
            if let Some(own) = &own.features {
                features.get_or_insert_with(|| {
                    let mut features = Vec::new();
                    own(game, &view, &mut features);
                    features.len() as u32
                });
            } else {
                (own.view_leaves)(&view, &mut leaves);
                census.add_view(&leaves);
            }
            for action in legal.iter().filter(|_| own.action_numbers.is_none()) {
                (own.action_leaves)(action, &mut leaves);
                census.add_action(leaves::key(&leaves));
            }
        });
        let mut shape = census.into_shape();
        shape.inputs = features.unwrap_or(shape.inputs);
        if let Some((count, _)) = &entry.encoding.action_numbers {
            shape.actions = count(game).max(1) as u32;
        }
        Self { setup: setup.clone(), shape }
    }

    /// The encoding with a shape that was saved, unless that cannot be this entry's.
    #[cfg(feature = "learning")]
    pub(crate) fn with_shape(setup: &Setup<G>, shape: Shape) -> Option<Self> {
        let own = &setup.entry.encoding;
        let ([has_inputs, has_numbers], fresh) = (shape.is_automatic(), || Self::new(setup).shape);
        let inputs_fit = if own.features.is_some() {
            !has_inputs && shape.inputs == fresh().inputs
        } else {
            has_inputs || shape.inputs == 0
        };
        let actions_fit = match &own.action_numbers {
            Some((count, _)) => !has_numbers && shape.actions as usize == count(&setup.game).max(1),
            None => has_numbers || shape.actions == 1,
        };
        (shape.is_sound() && inputs_fit && actions_fit).then(|| Self { setup: setup.clone(), shape })
    }

    /// How many numbers every view has.
    pub fn inputs(&self) -> usize {
        self.shape.inputs as usize
    }

    /// How many numbers there are for actions.
    pub fn actions(&self) -> usize {
        self.shape.actions as usize
    }

    /// A view's numbers. Unless they are the entry's own, most are 0 and nearly all are from 0 to 1.
    pub fn encode(&self, view: &G::View) -> Vec<f32> {
        let mut numbers = Vec::with_capacity(self.inputs());
        self.encode_into(view, &mut numbers);
        numbers
    }

    /// As [`encode`](Self::encode), onto the end of a list.
    pub fn encode_into(&self, view: &G::View, numbers: &mut Vec<f32>) {
        let start = numbers.len();
        with_scratch(|(scratch, inputs)| {
            inputs.clear();
            match self.own_features(view, scratch) {
                Some(features) => numbers.extend_from_slice(features),
                None => self.add_inputs(view, scratch, inputs),
            }
            numbers.resize(start + self.inputs(), 0.0);
            inputs.iter().for_each(|&(index, value)| numbers[start + index as usize] = value);
        });
    }

    /// The number of an action that is legal in this view. Actions that the random games never offered share the last.
    #[inline]
    pub fn number(&self, view: &G::View, action: &G::Action) -> usize {
        let by_serde = || with_scratch(|(scratch, _)| self.number_with(view, action, scratch));
        self.own_number(view, action).unwrap_or_else(by_serde) as usize
    }

    fn own_features<'a>(&self, view: &G::View, scratch: &'a mut Scratch) -> Option<&'a [f32]> {
        let features = self.setup.entry.encoding.features.as_ref()?;
        scratch.features.clear();
        features(&self.setup.game, view, &mut scratch.features);
        Some(&scratch.features)
    }

    #[inline]
    fn own_number(&self, view: &G::View, action: &G::Action) -> Option<u32> {
        let (_, number) = self.setup.entry.encoding.action_numbers.as_ref()?;
        Some(number(&self.setup.game, view, action).min(self.actions() - 1) as u32)
    }

    pub(crate) fn add_inputs(&self, view: &G::View, scratch: &mut Scratch, inputs: &mut Vec<Input>) {
        let Some(features) = self.own_features(view, scratch) else {
            (self.setup.entry.encoding.view_leaves)(view, &mut scratch.leaves);
            return self.shape.encode(&scratch.leaves, inputs);
        };
        let all = (0..self.shape.inputs).zip(features.iter().copied());
        inputs.extend(all.filter(|(_, value)| value.is_normal()));
    }

    pub(crate) fn number_with(&self, view: &G::View, action: &G::Action, scratch: &mut Scratch) -> u32 {
        self.own_number(view, action).unwrap_or_else(|| {
            (self.setup.entry.encoding.action_leaves)(action, &mut scratch.leaves);
            self.shape.number(leaves::key(&scratch.leaves))
        })
    }
}

debug_fields!(<G> Encoding<G>, setup);
