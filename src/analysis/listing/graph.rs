//! The walk over a game's positions that the solver and the termination check share.
//!
//! It is Tarjan's algorithm, without recursion, run while the graph is being discovered. Each
//! strongly connected component is passed to a visitor as soon as it is complete, after all that it leads
//! to, and its edges are then dropped. So memory goes to positions, and hardly to moves.

use std::ops::Range;

use super::all_rolls::AllRolls;
use super::limit::{Limit, MAX_INDEXED_STATES};
use super::marks::Marks;
use super::memory;
use super::positions::Id;
use super::space::{Space, Step};
use super::transitions::{Edge, Transitions};
use crate::analysis::fingerprint::scramble;
use crate::{Outcome, Seat, Status};

/// A node on the path, and the edges that it has still to try.
type Visit = (u32, [Range<u32>; 2]);
type Walked<V> = Result<(), <V as Visitor>::Error>;

/// What a tool does with the graph. `positions` is how many have been found so far.
pub(crate) trait Visitor {
    type Error: From<Limit>;

    /// Whether the visitor has what it needs of a position, which is then not explored. `waiting` positions are not yet done.
    fn knows(&mut self, _id: Id, _space: &dyn Space, _waiting: usize) -> Result<bool, Self::Error> {
        Ok(false)
    }

    /// Called when a position is found to repeat, long before its component is complete. All of the `nodes` are in that.
    fn cycle(&mut self, nodes: &[Node], space: &dyn Space) -> Result<(), Self::Error>;

    fn end(&mut self, id: Id, outcome: &Outcome, positions: usize) -> Result<(), Self::Error>;

    fn component(&mut self, component: &Component<'_>, space: &dyn Space) -> Result<(), Self::Error>;

    /// Called now and then during the walk.
    fn progress(&mut self, positions: usize) -> Result<(), Self::Error> {
        Ok(memory::check(positions)?)
    }
}

/// A running game whose component is not yet complete.
pub(crate) struct Node {
    pub(crate) id: Id,
    pub(crate) mover: u32,
    pub(crate) choices: Range<u32>,
    /// Whether a back edge of the depth-first search leads to it. Every cycle passes through such a node.
    pub(crate) is_loop_head: bool,
    /// The lowest node on the stack that it is known to reach.
    low: u32,
    on_path: bool,
}

/// Positions that can all reach each other. Every edge stays inside, or leads to a position that is done.
pub(crate) struct Component<'a> {
    graph: &'a Graph,
    members: &'a [u32],
}

impl Component<'_> {
    /// Each position after those that it leads to, except by edges to loop heads.
    #[inline]
    pub(crate) fn nodes(&self) -> impl DoubleEndedIterator<Item = &Node> + ExactSizeIterator + Clone {
        self.members.iter().map(|&index| &self.graph.nodes[index as usize])
    }

    #[inline]
    pub(crate) fn node(&self, index: usize) -> &Node {
        &self.graph.nodes[self.members[index] as usize]
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.members.len()
    }

    /// Where a position that an edge leads to comes in [`nodes`](Self::nodes), unless it is outside.
    #[inline]
    pub(crate) fn index_of(&self, id: Id) -> Option<usize> {
        (!self.graph.is_done(id)).then(|| self.graph.places[id as usize] as usize)
    }

    #[inline]
    pub(crate) fn edges(&self, choice: u32) -> &[Edge] {
        self.graph.transitions.edges(choice)
    }

    /// The edges of all choices of all nodes.
    pub(crate) fn all_edges(&self) -> &[Edge] {
        let (nodes, transitions) = (&self.graph.nodes, &self.graph.transitions);
        let first = transitions.edge_range(&nodes[nodes.len() - self.len()].choices).start;
        &transitions.edges[first as usize..]
    }

    #[inline]
    pub(crate) fn points(&self, choice: u32, seat: Seat) -> f64 {
        self.graph.transitions.points(choice, seat)
    }

    /// Whether a choice adds to any seat's running total.
    pub(crate) fn scores(&self, choice: u32) -> bool {
        self.graph.transitions.scores(choice)
    }

    /// The choices of all nodes.
    pub(crate) fn all_choices(&self) -> Range<u32> {
        let nodes = &self.graph.nodes;
        nodes[nodes.len() - self.len()].choices.start..self.graph.transitions.len()
    }

    /// Whether a choice may stay in the component.
    pub(crate) fn may_stay(&self, choice: u32) -> bool {
        self.edges(choice).iter().any(|edge| self.index_of(edge.to).is_some())
    }

    pub(crate) fn is_cyclic(&self) -> bool {
        self.len() > 1 || self.node(0).is_loop_head
    }
}

