//! Solving a game with secrets into a file, and reading its strategies back.
//!
//! Until the search has ended, each part is a snapshot of it. In the end the only part has the strategies.

use std::cell::{Cell, RefCell};

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use super::cfr::{Keeper, Snapshot};
use super::cursor::Labels;
use super::profile::Profile;
use super::sequence_form::ROOT;
use super::solution::Solved;
use super::tree::{Events, NONE, Set, Tree};
use super::{HiddenError, HiddenSolution, HiddenSolver};
use crate::Game;
use crate::analysis::Answer;
use crate::analysis::listing::positions::{Id, Positions};
use crate::analysis::solvers::answer::SavedAnswer;
use crate::analysis::solvers::file::{FileError, Saver, SolutionFile, parse, require};
use crate::entry::{ForSolver, Json};

/// The first block of the last part. The views and the actions that its numbers stand for are the next two.
#[derive(Serialize, Deserialize)]
struct Strategies {
    answer: SavedAnswer,
    best_responses: Vec<f64>,
    iterations: u64,
    is_by_position: bool,
    lists: Vec<Vec<Id>>,
    /// The fields of each [`Events`], and of each [`Set`] with its chances.
    events: Vec<[Id; 4]>,
    sets: Vec<([Id; 5], Vec<f64>)>,
}

impl From<FileError> for HiddenError {
    fn from(error: FileError) -> Self {
        Self::File(error.to_string())
    }
}

impl<G: Game> HiddenSolver<G> {
    /// As [`best_effort`](Self::best_effort) with every seat at its best, going on from what the file has.
    ///
    /// A less exploitable equilibrium that the file has already is kept.
    pub(crate) fn solve_into(
        &self,
        mut saver: Saver,
        json: &ForSolver<G>,
    ) -> Result<HiddenSolution<G>, HiddenError> {
        let earlier = saver.finished.take().and_then(|file| self.load(&file, json).ok());
        let to_beat = earlier.map_or(f64::INFINITY, |earlier| earlier.exploitability());
        let keeper = Snapshots::new(saver)?;
        let solution = self.best_effort_with(Some(&keeper))?;
        if solution.exploitability() > to_beat {
            keeper.saver.borrow_mut().cut(None)?;
            return Ok(solution);
        }
        let Labels { views, actions } = &*solution.labels;
        let views = write_lines(json.views, (0..views.len()).map(|id| views.state(id as Id)))?;
        keeper.finish(&solution, &solution.solved, [views, write_lines(json.actions, actions.iter())?])?;
        Ok(solution)
    }

    /// The file's header must have been checked.
    pub(crate) fn load(
        &self,
        file: &SolutionFile,
        json: &ForSolver<G>,
    ) -> Result<HiddenSolution<G>, FileError> {
        let blocks = file.parts::<IgnoredAny>()?.pop().map_or(Vec::new(), |part| part.blocks);
        let [strategies, views, actions] = blocks.try_into().map_err(|_| FileError::Damaged)?;
        let mut labels =
            Labels { views: Positions::new(), actions: read_lines(json.actions, &file.block(actions)?)? };
        read_lines(json.views, &file.block(views)?)?.iter().for_each(|view| _ = labels.views.add(view));
        let counts = [self.game.seats(), labels.views.len(), labels.actions.len()];
        let (tree, profile) = parse::<Strategies>(&file.block(strategies)?)?.restore(counts)?;
        Ok(HiddenSolution::new(tree, labels, profile))
    }
}

fn write_lines<'a, T: 'a>(json: Json<T>, values: impl Iterator<Item = &'a T>) -> Result<Vec<u8>, FileError> {
    let mut lines = Vec::new();
    for value in values {
        (json.write)(value, &mut lines)?;
        lines.push(b'\n');
    }
    Ok(lines)
}

fn read_lines<T>(json: Json<T>, lines: &[u8]) -> Result<Vec<T>, FileError> {
    let mut items = Vec::new();
    for line in lines.split_inclusive(|&byte| byte == b'\n') {
        items.push((json.read)(line).map_err(|_| FileError::OtherRules)?);
    }
    Ok(items)
}

struct Snapshots {
    saver: RefCell<Saver>,
    latest: Cell<Option<Snapshot>>,
}

