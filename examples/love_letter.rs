//! One round of Seiji Kanai's Love Letter, with 16 cards. Try `play love-letter` and `check love-letter:seats=4`.

use serde::{Deserialize, Serialize};
use tabletop::{Bounded, Dice, Entry, Game, Imagine, Outcome, Pile, Playable, Seat, Status};

/// A card is its value, from 1.
type Card = u8;
type Cards = Pile<9>;

const GUARD: Card = 1;
const PRIEST: Card = 2;
const BARON: Card = 3;
const HANDMAID: Card = 4;
const PRINCE: Card = 5;
const KING: Card = 6;
const COUNTESS: Card = 7;
const PRINCESS: Card = 8;
const NAMES: [&str; 8] = [
    "guard", "priest", "baron", "handmaid", "prince", "king", "countess", "princess",
];

fn name(card: Card) -> &'static str {
    NAMES[usize::from(card - 1)]
}

#[derive(Clone)]
pub(crate) struct LoveLetter {
    seats: usize,
    deck: Cards,
    /// How many cards are laid face up at the start.
    aside: usize,
}

/// What everybody sees.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Open {
    face_up: Cards,
    /// The value of each seat's discards, which breaks a tie.
    discarded: [u8; 4],
    is_in: [bool; 4],
    is_safe: [bool; 4],
    /// `looked[a][b]` says that seat `a` was shown the hand that `b` now has, which may have changed since.
    looked: [[bool; 4]; 4],
    /// It is `None` once the game is over.
    mover: Option<Seat>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct State {
    open: Open,
    /// It includes the card that is set aside face down, which is simply the last one left.
    pile: Cards,
    hands: [Option<Card>; 4],
    /// The mover's second card.
    drawn: Option<Card>,
    /// `knows[a][b]` says that `a` has looked, and that `b` has not played that card since.
    knows: [[bool; 4]; 4],
}

/// It holds all that a seat should remember, since a strategy and `mcts` see nothing else.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct View {
    open: Open,
    seat: Seat,
    /// The seat's own card, and those that it knows.
    hands: [Option<Card>; 4],
    drawn: Option<Card>,
    /// Who knows the seat's own card.
    known_to: [bool; 4],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Action {
    card: Card,
    target: Option<Seat>,
    guess: Option<Card>,
}

impl State {
    fn look(&mut self, seat: Seat, at: Seat) {
        (self.open.looked[seat][at], self.knows[seat][at]) = (true, true);
    }

    fn put_down(&mut self, seat: Seat, card: Card) {
        self.open.face_up.add(card);
        self.open.discarded[seat] += card;
    }

    fn discard_hand(&mut self, seat: Seat) {
        if let Some(card) = self.hands[seat].take() {
            self.put_down(seat, card);
        }
        for other in 0..4 {
            (self.open.looked[other][seat], self.knows[other][seat]) = (false, false);
        }
    }

    fn knock_out(&mut self, seat: Seat) {
        self.discard_hand(seat);
        self.open.is_in[seat] = false;
        (self.open.looked[seat], self.knows[seat]) = Default::default();
    }

    /// Everybody sees where the two cards go, so what was known of each goes with it.
    fn trade(&mut self, a: Seat, b: Seat) {
        self.hands.swap(a, b);
        for table in [&mut self.open.looked, &mut self.knows] {
            table.iter_mut().for_each(|row| row.swap(a, b));
            (table[a][a], table[b][b]) = (false, false);
        }
        self.look(a, b);
        self.look(b, a);
    }

    /// Carries out what a card does to its target.
    fn aim(&mut self, me: Seat, them: Seat, action: Action, dice: &mut impl Dice) {
        let (mine, theirs) = (self.hands[me], self.hands[them]);
        match action.card {
            GUARD if action.guess == theirs => self.knock_out(them),
            PRIEST => self.look(me, them),
            BARON if mine == theirs => {
                self.look(me, them);
                self.look(them, me);
            }
            BARON => self.knock_out(if mine > theirs { them } else { me }),
            PRINCE if theirs == Some(PRINCESS) => self.knock_out(them),
            PRINCE => {
                self.discard_hand(them);
                self.hands[them] = Some(self.pile.draw(dice));
            }
            KING => self.trade(me, them),
            _ => {}
        }
    }
}

