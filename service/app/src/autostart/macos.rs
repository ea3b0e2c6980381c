//! A LaunchAgent, and an application that opens the page.

use std::{path::Path, thread, time::Duration};

use anyhow::Result;
use quick_xml::escape::escape;

use super::{Entry, Launch, run};
use crate::terminal::shell_word;

pub(super) const BUNDLE: &str = "Dropzone Zero.app";
const LABEL: &str = "local.dropzone-zero.daemon";
const POLL: Duration = Duration::from_millis(250);
/// Longer than the 20 seconds that launchd gives a job to exit.
const EXIT_POLLS: usize = 100;

pub(super) fn entries() -> Option<Vec<Entry>> {
    let home = dirs::home_dir()?;
    let contents = home.join("Applications").join(BUNDLE).join("Contents");
    Some(vec![
        Entry {
            path: home.join(format!("Library/LaunchAgents/{LABEL}.plist")),
            text: agent,
            is_program: false,
        },
        Entry {
            path: contents.join("Info.plist"),
            text: bundle_information,
            is_program: false,
        },
        Entry {
            path: contents.join("MacOS/open-page"),
            text: script,
            is_program: true,
        },
    ])
}

pub(super) fn start(agent: &Path) -> Result<()> {
    stop();
    run(
        "launchctl",
        &["bootstrap", &domain(), &agent.to_string_lossy()],
    )
}

pub(super) fn stop() {
    let service = format!("{}/{LABEL}", domain());
    let _ = run("launchctl", &["bootout", &service]);
    // `bootout` does not wait, and `bootstrap` fails for as long as launchd knows the label.
    for _ in 0..EXIT_POLLS {
        if run("launchctl", &["print", &service]).is_err() {
            break;
        }
        thread::sleep(POLL);
    }
}

fn domain() -> String {
    format!("gui/{}", rustix::process::getuid().as_raw())
}

fn string(text: &str) -> String {
    format!("<string>{}</string>", escape(text))
}

fn dictionary<'a>(entries: impl IntoIterator<Item = (&'a str, String)>) -> String {
    let entries: String = entries
        .into_iter()
        .map(|(key, value)| format!("<key>{}</key>{value}\n", escape(key)))
        .collect();
    format!("<dict>\n{entries}</dict>")
}

fn property_list<'a>(entries: impl IntoIterator<Item = (&'a str, String)>) -> String {
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<plist version=\"1.0\">\n{}\n</plist>\n",
        dictionary(entries)
    )
}

fn agent(launch: &Launch) -> String {
    property_list([
        ("Label", string(LABEL)),
        (
            "ProgramArguments",
            format!(
                "<array>{}</array>",
                [&launch.program, "daemon", &launch.folder]
                    .map(string)
                    .concat()
            ),
        ),
        (
            "EnvironmentVariables",
            dictionary(
                launch
                    .variables
                    .iter()
                    .map(|(name, value)| (name.as_str(), string(value))),
            ),
        ),
        // Otherwise launchd throttles searches too. Indexing lowers its own priority.
        ("ProcessType", string("Interactive")),
        ("RunAtLoad", "<true/>".into()),
        (
            "KeepAlive",
            dictionary([("SuccessfulExit", "<false/>".into())]),
        ),
        ("ThrottleInterval", "<integer>30</integer>".into()),
    ])
}

fn bundle_information(_: &Launch) -> String {
    property_list([
        ("CFBundleName", string("Dropzone Zero")),
        ("CFBundleIdentifier", string("local.dropzone-zero.page")),
        ("CFBundleExecutable", string("open-page")),
        ("CFBundlePackageType", string("APPL")),
        ("LSUIElement", "<true/>".into()),
    ])
}

fn script(launch: &Launch) -> String {
    format!(
        "#!/bin/sh\nexec {}\n",
        launch
            .page_command()
            .iter()
            .map(|word| shell_word(word.as_ref()))
            .collect::<Vec<_>>()
            .join(" ")
    )
}
