//! The statistics of a simulation as a page of charts.

use super::chart::{Estimate, Page};
use crate::analysis::{Share, Stats};

/// The most actions in a chart. The least chosen are left out.
const MAX_CHARTED_ACTIONS: usize = 12;

impl Stats {
    /// Whether the seats' results say anything that the players' do not.
    pub(super) fn has_seats_to_show(&self) -> bool {
        self.has_rivals && self.seats != self.players
    }

    /// A page of charts, with the twelve most chosen actions, as an SVG document. `names` are the players', in order.
    pub fn to_svg(&self, title: &str, names: &[impl AsRef<str>]) -> String {
        let names: Vec<_> = names.iter().map(AsRef::as_ref).collect();
        let mut page = Page::new(title);
        let [p5, p50, p95] = [5, 50, 95].map(|percent| self.length.percentile(percent));
        let (mean, max) = (self.length.mean(), self.length.max());
        let heading = format!("Length of a game: mean {mean:.1}, p5 {p5}, p50 {p50}, p95 {p95}, max {max}");
        page.histogram((&heading, "actions", "% of the games"), &self.length.histogram(40));

        let seats: Vec<_> = (1..=self.seats.len()).map(|seat| format!("seat {seat}")).collect();
        let seats = seats.iter().map(String::as_str).collect();
        let groups = [("player", &names, &self.players), ("seat", &seats, &self.seats)];
        for (by, labels, results) in groups.into_iter().take(if self.has_seats_to_show() { 2 } else { 1 }) {
            let bars = |estimate: fn(&Share) -> Option<Estimate>| -> Vec<_> {
                let rows = labels.iter().zip(results);
                rows.filter_map(|(&label, share)| Some((label.into(), estimate(share)?))).collect()
            };
            page.bars(
                &format!("Share by {by}"),
                "share of the wins",
                &bars(|share| (!share.is_idle).then(|| share.into())),
            );
            page.bars(&format!("Score by {by}"), "mean score", &bars(Estimate::score));
        }

        if self.has_rivals {
            page.bars("Ties", "part of the games", &[("the win was shared".into(), (&self.ties).into())]);
        }

        for measure in &self.measures {
            if let (Some(mean), Some(range)) = (Estimate::of_measure(measure), measure.range()) {
                page.spread(measure.name(), mean, measure.standard_deviation().unwrap_or(0.0), range);
            }
        }

        let actions = self.actions.as_deref().unwrap_or_default();
        for (number, action) in (1..=MAX_CHARTED_ACTIONS).zip(actions) {
            let counts = names.iter().zip(action.legal.iter().zip(&action.chosen));
            let rate = |(&name, (&legal, &chosen)): (&&str, (&u64, &u64))| {
                (legal > 0).then(|| (name.into(), Estimate::exact(100.0 * chosen as f64 / legal as f64)))
            };
            let rates: Vec<_> = counts.filter_map(rate).collect();
            let heading = format!("Action {number} of {}: {}", actions.len(), action.name);
            page.percentages(&heading, "chosen, in % of the times that it was legal", &rates);
        }
        page.finish()
    }
}
