//! Naive answers for a generated game, read from its table and computed in exact arithmetic.

use std::collections::{BTreeMap, BTreeSet};

use num_rational::BigRational as Exact;
use num_traits::{One, ToPrimitive, Zero};
use tabletop::{Game, Seat, Status};

use super::game::{Chance, Node, PARTS, State, Tabular, VALUES};

fn ratio(top: u32, bottom: u32) -> Exact {
    Exact::new(top.into(), bottom.into())
}

pub(super) fn to_float(value: &Exact) -> f64 {
    value.to_f64().unwrap()
}

fn nodes(chance: &Chance) -> Vec<(usize, Exact)> {
    let (weights, nodes) = match chance {
        Chance::Roll(nodes) | Chance::Draw(nodes) => (vec![1; nodes.len()], nodes),
        Chance::Weighted(weights, nodes) => (weights.clone(), nodes),
    };
    let possible = nodes.iter().zip(&weights).filter(|(_, weight)| **weight > 0);
    possible.map(|(&node, &weight)| (node, ratio(weight, weights.iter().sum()))).collect()
}

fn merged<K: Ord>(parts: impl IntoIterator<Item = (K, Exact)>) -> BTreeMap<K, Exact> {
    let mut sums = BTreeMap::new();
    parts.into_iter().for_each(|(key, part)| *sums.entry(key).or_insert_with(Exact::zero) += part);
    sums
}

pub(super) fn starts(game: &Tabular) -> BTreeMap<State, Exact> {
    let start = |(node, chance)| {
        let mut state = State::default();
        state.node = node;
        (state, chance)
    };
    merged(nodes(&game.start).into_iter().map(start))
}

pub(super) fn successors(game: &Tabular, state: &State, action: u8) -> BTreeMap<State, Exact> {
    let (mut next, mut all) = (state.clone(), Vec::new());
    let (drawer, chance) = game.before_chance(&mut next, action);
    let cards = if drawer.is_some() { VALUES } else { 1 };
    for (node, chance) in chance.map_or(vec![(state.node, Exact::one())], nodes) {
        for card in 0..cards {
            next.node = node;
            drawer.into_iter().for_each(|seat| next.cards[seat] = card);
            all.push((next.clone(), &chance * ratio(1, cards.into())));
        }
    }
    merged(all)
}

/// The chance of each next position, by its index in a `Graph`.
type Row = BTreeMap<usize, Exact>;

/// Every position that can occur, when the `random` seats pick evenly among their actions.
pub(super) struct Graph {
    pub(super) states: Vec<State>,
    start: Row,
    movers: Vec<Option<Seat>>,
    /// For each position, a row for each choice. A random seat has one choice.
    choices: Vec<Vec<Row>>,
    /// For each position, the shares that ending there pays.
    payoffs: Vec<Vec<Exact>>,
}

impl Graph {
    pub(super) fn of(game: &Tabular, random: &[Seat]) -> Self {
        let mut graph =
            Self { states: vec![], start: Row::new(), movers: vec![], choices: vec![], payoffs: vec![] };
        graph.start = graph.row(starts(game));
        while let Some(state) = graph.states.get(graph.choices.len()).cloned() {
            let (actions, parts) = match &game.nodes[state.node] {
                Node::Move(_, _, chances) => (chances.len() as u8, vec![0; game.seats]),
                Node::End(parts) => (0, parts.clone()),
            };
            let mover = match game.status(&state) {
                Status::ToMove(seat) => Some(seat),
                Status::Over(_) => None,
            };
            let mut rows: Vec<_> =
                (0..actions).map(|action| graph.row(successors(game, &state, action))).collect();
            if mover.is_some_and(|seat| random.contains(&seat)) {
                rows = vec![merged(
                    rows.into_iter().flatten().map(|(to, chance)| (to, chance * ratio(1, actions.into()))),
                )];
            }
            graph.movers.push(mover);
            graph.choices.push(rows);
            graph.payoffs.push(parts.into_iter().map(|parts| ratio(parts.into(), PARTS.into())).collect());
        }
        graph
    }

    fn row(&mut self, chances: BTreeMap<State, Exact>) -> Row {
        let mut index = |state: State| {
            self.states.iter().position(|known| *known == state).unwrap_or_else(|| {
                self.states.push(state);
                self.states.len() - 1
            })
        };
        chances.into_iter().map(|(state, chance)| (index(state), chance)).collect()
    }

    /// The most actions in a game, or `None` if a position can repeat.
    pub(super) fn longest(&self) -> Option<u64> {
        let mut running: BTreeSet<_> = self.start.keys().copied().collect();
        (0..=self.states.len() as u64).find(|_| {
            running =
                running.iter().flat_map(|&from| &self.choices[from]).flat_map(Row::keys).copied().collect();
            running.is_empty()
        })
    }

