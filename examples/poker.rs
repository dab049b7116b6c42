//! Kuhn poker and Leduc poker, for chips. Try `solve kuhn`, `solve leduc best honest` and `play leduc`.

use serde::{Deserialize, Serialize};
use tabletop::{Dice, Entry, Game, Imagine, Outcome, Pile, Playable, Seat, Status};

use Action::{Bet, Call, Check, Fold, Raise};

const RANKS: [char; 3] = ['J', 'Q', 'K'];
const SUITS: [char; 2] = ['♠', '♥'];

#[derive(Clone, Copy)]
struct Poker {
    suits: u8,
    /// The size of a bet or a raise in each round. A card is turned up before a second round.
    bet_sizes: &'static [u8],
    max_bets: usize,
}

const KUHN: Poker = Poker {
    suits: 1,
    bet_sizes: &[1],
    max_bets: 1,
};
const LEDUC: Poker = Poker {
    suits: 2,
    bet_sizes: &[2, 4],
    max_bets: 2,
};

/// Its rank is the remainder by 3, and its suit the quotient.
type Card = u8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Action {
    Check,
    Bet,
    Fold,
    Call,
    Raise,
}

/// What both players see.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct Open {
    /// The chips that each has put in the pot.
    stakes: [u8; 2],
    board: Option<Card>,
    /// How many actions this round has had, and how many bets and raises.
    actions: usize,
    bets: usize,
    /// Who bet or raised last before the board, since a player that has only its view should remember that.
    aggressor: Option<Seat>,
    end: Option<End>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
