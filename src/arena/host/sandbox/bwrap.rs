//! Starting a sandbox with whichever bubblewrap the machine has.

use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, OnceLock, mpsc};
use std::{env, fs, thread};

use serde::Deserialize;

use super::monitor::{self, SCRATCH, SCRATCH_BYTES, Watched};
use super::mounts::Mounts;
use super::own_folder::{self, ORIGINAL};
use super::{Sandbox, Writes, python};
use crate::text;

const ISOLATION: &str = "--unshare-user --unshare-pid --unshare-net --unshare-ipc --unshare-uts --unshare-cgroup-try \
    --cap-drop ALL --new-session --die-with-parent --hostname localhost --proc /proc --dev /dev";
/// Bubblewrap has these from versions 0.8 and 0.7, and never when it is setuid.
const NEWER_OPTIONS: [&str; 2] = ["--disable-userns", "--size"];
/// The kernel's limit on threads, which holds between the monitor's looks. It does not bind root.
const KERNEL_THREAD_LIMIT: u64 = 2048;

/// Bubblewrap reports its child on descriptor 3, and takes the content of two files from 4 and 5. The second
/// shows two cores, since a pool of processes with one for each of a large machine's would pass the limit.
const OUTER_SCRIPT: &str = r#"exec "$@" 3>&1 4<<HOSTS 5<<CORES
127.0.0.1 localhost
::1 localhost
HOSTS
0-1
CORES
"#;
const DESCRIPTORS: &str =
    "--info-fd 3 --ro-bind-data 4 /etc/hosts --ro-bind-data 5 /sys/devices/system/cpu/online";
/// Says that the sandbox is ready, and runs the player only once the host has answered. A host that
/// was killed before `--die-with-parent` took effect therefore leaves no player behind.
const INNER_SCRIPT: &str = r#"printf '\0' && read -r _ && exec sh -c "$0""#;

const APPARMOR_REMEDY: &str = "AppArmor is probably to blame, as on Ubuntu 24.04. As root, put \
    `abi <abi/4.0>, profile bwrap /usr/bin/bwrap flags=(unconfined) { userns, }` in /etc/apparmor.d/bwrap and run \
    `apparmor_parser -r /etc/apparmor.d/bwrap`, or else run `sysctl kernel.apparmor_restrict_unprivileged_userns=0`";

/// What all the sandboxes of a run share.
#[derive(Clone)]
pub(crate) struct Bubblewrap {
    program: PathBuf,
    /// Those of [`NEWER_OPTIONS`] that it accepts.
    options: Vec<&'static str>,
    sandbox: Sandbox,
    /// The folders of the host's `PATH`.
    path: Vec<PathBuf>,
}

impl Bubblewrap {
    /// Finds bubblewrap, and sees an empty sandbox work.
    pub(crate) fn try_out(sandbox: &Sandbox) -> io::Result<Self> {
        let mut this = Self::find(sandbox.clone()).map_err(cannot_set_up)?;
        loop {
            let error = match this.around(Path::new("/usr"), Writes::Refused)?.spawn(":") {
                Ok((mut child, _watch)) => return child.wait().map(|_| this),
                Err(error) => error,
            };
            let complaint = error.to_string();
            let refused = this.options.iter().position(|option| complaint.contains(option));
            this.options.remove(refused.ok_or(error)?);
        }
    }

    fn find(mut sandbox: Sandbox) -> io::Result<Self> {
        if !cfg!(target_os = "linux") {
            return Err(io::Error::other("it needs Linux"));
        }
        let mut path: Vec<_> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
        path.retain(|folder| folder.is_absolute());
        let program = path.iter().map(|folder| folder.join("bwrap")).find(|file| file.is_file());
        let program =
            program.ok_or_else(|| io::Error::other("there is no `bwrap` on the PATH; install bubblewrap"))?;
        let installations = python::installations(&mut path, &sandbox.readable);
        sandbox.readable.extend(installations);
        // The host's own output may show a seed or a hand.
        let outputs = ["/proc/self/fd/1", "/proc/self/fd/2"].into_iter().flat_map(fs::canonicalize);
        sandbox.hidden.extend(outputs.filter(|output| output.is_file()));
        Ok(Self { program, options: NEWER_OPTIONS.into(), sandbox, path })
    }

