//! `minimax` and `Solver::search` on real games. The generated games hold them against the plain recursion.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::{Duration, Instant};

use tabletop::analysis::{Limit, ProofError, Solver};
use tabletop::dice::Seeded;
use tabletop::games::pig::{self, Action, Pig};
use tabletop::games::tsuro;
use tabletop::players::{Minimax, Roster};
use tabletop::{Dice, Game, Outcome, Player, Seat, Status, Table, Turn};

use crate::connect_four::{ConnectFour, State, evaluate};
use crate::toys::{GraphGame, Node, RollOff};

fn after(game: ConnectFour, columns: &[u8]) -> Table<ConnectFour> {
    let mut table = Table::new(game, 0);
    columns.iter().for_each(|&column| table.act(column).unwrap());
    table
}

/// Proves a board's value, and checks that the line given is a game with that ending.
fn first_share(columns: u8, rows: u8) -> f64 {
    let game = ConnectFour::new(columns, rows);
    let proof = Solver::new(game).evaluation(evaluate).search().unwrap();
    assert_eq!(after(game, &proof.line).outcome(), Some(proof.outcome()));
    proof.shares()[0]
}

#[test]
fn connect_four_has_its_known_values() {
    assert_eq!(
        [first_share(4, 4), first_share(5, 4), first_share(6, 4), first_share(5, 5)],
        [0.5, 0.5, 0.0, 0.5]
    );
}

#[test]
#[ignore = "slow; `cargo bench --bench search` checks them too"]
fn larger_boards_have_their_known_values() {
    assert_eq!([first_share(7, 4), first_share(6, 5)], [0.5, 0.5]);
}

#[test]
fn a_tiny_table_and_no_evaluation_change_no_proof() {
    let game = ConnectFour::new(4, 4);
    let solution = Solver::new(game).solve().unwrap();
    for opening in [[1, 1, 2, 2], [1, 2, 1, 2], [2, 1, 3, 1], [4, 4, 4, 1], [2, 3, 2, 3]] {
        let state = *after(game, &opening).state();
        let proof = Solver::new(game).at(state).max_states(500).search().unwrap();
        assert_eq!(proof.shares(), solution.outcome_at(&state).unwrap().shares());
    }
}

#[test]
fn a_quick_win_is_proven_on_a_board_too_large_to_finish() {
    let (game, state) = (ConnectFour::new(7, 6), *after(ConnectFour::new(7, 6), &[3, 3, 4, 4]).state());
    let proof = Solver::new(game).at(state).search().unwrap();
    assert_eq!((proof.shares(), proof.line.len()), (&[1.0, 0.0][..], 3));

    let choice = Minimax::depth(20).analyse(&game, &state).unwrap();
    assert_eq!((choice.payoff, choice.depth, choice.is_proven), (Some(1.0), 3, true));
    assert!([2, 5].contains(&choice.action));
}

#[test]
fn a_proof_is_refused_where_there_is_none() {
    let refusal = |seats, nodes| Solver::new(GraphGame { seats, nodes }).search().unwrap_err();
    let (to, end) = (|node| vec![(1, node)], |shares: &[f64]| Node::End(shares.to_vec()));
    assert_eq!(
        refusal(2, vec![Node::Choice(0, vec![to(1), to(2)]), end(&[0.5, 0.5]), end(&[0.0, 0.0])]),
        ProofError::Needs("results that always have the same sum")
    );
    assert_eq!(refusal(3, vec![end(&[1.0, 0.0, 0.0])]), ProofError::Needs("two seats"));
    assert_eq!(refusal(2, vec![Node::Choice(0, vec![])]), Limit::Rules.into());
    assert_eq!(refusal(2, vec![Node::Choice(0, vec![to(1)]), end(&[7.0])]), Limit::Outcome.into());
    assert_eq!(Solver::new(Pig::default()).search().unwrap_err(), ProofError::Needs("a game without chance"));

    let large = Solver::new(ConnectFour::new(7, 6));
    assert_eq!(
        large.clone().random(1).search().unwrap_err(),
        ProofError::Needs("both seats to play their best")
    );
    assert_eq!(large.max_states(100).search().unwrap_err(), ProofError::Searched(100_000));
}

