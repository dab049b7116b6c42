//! Solving a game into a file, and answering from one.

use std::any::Any;

use super::kept::{Kept, Store};
use super::plan::Plan;
use super::shelf::{self, About, Shelf, WriteKey};
use super::solved::Solved;
use super::table::Table;
use super::{Solution, SolveError, Solver};
use crate::Game;
use crate::analysis::listing::memory;
use crate::analysis::listing::space::Known;
use crate::analysis::solvers::answer::SavedAnswer;
use crate::analysis::solvers::file::{FileError, Part, Saver, SolutionFile, require};
use crate::entry::Json;
use crate::strategy::Policy;

/// A part is put together in memory, so it has at most this number of positions.
const POSITIONS_PER_PART: usize = 1 << 19;
/// So many positions can be read in about half a second, and a file of so many bytes can be checked in that time.
const QUICK: (usize, u64) = (1_000_000, 1 << 29);

impl From<FileError> for SolveError {
    fn from(error: FileError) -> Self {
        Self::File(error.to_string())
    }
}

fn write_state<G: Game>(views: Json<G::View>, state: &G::State, out: &mut Vec<u8>) -> serde_json::Result<()> {
    (views.write)((state as &dyn Any).downcast_ref().expect("an open game's view is its state"), out)
}

impl<G: Game> Solver<G> {
    /// Solves the game from its start with every seat at its best, going on from what the file has.
    pub(crate) fn solve_into(
        &self,
        mut saver: Saver,
        views: Json<G::View>,
    ) -> Result<Solution<G>, SolveError> {
        let (policies, parts) = (vec![Policy::Best; self.game.seats()], saver.sound_parts::<About>()?);
        let (mut plan, mut table) = (self.plan(&policies, true).with_symmetry(), None);
        if let Some(last) = parts.last() {
            memory::reserve(
                last.about.positions.saturating_mul(size_of::<G::State>() + 32),
                last.about.positions,
            )?;
            plan.is_symmetric &= last.about.is_symmetric;
            table = Some(self.read_table(&saver.file, &parts, views)?);
        }
        let mut writer =
            Writer { saver, parts: parts.iter().map(|part| (part.about.positions, part.end)).collect() };
        let mut save = |plan: &Plan<G>, table: &Table<G::State>, is_final| {
            let write_key = |id, out: &mut _| write_state::<G>(views, table.positions.state(id), out);
            writer.catch_up(about(plan, table), &table.solved, &write_key, is_final)
        };
        let solution = self.survey(plan, table, Some(&mut |plan, table| Ok(save(plan, table, false)?)))?;
        let solution = self.with_exploitability(solution, &policies)?;
        let Kept { plan, table, .. } = &*solution.kept;
        save(plan, table, true)?;
        writer
            .saver
            .finish(&About { answer: Some(SavedAnswer::new(&solution)), ..about(plan, table) }, [])?;
        Ok(solution)
    }

    /// The file's header must have been checked.
    pub(crate) fn load(&self, file: SolutionFile, views: Json<G::View>) -> Result<Solution<G>, FileError> {
        self.load_within(QUICK, file, views)
    }

    pub(super) fn load_within(
        &self,
        quick: (usize, u64),
        file: SolutionFile,
        views: Json<G::View>,
    ) -> Result<Solution<G>, FileError> {
        let (seats, parts) = (self.game.seats(), file.parts::<About>()?);
        let last = &parts[parts.len() - 1].about;
        let answer =
            last.answer.as_ref().and_then(|answer| answer.answer(seats)).ok_or(FileError::Damaged)?;
        let plan = Plan { is_symmetric: last.is_symmetric, ..self.plan(&vec![Policy::Best; seats], true) };
        let (table, store) = if last.positions <= quick.0 {
            (self.read_table(&file, &parts, views)?, None)
        } else {
            let (table, mut blocks) = (self.blank_table(last)?, parts.iter().flat_map(|part| &part.blocks));
            if file.size() <= quick.1 {
                blocks.try_for_each(|&block| file.packed(block).map(drop))?;
            }
            let shelf = Shelf::new(file, parts, table.solved.empty_like());
            (table, Some(Box::new(Shelved::<G>(shelf, views)) as _))
        };
        Ok(Solution { answer, kept: Kept::new(plan, table, store, &self.resources).into() })
    }

    fn blank_table(&self, about: &About) -> Result<Table<G::State>, FileError> {
        let mut table =
            Table { has_gaps: about.has_gaps, has_extras: about.has_extras, ..self.empty_table() };
        table.solved.learn(about.findings);
        require(table.solved.values.columns > 0).map(|()| table)
    }

    fn read_table(
        &self,
        file: &SolutionFile,
        parts: &[Part<About>],
        views: Json<G::View>,
    ) -> Result<Table<G::State>, FileError> {
        let mut table = self.blank_table(&parts[parts.len() - 1].about)?;
        let blank = table.solved.empty_like();
        for part in parts {
            for &block in &part.blocks {
                shelf::read(&file.block(block)?, &blank, &mut |key, known| {
                    let view = (views.read)(key).map_err(|_| FileError::OtherRules)?;
                    let id = table.positions.add((self.method.as_state)(&view));
                    table.solved.set(id, known, 0);
                    Ok(())
                })?;
            }
            require(table.len() == part.about.positions)?;
        }
        Ok(table)
    }
}

