//! Reading what people type, and making their text safe to print.

pub(crate) mod lines;
pub(crate) mod score;
mod svg;
mod tables;

use std::fmt::Display;

pub use svg::Svg;
#[cfg(feature = "files")]
pub use tables::csv;
pub(crate) use tables::{table, table_under};

/// Why some text is not a count.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CountError {
    /// The text is not a whole number.
    #[error("`{0}` is not a whole number")]
    Malformed(String),
    /// The number is below zero.
    #[error("`{0}` is negative")]
    Negative(String),
    /// The number does not fit 64 bits.
    #[error("`{0}` is too large")]
    TooLarge(String),
}

/// Reads a whole number as people write it.
///
/// ```
/// for typed in ["10000000", "10_000_000", "10,000,000", " 1E7\r\n"] {
///     assert_eq!(tabletop::text::count(typed), Ok(10_000_000));
/// }
/// ```
///
/// # Errors
///
/// If it is negative, too large or not whole. `1,5` and `10.000` are refused, not guessed at.
pub fn count(typed: &str) -> Result<u64, CountError> {
    let typed = trim(typed);
    let malformed = || CountError::Malformed(excerpt(typed));
    let too_large = || CountError::TooLarge(excerpt(typed));
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());

    let unsigned = typed.strip_prefix(['+', '-', '−']).unwrap_or(typed);
    let (mantissa, exponent) = match unsigned.split_once(['e', 'E']) {
        Some((mantissa, exponent)) => (mantissa, Some(exponent.strip_prefix('+').unwrap_or(exponent))),
        None => (unsigned, None),
    };
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, "0"));
    let in_thousands = whole.split(',').skip(1).all(|group| group.len() == 3);
    let ambiguous = exponent.is_none() && fraction.len() == 3;
    let exponent = exponent.unwrap_or("0");
    if !whole.split([',', '_']).chain([fraction, exponent]).all(is_digits) || !in_thousands || ambiguous {
        return Err(malformed());
    }
    if typed.starts_with(['-', '−']) {
        return Err(CountError::Negative(excerpt(typed)));
    }

    let fraction = fraction.trim_end_matches('0');
    let exponent: u32 = exponent.parse().map_err(|_| too_large())?;
    let zeros = exponent.checked_sub(fraction.len() as u32).ok_or_else(malformed)?;
    let digits: u64 = (whole.replace([',', '_'], "") + fraction).parse().map_err(|_| too_large())?;
    10u64.checked_pow(zeros).and_then(|power| digits.checked_mul(power)).ok_or_else(too_large)
}

/// Makes text safe for a terminal: control characters and direction overrides become `�`.
pub fn plain(text: &str) -> String {
    let replace = |c: char| match c {
        '\t' | '\n' | '\r' => ' ',
        '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' => '\u{fffd}',
        '\u{2066}'..='\u{2069}' | '\u{61c}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}' => '\u{fffd}',
        c if c.is_control() => '\u{fffd}',
        c => c,
    };
    text.chars().map(replace).collect()
}

/// The [`plain`] start of some text, short enough to quote in a message.
pub fn excerpt(text: &str) -> String {
    shorten(text, 60)
}

/// Text of several lines, such as a traceback, made [`plain`]. The later lines are indented, so that none can pass for ours.
pub(crate) fn quote(text: &str) -> String {
    joined(keep_lines(text).lines(), "\n    ")
}

/// The start of some text, with each of its lines [`plain`].
pub(crate) fn keep_lines(text: &str) -> String {
    joined(text.lines().take(50).map(|line| shorten(line, 3000)), "\n")
}

/// The first line of some text and the last, which in a traceback says the most.
pub(crate) fn gist(text: &str) -> String {
    let mut lines = text.lines().map(|line| shorten(line.trim(), 200));
    joined(lines.next().into_iter().chain(lines.next_back()), " … ")
}

/// How many columns of a terminal some [`plain`] text takes. Chinese characters and emoji take two.
pub fn width(text: &str) -> usize {
    unicode_width::UnicodeWidthStr::width(text)
}

/// The text, and then spaces up to this [`width`].
pub fn pad(text: &str, columns: usize) -> String {
    format!("{text}{}", " ".repeat(columns.saturating_sub(width(text))))
}

/// The [`plain`] text, cut if need be to this [`width`].
pub(crate) fn cut(text: &str, columns: usize) -> String {
    let mut shown = shorten(text, 4 * columns);
    if width(&shown) > columns {
        while width(&shown) >= columns && shown.pop().is_some() {}
        shown.push('…');
    }
    shown
}

/// Items side by side, in lines of up to 100 columns.
pub(crate) fn flow(items: &[String]) -> String {
    let mut lines = Vec::<String>::new();
    for item in items {
        match lines.last_mut().filter(|line| width(line) + 3 + width(item) <= 100) {
            Some(line) => *line += &format!("   {item}"),
            None => lines.push(item.clone()),
        }
    }
    lines.join("\n")
}

/// Makes text safe inside XML, SVG or HTML.
pub fn markup(text: &str) -> String {
    let escapes = [('&', "&amp;"), ('<', "&lt;"), ('>', "&gt;"), ('"', "&quot;"), ('\'', "&#39;")];
    escapes.iter().fold(plain(text), |text, (raw, escaped)| text.replace(*raw, escaped))
}

pub(crate) fn shorten(text: &str, max_chars: usize) -> String {
    match text.char_indices().nth(max_chars) {
        Some((end, _)) => plain(&text[..end]) + "…",
        None => plain(text),
    }
}

/// The names to try until one is free: `Ann`, `Ann#2`, `Ann#3` and so on, with `mark` before the number.
pub(crate) fn numbered(name: &str, mark: char) -> impl Iterator<Item = String> + use<> {
    let name = name.to_owned();
    std::iter::once(name.clone()).chain((2..).map(move |number| format!("{name}{mark}{number}")))
}

/// Trims spaces and byte-order marks.
pub(crate) fn trim(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}')
}

/// The form in which typed words are compared: lower case, with single spaces.
pub(crate) fn fold(text: &str) -> String {
    joined(trim(text).to_lowercase().split_whitespace(), " ")
}

pub(crate) fn joined(items: impl IntoIterator<Item: Display>, between: &str) -> String {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    items.join(between)
}
