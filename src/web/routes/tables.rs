//! The routes for games in progress.

use std::sync::Arc;

use axum::Json;
use axum::body::Body;
use axum::extract::{Path, Query, State};
use axum::response::Response;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Answer, Shared, read_json, written};
use crate::options::split_spec;
use crate::sync::lock;
use crate::web::Site;
use crate::web::error::HttpError;
use crate::web::open_table::{OpenTable, Settings};
use crate::web::role::Role;
use crate::web::session::Session;
use crate::web::work::blocking;

fn open_table(site: &Site, settings: Settings) -> Result<Arc<OpenTable>, HttpError> {
    let (name, options) = split_spec(&settings.game);
    let (served, dice) = (site.served_game(&name)?, (site.dice_seed()?, site.tables.next_stream()));
    let game = served.build(options, &settings.players)?;
    let session = Session::new(&game, &settings.players, settings.invite, &served.solutions, dice)?;
    let is_machine_first = session.is_machine_to_move();
    let table = Arc::new(OpenTable::new(settings, session)?);
    site.tables.add(&table)?;
    table.after_move(is_machine_first);
    Ok(table)
}

pub(super) async fn open(State(site): Shared, body: Body) -> Answer {
    let settings = read_json(body).await?;
    let table = blocking(move || open_table(&site, settings)).await?;
    Ok(Json(json!({ "id": table.ids.of(Role::Host).or(table.ids.of(Role::Screen)) })))
}

/// Opens one more table with the same settings, however many ask for it.
pub(super) async fn rematch(State(site): Shared, Path(id): Path<String>) -> Answer {
    let (table, role) = site.tables.get(&id)?;
    if role == Role::Onlooker {
        return Err(HttpError::forbidden("an onlooker cannot begin a rematch"));
    }
    let next = table.with_session(move |table, session| {
        if !session.is_over() {
            return Err(HttpError::conflict("a rematch waits for the end of the game"));
        }
        let next = table.open_rematch().map_or_else(|| open_table(&site, table.settings.clone()), Ok)?;
        *lock(&table.rematch) = Arc::downgrade(&next);
        table.announce();
        Ok(next)
    });
    Ok(Json(json!({ "id": next.await?.ids.of(role) })))
}

#[derive(Deserialize)]
pub(super) struct ShowQuery {
    #[serde(default)]
    uncover: bool,
    /// The revision that the page has. The answer then waits for another, and is `null` if none comes.
    after: Option<u64>,
}

pub(super) async fn show(State(site): Shared, Path(id): Path<String>, query: Query<ShowQuery>) -> Answer {
    let (table, role) = site.tables.get(&id)?;
    if let Some(revision) = query.after
        && !table.changes_from(revision).await
    {
        return Ok(Json(Value::Null));
    }
    table.with_session(move |table, session| table.show(session, role, query.uncover)).await.map(Json)
}

pub(super) async fn close(State(site): Shared, Path(id): Path<String>) -> Answer {
    if let Ok((table, role)) = site.tables.get(&id) {
        let reason = match role {
            Role::Screen => "this game was ended by one of its players".into(),
            Role::Host => "this game was ended by its host".into(),
            Role::Onlooker => return Err(HttpError::forbidden("an onlooker cannot end the game")),
            Role::Seat(seat) => {
                let name = table.with_session(move |_, session| {
                    Ok((!session.is_over()).then(|| session.names[seat].clone()))
                });
                let name = name.await?.ok_or_else(|| {
                    HttpError::forbidden("the game is over, and its record is kept for the others")
                })?;
                format!("this game was ended by {name}")
            }
        };
        site.tables.close(&table, reason);
    }
    Ok(Json(json!({})))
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
    let (Request { step, action }, (table, role)) = (read_json(body).await?, site.tables.get(&id)?);
    let moved = table.with_session(move |table, session| {
        session.make_move(role, step, action.as_ref())?;
        table.after_move(session.is_machine_to_move());
        table.show(session, role, false)
    });
    moved.await.map(Json)
}

pub(super) async fn hint(State(site): Shared, Path(id): Path<String>) -> Answer {
    let (table, role) = site.tables.get(&id)?;
    let turn = Arc::clone(&table.hinting).lock_owned().await;
    // Solving can take seconds, in which the game must go on.
    let work_out = table.with_session(move |_, session| session.hint(role)).await?;
    blocking(move || Ok((work_out(), turn).0)).await.map(Json)
}

pub(super) async fn download(State(site): Shared, Path(id): Path<String>) -> Result<Response, HttpError> {
    let (table, _) = site.tables.get(&id)?;
    table.with_session(|_, session| Ok(session.record()?.to_json())).await.map(written)
}
