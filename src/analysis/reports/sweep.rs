//! The results of one question for each value of an option: as a table, as CSV and as line charts.

use std::collections::BTreeSet;
use std::fmt;

use super::chart::{Estimate, Page};
use crate::analysis::{Share, Stats};
use crate::text;

const SHARE: &str = "share";
const SCORE: &str = "score";
const LENGTH: &str = "length";

/// A row of figures for each value of an option. It displays as a table.
///
/// ```
/// use tabletop::analysis::{Solver, Sweep};
/// use tabletop::games::Pig;
///
/// let mut sweep = Sweep::new("The first seat's advantage", "goal");
/// for goal in [10, 20, 30] {
///     let solution = Solver::new(Pig::new(2, goal, 6)?).solve()?;
///     sweep.row(goal).figure("share", "first seat", solution.shares()[0], None);
/// }
/// assert!(sweep.to_csv().starts_with("goal,first seat share\n10,0.7094"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Sweep {
    title: String,
    option: String,
    values: Vec<String>,
    /// Those of one quantity are neighbours.
    columns: Vec<Column>,
    /// The quantities that have meant something in some row. People are shown only these, though the CSV has all.
    shown: BTreeSet<String>,
}

#[derive(Clone, Debug)]
struct Column {
    quantity: String,
    series: String,
    /// One for each value.
    figures: Vec<Option<Estimate>>,
}

impl Sweep {
    /// An empty table for the option of this name.
    pub fn new(title: &str, option: &str) -> Self {
        let (title, option) = (text::plain(title), text::plain(option));
        Self { title, option, values: Vec::new(), columns: Vec::new(), shown: BTreeSet::new() }
    }

    /// Begins the row of the next value.
    pub fn row(&mut self, value: impl fmt::Display) -> &mut Self {
        self.values.push(text::plain(&value.to_string()));
        self.columns.iter_mut().for_each(|column| column.figures.push(None));
        self
    }

    /// Puts a figure in the latest row, if there is one, with any 95% interval. A NaN leaves a gap.
    ///
    /// Each `quantity` gets a chart, in which each `series` is a line. A lone series needs no name.
    pub fn figure(
        &mut self,
        quantity: &str,
        series: &str,
        value: f64,
        interval: Option<[f64; 2]>,
    ) -> &mut Self {
        self.put(quantity, series, Some(Estimate { value, interval }), true);
        self
    }

    /// Puts each player's share, and any score, in the latest row.
    pub fn shares(&mut self, names: &[impl AsRef<str>], shares: &[Share]) -> &mut Self {
        for (name, share) in names.iter().zip(shares) {
            self.put(SHARE, name.as_ref(), Some(share.into()), !share.is_idle);
            self.put(SCORE, name.as_ref(), Estimate::score(share), true);
        }
        self
    }

    /// As [`shares`](Self::shares), and adds the seats' shares if the players changed seats, the length, ties and measures.
    pub fn stats(&mut self, names: &[impl AsRef<str>], stats: &Stats) -> &mut Self {
        self.shares(names, &stats.players);
        for (seat, share) in (1..).zip(&stats.seats).filter(|_| stats.has_seats_to_show()) {
            self.put(SHARE, &format!("seat {seat}"), Some(share.into()), true);
        }
        self.figure(LENGTH, "p5", stats.length.percentile(5) as f64, None)
            .figure(LENGTH, "mean", stats.length.mean(), stats.length.interval())
            .figure(LENGTH, "p95", stats.length.percentile(95) as f64, None);
        let ties = Estimate {
            value: stats.ties.mean(),
            interval: (stats.ties.mean() > 0.0 && !stats.ties.is_exact()).then(|| stats.ties.interval()),
        };
        self.put("ties", "", Some(ties), stats.has_rivals);
        for measure in &stats.measures {
            self.put(measure.name(), "mean", Estimate::of_measure(measure), true);
        }
        self
    }

    /// As [`figure`](Self::figure), for one that means nothing to people, and is only for the CSV.
    pub(crate) fn idle_figure(&mut self, quantity: &str, series: &str, value: f64) {
        self.put(quantity, series, Some(Estimate::exact(value)), false);
    }