enum End {
    Folded(Seat),
    Showdown([Card; 2]),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct State {
    open: Open,
    cards: [Card; 2],
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct View {
    open: Open,
    card: Card,
}

impl Open {
    fn mover(&self) -> Seat {
        self.actions % 2
    }

    /// A pair with the board beats any other card, and otherwise the higher rank wins.
    fn strength(&self, card: Card) -> (bool, u8) {
        (
            self.board.is_some_and(|board| board % 3 == card % 3),
            card % 3,
        )
    }
}

impl Poker {
    fn deck(&self) -> Pile<6> {
        (0..3 * self.suits).collect()
    }

    /// Gives the other player any card that `seat` cannot see.
    fn deal_again(&self, state: &mut State, seat: Seat, dice: &mut impl Dice) {
        let seen = [&[state.cards[seat]], state.open.board.as_slice()].concat();
        state.cards[1 - seat] = self.deck().without(seen).draw(dice);
    }

    fn name(&self, card: Card) -> String {
        let suit = (self.suits > 1).then(|| SUITS[usize::from(card / 3)]);
        [RANKS[usize::from(card % 3)]]
            .into_iter()
            .chain(suit)
            .collect()
    }
}

impl Game for Poker {
    type State = State;
    type Action = Action;
    type View = View;

    fn seats(&self) -> usize {
        2
    }

    fn initial_state(&self, dice: &mut impl Dice) -> State {
        let mut pile = self.deck();
        let cards = [pile.draw(dice), pile.draw(dice)];
        let open = Open {
            stakes: [1, 1],
            ..Open::default()
        };
        State { open, cards }
    }

    fn status(&self, State { open, cards }: &State) -> Status {
        let [first, second] = cards.map(|card| open.strength(card));
        let won_by_first = match open.end {
            None => return Status::ToMove(open.mover()),
            Some(End::Folded(0)) => -i32::from(open.stakes[0]),
            Some(End::Folded(_)) => i32::from(open.stakes[1]),
            Some(End::Showdown(_)) => first.cmp(&second) as i32 * i32::from(open.stakes[0]),
        };
        Status::Over(Outcome::from_scores([won_by_first, -won_by_first]))
    }

    fn legal_actions(&self, State { open, .. }: &State, out: &mut Vec<Action>) {
        out.extend(match (open.end, open.bets) {
            (Some(_), _) => &[][..],
            (_, 0) => &[Check, Bet],
            (_, bets) if bets < self.max_bets => &[Fold, Call, Raise],
            _ => &[Fold, Call],
        });
    }

    fn apply(&self, State { open, cards }: &mut State, action: Action, dice: &mut impl Dice) {
        let (mover, round) = (open.mover(), usize::from(open.board.is_some()));
        open.actions += 1;
        match action {
            Fold => open.end = Some(End::Folded(mover)),
            Check | Call => open.stakes[mover] = open.stakes[1 - mover],
            Bet | Raise => {
                open.stakes[mover] = open.stakes[1 - mover] + self.bet_sizes[round];
                open.bets += 1;
            }
        }
        if matches!(action, Check | Call) && open.actions > 1 {
            if round + 1 == self.bet_sizes.len() {
                open.end = Some(End::Showdown(*cards));
            } else {
                let board = self.deck().without(*cards).draw(dice);
                open.aggressor = (action == Call).then_some(1 - mover);
                (open.board, open.actions, open.bets) = (Some(board), 0, 0);
            }
        }
    }

    fn view(&self, state: &State, seat: Seat) -> View {
        let (open, card) = (state.open, state.cards[seat]);
        View { open, card }
    }
}

impl Imagine for Poker {
    fn imagine(&self, view: &View, dice: &mut impl Dice) -> State {
        let (open, cards) = (view.open, [view.card; 2]);
        let mut state = State { open, cards };
        self.deal_again(&mut state, open.mover(), dice);
        state
    }
}

impl std::fmt::Display for Action {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

impl Playable for Poker {
    fn show(&self, View { open, card }: &View, names: &[String]) -> String {
        let board = open
            .board
            .map(|board| format!(", board {}", self.name(board)));
        let [first, second] =
            [0, 1].map(|seat| format!("{} from {}", open.stakes[seat], names[seat]));
        let (card, board) = (self.name(*card), board.unwrap_or_default());
        format!("Card {card}{board}.\nIn the pot: {first}, {second}.\n")
    }

    fn remark(&self, before: &View, after: &View, _: &[String]) -> Option<String> {
        if let Some(End::Showdown(cards)) = after.open.end {
            let [first, second] = cards.map(|card| self.name(card));
            return Some(format!("{first} against {second}"));
        }
        let board = after.open.board.filter(|_| before.open.board.is_none())?;
        Some(format!("the board is {}", self.name(board)))
    }
}

/// Bets a king or a pair, calls with a queen, and never bluffs.
fn honest(poker: &Poker, View { open, card }: &View) -> Action {
    let (has_pair, rank) = open.strength(*card);
    match (has_pair || rank == 2, open.bets) {
        (true, 0) => Bet,
        (false, 0) => Check,
        (true, bets) if bets < poker.max_bets => Raise,
        (false, _) if rank == 0 => Fold,
        _ => Call,
    }
}

/// An equilibrium of Kuhn poker. The first player checks, and the second bluffs a third of its jacks.
fn nash(_: &Poker, View { open, card }: &View) -> Vec<(Action, f64)> {
    let [bet, call] = [[1.0 / 3.0, 0.0], [0.0, 1.0 / 3.0], [1.0, 1.0]][usize::from(*card)];
    match (open.actions, open.bets) {
        (0, _) => vec![(Check, 1.0)],
        (_, 0) => vec![(Bet, bet), (Check, 1.0 - bet)],
        _ => vec![(Call, call), (Fold, 1.0 - call)],
    }
}

fn entry(name: &'static str, poker: Poker) -> Entry<Poker> {
    Entry::new(name, move |_| Ok(poker))
        .searchable()
        .secret("the other card", Poker::deal_again)
        .strategy("honest", "plays by its card alone", |_| Ok(honest))
        .opponent("optimal")
}

fn kuhn() -> Entry<Poker> {
    entry("kuhn", KUHN)
        .about("Ante 1 and get a jack, a queen or a king. One bet of 1 is allowed, and the higher card wins.")
        .mixed_strategy("nash", "an equilibrium", |_| Ok(nash))
}

fn leduc() -> Entry<Poker> {
    entry("leduc", LEDUC)
        .about("Ante 1 and get one of six cards. Bet 2, see the board, and bet 4, with one raise allowed in each round. A pair wins, or else the higher card.")
}

fn main() -> std::process::ExitCode {
    let cli = tabletop::cli::Cli::new("poker");
    cli.game(kuhn()).game(leduc()).run()
}

#[cfg(test)]
mod tests {
    use tabletop::{analysis::HiddenSolver, laws::Laws};

    use super::*;

    #[test]
    fn the_laws_hold() {
        Laws::new(kuhn()).deny("warnings").assert();
        Laws::new(leduc()).deny("warnings").assert();
    }

    #[test]
    fn random_play_and_the_best_responses_to_it_have_the_known_values() {
        for (poker, sets, random, responses) in [
            (KUHN, 6, 0.125, [0.5, 0.416_666_666_667]),
            (LEDUC, 468, -0.078_125, [2.0875, 2.659_722_222_222]),
        ] {
            let solver = HiddenSolver::new(poker);
            let both = solver.clone().random(0).random(1).solve().unwrap();
            assert_eq!(both.information_sets(), 2 * sets);
            assert!((both.scores().unwrap()[0] - random).abs() < 1e-12);
            for (seat, wanted) in responses.into_iter().enumerate() {
                let best = solver.clone().random(1 - seat).solve().unwrap();
                assert!((best.scores().unwrap()[seat] - wanted).abs() < 1e-11);
            }
        }
    }

    #[test]
    fn the_equilibria_have_the_known_values() {
        for (poker, value) in [(KUHN, -1.0 / 18.0), (LEDUC, -0.085_606)] {
            let solution = HiddenSolver::new(poker).tolerance(2e-6).solve().unwrap();
            assert!(solution.exploitability() <= 2e-6);
            assert!((solution.scores().unwrap()[0] - value).abs() < 5e-6);
        }
    }

    #[test]
    fn kuhns_strategy_cannot_be_exploited() {
        let solver = HiddenSolver::new(KUHN).mixed_strategy(0, nash);
        let solution = solver.mixed_strategy(1, nash).solve().unwrap();
        assert!(solution.exploitability() < 1e-15);
        assert!((solution.scores().unwrap()[0] + 1.0 / 18.0).abs() < 1e-15);
    }
}
