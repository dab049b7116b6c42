//! Listing every history of a game, and grouping them by what the mover knows.

use rustc_hash::FxHashMap;

use super::cursor::{Cursor, Kind, MAX_ACTIONS};
use super::sequence_form::{Decision, ROOT, SequenceForm, Strategy};
use crate::analysis::listing::all_rolls::AllRolls;
use crate::analysis::listing::limit::max_transitions;
use crate::analysis::listing::positions::{Id, Positions};
use crate::analysis::{HiddenError, Limit, Resources};
use crate::dice::{Logged, Roll};
use crate::{Seat, Status};

/// No seat, action, earlier event or earlier information set.
pub(super) const NONE: Id = Id::MAX;
/// The most actions in one game. A state that holds its own history would otherwise take memory by the square of that.
pub(super) const MAX_LENGTH: usize = 2000;
/// The number of the empty list in [`Tree::lists`].
const EMPTY_LIST: Id = 0;

/// All the events that a seat has been told: the latest, and the number of those before it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Events {
    pub(super) earlier: Id,
    pub(super) rolls: Id,
    pub(super) seat: Id,
    pub(super) action: Id,
}

/// An information set. Each holds the seat's previous one, so nothing is ever forgotten.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Set {
    pub(super) seat: Id,
    pub(super) previous: Id,
    pub(super) legal: Id,
    pub(super) view: Id,
    pub(super) events: Id,
}

pub(super) struct Tree {
    pub(super) histories: usize,
    /// Whether the sets hold no past, since each stands for one position or one sealed round.
    pub(super) is_by_position: bool,
    /// Lists of legal actions, and of open rolls.
    pub(super) lists: Positions<Vec<u32>>,
    pub(super) events: Positions<Events>,
    pub(super) sets: Positions<Set>,
    /// One for each of `sets`.
    pub(super) decisions: Vec<Decision>,
    pub(super) form: SequenceForm,
}

impl Tree {
    pub(super) fn new(seats: usize) -> Self {
        let (mut lists, events, sets) = (Positions::new(), Positions::new(), Positions::new());
        lists.add(&Vec::new());
        let (decisions, form) = (Vec::new(), SequenceForm::new(seats));
        Self { histories: 0, is_by_position: false, lists, events, sets, decisions, form }
    }

    /// The number of the set with this view, these legal actions and this past, which may be new.
    pub(super) fn add_set(
        &mut self,
        seat: Seat,
        (view, legal): (Id, &Vec<Id>),
        past: Recall,
    ) -> Result<Id, HiddenError> {
        if legal.is_empty() {
            return Err(Limit::Rules.into());
        }
        if legal.iter().any(|&action| action as usize >= MAX_ACTIONS) {
            return Err(HiddenError::Actions(MAX_ACTIONS));
        }
        let (previous, events) = (past.set, past.events);
        let set =
            self.sets.add(&Set { seat: seat as Id, previous, legal: self.lists.add(legal), view, events });
        if set as usize == self.decisions.len() {
            self.decisions.push(self.form.seats[seat].add(past.sequence, legal.len()));
        }
        Ok(set)
    }

    pub(super) fn list(
        cursor: &mut dyn Cursor,
        max_states: usize,
        resources: &Resources,
    ) -> Result<Self, HiddenError> {
        let seats = cursor.seats();
        let mut walk = Walk {
            tree: Self::new(seats),
            cursor,
            seats,
            stack: Vec::new(),
            recall: vec![Recall::default(); seats],
            all_rolls: AllRolls::default(),
            // Every number must fit 32 bits, and there can be a list of events for each seat and history.
            max_states: max_states.min(NONE as usize / (2 * seats + 2)),
            transitions_left: max_transitions(max_states),
            legal: Vec::new(),
            rolls: Vec::new(),
        };
        let start =
            Step { depth: 0, seat: NONE, action: NONE, sequence: ROOT, rolls: EMPTY_LIST, chance: 1.0 };
        walk.push(start)?;
        let mut reported = 0;
        while let Some(step) = walk.stack.pop() {
            walk.enter(&step)?;
            if walk.tree.histories > reported + 4096 {
                reported = walk.tree.histories;
                resources.listed(reported)?;
            }
        }
        Ok(walk.tree)
    }

    /// The strategy of a seat that has one. It is asked only where the seat's own play can lead, since it may fail elsewhere.
    pub(super) fn fixed_strategy(
        &self,
        seat: Seat,
        cursor: &dyn Cursor,
    ) -> Result<Option<Strategy>, HiddenError> {
        let mut strategy = match cursor.kind(seat) {
            Kind::Solved => return Ok(None),
            Kind::Random => return Ok(Some(self.form.seats[seat].uniform())),
            Kind::Fixed => vec![0.0; self.form.seats[seat].sequences()],
        };
        strategy[ROOT as usize] = 1.0;
        for (id, decision) in (0..).zip(&self.decisions) {
            let set = self.sets.state(id);
            if set.seat as Seat == seat && strategy[decision.parent as usize] > 0.0 {
                let chances = cursor
                    .chances(seat, set.view, self.lists.state(set.legal))
                    .ok_or(Limit::Strategy(seat))?;
                if !decision.is_forced() {
                    strategy[decision.sequences()].copy_from_slice(&chances);
                }
            }
        }
        Ok(Some(strategy))
    }