    /// The columns of each quantity that people are shown.
    fn shown_columns(&self) -> impl Iterator<Item = &[Column]> {
        self.columns
            .chunk_by(|a, b| a.quantity == b.quantity)
            .filter(|columns| self.shown.contains(&columns[0].quantity))
    }

    fn put(&mut self, quantity: &str, series: &str, figure: Option<Estimate>, is_shown: bool) {
        let (Some(row), Some(figure)) =
            (self.values.len().checked_sub(1), figure.filter(|figure| figure.value.is_finite()))
        else {
            return;
        };
        let (quantity, base) = (text::plain(quantity), text::plain(series));
        self.shown.extend(is_shown.then(|| quantity.clone()));
        // A second figure under one name gets a column of its own, so that neither is lost.
        for series in text::numbered(&base, '#') {
            let is_same = |column: &&mut Column| column.quantity == quantity && column.series == series;
            match self.columns.iter_mut().find(is_same) {
                Some(column) if column.figures[row].is_some() => continue,
                Some(column) => column.figures[row] = Some(figure),
                None => {
                    let last = self.columns.iter().rposition(|column| column.quantity == quantity);
                    let figures = std::iter::repeat_n(None, row).chain([Some(figure)]).collect();
                    let place = last.map_or(self.columns.len(), |last| last + 1);
                    self.columns.insert(place, Column { quantity, series, figures });
                }
            }
            return;
        }
    }

    /// The table as CSV, with two more columns for each interval. No name in it can become a formula.
    #[cfg(feature = "files")]
    pub fn to_csv(&self) -> String {
        let mut rows: Vec<_> =
            [&self.option].into_iter().chain(&self.values).map(|value| vec![value.clone()]).collect();
        for Column { quantity, series, figures } in &self.columns {
            let mut add = |suffix: &str, number: fn(Estimate) -> Option<f64>| {
                rows[0].push(format!("{series} {quantity}{suffix}").trim_start().into());
                for (row, figure) in rows[1..].iter_mut().zip(figures) {
                    let cell = figure.and_then(number).map(|number| text::score::rounded(number, 9));
                    row.push(cell.unwrap_or_default());
                }
            };
            add("", |figure| Some(figure.value));
            if figures.iter().flatten().any(|figure| figure.interval.is_some()) {
                add(" ci95_low", |figure| Some(figure.interval?[0]));
                add(" ci95_high", |figure| Some(figure.interval?[1]));
            }
        }
        text::csv(rows)
    }

    /// A line chart of each quantity, as an SVG document. Ties that never happened get none.
    pub fn to_svg(&self) -> String {
        let mut page = Page::new(&self.title);
        for columns in self.shown_columns() {
            let quantity = columns[0].quantity.as_str();
            if quantity == "ties" && columns[0].figures.iter().flatten().all(|ties| ties.value == 0.0) {
                continue;
            }
            let unit = match quantity {
                SHARE => "share of the wins",
                SCORE => "mean score",
                LENGTH => "actions in a game",
                "ties" => "part of the games",
                other => other,
            };
            let series: Vec<_> =
                columns.iter().map(|column| (column.series.as_str(), column.figures.clone())).collect();
            let heading = format!("{quantity} against {}", self.option);
            page.lines((&heading, &self.option, unit), &self.values, &series);
        }
        page.finish()
    }
}

impl fmt::Display for Sweep {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut rows = vec![vec![String::new()], vec![self.option.clone()]];
        rows.extend(self.values.iter().map(|value| vec![value.clone()]));
        for columns in self.shown_columns() {
            for (index, column) in columns.iter().enumerate() {
                let heading = if index == 0 { column.quantity.clone() } else { String::new() };
                let cell =
                    |figure: &Option<Estimate>| figure.map_or(String::new(), |figure| figure.describe(9));
                let figures = column.figures.iter().map(cell);
                let cells = [heading, column.series.clone()].into_iter().chain(figures);
                rows.iter_mut().zip(cells).for_each(|(row, cell)| row.push(cell));
            }
        }
        write!(f, "{}\n\n{}", self.title, text::table(&rows))
    }
}
