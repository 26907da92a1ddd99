//! Refuses a job that cannot fit, before the system kills it.

use std::sync::OnceLock;

use sysinfo::{Pid, Process, ProcessRefreshKind, ProcessesToUpdate, System};

/// Smaller needs are not worth asking the system about.
const ALWAYS_FITS: u64 = 64 << 20;

/// A job that needs more memory than this process can have.
#[derive(Debug, thiserror::Error)]
#[error(
    "{task} needs an estimated {} MiB of memory, and {} MiB can be had; {remedy}",
    needed >> 20,
    limit >> 20
)]
pub struct OutOfMemory {
    task: &'static str,
    remedy: &'static str,
    /// The estimate, in bytes.
    pub needed: u64,
    /// The least of the machine's memory and the limits set on this process, in bytes.
    pub limit: u64,
}

pub(crate) fn ensure(needed: u64, task: &'static str, remedy: &'static str) -> Result<(), OutOfMemory> {
    static LIMIT: OnceLock<u64> = OnceLock::new();
    if needed <= ALWAYS_FITS || needed <= *LIMIT.get_or_init(limit) {
        return Ok(());
    }
    Err(OutOfMemory { task, remedy, needed, limit: *LIMIT.get_or_init(limit) })
}

fn limit() -> u64 {
    let (machine, container) = System::new().map_or((None, None), |mut system| {
        system.refresh_memory();
        (Some(system.total_memory() + system.total_swap()), cgroup_limit(&mut system))
    });
    [machine, container, process_limit()].into_iter().flatten().filter(|&limit| limit > 0).min().unwrap_or(u64::MAX)
}

/// The system knows only the root cgroup, as in a container. Slurm and systemd limit one further down.
fn cgroup_limit(system: &mut System) -> Option<u64> {
    let pid = Pid::from_u32(std::process::id());
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, ProcessRefreshKind::nothing());
    let limits = system.process(pid).and_then(Process::cgroup_limits).or_else(|| system.cgroup_limits())?;
    Some(limits.total_memory + limits.free_swap)
}

#[cfg(unix)]
fn process_limit() -> Option<u64> {
    use rustix::process::{Resource, getrlimit};
    // These count address space, of which the allocator reserves more than it fills.
    [Resource::As, Resource::Data]
        .into_iter()
        .filter_map(|resource| getrlimit(resource).current)
        .min()
        .map(|limit| limit / 3 * 2)
}

#[cfg(not(unix))]
fn process_limit() -> Option<u64> {
    None
}
