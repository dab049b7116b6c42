//! Solutions in files, and the solver's limits.

use std::fs;

use serde_json::Value;

use crate::{Workdir, eventually};

const SAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/solution-1");

#[track_caller]
fn assert_near(found: &Value, wanted: f64) {
    assert!((found.as_f64().unwrap() - wanted).abs() < 1e-9, "found {found}, wanted {wanted}");
}

#[test]
#[ignore = "builds an example"]
fn a_saved_solution_answers_and_plays_as_a_fresh_one_does() {
    let (built_in, published, yahtzee) =
        (Workdir::new(), Workdir::for_example("published"), Workdir::for_example("yahtzee"));
    for (dir, game, at, rival) in [
        (&built_in, "pig:goal=30", "--at 12,20,5", "random"),
        (&built_in, "pig:goal=10,seats=3", "--at 2,2,3,4", "random random"),
        (&built_in, "liars-dice:faces=3", "--at ''", "random"),
        (&published, "morris:centre=off", "--at 1,5", "random"),
        (&published, "cant-stop:seats=1,sides=2,finish=stop", "--at ''", ""),
        (&published, "oshi-zumo:first=7,second=6,size=1", "--at 1,2", "random"),
        (&yahtzee, "yahtzee:boxes=2", "--at ''", ""),
    ] {
        // Pig has a table only for two.
        let csv = |name| if game.ends_with("seats=3") { String::new() } else { format!("--csv {name}.csv") };
        let fresh = dir.json(&format!("solve {game} {}", csv("fresh")));
        assert_eq!(dir.json(&format!("solve {game} --save solved")), fresh);
        for named in ["", game, game.split(':').next().unwrap()] {
            assert_eq!(dir.json(&format!("solve {named} --load solved {}", csv("loaded"))), fresh, "{game}");
            assert!(dir.read("loaded.csv") == dir.read("fresh.csv"), "{game}");
        }

        let (fresh, loaded) =
            (dir.json(&format!("solve {game} {at}")), dir.json(&format!("solve --load solved {at}")));
        assert_near(&loaded["values"][0], fresh["values"][0].as_f64().unwrap());
        assert_eq!(
            (&loaded["best"], &loaded["strategies"]),
            (&fresh["best"], &fresh["strategies"]),
            "{game}"
        );

        let play = |player| {
            dir.json(&format!("simulate {game} a={player} {rival} --games 200 --seed 1 --draw-after 500"))
        };
        assert_eq!(play("optimal:file=solved"), play("optimal"), "{game}");
        fs::remove_file(dir.path("solved")).unwrap();
    }
}

#[test]
fn a_saved_player_can_be_solved_against_and_gives_the_hints() {
    let dir = Workdir::new();
    dir.run("solve pig:goal=20 --save pig").ok();
    let against = |player| dir.json(&format!("solve pig:goal=20 {player} hold:5"))["values"].clone();
    assert_eq!(against("optimal:file=pig"), against("optimal"));

    // Only the file's hint can come from so rough an equilibrium.
    dir.run("solve liars-dice:faces=2 --tolerance 0.9 --save rough").ok();
    let hint = |player| {
        dir.run_with_input(&format!("play liars-dice:faces=2 human {player} --seed 1"), "hint\n").out
    };
    let mix = |player| hint(player).lines().find(|line| line.contains("equilibrium")).unwrap().to_owned();
    assert_ne!(mix("optimal:file=rough"), mix("optimal"));
}

#[test]
fn the_samples_of_format_1_open() {
    let dir = Workdir::new();
    for (name, value) in [("pig", 0.709_424_322_598), ("liars-dice", 0.75)] {
        fs::copy(format!("{SAMPLES}/{name}.solution"), dir.path(name)).unwrap();
        let loaded = dir.json(&format!("solve --load {name} --csv loaded.csv"));
        let fresh = dir.json(&format!("solve {}", loaded["game"].as_str().unwrap()));
        let bound = loaded["error_bound"].as_f64().unwrap() + fresh["error_bound"].as_f64().unwrap() + 1e-9;
        for found in [loaded, fresh] {
            assert!((found["values"][0].as_f64().unwrap() - value).abs() <= bound, "{found}");
        }
        assert!(dir.read("loaded.csv").lines().count() > 30);
    }
}

#[test]
fn a_wrong_or_damaged_file_is_refused() {
    let dir = Workdir::new();
    for game in ["pig:goal=10", "liars-dice:faces=2"] {
        dir.run(&format!("solve {game} --save whole")).ok();
        let whole = fs::read(dir.path("whole")).unwrap();
        let header = String::from_utf8_lossy(whole.split(|&byte| byte == b'\n').next().unwrap()).into_owned();
        let edited =
            |old: &str, new: &str| [header.replace(old, new).as_bytes(), &whole[header.len()..]].concat();
        let flipped = |at: usize| [&whole[..at], &[!whole[at]], &whole[at + 1..]].concat();
        let digest = &header[header.find("\"digest\"").unwrap()..];
        let mut cases = vec![
            (Vec::new(), "not a solution"),
            (b"{\"format\":\"tabletop-record\",\"version\":1}".to_vec(), "not a solution"),
            (edited("\"version\":1", "\"version\":2"), "format 2, newer"),
            (edited("\"rules\":1", "\"rules\":7"), "version 7 of the rules"),
            (edited(digest, "\"digest\":1}"), "rules have changed"),
            (whole[..40].to_vec(), "damaged"),
            (whole[..header.len() + 1].to_vec(), "unfinished or cut short"),
            (whole[..whole.len() - 1].to_vec(), "unfinished or cut short"),
            ([&whole[..], b"\n"].concat(), "damaged"),
        ];
        cases.extend(
            (header.len() + 1..whole.len())
                .step_by(whole.len() / 12)
                .map(|at| (flipped(at), "this solution is")),
        );
        for (bytes, cause) in cases {
            dir.write("bad", bytes);
            dir.run("solve --load bad").fails(1, "bad: ").fails(1, cause);
            dir.run(&format!("simulate {game} optimal:file=bad random")).fails(2, cause);
        }
        dir.run("solve pig:goal=11 --load whole").fails(1, "and not of pig:faces=6,goal=11");
        dir.run("solve tsuro --load whole").fails(1, "and not of tsuro");
        dir.run("simulate pig optimal:file=whole random").fails(2, "and not of pig:faces=6,goal=100");
        fs::remove_file(dir.path("whole")).unwrap();
    }
    dir.run("solve --load absent").fails(1, "absent: ");
}

