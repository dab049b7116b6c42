//! Sending and receiving lines over a socket or a child's pipes, with a timer and a size limit.

use std::io::{self, ErrorKind, Read, Write};
use std::net::TcpStream;
use std::sync::{Arc, Weak};
use std::time::Duration;

use socket2::{SockRef, TcpKeepalive};

use super::logs::{Moment, PlayerLog};
use super::process::{Child, Recipe};
use super::timer::Timer;
use crate::arena::protocol::json::MAX_LINE_BYTES;
use crate::{Fault, PlayerError, game_number, text};

pub(crate) struct Transport {
    channel: Channel,
    received: Vec<u8>,
    /// How much of `received` is known to hold no newline.
    searched: usize,
    /// Whether the channel has closed, or can no longer be split into lines.
    pub(crate) is_broken: bool,
    pub(super) log: Option<Arc<PlayerLog>>,
    /// Where the game is, for the log.
    moment: Option<Moment>,
}

enum Channel {
    /// The socket, and the timeout that it has now.
    Socket(Arc<TcpStream>, Duration),
    Child(Child),
}

/// Sets a socket up for short messages, and for noticing a peer that has vanished.
pub(crate) fn tune_socket(stream: &TcpStream) -> io::Result<()> {
    // A request is one small write; Nagle's algorithm would hold it for an acknowledgement.
    stream.set_nodelay(true)?;
    let keepalive =
        TcpKeepalive::new().with_time(Duration::from_secs(10)).with_interval(Duration::from_secs(2));
    SockRef::from(stream).set_tcp_keepalive(&keepalive)
}

/// Has the system close a socket whose other end has acknowledged nothing for this long, where it can.
pub(super) fn limit_outages(stream: &TcpStream, longest: Duration) -> io::Result<()> {
    let socket = SockRef::from(stream);
    #[cfg(target_os = "linux")]
    socket.set_tcp_user_timeout(Some(longest))?;
    #[cfg(not(target_os = "linux"))]
    let _ = longest;
    // Several probes must fit into that time, or one lost packet would end an idle connection.
    socket.set_tcp_keepalive(
        &TcpKeepalive::new().with_time(Duration::from_secs(4)).with_interval(Duration::from_secs(1)),
    )
}

impl Transport {
    pub(crate) fn socket(stream: TcpStream) -> io::Result<Self> {
        stream.set_nonblocking(false)?;
        tune_socket(&stream)?;
        Ok(Self::new(Channel::Socket(Arc::new(stream), Duration::MAX), None))
    }

    pub(super) fn child(recipe: &Recipe) -> io::Result<Self> {
        Ok(Self::new(Channel::Child(Child::spawn(recipe)?), recipe.log.clone()))
    }

    fn new(channel: Channel, log: Option<Arc<PlayerLog>>) -> Self {
        Self { channel, received: Vec::new(), searched: 0, is_broken: false, log, moment: None }
    }

    /// Has the log say that what follows came after this number of actions, in this thread's game.
    pub(super) fn mark(&mut self, step: usize) {
        let Some(moment) = self.log.as_ref().map(|_| Moment { game: game_number::get(), step }) else {
            return;
        };
        self.moment = Some(moment);
        if let Channel::Child(child) = &self.channel {
            child.stderr.mark(moment);
        }
    }

    pub(super) fn socket_handle(&self) -> Weak<TcpStream> {
        match &self.channel {
            Channel::Socket(stream, _) => Arc::downgrade(stream),
            Channel::Child(_) => Weak::new(),
        }
    }

    /// The end of a child's standard error, as the end of a foul's reason.
    pub(super) fn stderr_excerpt(&self) -> String {
        if let Channel::Child(child) = &self.channel { child.stderr.excerpt() } else { String::new() }
    }

    /// Whether it leads to a child whose shell could not find or run the command.
    pub(super) fn is_unrunnable(&mut self) -> bool {
        match &mut self.channel {
            Channel::Socket(..) => false,
            Channel::Child(child) => child.is_unrunnable(),
        }
    }

    /// Closes it, and gives a child until the timer is up to end by itself.
    pub(super) fn close(self, timer: &mut Timer) {
        if let Channel::Child(mut child) = self.channel {
            child.hang_up(timer);
        }
    }

    pub(crate) fn send(&mut self, mut line: String, timer: &mut Timer) -> Result<(), PlayerError> {
        self.log.iter().for_each(|log| log.message(self.moment, "host:", &line));
        line.push('\n');
        let sent = match &mut self.channel {
            Channel::Child(child) => child.write(line.into_bytes(), timer),
            Channel::Socket(stream, timeout) => write_all(stream, timeout, line.as_bytes(), timer),
        };
        sent.map_err(|error| {
            // Half a line may have gone, so nothing more can follow it.
            self.is_broken = true;
            self.explain(&error, "it does not read what it is sent")
        })
    }

