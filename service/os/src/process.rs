//! Priorities, limits and signals. Only Linux's have been tested.

use std::{
    io,
    os::unix::process::CommandExt,
    process::{Child, Command},
    time::Duration,
};

use rustix::process::{Pid, Resource, Signal, getrlimit, kill_process_group, setrlimit};
use tokio::signal::unix::{SignalKind, signal};

use crate::system::IS_MAC;

/// Lets every other thread go before the calling one.
pub fn lower_priority() {
    // On macOS `nice` would slow the whole process.
    #[cfg(target_os = "macos")]
    // SAFETY: the call takes no pointer, and changes only how this thread is scheduled.
    let _ = unsafe { libc::pthread_set_qos_class_self_np(libc::qos_class_t::QOS_CLASS_UTILITY, 0) };
    #[cfg(target_os = "linux")]
    let _ = rustix::process::nice(12);
}

/// Gives the memory that has been freed back to the system. glibc keeps it otherwise, in each thread's arena.
pub fn release_free_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: the call takes no pointer, and touches only memory that is free.
    unsafe {
        libc::malloc_trim(0);
    }
}

/// Stops glibc from hoarding memory where [`release_free_memory`] does not reach: at the top of a
/// thread's arena. By default it keeps twice the largest block that was ever freed, in each.
pub fn limit_free_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: the calls take no pointer, and set only limits that glibc also changes as it runs.
    unsafe {
        libc::mallopt(libc::M_TRIM_THRESHOLD, 2 << 20);
        // That also stops this limit from rising, and mapping each large block anew is slow.
        libc::mallopt(libc::M_MMAP_THRESHOLD, 32 << 20);
    }
}

/// Keeps Ctrl-C, and the end of this terminal, from reaching the child.
pub fn shield_from_terminal(command: &mut Command) {
    command.process_group(0);
}

/// Kills a shielded child that has not been reaped, and whatever else in its group may hold its pipes.
pub fn kill(child: &mut Child) {
    let _ = kill_process_group(Pid::from_child(child), Signal::KILL);
}

/// From this call on, SIGTERM and Ctrl-C end the future instead of the process. Call it within a runtime.
pub fn stop_request() -> io::Result<impl Future<Output = ()>> {
    let (mut terminate, mut interrupt) = (
        signal(SignalKind::terminate())?,
        signal(SignalKind::interrupt())?,
    );
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

/// Limits this process to so many `bytes`, and to no core dump.
pub fn limit_own_memory(bytes: u64) {
    set_soft_limit(Resource::Core, 0);
    set_soft_limit(if IS_MAC { Resource::Data } else { Resource::As }, bytes);
}

/// Whether `child` is over a limit that the system does not enforce, as macOS does not.
pub fn is_over_memory(child: &Child, bytes: u64) -> bool {
    let resident_kilobytes = || {
        let ps = Command::new("/bin/ps")
            .args(["-o", "rss=", "-p", &child.id().to_string()])
            .output()
            .ok()?;
        String::from_utf8_lossy(&ps.stdout)
            .trim()
            .parse::<u64>()
            .ok()
    };
    IS_MAC && resident_kilobytes().is_some_and(|used| used > bytes >> 10)
}

/// Has the system end this process once it has used so much `more` processor time.
pub fn allow_own_processor_time(more: Duration) {
    let mut used = libc::timespec {
        tv_sec: 0,
        tv_nsec: 0,
    };
    // SAFETY: the call only writes to `used`, which outlives it.
    if unsafe { libc::clock_gettime(libc::CLOCK_PROCESS_CPUTIME_ID, &mut used) } == 0 {
        set_soft_limit(Resource::Cpu, used.tv_sec as u64 + more.as_secs());
    }
}

fn set_soft_limit(resource: Resource, value: u64) {
    let mut limit = getrlimit(resource);
    limit.current = Some(value.min(limit.maximum.unwrap_or(u64::MAX)));
    // Where the system refuses, the parent's watch still holds.
    let _ = setrlimit(resource, limit);
}
