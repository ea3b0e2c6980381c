//! What the real `dz` says to the outside, with every server on loopback.

mod ciba;
mod daemon;
mod home;
mod mock;
mod ntfy;
mod sentry;
#[cfg(target_os = "linux")]
mod syscalls;
