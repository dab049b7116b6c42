//! The token file: who may join, and under which name.

use std::fmt;
use std::io::BufRead;

use crate::players::MAX_NAME_CHARS;
use crate::{Lines, SpecError, text};

/// A secret for each remote player. Whoever presents it plays under that player's name.
#[derive(Clone, Default)]
pub struct Tokens(Vec<(String, String)>);

impl Tokens {
    /// Reads a name and then a token from each line.
    ///
    /// A space, tab, comma or semicolon separates them, so a spreadsheet's export will do. Blank
    /// lines, lines that start with `#`, and a heading whose last word is `token` are skipped.
    ///
    /// ```
    /// assert!(tabletop::arena::Tokens::read(&b"name,token\n\"Lee, Ann\",s3cret\nBo 0therkey"[..]).is_ok());
    /// ```
    ///
    /// # Errors
    ///
    /// Names the first line that lacks a part or repeats one. It never quotes a token.
    pub fn read(reader: impl BufRead) -> Result<Self, SpecError> {
        let is_gap = |c: char| c.is_whitespace() || c == ',' || c == ';';
        let unquote = |field: &str| {
            let field = field.trim_matches(is_gap);
            field
                .strip_prefix('"')
                .and_then(|field| field.strip_suffix('"'))
                .unwrap_or(field)
                .trim()
                .replace("\"\"", "\"")
        };
        let (mut lines, mut tokens) = (Lines::new(reader, 4096), Vec::<(String, String)>::new());
        while let Some(line) = lines.read().map_err(|error| SpecError::Invalid(error.to_string()))? {
            let line = line.trim_matches(is_gap);
            if line.is_empty() || line.starts_with('#') || line.starts_with("sep=") {
                continue;
            }
            let (name, token) = line.rsplit_once(is_gap).unwrap_or(("", line));
            let (name, token) = (text::plain(&unquote(name)), unquote(token));
            let problem = match () {
                () if tokens.is_empty() && token.eq_ignore_ascii_case("token") => continue,
                () if name.is_empty() || token.is_empty() => "needs a name and then a token",
                () if name.chars().count() > MAX_NAME_CHARS => "has a name of more than 64 characters",
                () if tokens.iter().any(|earlier| earlier.0 == name || earlier.1 == token) => {
                    "repeats a name or a token"
                }
                () if tokens.len() == 10_000 => "is past the limit of 10,000 tokens",
                () => {
                    tokens.push((name, token));
                    continue;
                }
            };
            return Err(SpecError::Invalid(format!("line {} {problem}", lines.number())));
        }
        if tokens.is_empty() {
            Err(SpecError::Invalid("it holds no tokens".into()))
        } else {
            Ok(Self(tokens))
        }
    }

    /// The name that goes with a token. Tokens are compared in constant time.
    pub(crate) fn holder(&self, guess: &str) -> Option<&str> {
        let matches = |token: &str| {
            token.len() == guess.len()
                && token.bytes().zip(guess.bytes()).fold(0, |all, (a, b)| all | (a ^ b)) == 0
        };
        self.0.iter().find(|(_, token)| matches(token)).map(|(name, _)| name.as_str())
    }

    pub(crate) fn reserves(&self, name: &str) -> bool {
        self.0.iter().any(|(holder, _)| holder == name)
    }
}

/// Shows the names alone.
impl fmt::Debug for Tokens {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.0.iter().map(|(name, _)| name)).finish()
    }
}
