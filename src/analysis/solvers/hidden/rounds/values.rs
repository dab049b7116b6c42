//! Strategies and their values, by sweeps over the positions. One sweep is enough unless a position can repeat.

use super::super::cursor::Kind;
use super::super::profile::Method;
use super::super::sequence_form::{ROOT, Strategy, require_constant_sum};
use super::listing::{Node, Round, Rounds};
use super::matrix::{Matrix, best_of, dot, highest};
use crate::analysis::floats::range_of;
use crate::analysis::listing::positions::Id;
use crate::analysis::listing::transitions::{Edge, Transitions};
use crate::analysis::{HiddenError, Limit};
use crate::{Outcome, Seat};

const MAX_SWEEPS: usize = 20_000;
/// The share of the payoffs' range within which a cycle's values count as settled.
const SETTLED: f64 = 1e-13;

/// What given strategies are worth in a position.
#[derive(Clone, Copy, Default)]
struct Worth {
    /// The two shares and any scores, summed over the play that has ended.
    values: [f64; 4],
    /// The chance of the play that has not.
    unended: f64,
    /// For each seat, a lower and an upper bound on the payoff of its best response.
    responses: [[f64; 2]; 2],
}

fn mean(edges: &[Edge], value: impl Fn(usize) -> f64) -> f64 {
    edges.iter().map(|edge| edge.chance * value(edge.to as usize)).sum()
}

impl Rounds<'_> {
    /// A seat's lowest and highest payoff.
    pub(super) fn payoff_range(&self, seat: Seat) -> [f64; 2] {
        range_of(self.endings().map(|outcome| outcome.payoffs()[seat]))
    }

    /// The strategy of a seat that has one. It is asked only where the seat's own play can lead, since it may fail elsewhere.
    pub(super) fn fixed_strategy(&mut self, seat: Seat) -> Result<Option<Strategy>, HiddenError> {
        let mut strategy = match self.cursor.kind(seat) {
            Kind::Solved => return Ok(None),
            Kind::Random => return Ok(Some(self.uniform(seat))),
            Kind::Fixed => vec![0.0; self.tree.form.seats[seat].sequences()],
        };
        strategy[ROOT as usize] = 1.0;
        let (mut stack, mut is_seen) = (self.starts.clone(), vec![false; self.nodes.len()]);
        self.renew_work();
        while let Some(Edge { to: id, .. }) = stack.pop() {
            let is_new = !std::mem::replace(&mut is_seen[id as usize], true);
            let Some(round) = self.round(id).filter(|_| is_new) else { continue };
            let own = if round.mover == seat { round.first } else { round.reply };
            let mut chances = vec![1.0];
            if (own as usize) < self.tree.sets.len() {
                let view = self.tree.sets.state(own).view;
                chances = self.cursor.chances(seat, view, self.legal(own)).ok_or(Limit::Strategy(seat))?;
                strategy[self.sequences(own)].copy_from_slice(&chances);
            }
            self.expand(id, round)?;
            let columns = self.legal(round.reply).len();
            for cell in 0..self.cells.len() as usize {
                if chances[if round.mover == seat { cell / columns } else { cell % columns }] > 0.0 {
                    stack.extend(
                        self.cells.edges(cell as u32).iter().filter(|edge| !is_seen[edge.to as usize]),
                    );
                }
            }
        }
        Ok(Some(strategy))
    }

    fn renew_work(&mut self) {
        self.cells = Transitions::new(2, self.limits.max_states);
    }

    /// Expands each running position in turn, and shows it to `update`, until that reports no change.
    fn sweep(&mut self, update: &mut dyn FnMut(&Self, usize, Round) -> bool) -> Result<(), HiddenError> {
        self.renew_work();
        for _ in 0..MAX_SWEEPS {
            let mut has_changed = false;
            for index in 0..self.order.len() {
                let id: Id = self.order[index];
                let round = self.round(id).expect("only running positions are in the order");
                // The listing stayed within the limits, so only many sweeps can pass them.
                self.expand(id, round).map_err(|_| HiddenError::Repeats)?;
                has_changed |= update(self, id as usize, round);
            }
            if !(has_changed && self.is_cyclic) {
                break;
            }
        }
        Ok(())
    }

    /// The round that was expanded last, by what each position is worth to its first mover.
    fn matrix(&self, round: Round, value: impl Fn(usize) -> f64) -> Matrix {
        let payoffs = (0..self.cells.len()).map(|cell| mean(self.cells.edges(cell), &value)).collect();
        Matrix { payoffs, columns: self.legal(round.reply).len() }
    }

    fn mixes<'s>(&self, round: Round, strategies: &'s [Strategy]) -> [&'s [f64]; 2] {
        [(round.mover, round.first), (1 - round.mover, round.reply)]
            .map(|(seat, set)| &strategies[seat][self.sequences(set)])
    }

    pub(super) fn require_constant_sum(&self) -> Result<(), HiddenError> {
        self.typical_ending()?;
        require_constant_sum(self.endings().map(|outcome| [0, 1].map(|seat| outcome.payoffs()[seat])))
            .map(drop)
    }

    /// An ending, once all are found to be valid and of one kind.
    fn typical_ending(&self) -> Result<Outcome, HiddenError> {
        let first = self.endings().next().ok_or(HiddenError::Repeats)?;
        let are_alike =
            self.endings().all(|outcome| outcome.suits(2) && outcome.scoring() == first.scoring());
        if are_alike { Ok(first.clone()) } else { Err(Limit::Outcome.into()) }
    }

    /// What the round that was expanded last is worth, given the worth of the positions that follow.
    fn worth(&self, round: Round, strategies: &[Strategy], worths: &[Worth]) -> Worth {
        let ([rows, columns], mut worth) = (self.mixes(round, strategies), Worth::default());
        let mut by_row = vec![[0.0; 2]; rows.len()];
        let mut by_column = vec![[0.0; 2]; columns.len()];
        let add = |sums: &mut [f64], chance: f64, terms: &[f64]| {
            sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += chance * term);
        };
        for (row, row_chance) in rows.iter().enumerate() {
            for (column, column_chance) in columns.iter().enumerate() {
                for edge in self.cells.edges((row * columns.len() + column) as u32) {
                    let (next, chance) =
                        (&worths[edge.to as usize], row_chance * column_chance * edge.chance);
                    add(&mut worth.values, chance, &next.values);
                    worth.unended += chance * next.unended;
                    add(&mut by_row[row], column_chance * edge.chance, &next.responses[round.mover]);
                    add(&mut by_column[column], row_chance * edge.chance, &next.responses[1 - round.mover]);
                }
            }
        }
        for (seat, actions) in [(round.mover, by_row), (1 - round.mover, by_column)] {
            let best =
                |bound: usize| actions.iter().map(|bounds| bounds[bound]).fold(f64::NEG_INFINITY, f64::max);
            worth.responses[seat] = [best(0), best(1)];
        }
        worth
    }
}

