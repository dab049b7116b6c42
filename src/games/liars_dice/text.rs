//! Liar's Dice as text, and its scene.

use std::fmt;

use serde::Serialize;
use serde_json::json;

use super::{Action, Bid, LiarsDice, View};
use crate::{Playable, Scene};

impl fmt::Display for Bid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}x{}", self.count, self.face))
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bid(bid) => bid.fmt(f),
            Self::Call => f.pad("call"),
        }
    }
}

fn spaced(faces: &[u8]) -> String {
    faces.iter().map(u8::to_string).collect::<Vec<_>>().join(" ")
}

impl Playable for LiarsDice {
    fn show(&self, view: &View, names: &[String]) -> String {
        let hand = |seat: usize, faces| format!("{} has {}.\n", names[seat], spaced(faces));
        let hands = match &view.revealed {
            Some([first, second]) => hand(0, first.faces()) + &hand(1, second.faces()),
            None => hand(view.seat.into(), view.dice()),
        };
        match view.bid {
            Some(bid) => format!("{hands}The bid is {bid}.\n"),
            None => hands,
        }
    }

    /// Lists the bids in a row for each count, without numbers of their own.
    fn prompt(&self, view: &View, legal: &[Action], names: &[String]) -> String {
        let same_count =
            |a: &Action, b: &Action| matches!((a, b), (Action::Bid(a), Action::Bid(b)) if a.count == b.count);
        let row = |actions: &[Action]| actions.iter().map(|action| format!("  {action}")).collect::<String>();
        let rows: Vec<_> = legal.chunk_by(same_count).map(row).collect();
        let (position, wild) = (self.show(view, names), self.faces());
        let rows = rows.join("\n");
        format!("{position}2x1 bids that at least 2 dice show a 1 or a wild {wild}. Choose from:\n{rows}")
    }

    fn remark(&self, _: &View, after: &View, _: &[String]) -> Option<String> {
        let (hands, bid) = after.revealed.zip(after.bid)?;
        let verdict = if self.count(&hands, bid.face) >= bid.count.into() { "true" } else { "a lie" };
        let [first, second] = [0, 1].map(|seat| spaced(hands[seat].faces()));
        Some(format!("the dice are {first} and {second}, so {bid} was {verdict}"))
    }

    fn why_over(&self, _: &View, end: &View, names: &[String]) -> Option<String> {
        let (hands, bid) = end.revealed.zip(end.bid)?;
        let (caller, count) = (&names[usize::from(end.mover)], self.count(&hands, bid.face));
        let verdict = if count >= bid.count.into() { "but" } else { "and only" };
        let claim = format!("{} or more of the dice showed a {} or a wild", bid.count, bid.face);
        Some(format!("{caller} doubted that {claim}, {verdict} {count} did."))
    }
}

impl Scene for LiarsDice {
    const SCRIPT: &'static str = include_str!("scene.js");

    fn in_the_open(&self, view: &View) -> impl Serialize {
        // After a call the mover is the caller, so the bidder is always the other seat.
        let bidder = view.bid.map(|_| 1 - view.mover);
        json!({ "dice": self.dice(), "faces": self.faces(), "bid": view.bid, "bidder": bidder, "revealed": view.revealed })
    }

    fn in_hand(&self, view: &View) -> impl Serialize {
        view.dice
    }
}
