//! The walk over a game's positions that the solver and the termination check share.
//!
//! It is Tarjan's algorithm, without recursion, run while the graph is being discovered. Each
//! strongly connected component is passed to a visitor as soon as it is complete, after all that it leads
//! to, and its edges are then dropped. So memory goes to positions, and hardly to moves.

use std::ops::Range;

use super::all_rolls::{AllRolls, MAX_ROLLS, MAX_WAYS};
use super::positions::{Id, Positions};
use crate::dice::Seeded;
use crate::{Game, Seat, Status};

/// How many positions the solver and the termination check list, unless told otherwise.
pub const MAX_STATES: usize = 4_000_000;

/// Why a game's positions could not all be listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Limit {
    /// There are more than this many.
    #[error("the game has more than {0} states")]
    States(usize),
    /// The states have too many moves and rolls between them, for the number of states allowed.
    #[error("the game has too many moves and rolls for a limit of {0} states")]
    Moves(usize),
    /// One step does not stop rolling, as when ties are rolled again.
    #[error("one step can take more than {MAX_ROLLS} rolls")]
    Rolls,
    /// One step has too many sequences of rolls.
    #[error("the dice of one step can fall in more than {MAX_WAYS} ways")]
    Ways,
    /// The rules broke the contract of [`Game`].
    #[error("the rules are broken: a running game has no real seat to move, or no legal action")]
    Rules,
}

/// Which of the legal actions to follow.
pub(super) enum Follow {
    /// Each, as a choice of its own.
    Each,
    /// All, as a single choice that picks among them at random.
    Random,
    Only(usize),
}

/// What a tool does with the graph.
pub(super) trait Visitor<G: Game> {
    type Error: From<Limit>;

    fn follow(&mut self, _: &G::State, _: Seat, _: &[G::Action]) -> Result<Follow, Self::Error> {
        Ok(Follow::Each)
    }

    /// Called when a position is found to repeat, long before its component is complete.
    fn cycle(&mut self) -> Result<(), Self::Error> {
        Ok(())
    }

    fn component(
        &mut self,
        component: &Component<'_>,
        positions: &Positions<G::State>,
    ) -> Result<(), Self::Error>;
}

#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub(super) to: Id,
    pub(super) chance: f64,
}

/// A position whose component is not yet complete.
pub(super) struct Node {
    pub(super) id: Id,
    /// Meaningless in a finished game, which has no choices.
    pub(super) mover: u32,
    /// Its choices, as indices into `Stack::bounds`.
    pub(super) choices: Range<u32>,
    /// Whether a back edge of the depth-first search leads to it. Every cycle passes through such a node.
    pub(super) is_loop_head: bool,
    /// The lowest node on the stack that it is known to reach.
    low: u32,
    on_path: bool,
}

struct Stack {
    nodes: Vec<Node>,
    /// Indices of `nodes`, in the order in which the walk left them.
    left: Vec<u32>,
    /// Choice `c` has the edges from `bounds[c]` to `bounds[c + 1]`.
    bounds: Vec<u32>,
    edges: Vec<Edge>,
}

/// Positions that can all reach each other. Every edge stays inside, or leads to an earlier component.
pub(super) struct Component<'a> {
    stack: &'a Stack,
    members: &'a [u32],
}

impl Component<'_> {
    /// Each position after those that it leads to, except by edges to loop heads.
    #[inline]
    pub(super) fn nodes(&self) -> impl DoubleEndedIterator<Item = &Node> + Clone {
        self.members.iter().map(|&index| &self.stack.nodes[index as usize])
    }

    #[inline]
    pub(super) fn edges(&self, choice: u32) -> &[Edge] {
        let bounds = &self.stack.bounds[choice as usize..];
        &self.stack.edges[bounds[0] as usize..bounds[1] as usize]
    }

    pub(super) fn is_cyclic(&self) -> bool {
        self.members.len() > 1 || self.nodes().any(|node| node.is_loop_head)
    }
}

