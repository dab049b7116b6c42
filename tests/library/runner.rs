use std::sync::{Arc, Mutex};

use tabletop::analysis::{Simulation, Solver, Workers};
use tabletop::arena::Tournament;
use tabletop::dice::Seeded;
use tabletop::games::{Pig, TwentyOne, pig, twenty_one};
use tabletop::laws::Laws;
use tabletop::players::{Contender, Random, Roster};
use tabletop::{
    Dice, Draws, Entry, Fault, Game, Outcome, PlayError, Playable, Player, PlayerError, Record, Seat, Status,
    Table, Turn,
};

use crate::toys::{GraphGame, Node, Pennies};

#[test]
fn an_illegal_action_is_refused_and_changes_nothing() {
    let mut table = Table::new(Pig::default(), 1);
    let error = table.play(&mut [|_: Turn<Pig>| pig::Action::Hold; 2]).unwrap_err();
    assert!(matches!(error, PlayError::Illegal { seat: 0, action, .. } if action == "Hold"));
    assert_eq!((table.steps(), table.state()), (0, &Pig::default().position(&[0, 0], 0).unwrap()));
}

#[test]
fn the_runner_says_who_failed_and_why() {
    struct Quitter;
    impl Player<Pig> for Quitter {
        fn choose(&mut self, _: Turn<Pig>) -> Result<pig::Action, PlayerError> {
            Err(PlayerError::new(Fault::Quit, "bored"))
        }
    }
    let mut players: [&mut dyn Player<Pig>; 2] = [&mut Random, &mut Quitter];
    assert_eq!(
        Table::new(Pig::default(), 1).play(&mut players).unwrap_err().to_string(),
        "seat 2 could not move: bored"
    );
    assert!(matches!(
        Table::new(Pig::default(), 1).play(&mut [Random]),
        Err(PlayError::Seats { seats: 2, players: 1, .. })
    ));
}

#[test]
fn the_step_limit_is_an_error_and_no_draw() {
    let game = *twenty_one::entry().setup("rounds=none").unwrap().game();
    let mut table = Table::new(game, 1).step_limit(100);
    assert_eq!(
        table.play(&mut [|_: Turn<TwentyOne>| twenty_one::Action::Skip; 2]),
        Err(PlayError::StepLimit(100))
    );
    assert_eq!(table.outcome(), None);
}

#[test]
fn broken_rules_are_an_error() {
    for node in [Node::Choice(5, vec![vec![(1, 0)]]), Node::Choice(0, vec![]), Node::End(vec![2.0])] {
        let played = Table::new(GraphGame { seats: 1, nodes: vec![node] }, 1).play(&mut [Random]);
        assert!(matches!(played, Err(PlayError::Rules(_))), "{played:?}");
    }
}

#[test]
fn a_draw_does_not_hide_broken_rules() {
    for broken in [Node::Choice(5, vec![vec![(1, 0)]]), Node::Choice(0, vec![])] {
        let game = GraphGame { seats: 1, nodes: vec![Node::Choice(0, vec![vec![(1, 1)]]), broken] };
        let draws = Draws::default().after(1);
        let played = Table::new(game.clone(), 1).draws(draws.clone()).play(&mut [Random]);
        assert!(matches!(played, Err(PlayError::Rules(_))), "{played:?}");
        let simulated = Simulation::new(game, 1).draws(draws).run(1, || vec![Random]);
        assert_eq!(simulated.unwrap_err().error, played.unwrap_err());
    }
}

#[test]
fn changing_a_player_does_not_change_the_rolls() {
    let rolls = |total| {
        let (mut rolls, strategy) = (Vec::new(), pig::hold(total));
        let player = |turn: Turn<Pig>| {
            (0..total).for_each(|_| _ = turn.dice.roll(6));
            strategy(turn.game, turn.view)
        };
        Table::new(Pig::default(), 9)
            .play_observed(&mut [player; 2], |table| rolls.extend(table.last_event(&[]).rolls))
            .unwrap();
        rolls
    };
    let mut dice = Seeded::new(9);
    let expected: Vec<_> = (0..25).map(|_| dice.roll(6)).collect();
    assert_eq!((&rolls(5)[..25], &rolls(30)[..25]), (&expected[..], &expected[..]));
}

