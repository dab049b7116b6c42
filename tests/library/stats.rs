//! A simulation's statistics, and sweeps.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;

use tabletop::analysis::{Simulation, Sweep, Workers};
use tabletop::games::{Pig, Tsuro, liars_dice, pig, tsuro, twenty_one};
use tabletop::players::Random;
use tabletop::{Dice, Draws, Entry, Game, Outcome, Playable, Player, PlayerError, Seat, Status, Table, Turn};

use crate::assert_near;
use crate::goofspiel::Goofspiel;

/// A random player that adds its index and its action to a list at each turn.
struct Noted<'a, A>(usize, &'a Mutex<Vec<(usize, A)>>);

impl<G: Game> Player<G> for Noted<'_, G::Action> {
    fn choose(&mut self, turn: Turn<'_, G>) -> Result<G::Action, PlayerError> {
        Random.choose(turn).inspect(|action| self.1.lock().unwrap().push((self.0, action.clone())))
    }
}

/// Plays the 32 games that share a seed's first stream of dice, and counts everything in the plainest way.
/// `measures` gives the entry's figures from the states of one game.
pub(crate) fn check_against_a_plain_count<G: Playable>(
    game: &G,
    entry: &Entry<G>,
    seed: u64,
    measures: impl Fn(&[G::State]) -> Vec<f64>,
) {
    let seats = game.seats();
    let noted = Mutex::new(Vec::new());
    let players = || Vec::from_iter((0..seats).map(|index| Noted(index, &noted)));
    let simulation = Simulation::new(game.clone(), 32).rotate(true);
    let stats = simulation.stats(entry, seed, players).unwrap();
    assert_eq!(stats.players, simulation.run(seed, || vec![Random; seats]).unwrap());

    let (mut noted, dice) = (noted.into_inner().unwrap().into_iter(), &mut tabletop::dice::Seeded::new(seed));
    let (mut lengths, mut ties) = (Vec::new(), 0.0);
    let (mut by_seat, mut counts, mut figures) = (vec![0.0; seats], BTreeMap::new(), Vec::new());
    for _ in 0..32 {
        let mut table = Table::with_dice(game.clone(), &mut *dice, 0);
        let mut states = vec![table.state().clone()];
        while let Some(seat) = table.mover() {
            let ((player, action), legal) = (noted.next().unwrap(), table.legal_actions().to_vec());
            table.act(action).unwrap();
            for action in legal {
                let (legal, chosen) = counts.entry((action.to_string(), player)).or_insert((0, 0));
                *legal += 1;
                *chosen += u64::from(table.last_event(&[seat]).action == Some(action));
            }
            states.push(table.state().clone());
        }
        let mut shares = table.outcome().unwrap().shares().to_vec();
        by_seat.iter_mut().zip(&shares).for_each(|(sum, share)| *sum += share / 32.0);
        shares.sort_by(|a, b| b.total_cmp(a));
        ties += f64::from(shares[0] > 0.0 && shares.get(1) == Some(&shares[0])) / 32.0;
        lengths.push(table.steps());
        figures.push(measures(&states));
    }

    stats.seats.iter().zip(by_seat).for_each(|(found, wanted)| assert_near(found.mean(), wanted, 1e-9));
    assert_near(stats.ties.mean(), ties, 1e-9);

    lengths.sort_unstable();
    assert_eq!(
        [5, 50, 95, 100].map(|percent| stats.length.percentile(percent)),
        [1, 15, 30, 31].map(|rank| lengths[rank])
    );
    assert_near(stats.length.mean(), lengths.iter().sum::<usize>() as f64 / 32.0, 1e-9);
    for (range, games) in stats.length.histogram(4) {
        assert_eq!(games as usize, lengths.iter().filter(|length| range.contains(length)).count());
    }
    assert_eq!(stats.length.histogram(4).iter().map(|bin| bin.1).sum::<u64>(), 32);

    let actions = stats.actions.unwrap();
    let found = actions.iter().flat_map(|action| {
        (0..seats)
            .map(|player| ((action.name.clone(), player), (action.legal[player], action.chosen[player])))
    });
    assert_eq!(BTreeMap::from_iter(found.filter(|(_, (legal, _))| *legal > 0)), counts);

    assert_eq!(stats.measures.len(), figures[0].len());
    for (index, measure) in stats.measures.iter().enumerate() {
        let values: Vec<_> = figures.iter().map(|game| game[index]).filter(|value| !value.is_nan()).collect();
        let (count, mean) = (values.len() as f64, values.iter().sum::<f64>() / values.len() as f64);
        let variance = values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (count - 1.0);
        assert_near(measure.mean().unwrap(), mean, 1e-8);
        assert_near(measure.standard_deviation().unwrap(), variance.sqrt(), 1e-8);
        assert_eq!(
            measure.range(),
            Some([f64::min, f64::max].map(|pick| values.iter().copied().reduce(pick).unwrap()))
        );
    }
}

