//! The results of some games for each player, from which standings are made.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::rating;
use super::tables::Tables;
use crate::analysis::Share;
use crate::analysis::simulation::certainty::{Certainty, seatings};
use crate::arena::journal::{MAX_LEFT_OUT, Settings};
use crate::arena::{Meeting, Pairing, Row, Standings};
use crate::players::shown;
use crate::record::{Body, Thinking};
use crate::teams::Teams;
use crate::{Fault, Outcome, text};

const NO_MEETING: Meeting = Meeting { wins: 0, ties: 0, losses: 0 };

#[derive(Default)]
pub(super) struct Results {
    players: Vec<Player>,
    indices: HashMap<String, usize>,
    /// By name, when the latest tournament that left a player out began, and its reason.
    left_out: BTreeMap<String, (Option<u64>, String)>,
    tables: Tables,
    plays_for_scores: bool,
    certainty: Certainty,
    seats: usize,
    drawn: u64,
    teams: Teams,
}

struct Player {
    /// Made safe for a terminal.
    name: String,
    results: Share,
    at_own_tables: Share,
    fouls: BTreeMap<Fault, u64>,
    thinking: Thinking,
}

impl Results {
    /// The index of the player of this name, who is added if it is new.
    pub(super) fn enter(&mut self, name: &str) -> usize {
        self.indices.get(name).copied().unwrap_or_else(|| {
            self.indices.insert(name.into(), self.players.len());
            let name = shown(name);
            self.players.push(Player {
                name,
                results: Share::default(),
                at_own_tables: Share::default(),
                fouls: BTreeMap::new(),
                thinking: Thinking::default(),
            });
            self.players.len() - 1
        })
    }

    pub(super) fn leave_out(&mut self, settings: &Settings) {
        for (name, problem) in &settings.left_out {
            let has_room = self.left_out.len() < MAX_LEFT_OUT;
            if self.left_out.get(name).map_or(has_room, |(began, _)| *began <= settings.began) {
                self.left_out.insert(name.clone(), (settings.began, problem.clone()));
            }
        }
    }

    /// Counts a game, with its outcome as the tournament counts it.
    pub(super) fn add<S>(&mut self, game: &Body<S>, outcome: &Outcome) {
        let seating: Vec<_> = game.players.iter().map(|name| self.enter(name)).collect();
        for (player, kind) in
            BTreeSet::from_iter(game.fouls.iter().map(|foul| (seating[foul.seat], foul.kind)))
        {
            *self.players[player].fouls.entry(kind).or_default() += 1;
        }
        for (&player, thinking) in seating.iter().zip(&game.thinking) {
            self.players[player].thinking.merge(&thinking.unwrap_or_default());
        }
        if is_own_table(&seating) {
            self.players[seating[0]].at_own_tables.add(outcome, 0);
        } else {
            (0..).zip(&seating).for_each(|(seat, &player)| self.players[player].results.add(outcome, seat));
        }
        self.plays_for_scores |= outcome.plays_for_scores();
        self.seats = seating.len();
        self.drawn += u64::from(game.draw_after.is_some());
        self.teams.clone_from(&game.teams);
        self.certainty.add(&seating, game.fixed_course, outcome);
        self.tables.add(&seating, outcome.payoffs(), &game.teams);
    }

    /// Whether the player has had games, and crashed in all of them.
    pub(super) fn has_always_crashed(&self, name: &str) -> bool {
        let player = self.indices.get(name).map(|&index| &self.players[index]);
        player.is_some_and(|player| {
            player.fouls.get(&Fault::Crash) == Some(&(player.results.games() + player.at_own_tables.games()))
        })
    }

    /// The names in each group of players whose results can be compared.
    pub(super) fn groups(&self) -> Vec<Vec<&str>> {
        let names = |group: Vec<usize>| group.into_iter().map(|player| &*self.players[player].name).collect();
        self.tables.groups(self.players.len()).into_iter().map(names).collect()
    }

