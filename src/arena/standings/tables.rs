//! Who played at each table, and what each got.

use std::hash::BuildHasher;
use std::ops::Range;

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::teams::Teams;

/// One player's part in a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Place {
    /// The first player of its team.
    team: u16,
    player: u16,
    payoff_bits: u64,
}

impl Place {
    /// The place of a player without partners.
    pub(super) fn alone(player: usize, payoff: f64) -> Self {
        Self { team: player as u16, player: player as u16, payoff_bits: payoff.to_bits() }
    }

    pub(super) fn player(self) -> usize {
        self.player.into()
    }

    pub(super) fn payoff(self) -> f64 {
        f64::from_bits(self.payoff_bits)
    }

    pub(super) fn is_with(self, other: Self) -> bool {
        self.team == other.team
    }
}

/// The teams of a table that [`Tables`] gave.
pub(super) fn teams(table: &[Place]) -> impl Iterator<Item = &[Place]> {
    table.chunk_by(|a, b| a.is_with(*b))
}

/// The number of games that had each result. Seats are forgotten, so that few results differ.
#[derive(Default)]
pub(super) struct Tables {
    /// One list for all the results. A box for each would outlive its game, and scatter a host's heap.
    places: Vec<Place>,
    /// Each result's places and games, under its hash or else the next number that was free.
    results: FxHashMap<u64, (Range<usize>, u64)>,
}

impl Tables {
    pub(super) fn add(&mut self, seating: &[usize], payoffs: &[f64], teams: &Teams) {
        let place = |seat: usize| {
            let partners = (0..seating.len()).filter(|&other| teams.are_together(seat, other));
            let team = partners.map(|other| seating[other]).min().unwrap_or(0) as u16;
            Place { team, ..Place::alone(seating[seat], payoffs[seat]) }
        };
        let mut table: Vec<_> = (0..seating.len()).map(place).collect();
        table.sort_unstable();
        self.count(&table, 1);
    }

    fn count(&mut self, table: &[Place], games: u64) {
        let (Self { places, results }, mut key) = (self, FxBuildHasher.hash_one(table));
        while results.get(&key).is_some_and(|(range, _)| places[range.clone()] != *table) {
            key = key.wrapping_add(1);
        }
        let new = || {
            places.extend(table);
            (places.len() - table.len()..places.len(), 0)
        };
        results.entry(key).or_insert_with(new).1 += games;
    }

    /// Each different result, with its number of games.
    pub(super) fn iter(&self) -> impl Iterator<Item = (&[Place], u64)> + Clone {
        self.results.values().map(|(range, games)| (&self.places[range.clone()], *games))
    }

    /// The same without the tables at which a player partners itself.
    pub(super) fn without_own(&self) -> Self {
        let is_mixed = |table: &[Place]| table.windows(2).all(|pair| pair[0].player != pair[1].player);
        let mut mixed = Self::default();
        self.iter().filter(|(table, _)| is_mixed(table)).for_each(|(table, games)| mixed.count(table, games));
        mixed
    }

    /// The most teams in a game.
    pub(super) fn most_teams(&self) -> usize {
        self.iter().map(|(table, _)| teams(table).count()).max().unwrap_or(0)
    }

    /// The players who have played, in groups whose results can be compared because a chain of games links them.
    ///
    /// Where nobody has rivals, a result means the same at any table, and there is one group.
    pub(super) fn groups(&self, players: usize) -> Vec<Vec<usize>> {
        let (mut group_of, has_rivals) = (vec![None; players], self.most_teams() > 1);
        for (table, _) in self.iter() {
            let first = table.first().map_or(0, |place| place.player());
            let group = group_of[first].unwrap_or(if has_rivals { first } else { 0 });
            for place in table {
                if let Some(old) = group_of[place.player()].replace(group).filter(|&old| old != group) {
                    let members = group_of.iter_mut().filter(|other| **other == Some(old));
                    members.for_each(|other| *other = Some(group));
                }
            }
        }
        let mut groups = vec![Vec::new(); players];
        (0..players)
            .for_each(|player| group_of[player].into_iter().for_each(|group| groups[group].push(player)));
        groups.retain(|group| !group.is_empty());
        groups.sort();
        groups
    }
}
