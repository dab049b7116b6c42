use std::io::{self, Write};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use tabletop::analysis::Simulation;
use tabletop::dice::Seeded;
use tabletop::games::pig::{self, Action, Pig};
use tabletop::games::{Tsuro, TwentyOne};
use tabletop::players::{Console, Human, Mcts, Random, Roster};
use tabletop::{Fault, Imagine, Player, PlayerError, Table, Turn};

use crate::toys::{Pennies, SURE_THING};

#[derive(Clone, Default)]
struct Screen(Arc<Mutex<Vec<u8>>>);

impl Write for Screen {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// What a person who types this chooses at 8 to 9 with 2 in hand, and what they are shown.
fn human(typed: &'static str) -> (Result<Action, PlayerError>, String) {
    let (setup, screen) = (pig::entry().setup("goal=12").unwrap(), Screen::default());
    let mut human = Human::new(
        Console::new(typed.as_bytes(), screen.clone()),
        &Roster::new(&setup),
        &["Ann".into(), "Bo".into()],
    );
    let state = setup.game().position(&[8, 9], 2).unwrap();
    let chosen =
        human.choose(Turn::new(setup.game(), 0, &state, &[Action::Roll, Action::Hold], &mut Seeded::new(0)));
    (chosen, String::from_utf8(screen.0.lock().unwrap().clone()).unwrap())
}

#[test]
fn a_human_answers_by_word_number_or_initial() {
    for typed in ["hold\n", "\u{feff}  HOLD \r\n", "2", "h\n", "\n0\n3\nx\nhelp\n2\n"] {
        assert_eq!(human(typed).0, Ok(Action::Hold), "{typed:?}");
    }
    assert_eq!(human("Quit\n").0.unwrap_err().fault, Fault::Quit);
    assert_eq!(human("what\n").0.unwrap_err().fault, Fault::Disconnect);
}

#[test]
fn a_human_sees_the_position_help_and_hints() {
    insta::assert_snapshot!(human("\x1b[2J\nhelp\nhint\nroll\n").1);
}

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
fn search_gets_stronger_with_its_budget() {
    let setup = pig::entry().setup("goal=25").unwrap();
    let share = |spec| {
        let lineup = Roster::new(&setup).lineup([spec, "optimal"]).unwrap();
        let players = || lineup.iter().map(|contender| contender.player().unwrap()).collect();
        Simulation::new(*setup.game(), 1500).rotate(true).run(1, players).unwrap()[0].mean()
    };
    let shares = ["mcts:playouts=10", "mcts:playouts=150", "mcts:playouts=1500"].map(share);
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
