//! The routes that describe the server's games.

use std::sync::Arc;

use axum::Json;
use axum::extract::{Path, State};
use axum::http::header;
use axum::response::{IntoResponse, Response};
use serde_json::json;

use super::{Answer, SCRIPT, Shared, written};
use crate::options::split_spec;
use crate::web::error::HttpError;
use crate::web::files::ServedFile;
use crate::web::work::blocking;

pub(super) async fn scene(State(site): Shared, Path(game): Path<String>) -> Result<Response, HttpError> {
    let script = site.served_game(&game)?.entry.meta().page.script;
    let script = script.ok_or_else(|| HttpError::not_found("this game has no scene"))?;
    Ok(([(header::CONTENT_TYPE, SCRIPT)], script).into_response())
}

pub(super) async fn list_site(State(site): Shared) -> Answer {
    let list = move || {
        let games = site.games.iter().map(|game| game.listing("")).collect::<Result<Vec<_>, _>>()?;
        let files: Vec<_> = site.files.iter().map(ServedFile::listing).collect();
        Ok(json!({ "games": games, "files": files, "network_address": site.network_address }))
    };
    blocking(list).await.map(Json)
}

pub(super) async fn list_game(State(site): Shared, Path(game): Path<String>) -> Answer {
    let list = move || {
        let (name, options) = split_spec(&game);
        Ok(site.served_game(&name)?.listing(options)?)
    };
    blocking(list).await.map(Json)
}

pub(super) async fn report(State(site): Shared, Path(game): Path<String>) -> Result<Response, HttpError> {
    let shared = Arc::clone(&site);
    let make = move |seed| {
        let (name, options) = split_spec(&game);
        Ok(shared.served_game(&name)?.report(options, seed)?.to_string().into())
    };
    site.report_queue.answer(async { site.dice_seed() }, make).await.map(written)
}

pub(super) async fn program(State(site): Shared, Path(key): Path<String>) -> Answer {
    let absent = "this link is for no program; the server prints a new one each time that it starts";
    let name = site.resources.programs.name_of(&key).ok_or_else(|| HttpError::not_found(absent))?;
    Ok(Json(json!({ "name": name })))
}
