use serde_json::json;

use crate::Workdir;

#[test]
fn a_seeded_playthrough_of_each_game() {
    let dir = Workdir::new();
    for (name, table) in [
        ("circuit", "circuit random"),
        ("pig", "pig:goal=30 hold:10 keep-pace"),
        ("twenty_one", "21 stand:17 watchful"),
        ("tsuro", "tsuro simple random random"),
    ] {
        let narration = dir.run(&format!("play {table} --seed 5 --record game.json")).ok();
        assert_eq!(dir.run("replay game.json").ok(), narration);
        insta::assert_snapshot!(name, narration);
    }
}

#[test]
fn tsuro_shows_a_person_the_board_and_numbered_choices() {
    insta::assert_snapshot!(
        Workdir::new().run_with_input("play tsuro You=human simple --seed 1", "h 0 4\n2\nquit\n").ok()
    );
}

#[test]
fn a_game_says_why_it_ended_and_who_is_out() {
    let dir = Workdir::new();
    for (table, ending) in [
        (
            "21:rounds=2 a=stand:9 b=stand:99",
            "Round 2 was the last. 14 is the highest score within 21.\nb wins.\n",
        ),
        ("21 a=stand:9 b=stand:99", "b went bust.\na wins.\n"),
        ("21 a=stand:99 b=stand:99", "Everybody went bust.\nNobody wins.\n"),
    ] {
        // The dice begin 5 4 4 3 3 4 5 2 3 6 5.
        let narration = dir.run(&format!("play {table} --srand 333")).ok();
        assert!(narration.ends_with(ending), "{narration}");
        assert_eq!(narration.contains("b is out: bust with 2"), ending.contains("bust"));
    }
}

#[test]
fn leaving_a_game_keeps_its_record() {
    let dir = Workdir::new();
    assert!(
        dir.run_with_input("play pig --seed 1 --record quit.json", "roll\nhold\nquit\n")
            .ok()
            .ends_with("human has quit.\n")
    );
    dir.run_with_input("play pig --seed 1 --record ended.json", "roll\nhold\n")
        .fails(1, "human could not move: the input ended");
    assert_eq!(dir.read("quit.json"), dir.read("ended.json"));
    assert!(dir.run("replay quit.json").ok().ends_with("The game is unfinished.\n"));

    let mut killed = dir.start("play pig --seed 1 --record killed.json");
    std::io::Write::write_all(killed.0.stdin.as_mut().unwrap(), b"roll\nhold\n").unwrap();
    crate::eventually(|| {
        std::fs::read_to_string(dir.path("killed.json")).is_ok_and(|record| record == dir.read("quit.json"))
    });
}

#[test]
fn srand_rolls_through_the_ordinary_runner() {
    let dir = Workdir::new();
    assert!(
        dir.run("play pig hold:13 random --srand 333")
            .ok()
            .starts_with("hold:13: roll, rolled 5 (turn total 5)\nhold:13: roll, rolled 4")
    );
    // In one stream, the first roll of each game is the next of 5 4 4 3 3 4 5 2 3 6 5 2 4 1 5.
    let shares = dir.json("simulate pig:goal=1 --srand 333 --games 14");
    assert_eq!(shares["players"][1]["share"], 1.0 / 14.0);
}

#[test]
fn a_run_without_a_seed_reports_one_that_repeats_it_on_any_threads() {
    let dir = Workdir::new();
    for command in [
        "simulate tsuro mcts:playouts=5 random --games 100 --rotate",
        "circuit --sides 2 --cells 9 --laps 2e6 --board",
        "play 21 random random",
    ] {
        let first = dir.run(command);
        let seed = first.err.trim().strip_prefix("seed ").unwrap().to_owned();
        let again = dir.run(&format!("{command} --seed {seed} --threads 3"));
        assert_eq!(again.err, "");
        assert_eq!(again.ok(), first.ok());
    }
}

