//! A page of charts, one under another, as SVG.

mod axis;
mod bars;
mod lines;

use crate::analysis::{Measure, Share};
use crate::text::{self, Svg};
use axis::Axis;

const WIDTH: f64 = 800.0;
/// Where the plots end. Legends and values are to the right of it.
const RIGHT: f64 = 590.0;
/// Colours that people with colour blindness can tell apart, from Okabe and Ito.
const COLORS: [&str; 7] = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"];

/// A figure, with its 95% interval if it has one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Estimate {
    pub(crate) value: f64,
    pub(crate) interval: Option<[f64; 2]>,
}

impl Estimate {
    pub(crate) fn exact(value: f64) -> Self {
        Self { value, interval: None }
    }

    pub(crate) fn score(results: &Share) -> Option<Self> {
        let interval = results.score_interval().filter(|_| !results.is_exact());
        Some(Self { value: results.score()?, interval })
    }

    pub(crate) fn of_measure(measure: &Measure) -> Option<Self> {
        Some(Self { value: measure.mean()?, interval: measure.interval() })
    }

    fn ends(self) -> [f64; 2] {
        self.interval.unwrap_or([self.value; 2])
    }

    /// As `0.5312 ±0.0098`, with as many decimals as the interval justifies, or else at most `decimals`.
    pub(crate) fn describe(self, decimals: usize) -> String {
        let (value, [low, high]) = (self.value, self.ends());
        match (value - low).max(high - value) {
            0.0 => text::score::rounded(value, decimals),
            margin => {
                let decimals = (1.0 - margin.log10().floor()).clamp(0.0, 9.0) as usize;
                format!("{value:.decimals$} ±{margin:.decimals$}")
            }
        }
    }
}

impl From<&Share> for Estimate {
    fn from(results: &Share) -> Self {
        Self { value: results.mean(), interval: (!results.is_exact()).then(|| results.interval()) }
    }
}

pub(crate) struct Page {
    svg: Svg,
    /// Where the next chart begins.
    top: f64,
    has_intervals: bool,
}

impl Page {
    pub(crate) fn new(title: &str) -> Self {
        let mut page = Self { svg: Svg::default(), top: 44.0, has_intervals: false };
        page.svg.label([20.0, 32.0], r#"font-size="15" font-weight="bold""#, title, 90);
        page
    }

    pub(crate) fn finish(mut self) -> String {
        if self.has_intervals {
            self.top += 20.0;
            self.svg.label([20.0, self.top], r##"fill="#555""##, "Whiskers and ± show 95% intervals.", 100);
        }
        self.svg.finish(WIDTH, self.top + 16.0)
    }

    /// Begins a chart, and gives where its plot begins.
    fn heading(&mut self, heading: &str) -> f64 {
        self.svg.label([20.0, self.top + 24.0], r#"font-size="13" font-weight="bold""#, heading, 80);
        self.top + 38.0
    }

    /// Draws the horizontal axis under a plot that spans `top` to `bottom`, and ends the chart.
    fn x_axis(
        &mut self,
        ticks: impl Iterator<Item = (f64, String)>,
        [top, bottom]: [f64; 2],
        unit: &str,
        left: f64,
    ) {
        for (x, label) in ticks {
            self.svg.draw(format_args!(r##"<path d="M{x:.1} {top}V{}" stroke="#0002"/>"##, bottom + 4.0));
            self.svg.label([x, bottom + 17.0], r#"text-anchor="middle""#, &label, 14);
        }
        let middle = [(left + RIGHT) / 2.0, bottom + 34.0];
        self.svg.label(middle, r##"text-anchor="middle" fill="#555""##, unit, 70);
        self.top = bottom + 40.0;
    }

    fn y_axis(&mut self, axis: &Axis, [top, bottom]: [f64; 2], unit: &str, left: f64) {
        for (y, label) in axis.ticks() {
            self.svg.draw(format_args!(r##"<path d="M{} {y:.1}H{RIGHT}" stroke="#0002"/>"##, left - 4.0));
            self.svg.label([left - 8.0, y + 4.0], r#"text-anchor="end""#, &label, 14);
        }
        let middle = (top + bottom) / 2.0;
        let turned = format!(r##"text-anchor="middle" fill="#555" transform="rotate(-90 24 {middle})""##);
        self.svg.label([24.0, middle], &turned, unit, 28);
    }
}
