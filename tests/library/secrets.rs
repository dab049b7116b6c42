//! Stated secrets, and the laws of `imagine`, texts, pictures, scenes and outcomes, in a game of one card each.

use std::cell::Cell;

use serde::{Deserialize, Serialize};
use tabletop::dice::Seeded;
use tabletop::laws::{Failure, Laws};
use tabletop::{Dice, Entry, Game, Imagine, Outcome, Picture, Playable, Scene, Seat, Status};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Bug {
    None,
    /// This channel shows the other's card.
    Leaks(&'static str),
    /// This function panics after the second move.
    Panics(&'static str),
    /// This text, which everybody gets, shows the card of the view that it is made from.
    Publishes(&'static str),
    ImaginesOneCard,
    ImaginesOneStock,
    OutcomeChanges,
    DrawHasNoWinners,
}

/// Each of two players gets one of four cards, and a third stays face down as the stock. Each then
/// keeps its card or swaps it with the stock, twice. The higher card wins, but 1 and 2 draw.
#[derive(Clone)]
struct HighCard(Bug);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct State {
    /// The two hands, and then the stock.
    cards: [u8; 3],
    moves: usize,
    /// Nothing reads this, so `imagine` need not restore it.
    swaps: u8,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct View {
    card: u8,
    moves: usize,
    other: Option<u8>,
    #[serde(skip)]
    smuggled: Smuggled,
}

/// The other's card, where neither `==` nor JSON shows it.
#[derive(Clone, Debug, Default, Eq)]
struct Smuggled(u8);

impl PartialEq for Smuggled {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl std::hash::Hash for Smuggled {
    fn hash<H: std::hash::Hasher>(&self, _: &mut H) {}
}

fn deal(cards: &mut [u8; 3], places: &[usize], dice: &mut impl Dice) {
    places.iter().for_each(|&place| cards[place] = 0);
    for &place in places {
        let pile: Vec<_> = (1..=4).filter(|card| !cards.contains(card)).collect();
        cards[place] = pile[dice.draw(pile.len() as u32) as usize];
    }
}

impl Game for HighCard {
    type State = State;
    type Action = bool;
    type View = View;

    fn seats(&self) -> usize {
        2
    }

    fn initial_state(&self, dice: &mut impl Dice) -> State {
        let mut cards = [0; 3];
        deal(&mut cards, &[0, 1, 2], dice);
        State { cards, moves: 0, swaps: 0 }
    }

    fn status(&self, &State { cards: [a, b, _], moves, .. }: &State) -> Status {
        thread_local!(static FLIP: Cell<bool> = const { Cell::new(false) });
        match self.0 {
            Bug::Leaks("status") if moves == 0 => Status::ToMove(usize::from(b > a)),
            _ if moves < 4 => Status::ToMove(moves % 2),
            Bug::OutcomeChanges => Status::Over(Outcome::winners(2, [FLIP.replace(!FLIP.get()).into()])),
            Bug::DrawHasNoWinners if a + b == 3 => Status::Over(Outcome::winners(2, [])),
            _ if a + b == 3 => Status::Over(Outcome::draw(2)),
            _ => Status::Over(Outcome::highest([a, b])),
        }
    }

    fn is_terminal(&self, state: &State) -> bool {
        state.moves == 4
    }

    fn legal_actions(&self, state: &State, out: &mut Vec<bool>) {
        let is_barred = self.0 == Bug::Leaks("legal actions") && state.cards[1 - state.moves % 2] == 4;
        out.extend([false, true].into_iter().filter(|&swap| state.moves < 4 && !(swap && is_barred)));
    }

    fn apply(&self, state: &mut State, swap: bool, _: &mut impl Dice) {
        if swap {
            state.cards.swap(state.moves % 2, 2);
            state.swaps += 1;
        }
        state.moves += 1;
    }

    fn view(&self, state: &State, seat: Seat) -> View {
        let other = state.cards[1 - seat];
        let is_shown = self.0 == Bug::Leaks("view") || self.is_terminal(state);
        View {
            card: state.cards[seat],
            moves: state.moves,
            other: is_shown.then_some(other),
            smuggled: Smuggled(other),
        }
    }

    fn sees(&self, _: &State, _: &bool, _: Seat) -> bool {
        false
    }
}

impl Imagine for HighCard {
    fn imagine(&self, view: &View, dice: &mut impl Dice) -> State {
        let (mut cards, other) = ([0; 3], 1 - view.moves % 2);
        cards[1 - other] = view.card;
        let lowest = &mut tabletop::dice::Script::new([0, 0]);
        match self.0 {
            Bug::ImaginesOneCard => deal(&mut cards, &[other], lowest),
            _ => deal(&mut cards, &[other], dice),
        }
        match self.0 {
            Bug::ImaginesOneStock => deal(&mut cards, &[2], lowest),
            _ => deal(&mut cards, &[2], dice),
        }
        State { cards, moves: view.moves, swaps: 0 }
    }
}

impl HighCard {
    fn text(&self, function: &'static str, view: &View) -> String {
        assert!(self.0 != Bug::Panics(function) || view.moves < 2, "planted");
        match self.0 {
            Bug::Leaks(leaky) if leaky == function => view.smuggled.0.to_string(),
            Bug::Publishes(public) if public == function => view.card.to_string(),
            _ => view.moves.to_string(),
        }
    }
}

impl Playable for HighCard {
    fn show(&self, view: &View, _: &[String]) -> String {
        self.text("text", view)
    }

    fn prompt(&self, view: &View, _: &[bool], _: &[String]) -> String {
        self.text("prompt", view)
    }

    fn remark(&self, _: &View, after: &View, _: &[String]) -> Option<String> {
        Some(self.text("remark", after))
    }
}

impl Picture for HighCard {
    fn picture(&self, view: &View, _: &[String]) -> String {
        self.text("picture", view)
    }
}

impl Scene for HighCard {
    const SCRIPT: &'static str = "";

    fn in_the_open(&self, view: &View) -> impl Serialize {
        self.text("scene's open part", view)
    }

    fn in_hand(&self, view: &View) -> impl Serialize {
        self.text("scene", view)
    }
}

fn entry(bug: Bug) -> Entry<HighCard> {
    Entry::new("high-card", move |_| Ok(HighCard(bug))).picture().scene()
}

fn with_secret(bug: Bug) -> Laws<HighCard> {
    let deal_again = |_: &_, state: &mut State, seat: Seat, dice: &mut Seeded| {
        deal(&mut state.cards, &[1 - seat, 2], dice)
    };
    Laws::new(entry(bug).secret("the other cards", deal_again))
}

fn only_warning(entry: Entry<HighCard>) -> Failure {
    let [warning] = Laws::new(entry).run().unwrap().warnings.try_into().unwrap();
    warning
}

#[test]
fn the_game_itself_is_lawful_and_the_run_says_what_it_covered() {
    let summary = with_secret(Bug::None)
        .sometimes("a deal", |_, state| state.moves == 0)
        .sometimes("four swaps", |_, state| state.swaps == 4)
        .games(2000)
        .run()
        .unwrap();
    assert!(summary.warnings.is_empty(), "{:?}", summary.warnings);
    // Each of the 24 deals has 1, 2, 3, 4 and 5 possible counts of swaps as the game goes on.
    assert_eq!((summary.positions, summary.endings), (24 * (1 + 2 + 3 + 4 + 5), 3));
    assert_eq!(summary.sometimes[0], ("a deal", 2000));
    assert!((100..700).contains(&summary.sometimes[1].1) && summary.secrets[0].1 > 4000, "{summary}");
    Laws::new(entry(Bug::None).searchable()).deny("warnings").assert();
}

#[test]
fn a_stated_secret_may_reach_a_seat_through_no_channel() {
    for channel in ["view", "status", "legal actions", "text", "prompt", "picture", "scene"] {
        assert!(
            Laws::new(entry(Bug::Leaks(channel))).run().is_ok(),
            "only the author knows that it is a secret"
        );
        let failure = with_secret(Bug::Leaks(channel)).run().unwrap_err();
        assert_eq!((failure.law(), failure.moves()), ("secret", 0), "{failure}");
        assert!(failure.to_string().contains(&format!("through its {channel}.")), "{failure}");
    }
    insta::assert_snapshot!(with_secret(Bug::Leaks("view")).run().unwrap_err());
}

#[test]
fn a_secret_that_is_never_changed_is_a_failure() {
    let failure = Laws::new(entry(Bug::None).secret("nothing", |_, _, _, _| {})).run().unwrap_err();
    assert!(failure.to_string().contains("the function for `nothing` never changed a position"), "{failure}");
}

#[test]
fn a_panic_in_any_text_or_drawing_is_caught() {
    for function in ["text", "prompt", "remark", "picture", "scene", "scene's open part"] {
        let failure = Laws::new(entry(Bug::Panics(function))).run().unwrap_err();
        assert_eq!((failure.law(), failure.moves()), ("panic", 2), "{function}");
    }
}

#[test]
fn what_everybody_gets_may_not_show_one_hand() {
    for (text, moves) in [("remark", 1), ("scene's open part", 0)] {
        let warning = only_warning(entry(Bug::Publishes(text)));
        assert_eq!((warning.law(), warning.moves()), ("public-leak", moves));
        assert!(warning.to_string().contains(&format!("everybody gets the {text},")), "{warning}");
    }
}

#[test]
fn an_imagine_that_misses_the_true_state_is_caught() {
    // No view shows the stock, so a wrong one is noticed only after a swap.
    for (bug, moves) in [(Bug::ImaginesOneCard, 0), (Bug::ImaginesOneStock, 1)] {
        let warning = only_warning(entry(bug).searchable());
        assert_eq!((warning.law(), warning.moves()), ("imagine-gap", moves));
    }
}

#[test]
fn an_outcome_must_not_change_between_calls() {
    let failure = Laws::new(entry(Bug::OutcomeChanges)).run().unwrap_err();
    assert_eq!((failure.law(), failure.moves()), ("determinism", 4));
}

#[test]
fn a_draw_without_winners_gets_a_warning() {
    let warning = only_warning(entry(Bug::DrawHasNoWinners));
    assert!(warning.law() == "share-sum" && warning.to_string().contains("the outcome `draw`"), "{warning}");
}
