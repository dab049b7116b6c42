//! The errors that the server returns, and their HTTP statuses.

use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde_json::json;

use crate::SpecError;

/// A request that was not carried out, and changed nothing.
pub(super) struct HttpError(pub(super) StatusCode, pub(super) String);

impl HttpError {
    pub(super) fn invalid(reason: impl ToString) -> Self {
        Self(StatusCode::BAD_REQUEST, reason.to_string())
    }

    pub(super) fn not_found(reason: impl ToString) -> Self {
        Self(StatusCode::NOT_FOUND, reason.to_string())
    }

    /// It is there, but this server cannot go on with it.
    pub(super) fn gone(reason: impl ToString) -> Self {
        Self(StatusCode::GONE, reason.to_string())
    }

    pub(super) fn forbidden(reason: impl ToString) -> Self {
        Self(StatusCode::FORBIDDEN, reason.to_string())
    }

    /// The request is not valid in the game's current state.
    pub(super) fn conflict(reason: impl ToString) -> Self {
        Self(StatusCode::CONFLICT, reason.to_string())
    }

    pub(super) fn too_large(reason: impl ToString) -> Self {
        Self(StatusCode::PAYLOAD_TOO_LARGE, reason.to_string())
    }

    pub(super) fn busy(reason: impl ToString) -> Self {
        Self(StatusCode::TOO_MANY_REQUESTS, reason.to_string())
    }

    pub(super) fn failed(reason: impl ToString) -> Self {
        Self(StatusCode::INTERNAL_SERVER_ERROR, reason.to_string())
    }
}

impl From<SpecError> for HttpError {
    fn from(error: SpecError) -> Self {
        Self::invalid(error)
    }
}

impl IntoResponse for HttpError {
    fn into_response(self) -> Response {
        (self.0, Json(json!({ "error": self.1 }))).into_response()
    }
}
