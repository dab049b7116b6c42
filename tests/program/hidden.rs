//! The commands on games with secrets.

use crate::Workdir;

#[test]
#[ignore = "builds an example"]
fn solve_reports_kuhn_poker_and_writes_its_strategies() {
    let dir = Workdir::for_example("poker");
    let texts =
        ["solve kuhn best honest", "solve kuhn nash nash --csv nash.csv"].map(|call| dir.run(call).ok());
    insta::assert_snapshot!(texts.join("\n") + "\n" + &dir.read("nash.csv"));
}

#[test]
#[ignore = "builds an example"]
fn solve_finds_an_equilibrium_to_the_tolerance_on_any_number_of_threads() {
    let dir = Workdir::for_example("poker");
    let [loose, tight] = ["", "--tolerance 1e-5"].map(|option| dir.json(&format!("solve leduc {option}")));
    let number = |solved: &serde_json::Value, key| solved.pointer(key).unwrap().as_f64().unwrap();
    // A seat's payoffs run from -13 to 13.
    assert!((26e-5..=26e-4).contains(&number(&loose, "/exploitability")), "{loose}");
    assert!(
        number(&tight, "/exploitability") <= 1e-5
            && number(&tight, "/iterations") > number(&loose, "/iterations")
    );
    assert!(
        (number(&tight, "/scores/0") + 0.085_606).abs() <= number(&tight, "/error_bound") + 1e-6,
        "{tight}"
    );
    assert_eq!(loose["information_sets"], 2 * 468);
    assert_eq!(dir.json("solve leduc --threads 1"), dir.json("solve leduc --threads 4"));
    assert_eq!(dir.json("solve leduc optimal optimal")["scores"], loose["scores"]);
}

#[test]
#[ignore = "builds an example"]
fn each_information_set_has_a_text_of_its_own() {
    let dir = Workdir::for_example("duel");
    let solved = dir.json("solve duel:deck=6 --csv duel.csv");
    let table = dir.read("duel.csv");
    let mut sets: Vec<_> = table.lines().skip(1).map(|row| row.rsplitn(3, ',').nth(2).unwrap()).collect();
    sets.dedup();
    assert_eq!(solved["information_sets"], sets.len());
}

#[test]
#[cfg(unix)]
fn optimal_plays_through_the_protocol_as_it_does_built_in() {
    let dir = Workdir::new();
    let exact = dir.json("solve liars-dice:faces=3 optimal random")["values"][0].as_f64().unwrap();
    for player in ["optimal", "'exec:$TABLETOP join liars-dice:faces=3 optimal --seed 1'"] {
        let played = dir.json(&format!("simulate liars-dice:faces=3 {player} random --games 2000 --seed 1"));
        let [low, high] = [0, 1].map(|end| played["players"][0]["ci95"][end].as_f64().unwrap());
        assert!(low - 0.01 < exact && exact < high + 0.01, "{exact} and {played}");
    }
}

#[test]
fn a_person_meets_optimal_where_that_is_quick_and_gets_the_mix_as_a_hint() {
    let dir = Workdir::new();
    let small = dir.run_with_input("play liars-dice:faces=3 --seed 1", "hint\n2x3\n").ok();
    assert!(small.contains("An equilibrium picks at random") && small.contains("optimal: call"), "{small}");
    let large = dir.run_with_input("play liars-dice:dice=5 --seed 1", "10x6\n").ok();
    assert!(large.contains("mcts: call"), "{large}");
}
