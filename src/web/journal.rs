//! Following a journal as it grows: its standings, and an index that finds a game without reading the rest.

use std::io::ErrorKind;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use axum::body::Bytes;
use same_file::Handle;

use crate::Record;
use crate::arena::{JournalError, Reader, Summary, Tally};
use crate::players::shown;

const GAMES_IN_BLOCK: usize = 1024;

/// What has been read of a journal. Each line is counted only once.
pub(super) struct Journal {
    /// Held open, so that no later file of the same name can pass for it.
    file: Handle,
    pub(super) tally: Tally,
    /// Where the lines that have been read end, in bytes and in lines.
    end: (u64, usize),
    /// The players' names, as the page has them.
    names: Vec<String>,
    blocks: Vec<Block>,
    /// The JSON of the whole standings and of the brief ones, which all requests share until the journal changes.
    pub(super) standings: [Option<Bytes>; 2],
}

/// Some consecutive lines of the journal.
struct Block {
    start: (u64, usize),
    games: usize,
    numbers: RangeInclusive<u64>,
    /// For each player, the games that it is in, and those in which it fouled.
    counts: Vec<[u16; 2]>,
}

/// Some of a journal's games: those in the blocks that begin at `starts`.
pub(super) struct Extract {
    path: PathBuf,
    /// Each with its number of games.
    starts: Vec<((u64, usize), usize)>,
}

impl Journal {
    /// Reads what is new. `known` is `None` until the tournament has begun, and is made again if the file is another.
    ///
    /// After an error it keeps the games that came before the damage.
    pub(super) fn catch_up(known: &mut Option<Self>, path: &Path) -> Result<(), JournalError> {
        let file = match Handle::from_path(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                *known = None;
                return Ok(());
            }
            file => file.map_err(JournalError::io(path))?,
        };
        let (mut reader, length) = (Reader::open(path)?, path.metadata().map_or(0, |file| file.len()));
        known.take_if(|known| {
            known.file != file
                || reader.settings.as_ref() != Some(known.tally.settings())
                || known.end.0 > length
        });
        let Some(settings) = &reader.settings else { return Ok(()) };
        let journal = known.get_or_insert_with(|| Self {
            file,
            standings: Default::default(),
            tally: Tally::new(settings),
            end: reader.valid_end,
            names: settings.players.iter().map(|player| shown(&player.name)).collect(),
            blocks: Vec::new(),
        });
        reader.skip_to(journal.end)?;
        while let Some((game, _)) = reader.game()? {
            journal.tally.add(&game).map_err(|problem| reader.damaged(problem))?;
            journal.index(&game);
            (journal.end, journal.standings) = (reader.valid_end, Default::default());
        }
        Ok(())
    }

    fn index(&mut self, game: &Summary) {
        let number = game.number.unwrap_or(0);
        if self.blocks.last().is_none_or(|block| block.games == GAMES_IN_BLOCK) {
            let counts = vec![[0; 2]; self.names.len()];
            self.blocks.push(Block { start: self.end, games: 0, numbers: number..=number, counts });
        }
        let last = self.blocks.len() - 1;
        let block = &mut self.blocks[last];
        block.games += 1;
        block.numbers = number.min(*block.numbers.start())..=number.max(*block.numbers.end());
        let seats = game.players.iter().filter_map(|name| self.tally.entrant(name)).enumerate();
        // A game in which a player partners itself is listed once.
        for (seat, player) in seats.filter(|&(seat, _)| seat == 0 || game.players[seat] != game.players[0]) {
            block.counts[player][0] += 1;
            block.counts[player][1] += u16::from(game.has_fouled(seat));
        }
    }

    /// The blocks that may hold the game of this number.
    pub(super) fn around_game(&self, path: &Path, number: u64) -> Extract {
        Extract::of(path, self.blocks.iter().filter(|block| block.numbers.contains(&number)))
    }

    /// The blocks that hold `count` of a player's games, or of its fouls, after the first `skip`.
    /// It also gives how many of those are still to be skipped in them.
    pub(super) fn around_player(
        &self,
        path: &Path,
        name: &str,
        only_fouls: bool,
        [skip, count]: [usize; 2],
    ) -> (Extract, usize) {
        let (player, mut seen, mut passed) = (self.names.iter().position(|known| known == name), 0, 0);
        let is_wanted = |block: &&Block| {
            let (before, games) =
                (seen, player.map_or(0, |player| block.counts[player][usize::from(only_fouls)]));
            seen += usize::from(games);
            passed = if seen <= skip { seen } else { passed };
            games > 0 && seen > skip && before < skip.saturating_add(count)
        };
        let extract = Extract::of(path, self.blocks.iter().filter(is_wanted));
        (extract, skip - passed)
    }
}

impl Extract {
    fn of<'a>(path: &Path, blocks: impl Iterator<Item = &'a Block>) -> Self {
        Self { path: path.into(), starts: blocks.map(|block| (block.start, block.games)).collect() }
    }

    /// The first thing that `find` makes of a game, which it is given with its line and its reader.
    pub(super) fn find_map<T>(
        &self,
        mut find: impl FnMut(&Summary, &str, &Reader) -> Option<T>,
    ) -> Result<Option<T>, JournalError> {
        let mut reader = Reader::open(&self.path)?;
        for &(start, games) in &self.starts {
            reader.skip_to(start)?;
            for _ in 0..games {
                if let Some(found) = reader.game()?.and_then(|(game, line)| find(&game, &line, &reader)) {
                    return Ok(Some(found));
                }
            }
        }
        Ok(None)
    }

    pub(super) fn record(&self, number: u64) -> Result<Option<Record>, JournalError> {
        self.find_map(|game, line, reader| (game.number == Some(number)).then(|| reader.record(line)))?
            .transpose()
    }
}