    /// Tries every way to fix a choice in each position, for one that leaves a position with no path to an end.
    pub(super) fn can_stall(&self) -> bool {
        let count: usize = self.choices.iter().map(|rows| rows.len().max(1)).product();
        (0..count).any(|mut number| {
            let mut pick = |rows: &Vec<Row>| {
                let choice = number % rows.len().max(1);
                number /= rows.len().max(1);
                choice
            };
            let policy: Vec<_> = self.choices.iter().map(&mut pick).collect();
            self.can_end(&policy).contains(&false)
        })
    }

    /// Whether each position has a path to an end under a policy.
    fn can_end(&self, policy: &[usize]) -> Vec<bool> {
        let mut ends: Vec<_> = self.movers.iter().map(Option::is_none).collect();
        for from in (0..ends.len()).cycle().take(ends.len() * ends.len()) {
            ends[from] = ends[from] || self.choices[from][policy[from]].keys().any(|&to| ends[to]);
        }
        ends
    }

    /// The policy in which each position with several choices takes the one that `choose` gives.
    pub(super) fn policy(&self, choose: impl Fn(&State) -> usize) -> Vec<usize> {
        self.states
            .iter()
            .zip(&self.choices)
            .map(|(state, rows)| if rows.len() > 1 { choose(state) } else { 0 })
            .collect()
    }

    /// The most that a seat gets at the start by any way to change its own choices in a policy.
    pub(super) fn best_response(&self, policy: &[usize], seat: Seat) -> f64 {
        let mut policies = vec![policy.to_vec()];
        for own in (0..policy.len()).filter(|&position| self.movers[position] == Some(seat)) {
            let changed = |old: &Vec<usize>, choice| [&old[..own], &[choice], &old[own + 1..]].concat();
            policies = (0..self.choices[own].len())
                .flat_map(|choice| policies.iter().map(move |old| changed(old, choice)))
                .collect();
        }
        policies.iter().map(|policy| self.at_start(&self.evaluate(policy), seat)).fold(0.0, f64::max)
    }

    /// Every seat's share in every position under a policy, and then the chance of endless play, by Gauss-Jordan elimination.
    pub(super) fn evaluate(&self, policy: &[usize]) -> Vec<Vec<Exact>> {
        let mut rows: Vec<_> = self
            .choices
            .iter()
            .zip(policy)
            .map(|(rows, &choice)| rows.get(choice).cloned().unwrap_or_default())
            .collect();
        let mut values = self.payoffs.clone();
        for ((row, values), can_end) in rows.iter_mut().zip(&mut values).zip(self.can_end(policy)) {
            if !can_end {
                let seats = values.len() as u32;
                values.fill(ratio((seats > 1).into(), seats));
                row.clear();
            }
            values.push(ratio((!can_end).into(), 1));
        }
        for pivot in (0..rows.len()).rev() {
            let leaves = Exact::one() - rows[pivot].remove(&pivot).unwrap_or_else(Exact::zero);
            rows[pivot].values_mut().chain(&mut values[pivot]).for_each(|number| *number /= &leaves);
            let (pivot_row, pivot_values) = (rows[pivot].clone(), values[pivot].clone());
            for (row, values) in rows.iter_mut().zip(&mut values) {
                let Some(weight) = row.remove(&pivot) else { continue };
                for (&to, chance) in &pivot_row {
                    *row.entry(to).or_insert_with(Exact::zero) += &weight * chance;
                }
                values.iter_mut().zip(&pivot_values).for_each(|(value, part)| *value += &weight * part);
            }
        }
        values
    }

    /// Every seat's share in every position under best play, by policy iteration.
    ///
    /// Without cycles every position takes its first best choice. With them one seat at a time
    /// takes its strict gains, which ends if there is one such seat or the sum is constant.
    pub(super) fn solve(&self) -> Vec<Vec<Exact>> {
        let (mut policy, is_acyclic) = (vec![0; self.states.len()], self.longest().is_some());
        loop {
            let values = self.evaluate(&policy);
            let improved = |only: Option<Seat>| -> Vec<usize> {
                let choose = |position: usize| {
                    let Some(mover) =
                        self.movers[position].filter(|&mover| only.is_none_or(|seat| seat == mover))
                    else {
                        return policy[position];
                    };
                    let value = |choice: usize| mean(&self.choices[position][choice], &values, mover);
                    let first = if only.is_some() { policy[position] } else { 0 };
                    (0..self.choices[position].len())
                        .fold(first, |best, other| if value(other) > value(best) { other } else { best })
                };
                (0..policy.len()).map(choose).collect()
            };
            let seats = (0..self.payoffs[0].len()).map(|seat| (!is_acyclic).then_some(seat));
            match seats.map(improved).find(|next| *next != policy) {
                Some(next) => policy = next,
                None => return values,
            }
        }
    }

    pub(super) fn at_start(&self, values: &[Vec<Exact>], seat: Seat) -> f64 {
        to_float(&mean(&self.start, values, seat))
    }
}

fn mean(row: &Row, values: &[Vec<Exact>], seat: Seat) -> Exact {
    row.iter().map(|(&to, chance)| chance * &values[to][seat]).sum()
}
