//! Scores as text.

/// A score with at most four decimals, and none if it is whole.
pub(crate) fn short(score: f64) -> String {
    rounded(score, 4)
}

/// A number with at most this many decimals, which is at least one.
pub(crate) fn rounded(number: f64, decimals: usize) -> String {
    let digits = format!("{number:.decimals$}");
    let digits = digits.trim_end_matches('0').trim_end_matches('.');
    if digits == "-0" { "0" } else { digits }.to_owned()
}

/// A table's two cells for a figure and its interval, with this number of decimals. What is missing is left empty.
pub(crate) fn cells(figure: Option<f64>, interval: Option<[f64; 2]>, decimals: usize) -> [String; 2] {
    let interval = interval.map(|[low, high]| format!("{low:.decimals$} to {high:.decimals$}"));
    [figure.map(|figure| format!("{figure:.decimals$}")), interval].map(Option::unwrap_or_default)
}
