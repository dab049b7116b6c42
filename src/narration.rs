//! A game described in words, for the command line and the page.

use serde::Serialize;

use crate::erased::{AnyAction, AnyGame, AnyView};
use crate::players::shown;
use crate::scoring::Scoring;
use crate::teams::Teams;
use crate::text::score;
use crate::{Dice, Event, Fault, Foul, Outcome, Record, Seat, Table, text};

/// Follows a table, and says what each action did.
pub(crate) struct Narration {
    /// An action that is hidden from any of these seats is not narrated.
    audience: Vec<Seat>,
    before: Option<AnyView>,
    /// The seats whose private remarks are wanted, each with its view before the latest action.
    confidants: Vec<(Seat, Option<AnyView>)>,
    /// By seat, why each that has been knocked out is.
    pub(crate) out: Vec<Option<String>>,
    /// Why the game ended, once it has.
    pub(crate) reason: Option<String>,
}

/// One event, as an audience is told of it.
#[derive(Clone, Serialize)]
pub(crate) struct Told {
    #[serde(flatten)]
    event: Event<AnyAction>,
    /// The event and the game's remark on it.
    pub(crate) line: String,
    /// A sentence for each seat that it knocked out.
    pub(crate) knockouts: Vec<String>,
    /// What the game says of it to one seat alone. Whoever shows this must know who is looking.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) private: Vec<PrivateRemark>,
}

#[derive(Clone, Serialize)]
pub(crate) struct PrivateRemark {
    pub(crate) seat: Seat,
    /// The remark, with whom it is for.
    pub(crate) line: String,
}

impl Narration {
    /// For the people in `own_seats`, of this number of seats. Somebody who has none is told only what every seat is.
    pub(crate) fn for_seats(own_seats: &[Seat], seats: usize) -> Self {
        Self::new(if own_seats.is_empty() { (0..seats).collect() } else { own_seats.to_vec() }, own_seats)
    }

    /// For somebody who may know every secret.
    pub(crate) fn of_everything(seats: usize) -> Self {
        Self::new(Vec::new(), &Vec::from_iter(0..seats))
    }

    fn new(audience: Vec<Seat>, confidants: &[Seat]) -> Self {
        let confidants = confidants.iter().map(|&seat| (seat, None)).collect();
        Self { audience, before: None, confidants, out: Vec::new(), reason: None }
    }

    /// Takes in the latest event. A set-up without open rolls gives nothing to tell.
    pub(crate) fn follow(&mut self, table: &Table<AnyGame, impl Dice>, names: &[String]) -> Option<Told> {
        let (game, event) = (table.game(), table.last_event(&self.audience));
        let view = table.view(self.audience.first().copied().unwrap_or(0));
        let mut line = describe_event(&event, names);
        if let Some((before, line)) = self.before.replace(view.clone()).zip(line.as_mut()) {
            line.extend(game.remark(&before, &view, names).map(|remark| format!(" ({remark})")));
            let why_over = || table.outcome().and_then(|_| game.why_over(&before, &view, names));
            self.reason = table.watch.drawn.map(|drawn| drawn.to_string()).or_else(why_over);
        }

        let out = (0..names.len()).map(|seat| game.why_out(&view, seat, names)).collect();
        let were_out = std::mem::replace(&mut self.out, out);
        let is_new = |seat: &Seat| were_out.get(*seat).is_none_or(Option::is_none);
        let knockout = |seat: Seat| Some(format!("{} is out: {}.", names[seat], self.out[seat].as_ref()?));
        let knockouts = (0..names.len()).filter(is_new).filter_map(knockout).collect();
        let confide = |(seat, before): &mut (Seat, Option<AnyView>)| {
            let view = table.view(*seat);
            let remark = game.private_remark(&before.replace(view.clone())?, &view, names)?;
            Some(PrivateRemark { seat: *seat, line: format!("To {} alone: {remark}", names[*seat]) })
        };
        let private = self.confidants.iter_mut().filter_map(confide).collect();
        Some(Told { event, line: line?, knockouts, private })
    }
}

/// An event in a line, as in `Ann: roll, rolled 4`. A set-up without open rolls gives none.
pub(crate) fn describe_event(event: &Event<AnyAction>, names: &[String]) -> Option<String> {
    let line = match (event.seat, &event.action) {
        (None, _) if event.rolls.is_empty() => return None,
        (None, _) => "The table is set".to_owned(),
        (Some(seat), Some(action)) => format!("{}: {action}", names[seat]),
        (Some(seat), None) => format!("{}: a secret move", names[seat]),
    };
    let rolls = text::joined(&event.rolls, " ");
    Some(if rolls.is_empty() { line } else { format!("{line}, rolled {rolls}") })
}

/// Describes an outcome in a sentence, and its scores in another.
pub(crate) fn describe_outcome(outcome: &Outcome, names: &[String], teams: &Teams) -> String {
    match outcome.scores() {
        None => describe_shares(outcome, names, teams),
        Some(&[score, ..]) if teams.has_idle_shares(outcome) => {
            let verb = if names.len() == 1 { "scores" } else { "score" };
            format!("{} {verb} {}.", text::joined(names, " and "), score::short(score))
        }
        Some(scores) => {
            let scores =
                names.iter().zip(scores).map(|(name, &points)| format!("{name} {}", score::short(points)));
            format!("{} Scores: {}.", describe_shares(outcome, names, teams), text::joined(scores, ", "))
        }
    }
}

