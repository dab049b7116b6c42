//! `--vary NAME=VALUES`: repeating a command with each value in place of a name.

use std::str::FromStr;

use serde_json::{Value, json};

use super::output::Files;
use super::registry::Registry;
use super::{Context, Error, interrupt};
use crate::analysis::Sweep;
use crate::erased::{AnyGame, ChartFormat};
use crate::players::{Solutions, after_exec, split_label};
use crate::{SpecError, text};

const MAX_VALUES: usize = 1000;

#[derive(Clone)]
pub(super) struct Vary {
    name: String,
    values: Vec<String>,
}

/// A game and its players, as they are typed.
pub(super) struct Call {
    pub(super) game: String,
    pub(super) players: Vec<String>,
}

impl FromStr for Vary {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        let (name, list) =
            typed.split_once('=').ok_or("write NAME=VALUES, as in N=15..30, N=20..100:20 or N=1,2,5")?;
        let name = text::trim(name);
        if !name.starts_with(char::is_alphabetic) || !name.chars().all(|c| c.is_alphanumeric() || c == '_') {
            return Err("the name before `=` must be a word, such as N".into());
        }
        let mut values = Vec::new();
        for item in list.split(',') {
            for value in read_item(&text::fold(item))?.take(MAX_VALUES + 1) {
                if values.contains(&value) {
                    return Err(format!("the value {} comes twice", text::excerpt(&value)));
                }
                values.push(value);
            }
            if values.len() > MAX_VALUES {
                return Err(format!(
                    "there are more than {MAX_VALUES} values; take larger steps, as in 100..5000:100"
                ));
            }
        }
        Ok(Self { name: name.into(), values })
    }
}

/// The values of one item of a list: a range, a number or a word.
fn read_item(item: &str) -> Result<Box<dyn Iterator<Item = String>>, String> {
    let Some((first, rest)) = item.split_once("..") else {
        let is_digits = item.bytes().all(|byte| byte.is_ascii_digit());
        return match text::count(item) {
            _ if item.is_empty() => Err("a value is missing".into()),
            _ if is_digits && item.len() == 3 && item.starts_with('0') => {
                Err(format!("`{item}` looks like part of a number; write no commas inside one"))
            }
            _ if item.contains(['=', ':']) => {
                Err(format!("`{}` is neither a value nor a range", text::excerpt(item)))
            }
            Ok(number) => Ok(Box::new([number.to_string()].into_iter())),
            Err(_) => Ok(Box::new([item.to_owned()].into_iter())),
        };
    };
    let (last, step) = rest.split_once(':').unwrap_or((rest, "1"));
    let read = |part: &str| match text::trim(part) {
        "" => Err("a range is written FIRST..LAST or FIRST..LAST:STEP".to_owned()),
        part => text::count(part).map_err(|error| format!("a range is of whole numbers, and {error}")),
    };
    // Rust's own `..=` means the same here.
    match (read(first)?, read(last.strip_prefix('=').unwrap_or(last))?, read(step)?) {
        (_, _, 0) => Err("the step must be at least 1".into()),
        (first, last, _) if first > last => {
            Err(format!("the range {first}..{last} is empty; write the lower end first"))
        }
        (first, last, step) => {
            let steps = (first..last).step_by(step.try_into().unwrap_or(usize::MAX));
            Ok(Box::new(steps.chain([last]).map(|number| number.to_string())))
        }
    }
}

impl Vary {
    pub(super) fn name(&self) -> &str {
        &self.name
    }

    pub(super) fn len(&self) -> u64 {
        self.values.len() as u64
    }

    /// `kind:options` with `value` in place of the name, or `None` if no option has the name as its value.
    fn fill(&self, spec: &str, value: &str) -> Option<String> {
        // The rest of an `exec:` player is a command, and has no options.
        let (kind, options) = spec.split_once(':').filter(|_| after_exec(spec).is_none())?;
        let filled = options.split(',').map(|option| {
            let (key, given) = option.split_at(option.find('=').map_or(0, |equals| equals + 1));
            if text::fold(given) == text::fold(&self.name) { format!("{key}{value}") } else { option.into() }
        });
        let filled = text::joined(filled, ",");
        (filled != options).then(|| format!("{kind}:{filled}"))
    }

