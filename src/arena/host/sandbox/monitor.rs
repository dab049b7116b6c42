//! Watching the sandboxes' memory and processes, from one thread.
//!
//! A limit on address space would stop Java and Node, which reserve far more than they use, and a user cannot count
//! on having a control group. So the host adds up what each sandbox's own `/proc` reports.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex, OnceLock, Weak};
use std::thread;
use std::time::{Duration, Instant};

use crate::sync::lock;

/// The folders in which a player can write.
pub(super) const SCRATCH: [&str; 2] = ["/tmp", "/dev/shm"];
pub(super) const SCRATCH_BYTES: u64 = 64 << 20;
const MAX_PROCESSES: u64 = 64;
const MAX_THREADS: u64 = 1024;
const INTERVAL: Duration = Duration::from_millis(50);
/// After a look at every sandbox the monitor rests this many times as long, so that its cost does not grow with their number.
const REST: u32 = 40;
/// It looks at once if the whole machine has gained this many kibibytes, or this many threads.
const GROWTH: [u64; 2] = [128 << 10, MAX_PROCESSES];

/// The monitor's thread runs for as long as this is not empty.
static SANDBOXES: Mutex<Vec<Weak<Watched>>> = Mutex::new(Vec::new());

pub(super) struct Watched {
    pub(super) root: PathBuf,
    pub(super) memory: u64,
    /// The scratch folders that have no size of their own, each with its limit.
    pub(super) folders: Vec<(PathBuf, u64)>,
    pub(super) excess: OnceLock<String>,
    pub(super) stop: Sender<()>,
}

/// Watches a sandbox until it is dropped, and stops it if it passes a limit.
pub(super) fn watch(sandbox: &Arc<Watched>) -> io::Result<()> {
    if read(&sandbox.root.join("proc/1/status")).is_empty() {
        return Err(io::Error::other("its processes cannot be watched through /proc"));
    }
    let mut sandboxes = lock(&SANDBOXES);
    if sandboxes.is_empty() {
        thread::Builder::new().spawn(watch_all)?;
    }
    sandboxes.push(Arc::downgrade(sandbox));
    Ok(())
}

fn watch_all() {
    let (mut next_look, mut least_load) = (Instant::now(), machine_load());
    loop {
        thread::sleep(INTERVAL);
        let (began, load) = (Instant::now(), machine_load());
        least_load = [0, 1].map(|kind| least_load[kind].min(load[kind]));
        if began < next_look && (0..2).all(|kind| load[kind] < least_load[kind] + GROWTH[kind]) {
            continue;
        }
        let mut sandboxes = lock(&SANDBOXES);
        sandboxes.retain(|sandbox| sandbox.strong_count() > 0);
        if sandboxes.is_empty() {
            return;
        }
        let living: Vec<_> = sandboxes.iter().filter_map(Weak::upgrade).collect();
        drop(sandboxes);
        for sandbox in &living {
            if let Some(limit) = sandbox.passed_limit() {
                sandbox.excess.get_or_init(|| format!("it was stopped for passing the limit of {limit}"));
                let _ = sandbox.stop.send(());
            }
        }
        // A look can also be long because the host was suspended, so the rest has a cap.
        let rest = (REST * began.elapsed()).min(INTERVAL * living.len() as u32 / 8);
        (next_look, least_load) = (Instant::now() + rest, load);
    }
}

/// The kibibytes and the threads that are in use on the whole machine.
fn machine_load() -> [u64; 2] {
    let threads =
        read(Path::new("/proc/loadavg")).split(['/', ' ']).nth(4).and_then(|count| count.parse().ok());
    [sum(&read(Path::new("/proc/meminfo")), &["AnonPages", "Shmem"]), threads.unwrap_or(0)]
}

impl Watched {
    fn passed_limit(&self) -> Option<String> {
        let (mut count, mut threads, mut kibibytes) = (0, 0, 0);
        let entries = fs::read_dir(self.root.join("proc")).into_iter().flatten().flatten();
        // Process 1 is bwrap's own.
        let is_players = |name: &[u8]| name[0].is_ascii_digit() && name != b"1";
        for entry in entries.filter(|entry| is_players(entry.file_name().as_encoded_bytes())) {
            let status = read(&entry.path().join("status"));
            (count, threads) = (count + 1, threads + sum(&status, &["Threads"]));
            kibibytes += sum(&status, &["RssAnon", "RssShmem", "VmSwap"]);
            match () {
                () if count > MAX_PROCESSES => return Some(format!("{MAX_PROCESSES} processes")),
                () if threads > MAX_THREADS => return Some(format!("{MAX_THREADS} threads")),
                () if kibibytes > self.memory >> 10 => {
                    return Some(format!("{} MiB of memory", self.memory >> 20));
                }
                () => {}
            }
        }
        let inside = |folder: &Path| self.root.join(folder.strip_prefix("/").unwrap_or(folder));
        let (folder, limit) =
            self.folders.iter().find(|(folder, limit)| bytes_in(&inside(folder)) > *limit)?;
        Some(format!("{} MiB in {}", limit >> 20, folder.display()))
    }
}

#[cfg(unix)]
fn bytes_in(file_system: &Path) -> u64 {
    rustix::fs::statvfs(file_system).map_or(0, |sizes| (sizes.f_blocks - sizes.f_bfree) * sizes.f_frsize)
}

#[cfg(not(unix))]
fn bytes_in(_: &Path) -> u64 {
    0
}

/// A file of `/proc`, or nothing if its process has ended.
fn read(path: &Path) -> String {
    let mut bytes = Vec::with_capacity(4096);
    let _ = File::open(path).and_then(|mut file| file.read_to_end(&mut bytes));
    // A process chooses its own name, which need not be UTF-8.
    String::from_utf8_lossy(&bytes).into_owned()
}

fn sum(status: &str, keys: &[&str]) -> u64 {
    let fields = status.lines().filter_map(|line| line.split_once(':')).filter(|(key, _)| keys.contains(key));
    fields.filter_map(|(_, value)| value.split_whitespace().next()?.parse::<u64>().ok()).sum()
}
