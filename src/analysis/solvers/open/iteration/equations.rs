//! Bellman's equations for one number in each position, packed small.
//!
//! An equation is a list of *steps*, of which the last gives its unknown. A step is the best of some choices, and a choice is a
//! weighted sum. The earlier steps stand for positions inside a turn, which are not kept. A seat that minimises is
//! written with negative weights, as in negamax.

use std::sync::RwLock;

use crate::analysis::crew::share;
use crate::sync;

const TERMS_PER_THREAD: usize = 1 << 16;
/// Equations are sorted in at least this number of runs, of at most `MAX_RUN` each.
const RUNS: usize = 16;
const MAX_RUN: usize = 1 << 13;

/// What a weight multiplies.
#[derive(Clone, Copy)]
pub(in super::super) enum Source {
    Unknown(u32),
    /// An earlier step of the same equation.
    Step(u32),
    Constant(f64),
}

/// What a term is the last of. Each of these also ends the ones before it.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(in super::super) enum End {
    Choice = 1,
    Step = 2,
    Equation = 3,
}

/// The tables that a term can read.
const FRESH: u32 = 0;
/// The unknowns as they were before the sweep.
pub(super) const STALE: u32 = 1;
pub(super) const STEPS: u32 = 2;
pub(super) const CONSTANTS: u32 = 3;

#[derive(Clone, Copy)]
pub(super) struct Term {
    /// An index, and in the low two bits its table.
    source: u32,
    /// The number of a weight, and in the low two bits any [`End`].
    weight: u32,
}

impl Term {
    #[inline(always)]
    pub(super) fn table(self) -> u32 {
        self.source & 3
    }

    #[inline(always)]
    pub(super) fn index(self) -> usize {
        (self.source >> 2) as usize
    }

    #[inline(always)]
    pub(super) fn weight(self) -> usize {
        (self.weight >> 2) as usize
    }

    #[inline(always)]
    pub(super) fn ends(self, end: End) -> bool {
        self.weight & 3 >= end as u32
    }

    #[inline(always)]
    pub(super) fn reading(self, table: u32, index: usize) -> Self {
        Self { source: (index as u32) << 2 | table, ..self }
    }

    /// The same term with new numbers for the unknowns, and with this number of constants before its own.
    #[inline(always)]
    fn renumbered(self, unknowns: &[u32], constants: usize) -> Self {
        let is_unknown = self.table() < STEPS;
        // Looking an unknown up in any case saves a branch that cannot be foreseen.
        let unknown =
            unknowns.get(self.index() * usize::from(is_unknown)).map_or(0, |&unknown| unknown as usize);
        let other = self.index() + constants * usize::from(self.table() == CONSTANTS);
        self.reading(self.table(), std::hint::select_unpredictable(is_unknown, unknown, other))
    }
}

pub(in super::super) struct Equations {
    pub(super) terms: Vec<Term>,
    /// Equation `e` has the terms from `bounds[e]` to `bounds[e + 1]`.
    pub(super) bounds: Vec<usize>,
    /// Most games have few different chances, so these stay in the cache.
    pub(super) weights: Vec<f64>,
    pub(super) constants: Vec<f64>,
    /// By a hash of a weight, a place where it may be.
    places: Box<[u32; 1024]>,
}

impl Equations {
    pub(in super::super) fn new() -> Self {
        Self {
            terms: Vec::new(),
            bounds: vec![0],
            weights: vec![1.0],
            constants: Vec::new(),
            places: Box::new([0; 1024]),
        }
    }

    pub(in super::super) fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    pub(in super::super) fn reserve(&mut self, terms: usize) {
        self.terms.reserve(terms);
    }

    /// Whether every index fits its 30 bits.
    pub(in super::super) fn fits(&self) -> bool {
        self.len().max(self.weights.len()).max(self.constants.len()) < 1 << 30
    }

    /// About how much more memory it takes to solve them.
    pub(in super::super) fn bytes_to_solve(&self) -> usize {
        100 * self.len() + 16 * self.constants.len()
    }

    #[inline]
    pub(in super::super) fn push(&mut self, weight: f64, source: Source) {
        let (table, index, weight) = match source {
            Source::Unknown(index) => (FRESH, index as usize, self.number(weight)),
            Source::Step(index) => (STEPS, index as usize, self.number(weight)),
            Source::Constant(value) => {
                self.constants.push(weight * value);
                (CONSTANTS, self.constants.len() - 1, 0)
            }
        };
        self.terms.push(Term { source: 0, weight: weight << 2 }.reading(table, index));
    }

