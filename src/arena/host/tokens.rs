//! The token file: who may join, and under which name.

use std::fmt;
use std::io::BufRead;

use subtle::ConstantTimeEq;

use crate::players::MAX_NAME_CHARS;
use crate::{SpecError, text};

const MAX_TOKENS: usize = 10_000;
const MAX_BYTES: u64 = 8 << 20;
const MAX_TITLE_ROWS: usize = 10;
/// The headings that the two columns can have, the likeliest first.
const HEADINGS: [&str; 2] = [
    "name,names,full name,player name,student name,team name,player,student,team,entrant,user name,username,user,login",
    "token,tokens,access token,password,secret,passphrase,passcode,access code,key,code,pin",
];
const SPREADSHEET_ERRORS: [&str; 6] = ["#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!"];

/// A secret for each remote player. Whoever presents it plays under that player's name.
#[derive(Clone, Default)]
pub struct Tokens(Vec<(String, String)>);

impl Tokens {
    /// Reads a table of names and tokens, such as a spreadsheet's export.
    ///
    /// Under the headings `name` and `token` the columns can be in any order, among any others. Without headings
    /// each line has only a name and a token. A tab, semicolon, comma or space separates them, and `# ` starts a comment.
    ///
    /// ```
    /// let tokens = tabletop::arena::Tokens::read(&b"CS 101\nToken,E-mail,Name\ns3cret,al@example.org,\"Lee, Ann\""[..])?;
    /// assert!(tokens.names().eq(["Lee, Ann"]));
    /// # Ok::<(), tabletop::SpecError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Names the first line that lacks a part, repeats one, or could be read in two ways. It never quotes a token.
    pub fn read(reader: impl BufRead) -> Result<Self, SpecError> {
        let file = text::lines::read_whole(reader, MAX_BYTES)
            .map_err(|error| SpecError::Invalid(error.to_string()))?;
        let file = file.replace("\r\n", "\n").replace('\r', "\n");
        // Comments are emptied before parsing, since one may hold a quote. `sep=` is a note for Excel.
        let is_data = |line: &str| !line.trim_start().starts_with("# ") && !line.starts_with("sep=");
        let file = text::joined(file.lines().map(|line| if is_data(line) { line } else { "" }), "\n");
        let has_open_quote = file.matches('"').count() % 2 == 1;
        let separators = if file.contains(['\t', ';', ',']) { &b"\t;,"[..] } else { b" " };
        let tables = Vec::from_iter(separators.iter().map(|&separator| rows(&file, separator)));
        let headed = tables.iter().find_map(|rows| {
            (0..rows.len().min(MAX_TITLE_ROWS + 1))
                .find_map(|row| Some((&rows[row].1, columns(&rows[row].1)?, &rows[row + 1..])))
        });
        let plain = tables.iter().find(|rows| rows.first().is_some_and(|(_, cells)| cells.len() > 1));
        let plain = plain.unwrap_or(&tables[0]);
        let (headings, [name, token], rows) =
            headed.map_or((None, [0, 1], &plain[..]), |(row, at, rows)| (Some(row), at, rows));

        let mut tokens = Vec::<(String, String)>::new();
        for (line, cells) in rows.iter().filter(|(_, cells)| Some(cells) != headings) {
            let [name, token] = [name, token].map(|column| cells.get(column).map_or("", String::as_str));
            let filled = cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
            let has_heading = (0..2).any(|kind| !columns_of(kind, cells).is_empty());
            let is_plain = filled == 2 && !token.contains(' ') && !has_heading;
            let runs_on =
                [name, token].concat().contains('\n') || has_open_quote && cells.concat().contains('\n');
            let problem = match () {
                () if headings.is_none() && !is_plain => {
                    "is not just a name and a token; put the headings `name` and `token` above their columns"
                }
                () if headings.is_some_and(|headings| filled > headings.len()) => {
                    "has more cells than there are headings; put quotes round one that holds the separator"
                }
                () if name.is_empty() || token.is_empty() => "needs both a name and a token",
                () if runs_on => "has a quote that is not closed",
                () if SPREADSHEET_ERRORS.contains(&token) => "has a spreadsheet's error in place of a token",
                () if cells[0].starts_with('#') => {
                    "could be a comment; put a space after its #, or another column first"
                }
                () if name.chars().count() > MAX_NAME_CHARS => "has a name of more than 64 characters",
                () if tokens.iter().any(|earlier| earlier.0 == text::plain(name) || earlier.1 == token) => {
                    "repeats a name or a token"
                }
                () if tokens.len() == MAX_TOKENS => "is past the limit of 10,000 tokens",
                () => {
                    tokens.push((text::plain(name), token.into()));
                    continue;
                }
            };
            return Err(SpecError::Invalid(format!("line {line} {problem}")));
        }
        let none = || SpecError::Invalid("it holds no tokens".into());
        if tokens.is_empty() { Err(none()) } else { Ok(Self(tokens)) }
    }

    /// The players' names, in the order of the file.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.0.iter().map(|(name, _)| name.as_str())
    }

    /// The name that goes with a token. Tokens are compared in constant time.
    pub(crate) fn holder(&self, guess: &str) -> Option<&str> {
        let (name, _) = self.0.iter().find(|(_, token)| token.as_bytes().ct_eq(guess.as_bytes()).into())?;
        Some(name)
    }

    pub(crate) fn reserves(&self, name: &str) -> bool {
        self.names().any(|holder| holder == name)
    }
}

/// Each row that holds anything: the number of its line, and its cells.
fn rows(file: &str, separator: u8) -> Vec<(u64, Vec<String>)> {
    let mut reader = csv::ReaderBuilder::new();
    let reader = reader.has_headers(false).flexible(true).delimiter(separator).from_reader(file.as_bytes());
    let row = |record: csv::StringRecord| {
        // The reader counts any blank lines before a record as its start.
        let (line, rest) = record.position().map(|start| (start.line(), &file[start.byte() as usize..]))?;
        let blank_lines = rest.bytes().take_while(|&byte| byte == b'\n').count() as u64;
        // A space after the separator hides a cell's quotes from the reader.
        let cells = record
            .iter()
            .map(|cell| cell.strip_prefix(" \"").map_or(cell, |cell| cell.trim_end_matches('"')));
        let cells = cells.map(text::trim).filter(|cell| separator != b' ' || !cell.is_empty());
        Some((line + blank_lines, Vec::from_iter(cells.map(String::from))))
    };
    reader.into_records().flatten().filter_map(row).filter(|(_, cells)| !cells.concat().is_empty()).collect()
}

/// The columns of the name and the token, if these cells are headings that name one of each.
fn columns(cells: &[String]) -> Option<[usize; 2]> {
    match (&columns_of(0, cells)[..], &columns_of(1, cells)[..]) {
        (&[name], &[token]) => Some([name, token]),
        _ => None,
    }
}

/// The cells that have the likeliest of the [`HEADINGS`] of this kind.
fn columns_of(kind: usize, cells: &[String]) -> Vec<usize> {
    let cells: Vec<_> =
        cells.iter().map(|cell| text::fold(&cell.replace(['_', '-', ':', '*'], " "))).collect();
    let with = |heading: &str| Vec::from_iter((0..cells.len()).filter(|&column| cells[column] == heading));
    HEADINGS[kind].split(',').map(with).find(|columns| !columns.is_empty()).unwrap_or_default()
}

/// Shows the names alone.
impl fmt::Debug for Tokens {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.names()).finish()
    }
}
