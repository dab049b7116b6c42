//! Winning soonest and losing latest, where best play has a sure result that is no draw.
//!
//! The *length* of such a position is the most actions that are still to come, whatever the dice do. Among choices that are
//! worth the same to everybody, a mover who is ahead takes the shortest, and any other the longest.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::values::{Values, beats};
use super::ways_in::WaysIn;
use crate::analysis::listing::graph::{Component, Node};
use crate::analysis::listing::marks::Marks;
use crate::analysis::listing::positions::Id;
use crate::analysis::listing::transitions::Edge;
use crate::{Outcome, Seat};

#[derive(Clone, Default)]
pub(super) struct Lengths {
    /// A bit for each position that has a length. Unlike the lengths, these fit in the cache.
    is_known: Marks,
    /// It may stop short, since a finished game's length is 0.
    lengths: Vec<u32>,
    /// Whether a seat is ahead if its payoff is above the mean, and not if it is above 0.
    by_mean: bool,
}

impl Lengths {
    /// Alone, or among partners, any share is better than none, and no score is a win.
    pub(super) fn new(has_rivals: bool, plays_for_scores: bool) -> Self {
        Self { by_mean: has_rivals || plays_for_scores, ..Self::default() }
    }

    fn is_ahead(&self, payoffs: &[f64], seat: Seat) -> bool {
        beats(
            payoffs[seat],
            if self.by_mean { payoffs.iter().sum::<f64>() / payoffs.len() as f64 } else { 0.0 },
        )
    }

    pub(super) fn add_ending(&mut self, id: Id, outcome: &Outcome) {
        if (0..outcome.payoffs().len()).any(|seat| self.is_ahead(outcome.payoffs(), seat)) {
            self.set(id, 0);
        }
    }

    pub(super) fn truncate(&mut self, len: usize) {
        self.is_known.truncate(len);
        self.lengths.truncate(len);
    }

    pub(super) fn set(&mut self, id: Id, length: u32) {
        self.is_known.set(id);
        let id = id as usize;
        if length > 0 {
            self.lengths.resize(self.lengths.len().max(id + 1), 0);
            self.lengths[id] = length;
        }
    }

    #[inline]
    pub(super) fn of(&self, id: Id) -> Option<u32> {
        self.is_known.has(id).then(|| self.lengths.get(id as usize).copied().unwrap_or(0))
    }

    /// The length with a step that has these edges, if they all lead to one sure result.
    #[inline]
    fn after(&self, edges: &[Edge], values: &Values) -> Option<u32> {
        let longer = |longest: u32, edge: &Edge| {
            let length = self.of(edge.to)?;
            let mut pairs = values.payoffs(edge.to).iter().zip(values.payoffs(edges[0].to));
            pairs.all(|(&a, &b)| !beats(a, b) && !beats(b, a)).then_some(longest.max(length + 1))
        };
        edges.iter().try_fold(0, longer)
    }

    #[inline]
    fn of_choice(&self, component: &Component<'_>, values: &Values, choice: u32) -> Option<u32> {
        self.after(component.edges(choice), values).filter(|_| !component.scores(choice))
    }

    /// Whether any choice leads to a sure result. If none does, as in most of a game with dice, there is nothing to do.
    #[inline]
    pub(super) fn may_matter(&self, component: &Component<'_>, values: &Values) -> bool {
        self.is_known.is_used()
            && component.all_choices().any(|choice| self.of_choice(component, values, choice).is_some())
    }

    /// The choice to take among those that are alike to `chosen`, and its length if it has one yet.
    pub(super) fn choose(
        &self,
        component: &Component<'_>,
        values: &Values,
        node: &Node,
        chosen: u32,
    ) -> (Option<u32>, u32) {
        let alike = node.choices.clone().filter(|&choice| values.are_alike(component, choice, chosen));
        let lengths = alike.map(|choice| (self.of_choice(component, values, choice), choice));
        let key = |&(length, _): &(Option<u32>, u32)| length.unwrap_or(u32::MAX);
        let choice = match self.is_ahead(values.payoffs(node.id), node.mover as Seat) {
            true => lengths.min_by_key(key).filter(|(length, _)| length.is_some()),
            false => lengths.min_by_key(|choice| Reverse(key(choice))),
        };
        choice.unwrap_or((None, chosen))
    }

    /// Finds the length of a position that cannot repeat, whose row is that of `chosen`, and gives the choice to take.
    pub(super) fn settle_one(&mut self, component: &Component<'_>, values: &Values, chosen: u32) -> u32 {
        let (length, choice) = self.choose(component, values, component.node(0), chosen);
        length.into_iter().for_each(|length| self.set(component.node(0).id, length));
        choice
    }

    /// Finds the lengths in a solved cycle, shortest first (retrograde analysis). It says whether it changed the policy.
    pub(super) fn settle(&mut self, component: &Component<'_>, values: &Values, policy: &mut [u32]) -> bool {
        let (ways_in, mut queue, mut has_changed) = (WaysIn::of(component), BinaryHeap::new(), false);
        let offer = |this: &Self, index: usize, chosen| {
            let (length, choice) = this.choose(component, values, component.node(index), chosen);
            length.map(|length| Reverse((length, choice, index)))
        };
        queue.extend((0..component.len()).filter_map(|index| offer(self, index, policy[index])));
        while let Some(Reverse((length, choice, index))) = queue.pop() {
            if self.of(component.node(index).id).is_none() {
                self.set(component.node(index).id, length);
                has_changed |= std::mem::replace(&mut policy[index], choice) != choice;
                let waiting =
                    ways_in.to(index).filter(|&(from, _)| self.of(component.node(from).id).is_none());
                queue.extend(waiting.filter_map(|(from, _)| offer(self, from, policy[from])));
            }
        }
        has_changed
    }
}