#[test]
fn check_gives_each_verdict() {
    let dir = Workdir::new();
    for (game, verdict, method, longest) in [
        ("twenty-one", "bounded", "exhaustive", json!(86)),
        ("pig:goal=30", "almost-surely", "exhaustive", json!(null)),
        ("pig --max-states 1000", "unknown", "partial", json!(null)),
        ("21:seats=8 --max-states 1000", "bounded", "declared", json!(352)),
        ("tsuro", "bounded", "declared", json!(37)),
        ("circuit:dice=20", "bounded", "declared", json!(2)),
    ] {
        let found = &dir.json(&format!("check {game} --games 20 --seed 1"))["termination"];
        assert_eq!(
            [&found["verdict"], &found["method"], &found["longest"]],
            [&json!(verdict), &json!(method), &longest],
            "{game}"
        );
    }
    let stall = dir.run("check twenty-one:rounds=none --seed 1").fails(1, "can stall").out;
    assert!(stall.ends_with("The loop:\n    seat 1: skip\n    seat 2: skip\n"), "{stall}");
}

#[test]
fn solve_answers_at_a_position_and_writes_the_policy() {
    let dir = Workdir::new();
    insta::assert_snapshot!(
        dir.run("solve pig --at 78,99,20").ok() + &dir.run("solve 21 best watchful --at 17,19done").ok()
    );
    dir.run("solve pig:goal=50 --csv policy.csv --svg policy.svg").ok();
    let csv = dir.read("policy.csv");
    assert!(
        csv.starts_with("score,opponent,turn_total,action,roll,hold\n0,0,0,roll,0.546150844,\n"),
        "{}",
        &csv[..200]
    );
    assert!(csv.contains("\n0,0,25,hold,0.716655260,0.735886509\n") && csv.contains("\n0,49,25,roll,"));
    assert!(dir.read("policy.svg").contains("<title>0 to 49: never hold</title>"));
}

#[test]
fn a_wrong_call_exits_2_and_names_the_cause() {
    let dir = Workdir::new();
    for (call, cause) in [
        (
            "play chess",
            "unknown game `chess`; the known ones are circuit, pig, twenty-one, tsuro, liars-dice",
        ),
        ("play pig random simple", "unknown pig player `simple`; the known ones are human, random, hold"),
        ("play pig:goals=5", "unknown pig option `goals`"),
        ("compare pig:seats=4 chase random", "pig has 4 seats; name a player for each of the others too"),
        ("play pig random", "seats must be from 2 to 8, but it is 1"),
        ("play pig:seats=3 random random", "seats=3 does not suit a table of 2"),
        (
            "play tsuro optimal random",
            "there is no optimal player: the dice of one step can fall in more than",
        ),
        ("play pig:goal=99999999999999999999999", "too large"),
        ("simulate pig human random", "`human` cannot play here"),
        ("simulate pig --games 0", "0 is out of range"),
        ("simulate pig --games -5", "`-5` is negative"),
        ("simulate pig --games many", "`many` is not a whole number"),
        ("simulate pig --seed 1 --srand 1", "give only one"),
        ("--seed 1 simulate pig --srand 1", "give only one"),
        ("simulate pig --srand 4294967296", "out of range"),
        ("simulate pig --threads 0", "out of range"),
        ("circuit --sides 1e7 --cells 1e7 --laps 1", "the number of spots"),
        ("circuit --sides 1 --cells 1 --laps 1e18", "out of range"),
        ("circuit --colour", "--colour"),
        ("solve pig mcts best", "not a fixed function"),
        ("solve pig --at 78,99", "it needs 3 numbers"),
        ("solve pig --at 78,99,22", "the turn's total must be from 0 to 21"),
        ("solve liars-dice mcts best", "not a fixed function"),
        ("solve liars-dice --tolerance 0", "a number above 0"),
        ("solve liars-dice --tolerance nan", "a number above 0"),
        ("solve liars-dice --at 1", "action 1, `1`, is not legal"),
        ("solve 21 --svg x.svg", "does not offer --svg"),
        ("tournament pig random --games 5 --out j", "at least 2 players"),
        ("tournament pig random human --games 5 --out j", "a human cannot"),
        ("tournament pig random random --games 5 --out j --shard 1/2", "needs --seed"),
        ("tournament pig random random --games 5 --out j --shard 0/2 --seed 1", "out of range"),
        ("tournament pig random random --games 5 --out j --move-time 5", "a number and a unit"),
        ("tournament pig random random --games 5 --out j --remote 1", "--listen"),
        ("tournament pig random --games 5 --out j --remote 1 --listen-xml 0", "has no XML protocol"),
        ("tournament pig random random --games 5 --out j --srand 1", "cannot use --srand"),
    ] {
        dir.run(call).fails(2, cause);
    }
    assert_eq!(dir.folder.path().read_dir().unwrap().count(), 0, "a wrong call left a file behind");
}