/// Where one step can lead, and the points that it gives each seat on average.
pub(crate) struct Roots {
    pub(crate) edges: Vec<Edge>,
    pub(crate) points: Vec<f64>,
}

const UNSEEN: u32 = u32::MAX;
const EDGES_PER_REPORT: u64 = 1 << 16;

pub(crate) struct Graph {
    /// For each position: `UNSEEN`, its index in `nodes`, or at last its index in its component.
    places: Vec<u32>,
    /// One bit for each position whose component is complete. Unlike `places`, it fits in the cache.
    done: Marks,
    nodes: Vec<Node>,
    /// Indices of `nodes`, in the order in which the walk left them.
    left: Vec<u32>,
    pub(crate) transitions: Transitions,
    /// The visitor is told of the progress once this number of edges has been generated.
    next_report: u64,
    /// With a seed, the walk tries each position's edges from a random one on.
    pub(crate) seed: Option<u64>,
}

impl Graph {
    pub(crate) fn new(seats: usize, max_states: usize) -> Self {
        let transitions = Transitions::new(seats, max_states.min(MAX_INDEXED_STATES));
        Self {
            next_report: EDGES_PER_REPORT,
            seed: None,
            places: Vec::new(),
            done: Marks::default(),
            nodes: Vec::new(),
            left: Vec::new(),
            transitions,
        }
    }

    /// Lists where a step can lead, before or between walks.
    pub(crate) fn roots(&mut self, space: &mut dyn Space, step: Step) -> Result<Roots, Limit> {
        let (out, seats, mut edges) = (&mut self.transitions, space.seats(), Vec::new());
        let take_step = |dice: &mut AllRolls| {
            let mut totals = Vec::new();
            (space.step(step, dice, true, &mut |seat, total| totals.push((seat, total))), totals)
        };
        AllRolls::default().each(take_step, |(to, totals), chance| {
            totals.into_iter().for_each(|(seat, total)| out.add_points(0, seat, chance * total));
            edges.extend(to.map(|to| Edge { to, chance }));
        })?;
        out.push_action(&edges, space.len())?;
        let roots =
            Roots { edges: out.edges.clone(), points: (0..seats).map(|seat| out.points(0, seat)).collect() };
        out.truncate(0);
        Ok(roots)
    }

    /// Shows `visitor` every component that `roots` lead to.
    pub(crate) fn walk<V: Visitor>(
        &mut self,
        space: &mut dyn Space,
        roots: impl IntoIterator<Item = Id>,
        visitor: &mut V,
    ) -> Walked<V> {
        self.make_room(space.len());
        for root in roots {
            if !self.is_done(root) {
                self.walk_from(space, root, visitor)?;
            }
        }
        Ok(())
    }