#[test]
fn the_built_in_games_and_goofspiel_agree_with_a_plain_count() {
    check_against_a_plain_count(&Pig::new(3, 30, 6).unwrap(), &pig::entry(), 1, |states| {
        let mut scores = [0, 1, 2].map(|seat| states[states.len() - 1].score(seat));
        scores.sort_unstable();
        vec![(scores[2] - scores[1]).into()]
    });
    let entry = twenty_one::entry();
    check_against_a_plain_count(entry.setup("target=4").unwrap().game(), &entry, 1, |states| {
        let scores = [0, 1].map(|seat| f64::from(states[states.len() - 1].score(seat)));
        let left = scores.into_iter().filter(|&score| score <= 4.0);
        vec![2.0 - left.clone().count() as f64, left.reduce(f64::max).unwrap_or(f64::NAN)]
    });
    let game = liars_dice::LiarsDice::default();
    check_against_a_plain_count(&game, &liars_dice::entry(), 1, |states| {
        let Status::Over(outcome) = game.status(&states[states.len() - 1]) else { panic!("it is not over") };
        // The caller made the last of the actions.
        vec![outcome.shares()[states.len() % 2]]
    });
    let game = Goofspiel { seats: 3, cards: 6 };
    check_against_a_plain_count(&game, &Entry::new("goofspiel", move |_| Ok(game)), 1, |_| Vec::new());
}

#[test]
fn a_kind_counts_once_a_turn_and_no_figure_depends_on_the_threads() {
    let [one, three] = [1, 3].map(|threads| {
        let simulation =
            Simulation::new(Tsuro::new(3).unwrap(), 500).rotate(true).workers(Workers::new(threads));
        simulation.stats(&tsuro::entry(), 1, || vec![Random; 3]).unwrap()
    });
    assert_eq!(one, three);
    let actions = one.actions.unwrap();
    assert_eq!(
        Vec::from_iter(actions.iter().map(|kind| &kind.name)),
        ["lay a tile", "start on a side", "start by a corner"]
    );
    assert_eq!((&actions[0].legal, &actions[1].legal), (&actions[0].chosen, &vec![500; 3]));
    assert_near(actions[2].chosen.iter().sum::<u64>() as f64 / 1500.0, 1.0 / 3.0, 0.04);
    assert_near(one.measures[0].mean().unwrap() + 3.0, one.length.mean(), 1e-9);
}

/// A die of this many faces says which one action is legal.
#[derive(Clone)]
struct Dictation(u32);

impl Game for Dictation {
    type State = u32;
    type Action = u32;
    type View = u32;

    fn seats(&self) -> usize {
        1
    }

    fn initial_state(&self, dice: &mut impl Dice) -> u32 {
        dice.roll(self.0)
    }

    fn status(&self, &face: &u32) -> Status {
        if face > 0 { Status::ToMove(0) } else { Status::Over(Outcome::winners(1, [0])) }
    }

    fn legal_actions(&self, &face: &u32, out: &mut Vec<u32>) {
        out.extend((face > 0).then_some(face));
    }

    fn apply(&self, face: &mut u32, _: u32, _: &mut impl Dice) {
        *face = 0;
    }

