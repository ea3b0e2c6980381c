//! Hands things to the desktop. Names are only ever passed as arguments, never through a shell.

use std::{
    env,
    ffi::OsStr,
    io,
    path::Path,
    process::{Command, Stdio},
    thread,
};

const IS_MAC: bool = cfg!(target_os = "macos");

/// Opens the file at the absolute `path` with the program for its type.
pub(crate) fn open(path: &Path) -> io::Result<()> {
    start(if IS_MAC { "open" } else { "xdg-open" }, [path])
}

/// Shows the file at the absolute `path` in the file manager.
pub(crate) fn reveal(path: &Path) -> io::Result<()> {
    if IS_MAC {
        start("open", ["-R".as_ref(), path])
    } else {
        open(path.parent().unwrap_or(path))
    }
}

/// Shows a notification, unless `DZ_NOTIFY` is `off` or the desktop has no way to.
pub(crate) fn notify(text: &str) {
    if env::var("DZ_NOTIFY").is_ok_and(|value| value.trim().eq_ignore_ascii_case("off")) {
        return;
    }
    let _ = if IS_MAC {
        let script = [
            "on run argv",
            "display notification (item 1 of argv) with title \"Dropzone Zero\"",
            "end run",
        ];
        start(
            "osascript",
            script
                .into_iter()
                .flat_map(|line| ["-e", line])
                .chain(["--", text]),
        )
    } else {
        // The body is markup, and notify-send reads backslash escapes in it.
        let body = quick_xml::escape::partial_escape(text).replace('\\', r"\\");
        start(
            "notify-send",
            ["--app-name=Dropzone Zero", "--", "Dropzone Zero", &body],
        )
    };
}

fn start(program: &str, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> io::Result<()> {
    let mut command = Command::new(program);
    command
        .args(arguments)
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    let mut child = command.spawn().map_err(|error| {
        io::Error::new(error.kind(), format!("cannot start {program}: {error}"))
    })?;
    // A child that is never waited for would linger as long as the daemon does.
    thread::spawn(move || child.wait());
    Ok(())
}