    /// The sandbox of a player whose own folder this is.
    pub(crate) fn around(&self, folder: &Path, writes: Writes) -> io::Result<Confinement> {
        let plan = || -> io::Result<_> {
            let folder = fs::canonicalize(folder)?;
            let mut mounts = Mounts::new(&folder, &self.sandbox.readable, &self.sandbox.hidden)?;
            let copy = (writes == Writes::Discarded).then(|| own_folder::copy(&folder));
            copy.iter().try_for_each(|_| mounts.add(&folder, ORIGINAL.as_ref()))?;
            let visible = self.path.iter().filter(|folder| mounts.shows(&folder.join("python3"))).cloned();
            let path =
                env::join_paths(visible.chain(["/usr/local/bin", "/usr/bin", "/bin"].map(PathBuf::from)));
            let (warning, path) =
                (python::broken_environment(&folder, &mounts), path.map_err(io::Error::other)?);
            Ok(Confinement { bubblewrap: self.clone(), folder, writes, copy, mounts, path, warning })
        };
        plan().map_err(cannot_set_up)
    }
}

/// One player's sandbox.
#[derive(Clone)]
pub(crate) struct Confinement {
    bubblewrap: Bubblewrap,
    folder: PathBuf,
    writes: Writes,
    /// As [`own_folder::copy`] gives it, if the player has a copy.
    copy: Option<(String, u64)>,
    mounts: Mounts,
    /// The player's `PATH`.
    path: OsString,
    /// Why the player may fail through no fault of its code.
    pub(crate) warning: Option<String>,
}

/// A running sandbox. Dropping this ends it.
pub(crate) struct Watch(Arc<Watched>);

impl Watch {
    /// The limit for which it was stopped.
    pub(crate) fn excess(&self) -> Option<String> {
        self.0.excess.get().cloned()
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        let _ = self.0.stop.send(());
    }
}

impl Confinement {
    /// Runs a line of shell inside, with all its streams piped. An error is not the player's fault.
    pub(crate) fn spawn(&self, line: &str) -> io::Result<(Child, Watch)> {
        let (mut command, (send, spawned), (stop, stopped)) =
            (self.command(line), mpsc::channel(), mpsc::channel());
        // The kernel kills the sandbox when the thread that spawned it ends, as it also does with the host.
        thread::Builder::new()
            .spawn(move || send.send(command.spawn()).ok().and_then(|()| stopped.recv().ok()))?;
        let mut child = spawned.recv().map_err(io::Error::other)??;
        let Some(root) = wait_until_ready(&mut child) else {
            let _ = child.kill();
            return Err(cannot_set_up(complaint(&child.wait_with_output()?.stderr)));
        };
        let memory = self.bubblewrap.sandbox.memory_limit();
        let unsized_folders = self.scratch().filter(|_| !self.bubblewrap.options.contains(&"--size"));
        let folders = unsized_folders.map(|(folder, bytes)| (folder.into(), bytes)).collect();
        let watch = Watch(Arc::new(Watched { root, memory, folders, excess: OnceLock::new(), stop }));
        let started = monitor::watch(&watch.0)
            .and_then(|()| child.stdin.iter_mut().try_for_each(|input| writeln!(input)));
        if let Err(error) = started {
            drop(watch);
            child.wait()?;
            return Err(cannot_set_up(error));
        }
        Ok((child, watch))
    }

    /// The folders in memory in which the player can write, each with its size. Any copy of its own is the last.
    fn scratch(&self) -> impl Iterator<Item = (&Path, u64)> {
        let own = self.copy.iter().map(|(_, bytes)| (&*self.folder, bytes + SCRATCH_BYTES));
        SCRATCH.into_iter().map(|folder| (Path::new(folder), SCRATCH_BYTES)).chain(own)
    }

