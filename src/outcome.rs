//! How a game ended.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use smallvec::SmallVec;

use crate::Seat;

/// The largest score, and the lowest if negated. The limit lets sums of scores be exact.
pub(crate) const MAX_SCORE: f64 = 1e9;

/// How a game ended: each seat's share of the win, from 0 to 1, and perhaps its score.
///
/// Its JSON is the list of shares or, with scores, an object of `shares`, `scores` and `plays_for_scores`. Tables of up to eight need no allocation, or four with scores.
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
#[derive(Clone, PartialEq)]
pub struct Outcome {
    /// The shares, and then any scores.
    values: SmallVec<[f64; 8]>,
    seats: u32,
    plays_for_scores: bool,
}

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
        Self::of_shares(shares)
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

    /// The shares themselves, in seat order: as for a solitaire or a cooperative game. They need not add up to 1.
    pub fn from_shares(shares: impl IntoIterator<Item = f64>) -> Self {
        Self::of_shares(shares.into_iter().collect())
    }

    fn of_shares(values: SmallVec<[f64; 8]>) -> Self {
        Self { seats: values.len() as u32, values, plays_for_scores: false }
    }

    /// The result of a game that is played for chips or points, which the solver and search then maximise.
    ///
    /// The scores come in seat order, and lie within ±10⁹. The highest ones share the win.
    ///
    /// ```
    /// let outcome = tabletop::Outcome::from_scores([-2, 2]);
    /// assert_eq!((outcome.shares(), outcome.scores()), (&[0.0, 1.0][..], Some(&[-2.0, 2.0][..])));
    /// ```
    pub fn from_scores(scores: impl IntoIterator<Item: Into<f64>>) -> Self {
        let scores: SmallVec<[f64; 8]> = scores.into_iter().map(Into::into).collect();
        let best = scores.iter().copied().fold(f64::MIN, f64::max);
        let leaders = (0..scores.len()).filter(|&seat| scores[seat] == best);
        Self { plays_for_scores: true, ..Self::winners(scores.len(), leaders).with_scores(scores) }
    }

    /// Adds scores that are only reported: the seats still play for their shares.
    #[must_use]
    pub fn with_scores(mut self, scores: impl IntoIterator<Item: Into<f64>>) -> Self {
        self.values.truncate(self.seats as usize);
        self.values.extend(scores.into_iter().map(Into::into));
        self
    }

    /// An outcome from its parts, as a file or the solver holds them.
    pub(crate) fn from_parts(shares: &[f64], scores: Option<&[f64]>, plays_for_scores: bool) -> Self {
        let outcome =
            Self::from_shares(shares.iter().copied()).with_scores(scores.unwrap_or_default().iter().copied());
        Self { plays_for_scores: plays_for_scores && outcome.scores().is_some(), ..outcome }
    }

    /// Every seat's share, in seat order.
    #[inline]
    pub fn shares(&self) -> &[f64] {
        &self.values[..self.seats as usize]
    }

    /// Every seat's score, in seat order, if the game has scores.
    #[inline]
    pub fn scores(&self) -> Option<&[f64]> {
        Some(&self.values[self.seats as usize..]).filter(|scores| !scores.is_empty())
    }

    /// Whether the seats play for their scores, and not for their shares.
    #[inline]
    pub fn plays_for_scores(&self) -> bool {
        self.plays_for_scores
    }

    /// What each seat maximises: its score if it [plays for that](Self::plays_for_scores), or else its share.
    #[inline]
    pub fn payoffs(&self) -> &[f64] {
        self.scores().filter(|_| self.plays_for_scores).unwrap_or(self.shares())
    }

    /// The outcome with each seat's part moved this many seats on, round the table.
    pub(crate) fn rotated(mut self, by: usize) -> Self {
        let parts = self.values.chunks_mut((self.seats as usize).max(1));
        parts.for_each(|part| part.rotate_right(by % part.len()));
        self
    }

    /// The shares, and then any scores.
    pub(crate) fn values(&self) -> &[f64] {
        &self.values
    }

    /// Whether it has scores, and whether the seats play for them. All endings of a game must agree in this.
    pub(crate) fn scoring(&self) -> (bool, bool) {
        (self.scores().is_some(), self.plays_for_scores)
    }

    /// The shares and any scores, for a message.
    pub(crate) fn describe(&self) -> String {
        let kind = if self.plays_for_scores { "from" } else { "with" };
        let scores = self.scores().map(|scores| format!(" {kind} the scores {scores:?}"));
        format!("{:?}{}", self.shares(), scores.unwrap_or_default())
    }

    /// Whether the two are equal but for rounding, as when another program saved one with fewer digits.
    pub(crate) fn is_close_to(&self, other: &Self) -> bool {
        let is_close = |(a, b): (&f64, &f64)| (a - b).abs() < 1e-9 * a.abs().max(1.0);
        (self.values.len(), self.scoring()) == (other.values.len(), other.scoring())
            && self.values.iter().zip(&other.values).all(is_close)
    }

    /// Whether every score, if it has any, lies in this range.
    pub(crate) fn is_within(&self, [low, high]: [f64; 2]) -> bool {
        self.scores().unwrap_or_default().iter().all(|score| (low..=high).contains(score))
    }

    /// Whether each of `seats` has a share from 0 to 1 and, if there are scores, a score within the limit.
    #[inline]
    pub(crate) fn suits(&self, seats: usize) -> bool {
        let are_valid =
            |scores: &[f64]| scores.len() == seats && scores.iter().all(|score| score.abs() <= MAX_SCORE);
        self.seats as usize == seats
            && self.shares().iter().all(|share| (0.0..=1.0).contains(share))
            && self.scores().is_none_or(are_valid)
    }
}

impl fmt::Debug for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Outcome").field(&format_args!("{}", self.describe())).finish()
    }
}

#[derive(Serialize, Deserialize)]
struct Parts {
    shares: Vec<f64>,
    scores: Option<Vec<f64>>,
    plays_for_scores: bool,
}

/// The two forms in a format that says what kind of value comes next. Any other format always has the parts.
#[derive(Deserialize)]
#[serde(untagged, expecting = "an outcome must be a list of shares, or an object with `shares` and `scores`")]
enum Readable {
    Shares(Vec<f64>),
    Parts(Parts),
}

impl Serialize for Outcome {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.scores().is_none() && serializer.is_human_readable() {
            return self.shares().serialize(serializer);
        }
        let (shares, scores) = (self.shares().into(), self.scores().map(Vec::from));
        Parts { shares, scores, plays_for_scores: self.plays_for_scores }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Outcome {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let parts = match deserializer.is_human_readable() {
            true => match Readable::deserialize(deserializer)? {
                Readable::Shares(shares) => return Ok(Self::from_shares(shares)),
                Readable::Parts(parts) => parts,
            },
            false => Parts::deserialize(deserializer)?,
        };
        Ok(Self::from_parts(&parts.shares, parts.scores.as_deref(), parts.plays_for_scores))
    }
}
