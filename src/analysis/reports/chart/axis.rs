//! A chart's axis: round ticks that cover some values, and where a value falls along it.

/// About how many steps an axis has.
const STEPS: f64 = 5.0;

pub(super) struct Axis {
    step: f64,
    /// The first tick and the last, in steps.
    ends: [f64; 2],
    /// Where those ticks are on the page.
    pixels: [f64; 2],
}

impl Axis {
    /// An axis for `values`, of which those that are not finite are ignored.
    pub(super) fn new(values: impl IntoIterator<Item = f64>, pixels: [f64; 2]) -> Self {
        let values: Vec<_> = values.into_iter().filter(|value| value.is_finite()).collect();
        let low = values.iter().copied().reduce(f64::min).unwrap_or(0.0);
        let high = values.iter().copied().fold(low, f64::max);
        // Values that are equal, or differ only by rounding, get an axis around them.
        let margin = if high - low > 1e-9 * high.abs().max(1.0) { 0.0 } else { (low.abs() / 10.0).max(0.5) };
        let (low, high) = (if low == 0.0 { low } else { low - margin }, high + margin);

        let least = (high - low) / STEPS;
        let power = 10f64.powf(least.log10().floor());
        let step = [1.0, 2.0, 5.0].map(|digit| digit * power).into_iter().find(|&step| step >= least * 0.999);
        let step = step.unwrap_or(10.0 * power);
        let are_whole = high - low >= 1.0 && values.iter().all(|value| value.fract() == 0.0);
        let step = if are_whole { step.max(1.0) } else { step };
        Self { step, ends: [(low / step + 1e-6).floor(), (high / step - 1e-6).ceil()], pixels }
    }

    /// Where `value` is on the page.
    pub(super) fn place(&self, value: f64) -> f64 {
        let ([first, last], [from, to]) = (self.ends, self.pixels);
        from + (to - from) * (value / self.step - first) / (last - first)
    }

    /// Each tick's place and label.
    pub(super) fn ticks(&self) -> impl Iterator<Item = (f64, String)> {
        let decimals = (-self.step.log10() - 1e-6).ceil().max(0.0) as usize;
        (self.ends[0] as i64..=self.ends[1] as i64).map(move |index| {
            let value = index as f64 * self.step;
            (self.place(value), format!("{value:.decimals$}"))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::Axis;

    #[test]
    fn the_ticks_are_round_and_cover_the_values() {
        for (values, wanted) in [
            (&[15.0, 30.0][..], "15 20 25 30"),
            (&[0.4412, 0.4689], "0.44 0.45 0.46 0.47"),
            (&[-0.3, 0.0, 0.21], "-0.4 -0.2 0.0 0.2 0.4"),
            (&[2.0, 3.0], "2 3"),
            (&[0.0, 0.0], "0.0 0.1 0.2 0.3 0.4 0.5"),
            (&[1e9, f64::NAN], "900000000 950000000 1000000000 1050000000 1100000000"),
        ] {
            let ticks: Vec<_> =
                Axis::new(values.iter().copied(), [0.0, 1.0]).ticks().map(|tick| tick.1).collect();
            assert_eq!(ticks.join(" "), wanted);
        }
    }
}
