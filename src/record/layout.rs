//! JSON laid out for people: a line for each key, and for each object in a list under it.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};

pub(super) fn by_lines(value: &impl Serialize) -> String {
    let mut json = Vec::new();
    let mut serializer = Serializer::with_formatter(&mut json, ByLines::default());
    value.serialize(&mut serializer).expect("a record holds only JSON");
    String::from_utf8_lossy(&json).into_owned() + "\n"
}

/// Whether [`by_lines`] would give at most this many bytes.
pub(super) fn fits(value: &impl Serialize, max_bytes: usize) -> bool {
    value.serialize(&mut Serializer::with_formatter(Room(max_bytes), ByLines::default())).is_ok()
}

/// Takes this many bytes more, and keeps none.
struct Room(usize);

impl Write for Room {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0 = self.0.checked_sub(bytes.len()).ok_or(io::ErrorKind::StorageFull)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[derive(Default)]
struct ByLines {
    objects: usize,
    lists: usize,
}

impl Formatter for ByLines {
    fn begin_object<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.objects += 1;
        out.write_all(if (self.objects, self.lists) == (2, 1) { b"\n    {" } else { b"{" })
    }

    fn end_object<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.objects -= 1;
        out.write_all(if self.objects == 0 { b"\n}" } else { b"}" })
    }

    fn begin_object_key<W: ?Sized + Write>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        out.write_all(if first { b"" } else { b"," })?;
        out.write_all(if self.objects == 1 { b"\n  " } else { b"" })
    }

    fn begin_object_value<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        out.write_all(if self.objects == 1 { b": " } else { b":" })
    }

    fn begin_array<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.lists += 1;
        out.write_all(b"[")
    }

    fn end_array<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.lists -= 1;
        out.write_all(b"]")
    }
}

#[cfg(test)]
mod tests {
    use super::{by_lines, fits};

    #[test]
    fn what_fits_is_what_would_be_written() {
        let record = serde_json::json!({ "steps": [{ "action": "roll" }, { "action": "hold" }] });
        let length = by_lines(&record).trim_end().len();
        assert!(fits(&record, length) && !fits(&record, length - 1));
    }
}
