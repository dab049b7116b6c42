use std::time::{Duration, Instant};

use tabletop::analysis::Simulation;
use tabletop::dice::Seeded;
use tabletop::games::pig::{self, Action, Pig};
use tabletop::games::tsuro::{self, Strong};
use tabletop::games::{Tsuro, TwentyOne, liars_dice};
use tabletop::laws::Laws;
use tabletop::players::{ActionStats, Mcts, Random, Roster};
use tabletop::{Dice, Entry, Game, Imagine, Outcome, Playable, Player, Seat, Setup, Status, Table, Turn};

use crate::assert_near;
use crate::connect_four::{self, ConnectFour};
use crate::goofspiel::Goofspiel;
use crate::toys::{GraphGame, Node, Pennies, SURE_THING};

#[test]
fn search_does_not_credit_a_rival_with_seeing_a_secret() {
    // Hiding the coin is worth 0.5. Against a rival who could see it, it would be worth nothing.
    for seed in 0..20 {
        let mut table = Table::new(Pennies, seed);
        table.ask(&mut Mcts::playouts(2000)).unwrap();
        assert_ne!(table.last_event(&[0]).action, Some(SURE_THING));
    }
}

#[test]
#[ignore = "slow"]
fn search_gets_stronger_with_its_budget() {
    let setup = pig::entry().setup("goal=25").unwrap();
    let share = |spec: String| shares(&setup, &[&spec, "optimal"], 1500, true)[0];
    let shares = [10, 150, 1500].map(|playouts| share(format!("mcts:playouts={playouts},knowledge=off")));
    assert!(shares[0] + 0.03 < shares[1] && shares[1] + 0.03 < shares[2], "{shares:?}");
}

#[test]
fn search_plays_for_its_own_seat_at_a_large_table() {
    let players = || {
        let mut players: Vec<Box<dyn Player<TwentyOne>>> = vec![Box::new(Mcts::playouts(200))];
        players.extend((0..4).map(|_| Box::new(Random) as _));
        players
    };
    assert!(
        Simulation::new(TwentyOne::new(5).unwrap(), 200).rotate(true).run(1, players).unwrap()[0].mean()
            > 0.7
    );
}

#[test]
fn search_with_no_count_stops_at_its_time_or_the_deadline() {
    let (pig, dice) = (Pig::default(), &mut Seeded::new(1));
    let state = pig.position(&[0, 0], 2).unwrap();
    let mut turn = Turn::new(&pig, 0, &state, &[Action::Roll, Action::Hold], dice);
    assert!(Mcts::time(Duration::from_millis(5)).choose(turn.reborrow()).is_ok());
    turn.deadline = Some(Instant::now());
    assert!(Mcts::time(Duration::MAX).choose(turn).is_ok());
}

#[test]
fn playouts_allocate_nothing() {
    fn allocations(game: impl Imagine, playouts: u32) -> u64 {
        let mut table = Table::new(game, 1);
        while table.legal_actions().len() < 2 {
            table.ask(&mut Random).unwrap();
        }
        let mut player = Mcts::playouts(playouts);
        table.clone().ask(&mut player).unwrap();
        let (view, dice) = (table.view(table.mover().unwrap()), &mut Seeded::new(2));
        let turn = Turn::new(table.game(), table.mover().unwrap(), &view, table.legal_actions(), dice);
        allocation_counter::measure(|| drop(player.choose(turn))).count_total
    }
    assert_eq!(allocations(Pig::default(), 3000), 0);
    assert_eq!(allocations(TwentyOne::new(8).unwrap(), 3000), 0);
    assert_eq!(allocations(Tsuro::new(8).unwrap(), 3000), 0);
}

pub(crate) fn shares<G: Playable>(setup: &Setup<G>, specs: &[&str], games: u64, rotate: bool) -> Vec<f64> {
    let lineup = Roster::new(setup).lineup(specs).unwrap();
    let players = || lineup.iter().map(|contender| contender.player().unwrap()).collect();
    let shares = Simulation::new(setup.game().clone(), games).rotate(rotate).run(1, players).unwrap();
    shares.iter().map(|share| share.mean()).collect()
}

fn legal_actions<G: Game>(game: &G, state: &G::State) -> Vec<G::Action> {
    let mut legal = Vec::new();
    game.legal_actions(state, &mut legal);
    legal
}

