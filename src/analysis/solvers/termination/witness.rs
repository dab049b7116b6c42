//! Finding a way to play for ever, to show for a game that can stall.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;
use std::fmt::Display;
use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::analysis::listing::all_rolls::AllRolls;
use crate::analysis::listing::positions::Id;
use crate::analysis::listing::space::{Space, Step};
use crate::analysis::listing::traps::Traps;
use crate::dice::{Logged, Seeded};
use crate::{Event, text};

/// A position, and the index of one of its legal actions.
pub(crate) type Pick = (Id, usize);

/// An event whose action is given as a position and an index into its legal actions.
type Move = Event<Pick>;

/// A way to play for ever.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Stall<A> {
    pub(super) way_in: Vec<Event<A>>,
    pub(super) cycle: Vec<Event<A>>,
}

impl<A> Stall<A> {
    pub(super) fn map<B>(self, convert: &mut dyn FnMut(A) -> B) -> Stall<B> {
        let mut map =
            |events: Vec<Event<A>>| events.into_iter().map(|event| event.map(&mut *convert)).collect();
        Stall { way_in: map(self.way_in), cycle: map(self.cycle) }
    }
}

/// Looks for a stall near the start of a game that is too large to list. `space` must be new.
///
/// The full walk goes deep first, and would spend its limit far from there. This goes wide, and
/// follows moves without chance before any others, since a stall usually consists of those.
pub(super) fn near_start(space: &mut dyn Space) -> Option<Stall<Pick>> {
    const MAX_POSITIONS: usize = 20_000;
    const MAX_WAYS: usize = 64;

    let start = space.step(None, &mut Seeded::new(0), true, &mut |_, _| {})?;
    let mut queue = VecDeque::from([start]);
    // For each position that was reached, where each of its actions can lead.
    let mut choices = FxHashMap::<Id, Vec<Vec<Id>>>::default();
    while let Some(id) = queue.pop_front().filter(|_| space.len() < MAX_POSITIONS) {
        let Entry::Vacant(slot) = choices.entry(id) else { continue };
        let actions = slot.insert(Vec::new());
        for action in 0..space.turn(id).map_or(0, |(_, actions)| actions) {
            let mut onward = Vec::new();
            let listed = each_fall(space, Some((id, action)), true, |to, _| {
                onward.extend(to);
                onward.len() <= MAX_WAYS
            });
            match onward[..] {
                [sure] if listed => queue.push_front(sure),
                _ => queue.extend(&onward),
            }
            actions.extend(listed.then_some(onward));
        }
    }

    let mut traps = Traps(vec![true; space.len()]);
    let can_stay = |traps: &Traps, id| {
        let mut all = choices.get(&id).into_iter().flatten();
        all.any(|onward| onward.iter().all(|&to| traps.contains(to)))
    };
    for _ in 0..100 {
        let before = traps.0.clone();
        (0..before.len()).rev().for_each(|id| traps.0[id] = traps.0[id] && can_stay(&traps, id as Id));
        if traps.0 == before {
            return before.contains(&true).then(|| nearest_loop(space, &traps, &[start])).flatten();
        }
    }
    None
}

/// Searches the listed positions, breadth first, for the nearest loop among the traps.
pub(super) fn nearest_loop(space: &mut dyn Space, traps: &Traps, starts: &[Id]) -> Option<Stall<Pick>> {
    let (mut search, mut cycle) = (Search { space, traps }, None);
    let way_in = search.nearest(starts, false, &mut |search, id| {
        if traps.contains(id) {
            let onward: Vec<_> = search.moves(id, true).into_iter().map(|(to, _)| to).collect();
            cycle =
                search.nearest(&onward, true, &mut |_, to| to == id).map(|back| [vec![id], back].concat());
        }
        cycle.is_some()
    })?;

    let mut events = Vec::new();
    let _ = each_fall(search.space, None, false, |start, rolls| {
        if events.is_empty() && !rolls.is_empty() && start == Some(way_in[0]) {
            events.push(Event { seat: None, action: None, rolls });
        }
        true
    });
    events.extend(search.events(&way_in, false));
    Some(Stall { way_in: events, cycle: search.events(&cycle?, true) })
}

/// A line for each event, each after a line break.
pub(super) fn describe(events: &[Event<impl Display>]) -> String {
    events.iter().map(|event| format!("\n    {}", tell(event))).collect()
}

pub(crate) fn tell(event: &Event<impl Display>) -> String {
    let rolls = text::joined(&event.rolls, " ");
    let rolls = if rolls.is_empty() { rolls } else { format!(", rolled {rolls}") };
    match event.seat.zip(event.action.as_ref()) {
        Some((seat, action)) => format!("seat {}: {action}{rolls}", seat + 1),
        None => format!("the table is set{rolls}"),
    }
}

/// The step from one position to another by one of these `actions`, if there is one.
pub(crate) fn step_between(
    space: &mut dyn Space,
    [from, to]: [Id; 2],
    actions: Range<usize>,
) -> Option<Move> {
    let (seat, mut found) = (space.turn(from)?.0, None);
    for action in actions.map(|index| Some((from, index))) {
        each_fall(space, action, false, |next, rolls| {
            found = found.take().or((next == Some(to)).then_some(Event { seat: Some(seat), action, rolls }));
            found.is_none()
        });
    }
    found
}

/// Takes a step for each fall of the dice, and gives `found` the position and the values rolled.
/// It says whether every fall was listed, and `found` was true of each.
fn each_fall(
    space: &mut dyn Space,
    step: Step,
    add: bool,
    mut found: impl FnMut(Option<Id>, Vec<u32>) -> bool,
) -> bool {
    let take_step = |dice: &mut AllRolls| {
        let mut log = Vec::new();
        (space.step(step, &mut Logged { dice, log: &mut log }, add, &mut |_, _| {}), log)
    };
    AllRolls::default().all(take_step, |(to, log), _| found(to, log.iter().map(|roll| roll.value).collect()))
        == Ok(true)
}

struct Search<'a> {
    space: &'a mut dyn Space,
    traps: &'a Traps,
}

impl Search<'_> {
    /// Each listed position that one step leads to. If `trapped`, only by actions sure to end in a trap.
    fn moves(&mut self, from: Id, trapped: bool) -> Vec<(Id, Move)> {
        let (seat, actions) = self.space.turn(from).unwrap_or_default();
        let mut moves = Vec::new();
        for action in (0..actions).map(|index| Some((from, index))) {
            let first = moves.len();
            let listed = each_fall(self.space, action, false, |to, rolls| {
                let to = to.filter(|&to| !trapped || self.traps.contains(to));
                moves.extend(to.map(|to| (to, Event { seat: Some(seat), action, rolls })));
                to.is_some() || !trapped
            });
            if !listed {
                moves.truncate(first);
            }
        }
        moves
    }

    /// A shortest path from one of `starts` to a position that `wanted` accepts.
    fn nearest(
        &mut self,
        starts: &[Id],
        trapped: bool,
        wanted: &mut dyn FnMut(&mut Self, Id) -> bool,
    ) -> Option<Vec<Id>> {
        let mut parents: FxHashMap<_, _> = starts.iter().map(|&start| (start, None)).collect();
        let mut queue: VecDeque<_> = starts.iter().copied().collect();
        while let Some(id) = queue.pop_front() {
            if wanted(self, id) {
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

    fn events(&mut self, path: &[Id], trapped: bool) -> Vec<Move> {
        let event = |pair: &[Id]| self.moves(pair[0], trapped).into_iter().find(|(to, _)| *to == pair[1]);
        path.windows(2).filter_map(event).map(|(_, event)| event).collect()
    }
}