    fn fill_player(&self, player: &str, value: &str) -> Option<String> {
        let (label, spec) = split_label(player);
        let spec = self.fill(spec, value)?;
        Some(label.map_or(spec.clone(), |label| format!("{label}={spec}")))
    }

    pub(super) fn is_in_player(&self, player: &str) -> bool {
        self.fill_player(player, "").is_some()
    }

    /// The call for each value. It checks that `build` takes them all, and so do its players, but for those that `is_exempt`.
    pub(super) fn calls(
        &self,
        registry: &Registry,
        call: &Call,
        build: fn(&Registry, &str, usize) -> Result<AnyGame, SpecError>,
        is_exempt: fn(&str) -> bool,
    ) -> Result<Vec<Call>, Error> {
        let name = &self.name;
        let is_in_players = call.players.iter().any(|player| self.is_in_player(player));
        let mut game = call.game.clone();
        if self.fill(&game, "").is_none() && !is_in_players {
            // The name may be that of an option itself, as in `--vary goal=10..20`.
            let unused = format!("no option of the game or of a built-in player has the value {name}");
            registry.find(&game)?;
            let built =
                registry.build(&game, 0).map_err(|error| Error::usage(format!("{error}; and {unused}")))?;
            if !built.settings().values().contains_key(&text::fold(name)) {
                return Err(Error::usage(format!(
                    "the game has no option {name}, and {unused}; put the name in place of a value, as in GAME:OPTION=N --vary N=1..5"
                )));
            }
            game = format!("{game}{}{name}={name}", if game.contains(':') { ',' } else { ':' });
        }
        let check = |value: &String| {
            let fill = |player: &String| self.fill_player(player, value).unwrap_or_else(|| player.clone());
            let players: Vec<_> = call.players.iter().map(fill).collect();
            let spec = self.fill(&game, value).unwrap_or_else(|| game.clone());
            let game = build(registry, &spec, players.len())?;
            let specs =
                Vec::from_iter(players.iter().map(String::as_str).filter(|player| !is_exempt(player)));
            game.tools().contenders(&specs, &Solutions::new(1))?;
            Ok(Call { game: spec, players })
        };
        self.values.iter().map(|value| check(value).map_err(|error| self.blame(value, error))).collect()
    }

    fn blame(&self, value: &str, error: Error) -> Error {
        error.context(format_args!("with {}={}", self.name, text::excerpt(value)))
    }

    /// Makes each of the [`calls`](Self::calls), up to the first that fails or Ctrl-C, and reports those that finished.
    ///
    /// `run` gives a call's JSON, and what adds its figures to the sweep's row. `conclude` gives any text that follows the table.
    pub(super) fn run<Row: FnOnce(&mut Sweep)>(
        &self,
        calls: Vec<Call>,
        title: &str,
        files: &Files<'_>,
        context: &Context,
        mut run: impl FnMut(Call) -> Result<(Value, Row), Error>,
        conclude: impl Fn(&[Value]) -> String,
    ) -> Result<(), Error> {
        let (mut sweep, mut runs) = (Sweep::new(title, &self.name), Vec::new());
        let ended = interrupt::guard(|| {
            self.values.iter().zip(calls).try_for_each(|(value, call)| {
                let (mut json, fill_row) = run(call).map_err(|error| self.blame(value, error))?;
                json["value"] = value.parse().map_or_else(|_| json!(value), Value::Number);
                fill_row(sweep.row(value));
                runs.push(json);
                Ok(())
            })
        })?;
        let stopped =
            || Err(Error::failed(format!("interrupted after {} of the {} runs", runs.len(), self.len())));
        let result = ended.unwrap_or_else(stopped);
        if runs.is_empty() {
            return result;
        }
        let printed =
            context.print(&json!({ "vary": self.name, "runs": runs }), format!("{sweep}{}", conclude(&runs)));
        let written = files
            .write(|format| Ok(if format == ChartFormat::Csv { sweep.to_csv() } else { sweep.to_svg() }));
        Error::first([printed, written, result])
    }
}
