//! Charts of bars: a histogram, labelled figures, and the spread of one figure.

use std::ops::RangeInclusive;

use super::{Axis, COLORS, Estimate, Page, RIGHT};

/// Where a plot begins if its rows have labels.
const LEFT: f64 = 230.0;
const ROW_HEIGHT: f64 = 22.0;
const LABEL_COLUMNS: usize = 22;

impl Page {
    /// Draws the part of all the counts that each range has, in percent.
    pub(crate) fn histogram(
        &mut self,
        (heading, x_unit, y_unit): (&str, &str, &str),
        bins: &[(RangeInclusive<usize>, u64)],
    ) {
        let (left, top, total) = (100.0, self.heading(heading), bins.iter().map(|bin| bin.1).sum::<u64>());
        let (bottom, percent) = (top + 160.0, |count: u64| 100.0 * count as f64 / total as f64);
        // A bar covers its whole numbers, and half a step to each side.
        let edges = |range: &RangeInclusive<usize>| [*range.start() as f64 - 0.5, *range.end() as f64 + 0.5];
        let ends = bins.iter().flat_map(|(range, _)| [range.start().saturating_sub(1), range.end() + 1]);
        let x = Axis::new(ends.map(|end| end as f64), [left, RIGHT]);
        let y = Axis::new(bins.iter().map(|bin| percent(bin.1)).chain([0.0]), [bottom, top]);
        self.y_axis(&y, [top, bottom], y_unit, left);
        for (range, count) in bins.iter().filter(|bin| bin.1 > 0) {
            // A rare length keeps a bar that can be seen.
            let [from, to] = edges(range).map(|edge| x.place(edge).max(left));
            let height = (bottom - y.place(percent(*count))).max(0.7);
            let (top, width, fill, (first, last)) =
                (bottom - height, (to - from) * 0.94, COLORS[0], range.clone().into_inner());
            self.svg.draw(format_args!(
                r#"<rect x="{from:.1}" y="{top:.1}" width="{width:.1}" height="{height:.1}" fill="{fill}"><title>{first} to {last}: {count}</title></rect>"#
            ));
        }
        self.x_axis(x.ticks(), [top, bottom], x_unit, left);
    }

    /// Draws a bar from 0 for each labelled figure. Without any it draws nothing.
    pub(crate) fn bars(&mut self, heading: &str, unit: &str, bars: &[(String, Estimate)]) {
        self.bars_to(0.0, heading, unit, bars);
    }

    /// As [`bars`](Self::bars), on an axis that reaches 100.
    pub(crate) fn percentages(&mut self, heading: &str, unit: &str, bars: &[(String, Estimate)]) {
        self.bars_to(100.0, heading, unit, bars);
    }

    fn bars_to(&mut self, reach: f64, heading: &str, unit: &str, bars: &[(String, Estimate)]) {
        if bars.is_empty() {
            return;
        }
        let top = self.heading(heading);
        let x = Axis::new(bars.iter().flat_map(|bar| bar.1.ends()).chain([0.0, reach]), [LEFT, RIGHT]);
        for (row, (label, estimate)) in bars.iter().enumerate() {
            let middle = top + ROW_HEIGHT * (row as f64 + 0.5);
            self.svg.label([LEFT - 8.0, middle + 4.0], r#"text-anchor="end""#, label, LABEL_COLUMNS);
            self.bar(&x, middle, [0.0, estimate.value]);
            self.whiskers(&x, middle, *estimate);
        }
        self.x_axis(x.ticks(), [top, top + ROW_HEIGHT * bars.len() as f64], unit, LEFT);
    }

    /// Draws a figure's mean, a standard deviation to each side of it, and its whole range.
    pub(crate) fn spread(&mut self, name: &str, mean: Estimate, deviation: f64, range: [f64; 2]) {
        let top = self.heading(&format!("Measure: {name}"));
        let usual = [(mean.value - deviation).max(range[0]), (mean.value + deviation).min(range[1])];
        let x = Axis::new([range, mean.ends()].concat(), [LEFT, RIGHT]);
        let [sd, low, high] =
            [deviation, range[0], range[1]].map(|figure| Estimate::exact(figure).describe(2));
        let rows = [
            ("mean", None),
            ("within a standard deviation", Some((usual, format!("sd {sd}")))),
            ("lowest to highest", Some((range, format!("{low} to {high}")))),
        ];
        for (row, (label, bar)) in rows.into_iter().enumerate() {
            let middle = top + ROW_HEIGHT * (row as f64 + 0.5);
            self.svg.label([LEFT - 8.0, middle + 4.0], r#"text-anchor="end""#, label, label.len());
            if let Some((ends, figures)) = bar {
                self.bar(&x, middle, ends);
                self.svg.label([RIGHT + 16.0, middle + 4.0], "", &figures, 28);
            } else {
                self.svg
                    .draw(format_args!(r#"<circle cx="{:.1}" cy="{middle}" r="3"/>"#, x.place(mean.value)));
                self.whiskers(&x, middle, mean);
            }
        }
        self.x_axis(x.ticks(), [top, top + 3.0 * ROW_HEIGHT], name, LEFT);
    }

    fn bar(&mut self, x: &Axis, middle: f64, ends: [f64; 2]) {
        let [from, to] = ends.map(|end| x.place(end));
        let stroke = format!(r#"stroke="{}" stroke-width="14""#, COLORS[5]);
        self.svg.draw(format_args!(r#"<path d="M{from:.1} {middle}H{to:.1}" {stroke}/>"#));
    }

    /// Draws any interval of a figure, and writes the figure beside the plot.
    fn whiskers(&mut self, x: &Axis, middle: f64, estimate: Estimate) {
        if let Some([low, high]) = estimate.interval.map(|ends| ends.map(|end| x.place(end))) {
            let top = middle - 4.0;
            self.svg.draw(format_args!(
                r##"<path d="M{low:.1} {top}v8m0 -4H{high:.1}m0 -4v8" stroke="#222" fill="none"/>"##
            ));
            self.has_intervals = true;
        }
        self.svg.label([RIGHT + 16.0, middle + 4.0], "", &estimate.describe(1), 28);
    }
}
