//! Whether the players can keep a game going for ever, and how.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::Limit;
use super::all_rolls::AllRolls;
use super::graph::{Component, Node};
use super::positions::{Id, Positions};
use crate::dice::{Logged, Seeded};
use crate::{Event, Game, Status};

/// Marks the positions from which the players can stay in their component whatever the dice do.
#[derive(Default)]
pub(super) struct Traps(Vec<bool>);

impl Traps {
    /// Marks the traps of a component, and says whether it has any.
    ///
    /// It marks every position, and then unmarks each whose every choice may lead to an unmarked one.
    pub(super) fn find(&mut self, component: &Component<'_>, positions: usize) -> bool {
        let marks = &mut self.0;
        marks.resize(positions, false);
        component.nodes().for_each(|node| marks[node.id as usize] = true);
        let mut left = component.nodes().count();
        let mut clear = |node: &Node| {
            let stays = |choice| component.edges(choice).iter().all(|edge| marks[edge.to as usize]);
            let escapes = marks[node.id as usize] && !node.choices.clone().any(stays);
            marks[node.id as usize] &= !escapes;
            usize::from(escapes)
        };
        // Sweeping both ways carries an unmarking along a chain in either direction.
        for forwards in [true, false].into_iter().cycle() {
            let cleared: usize = if forwards {
                component.nodes().map(&mut clear).sum()
            } else {
                component.nodes().rev().map(&mut clear).sum()
            };
            left -= cleared;
            if cleared == 0 || left == 0 {
                break;
            }
        }
        left > 0
    }

    fn contains(&self, id: Id) -> bool {
        self.0.get(id as usize) == Some(&true)
    }
}

/// A way to play for ever.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Stall<A> {
    pub(super) way_in: Vec<Event<A>>,
    pub(super) cycle: Vec<Event<A>>,
}

/// Looks for a stall near the start of a game that is too large to list.
///
/// The full walk goes deep first, and would spend its limit far from there. This goes wide, and
/// follows moves without chance before any others, since a stall usually consists of those.
pub(super) fn near_start<G: Game>(game: &G) -> Option<Stall<G::Action>> {
    const MAX_POSITIONS: usize = 20_000;
    const MAX_WAYS: usize = 64;

    let (mut positions, mut queue) = (Positions::new(), VecDeque::new());
    let starts = vec![positions.add(&game.initial_state(&mut Seeded::new(0)))];
    queue.extend(&starts);
    // For each position that was reached, where each of its actions can lead.
    let mut choices = FxHashMap::<Id, Vec<Vec<Id>>>::default();
    while let Some(id) = queue.pop_front().filter(|_| positions.len() < MAX_POSITIONS) {
        let Entry::Vacant(slot) = choices.entry(id) else { continue };
        let (state, mut legal, actions) = (positions.state(id).clone(), Vec::new(), slot.insert(Vec::new()));
        game.legal_actions(&state, &mut legal);
        for action in legal {
            let mut onward = Vec::new();
            let listed = AllRolls::default().each(
                &state,
                |next, dice| game.apply(next, action.clone(), dice),
                |next, _| {
                    onward.push(positions.add(next));
                    if onward.len() > MAX_WAYS { Err(Limit::Ways) } else { Ok(()) }
                },
            );
            match onward[..] {
                [sure] if listed.is_ok() => queue.push_front(sure),
                _ => queue.extend(&onward),
            }
            actions.extend(listed.ok().map(|()| onward));
        }
    }

    let mut traps = Traps(vec![true; positions.len()]);
    let escapes = |traps: &Traps, id| {
        !choices
            .get(&id)
            .is_some_and(|all| all.iter().any(|onward| onward.iter().all(|&to| traps.contains(to))))
    };
    for _ in 0..100 {
        let before = traps.0.clone();
        (0..positions.len()).rev().for_each(|id| traps.0[id] = traps.0[id] && !escapes(&traps, id as Id));
        if traps.0 == before {
            return before.contains(&true).then(|| witness(game, &positions, &traps, &starts)).flatten();
        }
    }
    None
}