impl Method for Rounds<'_> {
    fn uniform(&self, seat: Seat) -> Strategy {
        self.tree.form.seats[seat].uniform()
    }

    fn play_best(&mut self, seats: &[Seat], strategies: &mut [Strategy]) -> Result<(), HiddenError> {
        let Some(&hero) = seats.first() else { return Ok(()) };
        self.typical_ending()?;
        if seats.len() == 2 {
            self.require_constant_sum()?;
        }
        let [low, high] = self.payoff_range(hero);
        let start = |node: &Node| match node {
            Node::Over(outcome) => outcome.payoffs()[hero],
            Node::Running(_) => low.midpoint(high),
        };
        let mut values = Vec::from_iter(self.nodes.iter().map(start));
        self.sweep(&mut |rounds, id, round| {
            let sign = if round.mover == hero { 1.0 } else { -1.0 };
            let matrix = rounds.matrix(round, |id| sign * values[id]);
            let [rows, columns] = match (seats.len(), rounds.mixes(round, strategies)) {
                (2, _) => matrix.equilibrium(),
                (_, [_, columns]) if round.mover == hero => {
                    [best_of(&matrix.row_values(columns)), columns.into()]
                }
                (_, [rows, _]) => [rows.into(), best_of(&matrix.column_values(rows))],
            };
            let value = sign * dot(&matrix.row_values(&columns), &rows);
            strategies[round.mover][rounds.sequences(round.first)].copy_from_slice(&rows);
            strategies[1 - round.mover][rounds.sequences(round.reply)].copy_from_slice(&columns);
            (std::mem::replace(&mut values[id], value) - value).abs() > SETTLED * (high - low)
        })
    }

    /// In a cycle, the bounds start from beyond the lowest and highest payoffs, since a draw need not lie between those.
    /// If they meet, endless play makes no difference.
    fn evaluate(&mut self, strategies: &[Strategy]) -> Result<(Outcome, Vec<f64>), HiddenError> {
        let widen = |[low, high]: [f64; 2]| [low - (high - low).max(1.0), high + (high - low).max(1.0)];
        let (typical, ranges) = (self.typical_ending()?, [0, 1].map(|seat| widen(self.payoff_range(seat))));
        let start = |node: &Node| match node {
            Node::Over(outcome) => Worth {
                values: std::array::from_fn(|index| outcome.values().get(index).copied().unwrap_or(0.0)),
                unended: 0.0,
                responses: [0, 1].map(|seat| [outcome.payoffs()[seat]; 2]),
            },
            Node::Running(_) => Worth { values: [0.0; 4], unended: 1.0, responses: ranges },
        };
        let doubt = |worth: &Worth| {
            let width = |[low, high]: [f64; 2]| high - low;
            let gap = |seat: Seat| width(worth.responses[seat]) / width(ranges[seat]);
            highest(&[worth.unended, gap(0), gap(1)])
        };
        let mut worths = Vec::from_iter(self.nodes.iter().map(start));
        self.sweep(&mut |rounds, id, round| {
            let (old, new) = (worths[id], rounds.worth(round, strategies, &worths));
            worths[id] = new;
            let moved = old.responses.as_flattened().iter().zip(new.responses.as_flattened());
            doubt(&new) > SETTLED
                && (old.unended != new.unended || moved.into_iter().any(|(old, new)| old != new))
        })?;
        if mean(&self.starts, |id| doubt(&worths[id])) > 1e3 * SETTLED {
            return Err(HiddenError::Repeats);
        }
        let values = [0, 1, 2, 3].map(|column| mean(&self.starts, |id| worths[id].values[column]));
        let scores = typical.scores().map(|_| &values[2..]);
        let responses = [0, 1].map(|seat| mean(&self.starts, |id| worths[id].responses[seat][1]));
        Ok((Outcome::from_parts(&values[..2], scores, typical.plays_for_scores()), responses.into()))
    }
}
