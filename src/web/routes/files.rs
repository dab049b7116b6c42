//! The routes for records and journals.

use std::sync::Arc;

use axum::body::{Body, Bytes};
use axum::extract::{Path, Query, State};
use axum::response::Response;
use serde::Deserialize;

use super::{Shared, read, written};
use crate::Record;
use crate::web::error::HttpError;
use crate::web::files::{Job, Replayable, ServedFile};
use crate::web::results::{GameList, PAGE};
use crate::web::{Site, replay};

const MAX_UPLOAD_BYTES: usize = 4 << 20;

impl Site {
    fn served_file(&self, index: usize) -> Result<&ServedFile, HttpError> {
        self.files.get(index).ok_or_else(|| HttpError::not_found("there is no such file"))
    }

    fn replay(&self, (record, scoring): Replayable) -> Result<Vec<u8>, HttpError> {
        replay::to_json(&self.served_game(record.game())?.entry, &record, scoring)
    }
}

pub(super) async fn replay_upload(State(site): Shared, body: Body) -> Result<Response, HttpError> {
    let shared = Arc::clone(&site);
    let upload = read(body, MAX_UPLOAD_BYTES, "an uploaded record may have at most 4 MiB");
    let replay =
        move |bytes: Bytes| shared.replay((Record::read(&bytes[..]).map_err(HttpError::invalid)?, None));
    site.upload_queue.answer(upload, replay).await.map(written)
}

/// What the address of a file's replay, standings or games can ask for.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct FileQuery {
    game: Option<u64>,
    brief: bool,
    player: Option<String>,
    fouls: bool,
    skip: usize,
}

type Asked = (Path<usize>, Query<FileQuery>);

pub(super) async fn replay(State(site): Shared, (Path(file), query): Asked) -> Result<Response, HttpError> {
    let (shared, source) = (Arc::clone(&site), site.served_file(file)?.game(query.game.unwrap_or(1)));
    site.file_queue.answer(source, move |read: Job<_>| shared.replay(read()?)).await.map(written)
}

pub(super) async fn standings(
    State(site): Shared,
    (Path(file), query): Asked,
) -> Result<Response, HttpError> {
    site.served_file(file)?.standings(query.brief).await.map(written)
}

pub(super) async fn games(State(site): Shared, (Path(file), query): Asked) -> Result<Response, HttpError> {
    let player = query.player.clone().ok_or_else(|| HttpError::invalid("name a `player`"))?;
    let list = site.served_file(file)?.fill(GameList::new(player, query.fouls, [query.skip, PAGE]));
    site.file_queue.answer(list, |read: Job<_>| read()).await.map(written)
}
