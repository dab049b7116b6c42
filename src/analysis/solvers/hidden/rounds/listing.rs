//! Listing the positions between rounds, and checking that a game has no other secrets.

use std::ops::Range;

use smallvec::SmallVec;

use super::super::cfr::Limits;
use super::super::cursor::Cursor;
use super::super::sequence_form::ROOT;
use super::super::tree::{NONE, Tree};
use crate::analysis::listing::all_rolls::AllRolls;
use crate::analysis::listing::positions::Id;
use crate::analysis::listing::transitions::{Edge, Transitions};
use crate::analysis::{HiddenError, Limit};
use crate::{Outcome, Seat, Status};

pub(super) enum Stop {
    /// A mover cannot tell two positions apart.
    OtherSecrets,
    Failed(HiddenError),
}

impl<E: Into<HiddenError>> From<E> for Stop {
    fn from(error: E) -> Self {
        Self::Failed(error.into())
    }
}

pub(super) enum Node {
    Over(Box<Outcome>),
    Running(Round),
}

/// A position's information sets. The `reply` is `NONE` if the mover's action is not sealed.
#[derive(Clone, Copy)]
pub(super) struct Round {
    pub(super) mover: Seat,
    pub(super) first: Id,
    pub(super) reply: Id,
}

pub(super) struct Rounds<'a> {
    pub(super) cursor: &'a mut dyn Cursor,
    pub(super) limits: &'a Limits<'a>,
    /// It has the information sets, each without a past.
    pub(super) tree: Tree,
    pub(super) nodes: Vec<Node>,
    pub(super) starts: Vec<Edge>,
    /// The running positions, each after those that it leads to, unless they lead back to it.
    pub(super) order: Vec<Id>,
    pub(super) is_cyclic: bool,
    /// The cells of the matrix that was expanded last, row by row.
    pub(super) cells: Transitions,
    all_rolls: AllRolls,
}

impl<'a> Rounds<'a> {
    pub(super) fn new(cursor: &'a mut dyn Cursor, limits: &'a Limits<'a>) -> Self {
        let (tree, cells) = (Tree::new(2), Transitions::new(2, limits.max_states));
        let (nodes, starts, order, all_rolls) = Default::default();
        Self { cursor, limits, tree, nodes, starts, order, is_cyclic: false, cells, all_rolls }
    }

    /// Finds every position, by a depth-first search.
    pub(super) fn list(&mut self) -> Result<(), Stop> {
        #[derive(Clone, Copy, PartialEq)]
        enum Mark {
            Unseen,
            OnPath,
            Done,
        }
        self.add_cell(None)?;
        self.starts = self.cells.edges.clone();
        let (mut stack, mut marks) = (Vec::from_iter(self.starts.iter().map(|edge| edge.to)), Vec::new());
        while let Some(&id) = stack.last() {
            self.describe_new_positions()?;
            marks.resize(self.nodes.len(), Mark::Unseen);
            match (marks[id as usize], self.round(id)) {
                (Mark::Unseen, Some(round)) => {
                    marks[id as usize] = Mark::OnPath;
                    self.expand(id, round)?;
                    for edge in &self.cells.edges {
                        match marks.get(edge.to as usize) {
                            None | Some(Mark::Unseen) => stack.push(edge.to),
                            Some(mark) => self.is_cyclic |= *mark == Mark::OnPath,
                        }
                    }
                }
                (mark, _) => {
                    self.order.extend((mark == Mark::OnPath).then_some(id));
                    marks[id as usize] = Mark::Done;
                    stack.pop();
                }
            }
        }
        (self.tree.histories, self.tree.is_by_position) = (self.nodes.len(), true);
        Ok(())
    }

    pub(super) fn round(&self, id: Id) -> Option<Round> {
        match self.nodes[id as usize] {
            Node::Over(_) => None,
            Node::Running(round) => Some(round),
        }
    }

    pub(super) fn endings(&self) -> impl Iterator<Item = &Outcome> {
        self.nodes.iter().filter_map(|node| match node {
            Node::Over(outcome) => Some(&**outcome),
            Node::Running(_) => None,
        })
    }

