//! The board as a heat map, and under it the simulation against the exact chances.

use std::f64::consts::{PI, TAU};

use super::{BoardCircuit, Landings};
use crate::SpecError;
use crate::analysis::Sweep;
use crate::text::Svg;

/// A larger board is drawn with several spots to a mark.
const MAX_MARKS: usize = 720;
const MIDDLE: &str = r#"text-anchor="middle""#;

/// One spot, or the mean of a run of them.
struct Mark {
    first: usize,
    last: usize,
    exact: f64,
    simulated: Option<f64>,
}

impl Mark {
    fn heat(&self) -> f64 {
        self.simulated.unwrap_or(self.exact)
    }
}

/// Draws the board and its chances as an SVG document, with the landings of a simulation if given.
///
/// # Errors
///
/// As [`BoardCircuit::chances`], or if the landings are from a board of another size.
pub fn svg(board: &BoardCircuit, landings: Option<&Landings>) -> Result<String, SpecError> {
    let landings = landings.filter(|landings| landings.laps() > 0);
    if landings.is_some_and(|landings| landings.by_spot().len() != board.spots()) {
        return Err(SpecError::Invalid("the landings are from another board".into()));
    }
    let chances = board.chances()?;
    let run = board.spots().div_ceil(MAX_MARKS);
    let mark = |start: usize| {
        let spots = start..board.spots().min(start + run);
        let count = spots.len() as f64;
        let frequency = |all: &Landings| {
            all.by_spot()[spots.clone()].iter().sum::<u64>() as f64 / all.laps() as f64 / count
        };
        let (simulated, exact) =
            (landings.map(frequency), chances[spots.clone()].iter().sum::<f64>() / count);
        Mark { first: start + 1, last: spots.end, simulated, exact }
    };
    let marks: Vec<_> = (0..board.spots()).step_by(run).map(mark).collect();

    let laps = landings.map(Landings::laps);
    let source = laps.map_or("exact chances".into(), |laps| format!("landings in {laps} laps"));
    let grouping = if run > 1 { format!(", averaged over runs of {run} spots") } else { String::new() };
    let (mut svg, BoardCircuit { dice, faces, .. }) = (Svg::default(), board);
    let title = format!("A board of {} × {} spots, lapped with {dice}d{faces}", board.sides(), board.cells());
    svg.text([400.0, 34.0], &format!(r#"font-size="20" {MIDDLE}"#), title);
    svg.text([400.0, 56.0], MIDDLE, source + &grouping);
    heat_map(&mut svg, board, &marks);
    svg.draw(format!(r#"<g transform="translate(0 645)">{}</g>"#, curve(&marks, laps)));
    Ok(svg.finish(800.0, 1005.0))
}

/// The point at the fraction `round` of the board's outline, clockwise. Too few sides for a polygon make a ring.
fn outline(sides: usize, round: f64, radius: f64) -> (f64, f64) {
    let corners = if (3..=MAX_MARKS).contains(&sides) { sides } else { MAX_MARKS } as f64;
    // With an even number of sides, the bottom is a side too, and the polygon has room to grow.
    let radius = if sides.is_multiple_of(2) { radius / (PI / corners).cos() } else { radius };
    let corner = |index: f64| (TAU * index / corners - PI / corners).sin_cos();
    let (side, along) = ((round * corners).floor(), (round * corners).fract());
    let (from, to) = (corner(side), corner(side + 1.0));
    (400.0 + radius * (from.0 + (to.0 - from.0) * along), 360.0 - radius * (from.1 + (to.1 - from.1) * along))
}

/// From pale yellow through orange to deep purple.
fn colour(heat: f64) -> String {
    const STOPS: [[f64; 3]; 4] =
        [[255.0, 247.0, 210.0], [252.0, 200.0, 110.0], [226.0, 96.0, 62.0], [84.0, 22.0, 84.0]];
    // Most spots are near the hottest, so the scale spends most of its colours there.
    let place = heat.clamp(0.0, 1.0).powi(2) * 3.0;
    let stop = (place as usize).min(2);
    let mix =
        |part: usize| STOPS[stop][part] + (STOPS[stop + 1][part] - STOPS[stop][part]) * (place - stop as f64);
    format!("#{:02x}{:02x}{:02x}", mix(0) as u8, mix(1) as u8, mix(2) as u8)
}

fn heat_map(svg: &mut Svg, board: &BoardCircuit, marks: &[Mark]) {
    let hottest = marks.iter().map(Mark::heat).fold(f64::MIN_POSITIVE, f64::max);
    let at = |spot: f64, radius| outline(board.sides(), spot / board.spots() as f64, radius);
    for mark in marks {
        let (from, to) = ((mark.first - 1) as f64, mark.last as f64);
        let pieces = 96usize.div_ceil(marks.len());
        let edge = |radius| {
            (0..=pieces).map(move |piece| at(from + (to - from) * piece as f64 / pieces as f64, radius))
        };
        let points: String =
            edge(280.0).chain(edge(210.0).rev()).map(|(x, y)| format!("{x:.1},{y:.1} ")).collect();
        let (heat, border) = (mark.heat() / hottest, if marks.len() > 200 { 0 } else { 1 });
        let (fill, tooltip) =
            (colour(heat), format!("<title>spot {}: {:.6}</title>", mark.first, mark.heat()));
        svg.draw(format!(r##"<polygon points="{points}" fill="{fill}" stroke="#fff" stroke-width="{border}">{tooltip}</polygon>"##));
        if marks.len() <= 100 {
            let ((x, y), ink) = (at((from + to) / 2.0, 245.0), if heat > 0.88 { "#fff" } else { "#222" });
            let size = if marks.len() <= 60 && board.sides() != 3 { 15 } else { 10 };
            svg.text([x, y + 4.0], &format!(r#"font-size="{size}" fill="{ink}" {MIDDLE}"#), mark.first);
        }
    }
    for step in 0..40 {
        let (x, fill) = (340 + 3 * step, colour(f64::from(step) / 39.0));
        svg.draw(format!(r#"<rect x="{x}" y="350" width="3.5" height="14" fill="{fill}"/>"#));
    }
    svg.text([400.0, 340.0], MIDDLE, "landings a lap");
    svg.text([340.0, 382.0], MIDDLE, 0);
    svg.text([460.0, 382.0], MIDDLE, format!("{hottest:.3}"));
}

fn curve(marks: &[Mark], laps: Option<u64>) -> String {
    let mut sweep = Sweep::new("", "spot");
    for mark in marks {
        sweep.row((mark.first + mark.last) as f64 / 2.0).figure("landings a lap", "exact", mark.exact, None);
        if let Some((frequency, laps)) = mark.simulated.zip(laps) {
            // A lap lands on a spot at most once, so its count is binomial. For a run of spots this errs on the wide side.
            let error = 1.96 * (frequency * (1.0 - frequency) / laps as f64).sqrt();
            let interval = [(frequency - error).max(0.0), frequency + error];
            sweep.figure("landings a lap", "simulated", frequency, Some(interval));
        }
    }
    sweep.to_svg()
}
