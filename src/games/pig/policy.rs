//! The first seat's policy in two-player Pig, as a table and as a chart.

use super::{Action, Pig};
use crate::text::Svg;
use crate::{Advice, Game, SpecError};

/// The chances of rolling and of holding with each total in hand, at one pair of scores.
fn turn(pig: &Pig, advice: Advice<Pig>, scores: [u16; 2]) -> impl Iterator<Item = (u16, f64, Option<f64>)> {
    (0..pig.goal() - scores[0]).filter_map(move |total| {
        let chances = advice(&pig.position(&scores, total).ok()?)?;
        let of = |wanted| chances.iter().find(|(action, _)| *action == wanted).map(|(_, chance)| *chance);
        Some((total, of(Action::Roll)?, of(Action::Hold)))
    })
}

fn holds(roll: f64, hold: Option<f64>) -> bool {
    hold.is_some_and(|hold| hold > roll + 1e-13)
}

fn all_scores(pig: &Pig) -> Result<impl Iterator<Item = [u16; 2]>, SpecError> {
    let goal = pig.goal();
    if pig.seats() != 2 || goal > 500 {
        let problem = "Pig's policy is written only for two seats and a goal of up to 500";
        return Err(SpecError::Invalid(problem.into()));
    }
    Ok((0..goal).flat_map(move |mine| (0..goal).map(move |theirs| [mine, theirs])))
}

#[cfg(feature = "files")]
pub(super) fn csv(pig: &Pig, advice: Advice<'_, Pig>) -> Result<String, SpecError> {
    let rows = all_scores(pig)?.flat_map(|scores @ [mine, theirs]| {
        turn(pig, advice, scores).map(move |(total, roll, hold)| {
            let action = if holds(roll, hold) { Action::Hold } else { Action::Roll };
            let [roll, hold] = [Some(roll), hold]
                .map(|chance| chance.map_or(String::new(), |chance| format!("{chance:.9}")));
            [mine.to_string(), theirs.to_string(), total.to_string(), action.to_string(), roll, hold]
        })
    });
    let headings = ["score", "opponent", "turn_total", "action", "roll", "hold"].map(String::from);
    Ok(crate::text::csv([headings].into_iter().chain(rows)))
}

/// The least total of each band, and its colour.
const BANDS: [(u16, &str); 8] = [
    (0, "#fff3c4"),
    (15, "#fdd880"),
    (18, "#fbb354"),
    (21, "#f28a42"),
    (24, "#dd5f43"),
    (28, "#b63e52"),
    (33, "#822c60"),
    (40, "#4a2160"),
];
const NEVER: &str = "#cfdde8";

pub(super) fn svg(pig: &Pig, advice: Advice<'_, Pig>) -> Result<String, SpecError> {
    let goal = pig.goal();
    let cell = 500.0 / f64::from(goal);
    let (mut svg, middle) = (Svg::default(), r#"text-anchor="middle""#);
    svg.text([70.0, 32.0], r#"font-size="20""#, format!("Where to hold in Pig to {goal}"));
    let caption = "The least turn total at which holding beats rolling. Blank scores never occur.";
    svg.text([70.0, 52.0], "", caption);
    svg.text([320.0, 615.0], middle, "your score");
    svg.text([25.0, 320.0], &format!(r#"{middle} transform="rotate(-90 25 320)""#), "their score");
    svg.draw(format!(
        r#"<g transform="translate(70 570) scale({cell} -{cell})" shape-rendering="crispEdges">"#
    ));
    for scores @ [mine, theirs] in all_scores(pig)? {
        let mut totals = turn(pig, advice, scores).peekable();
        if totals.peek().is_none() {
            continue;
        }
        let least = totals.find(|&(_, roll, hold)| holds(roll, hold)).map(|(total, ..)| total);
        let band = BANDS.iter().rfind(|band| least >= Some(band.0)).map_or(NEVER, |band| band.1);
        let advice = least.map_or("never hold".into(), |total| format!("hold at {total}"));
        svg.draw(format!(r#"<rect x="{mine}" y="{theirs}" width="1" height="1" fill="{band}"><title>{mine} to {theirs}: {advice}</title></rect>"#));
    }
    svg.draw("</g>");
    for score in (0..goal).step_by(goal.div_ceil(10).into()) {
        let along = (f64::from(score) + 0.5) * cell;
        svg.text([70.0 + along, 590.0], middle, score);
        svg.text([62.0, 574.0 - along], r#"text-anchor="end""#, score);
    }
    let legend = BANDS.iter().enumerate().map(|(index, &(least, colour))| match BANDS.get(index + 1) {
        Some((next, _)) if least == 0 => (format!("below {next}"), colour),
        Some((next, _)) => (format!("{least} to {}", next - 1), colour),
        None => (format!("{least} or more"), colour),
    });
    for ((label, colour), y) in legend.chain([("roll to the goal".into(), NEVER)]).zip((70..).step_by(26)) {
        svg.draw(format!(r#"<rect x="590" y="{y}" width="20" height="20" fill="{colour}"/>"#));
        svg.text([618.0, f64::from(y + 15)], "", label);
    }
    Ok(svg.finish(740.0, 630.0))
}
