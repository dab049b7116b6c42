use tabletop::games::{pig, tsuro};
use tabletop::players::Random;
use tabletop::{Record, RecordError, Table};

fn json() -> String {
    let setup = pig::entry().setup("goal=10").unwrap();
    let mut table = Table::with_dice(*setup.game(), tabletop::dice::Script::new([3, 6, 5]), 0);
    for action in [pig::Action::Roll, pig::Action::Hold, pig::Action::Roll, pig::Action::Roll] {
        table.act(action).unwrap();
    }
    Record::new(&setup, &table, ["Ann", "Zoë"]).unwrap().to_json()
}

fn open(bytes: &[u8]) -> Result<String, String> {
    let record = Record::read(bytes).map_err(|error| error.to_string())?;
    record.replay(&pig::entry(), |_| {}).map_err(|error| error.to_string())?;
    Ok(record.to_json())
}

#[test]
fn a_resaved_record_opens() {
    let json = json();
    let value: serde_json::Value = serde_json::from_str(&json).unwrap();
    let utf16 = format!("\u{feff}{json}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let resaved = [
        format!("\u{feff}{json}"),
        json.replace('\n', "\r\n"),
        format!("{value}"),
        format!("\n{value:#}\n\n"),
        json.replace("[0.0,1.0]", "[0, 1]"),
    ];
    for bytes in resaved.map(String::into_bytes).into_iter().chain([utf16]) {
        assert_eq!(open(&bytes), Ok(json.clone()));
    }
}

#[test]
fn a_damaged_record_names_the_cause_and_the_line() {
    for (from, to, wanted) in [
        (r#""action":"roll""#, r#""action":"hold""#, "step 1, on line 10: \"hold\" is not legal here"),
        (r#""action":"hold""#, r#""action":"fly""#, "step 2, on line 11: \"fly\" is no action of this game"),
        (r#""value":6"#, r#""value":7"#, "step 3, on line 12: a roll of 7 is impossible here"),
        (r#"{"seat":1"#, r#"{"seat":0"#, "step 3, on line 12: its seat is 0, but the move belongs to seat 1"),
        ("[1,6]", "[1,8]", "a roll is recorded as open from 1 to 8, but it is open from 1 to 6"),
        ("true", "false", "recorded as hidden"),
        (r#","rolls":[{"value":3,"range":[1,6],"open":true}]"#, "", "the rules need more rolls"),
        (r#""goal":10"#, r#""goal":2"#, "step 2, on line 11: the game is already over"),
        (r#""goal":10"#, r#""goal":0"#, "goal must be from 1"),
        ("[0.0,1.0]", "[1.0,0.0]", "the record gives the outcome [1.0, 0.0], but its steps give [0.0, 1.0]"),
        ("[0.0,1.0]", "[0.0]", "not one share"),
        ("[0.0,1.0]", "null", "outcome none yet"),
        (r#""rules": 1"#, r#""rules": 2"#, "rules version 2"),
        (r#""steps""#, r#""stops""#, "missing field `steps`"),
        (r#""seats":2"#, r#""seats":3"#, "does not suit a table of 2"),
        (r#""opening": []"#, r#""opening": ["#, "line 8"),
        ("tabletop-record", "other", "its format is `other`"),
    ] {
        let problem = open(json().replacen(from, to, 1).as_bytes()).unwrap_err();
        assert!(problem.contains(wanted), "{to}: {problem}");
    }
}

#[test]
fn keys_and_fouls_from_a_later_release_are_passed_over() {
    let later = json().replace(
        r#""outcome""#,
        r#""venue": 1, "fouls": [{"seat":0,"step":1,"kind":"rude","reason":""}], "outcome""#,
    );
    assert_eq!(Record::from_json(&later).unwrap().fouls()[0].kind, tabletop::Fault::Other);
}

#[test]
fn no_part_of_a_record_passes_for_one() {
    let json = json();
    assert!((0..json.trim_end().len()).all(|end| open(&json.as_bytes()[..end]).is_err()));
}

#[test]
fn a_newer_record_says_so_whatever_its_shape() {
    let newer = Record::from_json(r#"{"format":"tabletop-record","version":2,"steps":"?"}"#);
    assert!(matches!(newer, Err(RecordError::Newer(2))));
}

#[test]
fn an_unfinished_game_replays_to_where_it_stopped() {
    let setup = tsuro::entry().setup("seats=3").unwrap();
    let mut table = Table::new(*setup.game(), 2);
    (0..7).for_each(|_| table.ask(&mut Random).unwrap());
    let record = Record::from_json(&Record::new(&setup, &table, ["a", "b", "c"]).unwrap().to_json()).unwrap();
    assert_eq!((record.steps(), record.outcome()), (7, None));
    assert_eq!(record.replay(&tsuro::entry(), |_| {}).unwrap().state(), table.state());
    assert!(record.replay(&pig::entry(), |_| {}).is_err());
}

#[test]
fn an_outcome_comes_back_from_json_whole() {
    use tabletop::Outcome;

    for outcome in
        [Outcome::draw(2), Outcome::from_scores([-2, 2]), Outcome::winners(2, [0]).with_scores([1, 5])]
    {
        assert_eq!(
            serde_json::from_str::<Outcome>(&serde_json::to_string(&outcome).unwrap()).unwrap(),
            outcome
        );
    }
    assert_eq!(serde_json::to_string(&Outcome::draw(2)).unwrap(), "[0.5,0.5]");
}