    fn walk_from<V: Visitor>(&mut self, space: &mut dyn Space, root: Id, visitor: &mut V) -> Walked<V> {
        let mut path = Vec::from_iter(self.enter(space, root, visitor)?);
        while let Some((index, [edges, later])) = path.last_mut() {
            let index = *index as usize;
            let mut low = self.nodes[index].low;
            let mut unseen = None;
            for edge in &self.transitions.edges[edges.start as usize..edges.end as usize] {
                edges.start += 1;
                if self.is_done(edge.to) {
                    continue;
                }
                match self.places[edge.to as usize] {
                    UNSEEN => {
                        unseen = Some(edge.to);
                        break;
                    }
                    place => {
                        low = low.min(place);
                        let target = &mut self.nodes[place as usize];
                        target.is_loop_head |= target.on_path;
                        visitor.cycle(self.nodes.get(place as usize..=index).unwrap_or_default(), space)?;
                    }
                }
            }
            self.nodes[index].low = low;
            if let Some(to) = unseen {
                if let Some(entered) = self.enter(space, to, visitor)? {
                    path.push(entered);
                }
                continue;
            }
            if later.start < later.end {
                *edges = std::mem::take(later);
                continue;
            }

            path.pop();
            self.left.push(index as u32);
            self.nodes[index].on_path = false;
            match path.last() {
                Some(&(parent, _)) if (low as usize) < index => {
                    let parent = &mut self.nodes[parent as usize];
                    parent.low = parent.low.min(low);
                }
                _ => self.pop_component(index, space, visitor)?,
            }
        }
        Ok(())
    }

    /// Puts a running game on the stack, and returns its index there and its edges in two parts. Any other is done at once.
    #[inline(always)]
    fn enter<V: Visitor>(
        &mut self,
        space: &mut dyn Space,
        id: Id,
        visitor: &mut V,
    ) -> Result<Option<Visit>, V::Error> {
        if visitor.knows(id, space, self.nodes.len())? {
            self.set_done(id);
            return Ok(None);
        }
        let first_choice = self.transitions.len();
        let mover = match space.expand(id, &mut self.transitions)? {
            Status::ToMove(seat) => seat as u32,
            Status::Over(outcome) => {
                visitor.end(id, &outcome, space.len())?;
                self.set_done(id);
                return Ok(None);
            }
        };
        if space.len() > self.places.len() || self.transitions.generated > self.next_report {
            self.make_room(space.len());
            self.next_report = self.transitions.generated + EDGES_PER_REPORT;
            visitor.progress(space.len())?;
        }

        let (index, choices) = (self.nodes.len() as u32, first_choice..self.transitions.len());
        let edges = self.transitions.edge_range(&choices);
        self.nodes.push(Node { id, mover, choices, is_loop_head: false, low: index, on_path: true });
        self.places[id as usize] = index;
        let skipped = self
            .seed
            .map_or(0, |seed| scramble(scramble(seed ^ u64::from(id) << 20) | 1) % edges.len() as u64);
        let first = edges.start + skipped as u32;
        Ok(Some((index, [first..edges.end, edges.start..first])))
    }

    /// Shows the visitor the component that starts at this node, and drops it from the stack.
    #[inline]
    fn pop_component<V: Visitor>(&mut self, first: usize, space: &dyn Space, visitor: &mut V) -> Walked<V> {
        let earlier = self.left.len() - (self.nodes.len() - first);
        for (index, &member) in (0..).zip(&self.left[earlier..]) {
            self.places[self.nodes[member as usize].id as usize] = index;
        }
        visitor.component(&Component { graph: self, members: &self.left[earlier..] }, space)?;

        self.transitions.truncate(self.nodes[first].choices.start);
        self.left.truncate(earlier);
        for index in first..self.nodes.len() {
            self.set_done(self.nodes[index].id);
        }
        self.nodes.truncate(first);
        Ok(())
    }

    /// Grows the tables, a block at a time, to hold this many positions.
    fn make_room(&mut self, positions: usize) {
        self.places.resize(positions.next_multiple_of(if positions < 256 { 256 } else { 4096 }), UNSEEN);
    }

    /// The positions whose components are complete.
    pub(crate) fn into_done(self) -> Marks {
        self.done
    }

    #[inline]
    fn is_done(&self, id: Id) -> bool {
        self.done.has(id)
    }

    #[inline]
    fn set_done(&mut self, id: Id) {
        self.done.set(id);
    }
}
