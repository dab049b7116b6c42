//! Keeping a journal's digests in step with the folders of its entrants.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

use super::Config;
use crate::arena::JournalError;
use crate::arena::journal::Settings;
use crate::arena::journal::digest::{Digest, Files};
use crate::arena::journal::writer::Writer;
use crate::player::PlayerKind;
use crate::text;

struct Submission {
    folder: PathBuf,
    /// As they were before this run started the player.
    files: Files,
    can_write: bool,
}

pub(super) struct Submissions {
    by_name: BTreeMap<String, Submission>,
    /// The journal's first line, once it has been written.
    settings: Option<Settings>,
    games: u64,
}

impl Submissions {
    pub(super) fn read(config: &Config<'_>) -> Self {
        let mut by_name = BTreeMap::new();
        for entrant in &config.entrants {
            let can_write = !config.sandboxed.unwrap_or_default().covers(entrant);
            // A task cannot tell a change from what the other tasks' players write, so the command that gathers them looks.
            if let PlayerKind::Exec(_, Some(folder)) = &entrant.kind
                && !(can_write && config.is_task)
            {
                let files = Files::read(folder, &Files::default());
                by_name.insert(entrant.name.clone(), Submission { folder: folder.clone(), files, can_write });
            }
        }
        Self { by_name, settings: None, games: 0 }
    }

    /// Gives each submission its digest, or else names those that have changed since they `played`.
    pub(super) fn enter(&self, settings: &mut Settings, played: &HashSet<String>) -> Result<(), String> {
        let mut changes = Vec::new();
        for player in &mut settings.players {
            let Some(Submission { files, .. }) = self.by_name.get(&player.name) else { continue };
            match player.digest.as_mut().map(|digest| (digest.change(files), digest)) {
                Some((None, digest)) => digest.excuse(files, files, false),
                Some((Some(change), _)) if played.contains(&player.name) => {
                    changes.push(format!("{} ({change})", text::excerpt(&player.name)));
                }
                _ => player.digest = Some(Digest::of(files)),
            }
        }
        let changes = text::shorten(&text::joined(changes, ", "), 1000);
        if changes.is_empty() { Ok(()) } else { Err(format!("it has games of another version of {changes}")) }
    }

    pub(super) fn begin(&mut self, settings: &Settings, writer: &mut Writer) -> Result<(), JournalError> {
        self.settings = Some(settings.clone());
        self.excuse(writer, true)
    }

    /// Looks after the 1st game, the 10th and so on, so that a run which is killed has seen what its players write.
    pub(super) fn count_game(&mut self, writer: &mut Writer) -> Result<(), JournalError> {
        self.games += 1;
        if self.games == 10u64.pow(self.games.ilog10()) { self.excuse(writer, true) } else { Ok(()) }
    }

    /// The players must have ended.
    pub(super) fn end(&mut self, writer: &mut Writer) -> Result<(), JournalError> {
        self.excuse(writer, false)
    }

    fn excuse(&mut self, writer: &mut Writer, is_running: bool) -> Result<(), JournalError> {
        let Some(settings) = &mut self.settings else { return Ok(()) };
        let earlier = settings.clone();
        for player in &mut settings.players {
            if let (Some(digest), Some(Submission { folder, files, can_write: true })) =
                (&mut player.digest, self.by_name.get(&player.name))
            {
                digest.excuse(files, &Files::read(folder, files), is_running);
            }
        }
        if *settings == earlier { Ok(()) } else { writer.replace_settings(settings) }
    }
}
