//! Whether the players can stay in a component for ever.

use super::graph::{Component, Node};
use super::positions::Id;

/// Marks the positions from which the players can stay in their component whatever the dice do.
#[derive(Default)]
pub(crate) struct Traps(pub(crate) Vec<bool>);

impl Traps {
    /// Marks the traps of a component, and says whether it has any.
    ///
    /// It marks every position, and then unmarks each whose every choice may lead to an unmarked one.
    pub(crate) fn find(&mut self, component: &Component<'_>, positions: usize) -> bool {
        let marks = &mut self.0;
        marks.resize(positions, false);
        component.nodes().for_each(|node| marks[node.id as usize] = true);
        let mut left = component.len();
        let mut clear = |node: &Node| {
            let stays = |choice| component.edges(choice).iter().all(|edge| marks[edge.to as usize]);
            let escapes = marks[node.id as usize] && !node.choices.clone().any(stays);
            marks[node.id as usize] &= !escapes;
            usize::from(escapes)
        };
        // Sweeping both ways carries an unmarking along a chain in either direction.
        for forwards in [true, false].into_iter().cycle() {
            let nodes = component.nodes();
            let cleared: usize =
                if forwards { nodes.map(&mut clear).sum() } else { nodes.rev().map(&mut clear).sum() };
            left -= cleared;
            if cleared == 0 || left == 0 {
                break;
            }
        }
        left > 0
    }

    pub(crate) fn contains(&self, id: Id) -> bool {
        self.0.get(id as usize) == Some(&true)
    }
}
