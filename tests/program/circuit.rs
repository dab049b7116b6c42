use crate::Workdir;

#[test]
fn the_four_classroom_dialogues() {
    let dialogue = |answers| Workdir::new().run_with_input("circuit --srand 333", answers).ok();
    insta::assert_snapshot!(
        ["4\n10\n1\n", "4\n10\n2\n", "1\n11\n3\n", "6\n12\n10000000\n"].map(dialogue).join("\n")
    );
}

#[test]
fn answers_may_be_typed_in_any_usual_way() {
    let dialogue = |answers| Workdir::new().run_with_input("circuit --srand 333", answers).ok();
    for answers in ["4 10 1000", "\u{feff} 4 \r\n\r\n10\r\n1,000\r\n", "4, 10, 1e3\n", "4\t10\n1_000\n"] {
        assert_eq!(dialogue(answers), dialogue("4\n10\n1000\n"), "{answers:?}");
    }
}

#[test]
fn a_bad_answer_is_explained_and_asked_again() {
    insta::assert_snapshot!(
        Workdir::new()
            .run_with_input("circuit --srand 333", "0\n-1\nfour\n1\n99999999999999999999\n11\n3 000\n3\n")
            .ok()
    );
    Workdir::new()
        .run_with_input("circuit", "4\n")
        .fails(1, "the input ended before the answer to \"How many spots are on each side?\"");
}

#[test]
fn it_asks_only_for_what_is_missing() {
    let dir = Workdir::new();
    let report = "The following spots on each side have the most landings:\nOn side 1, spot 9 has the most landings: 2\n";
    assert_eq!(dir.run("circuit --sides 1 --cells 11 --laps 3 --srand 333").ok(), report);
    assert_eq!(
        dir.run_with_input("circuit --sides 1 --laps 3 --srand 333", "11").ok(),
        format!("How many spots are on each side? \n{report}")
    );
    assert_eq!(dir.run_with_input("circuit --exact --json", "1 2").json()["probabilities"][1], 1.0 / 36.0);
}

#[test]
fn the_board_and_the_chart() {
    let dir = Workdir::new();
    insta::assert_snapshot!(
        dir.run("circuit --sides 2 --cells 4 --laps 100 --srand 1 --exact --board --svg b.svg").ok()
    );
    assert!(dir.read("b.svg").contains("landings in 100 laps"));
    assert_eq!(
        dir.run("circuit --sides 1 --cells 2 --exact --svg no/such.svg").fails(1, "no/such.svg").out,
        ""
    );
}

#[test]
fn a_board_of_ten_million_spots_works() {
    let report = Workdir::new().run("circuit --sides 2 --cells 5e6 --laps 3 --seed 1 --exact").ok();
    assert!(
        report.contains("On side 2, spot 5000001 has the best chance of a landing: 0.142857143"),
        "{report}"
    );
}