const UNSEEN: u32 = u32::MAX;

pub(super) struct Graph<'g, G: Game> {
    game: &'g G,
    pub(super) positions: Positions<G::State>,
    /// For each position, `UNSEEN` or the index that it was given on the stack.
    places: Vec<u32>,
    /// One bit for each position whose component is complete. Unlike `places`, it fits in the cache.
    done: Vec<u64>,
    stack: Stack,
    all_rolls: AllRolls,
    legal: Vec<G::Action>,
    max_states: usize,
    /// How many more edges may be generated.
    edges_left: u64,
}

impl<'g, G: Game> Graph<'g, G> {
    pub(super) fn new(game: &'g G, max_states: usize) -> Self {
        // Indices are 32 bits wide, and the stack may hold eight edges a state.
        let max_states = max_states.min(500_000_000);
        Self {
            game,
            positions: Positions::new(),
            places: Vec::new(),
            done: Vec::new(),
            stack: Stack { nodes: Vec::new(), left: Vec::new(), bounds: vec![0], edges: Vec::new() },
            all_rolls: AllRolls::default(),
            legal: Vec::new(),
            max_states,
            edges_left: 32 * max_states.max(MAX_WAYS) as u64,
        }
    }

    /// Every position that the game can start in.
    pub(super) fn starts(&mut self) -> Result<Vec<Edge>, Limit> {
        let game = self.game;
        self.outcomes(&game.initial_state(&mut Seeded::new(0)), |state, dice| {
            *state = game.initial_state(dice)
        })
    }

    /// Every position that `rule` can make of `from`, with its chance.
    pub(super) fn outcomes(
        &mut self,
        from: &G::State,
        rule: impl FnMut(&mut G::State, &mut AllRolls),
    ) -> Result<Vec<Edge>, Limit> {
        let first = self.stack.edges.len();
        self.push_edges(1.0, from, rule)?;
        Ok(self.stack.edges.split_off(first))
    }

    /// Shows `visitor` every component that `roots` lead to.
    pub(super) fn walk<V: Visitor<G>>(&mut self, roots: &[Edge], visitor: &mut V) -> Result<(), V::Error> {
        for root in roots {
            if self.places[root.to as usize] == UNSEEN {
                self.walk_from(root.to, visitor)?;
            }
        }
        Ok(())
    }

