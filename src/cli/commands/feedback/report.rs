//! The text of one player's feedback.

use super::choice::{Choice, Given};
use crate::arena::{Row, Standings};
use crate::erased::AnyEntry;
use crate::{ReplayError, text};

pub(super) fn write(
    entry: &AnyEntry,
    standings: &Standings,
    row: &Row,
    choice: &Choice,
    has_logs: bool,
) -> Result<String, ReplayError> {
    let mut report = format!("{}, in the tournament of {}\n\n", row.name, standings.game);
    if let Some(problem) = &row.problem {
        return Ok(report + &format!("Your program played no games: {}\n", text::quote(problem)));
    }
    report += &results(standings, row);
    if (choice.fouled.len() as u64) < row.fouls {
        report += &format!("\nThese are {} of your games with a foul.\n", choice.fouled.len());
    }
    for Given { file, record, seat, .. } in &choice.fouled {
        let end = entry.replay(record, &mut |_| {})?;
        for foul in
            record.fouls().iter().filter(|foul| record.players()[foul.seat] == record.players()[*seat])
        {
            let (reason, position) = (text::quote(&foul.reason), record.position_of(foul, end.game()));
            report +=
                &format!("\nFoul in {file}, at step {}\n{}: {reason}\n{position}", foul.step, foul.kind);
        }
    }
    if !choice.lost.is_empty() {
        report += if standings.rivals { "\nSome games that you lost:\n" } else { "\nYour worst games:\n" };
    }
    for Given { file, record, seat, .. } in &choice.lost {
        report += &format!("  {file}: you had seat {}, and it took {} actions\n", seat + 1, record.steps());
    }
    if let Some(Given { file, .. }) = choice.games().next() {
        let logs = if has_logs { " --logs logs" } else { "" };
        report += &format!(
            "\nTo look into a game, run one of these in this folder:\n  tabletop replay {file} --positions{logs}\n  tabletop web {file}\n  tabletop play --from {file} --step STEP 'exec:YOUR COMMAND'\n"
        );
    }
    Ok(report)
}

fn results(standings: &Standings, row: &Row) -> String {
    let figure =
        |mean: f64, interval: Option<[f64; 2]>, digits: usize| match interval.filter(|_| !standings.exact) {
            Some([low, high]) => {
                format!("{mean:.digits$}, with a 95% interval of {low:.digits$} to {high:.digits$}")
            }
            None => format!("{mean:.digits$}"),
        };
    let ranked = standings.players.iter().filter(|other| other.games > 0).count();
    let fouls = row.describe_fouls();
    let times = row.mean_time_ms.zip(row.longest_time_ms);
    let (has_games, has_shares) = (row.games > 0, standings.rivals || !standings.plays_for_scores);
    let lines = [
        ("rank", has_games.then(|| format!("{} of {ranked}", row.rank))),
        ("games", Some(row.games.to_string())),
        ("score", row.score.map(|score| figure(score, row.score_ci95, 2))),
        ("share of the wins", (has_games && has_shares).then(|| figure(row.share, Some(row.ci95), 3))),
        ("rating", has_games.then(|| figure(row.rating, Some(row.rating_ci95), 0))),
        (
            "time for a move",
            times.map(|(mean, longest)| format!("{mean:.1} ms on average, and {longest:.1} ms at most")),
        ),
        ("fouls", Some(if fouls.is_empty() { "none".into() } else { fouls })),
    ];
    lines.into_iter().filter_map(|(label, value)| Some(format!("{label:19}{}\n", value?))).collect()
}