/// Gives `ask` the mover's turn in a running game.
pub(crate) fn with_turn<G: Game, T>(
    game: &G,
    state: &G::State,
    seed: u64,
    ask: impl FnOnce(Turn<'_, G>) -> T,
) -> T {
    let Status::ToMove(seat) = game.status(state) else { panic!("the game is over") };
    ask(Turn::new(game, seat, &game.view(state, seat), &legal_actions(game, state), &mut Seeded::new(seed)))
}

pub(crate) fn choice<G: Game>(
    player: &mut impl Player<G>,
    game: &G,
    state: &G::State,
    seed: u64,
) -> G::Action {
    with_turn(game, state, seed, |turn| player.choose(turn).unwrap())
}

pub(crate) fn report<G: Game>(player: &mut Mcts<G>, game: &G, state: &G::State) -> Vec<ActionStats> {
    with_turn(game, state, 1, |turn| player.analyse(turn)).into_iter().map(|(_, stats)| stats).collect()
}

/// Every position of some random games, but the last of each.
fn positions<G: Game>(game: &G, games: u64) -> Vec<G::State> {
    let mut positions = Vec::new();
    for seed in 0..games {
        let observer = |table: &Table<G>| positions.extend(table.mover().map(|_| table.state().clone()));
        Table::new(game.clone(), seed).play_observed(&mut vec![Random; game.seats()], observer).unwrap();
    }
    positions
}

fn after<G: Game>(game: &G, state: &G::State, action: &G::Action) -> G::State {
    let mut next = state.clone();
    game.apply(&mut next, action.clone(), &mut Seeded::new(0));
    next
}

/// The actions after which the mover has won alone.
fn winning_actions<G: Game>(game: &G, state: &G::State) -> Vec<G::Action> {
    let Status::ToMove(mover) = game.status(state) else { return Vec::new() };
    let won = Status::Over(Outcome::winners(game.seats(), [mover]));
    legal_actions(game, state)
        .into_iter()
        .filter(|action| game.status(&after(game, state, action)) == won)
        .collect()
}

#[test]
#[ignore = "slow"]
fn simultaneous_moves_favour_no_seat() {
    for (seats, cards, spec, games) in
        [(2, 5, "mcts:300", 1500), (2, 4, "mcts:3000", 400), (3, 4, "mcts:300", 1000)]
    {
        let setup = Goofspiel { seats, cards }.entry().setup("").unwrap();
        for share in shares(&setup, &vec![spec; seats], games, false) {
            assert_near(share, 1.0 / seats as f64, 0.035);
        }
    }
}

#[test]
fn both_seats_of_a_simultaneous_move_beat_random_play() {
    let setup = Goofspiel { seats: 2, cards: 5 }.entry().setup("").unwrap();
    assert!(shares(&setup, &["mcts:300", "random"], 600, false)[0] > 0.83);
    assert!(shares(&setup, &["random", "mcts:300"], 600, false)[1] > 0.83);
}

#[test]
fn a_winning_tile_is_always_laid() {
    let mut found = 0;
    for game in [2, 3, 8].map(|seats| Tsuro::new(seats).unwrap()) {
        for state in positions(&game, 300) {
            let wins = winning_actions(&game, &state);
            if !wins.is_empty() {
                found += 1;
                assert!(wins.contains(&choice(&mut Mcts::playouts(1), &game, &state, found)), "{state:?}");
                assert!(wins.contains(&choice(&mut Strong::new(1), &game, &state, found)), "{state:?}");
            }
        }
    }
    assert!(found > 100, "{found}");
}

#[test]
fn in_connect_four_a_win_is_taken_and_a_threat_is_blocked() {
    let (game, mut blocked) = (ConnectFour::new(7, 6), 0);
    for (seed, state) in (0..).zip(positions(&game, 150)) {
        let is_safe = |action: &u8| winning_actions(&game, &after(&game, &state, action)).is_empty();
        let (wins, legal) = (winning_actions(&game, &state), legal_actions(&game, &state));
        if !wins.is_empty() {
            assert!(wins.contains(&choice(&mut Mcts::playouts(1), &game, &state, seed)));
        } else if let [only] = legal.iter().copied().filter(is_safe).collect::<Vec<_>>()[..] {
            // Even the only safe move may be a proven loss, but a later one.
            assert_eq!(choice(&mut Mcts::playouts(100), &game, &state, seed), only, "{state:?}");
            blocked += 1;
        }
    }
    assert!(blocked > 200, "{blocked}");
}

#[test]
fn proofs_are_carried_up_through_moves_and_dice() {
    // Three in the middle of the bottom row, open at both ends, win in three.
    let game = ConnectFour::new(7, 6);
    let state = [3, 3, 4, 4]
        .iter()
        .fold(connect_four::State::default(), |state, column| after(&game, &state, column));
    let stats = report(&mut Mcts::playouts(100_000), &game, &state);
    assert!(
        [1, 4].iter().any(|&index| stats[index].is_proven && stats[index].mean == Some(1.0)),
        "{stats:?}"
    );
    assert!(stats.iter().map(|stats| stats.visits).sum::<u32>() < 1000, "the search goes on after its proof");

    let ends = [1.0, 0.0, 0.6].map(|share| Node::End(vec![share, 1.0 - share]));
    let moves = [
        Node::Choice(0, vec![vec![(1, 1), (3, 2)], vec![(1, 4)]]),
        Node::Choice(1, vec![vec![(1, 3)], vec![(1, 5)]]),
        Node::Choice(0, vec![vec![(1, 4)], vec![(1, 3)]]),
    ];
    let stats = report(&mut Mcts::playouts(1000), &GraphGame { seats: 2, nodes: [moves, ends].concat() }, &0);
    assert!(stats[0].is_proven && stats[1].is_proven);
    assert_near(stats[0].mean.unwrap(), 0.25 * 0.6 + 0.75, 1e-15);
}

/// A face-down number is below `among`. Guessing that it is not 0 wins if so, and the other action is worth 0.9.
#[derive(Clone)]
struct LongShot {
    among: u32,
}

impl Game for LongShot {
    type State = (u32, Option<bool>);
    type Action = bool;
    type View = ();

    fn seats(&self) -> usize {
        1
    }

    fn initial_state(&self, dice: &mut impl Dice) -> Self::State {
        (dice.draw(self.among), None)
    }

    fn status(&self, &(number, guessed): &Self::State) -> Status {
        let share = |guessed| if guessed { f64::from(number > 0) } else { 0.9 };
        guessed.map_or(Status::ToMove(0), |guessed| Status::Over(Outcome::from_shares([share(guessed)])))
    }

    fn legal_actions(&self, _: &Self::State, out: &mut Vec<bool>) {
        out.extend([true, false]);
    }

    fn apply(&self, state: &mut Self::State, guessed: bool, _: &mut impl Dice) {
        state.1 = Some(guessed);
    }

    fn view(&self, _: &Self::State, _: Seat) {}
}

impl Imagine for LongShot {
    fn imagine(&self, (): &(), dice: &mut impl Dice) -> Self::State {
        self.initial_state(dice)
    }
}

#[test]
fn a_win_that_depends_on_a_secret_is_not_proven() {
    for (among, guesses) in [(3, false), (1000, true), (1_000_000_000, true)] {
        let (game, player) = (LongShot { among }, &mut Mcts::playouts(500));
        let stats = report(player, &game, &(1, None));
        assert!(!stats[0].is_proven && stats[1].is_proven == (among <= 1000), "{among}: {stats:?}");
        assert!((0..10).all(|seed| choice(player, &game, &(1, None), seed) == guesses), "{among}");
    }
}

#[test]
fn a_certain_win_is_taken_over_one_that_only_a_sample_found() {
    // The first action's unlikely way is listed first, and ends the attempt at a proof.
    let actions = vec![vec![(1, 1), (999_998, 1), (1, 2)], vec![(1, 1)]];
    let nodes = vec![Node::Choice(0, actions), Node::End(vec![1.0, 0.0]), Node::End(vec![0.0, 1.0])];
    let (game, player) = (GraphGame { seats: 2, nodes }, &mut Mcts::playouts(100));
    let sampled = report(player, &game, &0)[0];
    assert_eq!((sampled.mean, sampled.is_proven), (Some(1.0), false));
    assert!((0..20).all(|seed| choice(player, &game, &0, seed) == 1));
}

#[test]
fn the_choice_follows_the_hosts_list_of_actions() {
    let (pig, dice) = (Pig::default(), &mut Seeded::new(1));
    let state = pig.position(&[0, 0], 90).unwrap();
    for legal in [[Action::Roll, Action::Hold], [Action::Hold, Action::Roll]] {
        assert_eq!(Mcts::playouts(1000).choose(Turn::new(&pig, 0, &state, &legal, dice)), Ok(Action::Hold));
    }
    // The best of three actions is withheld.
    let ends = [1.0, 0.2, 0.6].map(|share| Node::End(vec![share]));
    let nodes = [vec![Node::Choice(0, (1..=3).map(|end| vec![(1, end)]).collect())], ends.to_vec()].concat();
    assert_eq!(
        Mcts::playouts(50).choose(Turn::new(&GraphGame { seats: 1, nodes }, 0, &0, &[2, 1], dice)),
        Ok(2)
    );
}

/// The first action never ends. The others lead, by a long corridor, to these shares.
fn endless_or(shares: [f64; 2]) -> GraphGame {
    let mut nodes = vec![
        Node::Choice(0, vec![vec![(1, 1)], vec![(1, 2)], vec![(1, 302)]]),
        Node::Choice(0, vec![vec![(1, 1)]]),
    ];
    for share in shares {
        let first = nodes.len();
        nodes.extend((1..300).map(|step| Node::Choice(0, vec![vec![(1, first + step)]])));
        nodes.push(Node::End(vec![share]));
    }
    GraphGame { seats: 1, nodes }
}

#[test]
fn a_playout_that_never_ends_does_not_end_the_search() {
    for (shares, best) in [([0.2, 0.7], 2), ([0.7, 0.2], 1)] {
        assert_eq!(choice(&mut Mcts::playouts(100), &endless_or(shares), &0, 1), best);
    }
    let stats = report(&mut Mcts::playouts(100), &endless_or([0.2, 0.7]), &0);
    assert_eq!(stats.iter().map(|stats| stats.visits).sum::<u32>(), 100);
}

#[test]
fn the_exploration_constant_spreads_the_visits() {
    let (pig, state) = (Pig::default(), Pig::default().position(&[0, 0], 60).unwrap());
    let rolls =
        |exploration| report(&mut Mcts::playouts(2000).exploration(exploration), &pig, &state)[0].visits;
    assert!(rolls(0.2) < rolls(2.0) / 2 && rolls(50.0) > 900);

    let roster = Roster::new(&pig::entry().setup("").unwrap());
    assert!(roster.lineup(["mcts:exploration=1.4", "mcts:exploration=2"]).is_ok());
    for wrong in ["-1", "nan", "inf", "1e9", "much"] {
        let error = roster.lineup([format!("mcts:exploration={wrong}")]).unwrap_err();
        assert!(error.to_string().contains("exploration must be from 0 to 100"), "{error}");
    }
}

#[test]
fn an_evaluation_makes_search_stronger() {
    let setup = pig::entry().setup("goal=50").unwrap();
    assert!(shares(&setup, &["mcts:30", "mcts:30,knowledge=off"], 600, true)[0] > 0.7);
}

#[test]
fn the_laws_check_an_evaluation() {
    let evaluations: [fn(&Pig, &pig::State, Seat) -> f64; 2] =
        [|_, state, seat| state.score(seat).into(), |_, _, _| f64::NAN];
    for evaluate in evaluations {
        let entry = Entry::new("pig", |_| Pig::new(2, 10, 6)).solvable().evaluation(evaluate);
        assert_eq!(Laws::new(entry).run().unwrap_err().law(), "evaluation");
    }
    Laws::new(connect_four::entry()).games(8).assert();
}

#[test]
fn no_choice_changes_with_a_secret() {
    fn check<G: Playable + Imagine>(entry: &Entry<G>, options: &str, specs: &[&str]) {
        let (setup, mut changed) = (entry.setup(options).unwrap(), 0);
        let game = setup.game();
        for contender in Roster::new(&setup).lineup(specs).unwrap() {
            for (seed, state) in (0..).zip(positions(game, 3)) {
                let Status::ToMove(mover) = game.status(&state) else { continue };
                let other = game.imagine(&game.view(&state, mover), &mut Seeded::new(seed));
                changed += u32::from(other != state);
                let choose = |state| choice(&mut contender.player().unwrap(), game, state, seed);
                assert_eq!(choose(&state), choose(&other), "{contender:?}");
            }
        }
        assert!(changed > 3);
    }
    check(&tsuro::entry(), "seats=3", &["mcts:50", "mcts:50,policy=simple", "strong:50", "simple"]);
    check(&liars_dice::entry(), "dice=2", &["mcts:50", "mcts:50,policy=random"]);
    check(&Goofspiel { seats: 3, cards: 5 }.entry(), "", &["mcts:50"]);
}

#[test]
fn a_watched_search_hides_that_its_move_is_forced() {
    use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

    static PLAYOUTS: AtomicU32 = AtomicU32::new(0);
    let game = Tsuro::default();
    let state = game.initial_state(&mut Seeded::new(1));
    let (view, legal) = (game.view(&state, 0), legal_actions(&game, &state));
    let playouts = |choices: usize, is_watched| {
        let mut player = Mcts::playouts(50).evaluation(|_, _, seat| {
            PLAYOUTS.fetch_add(u32::from(seat == 0), Relaxed);
            0.5
        });
        let dice = &mut Seeded::new(1);
        let mut turn = Turn::new(&game, 0, &view, &legal[..choices], dice);
        turn.is_watched = is_watched;
        player.choose(turn).unwrap();
        PLAYOUTS.swap(0, Relaxed)
    };
    assert_eq!([playouts(1, false), playouts(1, true), playouts(2, true)], [0, 50, 50]);
}
