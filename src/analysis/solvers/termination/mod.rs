//! The termination check: whether every game ends.

pub(super) mod witness;

use std::fmt::{self, Display};

use serde::Serialize;

use crate::analysis::Limit;
use crate::analysis::listing::graph::{Component, Graph, Node, Visitor};
use crate::analysis::listing::positions::Id;
use crate::analysis::listing::space::{GameSpace, Space};
use crate::analysis::listing::traps::Traps;
use crate::dice::Seeded;
use crate::{Draws, Event, Game, Outcome};
use witness::{Pick, Stall};

/// Whether a game ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Verdict {
    /// There is a longest game.
    Bounded,
    /// Positions can repeat, but it ends with probability 1 whatever the players do.
    AlmostSurely,
    /// The players can keep it going for ever.
    CanStall,
    /// The players could keep it going for ever, but a [repeated position](crate::Draws::on_repetition) ends it as a draw.
    ByRepetition,
    /// Nothing could be shown.
    Unknown,
}

/// What a verdict rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Method {
    /// Every position was listed. This is a proof.
    Exhaustive,
    /// Only some positions were listed. A loop found among them is real, but nothing else follows.
    Partial,
    /// The game's own bound, which the laws can test on samples but not prove.
    Declared,
}

/// The result of the termination check. It displays as a short report.
///
/// ```
/// use tabletop::analysis::{MAX_STATES, Termination, Verdict};
///
/// let found = Termination::of(&tabletop::games::BoardCircuit::default(), MAX_STATES);
/// assert_eq!((found.verdict(), found.longest()), (Verdict::Bounded, Some(20)));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Termination<A> {
    states: usize,
    limit: Option<Limit>,
    /// Whether some position was seen to repeat, which disproves any declared bound.
    cyclic: bool,
    longest: Option<u64>,
    stall: Option<Stall<A>>,
    /// The time that a position comes for a draw, if the game has such a rule.
    repetition: Option<u32>,
}

#[derive(Default)]
struct Check {
    /// The most actions from each position to the end, as long as no cycle has been seen.
    longest: Vec<u32>,
    cyclic: bool,
    traps: Traps,
    stalls: bool,
}

impl Visitor for Check {
    type Error = Limit;

    fn cycle(&mut self, _: &[Node], _: &dyn Space) -> Result<(), Limit> {
        self.cyclic = true;
        Ok(())
    }

    fn end(&mut self, _: Id, _: &Outcome, positions: usize) -> Result<(), Limit> {
        self.longest.resize(positions, 0);
        Ok(())
    }

    fn component(&mut self, component: &Component<'_>, space: &dyn Space) -> Result<(), Limit> {
        let positions = space.len();
        if component.is_cyclic() {
            self.stalls |= self.traps.find(component, positions);
        } else if !self.cyclic {
            self.longest.resize(positions, 0);
            let onward = component.all_edges().iter().map(|edge| self.longest[edge.to as usize] + 1);
            self.longest[component.node(0).id as usize] = onward.max().unwrap_or(0);
        }
        Ok(())
    }
}

/// Lists the positions of `full`. If there are too many, it looks for a stall in `nearby`, which is the same game.
///
/// Also returns whether the actions of the stall are numbered in `nearby`.
fn check(full: &mut dyn Space, nearby: &mut dyn Space, max_states: usize) -> (Termination<Pick>, bool) {
    let (mut graph, mut check, mut starts) =
        (Graph::new(full.seats(), max_states), Check::default(), Vec::new());
    let walked = graph.roots(full, None).and_then(|roots| {
        starts.extend(roots.edges.iter().map(|edge| edge.to));
        graph.walk(full, starts.iter().copied(), &mut check)
    });
    let limit = walked.err();
    let longest = || starts.iter().map(|&start| check.longest[start as usize].into()).max();
    let near_start = limit.filter(|&limit| limit != Limit::Rules).and_then(|_| witness::near_start(nearby));
    let is_nearby = near_start.is_some();
    let found = Termination {
        states: full.len().min(max_states),
        limit,
        cyclic: check.cyclic,
        longest: (limit.is_none() && !check.cyclic).then(longest).flatten(),
        stall: near_start
            .or_else(|| check.stalls.then(|| witness::nearest_loop(full, &check.traps, &starts)).flatten()),
        repetition: None,
    };
    (found, is_nearby)
}

impl<A> Termination<A> {
    /// Explores up to `max_states` positions of `game`.
    ///
    /// Each takes its own size and about 30 bytes. Very long games take up to 200 bytes more.
    pub fn of<G: Game<Action = A>>(game: &G, max_states: usize) -> Self {
        Self::with_actions(game, max_states, |action| action)
    }

