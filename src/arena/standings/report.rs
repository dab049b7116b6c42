//! Standings as text and as CSV.

use std::fmt;

use super::{Meeting, Pairing, Row, Standings};
use crate::analysis::simulation::certainty::EXACT;
use crate::text::score;
use crate::{Fault, draws, opening, text};

impl Standings {
    /// The table as CSV. No name in it can become a formula.
    pub fn to_csv(&self) -> String {
        const KINDS: [Fault; 5] =
            [Fault::Illegal, Fault::Unreadable, Fault::Timeout, Fault::Crash, Fault::Disconnect];
        let has_scores = self.players.iter().any(|row| row.score.is_some());
        let has_problems = self.players.iter().any(|row| row.problem.is_some());
        let has_times = self.players.iter().any(|row| row.mean_time_ms.is_some());
        let mut headings = format!(
            "rank,name,games,share,ci95_low,ci95_high,rating,fouls,{},other",
            text::joined(KINDS, ",")
        );
        headings += if has_scores { ",score,score_ci95_low,score_ci95_high" } else { "" };
        headings += ",rating_ci95_low,rating_ci95_high";
        headings += if has_problems { ",problem" } else { "" };
        headings += if has_times { ",mean_time_ms,longest_time_ms" } else { "" };
        let row = |row: &Row| {
            let figure =
                |figure: Option<f64>| figure.map(|figure| format!("{figure:.6}")).unwrap_or_default();
            // A player without games would otherwise be graded as an average one.
            let rating = |rating: f64| if row.games > 0 { format!("{rating:.1}") } else { String::new() };
            let counts = KINDS.map(|kind| row.fouls_by_kind.get(&kind).copied().unwrap_or(0));
            let fouls = [&[row.fouls], &counts[..], &[row.fouls - counts.iter().sum::<u64>()]].concat();
            let scores = [row.score, row.score_ci95.map(|ends| ends[0]), row.score_ci95.map(|ends| ends[1])];
            let mut cells = vec![row.rank.to_string(), row.name.clone(), row.games.to_string()];
            cells.extend([row.share, row.ci95[0], row.ci95[1]].map(Some).map(figure));
            cells.extend([rating(row.rating)].into_iter().chain(fouls.iter().map(u64::to_string)));
            cells.extend(
                scores.into_iter().filter(|_| has_scores).map(figure).chain(row.rating_ci95.map(rating)),
            );
            cells.extend(has_problems.then(|| row.problem.as_deref().map(text::gist).unwrap_or_default()));
            let time = |time: Option<f64>| time.map(|time| time.to_string()).unwrap_or_default();
            cells.extend([row.mean_time_ms, row.longest_time_ms].into_iter().filter(|_| has_times).map(time));
            cells
        };
        text::csv(
            [headings.split(',').map(String::from).collect()].into_iter().chain(self.players.iter().map(row)),
        )
    }

    fn cells(&self, row: &Row) -> Vec<String> {
        let mut cells = vec![row.rank.to_string(), row.name.clone(), row.games.to_string()];
        if let Some(problem) = &row.problem {
            return [cells, vec![format!("left out: {}", text::gist(problem))]].concat();
        }
        let fouls = row.describe_fouls();
        let margin =
            if self.exact { String::new() } else { format!(" ±{:.0}", row.rating_ci95[1] - row.rating) };
        cells.extend(score::cells(row.score, row.score_ci95.filter(|_| !self.exact), 4));
        let share = Some(row.share).filter(|_| self.rivals || !self.plays_for_scores);
        cells.extend(score::cells(share, share.and(Some(row.ci95)).filter(|_| !self.exact), 3));
        cells.push(format!("{:4.0}{margin}", row.rating));
        let time = |time: Option<f64>| time.map(|time| format!("{time:.1}")).unwrap_or_default();
        cells.extend([row.mean_time_ms, row.longest_time_ms].map(time));
        cells.push(if fouls.is_empty() { "0".into() } else { fouls });
        cells
    }
}

impl fmt::Display for Standings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { game, games, scheduled, players, .. } = self;
        let opening = opening::describe(self.opening.unwrap_or(0));
        writeln!(f, "{game}: {games} of {scheduled} games{opening}\n")?;
        let headings = "#,player,games,score,95% interval,share,95% interval,rating,mean ms,longest,fouls";
        f.write_str(&text::table_under(headings, players.iter().map(|row| self.cells(row))))?;
        f.write_str(&draws::describe(self.drawn))?;
        if !self.replaced.is_empty() {
            writeln!(
                f,
                "These were mended, and their earlier games do not count: {}.",
                self.replaced.join("; ")
            )?;
        }
        f.write_str(if self.exact { EXACT } else { "" })?;

        let entered = players.partition_point(|row| row.problem.is_none());
        let percent = |&Meeting { wins, ties, losses }: &Meeting| match wins + ties + losses {
            0 => ".".into(),
            games => format!("{:.0}", (100 * wins + 50 * ties) as f64 / games as f64),
        };
        let (decimals, unit) = if self.plays_for_scores { (2, "score") } else { (3, "share") };
        let mean = |pairing: &Pairing| pairing.mean.map_or(".".into(), |mean| format!("{mean:.decimals$}"));
        let row = |(rank, row): (usize, &Row)| {
            let results: Vec<_> = match self.rivals {
                true => row.head_to_head.iter().map(percent).collect(),
                false => row.pairings.iter().map(mean).collect(),
            };
            [rank.to_string(), row.name.clone()]
                .into_iter()
                .chain(results.into_iter().take(entered))
                .collect()
        };
        if self.rivals {
            f.write_str("\nHead to head: how often, in percent, the row did better than the column. ")?;
            f.write_str("A tie, such as two losses, counts half.\n")?;
        } else if players.iter().any(|row| !row.pairings.is_empty()) {
            writeln!(f, "\nPairings: the mean {unit} of the row with the column as a partner.")?;
        } else {
            return Ok(());
        }
        let headings = format!(",,{}", text::joined(1..=entered, ","));
        f.write_str(&text::table_under(&headings, (1..).zip(&players[..entered]).map(row)))
    }
}

impl Row {
    /// As in `2 timeout, 1 crash`.
    pub(crate) fn describe_fouls(&self) -> String {
        text::joined(self.fouls_by_kind.iter().map(|(kind, count)| format!("{count} {kind}")), ", ")
    }
}
