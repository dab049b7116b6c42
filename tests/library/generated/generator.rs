//! Making a game from bytes, which come from proptest or a fuzzer. Zeros give the simplest game.

use std::ops::RangeInclusive;

use super::game::{Chance, Kind, Node, PARTS, Tabular, VALUES};

/// More than the largest game needs.
pub(crate) const BYTES: usize = 256;

/// What a generated game may have. Any may have chance, ties and partial shares.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Features {
    pub(crate) max_seats: usize,
    pub(crate) cycles: bool,
    /// Chances near 10⁻⁹, which multiply along a path.
    pub(crate) rare_exits: bool,
    /// Face-down cards, secret actions and simultaneous moves.
    pub(crate) secrets: bool,
    /// Shares that do not add up to 1.
    pub(crate) any_sum: bool,
}

impl Features {
    pub(crate) const ALL: Self =
        Self { max_seats: 4, cycles: true, rare_exits: true, secrets: true, any_sum: true };

    pub(crate) fn generate(self, bytes: &[u8]) -> Tabular {
        let mut source = Source(bytes.iter());
        let (seats, moves, ends) = (source.pick(1..=self.max_seats), source.pick(1..=6), source.pick(2..=4));
        let any_sum = self.any_sum && source.pick(0..=1) == 1;
        let mut nodes = Vec::new();
        for node in 0..moves {
            let kinds = [Kind::Open, Kind::DrawCard, Kind::Seal, Kind::Reveal, Kind::Simultaneous];
            let kind = kinds[source.pick(0..=if self.secrets { 4 } else { 0 })];
            let targets = if self.cycles { 0 } else { node + 1 }..=moves + ends - 1;
            let chances =
                (0..source.pick(1..=VALUES.into())).map(|_| self.chance(&mut source, &targets)).collect();
            nodes.push(Node::Move(source.pick(0..=seats - 1), kind, chances));
        }
        nodes.extend((0..ends).map(|_| Node::End(source.shares(seats, any_sum))));
        Tabular { seats, start: self.chance(&mut source, &(0..=(moves - 1).min(1))), nodes }
    }

    fn chance(self, source: &mut Source<'_>, targets: &RangeInclusive<usize>) -> Chance {
        // Counting down from the last node makes a zero end the game.
        let target =
            |source: &mut Source<'_>| targets.end() - source.pick(0..=targets.end() - targets.start());
        let mut nodes: Vec<_> = (0..source.pick(1..=3)).map(|_| target(source)).collect();
        match source.pick(0..=if self.rare_exits { 4 } else { 2 }) {
            0 => Chance::Roll(nodes),
            1 => Chance::Draw(nodes),
            2 => {
                // Only the first weight must be above 0.
                let weights = (0..nodes.len()).map(|index| source.pick(usize::from(index == 0)..=4) as u32);
                Chance::Weighted(weights.collect(), nodes)
            }
            _ => {
                // The earliest node is almost certain, so a way out of a cycle is rare.
                nodes.sort_unstable();
                let weights = (0..nodes.len())
                    .map(|index| if index == 0 { 1 << 30 } else { source.pick(1..=4) as u32 });
                Chance::Weighted(weights.collect(), nodes)
            }
        }
    }
}

struct Source<'a>(std::slice::Iter<'a, u8>);

impl Source<'_> {
    fn pick(&mut self, range: RangeInclusive<usize>) -> usize {
        *range.start() + self.0.next().map_or(0, |&byte| usize::from(byte) % range.clone().count())
    }

    fn shares(&mut self, seats: usize, any_sum: bool) -> Vec<u8> {
        if any_sum || seats == 1 {
            return (0..seats).map(|_| self.pick(0..=PARTS.into()) as u8).collect();
        }
        // A win, a tie or a partial share: one to four equal parts, each for any seat.
        let (mut shares, count) = (vec![0; seats], self.pick(1..=4));
        (0..count).for_each(|_| shares[self.pick(0..=seats - 1)] += PARTS / count as u8);
        shares
    }
}
