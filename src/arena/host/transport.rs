//! Sending and receiving lines over a socket or a child's pipes, with a deadline and a size limit.

use std::io::{self, ErrorKind, Read, Write};
use std::net::TcpStream;
use std::time::{Duration, Instant};

use super::process::Child;
use crate::{Fault, PlayerError, text};

/// The most bytes in one message, in either protocol.
pub const LONGEST_LINE: usize = 1 << 20;

pub(crate) struct Transport {
    channel: Channel,
    received: Vec<u8>,
    /// How much of `received` is known to hold no newline.
    searched: usize,
    /// Whether the channel has closed, or can no longer be split into lines.
    pub(crate) is_broken: bool,
}

enum Channel {
    /// The socket, and the timeout that it has now.
    Socket(TcpStream, Duration),
    Child(Child),
}

impl Transport {
    pub(crate) fn socket(stream: TcpStream) -> io::Result<Self> {
        stream.set_nonblocking(false)?;
        // A request is one small write; Nagle's algorithm would hold it for an acknowledgement.
        stream.set_nodelay(true)?;
        Ok(Self::new(Channel::Socket(stream, Duration::MAX)))
    }

    pub(crate) fn child(command: &str) -> io::Result<Self> {
        Ok(Self::new(Channel::Child(Child::spawn(command)?)))
    }

    fn new(channel: Channel) -> Self {
        Self { channel, received: Vec::new(), searched: 0, is_broken: false }
    }

    pub(crate) fn send(&mut self, mut line: String, deadline: Instant) -> Result<(), PlayerError> {
        line.push('\n');
        let sent = match &mut self.channel {
            Channel::Child(child) => child.write(line.into_bytes(), deadline),
            Channel::Socket(stream, timeout) => write_all(stream, timeout, line.as_bytes(), deadline),
        };
        sent.map_err(|error| {
            // Half a line may have gone, so nothing more can follow it.
            self.is_broken = true;
            self.explain(&error, "it does not read what it is sent")
        })
    }

    /// The next line that is not blank.
    pub(crate) fn receive(&mut self, deadline: Instant) -> Result<String, PlayerError> {
        // Read once even after the deadline: the reply may have come in time while the host was descheduled.
        let mut has_read = false;
        loop {
            let end = self.received[self.searched..]
                .iter()
                .position(|&byte| byte == b'\n')
                .map(|end| self.searched + end);
            if end.unwrap_or(self.received.len()) > LONGEST_LINE {
                self.is_broken = true;
                return Err(PlayerError::new(Fault::Unreadable, "it sent a line of more than 1 MiB"));
            }
            if let Some(end) = end {
                let line = text::trim(&String::from_utf8_lossy(&self.received[..end])).to_owned();
                let blanks =
                    self.received[end..].iter().take_while(|byte| byte.is_ascii_whitespace()).count();
                self.received.drain(..end + blanks);
                self.searched = 0;
                if line.is_empty() {
                    continue;
                }
                return Ok(line);
            }
            self.searched = self.received.len();
            let filled = if has_read && Instant::now() >= deadline {
                Err(ErrorKind::TimedOut.into())
            } else {
                self.fill(deadline)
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

    /// Reads what has come, waiting for something until the deadline.
    fn fill(&mut self, deadline: Instant) -> io::Result<()> {
        match &mut self.channel {
            Channel::Child(child) => self.received.extend(child.read(deadline)?),
            Channel::Socket(stream, timeout) => {
                let mut chunk = [0; 4096];
                set_deadline(stream, timeout, deadline)?;
                match stream.read(&mut chunk) {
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
        for _ in 0..LONGEST_LINE / 4096 {
            if self.is_broken || self.received.len() > LONGEST_LINE {
                break;
            }
            if let Err(error) = self.fill(Instant::now()) {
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
                None => PlayerError::new(Fault::Timeout, timeout_reason.to_owned() + &child.stderr_excerpt()),
            },
        }
    }
}

fn is_timeout(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::TimedOut | ErrorKind::WouldBlock)
}

/// Sets the socket's timeouts to end at about the deadline. It skips the system calls if they already do.
fn set_deadline(stream: &TcpStream, timeout: &mut Duration, deadline: Instant) -> io::Result<()> {
    const SLACK: Duration = Duration::from_millis(1);
    let left = deadline.saturating_duration_since(Instant::now());
    if *timeout < left || *timeout > left + 2 * SLACK {
        *timeout = left + SLACK;
        stream.set_read_timeout(Some(*timeout))?;
        stream.set_write_timeout(Some(*timeout))?;
    }
    Ok(())
}

fn write_all(
    stream: &mut TcpStream,
    timeout: &mut Duration,
    mut bytes: &[u8],
    deadline: Instant,
) -> io::Result<()> {
    loop {
        set_deadline(stream, timeout, deadline)?;
        match stream.write(bytes) {
            Ok(count) => bytes = &bytes[count..],
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
        if bytes.is_empty() {
            return Ok(());
        }
        if Instant::now() >= deadline {
            return Err(ErrorKind::TimedOut.into());
        }
    }
}
