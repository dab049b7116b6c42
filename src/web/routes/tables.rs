//! The routes for games in progress.

use std::sync::Arc;

use axum::Json;
use axum::body::Body;
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use axum::response::Response;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Answer, Shared, read_json, written};
use crate::sync::lock;
use crate::web::Site;
use crate::web::error::HttpError;
use crate::web::open_table::OpenTable;
use crate::web::role::Role;
use crate::web::session::Session;
use crate::web::settings::Settings;
use crate::web::work::blocking;

async fn find(site: &Arc<Site>, id: &str) -> Result<(Arc<OpenTable>, Role), HttpError> {
    let (site, id) = (Arc::clone(site), id.to_owned());
    match site.tables.get(&id)? {
        Some(open) => Ok(open),
        None => blocking(move || site.load_table(&id)).await,
    }
}

/// Makes a change to the game that an id leads to, and answers with its new state.
async fn change(
    site: &Arc<Site>,
    id: &str,
    work: impl FnOnce(&OpenTable, &mut Session, Role) -> Result<(), HttpError> + Send + 'static,
) -> Answer {
    let (table, role) = find(site, id).await?;
    let changed = table.with_session(move |table, session| {
        work(table, session, role)?;
        table.after_change(session);
        table.show(session, role, false)
    });
    changed.await.map(Json)
}

pub(super) async fn open(State(site): Shared, body: Body) -> Answer {
    let mut settings: Settings = read_json(body).await?;
    for player in &mut settings.players {
        *player = site.resources.programs.admit(player)?;
    }
    let table = blocking(move || site.open_table(settings)).await?;
    Ok(Json(json!({ "id": table.ids.first() })))
}

/// Opens one more table, however many ask for it.
pub(super) async fn rematch(State(site): Shared, Path(id): Path<String>) -> Answer {
    let (table, role) = find(&site, &id).await?;
    if role == Role::Onlooker {
        return Err(HttpError::forbidden("an onlooker cannot begin a rematch"));
    }
    let next = table.with_session(move |table, session| {
        if !session.is_over() {
            return Err(HttpError::conflict("a rematch waits for the end of the game"));
        }
        let open = lock(&table.rematch).clone().filter(|next| site.load_table(next.first()).is_ok());
        let next = open.map_or_else(|| site.open_rematch(table, session), Ok)?;
        *lock(&table.rematch) = Some(next.clone());
        table.after_change(session);
        Ok(next)
    });
    Ok(Json(json!({ "id": next.await?.of(role) })))
}

#[derive(Deserialize)]
pub(super) struct ShowQuery {
    #[serde(default)]
    uncover: bool,
    /// The revision that the page has. The answer then waits for another, and is `null` if none comes.
    after: Option<u64>,
}

pub(super) async fn show(State(site): Shared, Path(id): Path<String>, query: Query<ShowQuery>) -> Answer {
    let (table, role) = find(&site, &id).await?;
    if let Some(revision) = query.after
        && !table.changes_from(revision, role).await
    {
        return Ok(Json(Value::Null));
    }
    table.with_session(move |table, session| table.show(session, role, query.uncover)).await.map(Json)
}

/// Gives up a seat, or else ends the game. It is ended too once every seat has been given up.
pub(super) async fn leave(State(site): Shared, Path(id): Path<String>) -> Answer {
    let (table, role) = match find(&site, &id).await {
        Err(HttpError(StatusCode::NOT_FOUND, _)) => return Ok(Json(json!({}))),
        found => found?,
    };
    let left = table.with_session(move |table, session| {
        let reason = match role {
            Role::Screen => "this game was ended by one of its players",
            Role::Host => "this game was ended by its host",
            Role::Onlooker => return Err(HttpError::forbidden("an onlooker cannot end the game")),
            Role::Seat(_) if session.is_over() => {
                return Err(HttpError::forbidden("the game is over, and its record is kept for the others"));
            }
            Role::Seat(seat) if session.playing() == [seat] => {
                "this game was ended when its last player left"
            }
            Role::Seat(seat) => {
                session.vacate(seat);
                table.after_change(session);
                return Ok(());
            }
        };
        session.machines.forget();
        site.tables.close(table, reason.into());
        Ok(())
    });
    left.await.map(|()| Json(json!({})))
}

pub(super) async fn undo(State(site): Shared, Path(id): Path<String>, body: Body) -> Answer {
    #[derive(Deserialize)]
    struct Request {
        to: usize,
    }
    let Request { to } = read_json(body).await?;
    let undo = move |table: &OpenTable, session: &mut Session, role| match lock(&table.rematch).is_some() {
        true => Err(HttpError::conflict("this game has had a rematch")),
        false => session.undo(role, to),
    };
    change(&site, &id, undo).await
}

pub(super) async fn refuse_undo(State(site): Shared, Path(id): Path<String>) -> Answer {
    change(&site, &id, |_, session, role| session.refuse_undo(role)).await
}

pub(super) async fn make_move(State(site): Shared, Path(id): Path<String>, body: Body) -> Answer {
    #[derive(Deserialize)]
    struct Request {
        step: usize,
        /// Absent for a machine's move. `null` is an action: that of a unit struct.
        #[serde(default, deserialize_with = "present")]
        action: Option<Value>,
    }
    fn present<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Option<Value>, D::Error> {
        Value::deserialize(deserializer).map(Some)
    }
    let Request { step, action } = read_json(body).await?;
    change(&site, &id, move |_, session, role| session.make_move(role, step, action.as_ref())).await
}

pub(super) async fn hint(State(site): Shared, Path(id): Path<String>) -> Answer {
    let (table, role) = find(&site, &id).await?;
    let turn = Arc::clone(&table.hinting).lock_owned().await;
    // Solving can take seconds, in which the game must go on.
    let work_out = table.with_session(move |_, session| session.hint(role)).await?;
    blocking(move || Ok((work_out(), turn).0)).await.map(Json)
}

pub(super) async fn download(State(site): Shared, Path(id): Path<String>) -> Result<Response, HttpError> {
    let (table, _) = find(&site, &id).await?;
    let record = table.with_session(|_, session| match session.is_over() {
        true => Ok(session.record()?.to_json()),
        false => Err(HttpError::conflict("a record shows every hand, so it waits for the end of the game")),
    });
    record.await.map(written)
}