impl View {
    fn seen(&self) -> impl Iterator<Item = Card> {
        let held = self.hands.into_iter().chain([self.drawn]).flatten();
        self.open.face_up.cards().chain(held)
    }

    /// The mover's choices. They come from its view, so they cannot give a secret away.
    fn actions(&self) -> Vec<Action> {
        let (Self { open, seat, .. }, mut actions) = (self, Vec::new());
        let mut cards = Vec::from_iter([self.hands[*seat], self.drawn].into_iter().flatten());
        cards.sort_unstable();
        cards.dedup();
        if let [PRINCE | KING, COUNTESS] = cards[..] {
            cards.remove(0);
        }
        for card in cards {
            let can_aim = |&at: &Seat| match card {
                HANDMAID | COUNTESS | PRINCESS => false,
                _ => open.is_in[at] && !open.is_safe[at] && (at != *seat || card == PRINCE),
            };
            let action = |target, guess| Action {
                card,
                target,
                guess,
            };
            for at in (0..4).filter(can_aim).map(Some) {
                match card {
                    GUARD => {
                        actions.extend((PRIEST..=PRINCESS).map(|guess| action(at, Some(guess))))
                    }
                    _ => actions.push(action(at, None)),
                }
            }
            if !(0..4).any(|at| can_aim(&at)) {
                actions.push(action(None, None));
            }
        }
        actions
    }
}

impl Game for LoveLetter {
    type State = State;
    type Action = Action;
    type View = View;

    fn seats(&self) -> usize {
        self.seats
    }

    fn initial_state(&self, dice: &mut impl Dice) -> State {
        let mut state = State {
            pile: self.deck,
            ..State::default()
        };
        state.open.face_up = state.pile.deal(self.aside, dice).into_iter().collect();
        for seat in 0..self.seats {
            (state.hands[seat], state.open.is_in[seat]) = (Some(state.pile.draw(dice)), true);
        }
        (state.open.mover, state.drawn) = (Some(0), Some(state.pile.draw(dice)));
        state
    }

    fn status(&self, State { open, hands, .. }: &State) -> Status {
        let strengths = (0..self.seats).map(|seat| (hands[seat], open.discarded[seat]));
        match open.mover {
            Some(mover) => Status::ToMove(mover),
            None => Status::Over(Outcome::highest(strengths)),
        }
    }

    fn legal_actions(&self, state: &State, out: &mut Vec<Action>) {
        if let Some(mover) = state.open.mover {
            out.extend(self.view(state, mover).actions());
        }
    }

    fn apply(&self, state: &mut State, action: Action, dice: &mut impl Dice) {
        let me = state.open.mover.take().expect("the game is running");
        let drawn = state.drawn.take();
        if state.hands[me] == Some(action.card) {
            state.hands[me] = drawn;
            state.knows.iter_mut().for_each(|row| row[me] = false);
        }
        state.put_down(me, action.card);
        match (action.card, action.target) {
            (HANDMAID, _) => state.open.is_safe[me] = true,
            (PRINCESS, _) => state.knock_out(me),
            (_, Some(them)) => state.aim(me, them, action, dice),
            _ => {}
        }

        let round = (1..=self.seats).map(|step| (me + step) % self.seats);
        let mut still_in = round.filter(|&seat| state.open.is_in[seat]);
        if let (Some(next), Some(_), 2..) = (still_in.next(), still_in.next(), state.pile.len()) {
            (state.open.mover, state.open.is_safe[next]) = (Some(next), false);
            state.drawn = Some(state.pile.draw(dice));
        }
    }

