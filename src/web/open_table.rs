//! An open table: a session that several requests share, saving it, and waiting for it to change.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant, SystemTime};

use serde_json::{Value, json};
use tokio::sync::watch;

use super::error::HttpError;
use super::ids::Ids;
use super::role::Role;
use super::session::Session;
use super::settings::Settings;
use super::store::{Saved, TableFile};
use super::work::blocking;
use crate::Seat;
use crate::sync::{OnDrop, lock};

/// How long a request waits for a change. It is well within the time that proxies allow.
const WAIT_TIME: Duration = Duration::from_secs(10);
/// In a game by invitation, how long each position stays in sight before a machine moves on from it.
const MACHINE_DELAY: Duration = Duration::from_millis(700);
/// A person is away once no page of theirs has waited for a change for this long.
const AWAY_TIME: Duration = Duration::from_secs(5);

pub(super) struct OpenTable {
    pub(super) settings: Settings,
    pub(super) ids: Ids,
    /// Requests queue here without holding a thread, so a thinking player delays no other table.
    session: Arc<tokio::sync::Mutex<Session>>,
    /// Rises with every change that a page should show. It begins at the time, so that it rises across a restart too.
    revision: watch::Sender<u64>,
    pub(super) last_used: Mutex<Instant>,
    /// Why a machine could not move, or the game could not be saved.
    failure: Mutex<Option<String>>,
    /// Why the table was closed.
    pub(super) closed: OnceLock<String>,
    /// For each role here, its id at the next table.
    pub(super) rematch: Mutex<Option<Ids>>,
    /// For each seat whose link has been opened, how many of its pages wait for a change or lately did.
    visits: Mutex<HashMap<Seat, usize>>,
    /// Held while a hint is worked out, so that a table asks for one at a time.
    pub(super) hinting: Arc<tokio::sync::Mutex<()>>,
    /// Where it is saved, if anywhere.
    pub(super) file: Option<TableFile>,
    pub(super) digest: Option<u32>,
}

impl OpenTable {
    pub(super) fn new(settings: Settings, ids: Ids, session: Session) -> Self {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64;
        Self {
            settings,
            ids,
            session: Arc::new(session.into()),
            revision: watch::Sender::new(now),
            last_used: Mutex::new(Instant::now()),
            failure: Mutex::default(),
            closed: OnceLock::new(),
            rematch: Mutex::default(),
            visits: Mutex::default(),
            hinting: Arc::default(),
            file: None,
            digest: None,
        }
    }

    pub(super) fn touch(&self) {
        *lock(&self.last_used) = Instant::now();
    }

    /// Wakes the requests that wait for a change.
    pub(super) fn announce(&self) {
        self.revision.send_modify(|revision| *revision += 1);
    }

    /// Whether the table passes this revision within a few seconds, in which `role` counts as being here.
    pub(super) async fn changes_from(self: &Arc<Self>, revision: u64, role: Role) -> bool {
        self.count_visit(role, 1);
        let _leaving = OnDrop(|| {
            let table = Arc::downgrade(self);
            tokio::spawn(async move {
                tokio::time::sleep(AWAY_TIME).await;
                table.upgrade().inspect(|table| table.count_visit(role, -1));
            });
        });
        let mut revisions = self.revision.subscribe();
        tokio::time::timeout(WAIT_TIME, revisions.wait_for(|&now| now != revision)).await.is_ok()
    }

    fn count_visit(&self, role: Role, change: isize) {
        let Role::Seat(seat) = role else { return };
        let mut visits = lock(&self.visits);
        let count = visits.entry(seat).or_default();
        let before = std::mem::replace(count, count.saturating_add_signed(change));
        if before == 0 || *count == 0 {
            self.announce();
        }
    }

    pub(super) fn seems_over(&self) -> bool {
        self.session.try_lock().is_ok_and(|session| session.is_over())
    }

    /// The work is finished even if its request is abandoned, so `work` itself must announce any change.
    pub(super) async fn with_session<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&Arc<Self>, &mut Session) -> Result<T, HttpError> + Send + 'static,
    ) -> Result<T, HttpError> {
        let (table, mut session) = (Arc::clone(self), Arc::clone(&self.session).lock_owned().await);
        if let Some(reason) = self.closed.get() {
            return Err(HttpError::not_found(reason));
        }
        blocking(move || work(&table, &mut session)).await
    }

    /// What the page of `role` shows.
    pub(super) fn show(&self, session: &Session, role: Role, uncover: bool) -> Result<Value, HttpError> {
        // The revision is read first, so that no page takes an older state for a newer one.
        let revision = *self.revision.borrow();
        let mut state = session.show(role, uncover)?;
        state["revision"] = revision.into();
        state["role"] = json!(role)["role"].take();
        state["failure"] = json!(*lock(&self.failure));
        state["rematch"] = json!(lock(&self.rematch).as_ref().and_then(|next| next.of(role)));
        let guests = self
            .ids
            .0
            .iter()
            .filter_map(|(role, _)| if let Role::Seat(seat) = role { Some(*seat) } else { None });
        state["guests"] =
            guests.map(|seat| json!({ "seat": seat, "is": self.whereabouts(session, seat) })).collect();
        if role == Role::Host {
            let invitation = |(role, id): &(Role, String)| json!({ "id": id, "seat": json!(role)["seat"] });
            state["invitations"] =
                self.ids.0.iter().filter(|(role, _)| *role != Role::Host).map(invitation).collect();
        }
        Ok(state)
    }

    fn whereabouts(&self, session: &Session, seat: Seat) -> &'static str {
        match lock(&self.visits).get(&seat) {
            _ if session.left.contains(&seat) => "gone",
            Some(1..) => "here",
            None if !session.has_moved(seat) => "invited",
            _ => "away",
        }
    }

    /// Calls `first` with the session of a table that no request has yet.
    pub(super) fn start(self: &Arc<Self>, first: fn(&Arc<Self>, &Session)) {
        self.session.try_lock().iter().for_each(|session| first(self, session));
    }

    /// Saves and announces a change, and lets the game go on.
    pub(super) fn after_change(self: &Arc<Self>, session: &Session) {
        let unsaved = |error: HttpError| {
            format!("this game cannot be saved, and will end with the server: {}", error.1)
        };
        *lock(&self.failure) = self.save(session).err().map(unsaved);
        self.announce();
        self.go_on(session);
    }

    /// In a game by invitation, has a machine that is next make its move.
    pub(super) fn go_on(self: &Arc<Self>, session: &Session) {
        if !self.settings.invite || !session.is_machine_to_move() {
            return;
        }
        let (table, moment) = (Arc::clone(self), session.moment());
        tokio::spawn(async move {
            tokio::time::sleep(MACHINE_DELAY).await;
            let moved = table.with_session(move |table, session| {
                match session.moment() == moment && !session.awaits_consent() {
                    true => session.move_machine().map(|()| table.after_change(session)),
                    false => Ok(()),
                }
            });
            if let Err(error) = moved.await {
                *lock(&table.failure) = Some(error.1);
                table.announce();
            }
        });
    }

    fn save(&self, session: &Session) -> Result<(), HttpError> {
        let Some(file) = &self.file else { return Ok(()) };
        let saved = Saved {
            settings: self.settings.clone(),
            ids: self.ids.clone(),
            digest: self.digest,
            left: session.left.clone(),
            rematch: lock(&self.rematch).clone(),
            record: json!(session.record()?.body),
        };
        file.write(&saved).map_err(HttpError::failed)
    }
}