    /// Each player's results against each other. Partners do not meet.
    fn meetings(&self) -> Vec<Vec<Meeting>> {
        let mut meetings = vec![vec![NO_MEETING; self.players.len()]; self.players.len()];
        for (table, games) in self.tables.iter() {
            for (&own, &other) in table.iter().flat_map(|own| table.iter().map(move |other| (own, other))) {
                let Meeting { wins, ties, losses } = &mut meetings[own.player()][other.player()];
                match own.payoff() - other.payoff() {
                    _ if own.is_with(other) => {}
                    0.0 => *ties += games,
                    0.0.. => *wins += games,
                    _ => *losses += games,
                }
            }
        }
        meetings
    }

    /// Each player's results with each other, if all the seats are partners.
    fn pairings(&self) -> Vec<Vec<Pairing>> {
        let count = if self.seats > 1 && !self.teams.has_rivals(self.seats) { self.players.len() } else { 0 };
        let mut sums = vec![vec![(0, 0.0); count]; self.players.len()];
        // Sums of floating-point numbers depend on their order.
        for (table, games) in BTreeMap::from_iter(self.tables.iter().filter(|_| count > 0)) {
            let seats = (0..table.len()).flat_map(|a| (0..table.len()).map(move |b| (a, b)));
            let pairs = seats.filter(|(a, b)| a != b).map(|(a, b)| (table[a].player(), table[b].player()));
            for (player, partner) in BTreeSet::from_iter(pairs) {
                let (all, sum) = &mut sums[player][partner];
                (*all, *sum) = (*all + games, *sum + games as f64 * table[0].payoff());
            }
        }
        let pairing =
            |(games, sum): (u64, f64)| Pairing { games, mean: (games > 0).then(|| sum / games as f64) };
        sums.into_iter().map(|row| row.into_iter().map(pairing).collect()).collect()
    }

    /// Whether no game had any chance, and every seating of this tournament has been played.
    fn has_every_seating(&self, tournament: &Settings) -> bool {
        let players: HashSet<_> =
            tournament.players.iter().map(|player| self.indices[&player.name]).collect();
        let challengers = tournament.gauntlet.iter().filter(|name| tournament.player(name).is_some());
        let challengers: HashSet<_> = challengers.map(|name| self.indices[name]).collect();
        let played = self.certainty.seen().filter(|(seating, _)| {
            seating.iter().all(|player| players.contains(player))
                && (tournament.gauntlet.is_empty()
                    || seating.iter().any(|player| challengers.contains(player)))
        });
        let among = |players| if players < self.seats { 0 } else { seatings(players, self.seats) };
        let unscheduled =
            if tournament.gauntlet.is_empty() { 0 } else { among(players.len() - challengers.len()) };
        // A count that has saturated says nothing.
        let all = Some(among(players.len()))
            .filter(|&all| all < u64::MAX)
            .map_or(u64::MAX, |all| all - unscheduled);
        let mut own = tournament
            .self_partners()
            .into_iter()
            .map(|player| self.indices[&tournament.players[player].name]);
        let (mixed, alone): (Vec<_>, Vec<_>) =
            played.map(|(seating, _)| seating).partition(|seating| !is_own_table(seating));
        self.seats > 0
            && mixed.len() as u64 == all
            && own.all(|player| alone.iter().any(|seating| seating[0] == player))
    }

