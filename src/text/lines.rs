//! The one place where files and typed answers become text.

use std::io::{self, BufRead, Cursor, Read, Seek, SeekFrom};

/// The most bytes of UTF-16, which is decoded all at once.
const MAX_UTF16_BYTES: u64 = 1 << 30;

/// The text of a file that a person has saved: in UTF-8, in UTF-16 with a byte-order mark, or in a national encoding.
#[cfg(feature = "files")]
pub(crate) fn decode(bytes: &[u8]) -> String {
    use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    // One accent is too little evidence. Naming a western European domain settles such cases as Windows-1252.
    detector.guess(Some(b"fr"), Utf8Detection::Allow).decode(bytes).0.into()
}

#[cfg(not(feature = "files"))]
pub(crate) fn decode(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).trim_start_matches('\u{feff}').into()
}

/// The [decoded](decode) text of a whole file, which may have at most `max_bytes`.
pub(crate) fn read_whole(reader: impl Read, max_bytes: u64) -> io::Result<String> {
    let mut bytes = Vec::new();
    if reader.take(max_bytes + 1).read_to_end(&mut bytes)? as u64 > max_bytes {
        return Err(io::Error::other(format!("it is larger than {} MiB", max_bytes >> 20)));
    }
    let is_utf8 = |part: &[u8]| !part.is_ascii() && str::from_utf8(part).is_ok();
    if !is_utf16(&bytes) && !is_utf8(&bytes) && bytes.split(|&byte| byte == b'\n').any(is_utf8) {
        return Err(io::Error::other(
            "it mixes UTF-8 with another encoding; check its accents, and save it again",
        ));
    }
    Ok(decode(&bytes))
}

fn is_utf16(start: &[u8]) -> bool {
    matches!(start, [0xff, 0xfe, ..] | [0xfe, 0xff, ..])
}

/// Reads lines of bounded length, with LF or CRLF. With the feature `files` they can be in any usual encoding, and otherwise in UTF-8.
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
    /// A file in UTF-16 can be split into lines only once it has been decoded. It is then read from here.
    pub(crate) decoded: Option<Cursor<String>>,
    longest: usize,
    number: usize,
    /// Where the next line starts, in bytes.
    pub(crate) offset: u64,
}

impl<R: BufRead> Lines<R> {
    /// Reads from `reader`, and refuses a line of more than `longest` bytes.
    pub fn new(reader: R, longest: usize) -> Self {
        Self { reader, decoded: None, longest, number: 0, offset: 0 }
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
        Ok(self.read_bytes()?.map(|line| decode(&line).trim_end_matches(['\r', '\n']).into()))
    }

    /// The next line with its ending, for a format that is UTF-8 by definition.
    pub(crate) fn read_bytes(&mut self) -> io::Result<Option<Vec<u8>>> {
        if self.number == 0 && is_utf16(self.reader.fill_buf()?) {
            self.decoded = Some(Cursor::new(read_whole(&mut self.reader, MAX_UTF16_BYTES)?));
        }
        let source = self.decoded.as_mut().map_or(&mut self.reader as &mut dyn BufRead, |decoded| decoded);
        let (mut line, room) = (Vec::new(), self.longest.saturating_add(2));
        self.offset += source.take((room as u64).saturating_add(1)).read_until(b'\n', &mut line)? as u64;
        self.number += usize::from(!line.is_empty());
        if line.len() > room {
            let message = format!("line {} is longer than {} bytes", self.number, self.longest);
            return Err(io::Error::new(io::ErrorKind::InvalidData, message));
        }
        Ok(Some(line).filter(|line| !line.is_empty()))
    }
}

impl<R: BufRead + Seek> Lines<R> {
    /// Continues at `offset`, after line `number`.
    pub(crate) fn skip_to(&mut self, offset: u64, number: usize) -> io::Result<()> {
        (self.offset, self.number) = (offset, number);
        let source = self.decoded.as_mut().map_or(&mut self.reader as &mut dyn Seek, |decoded| decoded);
        source.seek(SeekFrom::Start(offset)).map(drop)
    }
}