/// Searches the listed positions, breadth first, for the nearest loop among the traps.
pub(super) fn witness<G: Game>(
    game: &G,
    positions: &Positions<G::State>,
    traps: &Traps,
    starts: &[Id],
) -> Option<Stall<G::Action>> {
    let search = Search { game, positions, traps };
    let mut cycle = None;
    let way_in = search.nearest(starts, false, |id| {
        if traps.contains(id) {
            let onward: Vec<_> = search.moves(id, true).into_iter().map(|(to, _)| to).collect();
            cycle = search.nearest(&onward, true, |to| to == id).map(|back| [vec![id], back].concat());
        }
        cycle.is_some()
    })?;

    let mut opening = Vec::new();
    let start = positions.state(way_in[0]);
    let set_table = |state: &mut _, dice: &mut Logged<'_, _>| *state = game.initial_state(dice);
    let _ = each_with_rolls(start, set_table, |state, rolls| {
        if opening.is_empty() && !rolls.is_empty() && state == start {
            opening.push(Event { seat: None, action: None, rolls });
        }
        Ok(())
    });
    opening.extend(search.events(&way_in, false));
    Some(Stall { way_in: opening, cycle: search.events(&cycle?, true) })
}

/// As [`AllRolls::each`], but gives `found` the values rolled in place of their chance.
fn each_with_rolls<S: Clone>(
    from: &S,
    rule: impl Fn(&mut S, &mut Logged<'_, AllRolls>),
    mut found: impl FnMut(&S, Vec<u32>) -> Result<(), Limit>,
) -> Result<(), Limit> {
    AllRolls::default().each(
        &(from.clone(), Vec::new()),
        |(state, log), dice| rule(state, &mut Logged { dice, log }),
        |(state, log), _| found(state, log.iter().map(|roll| roll.value).collect()),
    )
}

struct Search<'a, G: Game> {
    game: &'a G,
    positions: &'a Positions<G::State>,
    traps: &'a Traps,
}

impl<G: Game> Search<'_, G> {
    /// Each listed position that one step leads to. If `trapped`, only by actions sure to end in a trap.
    fn moves(&self, from: Id, trapped: bool) -> Vec<(Id, Event<G::Action>)> {
        let (state, mut legal, mut moves) = (self.positions.state(from), Vec::new(), Vec::new());
        let Status::ToMove(seat) = self.game.status(state) else {
            return moves;
        };
        self.game.legal_actions(state, &mut legal);
        for action in legal {
            let first = moves.len();
            let listed = each_with_rolls(
                state,
                |next, dice| self.game.apply(next, action.clone(), dice),
                |next, rolls| {
                    let to = self.positions.find(next).filter(|&to| !trapped || self.traps.contains(to));
                    moves.extend(
                        to.map(|to| (to, Event { seat: Some(seat), action: Some(action.clone()), rolls })),
                    );
                    if to.is_none() && trapped { Err(Limit::Ways) } else { Ok(()) }
                },
            );
            if listed.is_err() {
                moves.truncate(first);
            }
        }
        moves
    }

    /// A shortest path from one of `starts` to a position that `wanted` accepts.
    fn nearest(&self, starts: &[Id], trapped: bool, mut wanted: impl FnMut(Id) -> bool) -> Option<Vec<Id>> {
        let mut parents: FxHashMap<_, _> = starts.iter().map(|&start| (start, None)).collect();
        let mut queue: VecDeque<_> = starts.iter().copied().collect();
        while let Some(id) = queue.pop_front() {
            if wanted(id) {
                let mut path: Vec<_> = std::iter::successors(Some(id), |id| parents[id]).collect();
                path.reverse();
                return Some(path);
            }
            for (to, _) in self.moves(id, trapped) {
                parents.entry(to).or_insert_with(|| {
                    queue.push_back(to);
                    Some(id)
                });
            }
        }
        None
    }

    fn events(&self, path: &[Id], trapped: bool) -> Vec<Event<G::Action>> {
        let event = |pair: &[Id]| self.moves(pair[0], trapped).into_iter().find(|(to, _)| *to == pair[1]);
        path.windows(2).filter_map(event).map(|(_, event)| event).collect()
    }
}