#[test]
fn a_player_is_told_neither_secret_actions_nor_draws() {
    let mut heard = Vec::new();
    let mut guesser = |turn: Turn<Pennies>| {
        heard.extend(turn.events(0).map(|event| (event.seat, event.action, event.rolls)));
        0
    };
    let mut table = Table::new(Pennies, 1);
    table.act(1).unwrap();
    assert_eq!((table.last_event(&[0]).action, table.last_event(&[0, 1]).action), (Some(1), None));
    table.ask(&mut guesser).unwrap();
    assert_eq!(heard, [(None, None, vec![1]), (Some(0), None, vec![])]);
    assert_eq!(table.act(0), Err(PlayError::Over));
}

#[test]
fn the_core_has_no_cap_on_seats() {
    let game = GraphGame {
        seats: 40,
        nodes: vec![Node::Choice(39, vec![vec![(1, 1)]]), Node::End(vec![0.025; 40])],
    };
    let shares = Simulation::new(game, 10).rotate(true).run(1, || vec![Random; 40]).unwrap();
    crate::assert_near(shares[39].mean(), 0.025, 1e-9);
}

#[test]
fn the_interval_of_a_points_game_is_as_narrow_as_its_points_are_steady() {
    // A share of 0.1 or 0.3, with equal chances: the standard error of 400 games is 0.005.
    let nodes = vec![Node::Choice(0, vec![vec![(1, 1), (1, 2)]]), Node::End(vec![0.1]), Node::End(vec![0.3])];
    let share = Simulation::new(GraphGame { seats: 1, nodes }, 400).run(1, || vec![Random]).unwrap()[0];
    crate::assert_near(share.interval()[0], share.mean() - 0.0098, 0.0004);
    crate::assert_near(share.interval()[1], share.mean() + 0.0098, 0.0004);
}

#[test]
fn threads_never_change_a_simulation() {
    let run = |threads| {
        Simulation::new(TwentyOne::new(3).unwrap(), 1001)
            .rotate(true)
            .workers(Workers::new(threads))
            .run(4, || vec![Random; 3])
    };
    assert_eq!(run(1), run(2));
    assert_eq!(run(1), run(7));
    assert_eq!(run(1).unwrap()[0].games(), 1001);
}

#[test]
fn rotation_credits_players_and_not_seats() {
    // Seat 0 picks the winning seat. The first player picks its own, and each of the others finds it half of the time.
    let mut nodes = vec![Node::Choice(0, (1..=3).map(|node| vec![(1, node)]).collect())];
    nodes.extend((0..3).map(|winner| Node::End((0..3).map(|seat| f64::from(seat == winner)).collect())));
    let players = || [0, 2, 1].map(|pick| move |_: Turn<GraphGame>| pick).to_vec();
    let shares = Simulation::new(GraphGame { seats: 3, nodes }, 99).rotate(true).run(1, players).unwrap();
    assert_eq!(
        shares.iter().map(|share| share.mean()).collect::<Vec<_>>(),
        [4.0 / 6.0, 1.0 / 6.0, 1.0 / 6.0]
    );
    assert!(shares.iter().all(|share| share.is_exact() && share.games() == 99));
}

#[test]
fn a_player_that_wins_every_game_of_chance_has_wilsons_interval() {
    let nodes = vec![Node::Choice(0, vec![vec![(1, 1), (1, 2)]]), Node::End(vec![1.0]), Node::End(vec![1.0])];
    let share = Simulation::new(GraphGame { seats: 1, nodes }, 99).run(1, || vec![Random]).unwrap()[0];
    crate::assert_near(share.interval()[0], 0.962_647, 1e-6);
}

#[test]
fn a_player_with_chance_of_its_own_is_not_taken_to_be_exact() {
    let nodes =
        vec![Node::Choice(0, vec![vec![(1, 1)], vec![(1, 2)]]), Node::End(vec![1.0]), Node::End(vec![1.0])];
    let players = || {
        let mut games = 0;
        vec![move |_: Turn<GraphGame>| {
            games += 1;
            usize::from(games == 7)
        }]
    };
    assert!(!Simulation::new(GraphGame { seats: 1, nodes }, 10).run(1, players).unwrap()[0].is_exact());
}