    fn command(&self, line: &str) -> Command {
        let Bubblewrap { program, options, sandbox, .. } = &self.bubblewrap;
        // Java and Node size their heaps by the machine's memory, and would pass the limit before they collected any garbage.
        let heap = (sandbox.memory_limit() >> 20) * 2 / 3;
        let mut command = Command::new("/bin/sh");
        // A player can read the environment of bwrap itself, so `--clearenv` would not do.
        command.env_clear().env("PATH", &self.path);
        command
            .envs([("HOME", "/tmp"), ("TMPDIR", "/tmp"), ("USER", "player"), ("LANG", "C.UTF-8")])
            .envs(["PYTHON_CPU_COUNT", "OMP_NUM_THREADS"].map(|name| (name, "2")))
            .envs(python::user_base().map(|base| ("PYTHONUSERBASE", base)))
            .env("JAVA_TOOL_OPTIONS", format!("-XX:ErgoHeapSizeLimit={heap}m -XX:ActiveProcessorCount=2"))
            .env("NODE_OPTIONS", format!("--max-old-space-size={heap}"));
        command.current_dir("/").args(["-c", OUTER_SCRIPT, "sh"]).arg(program);
        command.args(ISOLATION.split_whitespace());
        command.args(options.iter().find(|&&option| option == "--disable-userns"));
        let add_scratch = |command: &mut Command, (folder, bytes): (&Path, u64)| {
            if options.contains(&"--size") {
                command.args(["--size", &bytes.to_string()]);
            }
            command.arg("--tmpfs").arg(folder);
        };
        self.scratch().take(SCRATCH.len()).for_each(|scratch| add_scratch(&mut command, scratch));
        command.args(DESCRIPTORS.split_whitespace()).args(self.mounts.arguments());
        self.scratch().skip(SCRATCH.len()).for_each(|own| add_scratch(&mut command, own));
        if self.writes == Writes::Kept {
            command.arg("--bind").args([&self.folder; 2]);
        }
        if let Some(package) = python::own_package() {
            command.env("PYTHONPATH", python::OWN_PATH);
            command.arg("--ro-bind-try").arg(package).arg(Path::new(python::OWN_PATH).join("tabletop"));
        }
        command.args(["--remount-ro", "/dev", "--remount-ro", "/", "--chdir"]).arg(&self.folder);
        command.args(["--", "prlimit", &format!("--nproc={}", thread_limit()), "--core=0"]);
        let copy = self.copy.as_ref().map_or("", |(script, _)| script);
        command.args(["sh", "-c", INNER_SCRIPT, &format!("{copy}{line}")]);
        // Ctrl-C is for the host, which would otherwise record it as the players' crash.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }
}

/// Nobody may raise a limit above the hard one.
fn thread_limit() -> u64 {
    #[cfg(target_os = "linux")]
    if let Some(hard) = rustix::process::getrlimit(rustix::process::Resource::Nproc).maximum {
        return hard.min(KERNEL_THREAD_LIMIT);
    }
    KERNEL_THREAD_LIMIT
}

/// Gives the sandbox's root folder, as the host can reach it.
fn wait_until_ready(child: &mut Child) -> Option<PathBuf> {
    #[derive(Deserialize)]
    struct Info {
        #[serde(rename = "child-pid")]
        pid: u32,
    }

    // Nothing follows the NUL until the host has answered, so the buffer takes none of the player's output.
    let mut info = Vec::new();
    io::BufRead::read_until(&mut io::BufReader::new(child.stdout.as_mut()?.take(4096)), 0, &mut info).ok()?;
    let Info { pid } = serde_json::from_slice(info.strip_suffix(&[0])?).ok()?;
    Some(format!("/proc/{pid}/root").into())
}

fn complaint(stderr: &[u8]) -> String {
    let words = text::plain(String::from_utf8_lossy(stderr).trim());
    let is_apparmor = ["RTM_NEWADDR", "setting up uid map"].iter().any(|sign| words.contains(sign));
    if is_apparmor { format!("{words}. {APPARMOR_REMEDY}") } else { words }
}

fn cannot_set_up(problem: impl std::fmt::Display) -> io::Error {
    io::Error::other(format!("the sandbox cannot be set up: {problem}"))
}
