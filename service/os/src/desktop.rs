//! Hands things to the desktop. Names never pass through a shell.

use std::{
    io,
    path::Path,
    sync::{LazyLock, mpsc},
    thread,
};

use notify_rust::Notification;

use crate::system::IS_MAC;

const APPLICATION: &str = "Dropzone Zero";
/// More notifications than this are dropped while the desktop does not answer.
const MOST_WAITING: usize = 8;

/// Opens the file at the absolute `path` with the program for its type.
pub fn open(path: &Path) -> io::Result<()> {
    // Unlike `opener`, this fails where the desktop has no way to open files.
    open::that_detached(path)
}

/// Shows the file at the absolute `path` in the file manager.
pub fn reveal(path: &Path) -> io::Result<()> {
    opener::reveal(path).map_err(io::Error::other)
}

/// Moves the file at `path` to the system's trash.
pub fn trash(path: &Path) -> io::Result<()> {
    trash::delete(path).map_err(io::Error::other)
}

/// Shows a notification, if the desktop can. It never waits.
pub fn notify(text: &str) {
    static WAITING: LazyLock<mpsc::SyncSender<String>> = LazyLock::new(|| {
        let (sender, bodies) = mpsc::sync_channel::<String>(MOST_WAITING);
        thread::spawn(move || {
            for body in bodies {
                let _ = Notification::new()
                    .appname(APPLICATION)
                    .summary(APPLICATION)
                    .body(&body)
                    .show();
            }
        });
        sender
    });
    // On Linux the body is markup.
    let _ = WAITING.try_send(if IS_MAC {
        text.into()
    } else {
        quick_xml::escape::partial_escape(text).into()
    });
}
