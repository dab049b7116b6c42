//! Rows of cells, for a terminal or as CSV.

use std::fmt::Display;

use super::{joined, width};

/// Rows of [`plain`](super::plain) cells under their headings. A column of numbers is aligned on the right, and an empty one is left out.
///
/// The last cell of a short row may run on over the columns that the row lacks.
/// This and [`Svg`](super::Svg) use no crate, because hints and charts are in the core, which is at its limit of 25 crates.
pub(crate) fn table(rows: &[Vec<String>]) -> String {
    let mut lines = vec![String::new(); rows.len()];
    let columns = rows.iter().map(Vec::len).fold(0, usize::max);
    for column in 0..columns {
        let fills = |row: &&Vec<String>| row.len() == columns || row.len() > column + 1;
        let cells = || rows.iter().filter(fills).map(|row| &row[column]);
        let widest = cells().map(|cell| width(cell)).fold(0, usize::max);
        let is_number = |cell: &String| cell.bytes().all(|byte| b"0123456789.-%".contains(&byte));
        let is_numbers = cells().skip(1).all(is_number);
        for (line, row) in lines.iter_mut().zip(rows) {
            let Some(cell) = row.get(column) else { continue };
            let gap = " ".repeat(widest.saturating_sub(width(cell)));
            *line += &if is_numbers { gap + cell } else { cell.clone() + &gap };
            *line += if widest > 0 { "  " } else { "" };
        }
    }
    lines.iter().map(|line| line.trim_end().to_owned() + "\n").collect()
}

/// As [`table`], under headings that are separated by commas. A heading with nothing under it is left out.
pub(crate) fn table_under(headings: &str, rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let (mut rows, count) = (Vec::from_iter(rows), headings.split(',').count());
    let is_used = |column: usize| rows.iter().any(|row| row.len() == count && !row[column].is_empty());
    let heading = |(column, heading): (usize, &str)| if is_used(column) { heading } else { "" }.into();
    let headings = headings.split(',').enumerate().map(heading).collect();
    rows.insert(0, headings);
    table(&rows)
}

/// Rows as a CSV file, in which no cell can become a formula.
#[cfg(feature = "files")]
pub fn csv(rows: impl IntoIterator<Item: IntoIterator<Item: Display>>) -> String {
    // A spreadsheet may split at a semicolon whatever the quotes say, so each part that starts like a formula gets a `'`.
    let guard = |part: &str| {
        let start = part.trim_start_matches(|c: char| c.is_whitespace() || c == '"');
        let is_number = part.strip_prefix('-').is_some_and(|rest| rest.parse().is_ok_and(f64::is_finite));
        format!("{}{part}", if start.starts_with(['=', '+', '-', '@']) && !is_number { "'" } else { "" })
    };
    // The writer quotes a cell that holds the character for comments, which is the way to have it quote semicolons.
    let mut writer = csv::WriterBuilder::new().flexible(true).comment(Some(b';')).from_writer(Vec::new());
    for row in rows {
        let cells = row.into_iter().map(|cell| joined(cell.to_string().split(';').map(guard), ";"));
        writer.write_record(cells).expect("memory can be written to");
    }
    writer.into_inner().ok().and_then(|bytes| String::from_utf8(bytes).ok()).expect("the cells are text")
}
