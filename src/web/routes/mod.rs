//! The HTTP routes, which `docs/reference/web.md` lists, and what their handlers share.

mod files;
mod games;
mod tables;

use std::net::IpAddr;
use std::sync::Arc;

use axum::body::{self, Body, Bytes};
use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router, middleware};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::connections::SEND_TIME;
use super::error::HttpError;
use super::origin::{Hosts, check_origin};
use super::{Site, page};
use crate::text;

const MAX_REQUEST_BYTES: usize = 64 << 10;
const SCRIPT: &str = "text/javascript; charset=utf-8";

type Shared = State<Arc<Site>>;
type Answer = Result<Json<Value>, HttpError>;

pub(super) fn router(site: Site, bound: IpAddr) -> Router {
    let serve = |router: Router<_>, &(path, content): &(&str, &'static str)| {
        let kind = match path.rsplit_once('.') {
            Some((_, "js")) => SCRIPT,
            Some((_, "css")) => "text/css; charset=utf-8",
            Some((_, "svg")) => "image/svg+xml",
            _ => "text/html; charset=utf-8",
        };
        router.route(path, get(async move || ([(header::CONTENT_TYPE, kind)], content)))
    };
    let hosts = Arc::new(Hosts { bound, allowed: site.allowed_hosts.clone() });
    page::FILES
        .iter()
        .chain(&[("/", page::INDEX)])
        .fold(Router::new(), serve)
        .route("/scenes/{game}", get(games::scene))
        .route("/api/site", get(games::list_site))
        .route("/api/games/{game}", get(games::list_game))
        .route("/api/games/{game}/report", get(games::report))
        .route("/api/programs/{key}", get(games::program))
        .route("/api/tables", post(tables::open))
        .route("/api/tables/{id}", get(tables::show).delete(tables::leave))
        .route("/api/tables/{id}/undo", post(tables::undo).delete(tables::refuse_undo))
        .route("/api/tables/{id}/moves", post(tables::make_move))
        .route("/api/tables/{id}/hint", get(tables::hint))
        .route("/api/tables/{id}/record", get(tables::download))
        .route("/api/tables/{id}/rematch", post(tables::rematch))
        .route("/api/replay", post(files::replay_upload))
        .route("/api/files/{file}/replay", get(files::replay))
        .route("/api/files/{file}/standings", get(files::standings))
        .route("/api/files/{file}/games", get(files::games))
        .fallback(async || HttpError::not_found("there is nothing at this address"))
        .layer(middleware::from_fn_with_state(hosts, check_origin))
        .with_state(Arc::new(site))
}

/// Reads a request's body. `too_large` says what is wrong with one of more than `largest` bytes.
async fn read(body: Body, largest: usize, too_large: &str) -> Result<Bytes, HttpError> {
    tokio::time::timeout(SEND_TIME, body::to_bytes(body, largest))
        .await
        .map_err(|_| HttpError(StatusCode::REQUEST_TIMEOUT, "the request took too long to arrive".into()))?
        .map_err(|_| HttpError::too_large(too_large))
}

async fn read_json<T: DeserializeOwned>(body: Body) -> Result<T, HttpError> {
    serde_json::from_slice(&read(body, MAX_REQUEST_BYTES, "a request may have at most 64 KiB").await?)
        .map_err(|error| HttpError::invalid(text::shorten(&error.to_string(), 200)))
}

/// A response of JSON that is already written.
fn written(json: impl Into<Bytes>) -> Response {
    ([(header::CONTENT_TYPE, "application/json")], json.into()).into_response()
}
