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

/// The heading and then the rows of a table's columns for mean scores. All are empty if no row has a score.
pub(crate) fn columns(rows: &[(Option<f64>, Option<[f64; 2]>)]) -> Vec<String> {
    if rows.iter().all(|(mean, _)| mean.is_none()) {
        return vec![String::new(); rows.len() + 1];
    }
    let mut cells = vec![["score".to_owned(), "95% interval".to_owned()]];
    cells.extend(rows.iter().map(|(mean, interval)| {
        let interval = interval.map(|[low, high]| format!("{low:.4} to {high:.4}"));
        [mean.map(|mean| format!("{mean:.4}")), interval].map(Option::unwrap_or_default)
    }));
    let [first, second] = [0, 1].map(|column| cells.iter().map(|row| row[column].len()).fold(0, usize::max));
    let has_intervals = rows.iter().any(|(_, interval)| interval.is_some());
    let line = |[mean, interval]: &[String; 2]| {
        if has_intervals {
            format!("{mean:>first$}  {interval:second$}  ")
        } else {
            format!("{mean:>first$}  ")
        }
    };
    cells.iter().map(line).collect()
}
