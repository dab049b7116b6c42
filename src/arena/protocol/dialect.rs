//! A game's own protocol, beside the JSON one that every game has.

use crate::arena::{GuestError, Visit};
use crate::{Game, Seat};

/// A protocol that existing players of one game already speak.
///
/// The host speaks first, a message is a line, and every request gets one reply. The arena keeps
/// the deadlines and matches late replies to their requests; a dialect only writes and reads.
/// Each reader returns, for a bad reply, what is wrong with it in words.
#[allow(clippy::missing_errors_doc)]
pub trait Dialect<G: Game>: Send + Sync + 'static {
    /// The request for a player's name.
    fn ask_name(&self) -> String;

    /// Reads the reply to [`ask_name`](Self::ask_name).
    fn read_name(&self, reply: &str) -> Result<String, String>;

    /// The request that opens a game.
    fn begin(&self, game: &G, seat: Seat) -> String;

    /// The request for an action.
    fn ask_action(&self, game: &G, view: &G::View) -> String;

    /// Reads the reply to [`ask_action`](Self::ask_action). The arena checks that it is legal.
    fn read_action(&self, reply: &str) -> Result<G::Action, String>;

    /// The request that closes a game.
    fn end(&self, game: &G, view: &G::View) -> String;

    /// Reads the reply to [`begin`](Self::begin) or [`end`](Self::end).
    fn read_consent(&self, reply: &str) -> Result<(), String>;

    /// Whether a line is no message at all, and should be passed over as a blank one is.
    fn is_filler(&self, line: &str) -> bool;

    /// The other side: answers a host's requests, until the host closes.
    fn visit(&self, visit: &mut Visit<'_, G>) -> Result<(), GuestError>;
}
