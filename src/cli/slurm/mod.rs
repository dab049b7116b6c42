//! `tournament --slurm`: a job array with a task for each shard.
//!
//! A task repeats the user's own command line, and learns its shard from the environment.

mod commands;

use std::ffi::OsString;
use std::path::Path;
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use super::context::note;
use super::{Error, shell};
use crate::arena::{ShardFolder, Shards, Standings, TournamentConfig};
use crate::{dice, text};

const SHARD_VARIABLE: &str = "TABLETOP_SLURM_SHARD";
const PREFIX_FILE: &str = "job.id";
const GATHER_INTERVAL: Duration = Duration::from_secs(1);
/// The pause between calls of `squeue` grows to this, since each one loads the cluster's controller.
const MAX_QUEUE_INTERVAL: Duration = Duration::from_secs(30);
/// How many calls of `squeue` in a row may fail, as while the controller restarts.
const MAX_QUEUE_FAILURES: u32 = 5;

pub(super) fn run(
    config: TournamentConfig<'_>,
    journal: &Path,
    shards: u64,
    sbatch: &[String],
) -> Result<Standings, Error> {
    let number_in = |variable| env::var(variable).ok()?.parse::<u64>().ok();
    if let Some(shard) = number_in(SHARD_VARIABLE) {
        // Not every cluster keeps a task to the cores that it was given.
        let workers = config
            .workers
            .at_most(number_in("SLURM_CPUS_ON_NODE").map_or(usize::MAX, |cores| cores as usize));
        return Ok(
            TournamentConfig { workers, ..config }.run_shard(&ShardFolder::beside(journal, shards), shard)?
        );
    }
    let (workers, games) = (config.workers, config.games);
    refuse_to_change_a_running_job(&ShardFolder::beside(journal, shards), games)?;
    let shards = Shards::open(config, journal, shards)?;
    let prefix = job_name_prefix(&shards.folder)?;
    let mut job = Job { name: job_name(&prefix, &shards.folder, games), prefix, games, shards };
    job.submit(sbatch)?;
    job.wait(&|games| workers.report(games))?;
    if job.shards.is_finished() { Ok(job.shards.finish()?) } else { Err(job.unfinished()) }
}

fn job_name(prefix: &str, folder: &ShardFolder, games: u64) -> String {
    format!("{prefix}{}-{games}", folder.shards)
}

/// Tasks that are queued or running keep the shards and the games of the command that submitted them.
fn refuse_to_change_a_running_job(folder: &ShardFolder, games: u64) -> Result<(), Error> {
    let Some(prefix) = earlier_prefix(folder) else { return Ok(()) };
    let mut names = commands::tasks(&prefix)?.into_iter().map(|task| task.job_name);
    let Some(other) = names.find(|name| *name != job_name(&prefix, folder, games)) else { return Ok(()) };
    let options = other[prefix.len()..].replace('-', " --games ");
    Err(Error::failed(format!(
        "this tournament has tasks queued or running; give --slurm {options}, or first run `scancel --name {other}`"
    )))
}

fn earlier_prefix(folder: &ShardFolder) -> Option<String> {
    fs::read_to_string(folder.path.join(PREFIX_FILE)).ok().filter(|prefix| !prefix.is_empty())
}

/// The start of the name of every job of this tournament. Everybody can see that, so it does not come from the seed.
fn job_name_prefix(folder: &ShardFolder) -> Result<String, Error> {
    let file = folder.path.join(PREFIX_FILE);
    if let Some(prefix) = earlier_prefix(folder) {
        return Ok(prefix);
    }
    let prefix = format!("tabletop-{:014x}-", dice::fresh_seed()?);
    fs::write(&file, &prefix).map_err(|error| Error::in_file(&file, error))?;
    Ok(prefix)
}

