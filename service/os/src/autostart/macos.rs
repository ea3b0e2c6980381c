//! LaunchAgents, and an application that opens the page.

use std::{path::Path, thread, time::Duration};

use anyhow::Result;
use plist::{Dictionary, Value};

use super::entry::{Entry, Launch, run};

pub(super) const BUNDLE: &str = "Dropzone Zero.app";
const LABEL: &str = "local.dropzone-zero.daemon";
const COMPANION: &str = "local.dropzone-zero.zee";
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
        Entry {
            path: home.join(format!("Library/LaunchAgents/{COMPANION}.plist")),
            text: companion_agent,
            is_program: false,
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

fn dictionary<'a>(entries: impl IntoIterator<Item = (&'a str, Value)>) -> Value {
    Dictionary::from_iter(entries).into()
}

fn property_list<'a>(entries: impl IntoIterator<Item = (&'a str, Value)>) -> String {
    let mut xml = Vec::new();
    dictionary(entries)
        .to_writer_xml(&mut xml)
        .expect("memory takes every value");
    String::from_utf8_lossy(&xml).into_owned() + "\n"
}

fn agent(launch: &Launch) -> String {
    let arguments = [&launch.program, "daemon"]
        .into_iter()
        .chain(launch.folder.as_deref());
    let arguments: Vec<_> = arguments.map(Value::from).collect();
    let variables = launch
        .variables
        .iter()
        .map(|(name, value)| (name.as_str(), value.as_str().into()));
    property_list([
        ("Label", LABEL.into()),
        ("ProgramArguments", arguments.into()),
        ("EnvironmentVariables", dictionary(variables)),
        // Otherwise launchd throttles searches too. Indexing lowers its own priority.
        ("ProcessType", "Interactive".into()),
        ("RunAtLoad", true.into()),
        ("KeepAlive", dictionary([("SuccessfulExit", false.into())])),
        ("ThrottleInterval", 30.into()),
    ])
}

/// It is disabled where `zee` is not installed.
fn companion_agent(launch: &Launch) -> String {
    let arguments = launch
        .companion_command()
        .into_iter()
        .flatten()
        .map(Value::from);
    property_list([
        ("Label", COMPANION.into()),
        ("ProgramArguments", Vec::from_iter(arguments).into()),
        ("Disabled", launch.companion.is_none().into()),
        ("RunAtLoad", true.into()),
    ])
}

fn bundle_information(_: &Launch) -> String {
    property_list([
        ("CFBundleName", "Dropzone Zero".into()),
        ("CFBundleIdentifier", "local.dropzone-zero.page".into()),
        ("CFBundleExecutable", "open-page".into()),
        ("CFBundlePackageType", "APPL".into()),
        ("LSUIElement", true.into()),
        // A script has no architecture, and macOS would otherwise ask for Rosetta.
        (
            "LSArchitecturePriority",
            Value::Array(vec!["arm64".into(), "x86_64".into()]),
        ),
        ("LSRequiresNativeExecution", true.into()),
    ])
}

fn script(launch: &Launch) -> String {
    let command = shlex::try_join(launch.page_command().iter().map(String::as_str));
    format!(
        "#!/bin/sh\nexec {}\n",
        command.expect("a launch has no control character")
    )
}
