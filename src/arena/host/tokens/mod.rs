//! The token file: who may join, and under which name.

mod table;

use std::fmt;
use std::io::BufRead;

use crate::players::MAX_NAME_CHARS;
use crate::{Lines, SpecError, text};
use table::Login;

const MAX_TOKENS: usize = 10_000;
const MAX_BYTES: usize = 8 << 20;
const SPREADSHEET_ERRORS: [&str; 6] = ["#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!"];

/// A secret for each remote player. Whoever presents it plays under that player's name.
#[derive(Clone, Default)]
pub struct Tokens(Vec<(String, String)>);

impl Tokens {
    /// Reads a table of names and tokens, such as a spreadsheet's export.
    ///
    /// Under the headings `name` and `token` the columns can be in any order, among any others. Without headings
    /// each line has a name and then a token. A tab, semicolon, comma or space separates them, and `#` starts a comment.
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
        let (mut lines, mut file) = (Lines::new(reader, MAX_BYTES), String::new());
        while let Some(line) = lines.read().map_err(|error| SpecError::Invalid(error.to_string()))? {
            file += &(line.replace('\r', "\n") + "\n");
            if file.len() > MAX_BYTES {
                return Err(SpecError::Invalid(format!("it is larger than {} MiB", MAX_BYTES >> 20)));
            }
        }
        let refuse = |(line, problem)| SpecError::Invalid(format!("line {line} {problem}"));
        let mut tokens = Vec::<(String, String)>::new();
        for Login { line, name, token } in table::read(&file).map_err(refuse)? {
            let shown = text::plain(&name);
            let problem = match () {
                () if name.is_empty() || token.is_empty() => "needs both a name and a token",
                () if name.contains('\n') || token.contains('\n') => "has a quote that is not closed",
                () if SPREADSHEET_ERRORS.contains(&token.as_str()) => {
                    "has a spreadsheet's error in place of a token"
                }
                () if name.chars().count() > MAX_NAME_CHARS => "has a name of more than 64 characters",
                () if tokens.iter().any(|earlier| earlier.0 == shown || earlier.1 == token) => {
                    "repeats a name or a token"
                }
                () if tokens.len() == MAX_TOKENS => "is past the limit of 10,000 tokens",
                () => {
                    tokens.push((shown, token));
                    continue;
                }
            };
            return Err(refuse((line, problem)));
        }
        if tokens.is_empty() {
            Err(SpecError::Invalid("it holds no tokens".into()))
        } else {
            Ok(Self(tokens))
        }
    }

    /// The players' names, in the order of the file.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.0.iter().map(|(name, _)| name.as_str())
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
        self.names().any(|holder| holder == name)
    }
}

/// Shows the names alone.
impl fmt::Debug for Tokens {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.names()).finish()
    }
}
