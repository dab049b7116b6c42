//! Tabletop against the baselines, side by side: `cargo bench --bench speed`.
//!
//! It needs `cc`, and `python3` with `venv`, into which it installs OpenSpiel.

mod common;
#[expect(dead_code, reason = "only its rules are needed")]
#[path = "../tests/library/goofspiel.rs"]
mod goofspiel;
#[expect(dead_code, reason = "only one of the races is timed")]
#[path = "../tests/library/races.rs"]
mod races;

use std::process::{Command, Stdio};

use common::{example, json, output, scratch, tabletop, timed, watch};
use races::{Race, Rules};
use serde_json::Value;
use tabletop::analysis::{HiddenSolver, Solver};
use tabletop::dice::Seeded;
use tabletop::games::pig::{Action, Pig};
use tabletop::players::Mcts;
use tabletop::{Player, Turn};

/// A shared machine only ever slows a run down, so each figure is the best of this number of runs.
const RUNS: usize = 7;

/// With one of these arguments the benchmark only solves that game, so that its time and memory are those of a process.
const TWO_DICE_PIG: &str = "--two-dice-pig";
const GOOFSPIEL: &str = "--goofspiel";

fn this_program(argument: &str) -> Command {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.arg(argument);
    command
}

fn baseline(name: &str, arguments: &str) -> Command {
    output(
        Command::new("cc")
            .args(["-O2", &format!("benches/baselines/{name}.c"), "-lm", "-o"])
            .arg(scratch(name)),
    );
    let mut command = Command::new(scratch(name));
    command.args(arguments.split(' '));
    command
}

/// Runs a script of `benches/baselines`, with its arguments.
fn openspiel(script: &str) -> Value {
    let python = scratch("openspiel/bin/python");
    if !Command::new(&python).args(["-c", "import pyspiel"]).status().is_ok_and(|status| status.success()) {
        output(Command::new("python3").args(["-m", "venv"]).arg(scratch("openspiel")));
        output(Command::new(&python).args(["-m", "pip", "install", "open_spiel"]));
    }
    json(&output(Command::new(python).args(format!("benches/baselines/{script}").split(' '))))
}

