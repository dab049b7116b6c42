//! The findings that a game could intend.

use std::collections::HashMap;

use super::imagine::{self, Listings};
use super::leaks::{self, Showdowns};
use super::told;
use super::trace::Trace;
use crate::teams::Teams;
use crate::{Game, Outcome, Status};

#[derive(Clone, Copy)]
pub(super) struct Warning {
    pub(super) name: &'static str,
    /// Looks for this warning in a game, and describes what it finds.
    pub(super) find: fn(&Trace<'_>, &mut Memory) -> Option<String>,
}

impl Warning {
    pub(super) const ALL: [Self; 7] = [
        Self { name: "view-leak", find: |trace, memory| leaks::view_leak(trace, &mut memory.showdowns) },
        Self { name: "action-leak", find: |trace, _| told::action_leak(trace) },
        Self { name: "roll-leak", find: |trace, _| told::roll_leak(trace) },
        Self { name: "public-leak", find: |trace, _| leaks::public_leak(trace) },
        Self { name: "imagine-gap", find: |trace, _| imagine::gap(trace) },
        Self {
            name: "imagine-impossible",
            find: |trace, memory| imagine::impossible(trace, &mut memory.listings),
        },
        Self { name: "share-sum", find: share_sum },
    ];

    pub(super) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|warning| warning.name == name)
    }
}

/// What the checks have learnt from earlier games.
#[derive(Default)]
pub(super) struct Memory {
    showdowns: Showdowns,
    listings: Listings,
    /// The first outcome that was seen with each set of options.
    pub(super) endings: HashMap<String, Outcome>,
}

fn share_sum(trace: &Trace<'_>, memory: &mut Memory) -> Option<String> {
    // A lone player's share is simply its result, and so is that of partners without rivals.
    let game = Some(trace.game).filter(|game| Teams::of(*game).has_rivals(game.seats()))?;
    let Status::Over(outcome) = game.status(trace.states.last()?) else { return None };
    let (this, other) = (outcome.shares(), memory.endings.get(&game.to_string())?.shares());
    let advice = "For a draw use the outcome `draw`: without winners everybody loses, and best play avoids that. The sum may vary if the deal decides the teams";
    ((this.iter().sum::<f64>() - other.iter().sum::<f64>()).abs() > 1e-6)
        .then(|| format!("this game ends with the shares {this:?}, and another with {other:?}, which have another sum. {advice}"))
}
