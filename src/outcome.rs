//! How a game ended.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::Seat;

/// Each seat's share of the win, from 0 to 1. Tools read nothing else of an ending.
///
/// Tables of up to eight need no allocation.
///
/// ```
/// use tabletop::Outcome;
///
/// assert_eq!(Outcome::winners(3, [0, 2]).shares(), [0.5, 0.0, 0.5]);
/// assert_eq!(Outcome::draw(2).shares(), [0.5, 0.5]);
/// assert_eq!(Outcome::proportional([3, 1]).shares(), [0.75, 0.25]);
/// assert_eq!(Outcome::proportional([0, 0]).shares(), [0.5, 0.5]);
/// assert_eq!(Outcome::highest([7, 9]), Outcome::winners(2, [1]));
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Outcome(SmallVec<[f64; 8]>);

impl Outcome {
    /// The winners split the win evenly.
    ///
    /// If there are none, everybody has lost, which is worse than a [`draw`](Self::draw).
    ///
    /// # Panics
    ///
    /// If a winner is not below `seats`.
    // Out of line, so that a game's `status` stays small enough to inline.
    #[inline(never)]
    pub fn winners(seats: usize, winners: impl IntoIterator<Item = Seat>) -> Self {
        let mut shares = SmallVec::from_elem(0.0, seats);
        for seat in winners {
            shares[seat] = 1.0;
        }
        let count: f64 = shares.iter().sum();
        if count > 1.0 {
            shares.iter_mut().for_each(|share| *share /= count);
        }
        Self(shares)
    }

    /// A draw: every seat gets an equal share.
    #[doc(alias = "tie")]
    pub fn draw(seats: usize) -> Self {
        Self::winners(seats, 0..seats)
    }

    /// The seats with the highest score split the win. The scores come in seat order.
    pub fn highest<T: Ord>(scores: impl IntoIterator<Item = T>) -> Self {
        let scores: SmallVec<[T; 8]> = scores.into_iter().collect();
        let best = scores.iter().max();
        let leaders = (0..scores.len()).filter(|&seat| Some(&scores[seat]) == best);
        Self::winners(scores.len(), leaders)
    }

    /// Each seat gets its part of all the points. If there are none, the seats share evenly.
    pub fn proportional(points: impl IntoIterator<Item: Into<f64>>) -> Self {
        let points: SmallVec<[f64; 8]> = points.into_iter().map(Into::into).collect();
        let total: f64 = points.iter().sum();
        Self::from_shares(
            points.iter().map(|part| if total == 0.0 { 1.0 / points.len() as f64 } else { part / total }),
        )
    }

    /// The shares themselves, in seat order: for a solitaire or a team. They need not add up to 1.
    pub fn from_shares(shares: impl IntoIterator<Item = f64>) -> Self {
        Self(shares.into_iter().collect())
    }

    /// Every seat's share, in seat order.
    #[inline]
    pub fn shares(&self) -> &[f64] {
        &self.0
    }

    /// Whether the two are equal but for rounding, as when another program saved one with fewer digits.
    pub(crate) fn is_close_to(&self, other: &Self) -> bool {
        self.0.len() == other.0.len() && self.0.iter().zip(&other.0).all(|(a, b)| (a - b).abs() < 1e-9)
    }

    /// Whether it has one share for each of `seats`, and each lies between 0 and 1.
    #[inline]
    pub(crate) fn suits(&self, seats: usize) -> bool {
        self.0.len() == seats && self.0.iter().all(|share| (0.0..=1.0).contains(share))
    }
}
