//! A broken law, with the game that breaks it.

use std::fmt;
use std::fs::File;
use std::io::Write;

use super::breach::Breach;
use super::trial::Trial;
use crate::dice::Roll;
use crate::{Record, panics, text};

/// A broken law or a warning, with a short game that shows it. It displays that game move by move.
///
/// ```
/// use tabletop::{games::pig, laws::Laws};
///
/// let failure = Laws::new(pig::entry()).always("no points", |_, state| state.turn_total() == 0).run().unwrap_err();
/// assert_eq!((failure.law(), failure.moves()), ("no points", 1));
/// ```
#[derive(Clone)]
pub struct Failure(Box<Details>);

#[derive(Clone)]
struct Details {
    breach: Breach,
    game: String,
    is_warning: bool,
    moves: usize,
    record: Option<Record>,
}

impl Failure {
    pub(super) fn without_game(law: &'static str, detail: String) -> Self {
        let breach = Breach { law, detail };
        Self(Box::new(Details { breach, game: String::new(), is_warning: false, moves: 0, record: None }))
    }

    pub(super) fn new(breach: Breach, trial: Option<&Trial>) -> Self {
        let Some(trial) = trial else { return Self::without_game(breach.law, breach.detail) };
        let mut game = format!("\nThe game is {}.", trial.game);
        if !trial.history.rolls(0).is_empty() {
            game += &format!("\n   0. the table is set{}", rolled(trial.history.rolls(0)));
        }
        for (number, (seat, action, rolls)) in (1..).zip(trial.history.steps()) {
            let action =
                panics::catch(|| text::plain(&action.to_string())).unwrap_or_else(|_| format!("{action:?}"));
            game += &format!("\n{number:4}. seat {}: {action}{}", seat + 1, rolled(rolls));
        }
        if let Some(state) = &trial.state {
            let when = if trial.is_up_to_date { "after that" } else { "before the last move" };
            game += &format!("\nThe state {when} was {state:?}");
        }
        let record = panics::catch(|| trial.record()).ok().flatten();
        Self(Box::new(Details { breach, game, is_warning: false, moves: trial.history.len(), record }))
    }

    pub(super) fn into_warning(mut self) -> Self {
        self.0.is_warning = true;
        self
    }

    /// The name of the law, the warning or the invariant. It is `options` if no game could be built at all.
    pub fn law(&self) -> &str {
        self.0.breach.law
    }

    /// How many actions the game has.
    pub fn moves(&self) -> usize {
        self.0.moves
    }

    /// The game, for `replay`. If a rule panicked, it ends just before that.
    pub fn record(&self) -> Option<&Record> {
        self.0.record.as_ref()
    }

    /// Saves the record in a new temporary file, and returns the failure's text with that path.
    pub(crate) fn saved(&self) -> String {
        let Some(record) = self.record() else { return self.to_string() };
        let name = |copy| format!("{}-failure-{}-{copy}.json", record.game(), std::process::id());
        let mut paths = (1..100).map(|copy| std::env::temp_dir().join(name(copy)));
        let json = record.to_json();
        let write = |path: &_| File::create_new(path).and_then(|mut file| file.write_all(json.as_bytes()));
        match paths.find(|path: &std::path::PathBuf| write(path.as_path()).is_ok()) {
            Some(path) => format!("{self}\nIts record, for `replay`, is {}", path.display()),
            None => format!("{self}\nIts record, for `replay`, is:\n{json}"),
        }
    }
}

fn rolled(rolls: &[Roll]) -> String {
    let tell = |roll: &Roll| format!("{} {}", if roll.open { "rolled" } else { "drew" }, roll.value);
    let told: String = rolls.iter().take(24).map(|roll| format!(", {}", tell(roll))).collect();
    if rolls.len() > 24 { told + ", …" } else { told }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details { breach: Breach { law, detail }, game, is_warning, .. } = &*self.0;
        // A detail of several lines ends with a value, which a full stop would seem to be part of.
        let stop = if detail.contains('\n') { "" } else { "." };
        if *is_warning {
            writeln!(f, "Warning `{law}`: {detail}{stop}{game}")?;
            write!(
                f,
                "If the game intends this, add `.allow(\"{law}\")` to its entry, or `allow = [\"{law}\"]` to its Python class."
            )
        } else {
            write!(f, "The law `{law}` is broken: {detail}{stop}{game}")
        }
    }
}

/// The same as `Display`, so that `unwrap` and `?` in a test show the game.
impl fmt::Debug for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Failure {}
