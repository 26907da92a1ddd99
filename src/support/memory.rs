//! Refuses a job that cannot fit, before the system kills it.

use std::sync::OnceLock;

use sysinfo::{CGroupLimits, Pid, Process, ProcessRefreshKind, ProcessesToUpdate, System};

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
    /// The least of the machine's memory, without swap, and the limits set on this process, in bytes.
    pub limit: u64,
}

pub(crate) fn ensure(needed: u64, task: &'static str, remedy: &'static str) -> Result<(), OutOfMemory> {
    static LIMIT: OnceLock<u64> = OnceLock::new();
    if needed <= ALWAYS_FITS || needed <= *LIMIT.get_or_init(limit) {
        return Ok(());
    }
    Err(OutOfMemory { task, remedy, needed, limit: *LIMIT.get_or_init(limit) })
}

/// Adds to the numbers that a file has given, unless they would leave no room for the rows made of them,
/// which take about as much again.
pub(crate) fn extend<T>(numbers: &mut Vec<T>, more: Vec<T>) -> Result<(), OutOfMemory> {
    let bytes = (numbers.len() + more.len()) * size_of::<T>();
    ensure(2 * bytes as u64, "the part read so far already", "cluster fewer rows or columns")?;
    numbers.extend(more);
    Ok(())
}

fn limit() -> u64 {
    let (machine, container) = System::new().map_or((None, None), |mut system| {
        system.refresh_memory();
        (Some(system.total_memory()), cgroup_limits(&mut system))
    });
    least(machine, container, process_limit())
}

/// Swap does not count. A container is told of its host's, which it may not use, and every iteration reads all the rows.
fn least(machine: Option<u64>, container: Option<CGroupLimits>, process: Option<u64>) -> u64 {
    let limits = [machine, container.map(|limits| limits.total_memory), process];
    limits.into_iter().flatten().filter(|&limit| limit > 0).min().unwrap_or(u64::MAX)
}

/// The system knows only the root cgroup, as in a container. Slurm and systemd limit one further down.
fn cgroup_limits(system: &mut System) -> Option<CGroupLimits> {
    let pid = Pid::from_u32(std::process::id());
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, ProcessRefreshKind::nothing());
    system.process(pid).and_then(Process::cgroup_limits).or_else(|| system.cgroup_limits())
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_container_cannot_count_on_its_hosts_swap() {
        let container = CGroupLimits { total_memory: 1 << 30, free_swap: 8 << 30, ..CGroupLimits::default() };
        assert_eq!(least(Some(64 << 30), Some(container), None), 1 << 30);
    }
}