/// The script of a task.
fn script() -> Result<String, Error> {
    let quote = |word: OsString| {
        let not_utf8 =
            || Error::usage(format!("--slurm needs paths and arguments in UTF-8, and {word:?} is not"));
        word.to_str().map(shell::quote).ok_or_else(not_utf8)
    };
    let words = std::iter::once(env::current_exe()?.into()).chain(env::args_os().skip(1));
    let command = words.map(quote).collect::<Result<Vec<_>, _>>()?.join(" ");
    let folder = quote(env::current_dir()?.into())?;
    Ok(format!(
        "#!/bin/sh\ncd {folder} || exit\nexport {SHARD_VARIABLE}=\"$SLURM_ARRAY_TASK_ID\"\nexec {command} >/dev/null\n"
    ))
}

struct Job {
    shards: Shards,
    prefix: String,
    name: String,
    games: u64,
}

impl Job {
    /// Submits the shards that are unfinished, and neither queued nor running.
    fn submit(&mut self, options: &[String]) -> Result<(), Error> {
        let (tasks, name) = (commands::tasks(&self.prefix)?, &self.name);
        self.shards.gather()?;
        let mut wanted = self.shards.unfinished();
        wanted.retain(|&shard| tasks.iter().all(|task| task.index != shard));
        if !tasks.is_empty() {
            note(&format!("tasks still queued or running: {}", tasks.len()));
        }
        if !wanted.is_empty() {
            wanted.iter().try_for_each(|&shard| self.shards.prepare(shard))?;
            let (folder, array) = (&self.shards.folder, commands::ranges(&wanted));
            // Of two options, `sbatch` takes the later.
            let mut arguments = vec!["--requeue".to_owned()];
            arguments.extend_from_slice(options);
            arguments.extend([
                format!("--job-name={name}"),
                format!("--array={array}"),
                format!("--chdir={}", std::path::absolute(&folder.path)?.display()),
                format!("--output={}", folder.name("%a", "log")),
                "--open-mode=append".into(),
            ]);
            if folder.shards > 1000 {
                note("warning: more than 1,000 shards need a MaxArraySize above Slurm's default");
            }
            note(&format!("submitted shards {array} as job {}", commands::submit(&arguments, &script()?)?));
        }
        if !self.shards.is_finished() {
            note(&format!("Ctrl-C leaves the tasks running; to end them: scancel --name {name}"));
        }
        Ok(())
    }

    /// Gathers the shards' games until no task is left.
    fn wait(&mut self, report: &dyn Fn(u64)) -> Result<(), Error> {
        let (began, mut next_look) = (Instant::now(), Instant::now());
        let (mut reported, mut failures, mut told) = (0, 0, None);
        loop {
            // The queue is read before the files, so that no task's last games are missed.
            let mut counts = None;
            if Instant::now() >= next_look {
                next_look = Instant::now() + (began.elapsed() / 10).min(MAX_QUEUE_INTERVAL);
                match commands::tasks(&self.prefix) {
                    Ok(tasks) => {
                        let pending = tasks.iter().filter(|task| task.is_pending).count();
                        (counts, failures) = (Some([tasks.len() - pending, pending]), 0);
                    }
                    Err(error) if failures == MAX_QUEUE_FAILURES => return Err(error),
                    Err(_) => failures += 1,
                }
            }
            self.shards.gather()?;
            report(self.shards.games() - std::mem::replace(&mut reported, self.shards.games()));
            match counts {
                Some([0, 0]) => return Ok(()),
                Some([running, pending]) if told != Some((counts, 20 * reported / self.games)) => {
                    note(&format!(
                        "{reported} of {} games; tasks: {running} running, {pending} pending",
                        self.games
                    ));
                    told = Some((counts, 20 * reported / self.games));
                }
                _ => {}
            }
            thread::sleep(GATHER_INTERVAL);
        }
    }

    fn unfinished(&self) -> Error {
        let (shards, folder) = (self.shards.unfinished(), &self.shards.folder);
        let log = folder.path.join(folder.name(shards[0], "log"));
        let content = fs::read(&log).unwrap_or_default();
        let last = String::from_utf8_lossy(&content).lines().last().map(|line| text::shorten(line, 600));
        let last = last.map(|line| format!(". {} ends: {line}", log.display())).unwrap_or_default();
        Error::failed(format!(
            "shards {} are unfinished, and their tasks have ended; repeat the command to submit those again{last}",
            commands::ranges(&shards)
        ))
    }
}