    fn view(&self, state: &State, seat: Seat) -> View {
        let is_over = state.open.mover.is_none();
        let can_see = |at: Seat| at == seat || state.knows[seat][at] || is_over;
        View {
            open: state.open,
            seat,
            hands: std::array::from_fn(|at| state.hands[at].filter(|_| can_see(at))),
            drawn: state.drawn.filter(|_| state.open.mover == Some(seat)),
            known_to: state.knows.map(|row| row[seat]),
        }
    }
}

impl Imagine for LoveLetter {
    fn imagine(&self, view: &View, dice: &mut impl Dice) -> State {
        let (open, mut pile) = (view.open, self.deck.without(view.seen()));
        let mut deal = |known: Option<Card>| known.unwrap_or_else(|| pile.draw(dice));
        let hands = std::array::from_fn(|at| open.is_in[at].then(|| deal(view.hands[at])));
        let drawn = Some(deal(view.drawn));
        let mut knows = |a: Seat, b: Seat| match view.seat {
            seat if seat == a => view.hands[b].is_some(),
            seat if seat == b => view.known_to[a],
            _ => dice.draw(2) == 0,
        };
        let knows =
            std::array::from_fn(|a| std::array::from_fn(|b| open.looked[a][b] && knows(a, b)));
        State {
            open,
            pile,
            hands,
            drawn,
            knows,
        }
    }
}

impl Bounded for LoveLetter {
    fn steps_left(&self, state: &State) -> Option<u64> {
        Some(state.open.mover.map_or(0, |_| state.pile.len() as u64))
    }
}

impl std::fmt::Display for Action {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(name(self.card))?;
        self.target.map_or(Ok(()), |at| write!(f, " {}", at + 1))?;
        self.guess
            .map_or(Ok(()), |card| write!(f, " {}", name(card)))
    }
}

impl Playable for LoveLetter {
    fn show(&self, view: &View, names: &[String]) -> String {
        let (open, mut text) = (&view.open, String::new());
        for (seat, player) in names.iter().enumerate() {
            let drawn = view.drawn.filter(|_| seat == view.seat);
            let hand = match (view.hands[seat], drawn) {
                (Some(held), Some(drawn)) => &format!("{} and {}", name(held), name(drawn)),
                (Some(held), None) => name(held),
                (None, _) if open.is_in[seat] => "?",
                (None, _) => "out",
            };
            let safe = if open.is_safe[seat] { ", safe" } else { "" };
            text += &format!("Seat {}, {player}: {hand}{safe}\n", seat + 1);
        }
        let held = open.is_in.iter().filter(|&&is_in| is_in).count() + open.mover.iter().len();
        let left = (self.deck.len() - open.face_up.len() - held).saturating_sub(1);
        let face_up = Vec::from_iter(open.face_up.cards().map(name)).join(", ");
        text + &format!("Left to draw: {left}. Face up: {face_up}\n")
    }

    fn remark(&self, before: &View, after: &View, names: &[String]) -> Option<String> {
        let is_new_out = |&seat: &Seat| before.open.is_in[seat] && !after.open.is_in[seat];
        Some(format!("{} is out", names[(0..4).find(is_new_out)?]))
    }

    fn private_remark(&self, before: &View, after: &View, names: &[String]) -> Option<String> {
        let news = |seat: Seat| {
            let card = after.hands[seat].filter(|&card| before.hands[seat] != Some(card))?;
            // The mover knows which of its two cards it has kept.
            let is_kept = seat == after.seat && before.drawn == Some(card);
            (!is_kept).then(|| format!("{} holds the {}", names[seat], name(card)))
        };
        let news = Vec::from_iter((0..self.seats).filter_map(news));
        (after.open.mover.is_some() && !news.is_empty()).then(|| news.join(", and "))
    }
}

