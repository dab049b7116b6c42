//! Listing a turn: all that can happen between one checkpoint and the next ones.

use std::ops::Range;

use super::super::iteration::{End, Equations, Source};
use super::gauge::Gauge;
use crate::Status;
use crate::analysis::Limit;
use crate::analysis::listing::limit::MAX_INDEXED_STATES;
use crate::analysis::listing::positions::Id;
use crate::analysis::listing::space::Space;
use crate::analysis::listing::transitions::Transitions;

/// A turn with more positions than this may have no end.
const MAX_STEPS: usize = 1 << 18;

pub(super) enum Stop {
    Limit(Limit),
    Unsuited,
}

impl From<Limit> for Stop {
    fn from(limit: Limit) -> Self {
        Self::Limit(limit)
    }
}

/// What a position has been found to be. `Source::Unknown` has the index of an exit.
#[derive(Clone, Copy)]
enum Mark {
    Unseen,
    OnPath,
    /// Its number is this weight times the source.
    Done(f64, Source),
}

/// A position on the path.
struct Frame {
    id: Id,
    sign: f64,
    choices: Range<u32>,
    edges: Range<u32>,
}

/// A batch of turns.
pub(super) struct Turns {
    out: Transitions,
    marks: Vec<Mark>,
    /// The positions whose marks hold only for the current turn.
    steps: Vec<Id>,
    exits: Vec<Id>,
    path: Vec<Frame>,
    terms: Vec<(f64, Source, Option<End>)>,
}

impl Turns {
    pub(super) fn new(seats: usize) -> Self {
        let (marks, steps, exits, path, terms) = Default::default();
        Self { out: Transitions::new(seats, MAX_INDEXED_STATES), marks, steps, exits, path, terms }
    }

    pub(super) fn clear(&mut self) {
        self.marks.clear();
        self.exits.clear();
        self.terms.clear();
        self.steps.clear();
        self.path.clear();
    }

    /// The checkpoints that the turns lead to.
    pub(super) fn exits(&self) -> &[Id] {
        &self.exits
    }

    /// Adds the turn that begins at a checkpoint.
    pub(super) fn list(&mut self, space: &mut dyn Space, root: Id, gauge: &mut Gauge) -> Result<(), Stop> {
        self.out.truncate(0);
        self.steps.drain(..).for_each(|id| self.marks[id as usize] = Mark::Unseen);
        let mut last = self.enter(space, root, gauge)?;
        while let Some(frame) = self.path.last_mut() {
            let Some(edge) = frame.edges.next() else {
                last = self.leave(gauge)?;
                continue;
            };
            let to = self.out.edges[edge as usize].to;
            self.marks[to as usize] = match self.marks[to as usize] {
                Mark::Done(..) => continue,
                Mark::OnPath => return Err(Stop::Unsuited),
                Mark::Unseen if space.is_checkpoint(to) => {
                    self.exits.push(to);
                    Mark::Done(1.0, Source::Unknown(self.exits.len() as u32 - 1))
                }
                Mark::Unseen => self.enter(space, to, gauge)?,
            };
        }
        // The last step is worth what its mover gets, but an unknown is worth what the first side gets.
        match last {
            Mark::Done(1.0, Source::Step(_)) => self.end(End::Equation),
            Mark::Done(weight, source) => self.terms.push((weight, source, Some(End::Equation))),
            _ => unreachable!("the root is done last"),
        }
        Ok(())
    }

    /// Puts a position on the path, unless its game is over.
    #[inline(always)]
    fn enter(&mut self, space: &mut dyn Space, id: Id, gauge: &mut Gauge) -> Result<Mark, Stop> {
        let first = self.out.len();
        let mover = match space.expand(id, &mut self.out)? {
            Status::ToMove(_) if self.out.len() as usize > MAX_STEPS => return Err(Stop::Unsuited),
            Status::ToMove(mover) => mover,
            Status::Over(outcome) => {
                return Ok(Mark::Done(
                    1.0,
                    Source::Constant(gauge.read_ending(&outcome).ok_or(Stop::Unsuited)?),
                ));
            }
        };
        if self.marks.len() < space.len() {
            self.marks.resize(space.len() + 256, Mark::Unseen);
        }
        let choices = first..self.out.len();
        self.path.push(Frame { id, sign: gauge.sign(mover), edges: self.out.edge_range(&choices), choices });
        Ok(Mark::OnPath)
    }

    /// Takes the last position off the path, and writes its step.
    #[inline(always)]
    fn leave(&mut self, gauge: &mut Gauge) -> Result<Mark, Stop> {
        let Frame { id, sign, choices, .. } = self.path.pop().expect("the path has a position");
        for choice in choices {
            for edge in self.out.edges(choice) {
                let Mark::Done(weight, source) = self.marks[edge.to as usize] else {
                    unreachable!("every edge was followed")
                };
                self.terms.push((sign * weight * edge.chance, source, None));
            }
            if self.out.scores(choice) {
                let points = gauge.read_points(|seat| self.out.points(choice, seat)).ok_or(Stop::Unsuited)?;
                self.terms.push((sign, Source::Constant(points), None));
            }
            self.end(End::Choice);
        }
        self.end(End::Step);
        let mark = Mark::Done(sign, Source::Step(self.steps.len() as u32));
        // The root is a checkpoint, so an edge back to it is an exit.
        if !self.path.is_empty() {
            self.marks[id as usize] = mark;
            self.steps.push(id);
        }
        Ok(mark)
    }

    #[inline(always)]
    fn end(&mut self, end: End) {
        self.terms.last_mut().into_iter().for_each(|term| term.2 = Some(end));
    }

    /// An equation for each turn, given what each exit is worth and the sign to take that with.
    pub(super) fn equations(&self, exits: &[(f64, Source)]) -> Equations {
        let mut equations = Equations::new();
        equations.reserve(self.terms.len());
        for &(weight, source, end) in &self.terms {
            let (sign, source) =
                if let Source::Unknown(exit) = source { exits[exit as usize] } else { (1.0, source) };
            equations.push(weight * sign, source);
            end.into_iter().for_each(|end| equations.end(end));
        }
        equations
    }
}
