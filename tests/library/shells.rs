//! The laws of made-up states, of told rolls and of strategies, in a game whose open moves shuffle its secrets.

use serde::{Deserialize, Serialize};
use tabletop::laws::{Failure, Laws};
use tabletop::{Dice, Entry, Game, Imagine, Outcome, Pile, Playable, Seat, Status};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Bug {
    None,
    DealsByRoll,
    RefillsByRoll,
    /// `imagine` and the secret may deal a card that has been turned up.
    DealsTheShownCard,
    /// They leave a card out of the pile, which the next refill needs.
    LosesThePile,
    /// The private remark has the cards, from a field that `==` and JSON leave out.
    WhispersACard,
}

/// Three cards lie face down. In turn, each of two players swaps the first with another one, or lets a die choose that.
/// After every second move the first card is turned up and replaced. The last one that is turned up decides the game.
#[derive(Clone)]
struct Shells {
    bug: Bug,
    deck: u8,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct State {
    cards: [u8; 3],
    pile: Pile<60>,
    shown: Vec<u8>,
    moves: usize,
}

#[derive(Clone, Debug, Eq, Serialize, Deserialize)]
struct View {
    shown: Vec<u8>,
    moves: usize,
    #[serde(skip)]
    smuggled: [u8; 3],
}

impl PartialEq for View {
    fn eq(&self, other: &Self) -> bool {
        (&self.shown, self.moves) == (&other.shown, other.moves)
    }
}

impl std::hash::Hash for View {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        self.shown.hash(hasher);
    }
}

fn take(pile: &mut Pile<60>, is_open: bool, dice: &mut impl Dice) -> u8 {
    if !is_open {
        return pile.draw(dice);
    }
    let card = pile.cards().nth(dice.roll(pile.len() as u32) as usize - 1).unwrap();
    pile.remove(card);
    card
}

impl Game for Shells {
    type State = State;
    /// The other card's place, or 0 for the die.
    type Action = usize;
    type View = View;

    fn seats(&self) -> usize {
        2
    }

    fn initial_state(&self, dice: &mut impl Dice) -> State {
        let mut pile = (0..self.deck).collect();
        let cards = [0, 1, 2].map(|place| take(&mut pile, self.bug == Bug::DealsByRoll && place == 1, dice));
        State { cards, pile, shown: Vec::new(), moves: 0 }
    }

    fn status(&self, state: &State) -> Status {
        match state.shown[..] {
            [_, _, last] => Status::Over(Outcome::winners(2, [usize::from(last % 2)])),
            _ => Status::ToMove(state.moves % 2),
        }
    }

    fn legal_actions(&self, state: &State, out: &mut Vec<usize>) {
        out.extend((0..3).filter(|_| !self.is_terminal(state)));
    }

    fn apply(&self, state: &mut State, place: usize, dice: &mut impl Dice) {
        state.cards.swap(0, if place == 0 { dice.roll(2) as usize } else { place });
        state.moves += 1;
        if state.moves.is_multiple_of(2) {
            state.shown.push(state.cards[0]);
            state.cards[0] = take(&mut state.pile, self.bug == Bug::RefillsByRoll, dice);
        }
    }

    fn view(&self, state: &State, _: Seat) -> View {
        View { shown: state.shown.clone(), moves: state.moves, smuggled: state.cards }
    }
}

impl Imagine for Shells {
    fn imagine(&self, view: &View, dice: &mut impl Dice) -> State {
        let seen = view.shown.iter().copied().filter(|_| self.bug != Bug::DealsTheShownCard);
        let mut pile = Pile::from_iter(0..self.deck).without(seen);
        let cards = [(); 3].map(|()| pile.draw(dice));
        let pile = if self.bug == Bug::LosesThePile { Pile::default() } else { pile };
        State { cards, pile, shown: view.shown.clone(), moves: view.moves }
    }
}

impl Playable for Shells {
    fn show(&self, view: &View, _: &[String]) -> String {
        format!("{:?}", view.shown)
    }

    fn private_remark(&self, _: &View, after: &View, _: &[String]) -> Option<String> {
        (self.bug == Bug::WhispersACard).then(|| format!("{:?}", after.smuggled))
    }
}

