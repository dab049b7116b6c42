//! The names under which players are published.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, BufReader, Write};
use std::path::Path;

use crate::arena::in_path;
use crate::dice::{self, Seeded};
use crate::options::split_spec;
use crate::players::shown;
use crate::text;

const HEADINGS: [&str; 2] = ["alias", "name"];
const MAX_KEY_BYTES: u64 = 16 << 20;

/// By its own name, the name of each player that gets another.
pub(super) struct Names(BTreeMap<String, String>);

impl Names {
    pub(super) fn of(&self, name: &str) -> String {
        self.0.get(&shown(name)).cloned().unwrap_or_else(|| shown(name))
    }

    /// A player without a label is named by its description, which may be a command or name a file.
    pub(super) fn without_paths(all: &BTreeSet<String>) -> Self {
        let (mut taken, mut names) = (all.clone(), BTreeMap::new());
        for name in all {
            let kind = match split_spec(name) {
                (kind, options) if kind == "exec" && !options.is_empty() => "program".into(),
                (kind, options)
                    if options.contains(['/', '\\']) || options.contains("file=") || kind == "learned" =>
                {
                    kind
                }
                _ => continue,
            };
            names.extend(
                text::numbered(&kind, '#')
                    .find(|free| taken.insert(free.clone()))
                    .map(|free| (name.clone(), free)),
            );
        }
        Self(names)
    }

    /// Numbers the players by lot, and writes the key. A player who is in an earlier key keeps its alias.
    pub(super) fn aliases(all: &BTreeSet<String>, key: &Path) -> io::Result<Self> {
        let in_key = |error: io::Error| in_path(key, error);
        let (mut rows, mut names) = (read_key(key).map_err(in_key)?, BTreeMap::new());
        let (all, lots) = (Vec::from_iter(all), Seeded::new(dice::fresh_seed()?).shuffled(0..all.len()));
        for name in lots.into_iter().map(|index| all[index]) {
            // The key has a name as a spreadsheet may safely show it.
            let cell = parse(&text::csv([[name]]))?.concat().concat();
            let alias =
                rows.iter().find(|row| row[1] == cell).map(|row| row[0].clone()).unwrap_or_else(|| {
                    let mut aliases = (1..).map(|number| format!("Player {number}"));
                    let free =
                        aliases.find(|alias| rows.iter().all(|row| row[0] != *alias)).unwrap_or_default();
                    rows.push(vec![free.clone(), cell]);
                    free
                });
            names.insert(name.clone(), alias);
        }
        // A temporary file is private, and takes the old key's place only once it is whole.
        let mut file =
            tempfile::NamedTempFile::new_in(std::path::absolute(key)?.with_file_name("")).map_err(in_key)?;
        // Excel needs the byte-order mark to read accents.
        write!(file, "\u{feff}{}", text::csv(rows))
            .and_then(|()| file.as_file().sync_all())
            .map_err(in_key)?;
        file.persist(key).map_err(|error| in_key(error.error))?;
        Ok(Self(names))
    }
}

/// The rows of an earlier key, with its headings.
fn read_key(key: &Path) -> io::Result<Vec<Vec<String>>> {
    if !key.exists() {
        return Ok(vec![HEADINGS.map(String::from).into()]);
    }
    let rows = parse(&text::lines::read_whole(BufReader::new(File::open(key)?), MAX_KEY_BYTES)?)?;
    let is_key = rows.first().is_some_and(|row| row.iter().take(2).eq(HEADINGS));
    if is_key {
        Ok(rows)
    } else {
        Err(io::Error::other("this is not a key with the columns `alias,name`; move it away"))
    }
}

fn parse(table: &str) -> io::Result<Vec<Vec<String>>> {
    let rows = csv::ReaderBuilder::new().has_headers(false).from_reader(table.as_bytes()).into_deserialize();
    rows.collect::<Result<_, _>>().map_err(io::Error::other)
}
