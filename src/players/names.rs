//! The names of the players at one table, which must differ.

use crate::options::split_spec;
use crate::{SpecError, text};

/// The most characters in a name that is typed or sent.
pub(crate) const MAX_NAME_CHARS: usize = 64;

/// A name from a record or a journal, safe to show. It stays whole if a submission's file can have given it.
pub(crate) fn shown(name: &str) -> String {
    text::shorten(name, 260)
}

/// The name of each player that is described as `[label=]kind[:options]`.
pub(crate) fn unique_names(specs: &[&str]) -> Result<Vec<String>, SpecError> {
    specs.iter().try_fold(Vec::new(), |mut names, spec| {
        names.push(unique_name(spec, &names, specs)?);
        Ok(names)
    })
}

/// A player's label, or else its description, with a number if that is `taken` or is a label in `all`.
fn unique_name(spec: &str, taken: &[String], all: &[&str]) -> Result<String, SpecError> {
    let label_of = |spec| split_label(spec).0.map(text::plain);
    match label_of(spec) {
        Some(label) if label.is_empty() || label.chars().count() > MAX_NAME_CHARS => {
            Err(SpecError::Invalid(format!("a label needs 1 to {MAX_NAME_CHARS} characters before its `=`")))
        }
        Some(label) if taken.contains(&label) => {
            Err(SpecError::Invalid(format!("two players are labelled `{label}`")))
        }
        Some(label) => Ok(label),
        None => {
            let labels: Vec<_> = all.iter().filter_map(|spec| label_of(spec)).collect();
            let base = abridge(text::trim(spec), all);
            let mut names = text::numbered(&base, '#');
            Ok(names.find(|name| !taken.contains(name) && !labels.contains(name)).unwrap_or_default())
        }
    }
}

/// A description, cut to a name's length. If another of `all` would then read the same, the cut keeps where they differ.
fn abridge(spec: &str, all: &[&str]) -> String {
    const HEAD_CHARS: usize = 18;
    let start = text::excerpt(spec);
    let others = all.iter().map(|other| text::trim(other));
    let alike = others.filter(|other| *other != spec && text::excerpt(other) == start);
    let same_chars =
        alike.map(|other| spec.chars().zip(other.chars()).take_while(|(a, b)| a == b).count()).max();
    same_chars.map_or(start.clone(), |same_chars| {
        let from: String = spec.chars().skip(same_chars.saturating_sub(HEAD_CHARS).max(HEAD_CHARS)).collect();
        text::shorten(spec, HEAD_CHARS) + &text::shorten(&from, 40)
    })
}

/// An `=` marks a label only before the first colon.
pub(crate) fn split_label(spec: &str) -> (Option<&str>, &str) {
    match spec.split_once('=') {
        Some((label, rest)) if !label.contains(':') => (Some(text::trim(label)), text::trim(rest)),
        _ => (None, text::trim(spec)),
    }
}

/// What follows `exec:`, if the description begins so.
pub(crate) fn after_exec(spec: &str) -> Option<&str> {
    let (kind, rest) = split_spec(spec);
    (kind == "exec").then(|| text::trim(rest))
}
