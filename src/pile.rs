//! A pile of cards that has no order.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::Dice;

/// A face-down pile: how many it has of each card. A card is a number below `KINDS`, which is at most 256.
///
/// A pile is never shuffled, since its order would be one more secret in the state. A card is picked when it is drawn,
/// and all copies of a card are one branch for the solver. Its JSON is the list of the counts.
///
/// ```
/// use tabletop::{Pile, dice::Seeded};
///
/// // Five of card 0, two of card 1, and one of card 2.
/// let (deck, dice) = (Pile::new([5, 2, 1]), &mut Seeded::new(1));
/// let mut pile = deck;
/// let hand = pile.deal(3, dice);
/// assert_eq!(pile.len(), 5);
///
/// // `imagine` deals a rival's hand from what the seat has not seen.
/// let mut unseen = deck.without(hand);
/// assert_eq!(unseen, pile);
/// assert!(pile.count(unseen.draw(dice)) > 0);
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[doc(alias("deck", "bag", "multiset", "shuffle"))]
pub struct Pile<const KINDS: usize>([u8; KINDS]);

impl<const KINDS: usize> Pile<KINDS> {
    /// A pile with this many copies of each card.
    pub const fn new(counts: [u8; KINDS]) -> Self {
        const { assert!(KINDS <= 256, "a card is a `u8`") };
        Self(counts)
    }

    /// The number of cards.
    pub fn len(&self) -> usize {
        self.0.iter().map(|&count| usize::from(count)).sum()
    }

    /// Whether it has no card.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// How many copies of `card` it has.
    pub fn count(&self, card: u8) -> u8 {
        self.0.get(usize::from(card)).copied().unwrap_or(0)
    }

    /// Every copy of every card, lowest first.
    pub fn cards(self) -> impl Iterator<Item = u8> + Clone {
        (0..=u8::MAX).zip(self.0).flat_map(|(card, count)| std::iter::repeat_n(card, count.into()))
    }

    /// Puts a card in.
    ///
    /// # Panics
    ///
    /// If it is not below `KINDS`, or the pile has 255 copies of it.
    #[track_caller]
    pub fn add(&mut self, card: u8) {
        self.0[usize::from(card)] =
            self.count(card).checked_add(1).expect("a pile has at most 255 copies of a card");
    }

    /// Takes a card out.
    ///
    /// # Panics
    ///
    /// If the pile has no such card.
    #[track_caller]
    pub fn remove(&mut self, card: u8) {
        assert!(self.count(card) > 0, "the pile has no card {card} to take out");
        self.0[usize::from(card)] -= 1;
    }

    /// The pile less these cards. A whole deck without the cards that a seat has seen is what is hidden from that seat.
    ///
    /// # Panics
    ///
    /// If the pile lacks one of them.
    #[must_use]
    #[track_caller]
    pub fn without(mut self, cards: impl IntoIterator<Item = u8>) -> Self {
        for card in cards {
            self.remove(card);
        }
        self
    }

    /// Draws a card face down.
    ///
    /// A record or a [`Script`](crate::dice::Script) has the card's place, from 0, among the different cards that are left.
    ///
    /// # Panics
    ///
    /// If the pile is empty.
    #[track_caller]
    pub fn draw(&mut self, dice: &mut impl Dice) -> u8 {
        let (mut cards, mut weights, mut kinds) = ([0; KINDS], [0; KINDS], 0);
        for (card, count) in (0..=u8::MAX).zip(self.0) {
            (cards[kinds], weights[kinds]) = (card, count.into());
            kinds += usize::from(count > 0);
        }
        assert!(kinds > 0, "a card is drawn from an empty pile");
        let card = cards[dice.draw_weighted(&weights[..kinds])];
        self.remove(card);
        card
    }

    /// Draws a hand face down. It is sorted, so that the order of the draws makes no difference to the state.
    ///
    /// # Panics
    ///
    /// If the pile has too few cards.
    #[track_caller]
    pub fn deal(&mut self, size: usize, dice: &mut impl Dice) -> Vec<u8> {
        let mut hand = Vec::with_capacity(size);
        for _ in 0..size {
            hand.push(self.draw(dice));
        }
        hand.sort_unstable();
        hand
    }