fn entry(bug: Bug, deck: u8) -> Entry<Shells> {
    Entry::new("shells", move |_| Ok(Shells { bug, deck }))
}

fn with_secret(entry: Entry<Shells>) -> Entry<Shells> {
    entry.secret("the cards", |game, state, seat, dice| *state = game.imagine(&game.view(state, seat), dice))
}

fn counting_cards(entry: Entry<Shells>) -> Laws<Shells> {
    Laws::new(entry).always("each card is in one place", |game, state| {
        Pile::<60>::from_iter(state.pile.cards().chain(state.cards).chain(state.shown.clone()))
            == (0..game.deck).collect()
    })
}

#[track_caller]
fn assert_fails(failure: &Failure, law: &str, moves: usize, words: &str) {
    assert!(
        (failure.law(), failure.moves()) == (law, moves) && failure.to_string().contains(words),
        "{failure}"
    );
}

#[test]
fn an_open_action_or_roll_that_only_moves_secrets_is_no_leak() {
    for deck in [6, 60] {
        counting_cards(with_secret(entry(Bug::None, deck).searchable())).deny("warnings").assert();
    }
}

#[test]
fn a_stated_secret_may_not_be_dealt_by_an_open_roll() {
    for (bug, deck, moves) in
        [(Bug::DealsByRoll, 6, 0), (Bug::DealsByRoll, 60, 0), (Bug::RefillsByRoll, 6, 2)]
    {
        let failure = Laws::new(with_secret(entry(bug, deck))).run().unwrap_err();
        // The roll must also be seen to matter, which takes until its card is turned up.
        assert_fails(&failure, "secret", moves + 2, "that roll is part of `the cards`");
    }
}

#[test]
#[ignore = "slow"]
fn made_up_states_are_held_to_the_invariants() {
    let entry = entry(Bug::DealsTheShownCard, 60);
    let broken = "that breaks `each card is in one place`";
    assert_fails(&counting_cards(entry.clone().searchable()).run().unwrap_err(), "imagine", 2, broken);
    assert_fails(&counting_cards(with_secret(entry)).run().unwrap_err(), "secret", 2, broken);
}

#[test]
#[ignore = "slow"]
fn a_step_from_a_made_up_state_is_held_to_the_laws() {
    let failure = Laws::new(entry(Bug::LosesThePile, 60).searchable()).run().unwrap_err();
    assert_fails(&failure, "imagine", 1, "breaks `panic`: a card is drawn from an empty pile");
}

#[test]
fn a_small_game_needs_no_invariant_for_a_warning_of_an_impossible_guess() {
    let warnings =
        Laws::new(entry(Bug::DealsTheShownCard, 6).searchable().allow("imagine-gap")).run().unwrap().warnings;
    let [warning] = warnings.try_into().unwrap();
    assert_fails(&warning, "imagine-impossible", 2, "no game can reach");
}

#[test]
fn a_private_remark_may_not_tell_a_stated_secret() {
    let failure = Laws::new(with_secret(entry(Bug::WhispersACard, 6))).run().unwrap_err();
    assert_fails(&failure, "secret", 1, "through its private remark");
}

#[test]
fn each_of_the_entrys_strategies_is_tried() {
    let lawful = || entry(Bug::None, 6).strategy("first", "", |_| Ok(|_: &Shells, _: &View| 1));
    let fails = |entry| Laws::new(entry).run().unwrap_err();
    let illegal = lawful().strategy("late", "", |_| Ok(|_: &Shells, view: &View| view.moves));
    assert_fails(
        &fails(illegal),
        "strategy",
        3,
        "`late` in seat 2 chooses `3`, but the legal actions are: 0, 1, 2",
    );
    let panics =
        lawful().strategy("early", "", |_| Ok(|_: &Shells, view: &View| usize::from(view.shown[0] % 3)));
    assert_fails(&fails(panics), "strategy", 0, "`early` in seat 1 panics: index out of bounds");
    let short = lawful().mixed_strategy("short", "", |_| Ok(|_: &Shells, _: &View| vec![(0, 0.5), (1, 0.4)]));
    assert_fails(&fails(short), "strategy", 0, "must add up to 1");
}
