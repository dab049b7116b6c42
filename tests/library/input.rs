//! What people type.

use tabletop::games::{pig, twenty_one};
use tabletop::players::Roster;
use tabletop::text::{self, CountError};
use tabletop::{Game, Lines, Options};

#[test]
fn counts_are_read_as_people_write_them() {
    for (typed, count) in [
        ("0", 0),
        ("+5", 5),
        ("007", 7),
        ("4.0", 4),
        ("2.5e3", 2500),
        ("1e+3", 1000),
        ("1,000", 1000),
        ("\u{feff}12\r", 12),
        ("18446744073709551615", u64::MAX),
    ] {
        assert_eq!(text::count(typed), Ok(count), "{typed}");
    }
    for typed in ["", "x", "1.5", "1,5", "10.000", "1e", "e3", "1e-2", "_1", "1 000", "--1", "NaN", "1.25e1"]
    {
        assert!(matches!(text::count(typed), Err(CountError::Malformed(_))), "{typed}");
    }
    for typed in ["18446744073709551616", "2e19", "1e99999999999"] {
        assert!(matches!(text::count(typed), Err(CountError::TooLarge(_))), "{typed}");
    }
    assert_eq!(text::count("-3"), Err(CountError::Negative("-3".into())));
}

#[test]
fn text_is_made_harmless() {
    assert_eq!(text::plain("a\x1b[2J\u{9b}\u{202e}\nb é"), "a�[2J�� b é");
    assert_eq!(text::markup("<a b='1'>&\""), "&lt;a b=&#39;1&#39;&gt;&amp;&quot;");
}

#[test]
fn lines_are_read_in_any_usual_encoding() {
    let read = |bytes: &[u8]| {
        let mut lines = Lines::new(bytes, 20);
        std::iter::from_fn(|| lines.read().unwrap()).collect::<Vec<_>>()
    };
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        "\u{feff}é\u{a0a}\r\n\nb".encode_utf16().flat_map(bytes).collect::<Vec<_>>()
    };
    assert_eq!(read(&utf16(u16::to_le_bytes)), ["é\u{a0a}", "", "b"]);
    assert_eq!(read(&utf16(u16::to_be_bytes)), ["é\u{a0a}", "", "b"]);
    assert_eq!(read(b"Zo\xeb\n"), ["Zoë"]);
    let endless = Lines::new(std::io::BufReader::new(std::io::repeat(b'x')), 20).read();
    assert_eq!(endless.unwrap_err().to_string(), "line 1 is longer than 20 bytes");
}

#[test]
fn options_forgive_case_and_spaces_and_show_what_they_built() {
    assert_eq!(
        pig::entry().setup(" GOAL = 1e3 ,Seats=3,").unwrap().to_string(),
        "pig:seats=3,goal=1000,faces=6"
    );
    assert_eq!(
        twenty_one::entry().setup("target=30").unwrap().to_string(),
        "twenty-one:seats=2,target=30,faces=6,rounds=31,rolls=2"
    );
    assert_eq!("Suit=RED".parse::<Options>().unwrap().word("suit", &["black", "red"]), Ok("red"));
    assert_eq!("suit=red".parse::<Options>().unwrap().word("suit", &["Black", "Red"]), Ok("Red"));
    assert_eq!(crate::toys::pennies().setup("seats=2").unwrap().game().seats(), 2);
}

#[test]
fn bad_options_name_the_cause() {
    let problem = |options| pig::entry().setup(options).unwrap_err().to_string();
    assert_eq!(problem("gaol=5"), "unknown pig option `gaol`; the known ones are seats=2, goal=100, faces=6");
    assert_eq!(problem("goal=0"), "goal must be from 1 to 10000, but it is 0");
    assert_eq!(problem("goal=-1"), "goal must be from 1 to 10000, but `-1` is negative");
    assert_eq!(problem("goal=1,goal=2"), "the option `goal` is given twice");
    assert!(problem("goal=1,000").contains("no commas inside a number"));
    assert_eq!(
        crate::toys::pennies().setup("seats=3").unwrap_err().to_string(),
        "seats must be 2, but it is 3"
    );
}

#[test]
fn players_get_names_of_their_own() {
    let roster = Roster::new(&pig::entry().setup("").unwrap());
    let lineup = roster
        .lineup(["random", "random", "Ann = HOLD:n=5", "mcts:ms=5", "exec:X=1 ./a", "random#2=chase"])
        .unwrap();
    let names: Vec<_> = lineup.iter().map(|contender| contender.name()).collect();
    assert_eq!(names, ["random", "random#3", "Ann", "mcts:ms=5", "exec:X=1 ./a", "random#2"]);
    for specs in [
        &["a=random", "a=chase"][..],
        &["=random"],
        &["exec:"],
        &["random:1"],
        &["hold:0"],
        &["mcts:depth=3"],
    ] {
        assert!(roster.lineup(specs).is_err(), "{specs:?}");
    }
}
