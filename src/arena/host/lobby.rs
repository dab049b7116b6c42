//! Accepting remote players: their names, their tokens, and reconnecting after a lost connection.

use std::collections::BTreeMap;
use std::io;
use std::net::{TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use super::connection::Connection;
use super::player::Slot;
use super::transport::Transport;
use crate::arena::protocol::Protocol;
use crate::arena::protocol::json::{Greeting, Message};
use crate::arena::{Tokens, lock};
use crate::players::MAX_NAME_CHARS;
use crate::text;

/// The most connections that may be waiting to say hello. Later ones queue behind them.
const MAX_UNNAMED_CONNECTIONS: usize = 128;
const POLL_INTERVAL: Duration = Duration::from_millis(5);

pub(crate) type Listener = (TcpListener, Protocol);
pub(crate) type Log = Arc<dyn Fn(&str) + Send + Sync>;

pub(crate) struct Lobby {
    pub(crate) game: &'static str,
    pub(crate) hello_time: Duration,
    pub(crate) tokens: Option<Tokens>,
    /// The names of the players who are not remote.
    pub(crate) taken: Vec<String>,
    pub(crate) log: Log,
    pub(crate) players: Mutex<RemotePlayers>,
    pub(crate) unnamed_connections: AtomicUsize,
    pub(crate) is_closed: AtomicBool,
}

pub(crate) struct RemotePlayers {
    /// In order of name, so that the order of arrival changes no game.
    pub(crate) slots: BTreeMap<String, Slot>,
    /// How many more names can be admitted.
    pub(crate) free_places: usize,
}

impl Lobby {
    /// Accepts connections on this listener, until the lobby closes.
    pub(crate) fn open(self: &Arc<Self>, (listener, protocol): Listener) -> io::Result<()> {
        listener.set_nonblocking(true)?;
        let lobby = Arc::clone(self);
        let accept_loop = move || {
            while !lobby.is_closed.load(Relaxed) {
                let arrival = (lobby.unnamed_connections.load(Relaxed) < MAX_UNNAMED_CONNECTIONS)
                    .then(|| listener.accept());
                let Some(Ok((stream, address))) = arrival else {
                    thread::sleep(POLL_INTERVAL);
                    continue;
                };
                let (shared, protocol) = (Arc::clone(&lobby), protocol.clone());
                lobby.unnamed_connections.fetch_add(1, Relaxed);
                let greeter = thread::Builder::new().spawn(move || {
                    match shared.greet(stream, protocol) {
                        Ok(name) => (shared.log)(&format!("{name} has joined from {address}")),
                        Err(reason) => (shared.log)(&format!("{address} was refused: {reason}")),
                    }
                    shared.unnamed_connections.fetch_sub(1, Relaxed);
                });
                lobby.unnamed_connections.fetch_sub(usize::from(greeter.is_err()), Relaxed);
            }
        };
        thread::Builder::new().spawn(accept_loop).map(drop)
    }

    /// Waits until everybody has come, or for `max_wait`. After that no new name is admitted.
    ///
    /// While there are free places, a player who has been disconnected for `rejoin_time` loses its place:
    /// it has probably reconnected under another name.
    pub(crate) fn wait_for_players(
        &self,
        max_wait: Option<Duration>,
        rejoin_time: Duration,
    ) -> BTreeMap<String, Slot> {
        let (began, mut last_seen) = (Instant::now(), BTreeMap::new());
        loop {
            let mut players = lock(&self.players);
            let RemotePlayers { slots, free_places } = &mut *players;
            let is_connected = |slot: &Slot| slot.try_lock().is_ok_and(|slot| slot.is_some());
            if (*free_places == 0 && slots.values().all(is_connected))
                || max_wait.is_some_and(|max_wait| began.elapsed() >= max_wait)
            {
                *free_places = 0;
                return slots.clone();
            }
            // Checking a socket blocks briefly, so each pass checks only the least recently checked player.
            let name = slots
                .keys()
                .filter(|_| *free_places > 0)
                .min_by_key(|name| last_seen.get(*name).map(|&(checked, _)| checked));
            if let Some(name) = name.cloned() {
                let (checked, seen) = last_seen.entry(name.clone()).or_insert((began, Instant::now()));
                *checked = Instant::now();
                if lock(&slots[&name]).as_mut().is_some_and(|connection| connection.transport.is_open()) {
                    *seen = *checked;
                } else if seen.elapsed() > rejoin_time {
                    (self.log)(&format!("{name} has left, and its place is free"));
                    last_seen.remove(&name);
                    slots.remove(&name);
                    *free_places += 1;
                }
            }
            drop(players);
            thread::sleep(POLL_INTERVAL);
        }
    }

    /// Stops listening, and closes every connection.
    pub(crate) fn close(&self) {
        self.is_closed.store(true, Relaxed);
        lock(&self.players).slots.clear();
    }

    fn greet(&self, stream: TcpStream, protocol: Protocol) -> Result<String, String> {
        let deadline = Instant::now() + self.hello_time;
        let transport = Transport::socket(stream).map_err(|error| error.to_string())?;
        let mut connection =
            Connection::open(transport, protocol, self.game, deadline).map_err(|error| error.reason)?;
        let greeting = connection.greeting(deadline).map_err(|error| error.reason);
        let name = greeting.and_then(|greeting| self.identify(&greeting, connection.speaks_json()));

        // A dialect's players are run unchanged, cannot be told of a clash, and often share a name.
        let copies = if connection.speaks_json() { 1 } else { 1000 };
        let mut waiting = Some(connection);
        let assigned = name.and_then(|name| {
            for name in
                (1..=copies).map(|copy| if copy == 1 { name.clone() } else { format!("{name}#{copy}") })
            {
                if self.assign_name(&name, &mut waiting)? {
                    return Ok(name);
                }
            }
            Err(format!("a player named {name} is already here"))
        });
        if let (Err(reason), Some(mut connection)) = (&assigned, waiting) {
            connection.notify(&Message::Refused { reason });
        }
        assigned
    }

    fn identify(&self, greeting: &Greeting, speaks_json: bool) -> Result<String, String> {
        if let Some(tokens) = self.tokens.as_ref().filter(|_| speaks_json) {
            let token = greeting.token.as_ref().ok_or("this tournament needs a token")?;
            return Ok(tokens.holder(token).ok_or("that token is not on the list")?.into());
        }
        match text::shorten(text::trim(&greeting.name), MAX_NAME_CHARS) {
            name if name.is_empty() => Err("a player needs a name".into()),
            name => Ok(name),
        }
    }

    /// Gives the connection this name, unless somebody has it.
    fn assign_name(&self, name: &str, connection: &mut Option<Connection>) -> Result<bool, String> {
        let is_trusted = connection.as_ref().is_some_and(Connection::speaks_json);
        let is_reserved = !is_trusted && self.tokens.as_ref().is_some_and(|tokens| tokens.reserves(name));
        if is_reserved || self.taken.iter().any(|taken| taken == name) {
            return Ok(false);
        }
        let mut players = lock(&self.players);
        let Some(slot) = players.slots.get(name).cloned() else {
            players.free_places = players
                .free_places
                .checked_sub(1)
                .ok_or_else(|| format!("there is no place for {name}: the list of players is closed"))?;
            players.slots.insert(name.into(), Arc::new(Mutex::new(connection.take())));
            return Ok(true);
        };
        // The slot may be locked for as long as a move, and others must be able to come meanwhile.
        drop(players);
        let mut slot = lock(&slot);
        let is_free = !slot.as_mut().is_some_and(|old| old.transport.is_open());
        if is_free {
            *slot = connection.take();
        }
        Ok(is_free)
    }
}
