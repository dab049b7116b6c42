//! A component's edges, backwards.

use crate::analysis::listing::graph::Component;

/// For each node of a component, the choices that may lead to it. Nodes are named by their index in the component.
pub(super) struct WaysIn {
    /// Node `n` has the ways from `bounds[n]` to `bounds[n + 1]`.
    bounds: Vec<u32>,
    /// A node and one of its choices, once for each edge of that choice.
    ways: Vec<(u32, u32)>,
}

impl WaysIn {
    pub(super) fn of(component: &Component<'_>) -> Self {
        let mut bounds = vec![0; component.len() + 1];
        component
            .all_edges()
            .iter()
            .filter_map(|edge| component.index_of(edge.to))
            .for_each(|to| bounds[to] += 1);
        (0..component.len()).for_each(|node| bounds[node + 1] += bounds[node]);
        let mut ways = vec![(0, 0); bounds[component.len()] as usize];
        for (from, node) in (0..).zip(component.nodes()) {
            for choice in node.choices.clone() {
                for to in component.edges(choice).iter().filter_map(|edge| component.index_of(edge.to)) {
                    bounds[to] -= 1;
                    ways[bounds[to] as usize] = (from, choice);
                }
            }
        }
        Self { bounds, ways }
    }

    pub(super) fn to(&self, node: usize) -> impl Iterator<Item = (usize, u32)> {
        let ways = &self.ways[self.bounds[node] as usize..self.bounds[node + 1] as usize];
        ways.iter().map(|&(from, choice)| (from as usize, choice))
    }
}