impl Snapshots {
    fn new(mut saver: Saver) -> Result<Self, FileError> {
        let block = saver.sound_parts::<IgnoredAny>()?.last().and_then(|part| part.blocks.first().copied());
        let latest = block.map(|block| parse(&saver.file.block(block)?)).transpose()?;
        Ok(Self { saver: RefCell::new(saver), latest: Cell::new(latest) })
    }

    fn finish(
        self,
        answer: &Answer,
        solved: &Solved,
        [views, actions]: [Vec<u8>; 2],
    ) -> Result<(), FileError> {
        let (mut saver, strategies) =
            (self.saver.into_inner(), serde_json::to_vec(&Strategies::new(answer, solved))?);
        saver.cut(None)?;
        saver.finish(&(), [strategies, views, actions])
    }
}

impl Keeper for Snapshots {
    fn take(&self) -> Option<Snapshot> {
        self.latest.take()
    }

    fn offer(&self, snapshot: &dyn Fn() -> Snapshot) -> Result<(), HiddenError> {
        let mut saver = self.saver.borrow_mut();
        if saver.is_due() {
            saver.add(&(), [serde_json::to_vec(&snapshot()).map_err(FileError::from)?])?;
        }
        Ok(())
    }
}

impl Strategies {
    fn new(answer: &Answer, Solved { tree, profile, .. }: &Solved) -> Self {
        let ids = |count: usize| 0..count as Id;
        let events = |&Events { earlier, rolls, seat, action }| [earlier, rolls, seat, action];
        let set = |id| {
            let Set { seat, previous, legal, view, events } = *tree.sets.state(id);
            (
                [seat, previous, legal, view, events],
                tree.chances(id, &profile.strategies).unwrap_or_default().into(),
            )
        };
        Self {
            answer: SavedAnswer::new(answer),
            best_responses: profile.best_responses.clone(),
            iterations: profile.iterations,
            is_by_position: tree.is_by_position,
            lists: ids(tree.lists.len()).map(|id| tree.lists.state(id).clone()).collect(),
            events: ids(tree.events.len()).map(|id| events(tree.events.state(id))).collect(),
            sets: ids(tree.sets.len()).map(set).collect(),
        }
    }

    /// It checks that every number stands for something, and that nothing comes before itself.
    fn restore(self, [seats, views, actions]: [usize; 3]) -> Result<(Tree, Profile), FileError> {
        let Answer { outcome, states, error_bound, exploitability, .. } =
            self.answer.answer(seats).ok_or(FileError::Damaged)?;
        let mut tree = Tree { histories: states, is_by_position: self.is_by_position, ..Tree::new(seats) };
        let is_below = |id: Id, count: usize| (id as usize) < count;
        self.lists.iter().for_each(|list| _ = tree.lists.add(list));
        for [earlier, rolls, seat, action] in self.events {
            require(
                (earlier == NONE || is_below(earlier, tree.events.len()))
                    && is_below(rolls, tree.lists.len()),
            )?;
            require(seat == NONE || is_below(seat, seats))?;
            tree.events.add(&Events { earlier, rolls, seat, action });
        }
        let mut strategies = vec![vec![1.0]; seats];
        for ([seat, previous, legal, view, events], chances) in self.sets {
            require(is_below(seat, seats) && is_below(legal, tree.lists.len()) && is_below(view, views))?;
            require(
                (previous == NONE || is_below(previous, tree.sets.len()))
                    && (events == NONE || is_below(events, tree.events.len())),
            )?;
            let list = tree.lists.state(legal);
            require(!list.is_empty() && list.iter().all(|&action| is_below(action, actions)))?;
            require(
                chances.is_empty()
                    || chances.len() == list.len()
                        && chances.iter().all(|chance| (0.0..=2.0).contains(chance)),
            )?;
            require(
                tree.sets.add(&Set { seat, previous, legal, view, events }) as usize == tree.decisions.len(),
            )?;
            let (decisions, strategy) = (&mut tree.form.seats[seat as usize], &mut strategies[seat as usize]);
            tree.decisions.push(decisions.add(ROOT, list.len()));
            strategy.extend(chances);
            strategy.resize(decisions.sequences(), 0.0);
        }
        let Self { best_responses, iterations, .. } = self;
        Ok((
            tree,
            Profile {
                strategies,
                outcome,
                best_responses,
                exploitability,
                error_bound,
                iterations,
                shortfall: None,
            },
        ))
    }
}