    /// Deals sorted hands of these sizes, when something is known of them: `fits(hand, card)` says whether the hand of
    /// that index may have that card. Each deal that fits has its true chance.
    ///
    /// ```
    /// use tabletop::{Pile, dice::Seeded};
    ///
    /// // The first hand is known to have no card above 1, and the second none below it.
    /// let fits = |hand, card| if hand == 0 { card <= 1 } else { card >= 1 };
    /// let hands = Pile::new([1, 2, 1]).deal_fitting(&[2, 2], fits, &mut Seeded::new(1));
    /// assert_eq!(hands, [[0, 1], [1, 2]]);
    /// ```
    ///
    /// # Panics
    ///
    /// If no deal fits, or the product of one more than each size is above 65,536, as for seventeen hands of one card.
    #[track_caller]
    pub fn deal_fitting(
        &mut self,
        sizes: &[usize],
        fits: impl Fn(usize, u8) -> bool,
        dice: &mut impl Dice,
    ) -> Vec<Vec<u8>> {
        let hands = deal_fitting(self.cards().collect(), sizes, &fits, dice);
        *self = self.without(hands.iter().flatten().copied());
        hands
    }
}

/// Counts the deals that fit, and then gives each card to a hand or to nobody, in proportion to the deals that remain.
///
/// The room that is left in all the hands is one number, with a digit for each hand.
#[track_caller]
fn deal_fitting(
    mut cards: Vec<u8>,
    sizes: &[usize],
    fits: &dyn Fn(usize, u8) -> bool,
    dice: &mut dyn Dice,
) -> Vec<Vec<u8>> {
    let (mut strides, mut rooms) = (Vec::new(), 1usize);
    for size in sizes {
        strides.push(rooms);
        rooms = rooms.saturating_mul(size.saturating_add(1));
    }
    assert!(rooms <= 1 << 16, "there are too many hands to deal at once, or they are too large");
    cards.retain(|&card| (0..sizes.len()).any(|hand| fits(hand, card)));

    // Row `n` has the number of ways to fill each room from the first `n` cards.
    let mut ways = vec![0.0; (cards.len() + 1) * rooms];
    ways[0] = 1.0;
    for (row, &card) in cards.iter().enumerate() {
        let (without, with) = ways[row * rooms..][..2 * rooms].split_at_mut(rooms);
        with.copy_from_slice(without);
        for hand in (0..sizes.len()).filter(|&hand| fits(hand, card)) {
            let (stride, block) = (strides[hand], strides[hand] * (sizes[hand] + 1));
            for (with, without) in with.chunks_mut(block).zip(without.chunks(block)) {
                with[stride..].iter_mut().zip(without).for_each(|(with, without)| *with += without);
            }
        }
    }
    assert!(ways[ways.len() - 1] > 0.0, "no deal from this pile fits what is known of the hands");

    let (mut hands, mut room, mut weights) = (vec![Vec::new(); sizes.len()], rooms - 1, Vec::new());
    for (row, &card) in cards.iter().enumerate().rev() {
        let all: f64 = ways[(row + 1) * rooms + room];
        // Rounding up keeps every deal possible, and moves no chance by more than 10⁻⁹.
        let weight = |room: usize| (ways[row * rooms + room] / all * f64::from(1u32 << 31)).ceil() as u32;
        let takes = |hand: usize| hands[hand].len() < sizes[hand] && fits(hand, card);
        weights.clear();
        weights
            .extend((0..sizes.len()).map(|hand| if takes(hand) { weight(room - strides[hand]) } else { 0 }));
        weights.push(weight(room));
        let taker = dice.draw_weighted(&weights);
        if let Some(hand) = hands.get_mut(taker) {
            hand.insert(0, card);
            room -= strides[taker];
        }
    }
    hands
}

/// It lists the cards.
impl<const KINDS: usize> fmt::Debug for Pile<KINDS> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.cards()).finish()
    }
}

/// An empty pile.
impl<const KINDS: usize> Default for Pile<KINDS> {
    fn default() -> Self {
        Self::new([0; KINDS])
    }
}

impl<const KINDS: usize> FromIterator<u8> for Pile<KINDS> {
    fn from_iter<I: IntoIterator<Item = u8>>(cards: I) -> Self {
        let mut pile = Self::default();
        cards.into_iter().for_each(|card| pile.add(card));
        pile
    }
}

impl<const KINDS: usize> Serialize for Pile<KINDS> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0)
    }
}

impl<'de, const KINDS: usize> Deserialize<'de> for Pile<KINDS> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let wrong_length =
            |counts: Vec<u8>| de::Error::invalid_length(counts.len(), &&*format!("{KINDS} counts"));
        Vec::deserialize(deserializer)?.try_into().map(Self::new).map_err(wrong_length)
    }
}
