//! Filing into a tree of the user's own.

use std::{fs, process::Command};

use serde_json::{Value, json};

use crate::sandbox::{Run, Sandbox, listing, receipt};

pub(crate) fn power_bill(year: u32, month: u32) -> String {
    format!(
        "Volta Energy Ltd\nInvoice\nInvoice no. VE-{year}{month:02}\nInvoice date: {year}-{month:02}-03\n\
         Electricity, meter 4471  {month}10 kWh\nStanding charge  £9.00\nTotal due  £6{month}.20"
    )
}

fn dentist_bill(month: u32) -> String {
    format!(
        "Pearl Dental Clinic Ltd\nInvoice\nInvoice no. 7{month}31\nInvoice date: 2025-{month:02}-14\n\
         Check-up and cleaning of teeth\nX-ray  £20.00\nTotal due  £8{month}.00"
    )
}

impl Sandbox {
    /// Makes a tree of bills beside the inbox, and gives its path.
    pub(crate) fn documents(&self) -> String {
        for month in 1..=4 {
            self.write(
                format!("../Documents/Home/Power/2025/volta_2025{month:02}03.txt"),
                power_bill(2025, month),
            );
            self.write(
                format!("../Documents/Health/2025-{month:02}-14 Pearl.txt"),
                dentist_bill(month),
            );
        }
        self.path("Documents")
            .canonicalize()
            .unwrap()
            .to_str()
            .unwrap()
            .into()
    }

    fn plan_into(&self, tree: &str, name: &str) -> Value {
        let plan = self.json(&["preview", "--into", tree]);
        let mut items = plan["items"].as_array().unwrap().iter();
        items.find(|item| item["name"] == name).unwrap().clone()
    }
}

#[test]
fn a_bill_joins_its_kind_under_their_name_and_undo_restores_both_trees() {
    let sandbox = Sandbox::new();
    let tree = sandbox.documents();
    sandbox.write("download.txt", power_bill(2026, 1));
    sandbox.write("download (1).txt", power_bill(2025, 2));
    sandbox.write("scan.txt", dentist_bill(7));
    sandbox.write("film.mp4", "no film");
    let before = (sandbox.tree(), listing(tree.as_ref()));

    let item = sandbox.plan_into(&tree, "download.txt");
    assert_eq!(
        json!([
            item["into"],
            item["target"],
            item["verdict"],
            item["reason"],
            item["alternatives"]
        ]),
        json!([
            tree,
            "Home/Power/2026/volta_20260103.txt",
            "ALLOW",
            "like 4 files in Home/Power",
            ["Health"]
        ])
    );
    assert_eq!(
        sandbox.plan_into(&tree, "download (1).txt")["action"],
        "quarantine"
    );
    let stranger = sandbox.plan_into(&tree, "film.mp4");
    assert_eq!(
        json!([stranger["into"], stranger["target"]]),
        json!([null, "Videos/film.mp4"])
    );

    sandbox
        .dz(&["run", "--yes", "--skip", "film.mp4"])
        .assert(0, "");
    assert!(sandbox.has("../Documents/Health/2025-07-14 Pearl.txt") && sandbox.has("film.mp4"));
    sandbox
        .dz(&["correct", "scan.txt", "--kind", "receipt"])
        .assert(0, "stays where it is");
    sandbox.dz(&["undo", "--yes"]).assert(0, "");
    assert_eq!((sandbox.tree(), listing(tree.as_ref())), before);
}

#[test]
fn an_empty_folder_is_chosen_by_what_its_name_means() {
    let sandbox = Sandbox::with_models().set("DZ_OCR", "off");
    let tree = sandbox.documents();
    for folder in ["Recipes", "Car", "School"] {
        fs::create_dir(sandbox.path("Documents").join(folder)).unwrap();
    }
    sandbox.write("a.txt", "Pancakes\n\nWhisk two eggs with the flour and the milk. Fry in butter until golden. Serves four.");
    let target = sandbox.plan_into(&tree, "a.txt")["target"].clone();
    assert!(target.as_str().unwrap().starts_with("Recipes/"), "{target}");
    let trial = sandbox.json(&["eval", "--tree", &tree]);
    assert_eq!(
        json!([trial["files"], trial["right"], trial["namedRight"]]),
        json!([8, 8, 8])
    );
}

#[test]
fn nothing_is_learnt_from_a_repository_an_ignored_folder_or_the_inbox_itself() {
    let sandbox = Sandbox::new();
    let tree = sandbox.documents();
    let inbox = format!("{tree}/Scans");
    for (number, folder) in [
        "code/fixtures",
        "Private",
        "Scans/Finance",
        "Tool.app/Samples",
    ]
    .iter()
    .enumerate()
    {
        sandbox.write(format!("{tree}/{folder}/a.txt"), receipt(number));
    }
    fs::create_dir(format!("{tree}/code/.git")).unwrap();
    sandbox.write(format!("{tree}/.dropzoneignore"), "Private/");
    sandbox.write(format!("{inbox}/till.txt"), receipt(9));
    sandbox.write(format!("{inbox}/bill.txt"), power_bill(2025, 9));
    let plan = sandbox
        .json(&["preview", &inbox, "--into", &tree])
        .to_string();
    assert!(
        ["code/", "Private", "Scans/Finance", "Tool.app"]
            .iter()
            .all(|it| !plan.contains(it)),
        "{plan}"
    );
    sandbox
        .dz(&["tidy", "--yes", &inbox, "--into", &tree])
        .assert(0, "");
    assert!(sandbox.has("../Documents/Home/Power/2025/volta_20250903.txt"));
    assert_eq!(
        sandbox.json(&["tidy", "--yes", &inbox, "--into", &tree])["moved"],
        0
    );
    sandbox
        .dz(&["preview", "--into", &format!("{tree}/code/fixtures")])
        .assert(2, "repository");
}

