//! An open table: a session that several requests share, the ids that lead to it, and waiting for it to change.

use std::sync::{Arc, Mutex, OnceLock, Weak};
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::watch;

use super::error::HttpError;
use super::role::Role;
use super::session::Session;
use super::work::blocking;
use crate::dice::fresh_seed;
use crate::sync::lock;

/// How long a request waits for a change. It is well within the time that proxies allow.
const WAIT_TIME: Duration = Duration::from_secs(10);
/// In a game by invitation, how long each position stays in sight before a machine moves on from it.
const MACHINE_DELAY: Duration = Duration::from_millis(700);

/// What a table is opened with.
#[derive(Clone, Deserialize)]
pub(super) struct Settings {
    pub(super) game: String,
    pub(super) players: Vec<String>,
    #[serde(default)]
    pub(super) invite: bool,
}

/// The random id of each role at one table.
#[derive(Clone)]
pub(super) struct Ids(Vec<(Role, String)>);

impl Ids {
    pub(super) fn role_of(&self, id: &str) -> Option<Role> {
        self.0.iter().find(|(_, other)| other == id).map(|(role, _)| *role)
    }

    pub(super) fn of(&self, role: Role) -> Option<&str> {
        self.0.iter().find(|(other, _)| *other == role).map(|(_, id)| id.as_str())
    }
}

pub(super) struct OpenTable {
    pub(super) settings: Settings,
    pub(super) ids: Ids,
    /// Requests queue here without holding a thread, so a thinking player delays no other table.
    session: Arc<tokio::sync::Mutex<Session>>,
    /// Rises with every change that a page should show.
    revision: watch::Sender<u64>,
    pub(super) last_used: Mutex<Instant>,
    /// Why a machine could not move.
    failure: OnceLock<String>,
    /// Why the table was closed.
    pub(super) closed: OnceLock<String>,
    pub(super) rematch: Mutex<Weak<Self>>,
    /// Held while a hint is worked out, so that a table asks for one at a time.
    pub(super) hinting: Arc<tokio::sync::Mutex<()>>,
}

impl OpenTable {
    pub(super) fn new(settings: Settings, session: Session) -> Result<Self, HttpError> {
        let with_id = |role| Ok((role, format!("{:014x}{:014x}", fresh_seed()?, fresh_seed()?)));
        let ids = session.roles().map(with_id).collect::<std::io::Result<_>>();
        Ok(Self {
            settings,
            ids: Ids(ids.map_err(HttpError::failed)?),
            session: Arc::new(session.into()),
            revision: watch::Sender::new(0),
            last_used: Mutex::new(Instant::now()),
            failure: OnceLock::new(),
            closed: OnceLock::new(),
            rematch: Mutex::default(),
            hinting: Arc::default(),
        })
    }

    pub(super) fn touch(&self) {
        *lock(&self.last_used) = Instant::now();
    }

    /// Wakes the requests that wait for a change.
    pub(super) fn announce(&self) {
        self.revision.send_modify(|revision| *revision += 1);
    }

    /// Whether the table passes this revision within a few seconds.
    pub(super) async fn changes_from(&self, revision: u64) -> bool {
        let mut revisions = self.revision.subscribe();
        tokio::time::timeout(WAIT_TIME, revisions.wait_for(|&now| now != revision)).await.is_ok()
    }

    pub(super) fn open_rematch(&self) -> Option<Arc<Self>> {
        lock(&self.rematch).upgrade().filter(|next| next.closed.get().is_none())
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
        state["failure"] = json!(self.failure.get());
        state["rematch"] = json!(self.open_rematch().as_ref().and_then(|next| next.ids.of(role)));
        if role == Role::Host {
            let invitation = |(role, id): &(Role, String)| json!({ "id": id, "seat": json!(role)["seat"] });
            state["invitations"] =
                self.ids.0.iter().filter(|(role, _)| *role != Role::Host).map(invitation).collect();
        }
        Ok(state)
    }

    /// Announces a move and, in a game by invitation, has a machine that is next make its own.
    pub(super) fn after_move(self: &Arc<Self>, is_machine_next: bool) {
        self.announce();
        if !self.settings.invite || !is_machine_next {
            return;
        }
        let table = Arc::clone(self);
        tokio::spawn(async move {
            tokio::time::sleep(MACHINE_DELAY).await;
            let moved = table.with_session(|table, session| {
                session.move_machine().map(|()| table.after_move(session.is_machine_to_move()))
            });
            if let Err(error) = moved.await {
                let _ = table.failure.set(error.1);
                table.announce();
            }
        });
    }
}
