//! The law kit, tested by planting bugs in a small race.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use serde::{Deserialize, Serialize};
use tabletop::laws::Laws;
use tabletop::{Bounded, Dice, Entry, Game, Imagine, Outcome, Playable, Record, Seat, Status};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Bug {
    None,
    NoSuchSeat,
    Stuck,
    ListedTwice,
    PlaysOn,
    DeniesEnd,
    TooFewShares,
    ShareIsNan,
    Counter,
    ShuffledActions,
    SameText,
    TwoLineText,
    LossyJson,
    LossyView,
    FreeMove,
    WrongView,
    WrongActions,
    Panics,
    Overflows,
    RollsForEver,
    ShowPanics,
    ScoreFalls,
    OptionsDrift,
}

/// Two race to a goal, by a step of 1 or by a die. Each has a secret number that only it sees.
#[derive(Clone)]
struct Race {
    bug: Bug,
    goal: u8,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct State {
    scores: [u8; 2],
    mover: Seat,
    secrets: [u32; 2],
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct View {
    scores: [u8; 2],
    mover: Seat,
    secret: u32,
    #[serde(skip)]
    lost: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Action {
    Step,
    Roll,
    Odd {
        text: String,
        #[serde(skip)]
        lost: bool,
    },
}

impl std::fmt::Display for Action {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Odd { text, .. } => f.write_str(text),
            other => write!(f, "{other:?}"),
        }
    }
}

static CALLS: AtomicU32 = AtomicU32::new(0);

impl Race {
    /// Most bugs wait for 11 points against 5 or more. That takes three moves with high rolls,
    /// which cutting moves out of a long game does not find.
    fn has(&self, bug: Bug, scores: [u8; 2]) -> bool {
        self.bug == bug && scores[0] >= 11 && scores[1] >= 5
    }

    fn winner(&self, state: &State) -> Option<Seat> {
        state.scores.iter().position(|&score| score >= self.goal)
    }
}

impl Game for Race {
    type State = State;
    type Action = Action;
    type View = View;

    fn seats(&self) -> usize {
        2
    }

    fn initial_state(&self, dice: &mut impl Dice) -> State {
        State { scores: [0; 2], mover: 0, secrets: [dice.draw(50), dice.draw(50)] }
    }

    fn status(&self, state: &State) -> Status {
        match self.winner(state) {
            None if self.has(Bug::NoSuchSeat, state.scores) => Status::ToMove(2),
            None => Status::ToMove(state.mover),
            Some(_) if self.bug == Bug::TooFewShares => Status::Over(Outcome::from_shares([1.0])),
            Some(_) if self.bug == Bug::ShareIsNan => Status::Over(Outcome::from_shares([f64::NAN, 0.0])),
            Some(winner) => Status::Over(Outcome::winners(2, [winner])),
        }
    }

    fn is_terminal(&self, state: &State) -> bool {
        self.winner(state).is_some() && self.bug != Bug::DeniesEnd
    }

    fn legal_actions(&self, state: &State, out: &mut Vec<Action>) {
        let has = |bug| self.has(bug, state.scores);
        if (self.winner(state).is_some() && self.bug != Bug::PlaysOn) || has(Bug::Stuck) {
            return;
        }
        let odd = |text: &str, lost| Action::Odd { text: text.into(), lost };
        out.extend([Action::Step, Action::Roll]);
        out.extend(has(Bug::ListedTwice).then_some(Action::Step));
        out.extend(has(Bug::SameText).then(|| odd("STEP", false)));
        out.extend(has(Bug::TwoLineText).then(|| odd("a\nb", false)));
        out.extend(has(Bug::LossyJson).then(|| odd("odd", true)));
        // The choices depend on what the mover cannot see.
        out.extend(
            (has(Bug::WrongActions) && state.secrets[1 - state.mover] > 20).then(|| odd("peek", false)),
        );
        if has(Bug::ShuffledActions) {
            thread_local!(static FLIP: std::cell::Cell<bool> = const { std::cell::Cell::new(false) });
            out.rotate_left(FLIP.replace(!FLIP.get()).into());
        }
    }

    fn apply(&self, state: &mut State, action: Action, dice: &mut impl Dice) {
        let mover = state.mover;
        state.scores[mover] += if action == Action::Roll { dice.roll(6) as u8 } else { 1 };
        let scores = state.scores;
        let has = |bug| self.has(bug, scores);
        assert!(!has(Bug::Panics), "planted");
        while has(Bug::RollsForEver) && dice.roll(1) == 1 {}
        state.secrets[mover] += if has(Bug::Counter) { CALLS.fetch_add(1, Relaxed) % 1000 } else { 0 };
        state.scores[mover] += if has(Bug::Overflows) { 251 } else { 0 };
        state.scores[1 - mover] -= u8::from(has(Bug::ScoreFalls) && action == Action::Roll);
        state.mover = 1 - mover;
    }

