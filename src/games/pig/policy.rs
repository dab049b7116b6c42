//! The first seat's policy in two-player Pig, as a table and as a chart.

use super::{Action, Pig};
use crate::{Advice, Game, SpecError};

/// The chances of rolling and of holding with each total in hand, at one pair of scores.
fn turn(
    pig: &Pig,
    advice: Advice<'_, Pig>,
    scores: [u16; 2],
) -> impl Iterator<Item = (u16, f64, Option<f64>)> {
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
        return Err(SpecError::Invalid(
            "Pig's policy is written only for two seats and a goal of up to 500".into(),
        ));
    }
    Ok((0..goal).flat_map(move |mine| (0..goal).map(move |theirs| [mine, theirs])))
}

pub(super) fn csv(pig: &Pig, advice: Advice<'_, Pig>) -> Result<String, SpecError> {
    let mut csv = String::from("score,opponent,turn_total,action,roll,hold\n");
    for scores @ [mine, theirs] in all_scores(pig)? {
        for (total, roll, hold) in turn(pig, advice, scores) {
            let action = if holds(roll, hold) { Action::Hold } else { Action::Roll };
            let hold = hold.map_or(String::new(), |hold| format!("{hold:.9}"));
            csv += &format!("{mine},{theirs},{total},{action},{roll:.9},{hold}\n");
        }
    }
    Ok(csv)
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
    let mut svg = format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 740 630" font-family="sans-serif" font-size="13" fill="#222">
<rect width="740" height="630" fill="#fff"/>
<text x="70" y="32" font-size="20">Where to hold in Pig to {goal}</text>
<text x="70" y="52">The least turn total at which holding beats rolling. Blank scores never occur.</text>
<text x="320" y="615" text-anchor="middle">your score</text>
<text transform="translate(25 320) rotate(-90)" text-anchor="middle">their score</text>
<g transform="translate(70 570) scale({cell} -{cell})" shape-rendering="crispEdges">
"##
    );
    for scores @ [mine, theirs] in all_scores(pig)? {
        let mut totals = turn(pig, advice, scores).peekable();
        if totals.peek().is_none() {
            continue;
        }
        let least = totals.find(|&(_, roll, hold)| holds(roll, hold)).map(|(total, ..)| total);
        let band = BANDS.iter().rfind(|band| least >= Some(band.0)).map_or(NEVER, |band| band.1);
        let advice = least.map_or("never hold".into(), |total| format!("hold at {total}"));
        svg += &format!(
            "<rect x=\"{mine}\" y=\"{theirs}\" width=\"1\" height=\"1\" fill=\"{band}\"><title>{mine} to {theirs}: {advice}</title></rect>\n"
        );
    }
    svg += "</g>\n";
    for score in (0..goal).step_by(goal.div_ceil(10).into()) {
        let along = (f64::from(score) + 0.5) * cell;
        svg += &format!("<text x=\"{:.1}\" y=\"590\" text-anchor=\"middle\">{score}</text>\n", 70.0 + along);
        svg += &format!("<text x=\"62\" y=\"{:.1}\" text-anchor=\"end\">{score}</text>\n", 574.0 - along);
    }
    let legend = BANDS.iter().enumerate().map(|(index, &(least, colour))| match BANDS.get(index + 1) {
        Some((next, _)) if least == 0 => (format!("below {next}"), colour),
        Some((next, _)) => (format!("{least} to {}", next - 1), colour),
        None => (format!("{least} or more"), colour),
    });
    for ((label, colour), y) in legend.chain([("roll to the goal".into(), NEVER)]).zip((70..).step_by(26)) {
        svg += &format!(
            "<rect x=\"590\" y=\"{y}\" width=\"20\" height=\"20\" fill=\"{colour}\"/><text x=\"618\" y=\"{}\">{label}</text>\n",
            y + 15
        );
    }
    Ok(svg + "</svg>\n")
}