    fn view(&self, face: &u32, _: Seat) -> u32 {
        *face
    }
}

impl Playable for Dictation {
    fn show(&self, face: &u32, _: &[String]) -> String {
        face.to_string()
    }
}

#[test]
fn past_a_thousand_actions_none_are_counted_and_memory_does_not_grow() {
    let stats = |faces, games, threads| {
        let simulation = Simulation::new(Dictation(faces), games).workers(Workers::new(threads));
        simulation.stats(&Entry::new("dictation", |_| Ok(Dictation(1))), 1, || vec![Random]).unwrap()
    };
    for threads in [1, 8] {
        assert_eq!(
            [1000, 1001].map(|faces| stats(faces, 20_000, threads).actions.map(|all| all.len())),
            [Some(1000), None]
        );
    }
    let [few, many] =
        [5000, 50_000].map(|games| allocation_counter::measure(|| drop(stats(1 << 30, games, 1))).bytes_max);
    assert_eq!(few, many);
}

#[test]
fn a_measure_that_cannot_be_summed_is_an_error_and_one_that_never_applies_has_no_mean() {
    let stats = |entry| Simulation::new(Pig::default(), 5).stats(&entry, 1, || vec![Random; 2]);
    let error = stats(pig::entry().measure("ratio", |_, _| f64::INFINITY)).unwrap_err();
    assert_eq!(error.to_string(), "in game 1, the rules are broken: a measure is beyond ±10⁹");
    let stats =
        stats(pig::entry().counter("luck", |_, _, _, _| true).measure("luck", |_, _| f64::NAN)).unwrap();
    assert_eq!((stats.measures.len(), stats.measures[1].games(), stats.measures[1].mean()), (2, 0, None));
    assert!(!stats.to_svg("", &["a", "b"]).contains("NaN"));
}

#[test]
fn a_sweep_keeps_every_figure_and_its_names_stay_text() {
    let mut sweep = Sweep::new("<title>", "=x");
    sweep.row("@a").figure("q", "=<b>", -0.5, Some([-0.75, -0.25])).figure("q", "=<b>", 2.0, None);
    sweep.row(-1).figure("r", "", 1.0, None).figure("q", "=<b>", f64::NAN, None);
    assert_eq!(
        sweep.to_csv(),
        "'=x,'=<b> q,'=<b> q ci95_low,'=<b> q ci95_high,'=<b>#2 q,r\n'@a,-0.5,-0.75,-0.25,2,\n-1,,,,,1\n"
    );
    assert_eq!(
        sweep.to_string(),
        "<title>\n\n    q                    r\n=x  =<b>         =<b>#2\n@a  -0.50 ±0.25  2\n-1                       1\n"
    );
    let svg = sweep.to_svg();
    let tags = BTreeSet::from_iter(
        svg.split('<').skip(1).filter_map(|rest| rest.trim_start_matches('/').split([' ', '>']).next()),
    );
    assert_eq!(tags, ["circle", "path", "rect", "svg", "text", "title"].into());
    assert!(svg.contains("&lt;title&gt;") && !svg.contains("NaN"));
}

#[test]
fn too_many_players_are_an_error_on_every_thread() {
    let simulation = Simulation::new(Pig::default(), 10_000).rotate(true).workers(Workers::new(8));
    let error = simulation.stats(&pig::entry(), 1, || vec![Random; 7]).unwrap_err();
    assert!(matches!(error.error, tabletop::PlayError::Seats { seats: 2, players: 7, .. }));
}

#[test]
fn every_share_counts_the_games_that_a_limit_drew() {
    let simulation = Simulation::new(Pig::default(), 5).draws(Draws::default().after(3));
    let stats = simulation.stats(&pig::entry(), 1, || vec![Random; 2]).unwrap();
    assert_eq!([stats.players[0], stats.seats[1], stats.ties].map(|share| share.drawn()), [5; 3]);
    assert_eq!(stats.measures[0].mean(), None, "a drawn game has no winning margin");
}
