//! The leaks that the laws find with no help from the author, and the honest games that look like them.

use serde::{Deserialize, Serialize};
use tabletop::laws::{Failure, Laws};
use tabletop::{Dice, Entry, Game, Outcome, Playable, Seat, Status};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Variant {
    Honest,
    /// `sees` hides the last bid too, though the step then reveals them all.
    AllSealed,
    /// The same, but only the points are revealed, and never the bids.
    OnlyPointsShown,
    /// The same as `AllSealed`, but the first seat can bid only its lowest card.
    ForcedFirstBid,
    /// Each bid rolls a die, which the state keeps and nothing reads.
    IdleRoll,
    /// Bids are open, and the view shows them only until the next bid.
    ViewForgets,
    ViewShowsBid,
    ViewShowsSecondBid,
    HandLosesBid,
    LegalActionsDependOnBid,
    SeesTellsBid,
    DeckIsRolled,
}
use Variant::*;

/// Goofspiel: everybody bids a card for each prize in turn, and the single highest bid takes it.
#[derive(Clone)]
struct Goofspiel {
    seats: usize,
    variant: Variant,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct State {
    hands: Vec<Vec<u8>>,
    /// The prize that is up comes last.
    prizes: Vec<u8>,
    bids: Vec<u8>,
    points: Vec<u8>,
    last_roll: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct View {
    hands: Vec<Vec<u8>>,
    prize: Option<u8>,
    bids: Vec<Option<u8>>,
    points: Vec<u8>,
}

impl Game for Goofspiel {
    type State = State;
    type Action = u8;
    type View = View;

    fn seats(&self) -> usize {
        self.seats
    }

    fn initial_state(&self, dice: &mut impl Dice) -> State {
        let mut pile = vec![1, 2, 3, 4];
        let hands = vec![pile.clone(); self.seats];
        let mut pick =
            |left| if self.variant == DeckIsRolled { dice.roll(left) - 1 } else { dice.draw(left) };
        let prizes = (1..=4).rev().map(|left| pile.remove(pick(left) as usize)).collect();
        State { hands, prizes, bids: Vec::new(), points: vec![0; self.seats], last_roll: 0 }
    }

    fn status(&self, state: &State) -> Status {
        if state.prizes.is_empty() {
            Status::Over(Outcome::highest(&state.points))
        } else {
            Status::ToMove(state.bids.len())
        }
    }

    fn legal_actions(&self, state: &State, out: &mut Vec<u8>) {
        out.extend(&state.hands[state.bids.len()]);
        match (self.variant, &state.bids[..]) {
            (ForcedFirstBid, []) => out.truncate(1),
            (LegalActionsDependOnBid, [bid]) if out.len() > 1 => out.retain(|card| card != bid),
            _ => {}
        }
    }

    fn apply(&self, state: &mut State, bid: u8, dice: &mut impl Dice) {
        state.bids.push(bid);
        if self.variant == IdleRoll {
            state.last_roll = dice.roll(6);
        }
        if state.bids.len() < self.seats {
            return;
        }
        let (bids, prize) = (std::mem::take(&mut state.bids), state.prizes.pop().unwrap());
        for (seat, bid) in bids.iter().enumerate() {
            state.hands[seat].retain(|card| card != bid);
            if bids.iter().filter(|&other| other >= bid).count() == 1 {
                state.points[seat] += prize;
            }
        }
    }

    fn view(&self, state: &State, seat: Seat) -> View {
        let is_shown = |bidder: Seat| match self.variant {
            ViewShowsBid => true,
            ViewShowsSecondBid => bidder == 1,
            ViewForgets => bidder + 1 == state.bids.len(),
            _ => false,
        };
        let bids = state
            .bids
            .iter()
            .enumerate()
            .map(|(bidder, &bid)| (bidder == seat || is_shown(bidder)).then_some(bid));
        let mut hands = state.hands.clone();
        match self.variant {
            HandLosesBid => {
                hands.iter_mut().zip(&state.bids).for_each(|(hand, bid)| hand.retain(|card| card != bid))
            }
            OnlyPointsShown => hands = vec![hands.swap_remove(seat)],
            _ => {}
        }
        View {
            hands,
            prize: state.prizes.last().copied(),
            bids: bids.collect(),
            points: state.points.clone(),
        }
    }

    fn sees(&self, state: &State, _: &u8, _: Seat) -> bool {
        match self.variant {
            SeesTellsBid | ViewForgets => true,
            AllSealed | OnlyPointsShown | ForcedFirstBid => false,
            _ => state.bids.len() + 1 == self.seats,
        }
    }
}

impl Playable for Goofspiel {
    fn show(&self, view: &View, _: &[String]) -> String {
        format!("{view:?}")
    }
}

fn entry(variant: Variant) -> Entry<Goofspiel> {
    Entry::new("goofspiel", move |options| Ok(Goofspiel { seats: options.seats(2..=4)?, variant }))
}

fn summary(warnings: &[Failure]) -> Vec<(&str, usize)> {
    warnings.iter().map(|warning| (warning.law(), warning.moves())).collect()
}

#[test]
fn honest_games_get_no_warning() {
    for variant in [Honest, AllSealed, OnlyPointsShown, ForcedFirstBid, IdleRoll, ViewForgets] {
        let warnings = Laws::new(entry(variant)).vary("seats", 2..=4).run().unwrap().warnings;
        assert!(warnings.is_empty(), "{variant:?}: {warnings:?}");
    }
}

#[test]
fn each_leak_gets_its_warning_in_the_shortest_game() {
    for (variant, options, warning, moves) in [
        (ViewShowsBid, "", "view-leak", 1),
        (ViewShowsSecondBid, "seats=3", "view-leak", 2),
        (HandLosesBid, "", "view-leak", 1),
        (LegalActionsDependOnBid, "", "view-leak", 1),
        (SeesTellsBid, "", "action-leak", 2),
        (SeesTellsBid, "seats=4", "action-leak", 4),
        (DeckIsRolled, "", "roll-leak", 2),
    ] {
        for seed in 0..3 {
            let warnings =
                Laws::new(entry(variant)).options(options).seed(seed).games(32).run().unwrap().warnings;
            assert_eq!(summary(&warnings), [(warning, moves)], "{variant:?}: {warnings:?}");
        }
    }
}

#[test]
fn a_warning_names_the_seat_and_shows_both_positions() {
    let warning = |variant| Laws::new(entry(variant)).games(8).run().unwrap().warnings[0].to_string();
    insta::assert_snapshot!([HandLosesBid, SeesTellsBid, DeckIsRolled].map(warning).join("\n\n"));
}

#[test]
fn a_warning_can_be_denied_or_allowed() {
    let laws = || Laws::new(entry(ViewShowsBid)).games(8);
    assert!(laws().run().is_ok() && laws().deny("roll-leak").run().is_ok());
    for name in ["view-leak", "warnings"] {
        let failure = laws().deny(name).run().unwrap_err();
        assert_eq!((failure.law(), failure.moves()), ("view-leak", 1));
    }
    assert!(
        Laws::new(entry(ViewShowsBid).allow("view-leak")).deny("warnings").run().unwrap().warnings.is_empty()
    );

    for misspelt in [laws().deny("veiw-leak"), Laws::new(entry(Honest).allow("veiw-leak"))] {
        assert!(misspelt.run().unwrap_err().to_string().contains("unknown warning `veiw-leak`"));
    }

    laws().fuzz(&[0; 16]);
    let panic = std::panic::catch_unwind(|| laws().deny("warnings").fuzz(&[0; 16])).unwrap_err();
    let (report, path) = panic.downcast_ref::<String>().unwrap().rsplit_once("for `replay`, is ").unwrap();
    assert!(report.starts_with("The law `view-leak` is broken"));
    std::fs::remove_file(path).unwrap();
}

/// Each player discards face up until one card is left, and the higher card wins. No view keeps the discards.
#[derive(Clone)]
struct Discards {
    /// Whether a discard goes back to the pile, after its player has swapped another card with the pile.
    swaps: bool,
}

type Hands = [Vec<u8>; 2];

impl Game for Discards {
    type State = (Hands, Vec<u8>);
    type Action = u8;
    type View = Vec<u8>;

    fn seats(&self) -> usize {
        2
    }

    fn initial_state(&self, dice: &mut impl Dice) -> Self::State {
        let mut pile: Vec<_> = (0..24).collect();
        ([0, 1].map(|_| (0..5).map(|_| pile.remove(dice.draw(pile.len() as u32) as usize)).collect()), pile)
    }

    fn status(&self, ([first, second], _): &Self::State) -> Status {
        match second.len() {
            1 => Status::Over(Outcome::highest([first, second])),
            _ => Status::ToMove(usize::from(first.len() < second.len())),
        }
    }

    fn legal_actions(&self, state: &Self::State, out: &mut Vec<u8>) {
        if let Status::ToMove(seat) = self.status(state) {
            out.extend(&state.0[seat]);
        }
    }

    fn apply(&self, (hands, pile): &mut Self::State, card: u8, dice: &mut impl Dice) {
        let mover = usize::from(hands[0].len() < hands[1].len());
        hands[mover].retain(|&held| held != card);
        if self.swaps {
            let drawn = dice.draw(pile.len() as u32) as usize;
            std::mem::swap(&mut hands[mover][0], &mut pile[drawn]);
            pile.push(card);
            pile.sort_unstable();
        }
    }

    fn view(&self, (hands, _): &Self::State, seat: Seat) -> Vec<u8> {
        hands[seat].clone()
    }
}

impl Playable for Discards {
    fn show(&self, hand: &Vec<u8>, _: &[String]) -> String {
        format!("{hand:?}")
    }
}

#[test]
fn a_view_may_leave_out_open_discards() {
    for swaps in [false, true] {
        Laws::new(Entry::new("discards", move |_| Ok(Discards { swaps }))).deny("warnings").assert();
    }
}

/// The first seat lays a card face down, but `sees` tells it. After six open bets, the second seat guesses it.
#[derive(Clone)]
struct HoleCard {
    is_shown_at_end: bool,
}

impl Game for HoleCard {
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
        match moves[..] {
            [card, _, _, _, _, _, _, guess] => {
                Status::Over(Outcome::winners(2, [usize::from(card == guess)]))
            }
            _ => Status::ToMove(moves.len() % 2),
        }
    }

    fn legal_actions(&self, moves: &Vec<u8>, out: &mut Vec<u8>) {
        out.extend((0..3).filter(|_| !self.is_terminal(moves)));
    }

    fn apply(&self, moves: &mut Vec<u8>, action: u8, _: &mut impl Dice) {
        moves.push(action);
    }

    fn view(&self, moves: &Vec<u8>, seat: Seat) -> Vec<u8> {
        let is_shown = seat == 0 || self.is_shown_at_end && self.is_terminal(moves);
        moves.iter().skip(usize::from(!is_shown)).copied().collect()
    }
}

impl Playable for HoleCard {
    fn show(&self, moves: &Vec<u8>, _: &[String]) -> String {
        format!("{moves:?}")
    }
}

#[test]
fn a_told_secret_is_found_however_long_the_view_hides_it() {
    let entry = |is_shown_at_end| Entry::new("hole", move |_| Ok(HoleCard { is_shown_at_end }));
    assert_eq!(summary(&Laws::new(entry(true)).run().unwrap().warnings), [("action-leak", 8)]);

    // A card that is never shown looks like an open one that the view leaves out, unless it is a stated secret.
    let stated = entry(false).secret("the card", |_, moves, seat, dice| {
        if let (1, Some(card)) = (seat, moves.first_mut()) {
            *card = dice.draw(3) as u8;
        }
    });
    assert_eq!(summary(&Laws::new(stated).run().unwrap().warnings), [("action-leak", 1)]);
}