    /// Ends a choice or more with the term that was pushed last.
    #[inline]
    pub(in super::super) fn end(&mut self, end: End) {
        let last = self.terms.last_mut().expect("a choice has a term");
        last.weight = last.weight & !3 | end as u32;
        if end == End::Equation {
            self.bounds.push(self.terms.len());
        }
    }

    /// Adds other equations, whose unknowns stand for these `unknowns`.
    pub(in super::super) fn append(&mut self, other: &Self, unknowns: &[u32]) {
        let weights = Vec::from_iter(other.weights.iter().map(|&weight| self.number(weight)));
        self.bounds.extend(other.bounds[1..].iter().map(|bound| bound + self.terms.len()));
        let earlier = self.constants.len();
        self.constants.extend(&other.constants);
        self.terms.extend(other.terms.iter().map(|term| {
            Term { weight: weights[term.weight()] << 2 | term.weight & 3, ..*term }
                .renumbered(unknowns, earlier)
        }));
    }

    /// How many threads are worth starting for them, out of `most`.
    pub(super) fn threads(&self, most: usize) -> usize {
        most.min(self.terms.len() / TERMS_PER_THREAD).max(1)
    }

    /// Sorts equations that were listed breadth first, and gives each unknown's new number.
    ///
    /// The last come first, since they are nearer the end of the game. Within a run, those of one shape come
    /// together, so that the processor can foresee where their choices end.
    pub(in super::super) fn sort(&mut self, threads: usize) -> Vec<u32> {
        let (threads, run) = (self.threads(threads), self.len().div_ceil(RUNS).clamp(1, MAX_RUN));
        let Self { terms, bounds, constants, .. } = self;
        let span = |unknown: u32| bounds[unknown as usize]..bounds[unknown as usize + 1];
        let mut order = Vec::from_iter((0..bounds.len() as u32 - 1).rev());
        let add = |shape: u32, term: &Term| shape.wrapping_mul(5).wrapping_add(1 + (term.weight & 3));
        let shape = |&unknown: &u32| terms[span(unknown)].iter().fold(0, add);
        share(threads, order.chunks_mut(run).collect(), |run| run.sort_by_cached_key(shape));

        let (mut places, mut sorted_bounds) = (vec![0; order.len()], vec![0; bounds.len()]);
        for (place, &unknown) in order.iter().enumerate() {
            places[unknown as usize] = place as u32;
            sorted_bounds[place + 1] = sorted_bounds[place] + span(unknown).len();
        }
        // Reversing the terms puts each run where it belongs, so that no second copy of them all is needed.
        terms.reverse();
        let (total, mut rest, mut runs) = (terms.len(), &mut terms[..], Vec::new());
        for (first, unknowns) in (0..).step_by(run).zip(order.chunks(run)) {
            let [start, end] = [first, first + unknowns.len()].map(|place| sorted_bounds[place]);
            runs.push((unknowns, total - end, rest.split_off_mut(..end - start).unwrap_or_default()));
        }
        let constants = RwLock::new(constants);
        share(threads, runs, |(unknowns, old_start, terms)| {
            let (old, mut slots) = (Vec::from_iter(terms.iter().rev().copied()), terms.iter_mut());
            for span in unknowns.iter().map(|&unknown| span(unknown)) {
                let pairs = old[span.start - old_start..span.end - old_start].iter().zip(&mut slots);
                pairs.for_each(|(term, slot)| *slot = term.renumbered(&places, 0));
            }
            sort_constants(terms, &constants);
        });
        *bounds = sorted_bounds;
        places
    }

    #[inline]
    fn number(&mut self, weight: f64) -> u32 {
        let place = &mut self.places[(weight.to_bits().wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 54) as usize];
        if self.weights[*place as usize] != weight {
            *place = self.weights.len() as u32;
            self.weights.push(weight);
        }
        *place
    }
}

/// Puts the constants of a run in the order of its terms. They lie together, and no other run has any among them.
fn sort_constants(terms: &mut [Term], constants: &RwLock<&mut Vec<f64>>) {
    let terms = Vec::from_iter(terms.iter_mut().filter(|term| term.table() == CONSTANTS));
    let first = terms.iter().map(|term| term.index()).min().unwrap_or(0);
    let old = sync::read(constants)[first..][..terms.len()].to_vec();
    let mut sorted = Vec::with_capacity(old.len());
    for term in terms {
        sorted.push(old[term.index() - first]);
        *term = term.reading(CONSTANTS, first + sorted.len() - 1);
    }
    sync::write(constants)[first..][..old.len()].copy_from_slice(&sorted);
}
