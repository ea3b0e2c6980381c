//! The right to be the one Zee, and where it last sat.

use std::{
    env,
    fs::{self, DirBuilder, File, TryLockError},
    io::{Read, Write},
    os::unix::fs::DirBuilderExt,
    path::PathBuf,
};

use anyhow::{Context, Result};
use rustix::process::{Pid, Signal, kill_process};
use serde::{Deserialize, Serialize};

use crate::layout::Point;

/// What `zee.json` holds.
#[derive(Serialize, Deserialize)]
struct Memory {
    version: u32,
    robot: Point,
}

/// It is held for as long as this lives.
pub(crate) struct Seat {
    memory: PathBuf,
    _lock: File,
}

impl Seat {
    /// `None` if another Zee has it, which is then told to show itself. `SIGUSR2` must have a handler by now.
    pub(crate) fn take() -> Result<Option<Self>> {
        let named = env::var_os("DZ_HOME")
            .filter(|home| !home.is_empty())
            .map(PathBuf::from);
        let folder = named
            .or_else(|| Some(env::home_dir()?.join(".dropzone-zero")))
            .context("there is no home folder; set DZ_HOME")?;
        let open = || {
            DirBuilder::new()
                .recursive(true)
                .mode(0o700)
                .create(&folder)?;
            File::options()
                .read(true)
                .write(true)
                .create(true)
                .truncate(false)
                .open(folder.join("zee.lock"))
        };
        let mut lock = open().with_context(|| format!("cannot write in {}", folder.display()))?;
        match lock.try_lock() {
            Ok(()) => {
                lock.set_len(0)?;
                write!(lock, "{}", std::process::id())?;
                Ok(Some(Self {
                    memory: folder.join("zee.json"),
                    _lock: lock,
                }))
            }
            Err(TryLockError::WouldBlock) => {
                let mut first = String::new();
                lock.read_to_string(&mut first)?;
                // With no number there yet, it is just starting, and shows itself anyway.
                first
                    .parse()
                    .ok()
                    .and_then(Pid::from_raw)
                    .map(|first| kill_process(first, Signal::USR2))
                    .transpose()?;
                Ok(None)
            }
            Err(TryLockError::Error(error)) => Err(error.into()),
        }
    }

    pub(crate) fn recall(&self) -> Option<Point> {
        let memory: Memory = serde_json::from_slice(&fs::read(&self.memory).ok()?).ok()?;
        Some(memory.robot)
    }

    /// A failure only costs the place.
    pub(crate) fn remember(&self, robot: Point) {
        let _ = serde_json::to_vec(&Memory { version: 1, robot })
            .map(|json| fs::write(&self.memory, json));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_memory_of_format_1_is_read() {
        let memory: Memory =
            serde_json::from_str(r#"{"version":1,"robot":{"x":5,"y":7}}"#).unwrap();
        assert_eq!(memory.robot, Point { x: 5, y: 7 });
    }
}
