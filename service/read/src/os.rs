//! The system's means of containing a worker. Only Linux's have been tested.

use std::process::{Child, Command};

use crate::limits::MAX_MEMORY_BYTES;

#[cfg(not(unix))]
pub(crate) use elsewhere::*;
#[cfg(unix)]
pub(crate) use unix::*;

/// Asks `ps` on macOS, which ignores `RLIMIT_AS`.
pub(crate) fn is_over_memory(child: &Child) -> bool {
    let resident_kilobytes = || {
        let id = child.id().to_string();
        let ps = Command::new("/bin/ps")
            .args(["-o", "rss=", "-p", &id])
            .output()
            .ok()?;
        String::from_utf8_lossy(&ps.stdout)
            .trim()
            .parse::<u64>()
            .ok()
    };
    cfg!(target_os = "macos")
        && resident_kilobytes().is_some_and(|used| used > MAX_MEMORY_BYTES >> 10)
}

#[cfg(unix)]
mod unix {
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command};

    use rustix::process::{Pid, Resource, Signal, getrlimit, kill_process_group, setrlimit};

    use crate::limits::{MAX_MEMORY_BYTES, TIME_LIMIT};

    /// Keeps Ctrl-C from reaching the worker, where it would look like a crash caused by the file.
    pub(crate) fn shield_from_terminal(command: &mut Command) {
        command.process_group(0);
    }

    /// Kills a worker that has not been reaped, and whatever else in its group may hold its pipes.
    pub(crate) fn kill(child: &mut Child) {
        let _ = kill_process_group(Pid::from_child(child), Signal::KILL);
    }

    pub(crate) fn limit_own_memory() {
        set_soft_limit(Resource::Core, 0);
        #[cfg(target_os = "linux")]
        set_soft_limit(Resource::As, MAX_MEMORY_BYTES);
        #[cfg(not(target_os = "linux"))]
        set_soft_limit(Resource::Data, MAX_MEMORY_BYTES);
    }

    /// Allows one more file's worth of processor time, which adds up over a worker's life. It ends
    /// a spinning worker whose parent is suspended; the margin lets a running parent act first.
    pub(crate) fn renew_own_processor_time() {
        const MARGIN_SECONDS: u64 = 5;
        let mut used = libc::timespec {
            tv_sec: 0,
            tv_nsec: 0,
        };
        // SAFETY: the call only writes to `used`, which outlives it.
        if unsafe { libc::clock_gettime(libc::CLOCK_PROCESS_CPUTIME_ID, &mut used) } == 0 {
            let allowed = used.tv_sec as u64 + TIME_LIMIT.as_secs() + MARGIN_SECONDS;
            set_soft_limit(Resource::Cpu, allowed);
        }
    }

    fn set_soft_limit(resource: Resource, value: u64) {
        let mut limit = getrlimit(resource);
        limit.current = Some(value.min(limit.maximum.unwrap_or(u64::MAX)));
        // Where the system refuses, the parent's watch still holds.
        let _ = setrlimit(resource, limit);
    }
}

/// Without resource limits, the parent's deadline is the only one.
#[cfg(not(unix))]
mod elsewhere {
    use std::process::{Child, Command};

    pub(crate) fn shield_from_terminal(_: &mut Command) {}

    pub(crate) fn kill(child: &mut Child) {
        let _ = child.kill();
    }

    pub(crate) fn limit_own_memory() {}

    pub(crate) fn renew_own_processor_time() {}
}
