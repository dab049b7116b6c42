//! A view that has the state's type, but hides a card.

use tabletop::analysis::{HiddenSolver, Limit, Solver};
use tabletop::laws::Laws;
use tabletop::players::{Mcts, Minimax, Random, Roster};
use tabletop::{Dice, Entry, Game, Outcome, Playable, Player, Seat, Status, Table};

use crate::assert_near;

/// The first seat lays one of four cards face down, and the second guesses it.
///
/// Before that the first seat must say 1 this many times, or the game is drawn. Random play seldom gets past that.
#[derive(Clone, Copy)]
struct Guess(usize);

impl Game for Guess {
    type State = Vec<u8>;
    type Action = u8;
    type View = Vec<u8>;

    fn seats(&self) -> usize {
        2
    }

    fn initial_state(&self, _: &mut impl Dice) -> Vec<u8> {
        Vec::new()
    }

    fn status(&self, moves: &Vec<u8>) -> Status {
        match moves.split_at(self.0.min(moves.len())) {
            ([.., 2..=4], _) => Status::Over(Outcome::draw(2)),
            (_, [card, guess]) => Status::Over(Outcome::winners(2, [usize::from(card == guess)])),
            (_, laid) => Status::ToMove(laid.len()),
        }
    }

    fn legal_actions(&self, moves: &Vec<u8>, out: &mut Vec<u8>) {
        out.extend((1..=4).filter(|_| !self.is_terminal(moves)));
    }

    fn apply(&self, moves: &mut Vec<u8>, action: u8, _: &mut impl Dice) {
        moves.push(action);
    }

    fn view(&self, moves: &Vec<u8>, seat: Seat) -> Vec<u8> {
        let is_hidden = |place| place == self.0 && seat == 1 && !self.is_terminal(moves);
        moves.iter().enumerate().map(|(place, &action)| if is_hidden(place) { 0 } else { action }).collect()
    }

    fn sees(&self, moves: &Vec<u8>, _: &u8, _: Seat) -> bool {
        moves.len() != self.0
    }
}

impl Playable for Guess {
    fn show(&self, moves: &Vec<u8>, _: &[String]) -> String {
        format!("{moves:?}")
    }
}

fn entry() -> Entry<Guess> {
    Entry::new("guess", |_| Ok(Guess(0)))
}

#[test]
fn the_solver_and_the_proof_refuse_it_however_rare_the_secret_is() {
    for game in [Guess(0), Guess(12)] {
        assert_eq!(Solver::new(game).solve().unwrap_err(), Limit::Masked.into());
        assert_eq!(Solver::new(game).search().unwrap_err(), Limit::Masked.into());
    }
}

#[test]
fn search_refuses_to_move_on_such_a_view() {
    let players: [&mut dyn Player<Guess>; 2] = [&mut Mcts::playouts(10), &mut Minimax::depth(2)];
    for player in players {
        let mut table = Table::new(Guess(12), 1);
        (0..13).for_each(|_| table.act(1).unwrap());
        assert!(table.ask(player).unwrap_err().to_string().contains("the game has secrets"));
        table.ask(&mut Random).unwrap();
    }
}

#[test]
fn no_search_is_seated_and_a_law_says_what_to_change() {
    for (entry, players) in
        [(entry().solvable(), &["mcts", "minimax", "optimal"][..]), (entry().searchable(), &["mcts"])]
    {
        for player in players {
            let refusal = Roster::new(&entry.setup("").unwrap()).lineup([player]).unwrap_err();
            assert!(refusal.to_string().contains("the game has secrets"), "{refusal}");
        }
        let failure = Laws::new(entry).run().unwrap_err();
        assert_eq!((failure.law(), failure.moves()), ("masked-view", 1));
        assert!(failure.to_string().contains("give the view a type of its own"), "{failure}");
    }
}

#[test]
fn as_a_game_with_secrets_it_is_lawful_and_has_its_true_value() {
    Laws::new(entry()).deny("warnings").assert();
    assert_near(HiddenSolver::new(Guess(0)).solve().unwrap().shares()[1], 0.25, 1e-3);
}
