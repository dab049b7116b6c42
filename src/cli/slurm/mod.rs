//! `tournament --slurm`: a job array with a task for each shard.
//!
//! A task repeats the user's own command line, and learns its shard from the environment.

mod commands;
mod queue;

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::Path;
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use self::commands::Task;
use self::queue::Queue;
use super::Error;
use super::progress::note;
use crate::analysis::Workers;
use crate::arena::{ShardFolder, Shards, Standings, Tournament, shell};
use crate::erased::AnyGame;
use crate::text;

const SHARD_VARIABLE: &str = "TABLETOP_SLURM_SHARD";
const GATHER_INTERVAL: Duration = Duration::from_secs(1);
/// The pause between calls of `squeue` grows to this, since each one loads the cluster's controller.
const MAX_QUEUE_INTERVAL: Duration = Duration::from_secs(30);
/// A new job has a general reason for pending, such as `PartitionConfig`, until the scheduler has looked at it.
const FIRST_SCHEDULING: Duration = Duration::from_secs(5);
/// How many calls of `squeue` in a row may fail, as while the controller restarts.
const MAX_QUEUE_FAILURES: u32 = 5;

pub(super) fn run<'a>(
    tournament: Tournament<'a, AnyGame>,
    games: u64,
    workers: Workers<'a>,
    journal: &Path,
    shards: u64,
    sbatch: &[String],
) -> Result<Standings, Error> {
    let number_in = |variable| env::var(variable).ok()?.parse::<u64>().ok();
    if let Some(shard) = number_in(SHARD_VARIABLE) {
        // Not every cluster keeps a task to the cores that it was given.
        let workers =
            workers.at_most(number_in("SLURM_CPUS_ON_NODE").map_or(usize::MAX, |cores| cores as usize));
        return Ok(tournament.workers(workers).run_shard(&ShardFolder::beside(journal, shards), shard)?);
    }
    let folder = ShardFolder::beside(journal, shards);
    let queue = Queue::open(&folder, sbatch)?;
    let name = format!("{}{shards}-{games}", queue.prefix);
    refuse_to_change_a_running_job(&queue, &name)?;
    let mut job =
        Job { shards: Shards::open(tournament.workers(workers), journal, shards)?, queue, name, games };
    job.submit(sbatch)?;
    job.wait(&|games| workers.report(games))?;
    if !job.shards.is_finished() {
        return Err(job.unfinished());
    }
    let standings = job.shards.finish()?;
    if folder.path.exists() {
        note(&format!("there were fouls, so the tasks' logs stay in {}", folder.path.display()));
    }
    Ok(standings)
}

/// Tasks that are queued or running keep the shards and the games of the command that submitted them.
fn refuse_to_change_a_running_job(queue: &Queue, name: &str) -> Result<(), Error> {
    let tasks = if queue.has_been_used() { queue.tasks()? } else { Vec::new() };
    let Some(other) = tasks.iter().map(|task| &task.job_name).find(|other| *other != name) else {
        return Ok(());
    };
    let options = other[queue.prefix.len()..].replace('-', " --games ");
    Err(Error::failed(format!(
        "this tournament has tasks queued or running; give --slurm {options}, or first run `{}`",
        queue.scancel(other)
    )))
}

/// The script of a task.
fn script(shards: &ShardFolder) -> Result<String, Error> {
    let quote = |word: OsString| {
        let not_utf8 =
            || Error::usage(format!("--slurm needs paths and arguments in UTF-8, and {word:?} is not"));
        word.to_str().map(shell::quote).ok_or_else(not_utf8)
    };
    let words = std::iter::once(env::current_exe()?.into()).chain(env::args_os().skip(1));
    let command = words.map(quote).collect::<Result<Vec<_>, _>>()?.join(" ");
    let folder = quote(env::current_dir()?.into())?;
    let log = shards.name("$SLURM_ARRAY_TASK_ID", "log");
    let log = format!("{}/\"{log}\"", quote(shards.path.clone().into())?);
    Ok(format!(
        "#!/bin/sh\ncd {folder} || exit\nexport {SHARD_VARIABLE}=\"$SLURM_ARRAY_TASK_ID\"\nexec {command} >/dev/null 2>>{log}\n"
    ))
}

