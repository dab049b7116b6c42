//! Keeping a journal's digests in step with the folders of its entrants.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::Config;
use crate::arena::JournalError;
use crate::arena::host::submission::Submission;
use crate::arena::journal::Settings;
use crate::arena::journal::digest::{Digest, Files};
use crate::arena::journal::writer::Writer;
use crate::text;

/// The least time between two looks at the folders. After a long look the host rests `REST` times as long.
const INTERVAL: Duration = Duration::from_millis(50);
const REST: u32 = 40;

struct Watched {
    folder: PathBuf,
    /// As they were before this run started the player.
    files: Files,
    can_write: bool,
}

pub(super) struct Digests {
    by_name: BTreeMap<String, Watched>,
    /// The journal's first line, once it has been written.
    settings: Option<Settings>,
    next_look: Instant,
}

impl Digests {
    pub(super) fn read(config: &Config<'_>) -> Self {
        let mut by_name = BTreeMap::new();
        for entrant in &config.entrants {
            let Some(Submission { source, folder, .. }) = config.submissions.get(&entrant.name) else {
                continue;
            };
            let can_write = !config.is_sandboxed(entrant) && source == folder;
            // A task cannot tell a change from what the other tasks' players write, so the command that gathers them looks.
            if !(can_write && config.is_task) {
                let files = Files::read(source, &Files::default());
                by_name.insert(entrant.name.clone(), Watched { folder: source.clone(), files, can_write });
            }
        }
        Self { by_name, settings: None, next_look: Instant::now() }
    }

    /// Gives each submission its digest, or else names those that have changed since they `played`.
    pub(super) fn enter(&self, settings: &mut Settings, played: &HashSet<String>) -> Result<(), String> {
        let mut changes = Vec::new();
        for player in &mut settings.players {
            let Some(Watched { files, .. }) = self.by_name.get(&player.name) else { continue };
            match player.digest.as_mut().map(|digest| (digest.change(files), digest)) {
                Some((None, digest)) => digest.excuse(files, files, false),
                Some((Some(change), _)) if played.contains(&player.name) => {
                    changes.push(format!("{} ({change})", text::excerpt(&player.name)));
                }
                _ => player.digest = Some(Digest::of(files)),
            }
        }
        if changes.is_empty() { Ok(()) } else { Err(text::shorten(&text::joined(changes, ", "), 1000)) }
    }

    pub(super) fn begin(&mut self, settings: &Settings, writer: &mut Writer) -> Result<(), JournalError> {
        self.settings = Some(settings.clone());
        self.look(writer, true)
    }

    /// Looks often, so that a change stops the run at once, and a run that is killed has seen what its players write.
    pub(super) fn watch(&mut self, writer: &mut Writer) -> Result<(), JournalError> {
        let began = Instant::now();
        if began >= self.next_look {
            self.look(writer, true)?;
            self.next_look = Instant::now() + INTERVAL.max(REST * began.elapsed());
        }
        Ok(())
    }

    /// The players must have ended.
    pub(super) fn end(&mut self, writer: &mut Writer) -> Result<(), JournalError> {
        self.look(writer, false)
    }

    /// Takes a change in a folder for the player's own writing if it can write there, and otherwise for a new version.
    fn look(&mut self, writer: &mut Writer, is_running: bool) -> Result<(), JournalError> {
        let Some(settings) = &mut self.settings else { return Ok(()) };
        let mut has_changed = false;
        for player in &mut settings.players {
            let (Some(digest), Some(Watched { folder, files, can_write })) =
                (&mut player.digest, self.by_name.get(&player.name))
            else {
                continue;
            };
            let (name, now, earlier) =
                (text::excerpt(&player.name), Files::read(folder, files), digest.clone());
            if *can_write {
                digest.excuse(files, &now, is_running);
            } else if let Some(change) = digest.change(&now) {
                let (path, changes) = (writer.path.clone(), format!("{name} ({change})"));
                return Err(JournalError::Resubmitted { path, changes });
            }
            for file in digest.excused_since(&earlier).map(text::excerpt) {
                writer.news.tell(&format!(
                    "warning: {name} seems to write {file}, which no longer counts as its code"
                ));
            }
            has_changed |= *digest != earlier;
        }
        if has_changed { writer.replace_settings(settings) } else { Ok(()) }
    }
}