    fn view(&self, state: &State, seat: Seat) -> View {
        View {
            scores: state.scores,
            mover: state.mover,
            secret: state.secrets[seat],
            lost: self.has(Bug::LossyView, state.scores),
        }
    }
}

impl Imagine for Race {
    fn imagine(&self, view: &View, dice: &mut impl Dice) -> State {
        let mut secrets = [dice.draw(50); 2];
        secrets[view.mover] = view.secret + u32::from(self.has(Bug::WrongView, view.scores));
        State { scores: view.scores, mover: view.mover, secrets }
    }
}

impl Bounded for Race {
    fn steps_left(&self, state: &State) -> Option<u64> {
        let left = 600 - u64::from(state.scores[0]) - u64::from(state.scores[1]);
        // A bound that holds still is as wrong as one that rises.
        let left = if self.bug == Bug::FreeMove { left.max(590) } else { left };
        (self.bug != Bug::ScoreFalls).then_some(left)
    }
}

impl Playable for Race {
    fn show(&self, view: &View, _: &[String]) -> String {
        assert!(!self.has(Bug::ShowPanics, view.scores), "planted");
        format!("{view:?}")
    }
}

fn entry(bug: Bug) -> Entry<Race> {
    let built = AtomicU32::new(0);
    Entry::new("race", move |options| {
        // Built a second time from the same options, as a replay does, it is another game.
        let drift = u8::from(bug == Bug::OptionsDrift && built.fetch_add(1, Relaxed) % 2 == 1);
        Ok(Race { bug, goal: options.number("goal", 14, 1..=100)? + 50 * drift })
    })
    .searchable()
    .bounded()
}

fn laws(bug: Bug) -> Laws<Race> {
    Laws::new(entry(bug)).each_step("scores never fall", |_, step| {
        (0..2).all(|seat| step.after.scores[seat] >= step.before.scores[seat])
    })
}

#[test]
fn the_race_itself_is_lawful() {
    let report = laws(Bug::None).vary("goal", 1..=100).run().unwrap();
    assert!(report.games == 256 && report.finished > 200 && report.steps > 5000, "{report:?}");
}

#[test]
#[ignore = "slow"]
fn each_planted_bug_is_caught_by_name_in_the_shortest_game() {
    for (bug, law, moves) in [
        (Bug::NoSuchSeat, "seat", 3),
        (Bug::Stuck, "moves", 3),
        (Bug::ListedTwice, "distinct", 3),
        (Bug::PlaysOn, "finished", 5),
        (Bug::DeniesEnd, "finished", 5),
        (Bug::TooFewShares, "outcome", 5),
        (Bug::ShareIsNan, "outcome", 5),
        (Bug::Counter, "determinism", 3),
        (Bug::ShuffledActions, "determinism", 3),
        (Bug::SameText, "text", 3),
        (Bug::TwoLineText, "text", 3),
        (Bug::LossyJson, "json", 3),
        (Bug::LossyView, "json", 3),
        (Bug::FreeMove, "bound", 3),
        (Bug::WrongView, "imagine", 3),
        (Bug::WrongActions, "imagine", 3),
        (Bug::Panics, "panic", 3),
        (Bug::ShowPanics, "panic", 3),
        (Bug::ScoreFalls, "scores never fall", 3),
    ] {
        for seed in 0..2 {
            let failure = laws(bug).seed(seed).run().expect_err("the bug was missed");
            assert_eq!((failure.law(), failure.moves()), (law, moves), "{bug:?}: {failure}");
            let record = Record::from_json(&failure.record().unwrap().to_json()).unwrap();
            assert_eq!(record.steps(), moves - usize::from(bug == Bug::Panics));
            assert!(record.replay(&entry(bug), |_| {}).is_ok(), "{bug:?}");
        }
    }
}

#[test]
fn an_overflow_is_caught() {
    if std::panic::catch_unwind(|| std::hint::black_box(u8::MAX) + 1).is_ok() {
        return eprintln!("skipped: this build does not check for overflow");
    }
    let failure = laws(Bug::Overflows).run().unwrap_err();
    assert!(
        failure.law() == "panic" && failure.moves() == 3 && failure.to_string().contains("overflow"),
        "{failure}"
    );
}

#[test]
fn a_rule_that_rolls_for_ever_is_stopped() {
    let failure = laws(Bug::RollsForEver).run().unwrap_err();
    assert!(failure.law() == "panic" && failure.to_string().contains("may never stop"), "{failure}");
}

#[test]
fn a_record_that_does_not_replay_is_caught() {
    assert_eq!(laws(Bug::OptionsDrift).run().unwrap_err().law(), "replay");
}

#[test]
fn a_failure_shows_its_game_and_shrinks_its_options() {
    let failure = laws(Bug::None)
        .vary("goal", 7..=100)
        .always("nobody has 6", |_, state| state.scores[0] != 6)
        .run()
        .unwrap_err();
    insta::assert_snapshot!(failure);
}

#[test]
fn options_shrink_as_far_as_the_shortest_game_allows() {
    for seed in 0..20 {
        let laws = laws(Bug::None).vary("goal", 1..=100).seed(seed);
        let failure = laws.each_step("no roll is a 1", |_, step| step.rolls != [1]).run().unwrap_err();
        assert!(failure.moves() == 1 && failure.to_string().contains("goal=1,"), "{failure}");
    }
}

#[test]
fn a_situation_that_never_comes_is_a_failure() {
    let failure =
        laws(Bug::None).sometimes("a score of 99", |_, state| state.scores[0] == 99).run().unwrap_err();
    assert_eq!((failure.law(), failure.record().is_none()), ("a score of 99", true));
    assert_eq!(laws(Bug::None).vary("gaol", 1..=5).run().unwrap_err().law(), "options");
}

#[test]
fn raw_bytes_drive_a_game_under_the_same_laws() {
    let roll_a_six = [1, 0, 5, 0, 0, 0];
    let bytes = [&[0; 4][..], &roll_a_six.repeat(3)].concat();
    (0..=bytes.len()).for_each(|end| laws(Bug::None).vary("goal", 0..=300).fuzz(&bytes[..end]));

    let panic = std::panic::catch_unwind(|| laws(Bug::Stuck).fuzz(&bytes)).unwrap_err();
    let (narration, path) = panic.downcast_ref::<String>().unwrap().rsplit_once("for `replay`, is ").unwrap();
    assert!(narration.starts_with("The law `moves` is broken"));
    assert_eq!(Record::from_json(&std::fs::read_to_string(path).unwrap()).unwrap().steps(), 3);
    std::fs::remove_file(path).unwrap();
}
