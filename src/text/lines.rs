//! The one place where files and typed answers become text.

use std::io::{self, BufRead};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Encoding {
    Utf8,
    Utf16 { big_endian: bool },
}

/// Reads lines of bounded length, however they were saved: with LF or CRLF, in UTF-8 with or
/// without a byte-order mark, or in UTF-16 with one. A line that is not UTF-8 is read as Windows-1252.
///
/// ```
/// let mut lines = tabletop::Lines::new(&b"\xef\xbb\xbfone\r\ntwo"[..], 80);
/// assert_eq!(lines.read()?.as_deref(), Some("one"));
/// assert_eq!(lines.read()?.as_deref(), Some("two"));
/// assert_eq!((lines.read()?, lines.number()), (None, 2));
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Debug)]
pub struct Lines<R> {
    reader: R,
    longest: usize,
    encoding: Option<Encoding>,
    number: usize,
    /// The line read last.
    bytes: Vec<u8>,
    /// How many bytes come before that line.
    offset: u64,
}

impl<R: BufRead> Lines<R> {
    /// Reads from `reader`, and refuses a line of more than `longest` bytes.
    pub fn new(reader: R, longest: usize) -> Self {
        Self { reader, longest, encoding: None, number: 0, bytes: Vec::new(), offset: 0 }
    }

    /// The number of the line read last, from 1.
    pub fn number(&self) -> usize {
        self.number
    }

    /// The next line without its ending, or `None` at the end of the input.
    ///
    /// # Errors
    ///
    /// If reading fails, or the line is too long.
    pub fn read(&mut self) -> io::Result<Option<String>> {
        self.offset += self.bytes.len() as u64;
        self.bytes.clear();
        while !self.is_whole() {
            let available = match self.reader.fill_buf() {
                Ok([]) if self.bytes.is_empty() => return Ok(None),
                Ok([]) => break,
                Ok(available) => available,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Err(error) => return Err(error),
            };
            let encoding = *self.encoding.get_or_insert(match available {
                [0xff, 0xfe, ..] => Encoding::Utf16 { big_endian: false },
                [0xfe, 0xff, ..] => Encoding::Utf16 { big_endian: true },
                _ => Encoding::Utf8,
            });
            let mut chunk = if encoding == Encoding::Utf8 { available } else { &available[..1] };
            let used = chunk.read_until(b'\n', &mut self.bytes)?;
            self.reader.consume(used);
            if self.bytes.len() > self.longest.saturating_add(2) {
                let message = format!("line {} is longer than {} bytes", self.number + 1, self.longest);
                return Err(io::Error::new(io::ErrorKind::InvalidData, message));
            }
        }
        self.number += 1;
        Ok(Some(self.decode()))
    }

    fn is_whole(&self) -> bool {
        match self.encoding {
            Some(Encoding::Utf16 { big_endian }) => {
                let ending = if big_endian { b"\0\n" } else { b"\n\0" };
                self.bytes.len().is_multiple_of(2) && self.bytes.ends_with(ending)
            }
            _ => self.bytes.ends_with(b"\n"),
        }
    }

    fn decode(&self) -> String {
        let tidy = |line: &str| line.trim_start_matches('\u{feff}').trim_end_matches(['\r', '\n']).to_owned();
        match (self.encoding, str::from_utf8(&self.bytes)) {
            (Some(Encoding::Utf16 { big_endian }), _) => {
                let unit = if big_endian { u16::from_be_bytes } else { u16::from_le_bytes };
                let units: Vec<_> = self.bytes.as_chunks().0.iter().copied().map(unit).collect();
                tidy(&String::from_utf16_lossy(&units))
            }
            (_, Ok(line)) => tidy(line),
            (_, Err(_)) => tidy(&self.bytes.iter().copied().map(from_windows_1252).collect::<String>()),
        }
    }
}

/// Windows-1252 is Latin-1, but for the 32 bytes from 0x80.
fn from_windows_1252(byte: u8) -> char {
    const FROM_0X80: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ";
    byte.checked_sub(0x80).and_then(|index| FROM_0X80.chars().nth(index.into())).unwrap_or(byte.into())
}

/// Positions in the file, for appending to it or for reading it as it grows.
impl<R: BufRead + io::Seek> Lines<R> {
    /// Where the next line starts, in bytes.
    pub(crate) fn offset(&self) -> u64 {
        self.offset + self.bytes.len() as u64
    }

    /// Whether the line read last had its ending.
    pub(crate) fn was_terminated(&self) -> bool {
        self.is_whole()
    }

    pub(crate) fn is_utf8(&self) -> bool {
        matches!(self.encoding, None | Some(Encoding::Utf8))
    }

    /// Continues at `offset`, after line `number`.
    pub(crate) fn skip_to(&mut self, offset: u64, number: usize) -> io::Result<()> {
        (self.offset, self.number) = (offset, number);
        self.bytes.clear();
        self.reader.seek(io::SeekFrom::Start(offset)).map(drop)
    }
}
