//! A simulation's results as text and as JSON.

use serde_json::{Map, Value, json};

use crate::analysis::{ActionCount, Lengths, Measure, Share, Stats};
use crate::text::{self, score};

const HISTOGRAM_ROWS: usize = 14;
const HISTOGRAM_COLUMNS: u64 = 40;
/// The most actions in the text. The least chosen are left out.
const MAX_LISTED_ACTIONS: usize = 20;

pub(in crate::cli::commands) fn share_json(share: &Share) -> Value {
    let mut json = json!({ "share": share.mean(), "ci95": share.interval() });
    if let Some(score) = share.score() {
        (json["score"], json["score_ci95"]) = (json!(score), json!(share.score_interval()));
    }
    json
}

pub(super) fn add_stats_json(json: &mut Value, stats: &Stats, names: &[&str]) {
    let length = &stats.length;
    let [p5, p50, p95] = [5, 50, 95].map(|percent| length.percentile(percent));
    json["length"] = json!({ "mean": length.mean(), "ci95": length.interval(), "p5": p5, "p50": p50, "p95": p95, "max": length.max() });
    json["seats"] = stats.seats.iter().map(share_json).collect();
    json["ties"] = stats.ties.mean().into();
    json["ties_ci95"] = json!(stats.ties.interval());

    let by_player = |actions: &Vec<ActionCount>| -> Map<_, _> {
        let counts = |player: usize| -> Map<_, _> {
            let count = |action: &ActionCount| json!({ "legal": action.legal[player], "chosen": action.chosen[player] });
            actions.iter().map(|action| (action.name.clone(), count(action))).collect()
        };
        names.iter().enumerate().map(|(player, &name)| (name.into(), counts(player).into())).collect()
    };
    json["actions"] = stats.actions.as_ref().map(by_player).into();

    let measure = |measure: &Measure| {
        let [min, max] = [0, 1].map(|end| measure.range().map(|range| range[end]));
        let (mean, ci95, sd) = (measure.mean(), measure.interval(), measure.standard_deviation());
        let figures =
            json!({ "games": measure.games(), "mean": mean, "ci95": ci95, "sd": sd, "min": min, "max": max });
        (measure.name().to_owned(), figures)
    };
    json["measures"] = stats.measures.iter().map(measure).collect();
}

pub(super) fn shares_text(heading: &str, names: &[impl AsRef<str>], shares: &[Share]) -> String {
    let is_exact = shares.iter().all(Share::is_exact);
    let row = |(name, share): (&str, &Share)| {
        let scores = score::cells(share.score(), share.score_interval().filter(|_| !is_exact), 4);
        let shown = Some(share).filter(|share| !share.is_idle);
        let shares =
            score::cells(shown.map(Share::mean), shown.map(Share::interval).filter(|_| !is_exact), 4);
        [&[name.into()][..], &scores, &shares].concat()
    };
    let rows = names.iter().map(AsRef::as_ref).zip(shares).map(row);
    text::table_under(&format!("{heading},score,95% interval,share,95% interval"), rows)
}

pub(super) fn stats_text(stats: &Stats, names: &[&str], rotate: bool) -> String {
    let seats: Vec<_> = (1..=stats.seats.len()).map(|seat| seat.to_string()).collect();
    let by_seat = if rotate {
        shares_text("seat", &seats, &stats.seats)
    } else {
        "Each seat's share is its player's; --rotate tells a seat's advantage from a player's.\n".into()
    };
    let ties = format!("The win was shared in {:.2}% of the games.\n", 100.0 * stats.ties.mean());
    let sections = [
        if stats.has_rivals { by_seat + &ties } else { String::new() },
        length_text(&stats.length),
        stats.actions.as_ref().map_or(
            "There are more than 1000 different actions. To count them, have the game's entry name their kinds.\n".into(),
            |actions| actions_text(actions, names),
        ),
        measures_text(&stats.measures),
    ];
    sections.iter().filter(|section| !section.is_empty()).map(|section| format!("\n{section}")).collect()
}

fn length_text(length: &Lengths) -> String {
    let [p5, p50, p95] = [5, 50, 95].map(|percent| length.percentile(percent));
    let bins = length.histogram(HISTOGRAM_ROWS);
    let (most, games) =
        (bins.iter().map(|bin| bin.1).fold(1, u64::max), bins.iter().map(|bin| bin.1).sum::<u64>());
    let row = |(range, count): &(std::ops::RangeInclusive<usize>, u64)| {
        let (first, last) = (range.start(), range.end());
        let range = if first == last { format!("  {first}") } else { format!("  {first} to {last}") };
        let bar = "█".repeat((count * HISTOGRAM_COLUMNS / most) as usize);
        // A rare length keeps a mark that can be seen.
        let bar = if *count > 0 && bar.is_empty() { "▏".into() } else { bar };
        vec![range, format!("{:.1}%", 100.0 * *count as f64 / games as f64), bar]
    };
    let (mean, max, table) =
        (length.mean(), length.max(), text::table(&Vec::from_iter(bins.iter().map(row))));
    format!("Length in actions: mean {mean:.2}, p5 {p5}, p50 {p50}, p95 {p95}, max {max}\n{table}")
}

fn actions_text(actions: &[ActionCount], names: &[&str]) -> String {
    let mut rows = Vec::new();
    for action in actions.iter().take(MAX_LISTED_ACTIONS) {
        let mut label = text::cut(&action.name, 40);
        for (player, &name) in names.iter().enumerate().filter(|&(player, _)| action.legal[player] > 0) {
            let (legal, chosen) = (action.legal[player], action.chosen[player]);
            let rate = format!("{:.1}%", 100.0 * chosen as f64 / legal as f64);
            let label = std::mem::take(&mut label);
            rows.push(vec![label, name.into(), legal.to_string(), chosen.to_string(), rate]);
        }
    }
    let table = text::table_under("action,player,legal,chosen,when legal", rows);
    match actions.len().saturating_sub(MAX_LISTED_ACTIONS) {
        0 => table,
        more => format!("{table}--json has {more} more, which were chosen less often.\n"),
    }
}

fn measures_text(measures: &[Measure]) -> String {
    let span = |ends: Option<[f64; 2]>| ends.map(|ends| ends.map(score::short).join(" to "));
    let row = |measure: &Measure| {
        let [mean, sd] =
            [measure.mean(), measure.standard_deviation()].map(|figure| figure.map(score::short));
        let (name, games) = (text::plain(measure.name()), measure.games().to_string());
        let cells = [Some(name), mean, span(measure.interval()), sd, span(measure.range()), Some(games)];
        cells.map(Option::unwrap_or_default).into()
    };
    let table = text::table_under("measure,mean,95% interval,sd,range,games", measures.iter().map(row));
    table.trim_start_matches('\n').into()
}
