//! What a person can be told about the legal actions.

use std::fmt::Display;
use std::sync::Arc;

use super::guide::{TIME, searcher};
use super::solutions::{Lease, Solved};
use crate::analysis::search::mcts::ActionStats;
use crate::analysis::{InformationSet, Prospect};
use crate::dice::Seeded;
use crate::draws::Repetitions;
use crate::{Game, Seat, Setup, Turn, masking, text};

/// The search behind a hint stops after this number of playouts, or after [`TIME`].
const PLAYOUTS: u32 = 20_000;
const PLAYOUTS_WITHOUT_CHOICE: u32 = 1000;

/// Gives a hint for the turn that was observed last.
pub(crate) type Hinter<G> = Arc<dyn Fn(&InformationSet<G>) -> Hint<<G as Game>::Action> + Send + Sync>;

/// What can be said of each legal action.
#[derive(Clone, Debug)]
pub(crate) enum Hint<A> {
    /// What it leads to under best play.
    Outcomes(Vec<(A, Prospect)>),
    /// Its chance in an equilibrium.
    Mix(Vec<(A, f64)>),
    /// What `mcts` learnt of it, and why no solver could say more.
    Search(Vec<(A, ActionStats)>, String),
    /// Nothing, since the game cannot be searched, and cannot be solved for this reason.
    None(String),
}

/// A hint for the turn that `known` observed last: from a solver if there is one, and otherwise from search.
pub(crate) fn hint<G: Game>(game: &Lease<G>, known: &InformationSet<G>) -> Hint<G::Action> {
    let (view, legal) = known.turns.last().expect("a hint is asked for after a turn is observed");
    match game.solved_quickly(legal.len() > 1) {
        Ok(Solved::Open(solution, as_state)) => solution
            .prospects(as_state(view))
            .map_or_else(|| Hint::None(solution.lack().into()), Hint::Outcomes),
        Ok(Solved::Hidden(solution)) => Hint::Mix(solution.chances(known).unwrap_or_default()),
        Err(why) => {
            let is_searchable =
                game.setup.entry.meta.is_searchable && !masking::shows_in_samples(&game.setup.game);
            let Some(player) = is_searchable.then(|| searcher(game, legal.len() > 1)).flatten() else {
                return Hint::None(why);
            };
            // Dice of its own make a hint repeatable, and keep it from changing the game.
            let dice = &mut Seeded::new(0);
            let (Setup { entry, game, .. }, mut seen) =
                (&game.setup, Repetitions::under(&game.setup.draws()));
            if let Some((seen, as_state)) = seen.as_mut().zip(entry.search.as_state) {
                known.views().for_each(|view| _ = seen.add(game, as_state(view)));
            }
            let turn = Turn { repetitions: seen.as_ref(), ..Turn::new(game, known.seat, view, legal, dice) };
            let playouts = if legal.len() == 1 { PLAYOUTS_WITHOUT_CHOICE } else { PLAYOUTS };
            Hint::Search(player.budget(Some(playouts), Some(TIME)).advise(known, turn), why)
        }
    }
}

impl<A: Display> Hint<A> {
    /// The hint as a sentence, for the person in `seat`.
    pub(super) fn describe(&self, seat: Seat) -> String {
        match self {
            Self::Outcomes(outcomes) => describe_outcomes(outcomes, seat),
            Self::Mix(mix) => {
                // Leave out what would print as 0.0%.
                let played = mix.iter().filter(|(_, chance)| *chance >= 0.0005);
                let chances = played.map(|(action, chance)| format!("{action} {:.1}%", 100.0 * chance));
                let chances = text::joined(chances, ", ");
                format!("An equilibrium picks at random, with these chances: {chances}.")
            }
            Self::Search(report, _) => describe_search(report),
            Self::None(why) => format!("There is no hint, since the game cannot be solved: {why}."),
        }
    }
}

/// A line for each action, with those first that may be the best.
fn describe_search(report: &[(impl Display, ActionStats)]) -> String {
    let mut tried: Vec<_> =
        report.iter().filter_map(|(action, stats)| Some((action.to_string(), stats, stats.mean?))).collect();
    // The mean of an action that search soon gave up is mostly luck.
    let rank = |stats: &ActionStats| if stats.may_be_best { u32::MAX } else { stats.visits };
    tried.sort_by(|a, b| rank(b.1).cmp(&rank(a.1)).then(b.2.total_cmp(&a.2)));
    let close = tried.iter().filter(|(_, stats, _)| stats.may_be_best).map(|(action, ..)| action.clone());
    let close = Vec::from_iter(close);
    let row = |(action, stats, mean): (String, &ActionStats, f64)| {
        let note = match stats.visits {
            _ if stats.is_proven => "(proven)",
            0 => "(it ended the game so in every sample)",
            _ => "",
        };
        vec![action, stats.visits.to_string(), format!("{mean:.3}"), note.into()]
    };
    let mut text = format!(
        "The game cannot be solved, so search estimates your share, or your score if you play for that.\n{}",
        text::table_under("action,visits,your mean,", tried.into_iter().map(row)).trim_end()
    );
    if close.len() > 1 {
        text += &format!("\nToo close to tell apart: {}", text::joined(close, ", "));
    }
    let untried = report.iter().filter(|(_, stats)| stats.mean.is_none()).map(|(action, _)| action);
    if untried.clone().next().is_some() {
        text += &format!("\nNot tried: {}", text::joined(untried, ", "));
    }
    text
}

fn describe_outcomes(prospects: &[(impl Display, Prospect)], seat: Seat) -> String {
    let for_scores = prospects.iter().any(|(_, prospect)| prospect.outcome.plays_for_scores());
    let describe = |(action, prospect): &(_, Prospect)| {
        let worth = match (100.0 * prospect.outcome.shares()[seat], prospect.outcome.scores()) {
            (_, Some(scores)) if for_scores => format!("{action} {:.3}", scores[seat]),
            (percent, Some(scores)) => format!("{action} {percent:.2}% (score {:.3})", scores[seat]),
            (percent, None) => format!("{action} {percent:.2}%"),
        };
        worth + &prospect.ending_for(seat).map(|ending| format!(" ({ending})")).unwrap_or_default()
    };
    let what = if for_scores { "expected score" } else { "share of the wins" };
    format!("Your {what} under best play: {}.", text::joined(prospects.iter().map(describe), ", "))
}