/// Take one stone or two; whoever takes the last wins. It has the six required methods and `show`.
#[derive(Clone)]
struct Nim;

impl Game for Nim {
    type State = (u8, Seat);
    type Action = u8;
    type View = (u8, Seat);

    fn seats(&self) -> usize {
        2
    }

    fn initial_state(&self, _: &mut impl Dice) -> (u8, Seat) {
        (7, 0)
    }

    fn status(&self, &(stones, mover): &(u8, Seat)) -> Status {
        if stones == 0 { Status::Over(Outcome::winners(2, [1 - mover])) } else { Status::ToMove(mover) }
    }

    fn legal_actions(&self, &(stones, _): &(u8, Seat), out: &mut Vec<u8>) {
        out.extend(1..=stones.min(2));
    }

    fn apply(&self, (stones, mover): &mut (u8, Seat), taken: u8, _: &mut impl Dice) {
        (*stones, *mover) = (*stones - taken, 1 - *mover);
    }

    fn view(&self, state: &(u8, Seat), _: Seat) -> (u8, Seat) {
        *state
    }
}

impl Playable for Nim {
    fn show(&self, (stones, _): &(u8, Seat), _: &[String]) -> String {
        format!("{stones} stones")
    }
}

#[test]
fn six_methods_and_a_text_get_the_laws_the_solver_search_and_a_tournament() {
    let entry = Entry::new("nim", |_| Ok(Nim)).solvable();
    Laws::new(entry.clone()).assert();
    assert_eq!(Solver::new(Nim).solve().unwrap().best_action(&(7, 0)), Some(1));

    let (setup, folder) = (entry.setup("").unwrap(), tempfile::tempdir().unwrap());
    let entrants = Roster::new(&setup).lineup(["optimal", "mcts"]).unwrap();
    let standings = Tournament::new(&setup, entrants, 10).seed(1).run(folder.path().join("j")).unwrap();
    assert_eq!(standings.players[0].share, 0.5, "whoever starts wins");
}

/// Takes the first action, and reads no events.
struct First;

impl<G: Game> Player<G> for First {
    fn choose(&mut self, turn: Turn<G>) -> Result<G::Action, PlayerError> {
        Ok(turn.legal[0].clone())
    }

    fn reads_events(&self) -> bool {
        false
    }
}

/// Takes each action in turn, and writes down all that it is given.
#[derive(Clone, Default)]
struct Logger(Arc<Mutex<Vec<String>>>);

impl<G: Game + std::fmt::Debug> Player<G> for Logger {
    fn begin(&mut self, game: &G, seat: Seat) -> Result<(), PlayerError> {
        self.0.lock().unwrap().push(format!("begin {game:?} {seat}"));
        Ok(())
    }

    fn choose(&mut self, turn: Turn<G>) -> Result<G::Action, PlayerError> {
        self.0.lock().unwrap().push(format!("{turn:?} {:?}", turn.events(0).collect::<Vec<_>>()));
        Ok(turn.legal[self.0.lock().unwrap().len() % turn.legal.len()].clone())
    }

    fn end(&mut self, last: Turn<G>, outcome: &Outcome) {
        self.0.lock().unwrap().push(format!("{last:?} {:?} {outcome:?}", last.events(1).last()));
    }
}

#[test]
fn a_player_of_your_own_gets_the_same_calls_in_a_simulation_as_at_a_table() {
    fn check<G: Game + std::fmt::Debug>(game: G) {
        // `First` reads no events, which must not keep them from the player beside it.
        let seat =
            |logger: &Logger| -> Vec<Box<dyn Player<G>>> { vec![Box::new(First), Box::new(logger.clone())] };
        let (in_simulation, at_table) = (Logger::default(), Logger::default());
        Simulation::new(game.clone(), 3).run(1, || seat(&in_simulation)).unwrap();
        let dice = &mut tabletop::dice::Seeded::new(1);
        for _ in 0..3 {
            Table::with_dice(game.clone(), &mut *dice, 1).play(&mut seat(&at_table)).unwrap();
        }
        assert_eq!(*in_simulation.0.lock().unwrap(), *at_table.0.lock().unwrap());
    }
    check(Pig::new(2, 15, 6).unwrap());
    check(tabletop::games::Tsuro::default());
}

