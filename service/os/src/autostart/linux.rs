//! A systemd user unit, a launcher, and an entry that the desktop starts at login.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::Result;

use super::entry::{Entry, Launch, run};

const UNIT: &str = "dropzone-zero.service";
const DESKTOP: &str = "graphical-session.target";
/// Where there is no desktop to wait for.
const LOGIN: &str = "default.target";

pub(super) fn entries() -> Option<Vec<Entry>> {
    Some(vec![
        Entry {
            path: dirs::config_dir()?.join("systemd/user").join(UNIT),
            text: unit,
            is_program: false,
        },
        Entry {
            path: dirs::data_dir()?.join("applications/dropzone-zero.desktop"),
            text: |launch| desktop_entry(&launch.page_command()),
            is_program: false,
        },
        Entry {
            path: dirs::config_dir()?.join("autostart/dropzone-zero.desktop"),
            text: |launch| desktop_entry(&login_command(launch)),
            is_program: false,
        },
    ])
}

pub(super) fn start(unit: &Path, launch: &Launch) -> Result<()> {
    // This is what `systemctl enable` does, and it works with no session to talk to.
    unlink(unit);
    let link = wanted(unit, if launch.has_desktop { DESKTOP } else { LOGIN });
    fs::create_dir_all(link.parent().unwrap_or(&link))?;
    std::os::unix::fs::symlink(unit, link)?;
    run("systemctl", &["--user", "daemon-reload"])?;
    run("systemctl", &["--user", "restart", UNIT])
}

pub(super) fn stop(unit: &Path) {
    let _ = run("systemctl", &["--user", "stop", UNIT]);
    unlink(unit);
}

fn unlink(unit: &Path) {
    for target in [DESKTOP, LOGIN] {
        let _ = fs::remove_file(wanted(unit, target));
    }
}

fn wanted(unit: &Path, target: &str) -> PathBuf {
    unit.with_file_name(format!("{target}.wants")).join(UNIT)
}

fn unit(launch: &Launch) -> String {
    let quoted = |text: &str| {
        format!(
            "\"{}\"",
            text.replace('\\', r"\\")
                .replace('"', "\\\"")
                .replace('%', "%%")
        )
    };
    let settings: String = launch
        .variables
        .iter()
        .map(|(name, value)| format!("Environment={}\n", quoted(&format!("{name}={value}"))))
        .collect();
    // Variables are expanded in arguments, though not in the program's own path.
    let (program, folder) = (
        quoted(&launch.program),
        (launch.folder.as_ref()).map_or(String::new(), |it| {
            format!(" {}", quoted(it).replace('$', "$$"))
        }),
    );
    // With any other `KillMode`, a restart would end the viewers that the daemon has opened.
    format!(
        "[Unit]\nDescription=Dropzone Zero\nAfter={DESKTOP}\n\n\
         [Service]\nExecStart={program} daemon{folder}\n{settings}Restart=on-failure\nRestartSec=30\nKillMode=process\n\n\
         [Install]\nWantedBy={DESKTOP}\n"
    )
}

/// Some desktops never tell systemd that they have started, nor where their display is.
fn login_command(launch: &Launch) -> Vec<String> {
    let script = format!(
        "systemctl --user import-environment DISPLAY WAYLAND_DISPLAY XAUTHORITY XDG_CURRENT_DESKTOP; systemctl --user start {UNIT}; exec \"$@\""
    );
    let start = ["sh".into(), "-c".into(), script, "sh".into()];
    start
        .into_iter()
        .chain(launch.companion_command().into_iter().flatten())
        .collect()
}

fn desktop_entry(command: &[String]) -> String {
    // An argument is escaped for its quotes, and then again as a value of the file.
    let quoted = |word: &String| {
        let escaped: String = word
            .chars()
            .flat_map(|c| {
                ['"', '`', '$', '\\']
                    .contains(&c)
                    .then_some('\\')
                    .into_iter()
                    .chain([c])
            })
            .collect();
        format!("\"{}\"", escaped.replace('\\', r"\\").replace('%', "%%"))
    };
    let command = command.iter().map(quoted).collect::<Vec<_>>().join(" ");
    format!(
        "[Desktop Entry]\nType=Application\nName=Dropzone Zero\nComment=Find and file your downloads\n\
         Exec={command}\nIcon=folder-download\nTerminal=false\nCategories=Utility;\n"
    )
}
