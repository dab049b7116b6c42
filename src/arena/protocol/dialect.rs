//! A game's own protocol, beside the JSON one that every game has.

use std::sync::Arc;

use crate::arena::{GuestError, Visit};
use crate::erased::{AnyAction, AnyGame, AnyView};
use crate::{Game, Playable, Seat};

/// A protocol that existing players of one game already speak.
///
/// The host speaks first, a message is a line, and every request gets one reply. The arena keeps
/// the deadlines and matches late replies to their requests; a dialect only writes and reads.
/// For a bad reply, each `read_` method returns an error message. `builtin::CourseXml` is an example.
#[doc(alias = "protocol")]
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

    /// Any requests that players expect before [`end`](Self::end), and that one missed by fouling after it had
    /// been asked for this number of actions. Their replies are ignored.
    fn before_end(&self, _game: &G, _actions_asked: usize) -> Vec<String> {
        Vec::new()
    }

    /// The request that closes a game.
    fn end(&self, game: &G, view: &G::View) -> String;

    /// Reads the reply to [`begin`](Self::begin) or [`end`](Self::end).
    fn read_consent(&self, reply: &str) -> Result<(), String>;

    /// Whether a line is not a message, and should be skipped like a blank one.
    fn is_filler(&self, line: &str) -> bool;

    /// The client's side: answers a host's requests, until the host closes.
    fn visit(&self, visit: &mut Visit<'_, G>) -> Result<(), GuestError>;
}

pub(crate) fn erase<G: Playable>(dialect: Arc<dyn Dialect<G>>) -> Arc<dyn Dialect<AnyGame>> {
    Arc::new(ErasedDialect(dialect))
}

struct ErasedDialect<G>(Arc<dyn Dialect<G>>);

impl<G: Playable> Dialect<AnyGame> for ErasedDialect<G> {
    fn ask_name(&self) -> String {
        self.0.ask_name()
    }

    fn read_name(&self, reply: &str) -> Result<String, String> {
        self.0.read_name(reply)
    }

    fn begin(&self, game: &AnyGame, seat: Seat) -> String {
        self.0.begin(game.get(), seat)
    }

    fn ask_action(&self, game: &AnyGame, view: &AnyView) -> String {
        self.0.ask_action(game.get(), view.get())
    }

    fn read_action(&self, reply: &str) -> Result<AnyAction, String> {
        self.0.read_action(reply).map(AnyAction::new)
    }

    fn before_end(&self, game: &AnyGame, actions_asked: usize) -> Vec<String> {
        self.0.before_end(game.get(), actions_asked)
    }

    fn end(&self, game: &AnyGame, view: &AnyView) -> String {
        self.0.end(game.get(), view.get())
    }

    fn read_consent(&self, reply: &str) -> Result<(), String> {
        self.0.read_consent(reply)
    }

    fn is_filler(&self, line: &str) -> bool {
        self.0.is_filler(line)
    }

    fn visit(&self, visit: &mut Visit<'_, AnyGame>) -> Result<(), GuestError> {
        self.0.visit(&mut visit.with_type())
    }
}
