//! The law `symmetry`: a position plays as its representative does, once the table is turned.

use super::breach::{Breach, require};
use super::position::legal_actions;
use crate::analysis::listing::symmetry::{digest, is_same};
use crate::draws::without_totals;
use crate::erased::{AnyGame, AnyState};
use crate::teams::Teams;
use crate::{Game, Seat, Status};

/// How many falls of the dice are followed from most positions, and from one in 64.
const WAYS: [usize; 2] = [200, 20_000];

pub(super) fn check(game: &AnyGame, state: &AnyState, seed: u64) -> Result<(), Breach> {
    let state = &without_totals(game, state);
    let Some((twin, first)) = game.representative(state) else { return Ok(()) };
    let (seats, teams) = (game.seats(), Teams::of(game));
    require!(first < seats, "symmetry", "`representative` gives seat {first}, but the last is {}", seats - 1);
    let turned = |seat: Seat| (seat + first) % seats;
    let subject = format_args!("its representative is {twin:?}, with seat {first} as seat 0");

    let keeps_teams =
        |a| (0..a).all(|b| teams.are_together(a, b) == teams.are_together(turned(a), turned(b)));
    require!((0..seats).all(keeps_teams), "symmetry", "{subject}, which gives the seats other partners");
    let further = game.representative(&twin).map(|(further, _)| further).filter(|further| *further != twin);
    require!(further.is_none(), "symmetry", "{subject}, which must stand for itself, but has {further:?}");
    let (status, its_status) = (game.status(state), game.status(&twin));
    let expected = match its_status.clone() {
        Status::ToMove(mover) => Status::ToMove(turned(mover)),
        Status::Over(outcome) => Status::Over(outcome.rotated(first)),
    };
    require!(
        status == expected,
        "symmetry",
        "{subject}; the status is {status:?} here, but {its_status:?} there"
    );

    let (legal, its_legal) = (legal_actions(game, state), legal_actions(game, &twin));
    let counts = format_args!("there are {} legal actions here, but {} there", legal.len(), its_legal.len());
    require!(legal.len() == its_legal.len(), "symmetry", "{subject}; {counts}");
    let ways = &mut { WAYS[usize::from(seed.is_multiple_of(64))] };
    let its_digests = its_legal.iter().map(|action| digest(game, (&twin, 0), action, ways));
    let Some(mut unmatched) = its_digests.collect::<Option<Vec<_>>>() else { return Ok(()) };
    for action in &legal {
        let Some(own) = digest(game, (state, first), action, ways) else { break };
        let twin = unmatched.iter().position(|&other| is_same(own, other));
        let problem = format_args!(
            "no action there leads to the same representatives with the same chances and points"
        );
        require!(twin.is_some(), "symmetry", "{subject}; {problem} as `{action}` does here");
        twin.into_iter().for_each(|twin| _ = unmatched.swap_remove(twin));
    }
    Ok(())
}
