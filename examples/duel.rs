//! Duel: three tricks from hidden hands. The lead is played face down, and the higher card wins.

use serde::{Deserialize, Serialize};
use tabletop::{
    Bounded, Dice, Entry, Game, Imagine, Outcome, Picture, Pile, Playable, Seat, Status,
};

type Card = u8;

#[derive(Clone)]
struct Duel {
    deck: Card,
}

/// What both players see.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct Open {
    shown: Vec<Card>,
    tricks: [u8; 2],
    mover: Seat,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
struct State {
    open: Open,
    hands: [Vec<Card>; 2],
    lead: Option<Card>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct View {
    open: Open,
    hand: Vec<Card>,
    has_lead: bool,
}

impl Duel {
    fn pile(&self) -> Pile<100> {
        (1..=self.deck).collect()
    }
}

impl Game for Duel {
    type State = State;
    type Action = Card;
    type View = View;

    fn seats(&self) -> usize {
        2
    }

    fn initial_state(&self, dice: &mut impl Dice) -> State {
        let mut pile = self.pile();
        let hands = [pile.deal(3, dice), pile.deal(3, dice)];
        State {
            hands,
            ..State::default()
        }
    }

    fn status(&self, state: &State) -> Status {
        match state.open.shown.len() {
            6 => Status::Over(Outcome::highest(state.open.tricks)),
            _ => Status::ToMove(state.open.mover),
        }
    }

    fn legal_actions(&self, state: &State, out: &mut Vec<Card>) {
        out.extend(&state.hands[state.open.mover]);
    }

    fn apply(&self, state: &mut State, card: Card, _: &mut impl Dice) {
        let (mover, other) = (state.open.mover, 1 - state.open.mover);
        state.hands[mover].retain(|&held| held != card);
        let Some(lead) = state.lead.take() else {
            (state.lead, state.open.mover) = (Some(card), other);
            return;
        };
        let winner = if card > lead { mover } else { other };
        state.open.shown.extend([lead, card]);
        state.open.tricks[winner] += 1;
        state.open.mover = winner;
    }

    fn view(&self, state: &State, seat: Seat) -> View {
        View {
            open: state.open.clone(),
            hand: state.hands[seat].clone(),
            has_lead: state.lead.is_some(),
        }
    }

    fn sees(&self, before: &State, _card: &Card, _onlooker: Seat) -> bool {
        before.lead.is_some()
    }
}

impl Imagine for Duel {
    fn imagine(&self, view: &View, dice: &mut impl Dice) -> State {
        let seen = [&view.hand[..], &view.open.shown].concat();
        let mut unseen = self.pile().without(seen);
        let lead = view.has_lead.then(|| unseen.draw(dice));
        let theirs = unseen.deal(view.hand.len() - usize::from(view.has_lead), dice);
        let mut hands = [view.hand.clone(), theirs];
        hands.swap(0, view.open.mover);
        let open = view.open.clone();
        State { open, hands, lead }
    }
}

impl Bounded for Duel {
    fn steps_left(&self, state: &State) -> Option<u64> {
        Some((state.hands[0].len() + state.hands[1].len()) as u64)
    }
}

impl Playable for Duel {
    fn show(&self, view: &View, names: &[String]) -> String {
        let ([a, b], shown, hand) = (view.open.tricks, &view.open.shown, &view.hand);
        let score = format!("{} {a}, {} {b}", names[0], names[1]);
        format!("Tricks: {score}\nPlayed: {shown:?}\nIn hand: {hand:?}\n")
    }

    fn remark(&self, before: &View, after: &View, names: &[String]) -> Option<String> {
        let lead = after.open.shown.get(before.open.shown.len())?;
        let winner = &names[after.open.mover];
        Some(format!("the lead was {lead}; {winner} takes the trick"))
    }

    fn why_over(&self, _before: &View, after: &View, _: &[String]) -> Option<String> {
        let [a, b] = after.open.tricks;
        Some(format!("The tricks went {a} to {b}."))
    }
}

impl Picture for Duel {
    fn picture(&self, view: &View, _: &[String]) -> String {
        let card = |(x, card)| {
            let face = format!("<rect x='{x}' width='36' height='50' rx='4' fill='teal'/>");
            format!("{face}<text x='{x}' dx='8' y='31' fill='white'>{card}</text>")
        };
        let cards: String = (90..).step_by(40).zip(&view.hand).map(card).collect();
        format!("<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 300 50'>{cards}</svg>")
    }
}

/// Gives the other player any cards that `seat` has not seen.
fn deal_again(duel: &Duel, state: &mut State, seat: Seat, dice: &mut impl Dice) {
    let seen = [&state.hands[seat], &state.open.shown, state.lead.as_slice()].concat();
    let size = state.hands[1 - seat].len();
    state.hands[1 - seat] = duel.pile().without(seen).deal(size, dice);
}

fn entry() -> Entry<Duel> {
    Entry::new("duel", |options| {
        let deck = options.number("deck", 10, 6..=99)?;
        Ok(Duel { deck })
    })
    .about("Lead a card face down. The higher card takes the trick; the most tricks win.")
    .searchable()
    .bounded()
    .picture()
    .secret("the other hand", deal_again)
    .strategy("high", "plays its highest card", |_| {
        Ok(|_: &Duel, view: &View| view.hand[view.hand.len() - 1])
    })
}

fn main() -> std::process::ExitCode {
    tabletop::cli::Cli::new("duel").game(entry()).run()
}

#[test]
fn the_laws_hold() {
    tabletop::laws::Laws::new(entry())
        .vary("deck", 6..=20)
        .sometimes("a clean sweep", |_, state| state.open.tricks.contains(&3))
        .deny("warnings")
        .assert();
}
