//! Finding the names and the tokens in a table, or the line that makes it ambiguous.

use crate::text;

/// The headings that a column can have, the likeliest first.
const NAME_HEADINGS: &[&str] = &[
    "name",
    "names",
    "full name",
    "player name",
    "student name",
    "team name",
    "player",
    "student",
    "team",
    "entrant",
    "user name",
    "username",
    "user",
    "login",
];
const TOKEN_HEADINGS: &[&str] = &[
    "token",
    "tokens",
    "access token",
    "password",
    "secret",
    "passphrase",
    "passcode",
    "access code",
    "key",
    "code",
    "pin",
];
/// How many rows may come before the headings.
const MAX_TITLE_ROWS: usize = 10;

const ADD_HEADINGS: &str = "could be a title or a heading; start it with #, or put the headings `name` and `token` above the players";

/// A line's number, and what is wrong with it.
type Problem = (u64, &'static str);

pub(super) struct Login {
    pub(super) line: u64,
    pub(super) name: String,
    pub(super) token: String,
}

struct Row {
    line: u64,
    cells: Vec<String>,
    /// Whether its first cell starts with `#` and has no quotes.
    starts_with_hash: bool,
}

pub(super) fn read(file: &str) -> Result<Vec<Login>, Problem> {
    // Excel's way to name the separator is a first line such as `sep=;`.
    let named = file.trim_start().strip_prefix("sep=").and_then(|rest| rest.bytes().next());
    let file = if named.is_some() { file.replacen("sep=", "#", 1) } else { file.to_owned() };
    let separators = named.map_or(b"\t;, ".to_vec(), |named| vec![named]);
    let tables: Vec<_> =
        separators.into_iter().map(|separator| (separator, rows(&file, separator))).collect();

    for (separator, rows) in &tables {
        for (index, row) in rows.iter().enumerate().take(MAX_TITLE_ROWS + 1) {
            if let Some(columns) = columns(row)? {
                return under_headings(row, columns, &rows[index + 1..], *separator);
            }
        }
    }
    // The separator is the first that splits the most rows.
    let split = |rows: &[Row]| rows.iter().filter(|row| row.cells.len() > 1).count();
    let best = tables
        .iter()
        .filter(|(separator, rows)| *separator != b' ' && split(rows) > 0)
        .rev()
        .max_by_key(|(_, rows)| split(rows));
    best.or(tables.last()).map_or(Ok(Vec::new()), |(separator, rows)| without_headings(rows, *separator))
}

/// The rows that hold anything, with their cells trimmed.
fn rows(file: &str, separator: u8) -> Vec<Row> {
    let mut reader = csv::ReaderBuilder::new();
    let reader = reader.has_headers(false).flexible(true).delimiter(separator).from_reader(file.as_bytes());
    let row = |record: csv::StringRecord| {
        // The reader counts any blank lines before a record as its start.
        let start = record.position().map_or((1, 0), |position| (position.line(), position.byte() as usize));
        let line = start.0 + file[start.1..].bytes().take_while(|&byte| byte == b'\n').count() as u64;
        let cells = record.iter().map(unquote).filter(|cell| separator != b' ' || !cell.is_empty());
        Row { line, cells: cells.collect(), starts_with_hash: file[start.1..].trim_start().starts_with('#') }
    };
    // `#` may head a column, and `#1` start a name or a token. Those rows are judged once the headings are known.
    let is_comment = |row: &Row| {
        row.starts_with_hash && (separator == b' ' || row.cells.len() < 2 || row.cells[0].starts_with("# "))
    };
    reader
        .into_records()
        .flatten()
        .map(row)
        .filter(|row| row.cells.iter().any(|cell| !cell.is_empty()) && !is_comment(row))
        .collect()
}

/// Trims a cell, and removes quotes that a space after the separator has hidden from the reader.
fn unquote(cell: &str) -> String {
    let trimmed = text::trim(cell);
    let quoted = trimmed.strip_prefix('"').and_then(|inner| inner.strip_suffix('"'));
    quoted.filter(|_| !cell.starts_with('"')).unwrap_or(trimmed).to_owned()
}

/// The columns of the name and the token, if this row is the headings.
fn columns(row: &Row) -> Result<Option<[usize; 2]>, Problem> {
    let cells: Vec<_> =
        row.cells.iter().map(|cell| text::fold(&cell.replace(['_', '-', ':', '*'], " "))).collect();
    let find = |headings: &[&str]| {
        let with =
            |heading: &&str| Vec::from_iter((0..cells.len()).filter(|&column| cells[column] == *heading));
        headings.iter().map(with).find(|columns| !columns.is_empty()).unwrap_or_default()
    };
    match (&find(NAME_HEADINGS)[..], &find(TOKEN_HEADINGS)[..]) {
        (&[name], &[token]) => Ok(Some([name, token])),
        // Of two columns, the one that is not headed `token` can only be the name.
        ([], &[token]) if cells.len() == 2 && cells[token] == "token" => Ok(Some([1 - token, token])),
        ([], _) | (_, []) => Ok(None),
        _ => Err((row.line, "has the same heading twice")),
    }
}

fn under_headings(
    headings: &Row,
    [name, token]: [usize; 2],
    rows: &[Row],
    separator: u8,
) -> Result<Vec<Login>, Problem> {
    let width = headings.cells.len();
    let login = |Row { line, cells, starts_with_hash }: &Row| {
        if *starts_with_hash {
            return Err((
                *line,
                "could be a comment; put a space after its #, or quotes round its first cell",
            ));
        }
        let cell = |column: usize| cells.get(column).cloned().unwrap_or_default();
        // A line may be typed by hand below an export, with a space between the two.
        let typed = cells[0]
            .rsplit_once(' ')
            .filter(|(_, token)| cells.len() == 1 && width == 2 && name == 0 && is_like_a_token(token));
        let [name, token] = match typed {
            Some((name, token)) => [name.trim().to_owned(), token.to_owned()],
            None if separator == b' ' && width == 2 && name == 0 => split_words(*line, cells)?,
            None if cells.iter().skip(width).any(|cell| !cell.is_empty()) => {
                return Err((
                    *line,
                    "has more cells than there are headings; put quotes round one that holds the separator",
                ));
            }
            None if separator == b' ' && cells.len() < width => {
                return Err((*line, "has fewer cells than there are headings"));
            }
            None => [cell(name), cell(token)],
        };
        Ok(Login { line: *line, name, token })
    };
    rows.iter().filter(|row| row.cells != headings.cells).map(login).collect()
}

fn without_headings(rows: &[Row], separator: u8) -> Result<Vec<Login>, Problem> {
    let login = |(index, Row { line, cells, .. }): (usize, &Row)| {
        let filled = cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
        let [name, token] = match &cells[..filled] {
            words if separator == b' ' => split_words(*line, words)?,
            [name, token] => [name.clone(), token.clone()],
            [only] => match only
                .rsplit_once(' ')
                .filter(|(_, token)| cells.len() == 1 && index > 0 && is_like_a_token(token))
            {
                Some((name, token)) => [name.trim().to_owned(), token.to_owned()],
                None if index == 0 && cells.len() == 1 => return Err((*line, ADD_HEADINGS)),
                None => [only.clone(), String::new()],
            },
            _ => {
                return Err((
                    *line,
                    "has more than two cells; put the headings `name` and `token` above their columns",
                ));
            }
        };
        Ok(Login { line: *line, name, token })
    };
    let logins = rows
        .iter()
        .filter(|row| !row.starts_with_hash)
        .enumerate()
        .map(login)
        .collect::<Result<Vec<_>, _>>()?;

    let doubt = |(index, Login { line, name, token }): (usize, &Login)| {
        let stands_out = || logins.len() > 1 && logins[1..].iter().all(|other| is_like_a_token(&other.token));
        let problem = match () {
            () if token.is_empty() || is_like_a_token(token) => return None,
            () if is_like_a_token(name) => {
                "seems to have the token before the name; put the headings `token` and `name` above their columns"
            }
            () if index == 0 && (is_like_a_word(token) || is_like_a_heading(token) || stands_out()) => {
                ADD_HEADINGS
            }
            () if is_like_a_word(token) && separator == b' ' => {
                "could be a name without a token; separate the two by a comma"
            }
            () => return None,
        };
        Some((*line, problem))
    };
    logins.iter().enumerate().find_map(doubt).map_or(Ok(logins), Err)
}

fn is_like_a_heading(text: &str) -> bool {
    ["name", "password", "passphrase", "token"].contains(&text::fold(text).as_str())
}

/// The last of some words is the token, and the others are the name.
fn split_words(line: u64, words: &[String]) -> Result<[String; 2], Problem> {
    match words {
        [_, _, .., last] if is_like_a_word(last) => Err((
            line,
            "could be a title, or a name without a token; start it with #, or separate the two by a comma",
        )),
        [name @ .., token] => Ok([name.join(" "), token.clone()]),
        [] => Ok(Default::default()),
    }
}

/// Whether it reads as part of a name or a title: capitalised words, or a year.
fn is_like_a_word(text: &str) -> bool {
    let is_word = text.starts_with(char::is_uppercase)
        && text.chars().all(|c| c.is_alphabetic() || " -'’.".contains(c));
    let has_inner_capitals =
        text.chars().zip(text.chars().skip(1)).filter(|(a, b)| a.is_alphabetic() && b.is_uppercase()).count()
            > 1;
    let is_year = text.len() == 4 && text.starts_with("20") && text.bytes().all(|byte| byte.is_ascii_digit());
    is_word && !has_inner_capitals || is_year
}

/// Whether it reads as nothing but a secret: a run of letters and digits mixed.
fn is_like_a_token(text: &str) -> bool {
    text.len() >= 6
        && !text.contains(' ')
        && text.contains(char::is_alphabetic)
        && text.contains(|c: char| c.is_ascii_digit())
}