    /// As [`of`](Self::of), with each action of a stall converted.
    pub(crate) fn with_actions<G: Game>(game: &G, max_states: usize, convert: fn(G::Action) -> A) -> Self {
        let (mut full, mut nearby) = (GameSpace::new(game, None, &[]), GameSpace::new(game, None, &[]));
        let (Termination { states, limit, cyclic, longest, stall, repetition }, is_nearby) =
            check(&mut full, &mut nearby, max_states);
        let space = if is_nearby { &mut nearby } else { &mut full };
        let stall = stall.map(|stall| stall.map(&mut |(id, index)| convert(space.action(id, index))));
        Self { states, limit, cyclic, longest, stall, repetition }
    }

    /// Falls back on a declared bound, such as [`Bounded::steps_left`](crate::Bounded::steps_left), if the verdict is unknown.
    #[must_use]
    pub fn or_bound<G: Game>(mut self, game: &G, steps_left: fn(&G, &G::State) -> Option<u64>) -> Self {
        if self.verdict() == Verdict::Unknown && !self.cyclic && self.limit != Some(Limit::Rules) {
            let bounds = (0..100).map(|seed| steps_left(game, &game.initial_state(&mut Seeded::new(seed))));
            self.longest = bounds.reduce(|a, b| Some(a?.max(b?))).flatten();
        }
        self
    }

    /// Allows for a rule of repetition, under which a loop ends the game.
    #[must_use]
    pub fn draws(self, draws: &Draws) -> Self {
        Self { repetition: draws.repetition, ..self }
    }

    /// Whether the game ends.
    pub fn verdict(&self) -> Verdict {
        match self {
            Self { stall: Some(_), repetition: Some(_), .. } => Verdict::ByRepetition,
            Self { stall: Some(_), .. } => Verdict::CanStall,
            Self { longest: Some(_), .. } => Verdict::Bounded,
            Self { limit: None, .. } => Verdict::AlmostSurely,
            Self { limit: Some(_), .. } => Verdict::Unknown,
        }
    }

    /// What the verdict rests on.
    pub fn method(&self) -> Method {
        match (self.limit, self.longest) {
            (None, _) => Method::Exhaustive,
            (Some(_), Some(_)) => Method::Declared,
            (Some(_), None) => Method::Partial,
        }
    }

    /// The most actions that a bounded game can have.
    ///
    /// A declared bound may be more than is reached, and is the largest among a sample of starts.
    pub fn longest(&self) -> Option<u64> {
        self.longest
    }

    /// How many positions were listed.
    pub fn states(&self) -> usize {
        self.states
    }

    /// Why not all positions were listed, if they were not.
    pub fn limit(&self) -> Option<Limit> {
        self.limit
    }

    /// For a game that can stall, the shortest way to a loop through the positions listed.
    pub fn way_in(&self) -> &[Event<A>] {
        self.stall.as_ref().map_or(&[], |stall| &stall.way_in)
    }

    /// For a game that can stall, the loop itself.
    pub fn cycle(&self) -> &[Event<A>] {
        self.stall.as_ref().map_or(&[], |stall| &stall.cycle)
    }
}

impl<A: Display> Display for Termination<A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.verdict(), self.longest, self.limit) {
            (Verdict::Bounded, Some(longest), None) => {
                write!(f, "bounded: the longest game has {longest} actions.")
            }
            (Verdict::Bounded, Some(longest), _) => {
                write!(f, "bounded, by the game's declared bound: at most {longest} actions.")
            }
            (Verdict::AlmostSurely, ..) => f.write_str(
                "almost-surely: positions repeat, but no way of playing keeps a game going for ever.",
            ),
            (Verdict::CanStall, ..) => write!(f, "can-stall: the players can keep a game going for ever."),
            (Verdict::ByRepetition, ..) => {
                let times = self.repetition.unwrap_or_default();
                write!(
                    f,
                    "by-repetition: play can go round a loop, until a position that has come {times} times draws the game."
                )
            }
            _ => write!(
                f,
                "unknown: no way to stall was found, and none was ruled out. A smaller version of the game may settle it."
            ),
        }?;
        match self.limit {
            None => write!(f, "\n  Proved by listing all {} states.", self.states),
            Some(limit) => write!(f, "\n  Only {} states could be listed: {limit}.", self.states),
        }?;
        if self.method() == Method::Declared {
            write!(f, "\n  The laws test that bound on sample games, which is not a proof.")?;
        }
        if self.verdict() == Verdict::CanStall {
            let way_in = witness::describe(self.way_in());
            let way_in =
                if way_in.is_empty() { " none is needed; the loop starts at once." } else { &way_in };
            let cycle = witness::describe(self.cycle());
            write!(f, "\n  The way in:{way_in}\n  The loop:{cycle}")?;
        }
        Ok(())
    }
}
