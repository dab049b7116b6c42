//! How much memory the machine can spare. Without the feature `os-memory` that is unknown.

use super::limit::Limit;

/// Fails unless `bytes` more can be spared, once this number of states has been listed.
pub(crate) fn reserve(bytes: usize, states: usize) -> Result<(), Limit> {
    let is_short = bytes >= 1 << 23 && spare().is_some_and(|spare| spare < bytes as u64);
    if is_short { Err(Limit::Memory(states as u64)) } else { Ok(()) }
}

/// Fails if the memory is nearly used up. It is cheap to call often.
pub(crate) fn check(states: usize) -> Result<(), Limit> {
    crate::interrupt::check();
    #[cfg(feature = "os-memory")]
    if !is_time_to_look() {
        return Ok(());
    }
    reserve(1 << 25, states)
}

#[cfg(feature = "os-memory")]
fn is_time_to_look() -> bool {
    use std::time::{Duration, Instant};
    thread_local!(static NEXT: std::cell::Cell<Instant> = Instant::now().into());
    let now = Instant::now();
    (now >= NEXT.get()).then(|| NEXT.set(now + Duration::from_millis(10))).is_some()
}

/// The bytes that this process has in use.
#[cfg(feature = "cli")]
pub(crate) fn used() -> Option<usize> {
    Some(memory_stats::memory_stats()?.physical_mem)
}

#[cfg(not(feature = "os-memory"))]
pub(crate) fn spare() -> Option<u64> {
    None
}

/// The bytes that are free, less room for other programs and for the tables that are in use to grow.
#[cfg(feature = "os-memory")]
pub(crate) fn spare() -> Option<u64> {
    let (mut system, own) = (sysinfo::System::new(), memory_stats::memory_stats()?);
    system.refresh_memory_specifics(sysinfo::MemoryRefreshKind::nothing().with_ram());
    let (total, used) = (Some(system.total_memory()).filter(|&total| total > 0)?, own.physical_mem as u64);
    let in_group = system.cgroup_limits().map(|group| group.total_memory.saturating_sub(group.rss));
    let free = system.available_memory().saturating_sub(total / 32).min(in_group.unwrap_or(total));
    // A table that doubles takes all of its new addresses at once, but touches few of them.
    let addresses = address_limit().saturating_sub(own.virtual_mem as u64 + used);
    Some(free.saturating_sub(used / 4).min(addresses))
}

#[cfg(feature = "os-memory")]
fn address_limit() -> u64 {
    #[cfg(unix)]
    {
        use rustix::process::{Resource, getrlimit};
        [Resource::As, Resource::Data]
            .into_iter()
            .filter_map(|kind| getrlimit(kind).current)
            .min()
            .unwrap_or(u64::MAX)
    }
    #[cfg(not(unix))]
    u64::MAX
}