#[test]
fn a_simulation_checks_the_actions_of_a_player_that_reads_no_events() {
    struct Holder;
    impl Player<Pig> for Holder {
        fn choose(&mut self, turn: Turn<Pig>) -> Result<pig::Action, PlayerError> {
            assert_eq!(turn.events(0).count(), 0);
            Ok(pig::Action::Hold)
        }

        fn reads_events(&self) -> bool {
            false
        }
    }
    let error = Simulation::new(Pig::default(), 1).run(1, || vec![Holder, Holder]).unwrap_err();
    assert!(matches!(error.error, PlayError::Illegal { seat: 0, .. }));
}

#[test]
fn a_player_of_your_own_gets_the_same_calls_in_a_tournament_as_at_a_table() {
    let (setup, folder) = (pig::entry().setup("goal=15").unwrap(), tempfile::tempdir().unwrap());
    let (in_tournament, at_table, journal) = (Logger::default(), Logger::default(), folder.path().join("j"));
    let entrants = ["a", "b"].map(|name| Contender::new(name, in_tournament.clone()));
    Tournament::new(&setup, entrants.into(), 1).seed(1).run(&journal).unwrap();

    // The same game again: the tournament's dice, and its actions whatever the player's own dice say.
    let mut actions = Vec::new();
    let record = tabletop::arena::read_game(&journal, 1).unwrap();
    record.replay(&pig::entry(), |table| actions.extend(table.last_event(&[]).action)).unwrap();
    let mut table = Table::with_dice(*setup.game(), Seeded::stream(1, 1), 0);
    for action in actions {
        table.clone().ask(&mut at_table.clone()).unwrap();
        table.act(action).unwrap();
    }
    let (found, wanted) = (in_tournament.0.lock().unwrap(), at_table.0.lock().unwrap());
    assert_eq!(found[2..found.len() - 2], wanted[..]);
    assert_eq!(found[1], format!("begin {:?} 1", setup.game()));
    assert!(found[found.len() - 1].ends_with(&format!("{:?}", table.outcome().unwrap())));
}

#[test]
fn a_table_can_start_anywhere_look_ahead_and_start_again() {
    use tabletop::games::pig::{Action, Pig};

    let pig = Pig::default();
    let mut table = Table::at(pig, pig.position(&[97, 0], 0).unwrap(), 1);
    let after = table.successors(&Action::Roll).unwrap();
    let totals = Vec::from_iter(after.iter().map(|(table, _)| table.state().turn_total()));
    assert_eq!(
        (&totals[..2], after.iter().map(|(_, chance)| chance).sum::<f64>().round()),
        (&[0, 2][..], 1.0)
    );
    assert!(table.successors(&Action::Hold).unwrap().is_empty());
    let wins = (0..200).filter(|&seed| table.playout(seed).unwrap().shares()[0] == 1.0).count();
    assert!(wins > 190 && table.steps() == 0);
    let setup = pig::entry().setup("").unwrap();
    let record =
        |table: &Table<Pig>| Record::new(&setup, table, ["a", "b"]).map_err(|error| error.to_string());
    assert!(record(&table).is_err_and(|error| error.contains("not played from its start")));
    table.restart();
    assert!(table.state() == Table::new(pig, 1).state() && record(&table).is_ok());
}

#[test]
fn long_work_stops_when_its_watcher_says_so() {
    let endless = || {
        tabletop::analysis::Simulation::new(tabletop::games::Pig::default(), 1 << 40)
            .run(1, || vec![Random, Random])
    };
    let stopped = tabletop::interrupt::watch(|| Err("enough".into()), endless);
    assert_eq!(stopped.unwrap_err().to_string(), "enough");
}
