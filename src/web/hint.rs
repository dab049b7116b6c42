//! A hint, as it is sent to the page.

use serde_json::{Value, json};

use crate::Seat;
use crate::analysis::Prospect;
use crate::erased::AnyAction;
use crate::players::Hint;

/// A game that cannot be solved is a normal answer, and not an HTTP error.
pub(super) fn to_json(hint: Hint<AnyAction>, mover: Seat) -> Value {
    match hint {
        Hint::Outcomes(outcomes) => outcomes_json(&figures(outcomes), mover),
        Hint::Mix(mix) => json!({ "shares": [], "chances": figures(mix) }),
        Hint::Search(report, unsolved) => {
            let stats = figures(report).into_iter().map(
                |stats| json!({ "visits": stats.visits, "mean": stats.mean, "proven": stats.is_proven, "may_be_best": stats.may_be_best }),
            );
            json!({ "shares": [], "why_not": unsolved, "search": Vec::from_iter(stats) })
        }
        Hint::None(unsolved) => json!({ "shares": [], "why_not": unsolved }),
    }
}

/// A hint's figures without their actions, since the page has those in the same order.
fn figures<T>(actions: Vec<(AnyAction, T)>) -> Vec<T> {
    actions.into_iter().map(|(_, figure)| figure).collect()
}

fn outcomes_json(prospects: &[Prospect], mover: Seat) -> Value {
    let outcomes = Vec::from_iter(prospects.iter().map(|prospect| &prospect.outcome));
    let mut hint =
        json!({ "shares": Vec::from_iter(outcomes.iter().map(|outcome| outcome.shares()[mover])) });
    if let Some(first) = outcomes.first().filter(|first| first.scores().is_some()) {
        hint["scores"] =
            outcomes.iter().map(|outcome| outcome.scores().map(|scores| scores[mover])).collect();
        hint["plays_for_scores"] = first.plays_for_scores().into();
    }
    if prospects.iter().any(|prospect| prospect.moves.is_some()) {
        let ending = |prospect: &Prospect| {
            prospect.moves.map(|moves| json!({ "moves": moves, "wins": prospect.is_won_by(mover) }))
        };
        hint["endings"] = prospects.iter().map(ending).collect();
    }
    hint
}
