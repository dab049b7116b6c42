//! Refusing requests from other web sites, by their `Host` and `Origin` headers.

use std::net::IpAddr;

use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::error::HttpError;

const POLICY: &str =
    "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

pub(super) async fn check_origin(State(bound): State<IpAddr>, request: Request, next: Next) -> Response {
    let mut response = match reason_to_refuse(request.headers(), bound) {
        Some(problem) => HttpError(StatusCode::FORBIDDEN, problem.into()).into_response(),
        None => next.run(request).await,
    };
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

fn reason_to_refuse(headers: &HeaderMap, bound: IpAddr) -> Option<&'static str> {
    let text = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    let host = text(header::HOST).unwrap_or_default();
    if !is_ours(host, bound) {
        Some("this server answers only to localhost or its IP address")
    } else if text(header::ORIGIN).is_some_and(|origin| origin.strip_prefix("http://") != Some(host)) {
        Some("requests from other sites are refused")
    } else {
        None
    }
}

/// Only `localhost` and IP addresses count: the owner of any other name could point it here (DNS rebinding).
fn is_ours(host: &str, bound: IpAddr) -> bool {
    let Some(host) = host.parse::<Authority>().ok().filter(|_| !host.contains('@')) else {
        return false;
    };
    match host.host().trim_matches(['[', ']']).parse::<IpAddr>() {
        Ok(address) => address.is_loopback() || !bound.is_loopback(),
        Err(_) => host.host().eq_ignore_ascii_case("localhost"),
    }
}