/// Counts the cards, and uses what it has been shown.
fn counter(game: &LoveLetter, view: &View) -> Action {
    let unseen = game.deck.without(view.seen());
    let worth = |action: &Action| {
        let held = view.hands[view.seat].filter(|&card| card != action.card);
        let kept = held.or(view.drawn).expect("the mover has two cards");
        let chance = |card: Card| match action.target.and_then(|at| view.hands[at]) {
            Some(known) => f64::from(known == card),
            None => f64::from(unseen.count(card)) / unseen.len() as f64,
        };
        let [lower, higher] =
            [GUARD..kept, kept + 1..PRINCESS + 1].map(|cards| cards.map(chance).sum::<f64>());
        let effect = match (action.card, action.target) {
            (PRINCESS, _) => -10.0,
            (HANDMAID, _) => 0.3,
            (_, None) => 0.0,
            (GUARD, _) => action.guess.map_or(0.0, chance),
            (PRIEST, _) => 0.1,
            (BARON, _) => lower - 1.5 * higher - 0.1,
            (PRINCE, Some(at)) if at != view.seat => chance(PRINCESS),
            (PRINCE, _) if kept == PRINCESS => -10.0,
            (PRINCE, _) => -0.1,
            _ => -0.2,
        };
        effect + f64::from(kept) * if unseen.len() < 4 { 0.1 } else { 0.02 }
    };
    let actions = view.actions().into_iter();
    let best = actions.max_by(|a, b| worth(a).total_cmp(&worth(b)));
    best.expect("the mover has a card")
}

/// It says for itself what is hidden. If it trusted `view` for that, a card that `view` leaks would never be changed.
fn deal_again(game: &LoveLetter, state: &mut State, seat: Seat, dice: &mut impl Dice) {
    let mut view = game.view(state, seat);
    let hidden = (0..4).filter(|&at| at != seat && !state.knows[seat][at]);
    hidden.for_each(|at| view.hands[at] = None);
    view.drawn = view.drawn.filter(|_| state.open.mover == Some(seat));
    *state = game.imagine(&view, dice);
}

pub(crate) fn entry() -> Entry<LoveLetter> {
    Entry::new("love-letter", |options| {
        let seats = options.seats(2..=4)?;
        let guards = options.number("guards", 5, 1..=5)?;
        let pairs = options.number("pairs", 2, 1..=2)?;
        let aside = options.number("aside", if seats == 2 { 3 } else { 0 }, 0..=5 - seats)?;
        let deck = Pile::new([0, guards, pairs, pairs, pairs, pairs, 1, 1, 1]);
        Ok(LoveLetter { seats, deck, aside })
    })
    .about("Draw a card, and play one of your two. Be the last one in, or hold the highest card at the end. A guard (1) knocks out a seat whose card it names. A priest (2) looks at a card. A baron (3) compares cards, and the lower is out. A handmaid (4) keeps you safe for a round. A prince (5) has a seat discard and draw. A king (6) trades cards. A countess (7) must be played beside a prince or a king. Whoever discards the princess (8) is out.")
    .searchable()
    .bounded()
    .secret("the other hands", deal_again)
    // `imagine` draws no conclusions, such as that a seat which has played a prince has no countess.
    .allow("imagine-impossible")
    .strategy("counter", "counts the cards", |_| Ok(counter))
    .opponent("counter")
    .action_kinds(|_, _, action| name(action.card))
}

fn main() -> std::process::ExitCode {
    tabletop::cli::Cli::new("love-letter").game(entry()).run()
}

#[test]
fn the_laws_hold() {
    tabletop::laws::Laws::new(entry())
        .vary("seats", 2..=4)
        .always("every card is somewhere", |game, state| {
            let held = state.hands.into_iter().chain([state.drawn]).flatten();
            state.pile == game.deck.without(state.open.face_up.cards().chain(held))
        })
        .sometimes("the pile runs out", |_, state| state.pile.len() <= 1)
        .games(1000)
        .deny("warnings")
        .assert();
}
