//! Piles of cards, against a list of every way to deal them.

use std::collections::BTreeMap;

use proptest::prelude::*;
use tabletop::analysis::initial_states;
use tabletop::dice::{Script, Seeded};
use tabletop::{Dice, Game, Outcome, Pile, Seat, Status, Table};

use crate::{assert_near, seeded};

type Hands = Vec<Vec<u8>>;

/// A game that is only its deal. A hand is its size, and a bit for each card that it may have.
#[derive(Clone)]
struct Deal {
    deck: Pile<4>,
    hands: Vec<(usize, u8)>,
    knows_something: bool,
}

impl Deal {
    fn fits(&self, hand: usize, card: u8) -> bool {
        !self.knows_something || self.hands[hand].1 >> card & 1 == 1
    }

    /// Counts each deal that fits, by giving every copy of a card to each hand in turn, and to nobody.
    fn count_deals(&self) -> BTreeMap<Hands, f64> {
        let (cards, takers) = (Vec::from_iter(self.deck.cards()), self.hands.len() + 1);
        let mut deals = BTreeMap::new();
        for code in 0..takers.pow(cards.len() as u32) {
            let mut hands = vec![Vec::new(); takers];
            (0..).zip(&cards).for_each(|(place, &card)| hands[code / takers.pow(place) % takers].push(card));
            hands.pop();
            let is_right = |(index, hand): (usize, &Vec<u8>)| {
                hand.len() == self.hands[index].0 && hand.iter().all(|&card| self.fits(index, card))
            };
            if hands.iter().enumerate().all(is_right) {
                *deals.entry(hands).or_default() += 1.0;
            }
        }
        deals
    }
}

impl Game for Deal {
    type State = (Hands, Pile<4>);
    type Action = ();
    type View = ();

    fn seats(&self) -> usize {
        1
    }

    fn initial_state(&self, dice: &mut impl Dice) -> Self::State {
        let (mut pile, sizes) = (self.deck, Vec::from_iter(self.hands.iter().map(|hand| hand.0)));
        let hands = match self.knows_something {
            true => pile.deal_fitting(&sizes, |hand, card| self.fits(hand, card), dice),
            false => sizes.iter().map(|&size| pile.deal(size, dice)).collect(),
        };
        (hands, pile)
    }

    fn status(&self, _: &Self::State) -> Status {
        Status::Over(Outcome::draw(1))
    }

    fn legal_actions(&self, _: &Self::State, _: &mut Vec<()>) {}

    fn apply(&self, _: &mut Self::State, (): (), _: &mut impl Dice) {}

    fn view(&self, _: &Self::State, _: Seat) {}
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn every_deal_has_its_true_chance_and_nobody_is_told_of_it(
        counts in prop::array::uniform4(0..3u8),
        hands in prop::collection::vec((0..3usize, 1..16u8), 1..4),
        knows_something: bool,
    ) {
        let game = Deal { deck: Pile::new(counts), hands, knows_something };
        let deals = game.count_deals();
        prop_assume!(!deals.is_empty());
        let listed = initial_states(&game).unwrap();
        prop_assert_eq!(listed.len(), deals.len());
        for ((hands, pile), chance) in listed {
            assert_near(chance, deals[&hands] / deals.values().sum::<f64>(), 1e-8);
            prop_assert_eq!(pile, game.deck.without(hands.concat()));
        }
        prop_assert!(Table::new(game, 1).last_event(&[0]).rolls.is_empty());
    }
}

#[test]
fn copies_of_a_card_are_one_branch() {
    // Card by card, these six draws could fall in 200⁶ ways.
    let game = Deal { deck: Pile::new([50; 4]), hands: vec![(6, 0)], knows_something: false };
    assert_eq!(initial_states(&game).unwrap().len(), 84);
}

#[test]
fn single_cards_are_drawn_as_from_a_sorted_list() {
    // Records of games that kept such a list still replay when those use a pile.
    let (mut pile, mut list) = (Pile::<20>::from_iter(3..20), Vec::from_iter(3..20));
    let [ours, theirs] = &mut [Seeded::new(1), Seeded::new(1)];
    assert_eq!(pile.draw(&mut Script::new([2])), list.remove(2));
    while !pile.is_empty() {
        assert_eq!(pile.draw(ours), list.remove(theirs.draw(list.len() as u32) as usize));
    }
}

#[test]
fn its_json_is_its_counts() {
    assert_eq!(serde_json::to_string(&Pile::new([2, 0, 1])).unwrap(), "[2,0,1]");
    assert_eq!(serde_json::from_str::<Pile<3>>("[2,0,1]").unwrap(), Pile::from_iter([0, 2, 0]));
    assert!(serde_json::from_str::<Pile<3>>("[2,0]").unwrap_err().to_string().contains("expected 3 counts"));
}

#[test]
#[should_panic = "no deal from this pile fits"]
fn a_deal_that_cannot_fit_says_so() {
    Pile::new([1, 5]).deal_fitting(&[1, 1], |_, card| card == 0, &mut Seeded::new(1));
}
