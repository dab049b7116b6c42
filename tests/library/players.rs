use std::io::{self, Write};
use std::sync::{Arc, Mutex};

use tabletop::dice::{Script, Seeded};
use tabletop::games::liars_dice::{self, Bid};
use tabletop::games::pig::{self, Action};
use tabletop::players::{Console, Human, Roster};
use tabletop::{Fault, Player, PlayerError, Table, Turn};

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
fn a_game_that_cannot_be_solved_gets_a_hint_from_search() {
    let (setup, screen) = (liars_dice::entry().setup("dice=5").unwrap(), Screen::default());
    let console = Console::new("hint\ncall\n".as_bytes(), screen.clone());
    let mut table = Table::with_dice(*setup.game(), Script::new([0; 10]), 0);
    table.act(liars_dice::Action::Bid(Bid { count: 10, face: 4 })).unwrap();
    table.ask(&mut Human::new(console, &Roster::new(&setup), &["Ann".into(), "Bo".into()])).unwrap();
    insta::assert_snapshot!(String::from_utf8(screen.0.lock().unwrap().clone()).unwrap());
}
