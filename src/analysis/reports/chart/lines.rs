//! A line chart with intervals.

use super::{Axis, COLORS, Estimate, Page, RIGHT};
use crate::text;

const LEFT: f64 = 110.0;
const LEGEND_ROW_HEIGHT: f64 = 18.0;
/// A generous width of one column of text.
const COLUMN_WIDTH: f64 = 8.0;

impl Page {
    /// Draws a line for each series, which has a figure or none for each of `values`.
    ///
    /// Values that are all numbers are placed by size. Any others are evenly spaced, and not joined.
    pub(crate) fn lines(
        &mut self,
        (heading, x_unit, y_unit): (&str, &str, &str),
        values: &[String],
        series: &[(&str, Vec<Option<Estimate>>)],
    ) {
        let top = self.heading(heading);
        let bottom = top + (LEGEND_ROW_HEIGHT * series.len() as f64).max(200.0);
        let numbers: Option<Vec<f64>> =
            values.iter().map(|value| value.parse().ok().filter(|x: &f64| x.is_finite())).collect();
        let (places, ticks) = match &numbers {
            Some(numbers) => {
                let x = Axis::new(numbers.iter().copied(), [LEFT, RIGHT]);
                (numbers.iter().map(|&number| x.place(number)).collect(), x.ticks().collect())
            }
            None => spaced_evenly(values),
        };
        let figures = series.iter().flat_map(|(_, figures)| figures.iter().flatten());
        let y = Axis::new(figures.flat_map(|figure| figure.ends()), [bottom, top]);
        self.y_axis(&y, [top, bottom], y_unit, LEFT);
        self.x_axis(ticks.into_iter(), [top, bottom], x_unit, LEFT);

        for (index, (name, figures)) in series.iter().enumerate() {
            let color = COLORS[index % COLORS.len()];
            // Lines can coincide, as partners' do, so only the first two are solid.
            let dashes = ["none", "6 3", "2 2"][index / 2 % 3];
            let stroke = format!(r#"stroke="{color}" stroke-width="1.8" stroke-dasharray="{dashes}""#);
            let mut points: Vec<_> =
                places.iter().zip(figures).filter_map(|(&x, figure)| Some((x, (*figure)?))).collect();
            points.sort_by(|a, b| a.0.total_cmp(&b.0));
            if numbers.is_some() {
                let corners = points.iter().map(|(x, figure)| format!("{x:.1},{:.1}", y.place(figure.value)));
                let line = text::joined(corners, " ");
                self.svg.draw(format_args!(r#"<polyline points="{line}" fill="none" {stroke}/>"#));
            }
            points.iter().for_each(|&(x, figure)| self.point(x, &y, figure, color));
            if !name.is_empty() {
                let middle = top + LEGEND_ROW_HEIGHT * (index as f64 + 0.5);
                self.svg.draw(format_args!(r#"<path d="M{} {middle}h18" {stroke}/>"#, RIGHT + 12.0));
                self.svg.label([RIGHT + 35.0, middle + 4.0], "", name, 20);
            }
        }
    }

    fn point(&mut self, x: f64, y: &Axis, figure: Estimate, color: &str) {
        if let Some([low, high]) = figure.interval.map(|ends| ends.map(|end| y.place(end))) {
            let bar = format!("M{:.1} {low:.1}h6m-3 0V{high:.1}m-3 0h6", x - 3.0);
            self.svg.draw(format_args!(r#"<path d="{bar}" stroke="{color}" fill="none"/>"#));
            self.has_intervals = true;
        }
        let (middle, tooltip) = (y.place(figure.value), figure.describe(9));
        self.svg.draw(format_args!(
            r#"<circle cx="{x:.1}" cy="{middle:.1}" r="2.5" fill="{color}"><title>{tooltip}</title></circle>"#
        ));
    }
}

/// A place for each value, and ticks for as many of them as have room for their labels.
fn spaced_evenly(values: &[String]) -> (Vec<f64>, Vec<(f64, String)>) {
    let gap = (RIGHT - LEFT) / values.len() as f64;
    let places: Vec<_> = (0..values.len()).map(|index| LEFT + gap * (index as f64 + 0.5)).collect();
    let widest = values.iter().map(|value| text::width(value).min(14) + 1).max().unwrap_or(1);
    let every = (widest as f64 * COLUMN_WIDTH / gap).ceil().max(1.0) as usize;
    let ticks = places.iter().copied().zip(values.iter().cloned()).step_by(every).collect();
    (places, ticks)
}