fn describe_shares(outcome: &Outcome, names: &[String], teams: &Teams) -> String {
    let seats = || names.iter().zip(outcome.shares());
    let winners: Vec<_> = (0..).zip(seats()).filter(|(_, (_, share))| **share > 0.0).collect();
    let each_has = |part: f64| winners.iter().all(|(_, (_, share))| (*share / part - 1.0).abs() < 1e-9);
    let even = each_has(1.0 / winners.len() as f64);
    let listed = text::joined(winners.iter().map(|(_, (name, _))| name), " and ");
    let shares = seats().map(|(name, share)| format!("{name} {share:.3}"));
    let are_partners = winners.windows(2).all(|pair| teams.are_together(pair[0].0, pair[1].0));
    match winners.len() {
        0 => "Nobody wins.".to_owned(),
        1 if even => format!("{listed} wins."),
        _ if are_partners && (even || each_has(1.0)) => format!("{listed} win."),
        _ if even => format!("{listed} share the win."),
        _ => format!("Shares: {}.", text::joined(shares, ", ")),
    }
}

impl Foul {
    /// Its own reason can quote a player's source and the host's paths, so others get this in its place.
    pub(crate) fn public_reason(&self) -> &str {
        match self.kind {
            Fault::Illegal => "it chose an action that the rules forbid",
            Fault::Unreadable => "its reply could not be read",
            Fault::Timeout => "it did not reply in time",
            Fault::Crash => "its program ended",
            Fault::Disconnect => "its connection was lost",
            Fault::Quit => "it gave up",
            Fault::Other => "it could not go on",
        }
    }
}

impl Record {
    /// The players' names, safe to show.
    pub(crate) fn names(&self) -> Vec<String> {
        let players = self.players();
        let name = |(seat, name): (usize, &String)| {
            // A player that partners itself has one name in every seat.
            let is_shared = players.iter().filter(|&other| other == name).count() > 1;
            shown(name) + &if is_shared { format!(" (seat {})", seat + 1) } else { String::new() }
        };
        players.iter().enumerate().map(name).collect()
    }

    /// How a finished game ended, in sentences, with what its fouls cost under the tournament's rule, if that is known.
    pub(crate) fn verdict(&self, outcome: &Outcome, scoring: Option<Scoring>, names: &[String]) -> String {
        let teams = &self.body.teams;
        let offenders: Vec<_> = self.fouls().iter().map(|foul| &names[foul.seat]).collect();
        if offenders.is_empty() {
            return describe_outcome(outcome, names, teams);
        }
        // Without the rule, the result is known only if every rule gives the same.
        let [kept, moved] = [Scoring::StandIn, Scoring::Redistribute]
            .map(|rule| scoring.unwrap_or(rule).apply(outcome, self.fouls(), teams));
        let result =
            if kept == moved { format!(" {}", describe_outcome(&kept, names, teams)) } else { String::new() };
        let verb = if offenders.len() == 1 { "scores" } else { "score" };
        let partners = if teams.is_empty() { "" } else { ", nor does any partner" };
        format!("For fouling, {} {verb} nothing{partners}.{result}", text::joined(offenders, " and "))
    }

    /// What the offender saw and could do, if it was to move.
    pub(crate) fn position_of(&self, &Foul { seat, step, .. }: &Foul, game: &AnyGame) -> String {
        let mut text = String::new();
        let _ = game.replay(self, &mut |table| {
            if table.steps() == step && table.mover() == Some(seat) {
                let legal =
                    text::joined(table.legal_actions().iter().map(|action| serde_json::json!(action)), "  ");
                let position = game.show(&table.view(seat), &self.names());
                text = format!("\n{}\nThe legal actions were:  {legal}\n", position.trim_end());
            }
        });
        text
    }

    /// A line for each foul and each undo that came after `steps` actions, with what `reason` says of a foul.
    pub(crate) fn describe_incidents(
        &self,
        steps: usize,
        names: &[String],
        reason: fn(&Foul) -> &str,
    ) -> Vec<String> {
        let tell = |foul: &Foul| {
            let reason = text::quote(reason(foul));
            let stop = if reason.contains('\n') { "\n" } else { ". " };
            format!(
                "Foul by {} ({}): {reason}{stop}A random player takes the seat.",
                names[foul.seat], foul.kind
            )
        };
        let undos = self.body.undos.iter().filter(|undo| undo.step == steps).map(|undo| {
            let actions = if undo.actions == 1 { "action" } else { "actions" };
            format!("{} took back {} {actions} here.", names[undo.seat], undo.actions)
        });
        self.fouls().iter().filter(|foul| foul.step == steps).map(tell).chain(undos).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn partners_win_and_rivals_share_the_win() {
        let (names, teams) = (["A", "B", "C"].map(String::from), serde_json::from_str("[0,1,0]").unwrap());
        let words = |shares: [f64; 3]| describe_outcome(&Outcome::from_shares(shares), &names, &teams);
        assert_eq!([words([0.5, 0.0, 0.5]), words([1.0, 0.0, 1.0])], ["A and C win."; 2]);
        assert_eq!(words([0.5, 0.5, 0.0]), "A and B share the win.");
        assert_eq!(words([0.3, 0.0, 0.3]), "Shares: A 0.300, B 0.000, C 0.300.");
    }
}
