//! Everything that reaches a seat from one position, and the law that a stated secret changes none of it.

use super::breach::Breach;
use super::position::legal_actions;
use crate::dice::Seeded;
use crate::erased::{AnyGame, AnyState};
use crate::{Game, Seat, Status, text};

/// The most characters of a channel that a failure quotes.
const MAX_QUOTED: usize = 400;

pub(super) fn seat_names(game: &AnyGame) -> Vec<String> {
    (1..=game.seats()).map(|seat| format!("seat {seat}")).collect()
}

/// The remark on a step, and any reasons for the end or for a seat being out, as they are made from the views of `seat`.
pub(super) fn remark(seat: Seat, game: &AnyGame, before: &AnyState, after: &AnyState) -> Option<String> {
    let ([before_view, view], names) =
        ([before, after].map(|state| game.view(state, seat)), &seat_names(game));
    let why_over = game.is_terminal(after).then(|| game.why_over(&before_view, &view, names)).flatten();
    let why_out = (0..game.seats()).map(|other| game.why_out(&view, other, names));
    let parts: Vec<_> =
        [game.remark(&before_view, &view, names), why_over].into_iter().chain(why_out).flatten().collect();
    (!parts.is_empty()).then(|| parts.join("; "))
}

/// JSON may list the keys of a map in any order.
fn differ(a: &str, b: &str) -> bool {
    let json = |text| serde_json::from_str::<serde_json::Value>(text).ok();
    a != b && (json(a).is_none() || json(a) != json(b))
}

/// What one seat is sent or shown of a position: the name and the content of each channel.
pub(super) struct Shown<'a> {
    seat: Seat,
    /// The position before the last action, if there has been one.
    before: Option<&'a AnyState>,
    channels: [(&'static str, String); 9],
}

impl<'a> Shown<'a> {
    pub(super) fn to(
        seat: Seat,
        game: &AnyGame,
        before: Option<&'a AnyState>,
        state: &AnyState,
    ) -> Result<Self, Breach> {
        let (view, status, names) = (game.view(state, seat), game.status(state), &seat_names(game));
        let legal = (status == Status::ToMove(seat)).then(|| legal_actions(game, state));
        let detail = |error| format!("{view:?} or its scene has no JSON form: {error}");
        let unwritable = |error| Breach { law: "json", detail: detail(error) };
        let scene = match game.scene(&view) {
            Some([open, hand]) => format!("{} {}", open.map_err(unwritable)?, hand.map_err(unwritable)?),
            None => String::new(),
        };
        let in_private = |before| game.private_remark(&game.view(before, seat), &view, names);
        let channels = [
            ("view", serde_json::to_string(&view).map_err(unwritable)?),
            ("status", format!("{status:?}")),
            ("legal actions", format!("{:?}", legal.as_deref().unwrap_or_default())),
            ("text", game.show(&view, names)),
            ("prompt", legal.map(|legal| game.prompt(&view, &legal, names)).unwrap_or_default()),
            ("picture", game.picture(&view, names).unwrap_or_default()),
            ("scene", scene),
            ("remark", before.and_then(|before| remark(seat, game, before, state)).unwrap_or_default()),
            ("private remark", before.and_then(in_private).unwrap_or_default()),
        ];
        Ok(Self { seat, before, channels })
    }

    /// Changes a secret in `state`, of which `self` was made, and checks that the seat cannot tell.
    ///
    /// Returns whether the secret's function changed anything.
    pub(super) fn check_secret(
        &self,
        secret: usize,
        game: &AnyGame,
        state: &AnyState,
        dice: &mut Seeded,
    ) -> Result<bool, Breach> {
        let mut changed = state.clone();
        game.change_secret(secret, &mut changed, self.seat, dice);
        if changed == *state {
            return Ok(false);
        }
        let other = Self::to(self.seat, game, self.before, &changed)?;
        let Some(((channel, was), (_, is))) =
            self.channels.iter().zip(&other.channels).find(|(a, b)| differ(&a.1, &b.1))
        else {
            return Ok(true);
        };
        let (name, [was, is]) =
            (&game.meta().laws.secrets[secret], [was, is].map(|shown| text::shorten(shown, MAX_QUOTED)));
        let detail = format!(
            "seat {} learns of `{name}` through its {channel}.\n  In {state:?}\n  it gets {was}\n  In {changed:?}\n  it gets {is}",
            self.seat + 1
        );
        Err(Breach { law: "secret", detail })
    }
}
