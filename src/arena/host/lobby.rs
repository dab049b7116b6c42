//! Accepting remote players: their names, their tokens, and reconnecting after a lost connection.

use std::collections::BTreeMap;
use std::io;
use std::net::{IpAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use super::connection::Connection;
use super::logs::Logs;
use super::slot::Slot;
use super::timer::Timer;
use super::transport::{Transport, limit_outages};
use crate::arena::Tokens;
use crate::arena::news::News;
use crate::arena::protocol::Protocol;
use crate::arena::protocol::json::{Greeting, Message};
use crate::players::MAX_NAME_CHARS;
use crate::sync::lock;
use crate::{Fault, text};

/// The most connections that may be waiting to say hello. Later ones queue behind them.
const MAX_UNNAMED_CONNECTIONS: usize = 128;
const POLL_INTERVAL: Duration = Duration::from_millis(5);
/// After this long without its network, a JSON player counts as gone and not as slow. It is less than the time in which
/// a late player may catch up, so that the next game does not begin.
pub(crate) const LONGEST_OUTAGE: Duration = Duration::from_secs(8);

pub(crate) type Listener = (TcpListener, Protocol);

pub(crate) struct Lobby {
    pub(crate) game: String,
    pub(crate) hello_time: Duration,
    pub(crate) longest_outage: Duration,
    pub(crate) tokens: Option<Tokens>,
    /// The names of the players who are not remote.
    pub(crate) taken: Vec<String>,
    pub(crate) news: News,
    pub(crate) logs: Option<Arc<Logs>>,
    pub(crate) players: Mutex<RemotePlayers>,
    pub(crate) unnamed_connections: AtomicUsize,
    pub(crate) is_closed: AtomicBool,
}

pub(crate) struct RemotePlayers {
    /// In order of name, so that the order of arrival changes no game.
    pub(crate) slots: BTreeMap<String, Arc<Slot>>,
    /// How many more names can be admitted.
    pub(crate) free_places: usize,
}

impl Lobby {
    /// A lobby that admits anybody, for the caller to adjust.
    pub(crate) fn new(game: &str, hello_time: Duration, players: RemotePlayers) -> Self {
        Self {
            game: game.into(),
            hello_time,
            longest_outage: LONGEST_OUTAGE,
            tokens: None,
            taken: Vec::new(),
            news: News::default(),
            logs: None,
            players: Mutex::new(players),
            unnamed_connections: 0.into(),
            is_closed: false.into(),
        }
    }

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
                    match shared.greet(stream, address.ip(), protocol) {
                        Ok(name) => shared
                            .news
                            .tell_some(["arrivals of", &name], format!("{name} has joined from {address}")),
                        // Each machine counts apart, so that one which keeps trying hides no other's trouble.
                        Err(reason) => {
                            let line = format!("{address} was refused: {reason}");
                            shared.news.tell_some(["refusals of", &address.ip().to_string()], line)
                        }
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
    ) -> BTreeMap<String, Arc<Slot>> {
        let (mut timer, mut absences) = (Timer::new(max_wait.unwrap_or(Duration::MAX)), BTreeMap::new());
        timer.wait_for(|| {
            let mut players = lock(&self.players);
            let RemotePlayers { slots, free_places } = &mut *players;
            let (may_leave, mut are_all_here) = (*free_places > 0, true);
            slots.retain(|name, slot| {
                if slot.is_connected() {
                    absences.remove(name);
                    return true;
                }
                are_all_here = false;
                let has_left = may_leave
                    && absences.entry(name.clone()).or_insert_with(Instant::now).elapsed() > rejoin_time;
                if has_left {
                    self.news.tell(&format!("{name} has left, and its place is free"));
                    absences.remove(name);
                    *free_places += 1;
                }
                !has_left
            });
            (*free_places == 0 && are_all_here).then_some(())
        });
        let mut players = lock(&self.players);
        players.free_places = 0;
        players.slots.clone()
    }

    /// Stops listening, and closes every connection.
    pub(crate) fn close(&self) {
        self.is_closed.store(true, Relaxed);
        lock(&self.players).slots.clear();
    }

    /// The token holders who have no place.
    pub(crate) fn absent_holders<'a>(
        &'a self,
        slots: &'a BTreeMap<String, Arc<Slot>>,
    ) -> impl Iterator<Item = &'a str> {
        let is_absent =
            |&name: &&str| !slots.contains_key(name) && !self.taken.iter().any(|taken| taken == name);
        self.tokens.iter().flat_map(Tokens::names).filter(is_absent)
    }

    fn connect(&self, stream: TcpStream, protocol: Protocol) -> io::Result<Connection> {
        let transport = Transport::socket(stream)?;
        // A dialect's player could not connect again.
        if let (Protocol::Json, Some(stream)) = (&protocol, transport.socket_handle().upgrade()) {
            limit_outages(&stream, self.longest_outage)?;
        }
        Ok(Connection::new(transport, protocol))
    }

    fn greet(&self, stream: TcpStream, address: IpAddr, protocol: Protocol) -> Result<String, String> {
        let mut connection = self.connect(stream, protocol).map_err(|error| error.to_string())?;
        let greeting = connection.greet(&self.game, &mut Timer::new(self.hello_time)).map_err(|error| match error.fault {
            // Such a reason quotes the line, which may hold a token.
            Fault::Unreadable | Fault::Timeout if self.tokens.is_some() && connection.speaks_json() => {
                "no valid answer to hello came in time; it is one line of JSON with a `name` and a `token`, and must be flushed".into()
            }
            _ => error.reason,
        });
        let name =
            greeting.and_then(|greeting| Ok((self.identify(&greeting, connection.speaks_json())?, greeting)));

        // A dialect's players are run unchanged, cannot be told of a clash, and often share a name.
        let copies = if connection.speaks_json() { 1 } else { 1000 };
        let mut waiting = Some(connection);
        let assigned = name.and_then(|(name, greeting)| {
            let mut names: Vec<_> = text::numbered(&name, '#').take(copies).collect();
            // Only their addresses tell namesakes apart.
            let slots = lock(&self.players).slots.clone();
            names.sort_by_cached_key(|name| slots.get(name).and_then(|slot| slot.address()) != Some(address));
            for name in names {
                if self.assign_name(&name, &greeting, address, &mut waiting)? {
                    return Ok(name);
                }
            }
            Err(match slots.get(&name) {
                Some(slot) if self.tokens.is_none() && slot.address() != Some(address) => {
                    format!("a player named {name} is already here, or has been here from another address")
                }
                _ => format!("a player named {name} is already here"),
            })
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
    fn assign_name(
        &self,
        name: &str,
        greeting: &Greeting,
        address: IpAddr,
        connection: &mut Option<Connection>,
    ) -> Result<bool, String> {
        let has_token = self.tokens.is_some() && connection.as_ref().is_some_and(Connection::speaks_json);
        let is_reserved = !has_token && self.tokens.as_ref().is_some_and(|tokens| tokens.reserves(name));
        if is_reserved || self.taken.iter().any(|taken| taken == name) {
            return Ok(false);
        }
        let mut players = lock(&self.players);
        if !players.slots.contains_key(name) {
            if players.free_places == 0 {
                return Err(format!("there is no place for {name}: the list of players is closed"));
            }
            if !has_token && players.free_places <= self.absent_holders(&players.slots).count() {
                return Err(format!("there is no place for {name}: those left are kept for token holders"));
            }
            players.free_places -= 1;
        }
        let slot = Arc::clone(players.slots.entry(name.into()).or_default());
        // The slot may be locked for as long as a move, and others must be able to come meanwhile.
        drop(players);
        if !has_token && !slot.admits(address) {
            return Ok(false);
        }

        if let Some((logs, connection)) = self.logs.as_ref().zip(connection.as_mut()) {
            let log = logs
                .of(name)
                .inspect_err(|error| self.news.tell(&format!("warning: {name} has no log: {error}")));
            connection.transport.log = log.ok();
        }
        // A token proves who has come, so the old connection is dead or unwanted.
        if has_token {
            slot.close();
        }
        slot.fill(connection, greeting);
        Ok(connection.is_none())
    }
}