#[test]
fn a_failed_run_exits_1_and_names_the_cause() {
    let dir = Workdir::new();
    dir.write("empty.json", "");
    dir.write("newer.json", r#"{"format":"tabletop-record","version":9}"#);
    for (call, cause) in [
        ("replay missing.json", "missing.json: "),
        ("replay empty.json", "empty.json: this is not a whole record"),
        ("replay newer.json", "format 9, newer"),
        ("standings newer.json", "line 1: this is not a tournament's journal"),
        ("web newer.json", "format 9, newer"),
        ("play pig --record no/such.json", "no/such.json"),
        ("solve tsuro", "the game is too large"),
        ("solve tsuro:seats=3", "at most two seats; give the others a fixed strategy"),
        ("solve liars-dice --max-states 1e4", "more than 10000 states, counting each once for every way"),
        ("solve liars-dice:faces=3 --tolerance 1e-300 --max-states 2000", "raise --tolerance"),
        ("solve liars-dice:faces=2 --csv no/such.csv", "no/such.csv"),
        ("solve pig --max-states 1e3", "more than 1000 states; raise --max-states"),
    ] {
        dir.run(call).fails(1, cause);
    }
}

#[test]
fn a_name_in_a_record_cannot_reach_the_terminal() {
    let dir = Workdir::new();
    dir.run("play pig:goal=5 Ann=random random --record game.json").ok();
    dir.write("game.json", dir.read("game.json").replace("Ann", r"\u001b[2J\n"));
    assert!(dir.run("replay game.json").ok().starts_with("�[2J : roll"));
}

#[test]
fn a_closed_pipe_is_no_error() {
    let dir = Workdir::new();
    for call in [
        "circuit --sides 1 --cells 1e5 --exact --board",
        "play circuit:cells=1e4 random --seed 1",
        "circuit --sides 1 --cells 1e5 --exact --json",
    ] {
        let mut running = dir.start(call);
        drop(running.0.stdout.take());
        let ran = running.finish();
        assert_eq!((ran.code, ran.err.as_str()), (Some(0), ""), "{call}");
    }
}

#[test]
fn help_lists_the_common_options_first() {
    let dir = Workdir::new();
    let help = dir.run("tournament --help").ok();
    let order = [
        "Options:",
        "  --games",
        "  --out",
        "Options for every command:",
        "  --seed",
        "Options for outside players:",
        "  --move-time",
        "Options for the sandbox:",
        "Options for remote players:",
        "  --tokens",
        "Options for several machines:",
        "  --slurm",
    ];
    assert!(order.map(|text| help.find(text).unwrap()).is_sorted(), "{help}");
    assert_eq!(dir.run("--seed 1 --json simulate pig").ok(), dir.run("simulate pig --json --seed 1").ok());
}

#[test]
fn it_has_a_version_completions_and_examples() {
    let dir = Workdir::new();
    assert_eq!(dir.run("--version").ok(), concat!("tabletop ", env!("CARGO_PKG_VERSION"), "\n"));
    assert!(dir.run("completions bash").ok().contains("--listen-xml"));
    assert!(
        dir.run("solve --help")
            .ok()
            .ends_with("Examples:\n  tabletop solve pig best hold:20\n  tabletop solve pig --at 78,99,20\n  tabletop solve liars-dice --csv strategy.csv\n")
    );
}
