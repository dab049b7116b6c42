//! Gathering the statistics as one thread plays its games.

use super::actions::Counts;
use super::hash::hash;
use super::{ActionCount, Lengths, Measure, Stats};
use crate::analysis::Share;
use crate::analysis::simulation::tally::{Choice, Shares, Tally};
use crate::entry::ForStats;
use crate::teams::Teams;
use crate::{Entry, Game, Outcome, PlayError, Playable};

pub(crate) struct Collector<'a, G: Game> {
    hooks: &'a ForStats<G>,
    totals: Totals,
    /// It is used only if the entry names no kinds of action.
    actions: Counts<G::Action>,
    /// The slots of the kinds that are legal in the current step.
    legal_kinds: Vec<usize>,
    /// What each counter has reached in the current game.
    counts: Vec<u32>,
    /// The state before the step under way, if there are counters.
    before: Option<G::State>,
}

/// The statistics that do not depend on the game's type, so that their code is compiled once.
struct Totals {
    teams: Teams,
    players: Shares,
    seats: Shares,
    length: Lengths,
    ties: Share,
    kinds: Counts<Kind>,
    measures: Vec<Measure>,
}

/// The name of a kind of action. Equal names are usually at one address, which is quick to compare.
#[derive(Clone, Copy)]
struct Kind(&'static str);

impl PartialEq for Kind {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0) || self.0 == other.0
    }
}

impl Kind {
    /// A hash of the name that reads only its length and three bytes.
    #[inline(always)]
    fn hash(self) -> u64 {
        let bytes = self.0.as_bytes();
        let byte = |index: usize| bytes.get(index).copied().unwrap_or(0);
        hash(&[bytes.len() as u8, byte(0), byte(bytes.len() / 2), byte(bytes.len().wrapping_sub(1))])
    }
}

impl<'a, G: Playable> Collector<'a, G> {
    pub(crate) fn new(entry: &'a Entry<G>, game: &G) -> Self {
        let (hooks @ ForStats { measures, counters, .. }, seats) = (&entry.stats, game.seats());
        let names = &mut measures.iter().map(|(name, _)| name).chain(counters.iter().map(|(name, _)| name));
        let (totals, counts) = (Totals::new(seats, Teams::of(game), names), vec![0; counters.len()]);
        Self { hooks, totals, actions: Counts::new(seats), legal_kinds: Vec::new(), counts, before: None }
    }

    /// Counts each kind once, however many of the legal actions are of it.
    #[inline(always)]
    fn count_kinds(
        &mut self,
        player: usize,
        kind_of: impl Fn(&G::Action) -> Kind,
        legal: &[G::Action],
        chosen: &G::Action,
    ) {
        let chosen = kind_of(chosen);
        let slot = self.totals.kinds.slot(&chosen, chosen.hash());
        self.totals.kinds.count_legal(player, slot, 1);
        self.totals.kinds.count_chosen(player, slot, 1);
        self.legal_kinds.clear();
        self.legal_kinds.push(slot);
        // Neighbours are often of one kind, which then needs no lookup.
        let mut last = chosen;
        for kind in legal.iter().map(kind_of) {
            if !std::ptr::eq(kind.0, std::mem::replace(&mut last, kind).0) {
                let slot = self.totals.kinds.slot(&kind, kind.hash());
                if !self.legal_kinds.contains(&slot) {
                    self.legal_kinds.push(slot);
                    self.totals.kinds.count_legal(player, slot, 1);
                }
            }
        }
    }

    /// The statistics of every thread's games together.
    pub(crate) fn summarise(mut collectors: Vec<Self>, seatings: u64) -> Stats {
        let mut all = collectors.pop().expect("a simulation has at least one thread");
        for other in &collectors {
            all.actions.merge(&other.actions, hash);
            all.totals.merge(&other.totals);
        }
        let actions = all.hooks.action_kind.is_none().then(|| all.actions.by_name(ToString::to_string));
        all.totals.finish(actions, seatings)
    }
}

impl Totals {
    fn new(seats: usize, teams: Teams, names: &mut dyn Iterator<Item = &String>) -> Self {
        let (measures, kinds) = (names.cloned().map(Measure::new).collect(), Counts::new(seats));
        let (players, seats) = (Shares::new(seats, &teams), Shares::new(seats, &teams));
        Self { teams, players, seats, length: Lengths::default(), ties: Share::default(), kinds, measures }
    }

