//! A tournament whose shards are played by other processes, and gathered into its journal as they grow.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::entrant::Cores;
use super::ledger::Ledger;
use super::players::all_at_once;
use super::resume::refuse_to_drop_games;
use super::{Config, Tournament, TournamentError};
use crate::arena::Sandbox;
use crate::arena::journal::writer::{self, Writer};
use crate::arena::journal::{Reader, Settings};
use crate::arena::{JournalError, Standings, private};
use crate::erased::AnyGame;

/// The folder beside a journal that holds its shards until they are all played.
#[derive(Clone)]
pub(crate) struct ShardFolder {
    pub(crate) path: PathBuf,
    pub(crate) shards: u64,
}

impl ShardFolder {
    pub(crate) fn beside(journal: &Path, shards: u64) -> Self {
        let mut path = journal.as_os_str().to_owned();
        path.push(".shards");
        Self { path: path.into(), shards }
    }

    /// The name of one of a shard's files.
    pub(crate) fn name(&self, shard: impl std::fmt::Display, extension: &str) -> String {
        format!("{shard}-of-{}.{extension}", self.shards)
    }

    pub(crate) fn journal(&self, shard: u64) -> PathBuf {
        self.path.join(self.name(shard, "jsonl"))
    }

    fn files(&self, extensions: &[&str]) -> Result<Vec<PathBuf>, JournalError> {
        let entries = fs::read_dir(&self.path).map_err(JournalError::io(&self.path))?;
        let paths = entries.flatten().map(|entry| entry.path());
        Ok(paths
            .filter(|path| extensions.iter().any(|wanted| path.extension() == Some(wanted.as_ref())))
            .collect())
    }
}

pub(crate) struct Shards {
    pub(crate) folder: ShardFolder,
    journal: PathBuf,
    ledger: Ledger,
    read: Vec<Option<Position>>,
}

/// How far a shard's journal has been read, and where its games then began.
#[derive(Clone, Copy)]
struct Position {
    valid_end: (u64, usize),
    start: u64,
}

impl Shards {
    /// Opens the journal, which fixes the seed and the players, and gathers what earlier runs have left.
    pub(crate) fn open(
        Tournament(config, _): Tournament<'_, AnyGame>,
        journal: &Path,
        shards: u64,
    ) -> Result<Self, TournamentError> {
        let folder = ShardFolder::beside(journal, shards);
        let has_shards = folder.files(&["jsonl"]).is_ok_and(|files| !files.is_empty());
        if has_shards && journal.metadata().map_or(true, |file| file.len() == 0) {
            let problem = "this is left from an earlier tournament; remove it, or name another journal";
            return Err(JournalError::io(&folder.path)(io::Error::other(problem)).into());
        }
        for path in folder.files(&["jsonl"]).unwrap_or_default() {
            refuse_to_drop_games_of(&path, config.games)?;
        }
        let ledger = config.open_for_tasks(journal)?;
        private::create_folder(&folder.path).map_err(JournalError::io(&folder.path))?;
        let mut this = Self { folder, journal: journal.into(), ledger, read: vec![None; shards as usize] };
        // An earlier run may have had another number of shards.
        for path in this.folder.files(&["jsonl"])? {
            let position = this.gather_from(&path, None)?;
            if let Some(shard) = (1..=shards).position(|shard| this.folder.journal(shard) == path) {
                this.read[shard] = position;
            }
        }
        Ok(this)
    }

    pub(crate) fn games(&self) -> u64 {
        self.ledger.tally.games()
    }

    pub(crate) fn is_finished(&self) -> bool {
        self.ledger.tally.games() == self.ledger.tally.settings().games
    }

    /// The shards that lack a game.
    pub(crate) fn unfinished(&self) -> Vec<u64> {
        let (games, shards) = (self.ledger.tally.settings().games, self.folder.shards);
        let lacks_game =
            |&shard: &u64| (shard..=games).step_by(shards as usize).any(|game| !self.ledger.tally.has(game));
        (1..=shards).filter(lacks_game).collect()
    }

    /// Gives a shard a journal, unless it has one. That tells its process the seed, and which games are played already.
    pub(crate) fn prepare(&self, shard: u64) -> Result<(), JournalError> {
        let path = self.folder.journal(shard);
        if Reader::open(&path).is_ok_and(|reader| reader.settings.is_some()) {
            return Ok(());
        }
        let settings =
            Settings { shard: [shard, self.folder.shards], ..self.ledger.tally.settings().clone() };
        let (mut writer, reader) = Writer::lock(&path, &Default::default())?;
        writer.prepare_to_append(&reader, &settings)?;
        let mut whole = Reader::open(&self.journal)?;
        while let Some((game, line)) = whole.game()? {
            if game.number.is_some_and(|number| settings.includes(number)) {
                writer.append(&writer::terminated(line))?;
            }
        }
        writer.sync()
    }