    /// The chances of a set's legal actions, unless the seat's strategy is not defined there.
    pub(super) fn chances<'a>(&self, set: Id, strategies: &'a [Strategy]) -> Option<&'a [f64]> {
        let (decision, strategy) =
            (self.decisions[set as usize], &strategies[self.sets.state(set).seat as Seat]);
        let chances = if decision.is_forced() { &[1.0] } else { &strategy[decision.sequences()] };
        chances.iter().any(|&chance| chance > 0.0).then_some(chances)
    }
}

/// The step that leads to a history.
#[derive(Clone, Copy)]
struct Step {
    /// The number of actions in the history.
    depth: u32,
    seat: Id,
    action: Id,
    /// The mover's sequence after the action.
    sequence: Id,
    rolls: Id,
    /// The chance of all the dice so far.
    chance: f64,
}

/// What one seat has seen and done in a history.
#[derive(Clone, Copy)]
pub(super) struct Recall {
    events: Id,
    set: Id,
    sequence: Id,
}

/// Nothing yet.
impl Default for Recall {
    fn default() -> Self {
        Self { events: NONE, set: NONE, sequence: ROOT }
    }
}

struct Walk<'a> {
    tree: Tree,
    cursor: &'a mut dyn Cursor,
    seats: usize,
    /// One for each position on the cursor's stack.
    stack: Vec<Step>,
    /// A row of seats before the set-up, and another for each position on the cursor's path.
    recall: Vec<Recall>,
    all_rolls: AllRolls,
    max_states: usize,
    transitions_left: u64,
    legal: Vec<Id>,
    rolls: Vec<Roll>,
}

impl Walk<'_> {
    fn enter(&mut self, step: &Step) -> Result<(), HiddenError> {
        let (depth, seats) = (step.depth as usize, self.seats);
        let row = (depth + 1) * seats;
        self.recall.truncate(row);
        if let Some(mover) = self.recall[row - seats..].get_mut(step.seat as Seat) {
            mover.sequence = step.sequence;
        }
        let mover = match self.cursor.enter(depth) {
            Status::ToMove(mover) if mover < seats => mover,
            Status::ToMove(_) => return Err(Limit::Rules.into()),
            Status::Over(outcome) => {
                let sequences = self.recall[row - seats..].iter().map(|recall| recall.sequence);
                return self.tree.form.add_ending(sequences, step.chance, &outcome);
            }
        };
        // Brent's cycle detection: an endless walk is periodic, so one comparison a step finds it.
        if depth > 0 && self.cursor.repeats((1 << depth.ilog2()) - 1) {
            return Err(HiddenError::Repeats);
        }
        if depth == MAX_LENGTH {
            return Err(HiddenError::Length(MAX_LENGTH));
        }

        self.recall.extend_from_within(row - seats..);
        for (seat, recall) in self.recall[row..].iter_mut().enumerate() {
            let is_told = depth == 0 || seat == step.seat as Seat || self.cursor.was_told(step.action, seat);
            let action = if is_told { step.action } else { NONE };
            let events = Events { earlier: recall.events, rolls: step.rolls, seat: step.seat, action };
            recall.events = self.tree.events.add(&events);
        }

        let decision = self.decide(mover, row + mover)?;
        // The stack reverses the order, so the actions are pushed last first.
        for index in (0..self.legal.len()).rev() {
            let (action, sequence) = (self.legal[index], decision.sequence(index));
            self.push(Step { depth: step.depth + 1, seat: mover as Id, action, sequence, ..*step })?;
        }
        Ok(())
    }

    /// Finds the mover's information set, which may be new, and lists its legal actions.
    fn decide(&mut self, mover: Seat, recall: usize) -> Result<Decision, HiddenError> {
        let (tree, recall) = (&mut self.tree, &mut self.recall[recall]);
        let view = self.cursor.turn(mover, &mut self.legal);
        recall.set = tree.add_set(mover, (view, &self.legal), *recall)?;
        Ok(tree.decisions[recall.set as usize])
    }

    /// Pushes a history for each way that a step's dice can fall.
    fn push(&mut self, step: Step) -> Result<(), HiddenError> {
        let Self { tree, cursor, stack, rolls, max_states, transitions_left, .. } = self;
        // Face-down draws that give the same position, as when a hand is sorted, make one history.
        let mut drawn = FxHashMap::<(u64, Id), usize>::default();
        let take_step = |dice: &mut AllRolls| {
            rolls.clear();
            cursor.push((step.action != NONE).then_some(step.action), &mut Logged { dice, log: rolls });
            let open: Vec<_> = rolls.iter().filter(|roll| roll.open).map(|roll| roll.value).collect();
            let list = if open.is_empty() { EMPTY_LIST } else { tree.lists.add(&open) };
            let (chance, top) = (step.chance * dice.chance(), stack.len());
            let has_draws = open.len() < rolls.len();
            let first = if has_draws { *drawn.entry((cursor.hash_top(), list)).or_insert(top) } else { top };
            if first < top && cursor.drop_top_if_equal(first) {
                stack[first].chance += chance;
            } else {
                stack.push(Step { rolls: list, chance, ..step });
                tree.histories += 1;
            }
            *transitions_left = transitions_left.checked_sub(1).ok_or(Limit::Moves(*max_states))?;
            if tree.histories > *max_states { Err(HiddenError::Histories(*max_states)) } else { Ok(()) }
        };
        let mut last = Ok(());
        self.all_rolls.all(take_step, |result, _| {
            last = result;
            last.is_ok()
        })?;
        last
    }
}