    #[inline]
    fn add(&mut self, outcome: &Outcome, steps: usize) {
        self.players.add(outcome);
        self.seats.add(outcome);
        self.length.add(steps, 1);
        self.ties.add_share(f64::from(is_tie(&self.teams, outcome.shares())));
    }

    fn merge(&mut self, other: &Self) {
        self.players.merge(&other.players);
        self.seats.merge(&other.seats);
        self.length.merge(&other.length);
        self.ties += other.ties;
        self.kinds.merge(&other.kinds, |kind| kind.hash());
        self.measures.iter_mut().zip(&other.measures).for_each(|(sum, measure)| sum.merge(measure));
    }

    /// `actions` is `None` if they were counted by their kinds.
    fn finish(self, actions: Option<Option<Vec<ActionCount>>>, seatings: u64) -> Stats {
        let Self { teams, players, mut seats, length, mut ties, kinds, measures } = self;
        let actions = actions.unwrap_or_else(|| kinds.by_name(|kind| kind.0.into()));
        if let Some(games) = players.certainty.games(seatings) {
            let (mut seats_once, mut ties_once) =
                (Shares::new(seats.seating.len(), &teams), Share::default());
            for (_, outcome) in games {
                seats_once.add(outcome);
                ties_once.add_share(f64::from(is_tie(&teams, outcome.shares())));
            }
            seats.by_player.iter_mut().zip(seats_once.by_player).for_each(|(all, once)| all.make_exact(once));
            ties.make_exact(ties_once);
        }
        seats.by_player.iter_mut().chain([&mut ties]).for_each(|share| share.drawn = players.drawn);
        let has_rivals = teams.has_rivals(seats.seating.len());
        Stats {
            players: players.finish(seatings),
            seats: seats.by_player,
            length,
            ties,
            actions,
            measures,
            has_rivals,
        }
    }
}

impl<G: Playable> Tally<G> for Collector<'_, G> {
    fn players(&mut self) -> &mut Shares {
        &mut self.totals.players
    }

    fn opening_step(&mut self, game: &G, before: &G::State, action: &G::Action, after: &G::State) {
        count_step(self.hooks, &mut self.counts, game, [before, after], action);
    }

    #[inline(always)]
    fn before_step(&mut self, game: &G, state: &G::State, (seat, legal, chosen): Choice<'_, G>) {
        if let Some(kind_of) = self.hooks.action_kind.as_deref() {
            let player = self.totals.players.seating[seat];
            self.count_kinds(player, |action| Kind(kind_of(game, state, action)), legal, chosen);
        }
        if !self.counts.is_empty() {
            self.before = Some(state.clone());
        }
    }

    #[inline(always)]
    fn after_step(&mut self, game: &G, state: &G::State, (seat, legal, chosen): Choice<'_, G>) {
        if self.hooks.action_kind.is_none() && !self.actions.has_overflowed() {
            self.actions.count(self.totals.players.seating[seat], legal, chosen, hash);
        }
        if let Some(before) = &self.before {
            count_step(self.hooks, &mut self.counts, game, [before, state], chosen);
        }
    }

    fn end(
        &mut self,
        game: &G,
        last: Option<&G::State>,
        outcome: &Outcome,
        steps: usize,
    ) -> Result<(), PlayError> {
        self.totals.add(outcome, steps);
        let measured = self
            .hooks
            .measures
            .iter()
            .map(|(_, measure)| last.map_or(f64::NAN, |state| measure(game, state)));
        let counted = self.counts.iter_mut().map(|count| f64::from(std::mem::take(count)));
        let mut values = self.totals.measures.iter_mut().zip(measured.chain(counted));
        values.try_for_each(|(measure, value)| measure.add(value))
    }
}

#[inline(always)]
fn count_step<G: Game>(
    hooks: &ForStats<G>,
    counts: &mut [u32],
    game: &G,
    [before, after]: [&G::State; 2],
    action: &G::Action,
) {
    for ((_, counter), count) in hooks.counters.iter().zip(counts) {
        *count += u32::from(counter(game, before, action, after));
    }
}

#[inline]
fn is_tie(teams: &Teams, shares: &[f64]) -> bool {
    let highest = shares.iter().copied().fold(0.0, f64::max);
    let mut winners = (0..shares.len()).filter(|&seat| shares[seat] == highest);
    highest > 0.0 && winners.next().is_some_and(|first| winners.any(|seat| !teams.are_together(first, seat)))
}