fn about<G: Game>(plan: &Plan<G>, table: &Table<G::State>) -> About {
    let Table { has_gaps, has_extras, .. } = *table;
    let (positions, findings) = (table.len(), table.solved.findings());
    About { positions, findings, is_symmetric: plan.is_symmetric, has_gaps, has_extras, answer: None }
}

struct Writer {
    saver: Saver,
    /// For each part so far, the number of positions up to its end, and that end.
    parts: Vec<(usize, u64)>,
}

impl Writer {
    /// Writes the positions that the file lacks, if that is due.
    fn catch_up(
        &mut self,
        mut about: About,
        solved: &Solved,
        write_key: WriteKey<'_>,
        is_final: bool,
    ) -> Result<(), FileError> {
        let (wanted, count) = (about.positions, self.parts.len());
        // The solver drops positions if it has to begin again in another way.
        self.parts.retain(|&(positions, _)| positions <= wanted);
        if self.parts.len() < count {
            self.saver.cut(self.parts.last().map(|&(_, end)| end))?;
        }
        let is_due = is_final || self.saver.is_due();
        while let saved = self.parts.last().map_or(0, |&(positions, _)| positions)
            && (wanted >= saved + POSITIONS_PER_PART || is_due && wanted > saved)
        {
            about.positions = wanted.min(saved + POSITIONS_PER_PART);
            let end = self.saver.add(&about, shelf::blocks(saved..about.positions, solved, write_key)?)?;
            self.parts.push((about.positions, end));
        }
        Ok(())
    }
}

struct Shelved<G: Game>(Shelf, Json<G::View>);

impl<G: Game> Store<G::State> for Shelved<G> {
    fn find(&self, position: &G::State) -> Option<Known> {
        let mut key = Vec::new();
        write_state::<G>(self.1, position, &mut key).ok()?;
        self.0.find(&key)
    }

    fn damage(&self) -> Option<&str> {
        self.0.damage()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::solvers::file::Header;
    use crate::{Dice, Entry, Outcome, Playable, Seat, Status};

    /// Throw a die, and then take that many stones or one. Whoever takes the last wins.
    #[derive(Clone)]
    struct Stones;

    impl Game for Stones {
        type State = (u32, u32, Seat);
        type Action = u32;
        type View = Self::State;

        fn seats(&self) -> usize {
            2
        }

        fn initial_state(&self, _: &mut impl Dice) -> Self::State {
            (1000, 0, 0)
        }

        fn status(&self, &(stones, _, mover): &Self::State) -> Status {
            if stones == 0 { Status::Over(Outcome::winners(2, [1 - mover])) } else { Status::ToMove(mover) }
        }

        fn legal_actions(&self, &(stones, throw, _): &Self::State, out: &mut Vec<u32>) {
            out.extend([throw].into_iter().chain((throw > 1).then_some(1)).filter(|_| stones > 0));
        }

        fn apply(&self, state: &mut Self::State, taken: u32, dice: &mut impl Dice) {
            let (stones, _, mover) = *state;
            *state = if taken == 0 {
                (stones, dice.roll(6), mover)
            } else {
                (stones.saturating_sub(taken), 0, 1 - mover)
            };
        }

        fn view(&self, state: &Self::State, _: Seat) -> Self::State {
            *state
        }

        fn is_checkpoint(&self, state: &Self::State) -> bool {
            state.1 == 0
        }
    }

    impl Playable for Stones {
        fn show(&self, _: &Self::State, _: &[String]) -> String {
            String::new()
        }
    }

    #[test]
    fn a_file_that_is_too_large_to_read_whole_gives_the_same_answers_or_says_that_it_is_damaged() {
        let (setup, folder) = (
            Entry::new("stones", |_| Ok(Stones)).solvable().setup("").unwrap(),
            tempfile::tempdir().unwrap(),
        );
        let (solver, path, views) =
            (Solver::new(Stones), folder.path().join("stones"), setup.entry.solver.views);
        let solution =
            solver.solve_into(Saver::open(&path, &Header::of(&setup).unwrap()).unwrap(), views).unwrap();
        let load = |checked| solver.load_within((0, checked), SolutionFile::open(&path).unwrap(), views);
        let (loaded, states) = (load(u64::MAX).unwrap(), Vec::from_iter(solution.positions()));
        assert!(loaded.kept.store.is_some() && loaded.outcome_at(&(1001, 0, 0)).is_none());
        assert!(states.iter().all(|state| loaded.prospects(state) == solution.prospects(state)));

        let mut bytes = std::fs::read(&path).unwrap();
        let middle = bytes.len() / 2;
        bytes[middle] ^= 1;
        std::fs::write(&path, bytes).unwrap();
        assert!(matches!(load(u64::MAX), Err(FileError::Damaged)));
        let unchecked = load(0).unwrap();
        assert!(states.iter().all(|state| {
            unchecked.outcome_at(state).is_none_or(|found| Some(found) == solution.outcome_at(state))
        }));
        assert!(unchecked.lack().contains("damaged"));
    }
}