/// Why tasks are pending, in Slurm's words.
fn reasons(tasks: &[Task]) -> String {
    let reasons: BTreeSet<_> = tasks.iter().filter_map(|task| task.pending.as_deref()).collect();
    text::joined(reasons.into_iter().filter(|&reason| reason != "None"), ", ")
}

struct Job {
    shards: Shards,
    queue: Queue,
    name: String,
    games: u64,
}

impl Job {
    /// Submits the shards that are unfinished, and neither queued nor running.
    fn submit(&mut self, options: &[String]) -> Result<(), Error> {
        let (tasks, name) = (self.queue.tasks()?, &self.name);
        self.shards.gather()?;
        let mut wanted = self.shards.unfinished();
        wanted.retain(|&shard| tasks.iter().all(|task| task.index != shard));
        if !tasks.is_empty() {
            note(&format!("tasks still queued or running: {}", tasks.len()));
        }
        if !wanted.is_empty() {
            wanted.iter().try_for_each(|&shard| self.shards.prepare(shard))?;
            let (folder, array) = (&self.shards.folder, commands::ranges(&wanted));
            let path = std::path::absolute(&folder.path)?.display().to_string();
            let asked_for =
                commands::option(options, ["--array", "-a", "SBATCH_ARRAY_INX"]).unwrap_or_default();
            let throttle = asked_for.find('%').map_or("", |start| &asked_for[start..]);
            // Of two options, `sbatch` takes the later.
            let mut arguments = vec!["--requeue".to_owned()];
            arguments.extend_from_slice(options);
            arguments.extend([
                format!("--job-name={name}"),
                format!("--array={array}{throttle}"),
                format!("--chdir={path}"),
                format!("--output={}", commands::output(&path, &folder.name("%a", "log"))),
                "--open-mode=append".into(),
            ]);
            if folder.shards > 1000 {
                note("warning: more than 1,000 shards need a MaxArraySize above Slurm's default");
            }
            let job = self.queue.submit(&arguments, &script(folder)?)?;
            note(&format!("submitted shards {array} as job {job}"));
        }
        if !self.shards.is_finished() {
            note(&format!("Ctrl-C leaves the tasks running; to end them: {}", self.queue.scancel(name)));
        }
        Ok(())
    }

    /// Gathers the shards' games until no task is left.
    fn wait(&mut self, report: &dyn Fn(u64)) -> Result<(), Error> {
        let (began, mut next_look) = (Instant::now(), Instant::now());
        let (mut reported, mut failures, mut told) = (0, 0, None);
        loop {
            // The queue is read before the files, so that no task's last games are missed.
            let mut tasks = None;
            if Instant::now() >= next_look {
                next_look = Instant::now() + (began.elapsed() / 10).min(MAX_QUEUE_INTERVAL);
                match self.queue.tasks() {
                    Ok(found) => (tasks, failures) = (Some(found), 0),
                    Err(error) if failures == MAX_QUEUE_FAILURES => return Err(error),
                    Err(_) => failures += 1,
                }
            }
            self.shards.gather()?;
            report(self.shards.games() - std::mem::replace(&mut reported, self.shards.games()));
            if let Some(tasks) = tasks {
                if tasks.is_empty() {
                    return Ok(());
                }
                let reasons = reasons(&tasks);
                if began.elapsed() > FIRST_SCHEDULING && tasks.iter().all(Task::is_pending_for_good) {
                    return Err(Error::failed(format!(
                        "Slurm cannot start the tasks as they were submitted ({reasons}); run `{}`, and repeat the command with other --sbatch arguments",
                        self.queue.scancel(&self.name)
                    )));
                }
                let pending = tasks.iter().filter(|task| task.pending.is_some()).count();
                let why = if reasons.is_empty() { reasons } else { format!(" ({reasons})") };
                let state = format!("{} running, {pending} pending{why}", tasks.len() - pending);
                let news = Some((state.clone(), 20 * reported / self.games));
                if told != news {
                    note(&format!("{reported} of {} games; tasks: {state}", self.games));
                    told = news;
                }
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