#[test]
fn a_lost_game_is_put_off_and_an_evaluation_never_outranks_a_win() {
    // Blocking the column loses to the open three below, but two moves later.
    let game = ConnectFour::new(7, 6);
    let lost = after(game, &[3, 7, 4, 7, 1, 6, 1, 6, 1]);
    let choice = Minimax::depth(8).analyse(&game, lost.state()).unwrap();
    assert_eq!((choice.action, choice.payoff), (1, Some(0.0)));

    let won = after(game, &[7, 1, 7, 1, 7, 2]);
    assert_eq!(Minimax::depth(1).evaluation(|_, _, _| 1.0).analyse(&game, won.state()).unwrap().action, 7);
}

#[test]
fn it_answers_by_the_deadline_and_from_the_hosts_list() {
    let (game, state, dice) = (ConnectFour::new(7, 6), State::default(), &mut Seeded::new(0));
    let mut turn = Turn::new(&game, 0, &state, &[7, 2], dice);
    assert_eq!(Minimax::depth(4).evaluation(evaluate).choose(turn.reborrow()), Ok(2));
    assert!(Minimax::time(Duration::from_millis(5)).choose(turn.reborrow()).is_ok());
    turn.deadline = Some(Instant::now());
    assert!(Minimax::depth(500).choose(turn).is_ok());
}

#[test]
fn dice_that_cannot_be_listed_end_a_line() {
    assert!(!Minimax::depth(3).analyse(&RollOff, &None).unwrap().is_proven);
}

#[test]
fn pigs_evaluation_brings_it_close_to_optimal() {
    let pig = Pig::new(2, 45, 6).unwrap();
    let share = |depth| {
        let strategy = move |pig: &Pig, state: &pig::State| {
            Minimax::depth(depth).evaluation(pig::evaluate).analyse(pig, state).unwrap().action
        };
        let share_in = |seat| Solver::new(pig).strategy(seat, strategy).solve().unwrap().shares()[seat];
        f64::midpoint(share_in(0), share_in(1))
    };
    let shares = [share(1), share(3)];
    assert!(shares[0] < shares[1] && (0.48..=0.5).contains(&shares[1]), "{shares:?}");

    let three = Pig::new(3, 100, 6).unwrap();
    let state = three.position(&[10, 60, 30], 5).unwrap();
    let chances = [0, 1, 2].map(|seat| pig::evaluate(&three, &state, seat));
    assert!(
        chances[0] < chances[2] && chances[2] < chances[1] && (chances.iter().sum::<f64>() - 1.0).abs() < 0.1
    );
    let choice =
        Minimax::depth(4).evaluation(pig::evaluate).analyse(&three, &three.position(&[0; 3], 60).unwrap());
    assert_eq!((three.seats(), choice.unwrap().action), (3, Action::Hold));
}

#[test]
fn a_game_with_secrets_has_no_minimax() {
    let error = Roster::new(&tsuro::entry().setup("").unwrap()).lineup(["minimax"]).unwrap_err();
    assert!(error.to_string().contains("without secrets"), "{error}");
}

/// The one seat stops with 3 points, or throws this number of dice and scores the first.
#[derive(Clone)]
struct Handful(u32, Arc<AtomicU32>);

impl Game for Handful {
    type State = Option<u32>;
    type Action = bool;
    type View = Option<u32>;

    fn seats(&self) -> usize {
        1
    }

    fn initial_state(&self, _: &mut impl Dice) -> Option<u32> {
        None
    }

    fn status(&self, score: &Option<u32>) -> Status {
        score.map_or(Status::ToMove(0), |score| Status::Over(Outcome::from_scores([score])))
    }

    fn legal_actions(&self, _: &Option<u32>, out: &mut Vec<bool>) {
        out.extend([false, true]);
    }

    fn apply(&self, score: &mut Option<u32>, throws: bool, dice: &mut impl Dice) {
        self.1.fetch_add(1, Relaxed);
        *score = Some(if throws { Vec::from_iter((0..self.0).map(|_| dice.roll(6)))[0] } else { 3 });
    }

    fn view(&self, score: &Option<u32>, _: Seat) -> Option<u32> {
        *score
    }
}

#[test]
fn many_dice_are_averaged_exactly_and_too_many_are_given_up_at_once() {
    let choice = Minimax::depth(1).analyse(&Handful(5, Arc::default()), &None).unwrap();
    assert!(choice.action && (choice.payoff.unwrap() - 3.5).abs() < 1e-9);
    let endless = Handful(20, Arc::default());
    assert!(!Minimax::depth(1).analyse(&endless, &None).unwrap().is_proven);
    assert!(endless.1.load(Relaxed) < 1000);
}
