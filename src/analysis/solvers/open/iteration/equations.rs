//! Bellman's equations for one number in each position, packed small.
//!
//! An equation is a list of *steps*, of which the last gives its unknown. A step is the best of some choices, and a choice is a
//! weighted sum. The earlier steps stand for positions inside a turn, which are not kept. A seat that minimises is
//! written with negative weights, as in negamax.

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
pub(super) const FRESH: u32 = 0;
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

    /// Whether every index fits its 30 bits.
    pub(in super::super) fn fits(&self) -> bool {
        self.len().max(self.weights.len()).max(self.constants.len()) < 1 << 30
    }

    /// About how much more memory it takes to sort and to solve them.
    pub(in super::super) fn bytes_to_solve(&self) -> usize {
        size_of_val(&self.terms[..]) + 100 * self.len() + 16 * self.constants.len()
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
        for term in &other.terms {
            let weight = weights[term.weight()] << 2 | term.weight & 3;
            self.copy(Term { weight, ..*term }, other, unknowns);
        }
    }

    /// The same equations in this order, with their unknowns numbered by it.
    pub(super) fn reordered(self, order: &[u32]) -> Self {
        let mut places = vec![0; order.len()];
        (0..).zip(order).for_each(|(place, &unknown)| places[unknown as usize] = place);
        let mut sorted = Self {
            terms: Vec::with_capacity(self.terms.len()),
            weights: self.weights.clone(),
            ..Self::new()
        };
        for &unknown in order {
            let terms = &self.terms[self.bounds[unknown as usize]..self.bounds[unknown as usize + 1]];
            terms.iter().for_each(|&term| sorted.copy(term, &self, &places));
            sorted.bounds.push(sorted.terms.len());
        }
        sorted
    }

    #[inline(always)]
    fn copy(&mut self, term: Term, from: &Self, unknowns: &[u32]) {
        self.terms.push(match term.table() {
            STEPS => term,
            CONSTANTS => {
                self.constants.push(from.constants[term.index()]);
                term.reading(CONSTANTS, self.constants.len() - 1)
            }
            _ => term.reading(FRESH, unknowns[term.index()] as usize),
        });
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