    /// Completes `counts` with a row for each player of these tournaments: the best first, and those without games last.
    pub(super) fn standings(&self, tournaments: &[Settings], counts: Standings) -> Standings {
        // A player can do far better with itself than with others, so own tables count only if everybody has them.
        let counts_own = tournaments.iter().all(|all| all.self_partners().len() == all.players.len());
        let mut results: Vec<_> = self.players.iter().map(|player| player.results).collect();
        for (results, player) in results.iter_mut().zip(&self.players).filter(|_| counts_own) {
            *results += player.at_own_tables;
        }
        let exact = tournaments.iter().all(|tournament| self.has_every_seating(tournament));
        // Exact results come from one game of each seating, however often that was repeated.
        let (mut tables_once, mut results_once) = (Tables::default(), vec![Share::default(); results.len()]);
        if exact {
            for (seating, outcome) in
                self.certainty.seen().filter(|(seating, _)| counts_own || !is_own_table(seating))
            {
                tables_once.add(seating, outcome.payoffs(), &self.teams);
                let seats =
                    seating.iter().enumerate().take(if is_own_table(seating) { 1 } else { seating.len() });
                seats.for_each(|(seat, &player)| results_once[player].add(outcome, seat));
            }
            results.iter_mut().zip(results_once).for_each(|(all, once)| all.make_exact(once));
        }
        let mixed =
            (!counts_own && tournaments.iter().any(|all| all.own_tables)).then(|| self.tables.without_own());
        let rated = if exact { &tables_once } else { mixed.as_ref().unwrap_or(&self.tables) };
        let (ratings, meetings) =
            (rating::rate(rated, results.len(), self.plays_for_scores), self.meetings());
        let (have_same_rivals, pairings) =
            (matches!(tournaments, [only] if only.gauntlet.is_empty()), self.pairings());
        let merit = |player: usize| match &results[player] {
            results if results.games() == 0 => f64::MIN,
            _ if !have_same_rivals => ratings[player].points,
            results if self.plays_for_scores => results.score().unwrap_or(f64::MIN),
            results => results.mean(),
        };
        let mut order: Vec<_> = (0..self.players.len()).collect();
        order.sort_by(|&a, &b| {
            merit(b).total_cmp(&merit(a)).then_with(|| self.players[a].name.cmp(&self.players[b].name))
        });

        let row = |&player: &usize| {
            let (Player { name, fouls, thinking, .. }, results) = (&self.players[player], results[player]);
            // Equal means of different numbers of games can differ by rounding.
            let is_better = |&other: &usize| merit(other) - merit(player) > 1e-12 * merit(other).abs();
            Row {
                rank: 1 + order.partition_point(is_better),
                name: name.clone(),
                games: results.games(),
                share: results.mean(),
                ci95: results.interval(),
                score: results.score(),
                score_ci95: results.score_interval(),
                rating: ratings[player].points,
                rating_ci95: if exact { [ratings[player].points; 2] } else { ratings[player].ci95 },
                fouls: fouls.values().sum(),
                fouls_by_kind: fouls.clone(),
                mean_time_ms: thinking.milliseconds().map(|[mean, _]| mean),
                longest_time_ms: thinking.milliseconds().map(|[_, longest]| longest),
                head_to_head: order.iter().map(|&other| meetings[player][other]).collect(),
                pairings: order.iter().filter_map(|&other| pairings[player].get(other).copied()).collect(),
                problem: None,
            }
        };
        let mut players: Vec<_> = order.iter().map(row).collect();
        self.add_left_out(&mut players);
        let rivals = self.seats == 0 || self.teams.has_rivals(self.seats);
        let drawn = tournaments.iter().any(|all| all.draw_after.is_some()).then_some(self.drawn);
        Standings { players, drawn, exact, rivals, plays_for_scores: self.plays_for_scores, ..counts }
    }

    fn add_left_out(&self, rows: &mut Vec<Row>) {
        let (rank, nothing) = (1 + rows.partition_point(|row| row.games > 0), Share::default());
        let unrated = &rating::rate(&Tables::default(), 1, false)[0];
        // In a pool it may have played in another tournament.
        let left_out = self.left_out.iter().filter(|(name, _)| !self.indices.contains_key(*name));
        rows.extend(left_out.map(|(name, (_, problem))| Row {
            rank,
            name: shown(name),
            games: 0,
            share: nothing.mean(),
            ci95: nothing.interval(),
            score: None,
            score_ci95: None,
            rating: unrated.points,
            rating_ci95: unrated.ci95,
            fouls: 0,
            fouls_by_kind: BTreeMap::new(),
            mean_time_ms: None,
            longest_time_ms: None,
            head_to_head: Vec::new(),
            pairings: Vec::new(),
            problem: Some(text::keep_lines(problem)),
        }));
        let (count, has_pairings) = (rows.len(), rows.iter().any(|row| !row.pairings.is_empty()));
        for row in rows {
            row.head_to_head.resize(count, NO_MEETING);
            row.pairings.resize(if has_pairings { count } else { 0 }, Pairing::default());
        }
    }
}

/// Whether one player has all of several seats. Such a game counts once for it.
fn is_own_table(seating: &[usize]) -> bool {
    matches!(seating, [first, second, ..] if first == second)
}