#[test]
fn saving_loses_nothing() {
    let dir = Workdir::new();
    dir.write("notes", "mine");
    dir.run("solve pig:goal=10 --save notes").fails(1, "does not replace it");
    assert_eq!(dir.read("notes"), "mine");

    let solved = dir.json("solve pig:goal=10 --save pig");
    dir.run("solve pig:goal=11 --save pig").fails(1, "does not replace it");
    dir.run("solve pig:goal=10 --save pig --max-states 5").fails(1, "more than 5 states");
    dir.run("solve --load pig --csv ./pig").fails(1, "a saved solution");
    dir.run("solve pig:goal=10 --save new --csv ./new").fails(1, "a saved solution");
    dir.run("solve pig:goal=10 best random --save pig").fails(2, "name no other players");
    dir.run("solve --load pig --at 1,0,0").fails(1, "cannot occur");
    assert_eq!(dir.json("solve --load pig"), solved);
    assert_eq!(dir.json("solve pig:goal=10 --save pig"), solved);

    dir.write("pig.new", "mine");
    dir.run("solve pig:goal=10 --save pig").fails(1, "pig.new: this is not a solution");
    assert_eq!(dir.read("pig.new"), "mine");
    fs::remove_file(dir.path("pig.new")).unwrap();

    dir.run("solve pig --save none --max-states 5").fails(1, "more than 5 states");
    assert_eq!(fs::read_dir(dir.path("")).unwrap().count(), 2);
}

#[test]
fn an_equilibrium_is_replaced_only_by_one_as_good() {
    let dir = Workdir::new();
    let save = |tolerance| dir.json(&format!("solve liars-dice:faces=3 --tolerance {tolerance} --save dice"));
    let (rough, fine) = (save(0.1), save(1e-4));
    assert!(fine["exploitability"].as_f64() < rough["exploitability"].as_f64());
    assert_eq!(save(0.1), rough);
    assert_eq!(dir.json("solve --load dice"), fine);
    assert_eq!(fs::read_dir(dir.path("")).unwrap().count(), 1);
}

#[test]
#[ignore = "builds an example"]
fn a_solve_that_is_killed_goes_on_from_what_it_had_saved() {
    let (yahtzee, poker) = (Workdir::for_example("yahtzee"), Workdir::for_example("poker"));
    for (dir, killed, again) in [
        (&yahtzee, "yahtzee:boxes=6", "yahtzee:boxes=6"),
        (&poker, "leduc --tolerance 1e-15", "leduc --tolerance 0.5"),
    ] {
        let running = dir.start(&format!("solve {killed} --save work --threads 1"));
        eventually(|| fs::metadata(dir.path("work")).is_ok_and(|file| file.len() > 1000));
        drop(running);
        dir.run("solve --load work").fails(1, "unfinished");
        // As if it had been killed while it wrote.
        dir.write("work", [fs::read(dir.path("work")).unwrap(), vec![1; 100]].concat());

        let resumed = dir.run(&format!("solve {again} --save work --json"));
        assert!(resumed.err.contains("going on from"), "{resumed:?}");
        let resumed = resumed.json();
        assert_eq!(dir.json("solve --load work"), resumed);
        if killed == again {
            assert_near(&resumed["scores"][0], 71.951_529_733_713);
        } else {
            assert!(
                resumed["iterations"].as_u64() > dir.json(&format!("solve {again}"))["iterations"].as_u64()
            );
        }
    }
}

#[test]
#[ignore = "builds an example"]
fn a_solve_of_large_cycles_goes_on_from_a_file_that_was_cut_short() {
    let dir = Workdir::for_example("ur");
    let whole = dir.json("solve ur:pieces=3 --save work --threads 1");
    let bytes = fs::read(dir.path("work")).unwrap();
    dir.write("work", &bytes[..bytes.len() * 2 / 3]);
    let resumed = dir.json("solve ur:pieces=3 --save work");
    assert_near(&resumed["values"][0], 0.516_201_102_2);
    assert_eq!((&resumed["states"], &dir.json("solve --load work")), (&whole["states"], &resumed));
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "builds an example"]
fn under_a_cap_on_memory_the_solver_refuses_and_does_not_abort() {
    for (dir, game) in [
        (Workdir::for_example("connect_four"), "connect-four"),
        (Workdir::for_example("ur"), "ur:pieces=5"),
        (Workdir::new(), "liars-dice:dice=4,faces=2"),
    ] {
        let mut command = std::process::Command::new("sh");
        command.args(["-c", &format!("ulimit -v 150000; exec \"$0\" solve {game}")]).arg(&dir.program);
        crate::Running::spawn(command).finish().fails(1, "memory");
    }
}
