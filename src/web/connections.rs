//! Accepting connections, and closing those that stall.

use std::io;
use std::net::{SocketAddr, TcpListener};
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;

/// How long a client has to send a request's headers, and then as long again for its body.
pub(super) const SEND_TIME: Duration = Duration::from_secs(15);
/// A connection serves one request, so this also ends one whose answer is never read.
const CONNECTION_TIME: Duration = Duration::from_secs(180);
const ACCEPT_RETRY_TIME: Duration = Duration::from_millis(100);

pub(super) fn serve(listener: TcpListener, router: Router) -> io::Result<()> {
    listener.set_nonblocking(true)?;
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let (listener, mut http) = (tokio::net::TcpListener::from_std(listener)?, http1::Builder::new());
        http.timer(TokioTimer::new()).header_read_timeout(SEND_TIME).keep_alive(false);
        loop {
            match listener.accept().await {
                Ok((stream, _)) => {
                    let service = TowerToHyperService::new(router.clone());
                    let connection = http.serve_connection(TokioIo::new(stream), service);
                    tokio::spawn(tokio::time::timeout(CONNECTION_TIME, connection));
                }
                // The process may be out of file descriptors until some connections close.
                Err(_) => tokio::time::sleep(ACCEPT_RETRY_TIME).await,
            }
        }
    })
}

/// An address at which other devices can reach a server that is bound to `bound`.
pub(crate) fn network_address(bound: SocketAddr) -> Option<SocketAddr> {
    if !bound.ip().is_unspecified() {
        return (!bound.ip().is_loopback()).then_some(bound);
    }
    let mut interfaces = if_addrs::get_if_addrs().ok()?;
    interfaces.retain(|one| one.is_oper_up() && !one.is_loopback() && !one.is_link_local());
    let address = interfaces.iter().map(|interface| interface.ip()).find(|address| address.is_ipv4())?;
    Some(SocketAddr::new(address, bound.port()))
}
