//! Where the lobby leaves a player's connection, for the tables to use.

use std::net::{IpAddr, Shutdown, TcpStream};
use std::sync::atomic::AtomicBool;
use std::sync::{Mutex, MutexGuard, OnceLock, Weak};
use std::time::Duration;

use super::connection::Connection;
use super::timer::Timer;
use crate::arena::protocol::json::Greeting;
use crate::sync::lock;

#[derive(Default)]
pub(crate) struct Slot {
    /// A table locks this for as long as it waits for a reply.
    connection: Mutex<Option<Connection>>,
    /// The connection's socket, by which it can be closed meanwhile.
    socket: Mutex<Weak<TcpStream>>,
    /// Where the player has connected from in this run.
    address: OnceLock<IpAddr>,
    /// Where it was when the tournament began, if that tells it from a namesake.
    first_address: Option<IpAddr>,
    /// Whether a table is waiting out an outage of this player's.
    pub(crate) is_awaited: AtomicBool,
}

impl Slot {
    pub(crate) fn first_at(first_address: Option<IpAddr>) -> Self {
        Self { first_address, ..Self::default() }
    }

    pub(crate) fn address(&self) -> Option<IpAddr> {
        self.address.get().copied().or(self.first_address)
    }

    /// Binds the slot to the first address that asks for it, and says whether this is that one.
    pub(super) fn admits(&self, address: IpAddr) -> bool {
        *self.address.get_or_init(|| address) == address
    }

    pub(super) fn lock(&self) -> MutexGuard<'_, Option<Connection>> {
        lock(&self.connection)
    }

    /// Takes `connection`, unless there is one that is still open.
    pub(super) fn fill(&self, connection: &mut Option<Connection>, greeting: &Greeting) {
        let mut current = self.lock();
        if let Some(new) =
            connection.take_if(|_| !current.as_mut().is_some_and(|old| old.transport.is_open()))
        {
            *lock(&self.socket) = new.transport.socket_handle();
            new.log_greeting(greeting);
            *current = Some(new);
        }
    }

    /// Closes the connection, even while a table waits on it.
    pub(super) fn close(&self) {
        if let Some(socket) = lock(&self.socket).upgrade() {
            let _ = socket.shutdown(Shutdown::Both);
        }
    }

    /// Whether it has a connection that is still open.
    pub(crate) fn is_connected(&self) -> bool {
        let mut connection = self.lock();
        connection.take_if(|connection| !connection.transport.is_open());
        connection.is_some()
    }

    /// Whether a game could begin at once. A dialect's cannot while the player owes a reply.
    pub(crate) fn is_ready(&self) -> bool {
        let is_ready = |connection: &mut Connection| {
            connection.speaks_json() || connection.catch_up(&mut Timer::new(Duration::ZERO)).is_ok()
        };
        self.is_connected() && self.lock().as_mut().is_some_and(is_ready)
    }
}
