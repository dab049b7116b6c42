//! Parsing the values of command-line options.

use std::net::{SocketAddr, ToSocketAddrs};
use std::time::Duration;

use super::Context;
use crate::arena::MAX_SHARDS;
use crate::opening::MAX_OPENING;
use crate::table::STEP_LIMIT;
use crate::text;

pub(super) fn max_states() -> impl Fn(&str) -> Result<usize, String> + Clone {
    Context::count(1, 500_000_000)
}

pub(super) fn opening() -> impl Fn(&str) -> Result<usize, String> + Clone {
    Context::count(0, MAX_OPENING as u64)
}

pub(super) fn draw_after() -> impl Fn(&str) -> Result<usize, String> + Clone {
    Context::count(1, STEP_LIMIT as u64)
}

pub(super) fn positive(typed: &str) -> Result<f64, String> {
    let number = text::trim(typed).parse().ok().filter(|number: &f64| number.is_finite() && *number > 0.0);
    number.ok_or_else(|| "it must be a number above 0, as in 0.001 or 1e-6".into())
}

pub(super) fn not_negative(typed: &str) -> Result<f64, String> {
    let is_zero = text::trim(typed).parse() == Ok(0.0);
    let number = if is_zero { Ok(0.0) } else { positive(typed) };
    number.map_err(|_| "it must be a number from 0, as in 0.01".into())
}

pub(super) fn duration(typed: &str) -> Result<Duration, String> {
    let typed = text::fold(typed);
    let units = [("ms", 0.001), ("s", 1.0), ("min", 60.0), ("m", 60.0), ("h", 3600.0)];
    let in_unit =
        |(unit, seconds): (&str, f64)| Some(typed.strip_suffix(unit)?.trim().parse::<f64>().ok()? * seconds);
    let seconds = units.into_iter().find_map(in_unit).filter(|seconds| (0.001..=86_400.0).contains(seconds));
    let seconds = seconds.ok_or("a time is a number and a unit, from 1ms to 24h, as in 500ms or 2.5s")?;
    Ok(Duration::from_millis((seconds * 1000.0).round() as u64))
}

pub(super) fn duration_or_zero(typed: &str) -> Result<Duration, String> {
    let number = text::fold(typed).trim_end_matches(char::is_alphabetic).trim().parse();
    if number == Ok(0.0) { Ok(Duration::ZERO) } else { duration(typed) }
}

/// A bare port means this machine alone.
pub(super) fn address(typed: &str) -> Result<SocketAddr, String> {
    let typed = text::trim(typed);
    let port = typed.strip_prefix(':').unwrap_or(typed);
    if !port.contains([':', '.']) && !port.starts_with(char::is_alphabetic) {
        return Ok(SocketAddr::from(([127, 0, 0, 1], Context::count(0, u16::MAX.into())(port)?)));
    }
    let found = typed.to_socket_addrs().map_err(|error| format!("{error}; write PORT or HOST:PORT"))?;
    // A bare port listens on IPv4, so `localhost` should mean that too.
    found.min_by_key(SocketAddr::is_ipv6).ok_or_else(|| "that name has no address".into())
}

pub(super) fn shard(typed: &str) -> Result<(u64, u64), String> {
    let (index, count) = typed.split_once('/').ok_or("a shard is written I/N, as in 2/8")?;
    let count = Context::count(1, MAX_SHARDS)(count)?;
    Ok((Context::count(1, count)(index)?, count))
}

/// Bytes of memory, as `512M` or `1.5G`.
pub(super) fn memory(typed: &str) -> Result<u64, String> {
    let size = text::fold(typed);
    let size = size.strip_suffix("ib").or(size.strip_suffix('b')).unwrap_or(&size);
    let in_unit = |(unit, shift): (char, u32)| {
        Some(size.strip_suffix(unit)?.trim().parse::<f64>().ok()? * (1u64 << shift) as f64)
    };
    let bytes = [('m', 20), ('g', 30), ('t', 40)].into_iter().find_map(in_unit).map(|bytes| bytes as u64);
    bytes.filter(|&bytes| bytes >= 16 << 20).ok_or("write a size of at least 16M, such as 512M or 2G".into())
}
