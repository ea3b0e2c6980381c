//! Hands things to the desktop. Names never pass through a shell.

use std::{
    io,
    path::Path,
    process::Command,
    sync::{LazyLock, mpsc},
    thread,
    time::Duration,
};

use notify_rust::Notification;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};

use crate::system::IS_MAC;

const APPLICATION: &str = "Dropzone Zero";
/// More notifications than this are dropped while the desktop does not answer.
const MOST_WAITING: usize = 8;

/// Opens the file at the absolute `path` with the program for its type.
pub fn open(path: &Path) -> io::Result<()> {
    open::that_detached(path)
}

/// Shows the file at the absolute `path` in the file manager: selected, or else by opening its folder.
pub fn reveal(path: &Path) -> io::Result<()> {
    let is_selected = if IS_MAC {
        Command::new("open").arg("-R").arg(path).status()?.success()
    } else {
        zbus::block_on(select(path)).is_ok()
    };
    if is_selected {
        Ok(())
    } else {
        open(path.parent().unwrap_or(path))
    }
}

async fn select(path: &Path) -> zbus::Result<()> {
    const IN_A_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.');
    const MANAGER: &str = "org.freedesktop.FileManager1";
    let uri = format!(
        "file://{}",
        percent_encode(path.as_os_str().as_encoded_bytes(), IN_A_PATH)
    );
    let bus = zbus::connection::Builder::session()
        .method_timeout(Duration::from_secs(5))
        .build()
        .await?;
    let items = (vec![uri], "");
    bus.call_method(
        Some(MANAGER),
        "/org/freedesktop/FileManager1",
        Some(MANAGER),
        "ShowItems",
        &items,
    )
    .await
    .map(drop)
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
