//! Refusing requests from other web sites, by their `Host` and `Origin` headers.

use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderValue, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::error::HttpError;
use crate::text;

const POLICY: &str =
    "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

/// The hosts that the server answers to.
pub(super) struct Hosts {
    pub(super) bound: IpAddr,
    /// In lower case.
    pub(super) allowed: Vec<String>,
}

pub(super) async fn check_origin(State(hosts): State<Arc<Hosts>>, request: Request, next: Next) -> Response {
    let mut response = match hosts.reason_to_refuse(&request) {
        Some(problem) => HttpError::forbidden(problem).into_response(),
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

impl Hosts {
    fn reason_to_refuse(&self, request: &Request) -> Option<String> {
        let text = |name| request.headers().get(name).map(|value| value.to_str().unwrap_or_default());
        let advice = |address| {
            let words = "; if that name is yours, start the server with --allow-host";
            host_of(address).map_or(String::new(), |name| format!("{words} {}", text::excerpt(&name)))
        };
        let host = text(header::HOST).unwrap_or_default();
        if !host_of(host).is_some_and(|name| self.is_ours(&name)) {
            return Some(format!("this server does not answer to `{}`{}", text::excerpt(host), advice(host)));
        }
        // The page's own files are public, and must load behind a proxy for the page to show what is wrong.
        let origin = text(header::ORIGIN).filter(|_| request.uri().path().starts_with("/api/"))?;
        let is_trusted = origin.strip_prefix("http://") == Some(host)
            || host_of(origin).is_some_and(|name| self.allowed.contains(&name));
        (!is_trusted).then(|| {
            format!("requests from the site `{}` are refused{}", text::excerpt(origin), advice(origin))
        })
    }

    /// Unless it is allowed, only `localhost` and IP addresses count: the owner of any other name could point it here (DNS rebinding).
    fn is_ours(&self, name: &str) -> bool {
        let is_reachable = |address: IpAddr| address.is_loopback() || !self.bound.is_loopback();
        self.allowed.iter().any(|allowed| allowed == name)
            || name.trim_matches(['[', ']']).parse().map_or(name == "localhost", is_reachable)
    }
}

/// The host of `[scheme://]host[:port]`, in lower case.
pub(super) fn host_of(address: &str) -> Option<String> {
    let authority = address.split_once("://").map_or(address, |(_, rest)| rest);
    let authority: Authority =
        authority.parse().ok().filter(|_| !authority.contains('@') && authority != "null")?;
    Some(authority.host().to_ascii_lowercase())
}