/// Runs the commands by turns, and gives the best time and the output of each.
fn race<const N: usize>(mut commands: [Command; N]) -> [(f64, String); N] {
    let laps = (0..RUNS).map(|_| commands.each_mut().map(|command| timed(|| output(command))));
    laps.reduce(|best, lap| {
        std::array::from_fn(|index| (best[index].0.min(lap[index].0), lap[index].1.clone()))
    })
    .unwrap()
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

fn row(work: &str, ours: String, theirs: String, ratio: String) {
    println!("| {work} | {ours} | {theirs} | {ratio} |");
}

fn faster(work: &str, ours: f64, (rival, theirs): (&str, f64)) {
    row(
        work,
        format!("{ours:.3} s"),
        format!("{rival}, {theirs:.3} s"),
        format!("{:.1}× as fast", theirs / ours),
    );
}

fn circuit() {
    let board = "circuit --sides 6 --cells 12 --laps 1e7 --threads 1";
    let [srand, seed, c] = race([
        tabletop(&format!("{board} --srand 333")),
        tabletop(&format!("{board} --seed 1 --json")),
        baseline("circuit", "6 12 10000000 333"),
    ]);
    assert_eq!(srand.1, c.1);
    assert!((number(&json(&seed.1)["landings"][6]) / 1e7 - 0.182_227).abs() < 5e-4);
    faster("`circuit --srand 333`, 6 × 12, ten million laps", srand.0, ("circuit.c", c.0));
    faster("the same with `--seed`", seed.0, ("circuit.c", c.0));
}

fn pig() {
    let theirs = openspiel("openspiel_pig.py");
    let [games] = race([tabletop("simulate pig random random --games 1e6 --threads 1 --seed 1 --json")]);
    let exact = json(&output(&mut tabletop("solve pig random random --json")));
    assert!((number(&json(&games.1)["players"][0]["share"]) - number(&exact["values"][0])).abs() < 0.002);

    // The first roll is compulsory here, so the first choice comes with 2 or more in hand.
    let (pig, dice, mut player) = (Pig::default(), &mut Seeded::new(1), Mcts::playouts(1000));
    let opening = pig.position(&[0, 0], 2).unwrap();
    let mut search =
        || player.choose(Turn::new(&pig, 0, &opening, &[Action::Roll, Action::Hold], dice)).unwrap();
    let searches = (0..RUNS).map(|_| timed(|| (0..200).filter(|_| search() == Action::Roll).count()));
    let (seconds, rolled) = searches.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
    assert!(rolled > 100, "search should prefer to roll");

    for (work, ours, key) in [
        ("random games of Pig, generic runner", 1e6 / games.0, "games"),
        ("`mcts` simulations on Pig", 2e5 / seconds, "simulations"),
    ] {
        let theirs = number(&theirs[key]);
        row(
            work,
            format!("{ours:.0} a second"),
            format!("OpenSpiel, {theirs} a second"),
            format!("{:.1}× as fast", ours / theirs),
        );
    }
}

fn tsuro() {
    for seats in [2, 8] {
        let ours = tabletop(&format!("simulate tsuro:seats={seats} --games 2e5 --threads 1 --seed 1 --json"));
        let [ours, c] = race([ours, baseline("tsuro", &format!("{seats} 200000"))]);
        let first: f64 = c.1.split(' ').next().unwrap().parse().unwrap();
        assert!((number(&json(&ours.1)["players"][0]["share"]) - first).abs() < 0.005);
        faster(
            &format!("200,000 random games of Tsuro, {seats} seats, generic runner"),
            ours.0,
            ("tsuro.c", c.0),
        );
    }
}

fn solver() {
    let [ours, c] = race([tabletop("solve pig --threads 1 --json"), baseline("pig", "100 6")]);
    assert_eq!(format!("{:.12}\n", number(&json(&ours.1)["values"][0])), c.1);
    row(
        "`solve pig`, generic solver",
        format!("{:.3} s", ours.0),
        format!("pig.c, {:.3} s", c.0),
        format!("{:.1}× its time", ours.0 / c.0),
    );

    let two_dice_pig = || this_program(TWO_DICE_PIG);
    let [ours, c] = race([two_dice_pig(), baseline("two_dice_pig", "100")]);
    assert!((number(&json(&ours.1)) - number(&json(&c.1))).abs() < 1e-11);
    let memory = watch(two_dice_pig().stdout(Stdio::null()).spawn().unwrap());
    row(
        "Two-Dice Pig, generic solver",
        format!("{:.3} s, {memory:.0} MB", ours.0),
        format!("two_dice_pig.c, {:.3} s", c.0),
        format!("{:.1}× its time", ours.0 / c.0),
    );
}

/// Runs a long command once, and gives its time, its memory and its output.
fn once(mut command: Command) -> (f64, f64, String) {
    let output = std::fs::File::create(scratch("output")).unwrap();
    let (seconds, memory) = timed(|| watch(command.stdout(output).spawn().unwrap()));
    (seconds, memory, std::fs::read_to_string(scratch("output")).unwrap())
}

fn large() {
    let solve =
        |name, game: &str, threads| once(example(name, &format!("solve {game} --threads {threads} --json")));
    let cost = |&(seconds, memory, _): &(f64, f64, String)| format!("{seconds:.1} s, {memory:.0} MB");
    for (name, option, size, key) in
        [("ur", "pieces", 4, "values"), ("ur", "pieces", 5, "values"), ("yahtzee", "boxes", 13, "scores")]
    {
        let game = &format!("{name}:{option}={size}");
        let (ours, c) = (solve(name, game, 1), once(baseline(name, &size.to_string())));
        let known: f64 = c.2.split(' ').next().unwrap().parse().unwrap();
        assert!((number(&json(&ours.2)[key][0]) - known).abs() < 1e-9);
        row(
            &format!("`solve {game}`"),
            cost(&ours),
            format!("{name}.c, {}", cost(&c)),
            format!("{:.2}× its time", ours.0 / c.0),
        );
        if size > 4 {
            let two = solve(name, game, 2);
            assert_eq!(two.2, ours.2);
            row(
                "the same on two threads",
                cost(&two),
                "one thread".into(),
                format!("{:.2}× as fast", ours.0 / two.0),
            );
        }
    }
    let cant_stop = solve("published", "cant-stop:sides=3,shortest=1", 1);
    assert!((number(&json(&cant_stop.2)["values"][0]) - 0.760_069_064_167).abs() < 1e-9);
    let oshi_zumo = solve("published", "oshi-zumo:first=50,second=48,size=3", 1);
    assert!((number(&json(&oshi_zumo.2)["values"][0]) - 0.635_809_614_2).abs() < 1e-9);
    let goofspiel = once(this_program(GOOFSPIEL));
    assert!((number(&json(&goofspiel.2)) - 0.5).abs() < 1e-9);
    for (work, run) in [
        ("Can't Stop for two, `sides=3,shortest=1`", cant_stop),
        ("Oshi-Zumo, 50 coins against 48", oshi_zumo),
        ("Goofspiel with six cards", goofspiel),
    ] {
        row(work, cost(&run), String::new(), String::new());
    }
}

fn cfr() {
    // OpenSpiel counts a win as 1 and a loss as -1, so its 0.001 is 0.0005 of a share.
    for (game, command, key, value) in [
        ("leduc", example("poker", "solve leduc --tolerance 0.001 --json"), "scores", -0.085_606),
        ("liars-dice", tabletop("solve liars-dice --tolerance 0.0005 --json"), "values", 251.0 / 516.0),
    ] {
        let ([ours], theirs) = (race([command]), openspiel(&format!("openspiel_cfr.py {game}")));
        let solved = json(&ours.1);
        assert!((number(&solved[key][0]) - value).abs() <= number(&solved["error_bound"]));
        let work = format!("`solve {game}`, to an exploitability of 0.001 in OpenSpiel's units");
        faster(&work, ours.0, ("OpenSpiel's CFR+", number(&theirs["seconds"])));
    }
}

fn stats() {
    for work in [
        "pig --games 1e6",
        "pig chase keep-pace --games 5e5",
        "21 --games 5e6",
        "tsuro --games 2e5",
        "liars-dice --games 3e6",
    ] {
        let [plain, stats] = race(
            ["", " --stats"]
                .map(|flag| tabletop(&format!("simulate {work} --seed 1 --threads 1 --json{flag}"))),
        );
        assert_eq!(json(&plain.1)["players"], json(&stats.1)["players"]);
        row(
            &format!("`simulate {work} --stats`"),
            format!("{:.3} s", stats.0),
            format!("without `--stats`, {:.3} s", plain.0),
            format!("{:.2}× its time", stats.0 / plain.0),
        );
    }
}

fn threads() {
    for (name, work) in [
        ("simulate", "simulate pig --games 1e6"),
        ("circuit --seed", "circuit --sides 6 --cells 12 --laps 5e7"),
    ] {
        let [one, two] =
            race([1, 2].map(|threads| tabletop(&format!("{work} --seed 1 --threads {threads}"))));
        assert_eq!(one.1, two.1);
        faster(&format!("`{name}` on two threads"), two.0, ("one thread", one.0));
    }
}

fn growth() {
    println!("\n| Work | Time | Memory | Ten times the work | Time | Memory |\n|---|---|---|---|---|---|");
    for (small, large) in [
        ("simulate tsuro --games 2e5", "simulate tsuro --games 2e6"),
        ("circuit --sides 6 --cells 12 --laps 2e7", "circuit --sides 6 --cells 12 --laps 2e8"),
        ("circuit --sides 1 --cells 1e6 --laps 100", "circuit --sides 1 --cells 1e7 --laps 100"),
        ("solve pig:goal=100", "solve pig:goal=215"),
        ("solve liars-dice", "solve liars-dice:dice=4,faces=2"),
    ] {
        for work in [small, large] {
            let mut command = tabletop(&format!("{work} --seed 1 --threads 1"));
            let runs = (0..3).map(|_| timed(|| watch(command.stdout(Stdio::null()).spawn().unwrap())));
            let (seconds, memory) = runs.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
            print!("| `{work}` | {seconds:.2} s | {memory:.0} MB ");
        }
        println!("|");
    }
}

fn main() {
    if std::env::args().any(|argument| argument == TWO_DICE_PIG) {
        return println!(
            "{}",
            Solver::new(Race(Rules::TwoDicePig, 100)).threads(1).solve().unwrap().shares()[0]
        );
    }
    if std::env::args().any(|argument| argument == GOOFSPIEL) {
        return println!(
            "{}",
            HiddenSolver::new(goofspiel::Goofspiel { seats: 2, cards: 6 }).solve().unwrap().shares()[0]
        );
    }
    println!("| Work | Tabletop | Baseline | Ratio |\n|---|---|---|---|");
    let wanted = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    let parts: [(_, fn()); 9] = [
        ("circuit", circuit),
        ("pig", pig),
        ("tsuro", tsuro),
        ("solver", solver),
        ("large", large),
        ("cfr", cfr),
        ("stats", stats),
        ("threads", threads),
        ("growth", growth),
    ];
    for (_, part) in parts.into_iter().filter(|(name, _)| wanted.as_ref().is_none_or(|wanted| wanted == name))
    {
        part();
    }
}