#[test]
fn an_edit_and_a_move_by_hand_teach_the_next_plan() {
    let sandbox = Sandbox::new();
    let tree = sandbox.documents();
    sandbox.write("a.txt", power_bill(2025, 5));
    sandbox.plan_into(&tree, "a.txt");
    sandbox
        .dz(&["approve", "--file", "a.txt", "--to", "../a.txt"])
        .assert(2, "outside");
    sandbox
        .dz(&[
            "approve",
            "--file",
            "a.txt",
            "--to",
            "Office/2025/Power 2025-05.txt",
        ])
        .assert(0, "");
    sandbox.write("b.txt", power_bill(2025, 6));
    assert_eq!(
        sandbox.plan_into(&tree, "b.txt")["target"],
        "Office/2025/Power 2025-06.txt"
    );

    // With no tree too.
    sandbox.write("till.txt", receipt(1));
    sandbox.dz(&["tidy", "--yes"]).assert(0, "");
    fs::create_dir(sandbox.inbox().join("Food")).unwrap();
    let filed = sandbox.inbox().join(crate::sandbox::FILED_RECEIPT);
    fs::rename(filed, sandbox.inbox().join("Food/juniper_20261011.txt")).unwrap();
    sandbox.write("till.txt", receipt(2).replace("10-11", "10-18"));
    assert_eq!(
        sandbox.planned("till.txt")["target"],
        "Food/juniper_20261018.txt"
    );
}

#[test]
fn a_tree_that_is_missing_emptied_or_read_only_costs_a_line_and_no_file() {
    let sandbox = Sandbox::new().unprivileged();
    let tree = sandbox.documents();
    sandbox.write("a.txt", power_bill(2025, 5));
    let before = sandbox.tree();
    sandbox.chmod("../Documents/Home/Power/2025", 0o555);
    sandbox
        .dz(&["tidy", "--yes", "--into", &tree])
        .assert(1, "Permission denied");
    sandbox.chmod("../Documents/Home/Power/2025", 0o755);
    fs::rename(&tree, sandbox.path("unplugged")).unwrap();
    sandbox
        .dz(&["tidy", "--yes", "--into", &tree])
        .assert(2, "cannot be reached");
    fs::create_dir(&tree).unwrap();
    sandbox
        .dz(&["tidy", "--yes", "--into", &tree])
        .assert(2, "may not be mounted");
    assert_eq!(sandbox.tree(), before);
}

#[test]
fn no_file_in_the_folder_sends_anything_outside_it() {
    let sandbox = Sandbox::new();
    let tree = sandbox.documents();
    let config = format!(
        "[[folder]]\npath = {:?}\ninto = {tree:?}\n",
        sandbox.inbox()
    );
    sandbox.write("config.toml", &config);
    sandbox.write("a.txt", power_bill(2025, 5));
    assert_eq!(sandbox.planned("a.txt")["into"], Value::Null);

    let sandbox = sandbox.set("DZ_HOME", "state");
    sandbox.write(
        ".dropzonerules.json",
        r#"{"other": {"folder": "state", "matches": "*.toml"}}"#,
    );
    assert_eq!(sandbox.planned("config.toml")["verdict"], "BLOCK");
    sandbox
        .set("DZ_HOME", ".")
        .dz(&["preview"])
        .assert(2, "lies in a watched folder");
}

/// Runs dz with a terminal as its input, in which the `answers` are typed.
fn typing(sandbox: &Sandbox, arguments: &[&str], answers: &str) -> Run {
    const TYPIST: &str = "import os, sys
keyboard, terminal = os.openpty()
os.set_inheritable(keyboard, True)
os.write(keyboard, sys.argv[1].encode())
os.dup2(terminal, 0)
os.execv(sys.argv[2], sys.argv[2:])";
    let dz = sandbox.command(arguments);
    Command::new("python3")
        .args(["-c", TYPIST, answers])
        .arg(dz.get_program())
        .args(dz.get_args())
        .envs(dz.get_envs().map(|(name, value)| (name, value.unwrap())))
        .output()
        .unwrap()
        .into()
}

#[test]
fn in_tidy_the_user_picks_a_folder_types_a_name_and_skips() {
    let sandbox = Sandbox::new();
    let tree = sandbox.documents();
    for (name, month) in [("a.txt", 5), ("b.txt", 6), ("c.txt", 7)] {
        sandbox.write(name, power_bill(2025, month));
    }
    let answers = "e\na.txt\n1\ne\nb.txt\ne\nJune.exe\ne\nJune Bill.txt\ne\nc.txt\nn\ny\n";
    typing(&sandbox, &["tidy", "--into", &tree], answers).assert(0, "change its file type");
    for file in [
        "../Documents/Health/volta_20250503.txt",
        "../Documents/Home/Power/2025/June Bill.txt",
        "c.txt",
    ] {
        assert!(sandbox.has(file), "{file}");
    }
}