    /// The next line that is not blank.
    pub(crate) fn receive(&mut self, timer: &mut Timer) -> Result<String, PlayerError> {
        // Read once even if the time is up: the reply may be there already.
        let mut has_read = false;
        loop {
            let unsearched = &self.received[self.searched..];
            let end = unsearched.iter().position(|&byte| byte == b'\n').map(|end| self.searched + end);
            if end.unwrap_or(self.received.len()) > MAX_LINE_BYTES {
                self.is_broken = true;
                return Err(PlayerError::new(Fault::Unreadable, "it sent a line of more than 1 MiB"));
            }
            if let Some(end) = end {
                let line = text::trim(&String::from_utf8_lossy(&self.received[..end])).to_owned();
                let blanks =
                    self.received[end..].iter().take_while(|byte| byte.is_ascii_whitespace()).count();
                let is_utf8 = str::from_utf8(&self.received[..end]).is_ok();
                self.received.drain(..end + blanks);
                self.searched = 0;
                if line.is_empty() {
                    continue;
                }
                self.log.iter().for_each(|log| log.message(self.moment, "player:", &line));
                let unreadable = || PlayerError::new(Fault::Unreadable, "it sent a line that is not UTF-8");
                return is_utf8.then_some(line).ok_or_else(unreadable);
            }
            self.searched = self.received.len();
            let filled = if has_read && timer.is_up() {
                Err(ErrorKind::TimedOut.into())
            } else {
                self.fill(timer.slice()).or_else(|error| if is_timeout(&error) { Ok(()) } else { Err(error) })
            };
            has_read = true;
            if let Err(error) = filled {
                self.is_broken |= !is_timeout(&error);
                let part = String::from_utf8_lossy(&self.received[..self.received.len().min(400)]);
                let silence = match text::excerpt(part.trim()).as_str() {
                    "" => "no reply came in time".to_owned(),
                    part => format!("no whole line came in time, only `{part}`"),
                };
                return Err(self.explain(&error, &silence));
            }
        }
    }

    /// Reads what has come, waiting this long for something.
    fn fill(&mut self, wait: Duration) -> io::Result<()> {
        match &mut self.channel {
            Channel::Child(child) => self.received.extend(child.read(wait)?),
            Channel::Socket(stream, timeout) => {
                let mut chunk = [0; 4096];
                match with_timeout(stream, timeout, wait, |mut stream| stream.read(&mut chunk)) {
                    Ok(0) => return Err(ErrorKind::UnexpectedEof.into()),
                    Ok(count) => self.received.extend(&chunk[..count]),
                    Err(error) if error.kind() == ErrorKind::Interrupted => {}
                    Err(error) => return Err(error),
                }
            }
        }
        Ok(())
    }

    /// Reads whatever has arrived, and returns whether the other end is still connected.
    pub(crate) fn is_open(&mut self) -> bool {
        for _ in 0..MAX_LINE_BYTES / 4096 {
            if self.is_broken || self.received.len() > MAX_LINE_BYTES {
                break;
            }
            if let Err(error) = self.fill(Duration::ZERO) {
                self.is_broken = !is_timeout(&error);
                break;
            }
        }
        !self.is_broken
    }

    /// Drops everything that has been received and not yet used.
    pub(crate) fn discard(&mut self) {
        self.is_open();
        self.received.clear();
        self.searched = 0;
    }

    fn explain(&mut self, error: &io::Error, timeout_reason: &str) -> PlayerError {
        match &mut self.channel {
            Channel::Socket(..) if is_timeout(error) => PlayerError::new(Fault::Timeout, timeout_reason),
            Channel::Socket(..) => PlayerError::new(Fault::Disconnect, "its connection closed"),
            Channel::Child(child) => match child.exit_report(!is_timeout(error)) {
                Some(exit_report) => {
                    self.is_broken = true;
                    PlayerError::new(Fault::Crash, exit_report)
                }
                None => PlayerError::new(Fault::Timeout, timeout_reason.to_owned() + &child.stderr.excerpt()),
            },
        }
    }
}

fn is_timeout(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::TimedOut | ErrorKind::WouldBlock)
}

/// Reads or writes, blocking for at most `wait`. It skips the system calls if `timeout` is that already.
fn with_timeout(
    stream: &TcpStream,
    timeout: &mut Duration,
    wait: Duration,
    transfer: impl FnOnce(&TcpStream) -> io::Result<usize>,
) -> io::Result<usize> {
    if wait.is_zero() {
        stream.set_nonblocking(true)?;
        let transferred = transfer(stream);
        return stream.set_nonblocking(false).and(transferred);
    }
    if std::mem::replace(timeout, wait) != wait {
        stream.set_read_timeout(Some(wait))?;
        stream.set_write_timeout(Some(wait))?;
    }
    transfer(stream)
}

fn write_all(
    stream: &TcpStream,
    timeout: &mut Duration,
    mut bytes: &[u8],
    timer: &mut Timer,
) -> io::Result<()> {
    loop {
        match with_timeout(stream, timeout, timer.slice(), |mut stream| stream.write(bytes)) {
            Ok(count) => bytes = &bytes[count..],
            Err(error) if error.kind() == ErrorKind::Interrupted || is_timeout(&error) => {}
            Err(error) => return Err(error),
        }
        if bytes.is_empty() {
            return Ok(());
        }
        if timer.is_up() {
            return Err(ErrorKind::TimedOut.into());
        }
    }
}
