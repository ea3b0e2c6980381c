//! The whole output of the main commands. `INSTA_UPDATE=always` writes the snapshots again.

use regex::Regex;

use crate::sandbox::{Sandbox, receipt};

fn folder() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("scan0001.txt", receipt(0));
    sandbox.write("scan0001 (1).txt", receipt(0));
    sandbox.write("download.txt", "Copperline Ltd\nInvoice no. CP-1187\nDate: 2026-01-05\nTotal  €378.00\nPayment due 2096-02-04");
    sandbox.write("setup.sh", "#!/bin/sh\necho hello\n");
    sandbox
}

/// What a terminal shows for `commands`, less what differs from run to run.
fn transcript(sandbox: &Sandbox, commands: &[&str]) -> String {
    let run = |command: &&str| {
        let run = sandbox.dz(&command.split(' ').collect::<Vec<_>>());
        let notes: String = run
            .stderr
            .lines()
            .flat_map(|line| ["! ", line, "\n"])
            .collect();
        format!(
            "$ dz {command}\n{}{notes}exit {}\n\n",
            run.stdout, run.status
        )
    };
    let text: String = commands.iter().map(run).collect();
    let text = text.replace(
        sandbox.inbox().canonicalize().unwrap().to_str().unwrap(),
        "FOLDER",
    );
    [
        (r"\d{8}T\d{9}Z", "RUN"),
        (
            r"\d{4}-\d\d-\d\dT[\d:.]+Z|\d{4}-\d\d-\d\d \d\d:\d\d  ",
            "TIME  ",
        ),
        (r#"([Pp]lan"?:? ?"?)[0-9a-f]{8}\b"#, "${1}ID"),
    ]
    .iter()
    .fold(text, |text, (pattern, word)| {
        Regex::new(pattern)
            .unwrap()
            .replace_all(&text, *word)
            .into()
    })
}

#[test]
fn asking() {
    let shown = transcript(
        &folder(),
        &[
            "classify scan0001.txt download.txt",
            "classify --json download.txt",
            "explain download.txt",
            "index",
            "find copperline",
            "find zebra",
            "receipts --out -",
        ],
    );
    insta::assert_snapshot!(shown);
}

#[test]
fn filing() {
    let shown = transcript(
        &folder(),
        &[
            "preview",
            "approve --file setup.sh",
            "run --yes",
            "correct download.txt --kind warranty",
            "status",
            "recent",
            "undo --yes --file download.txt",
            "undo --yes",
        ],
    );
    insta::assert_snapshot!(shown);
}

#[test]
fn errors_read_the_same_in_the_terminal_and_in_json() {
    let sandbox = folder();
    sandbox.write(".dropzonerules.json", "{");
    let shown = transcript(
        &sandbox,
        &[
            "preview absent",
            "preview absent --json",
            "preview",
            "preview --json",
            "receipts --out setup.sh",
            "receipts --out setup.sh --json",
        ],
    );
    insta::assert_snapshot!(shown);
}
