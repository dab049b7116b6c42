//! Finding a tournament's tasks again, in whichever command and on whichever cluster they were submitted.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use super::commands::{self, Task};
use crate::arena::{ShardFolder, shell};
use crate::cli::Error;
use crate::{dice, text};

pub(super) struct Queue {
    /// Holds the prefix, and then a line for each cluster.
    file: PathBuf,
    /// The start of the name of every job of this tournament. Everybody can see that, so it does not come from the seed.
    pub(super) prefix: String,
    /// Where `squeue` must look besides the default cluster.
    clusters: BTreeSet<String>,
}

impl Queue {
    pub(super) fn open(folder: &ShardFolder, sbatch: &[String]) -> Result<Self, Error> {
        let file = folder.path.join("job.id");
        let stored = fs::read_to_string(&file).unwrap_or_default();
        let mut lines = stored.lines().map(String::from);
        let fresh = || dice::fresh_seed().map(|seed| format!("tabletop-{seed:014x}-"));
        let prefix = lines.next().map_or_else(fresh, Ok)?;
        let asked_for = commands::option(sbatch, ["--clusters", "-M", "SBATCH_CLUSTERS"]);
        Ok(Self { file, prefix, clusters: lines.chain(asked_for).collect() })
    }

    pub(super) fn has_been_used(&self) -> bool {
        self.file.exists()
    }

    /// Submits a script, and gives the job's number.
    pub(super) fn submit(&mut self, arguments: &[String], script: &str) -> Result<String, Error> {
        // Saving first too keeps track of a job that Slurm accepts just as this command is ended.
        self.save()?;
        let (job, cluster) = commands::submit(arguments, script)?;
        self.clusters.extend(cluster);
        self.save()?;
        Ok(job)
    }

    fn save(&self) -> Result<(), Error> {
        let lines = text::joined(std::iter::once(&self.prefix).chain(&self.clusters), "\n");
        fs::write(&self.file, lines).map_err(|error| Error::in_file(&self.file, error))
    }

    /// The tasks that are queued or running.
    pub(super) fn tasks(&self) -> Result<Vec<Task>, Error> {
        let mut tasks = commands::tasks(&self.prefix, None)?;
        for clusters in &self.clusters {
            tasks.extend(commands::tasks(&self.prefix, Some(clusters))?);
        }
        // The default cluster may also have been asked by its name.
        tasks.sort();
        tasks.dedup_by(|a, b| (&a.job_name, a.index) == (&b.job_name, b.index));
        Ok(tasks)
    }

    /// The shell command that ends a job.
    pub(super) fn scancel(&self, job_name: &str) -> String {
        let names: BTreeSet<&str> = self.clusters.iter().flat_map(|clusters| clusters.split(',')).collect();
        let on = |cluster| format!("scancel --name {job_name} --clusters {}", shell::quote(cluster));
        let commands = text::joined(names.into_iter().map(on), "; ");
        if commands.is_empty() { format!("scancel --name {job_name}") } else { commands }
    }
}
