//! A game's own screen of figures, for the web page.

use serde::Serialize;

/// Pictures and tables, which the page shows under a form of options. See [`Entry::report`](crate::Entry::report).
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[must_use]
pub struct PageReport {
    pictures: Vec<String>,
    tables: Vec<Table>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
struct Table {
    title: String,
    rows: Vec<Vec<String>>,
}

impl PageReport {
    /// A report with nothing in it.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a complete SVG document. It is shown as an image, so it can run nothing.
    pub fn picture(mut self, svg: String) -> Self {
        self.pictures.push(svg);
        self
    }

    /// Adds a table, whose first row is its headings.
    pub fn table(mut self, title: &str, rows: impl IntoIterator<Item: IntoIterator<Item: ToString>>) -> Self {
        let rows = rows.into_iter().map(|row| row.into_iter().map(|cell| cell.to_string()).collect());
        self.tables.push(Table { title: title.into(), rows: rows.collect() });
        self
    }
}
