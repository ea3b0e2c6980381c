//! A systemd user unit, and a desktop entry.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::Result;

use super::entry::{Entry, Launch, run};

const UNIT: &str = "dropzone-zero.service";

pub(super) fn entries() -> Option<Vec<Entry>> {
    Some(vec![
        Entry {
            path: dirs::config_dir()?.join("systemd/user").join(UNIT),
            text: unit,
            is_program: false,
        },
        Entry {
            path: dirs::data_dir()?.join("applications/dropzone-zero.desktop"),
            text: desktop_entry,
            is_program: false,
        },
    ])
}

pub(super) fn start(unit: &Path) -> Result<()> {
    // This is what `systemctl enable` does, and it works with no session to talk to.
    let link = wanted(unit);
    fs::create_dir_all(link.parent().unwrap_or(&link))?;
    let _ = fs::remove_file(&link);
    std::os::unix::fs::symlink(unit, link)?;
    run("systemctl", &["--user", "daemon-reload"])?;
    run("systemctl", &["--user", "restart", UNIT])
}

pub(super) fn stop(unit: &Path) {
    let _ = run("systemctl", &["--user", "stop", UNIT]);
    let _ = fs::remove_file(wanted(unit));
}

fn wanted(unit: &Path) -> PathBuf {
    unit.with_file_name("default.target.wants").join(UNIT)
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
    format!(
        "[Unit]\nDescription=Dropzone Zero\n\n\
         [Service]\nExecStart={program} daemon{folder}\n{settings}Restart=on-failure\nRestartSec=30\nKillMode=mixed\n\n\
         [Install]\nWantedBy=default.target\n"
    )
}

fn desktop_entry(launch: &Launch) -> String {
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
    let command = launch
        .page_command()
        .iter()
        .map(quoted)
        .collect::<Vec<_>>()
        .join(" ");
    format!(
        "[Desktop Entry]\nType=Application\nName=Dropzone Zero\nComment=Find and file your downloads\n\
         Exec={command}\nIcon=folder-download\nTerminal=false\nCategories=Utility;\n"
    )
}
