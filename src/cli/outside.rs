//! The options that the commands with outside players share.

use std::net::{SocketAddr, TcpListener};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::context::note;
use super::registry::Registry;
use super::{Error, parse};
use crate::arena::{Listener, Logs, Protocol, TimeLimits};

#[derive(clap::Args)]
pub(super) struct LogArgs {
    /// Keep each outside player's standard error and messages in this folder
    #[arg(long, value_name = "DIR")]
    pub(super) logs: Option<PathBuf>,
}

impl LogArgs {
    pub(super) fn open(&self) -> Result<Option<Arc<Logs>>, Error> {
        Ok(self.logs.as_deref().map(Logs::open).transpose()?)
    }
}

/// A tournament's clock.
#[derive(clap::Args)]
pub(super) struct TimeArgs {
    /// How long an outside player has for a move [default: 500ms]
    #[arg(long, value_name = "TIME", value_parser = parse::duration)]
    move_time: Option<Duration>,
    /// Extra time in each game, on which any move can draw [default: 2s, or 0 if --move-time is given]
    #[arg(long, value_name = "TIME", value_parser = parse::duration_or_zero)]
    bank: Option<Duration>,
    /// How long an outside player has to start and give its name [default: 10s]
    #[arg(long, value_name = "TIME", value_parser = parse::duration)]
    hello_time: Option<Duration>,
}

impl TimeArgs {
    pub(super) fn limits(&self) -> TimeLimits {
        TimeLimits { move_time: self.move_time, bank: self.bank, hello_time: self.hello_time }
    }
}

#[derive(clap::Args)]
#[group(id = "listeners", multiple = true)]
pub(super) struct ListenArgs {
    /// Listen for JSON players at ADDR; a bare port is on loopback
    #[arg(long, value_name = "ADDR", value_parser = parse::address)]
    listen: Option<SocketAddr>,
    /// Listen for XML players at ADDR; a bare port is on loopback
    #[arg(long, value_name = "ADDR", value_parser = parse::address)]
    listen_xml: Option<SocketAddr>,
}

impl ListenArgs {
    pub(super) fn is_empty(&self) -> bool {
        self.listen.is_none() && self.listen_xml.is_none()
    }

    /// Binds the addresses, for players of the game that `spec` names.
    pub(super) fn bind(&self, registry: &Registry, spec: &str) -> Result<Vec<Listener>, Error> {
        let mut listeners = Vec::new();
        if let Some(address) = self.listen_xml {
            let protocol = Protocol::Dialect(registry.xml(spec)?);
            listeners.push((bind(address, "XML")?, protocol));
        }
        if let Some(address) = self.listen {
            listeners.push((bind(address, "JSON")?, Protocol::Json));
        }
        Ok(listeners)
    }
}

fn bind(address: SocketAddr, protocol: &str) -> Result<TcpListener, Error> {
    let listener = TcpListener::bind(address)
        .map_err(|error| Error::failed(format!("cannot listen on {address}: {error}")))?;
    note(&format!("listening for {protocol} players on {}", listener.local_addr()?));
    Ok(listener)
}
