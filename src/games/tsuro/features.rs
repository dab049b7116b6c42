//! What a learner is told of a view: for each legal action, what `simple` would weigh, how near the rivals then are,
//! and whether the heuristic of `strong` would take it.

use super::heuristic::best_placement;
use super::simple::{placement_merit, start_merit};
use super::{Action, Layout, Tsuro, View};

/// Three tiles in four rotations.
const PLACEMENTS: usize = 12;
const STARTS: usize = 48;
const FOR_A_PLACEMENT: usize = 11;
const FOR_A_START: usize = 2;

pub(super) fn count(_: &Tsuro) -> usize {
    PLACEMENTS + STARTS
}

/// An action's number is its place among the legal ones, as is that of its features.
pub(super) fn number(_: &Tsuro, view: &View, action: &Action) -> usize {
    let place = view.legal_actions().iter().position(|legal| legal == action).unwrap_or(0);
    if matches!(action, Action::Start(_)) { PLACEMENTS + place } else { place }
}

pub(super) fn push(_: &Tsuro, view: &View, features: &mut Vec<f32>) {
    let (layout, mut placements, mut starts) =
        (view.layout(), [[0.0; FOR_A_PLACEMENT]; PLACEMENTS], [[0.0; FOR_A_START]; STARTS]);
    let legal = view.legal_actions();
    let has_placements = matches!(legal.first(), Some(Action::Lay(_)));
    let favourite = has_placements.then(|| best_placement(layout, view.hand(), &legal, 0));
    for (place, action) in legal.into_iter().enumerate() {
        match action {
            Action::Start(point) => {
                let [distance, room, ..] = start_merit(layout, point).map(|merit| merit as f32);
                starts[place] = [distance / 2.0, room / 12.0];
            }
            Action::Lay(tile) => {
                let [is_in, knocked_out, is_alone, safe, room] =
                    placement_merit(view, tile).map(|merit| merit as f32);
                let [one, two, three] = rivals_within(&layout.after(tile), view);
                let (is_safe, rotations) = (safe.min(1.0), tile.rotation_count() as f32 / 4.0);
                placements[place] = [
                    is_in,
                    knocked_out,
                    is_alone,
                    is_safe,
                    safe / 8.0,
                    room / 12.0,
                    one,
                    two,
                    three,
                    rotations,
                    f32::from(favourite == Some(action)),
                ];
            }
        }
    }
    features.extend([layout.board.laid.len() as f32 / 35.0, layout.survivors.count_ones() as f32 / 8.0]);
    features.extend(placements.as_flattened().iter().chain(starts.as_flattened()));
}

/// How many rivals face a square that is one, two and three steps from the one that the view's seat faces.
fn rivals_within(layout: &Layout, view: &View) -> [f32; 3] {
    let (me, mut counts) = (view.seat(), [0.0; 3]);
    for rival in layout.survivors().filter(|&seat| seat != me && layout.is_in(me)) {
        let [own, theirs] = [me, rival].map(|seat| layout.ahead(seat).0);
        if let steps @ 1..=3 = own.x().abs_diff(theirs.x()) + own.y().abs_diff(theirs.y()) {
            counts[usize::from(steps) - 1] += 1.0;
        }
    }
    counts
}