    fn walk_from<V: Visitor<G>>(&mut self, root: Id, visitor: &mut V) -> Result<(), V::Error> {
        let mut path = vec![self.enter(root, visitor)?];
        'path: while let Some((index, edges)) = path.last_mut() {
            let index = *index as usize;
            for edge in edges {
                let to = self.stack.edges[edge as usize].to;
                if self.done.get(to as usize / 64).is_some_and(|word| word >> (to % 64) & 1 == 1) {
                    continue;
                }
                match self.places[to as usize] {
                    UNSEEN => {
                        path.push(self.enter(to, visitor)?);
                        continue 'path;
                    }
                    place => {
                        let nodes = &mut self.stack.nodes;
                        nodes[index].low = nodes[index].low.min(place);
                        let target = &mut nodes[place as usize];
                        target.is_loop_head |= target.on_path;
                        visitor.cycle()?;
                    }
                }
            }

            path.pop();
            self.stack.left.push(index as u32);
            self.stack.nodes[index].on_path = false;
            let low = self.stack.nodes[index].low;
            match path.last() {
                Some(&(parent, _)) if (low as usize) < index => {
                    let parent = &mut self.stack.nodes[parent as usize];
                    parent.low = parent.low.min(low);
                }
                _ => self.pop_component(index, visitor)?,
            }
        }
        Ok(())
    }

    /// Puts a position on the stack, and returns its index there and its edges.
    #[inline]
    fn enter<V: Visitor<G>>(&mut self, id: Id, visitor: &mut V) -> Result<(u32, Range<u32>), V::Error> {
        let (game, state) = (self.game, self.positions.state(id).clone());
        let (first_choice, first_edge) = (self.stack.bounds.len() as u32 - 1, self.stack.edges.len() as u32);
        let mut mover = 0;
        if let Status::ToMove(seat) = game.status(&state) {
            mover = seat as u32;
            self.legal.clear();
            game.legal_actions(&state, &mut self.legal);
            if seat >= game.seats() || self.legal.is_empty() {
                return Err(Limit::Rules.into());
            }
            let (actions, in_choice) = match visitor.follow(&state, seat, &self.legal)? {
                Follow::Each => (0..self.legal.len(), 1),
                Follow::Random => (0..self.legal.len(), self.legal.len()),
                Follow::Only(index) => (index..index + 1, 1),
            };
            for index in actions {
                let action = self.legal[index].clone();
                self.push_edges(1.0 / in_choice as f64, &state, |next, dice| {
                    game.apply(next, action.clone(), dice)
                })?;
                if in_choice == 1 || index + 1 == in_choice {
                    self.stack.bounds.push(self.stack.edges.len() as u32);
                }
            }
        }

        let index = self.stack.nodes.len() as u32;
        let choices = first_choice..self.stack.bounds.len() as u32 - 1;
        self.stack.nodes.push(Node { id, mover, choices, is_loop_head: false, low: index, on_path: true });
        self.places[id as usize] = index;
        Ok((index, first_edge..self.stack.edges.len() as u32))
    }

    #[inline]
    fn push_edges(
        &mut self,
        weight: f64,
        from: &G::State,
        rule: impl FnMut(&mut G::State, &mut AllRolls),
    ) -> Result<(), Limit> {
        let Self { all_rolls, positions, places, stack: Stack { edges, .. }, max_states, .. } = self;
        let first = edges.len();
        all_rolls.each(from, rule, |state, chance| {
            let to = positions.add(state);
            if to as usize == places.len() {
                if places.len() == *max_states {
                    return Err(Limit::States(*max_states));
                }
                places.push(UNSEEN);
            }
            edges.push(Edge { to, chance: weight * chance });
            Ok(())
        })?;

        let found = edges.len() - first;
        if found > 16 {
            merge_parallel_edges(edges, first);
        }
        self.edges_left = self.edges_left.saturating_sub(found as u64);
        if self.edges_left == 0 || edges.len() > 8 * MAX_WAYS.max(*max_states) {
            return Err(Limit::Moves(*max_states));
        }
        Ok(())
    }

    /// Shows the visitor the component that starts at this node, and drops it from the stack.
    #[inline]
    fn pop_component<V: Visitor<G>>(&mut self, first: usize, visitor: &mut V) -> Result<(), V::Error> {
        let stack = &mut self.stack;
        let earlier = stack.left.len() - (stack.nodes.len() - first);
        visitor.component(&Component { stack, members: &stack.left[earlier..] }, &self.positions)?;

        let first_choice = stack.nodes[first].choices.start as usize;
        stack.edges.truncate(stack.bounds[first_choice] as usize);
        stack.bounds.truncate(first_choice + 1);
        stack.left.truncate(earlier);
        self.done.resize(self.places.len().div_ceil(64), 0);
        for node in stack.nodes.drain(first..) {
            self.done[node.id as usize / 64] |= 1 << (node.id % 64);
        }
        Ok(())
    }
}

/// Joins the edges from `first` on that lead to the same position, as the throws of several dice do.
fn merge_parallel_edges(edges: &mut Vec<Edge>, first: usize) {
    let mut tail = edges.split_off(first);
    tail.sort_by_key(|edge| edge.to);
    let merged =
        |twins: &[Edge]| Edge { to: twins[0].to, chance: twins.iter().map(|edge| edge.chance).sum() };
    edges.extend(tail.chunk_by(|a, b| a.to == b.to).map(merged));
}
