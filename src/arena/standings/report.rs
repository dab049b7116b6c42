//! Standings as text and as CSV.

use std::fmt;

use super::{Meeting, Row, Standings};
use crate::analysis::simulation::certainty::EXACT;
use crate::text::score;
use crate::{Fault, opening, text};

impl Standings {
    /// The table as CSV. No name in it can become a formula.
    pub fn to_csv(&self) -> String {
        const KINDS: [Fault; 5] =
            [Fault::Illegal, Fault::Unreadable, Fault::Timeout, Fault::Crash, Fault::Disconnect];
        let has_scores = self.players.iter().any(|row| row.score.is_some());
        let has_problems = self.players.iter().any(|row| row.problem.is_some());
        let mut csv = format!(
            "rank,name,games,share,ci95_low,ci95_high,rating,fouls,{},other{},rating_ci95_low,rating_ci95_high{}\n",
            text::joined(KINDS, ","),
            if has_scores { ",score,score_ci95_low,score_ci95_high" } else { "" },
            if has_problems { ",problem" } else { "" }
        );
        for row in &self.players {
            let Row { rank, games, share, ci95: [low, high], rating, fouls, .. } = row;
            let counts = KINDS.map(|kind| row.fouls_by_kind.get(&kind).copied().unwrap_or(0));
            let kinds = text::joined(counts.into_iter().chain([fouls - counts.iter().sum::<u64>()]), ",");
            // A player without games would otherwise be graded as an average one.
            let [rating, rating_low, rating_high] = [*rating, row.rating_ci95[0], row.rating_ci95[1]]
                .map(|rating| if *games > 0 { format!("{rating:.1}") } else { String::new() });
            csv += &format!(
                "{rank},{},{games},{share:.6},{low:.6},{high:.6},{rating},{fouls},{kinds}",
                text::csv_cell(&row.name)
            );
            if has_scores {
                for score in
                    [row.score, row.score_ci95.map(|ends| ends[0]), row.score_ci95.map(|ends| ends[1])]
                {
                    csv += &score.map_or(",".into(), |score| format!(",{score:.6}"));
                }
            }
            csv += &format!(",{rating_low},{rating_high}");
            if has_problems {
                csv += &format!(",{}", text::csv_cell(row.problem.as_deref().unwrap_or_default()));
            }
            csv += "\n";
        }
        csv
    }
}

impl fmt::Display for Standings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = self.players.iter().map(|row| text::width(&row.name)).fold(6, usize::max);
        writeln!(
            f,
            "{}: {} of {} games{}\n",
            self.game,
            self.games,
            self.scheduled,
            opening::describe(self.opening.unwrap_or(0))
        )?;
        let unless_exact = |interval: String| if self.exact { String::new() } else { interval };
        let scores: Vec<_> =
            self.players.iter().map(|row| (row.score, row.score_ci95.filter(|_| !self.exact))).collect();
        let (scores, gap) = (score::columns(&scores), unless_exact("  95% interval       ".into()));
        writeln!(f, "  #  {:width$}    games  {}share{gap} rating  fouls", "player", scores[0])?;
        for (row, score) in self.players.iter().zip(&scores[1..]) {
            let Row { rank, games, share, ci95: [low, high], rating, .. } = row;
            let (name, interval) =
                (text::pad(&row.name, width), unless_exact(format!("  {low:.3} to {high:.3}")));
            if let Some(problem) = &row.problem {
                writeln!(f, "{rank:3}  {name} {games:8}  left out: {}", text::shorten(problem, 200))?;
                continue;
            }
            let margin = unless_exact(format!(" ±{:<4.0}", row.rating_ci95[1] - rating));
            let fouls =
                text::joined(row.fouls_by_kind.iter().map(|(kind, count)| format!("{count} {kind}")), ", ");
            let fouls = if fouls.is_empty() { "0" } else { &fouls };
            writeln!(
                f,
                "{rank:3}  {name} {games:8}  {score}{share:.3}{interval} {rating:6.0}{margin}  {fouls}"
            )?;
        }
        if self.exact {
            f.write_str(EXACT)?;
        }

        let entered = self.players.partition_point(|row| row.problem.is_none());
        writeln!(
            f,
            "\nHead to head: how often, in percent, the row finished ahead of the column. A tie counts half."
        )?;
        writeln!(
            f,
            "     {:width$}{}",
            "",
            (1..=entered).map(|rank| format!("{rank:4}")).collect::<String>()
        )?;
        for (rank, row) in (1..).zip(&self.players[..entered]) {
            let percent = |&Meeting { wins, ties, losses }: &Meeting| match wins + ties + losses {
                0 => "   .".to_owned(),
                games => format!("{:4.0}", (100 * wins + 50 * ties) as f64 / games as f64),
            };
            writeln!(
                f,
                "{rank:3}  {}{}",
                text::pad(&row.name, width),
                row.head_to_head.iter().take(entered).map(percent).collect::<String>()
            )?;
        }
        Ok(())
    }
}
