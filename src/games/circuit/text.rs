//! The circuit as text.

use std::fmt::{self, Display};
use std::io::{self, Write};

use super::{BoardCircuit, Roll, State};
use crate::Playable;

impl Display for Roll {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad("roll")
    }
}

impl BoardCircuit {
    fn place(&self, state: &State) -> String {
        match self.landing(state) {
            Some(spot) => format!("spot {spot}, on side {}", spot.div_ceil(self.cells())),
            None if state.travelled == 0 => "the start".to_owned(),
            None => format!("past spot {}", self.spots()),
        }
    }
}

impl Playable for BoardCircuit {
    fn show(&self, state: &State, _: &[String]) -> String {
        let done = 40 * state.travelled.min(self.spots()) / self.spots();
        format!("[{}o{}] {}\n", "=".repeat(done), "-".repeat(40 - done), self.place(state))
    }

    fn remark(&self, _: &State, after: &State, _: &[String]) -> Option<String> {
        Some(self.place(after))
    }
}

/// Prints every spot with its value and a bar, side by side. The values are landings or chances.
///
/// ```
/// use tabletop::games::circuit::{BoardCircuit, write_board};
///
/// let mut text = Vec::new();
/// write_board(&mut text, &BoardCircuit::new(1, 2)?, &[0.0, 12.0])?;
/// assert!(String::from_utf8(text)?.starts_with("Side 1\n  1  0\n  2 12 ████"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// If writing fails.
pub fn write_board(mut out: impl Write, board: &BoardCircuit, values: &[f64]) -> io::Result<()> {
    let most = values.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
    let decimals = if values.iter().all(|value| value.fract() == 0.0) { 0 } else { 9 };
    let (spot_width, value_width) = (values.len().to_string().len(), format!("{most:.decimals$}").len());
    for (index, value) in values.iter().enumerate() {
        if index % board.cells() == 0 {
            writeln!(out, "Side {}", index / board.cells() + 1)?;
        }
        let eighths = (value / most * 400.0).round() as usize;
        let bar = "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8];
        let line = format!("  {:spot_width$} {value:value_width$.decimals$} {bar}", index + 1);
        writeln!(out, "{}", line.trim_end())?;
    }
    Ok(())
}