    /// Appends the games that the shards have finished since the last call.
    pub(crate) fn gather(&mut self) -> Result<(), JournalError> {
        for shard in 0..self.read.len() {
            let path = self.folder.journal(shard as u64 + 1);
            if path.exists() {
                self.read[shard] = self.gather_from(&path, self.read[shard])?;
            }
        }
        self.ledger.writer.sync()
    }

    fn gather_from(
        &mut self,
        path: &Path,
        position: Option<Position>,
    ) -> Result<Option<Position>, JournalError> {
        let mut reader = Reader::open(path)?;
        let Some(theirs) = reader.settings.clone() else { return Ok(None) };
        let ours = Settings { shard: theirs.shard, ..self.ledger.tally.settings().clone() };
        let mismatch = |difference| JournalError::Mismatch { path: path.into(), difference };
        theirs.difference(&ours).map_or(Ok(()), |difference| Err(mismatch(difference)))?;
        // A submission may be replaced for as long as it has no games.
        let pairs = theirs.players.iter().zip(&ours.players);
        let replaced: HashMap<_, _> =
            pairs.filter_map(|(old, new)| Some((&old.name, old.conflict(new)?))).collect();
        // A new first line moves the others.
        let start = reader.valid_end.0;
        if let Some(position) = position.filter(|position| position.start == start) {
            reader.skip_to(position.valid_end)?;
        }
        while let Some((game, line)) = reader.game()? {
            if game.number.is_none_or(|number| {
                number > self.ledger.tally.settings().games || !self.ledger.tally.has(number)
            }) {
                if let Some(difference) = game.players.iter().find_map(|name| replaced.get(name)) {
                    return Err(mismatch(difference.clone()));
                }
                self.ledger.tally.add(&game).map_err(|problem| reader.damaged(problem))?;
                self.ledger.append(&writer::terminated(line))?;
            }
        }
        Ok(Some(Position { valid_end: reader.valid_end, start }))
    }

    /// Removes the shards' files, now that the journal has every game and no process uses them.
    /// The logs stay if there were fouls, for which a node may be to blame.
    pub(crate) fn finish(mut self) -> Result<Standings, JournalError> {
        self.ledger.close()?;
        self.ledger.writer.sync()?;
        let standings = self.ledger.tally.standings();
        let had_fouls = standings.players.iter().any(|row| row.fouls > 0);
        for file in self.folder.files(if had_fouls { &["jsonl", "id"] } else { &["jsonl", "id", "log"] })? {
            fs::remove_file(&file).map_err(JournalError::io(&file))?;
        }
        // The folder stays if anything is left in it.
        let _ = fs::remove_dir(&self.folder.path);
        Ok(standings)
    }
}

fn refuse_to_drop_games_of(shard: &Path, games: u64) -> Result<(), JournalError> {
    let mut reader = Reader::open(shard)?;
    if reader.settings.as_ref().is_none_or(|settings| settings.games <= games) {
        return Ok(());
    }
    let mut last_game = 0;
    while let Some((game, _)) = reader.game()? {
        last_game = last_game.max(game.number.unwrap_or(0));
    }
    refuse_to_drop_games(last_game, games)
        .map_err(|difference| JournalError::Mismatch { path: shard.into(), difference })
}

impl Config<'_> {
    /// As [`run`](Self::run), up to the first game, for a tournament that other processes will play.
    fn open_for_tasks(mut self, journal: &Path) -> Result<Ledger, TournamentError> {
        let mut opened = self.open(journal)?;
        if opened.tally.is_none() {
            let cores = Cores::new(self.workers.threads(), None);
            let children = self.start_children(&self.launcher(journal)?, &cores, &mut opened)?;
            all_at_once(children.into_iter().flatten(), drop);
        }
        self.begin(opened)
    }
}

impl Tournament<'_, AnyGame> {
    /// Plays one shard of [`Shards`].
    pub(crate) fn run_shard(self, folder: &ShardFolder, shard: u64) -> Result<Standings, TournamentError> {
        let journal = folder.journal(shard);
        let seed = Reader::open(&journal)?.settings.map(|settings| settings.seed);
        // Two processes must not write one log.
        let logs = self.0.logs.as_ref().map(|logs| logs.join(format!("shard-{shard}")));
        // The other shards' logs show their players' hands.
        let sandbox = self.0.logs.iter().fold(self.0.sandbox.clone(), Sandbox::hide);
        Config { seed, shard: [shard, folder.shards], is_task: true, logs, sandbox, ..self.0 }.run(&journal)
    }
}