    /// The legal actions of a set. A round without a reply has one column, for `NONE`.
    pub(super) fn legal(&self, set: Id) -> &[Id] {
        if set == NONE { &[NONE] } else { self.tree.lists.state(self.tree.sets.state(set).legal) }
    }

    /// Where a set's chances are in its seat's strategy. If it has no choice, that is the root's chance, of 1.
    pub(super) fn sequences(&self, set: Id) -> Range<usize> {
        let decision = self.tree.decisions.get(set as usize).filter(|decision| !decision.is_forced());
        decision.map_or(ROOT as usize..ROOT as usize + 1, |decision| decision.sequences())
    }

    /// Fills `cells`. They are made again whenever they are needed, since all of them would not fit in memory.
    pub(super) fn expand(&mut self, id: Id, round: Round) -> Result<(), Limit> {
        self.cells.truncate(0);
        let columns = self.legal(round.reply).to_vec();
        for index in 0..self.legal(round.first).len() {
            let row = self.legal(round.first)[index];
            self.cursor.go_to(id);
            if round.reply == NONE {
                self.add_cell(Some(row))?;
            } else {
                self.seal(row);
                columns.iter().try_for_each(|&column| self.add_cell(Some(column)))?;
            }
        }
        Ok(())
    }

    fn add_cell(&mut self, action: Option<Id>) -> Result<(), Limit> {
        let Self { cursor, cells, all_rolls, .. } = self;
        let (mut edges, mut positions) = (SmallVec::<[Edge; 8]>::new(), 0);
        let take_step = |dice: &mut AllRolls| {
            cursor.push(action, dice);
            cursor.number_top()
        };
        all_rolls.each(take_step, |to, chance| {
            positions = positions.max(to as usize + 1);
            edges.push(Edge { to, chance });
        })?;
        cells.push_action(&edges, positions)?;
        cells.end_choice();
        Ok(())
    }

    /// Takes the first action of a round, and gives the status after it, unless it rolls dice.
    pub(super) fn seal(&mut self, action: Id) -> Option<Status> {
        let is_certain = self.all_rolls.only(|dice| self.cursor.push(Some(action), dice)).is_some();
        Some(self.cursor.enter(1)).filter(|_| is_certain)
    }

    pub(super) fn describe_new_positions(&mut self) -> Result<(), Stop> {
        while self.nodes.len() < self.cursor.numbered() {
            let id = self.nodes.len() as Id;
            let node = match self.cursor.go_to(id) {
                Status::ToMove(mover @ (0 | 1)) => Node::Running(self.describe_round(id, mover)?),
                Status::ToMove(_) => return Err(Limit::Rules.into()),
                Status::Over(outcome) => Node::Over(outcome.into()),
            };
            self.nodes.push(node);
            if id % 4096 == 4095 {
                self.limits.resources.listed(self.nodes.len())?;
            }
        }
        Ok(())
    }

    fn describe_round(&mut self, id: Id, mover: Seat) -> Result<Round, Stop> {
        let turn = self.turn(mover);
        let (first, other) = (self.add_set(mover, &turn)?, 1 - mover);
        let mut replies = turn.1.iter().map(|&action| {
            self.cursor.go_to(id);
            let is_sealed =
                self.seal(action) == Some(Status::ToMove(other)) && !self.cursor.was_told(action, other);
            is_sealed.then(|| self.turn(other))
        });
        let reply = replies.next().flatten();
        let reply =
            reply.filter(|reply| turn.1.len() > 1 && replies.all(|next| next.as_ref() == Some(reply)));
        Ok(Round { mover, first, reply: reply.map_or(Ok(NONE), |reply| self.add_set(other, &reply))? })
    }

    /// The mover's view and legal actions.
    fn turn(&mut self, mover: Seat) -> (Id, Vec<Id>) {
        let mut legal = Vec::new();
        (self.cursor.turn(mover, &mut legal), legal)
    }

    fn add_set(&mut self, seat: Seat, (view, legal): &(Id, Vec<Id>)) -> Result<Id, Stop> {
        let known = self.tree.sets.len();
        let set = self.tree.add_set(seat, (*view, legal), Default::default())?;
        if set as usize == known { Ok(set) } else { Err(Stop::OtherSecrets) }
    }
}
