//! What dz does when its index, its reader, its disk or a model fails it.

use std::{
    fs,
    io::{Read, Write},
    net::TcpListener,
    os::unix::fs::PermissionsExt,
    path::Path,
    process::Command,
    thread,
};

use serde_json::json;

use crate::{
    daemon::until,
    sandbox::{FILED_RECEIPT, Sandbox, needed, receipt},
};

fn holds(folder: &Path, bytes: &[u8]) -> bool {
    fs::read_dir(folder)
        .unwrap()
        .flatten()
        .any(|entry| match fs::read(entry.path()) {
            Ok(content) => content.windows(bytes.len()).any(|window| window == bytes),
            Err(_) => holds(&entry.path(), bytes),
        })
}

#[test]
fn the_daemon_finds_the_same_files_after_its_index_is_damaged_or_removed() {
    let sandbox = Sandbox::with_models();
    sandbox.write(
        "c.txt",
        "Knead flour, yeast and water, and bake the loaf in a hot oven.",
    );
    sandbox.write(
        "d.txt",
        "The telescope shows Jupiter's moons on a clear night.",
    );
    sandbox.write("e.txt", "Take the puppy to the vet for its rabies vaccine.");
    let (daemon, index) = (sandbox.daemon(&["--no-move"]), sandbox.path("home/index"));
    let best = |query: &str| {
        daemon.post("/search", json!({"query": query, "wait": "always"}))["hits"][0].clone()
    };
    let first_id = best("making bread")["id"].clone();
    let damages: [&dyn Fn(); 3] = [
        &|| fs::remove_dir_all(&index).unwrap(),
        &|| {
            fs::File::options()
                .write(true)
                .open(index.join("catalogue.sqlite"))
                .unwrap()
                .write_all(&[7; 4096])
                .unwrap()
        },
        &|| {
            let folders = fs::read_dir(&index)
                .unwrap()
                .flatten()
                .filter_map(|entry| fs::read_dir(entry.path()).ok());
            folders
                .flatten()
                .flatten()
                .for_each(|file| fs::write(file.path(), "").unwrap());
        },
    ];
    for damage in damages {
        damage();
        assert_eq!(daemon.hit("telescope")["path"], "d.txt");
        assert_eq!(
            [
                best("making bread")["path"].clone(),
                best("dog health")["path"].clone()
            ],
            ["c.txt", "e.txt"]
        );
    }
    let old = daemon.request(
        reqwest::Method::GET,
        &format!("/files/{}", first_id.as_str().unwrap()),
    );
    assert_eq!(
        old.send().unwrap().status(),
        404,
        "an old id names no other file"
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_disk_that_is_unmounted_is_missed_and_found_again() {
    let sandbox = Sandbox::quick();
    let run = |program: &str, arguments: &[&str]| {
        let is_root = rustix::process::geteuid().is_root();
        Command::new(if is_root { "env" } else { "sudo" })
            .args((!is_root).then_some("--non-interactive"))
            .arg(program)
            .args(arguments)
            .arg(sandbox.inbox())
            .output()
            .is_ok_and(|output| output.status.success())
    };
    let mount = || run("mount", &["-t", "tmpfs", "tmpfs"]);
    if !mount() {
        return crate::sandbox::skip("a tmpfs cannot be mounted");
    }
    let daemon = sandbox.daemon(&[]);
    assert!(run("umount", &["-l"]));
    assert!(
        daemon.wait_until(|state| state["mood"] == "dizzy")["message"]
            .as_str()
            .unwrap()
            .contains("not mounted")
    );
    assert!(mount());
    daemon.wait_until(|state| state["mood"] == "sleeping");
    sandbox.write("a.txt", receipt(0));
    sandbox.wait_for(FILED_RECEIPT);
    assert!(run("umount", &["-l"]));
}

#[cfg(target_os = "linux")]
#[test]
fn a_reader_that_is_killed_costs_a_file_its_text_only_until_the_next_command() {
    use rustix::process::{Pid, Signal, kill_process};
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.csv",
        format!("zebrafinch,amount\n{}", "row,12\n".repeat(3_000_000)),
    );
    let mut index = sandbox
        .command(&["index"])
        .stderr(std::process::Stdio::null())
        .spawn()
        .unwrap();
    let has_begun = |pid: &&str| {
        let io = fs::read_to_string(format!("/proc/{pid}/io")).unwrap_or_default();
        io.split_whitespace()
            .nth(1)
            .is_some_and(|read| read.len() > 6)
    };
    while index.try_wait().unwrap().is_none() {
        for task in fs::read_dir(format!("/proc/{}/task", index.id()))
            .into_iter()
            .flatten()
            .flatten()
        {
            let children = fs::read_to_string(task.path().join("children")).unwrap_or_default();
            for reader in children.split_whitespace().filter(has_begun) {
                let _ = kill_process(
                    Pid::from_raw(reader.parse().unwrap()).unwrap(),
                    Signal::KILL,
                );
            }
        }
    }
    assert_eq!(sandbox.find(&["zebrafinch"]), ["a.csv"]);
}

#[test]
fn a_scan_waits_for_ocr_and_is_then_filed_by_what_it_says() {
    let Some(networks) = needed("DZ_OCR_MODELS") else {
        return;
    };
    let sandbox = Sandbox::quick();
    let later = sandbox.path("networks");
    let sandbox = sandbox.set("DZ_OCR", "").set("DZ_OCR_MODELS", &later);
    let daemon = sandbox.daemon(&[]);
    sandbox.write(
        "scan0001.pdf",
        include_bytes!("../../../../demo/inbox/scan0001.pdf"),
    );
    daemon.wait_until(|state| state["message"].as_str().unwrap().contains("until a model"));
    assert_eq!(sandbox.planned("scan0001.pdf")["verdict"], "REVIEW");
    std::os::unix::fs::symlink(networks, later).unwrap();
    let state = daemon.wait_until(|state| state["lastRun"].is_object());
    assert!(
        state["recent"][0]["to"]
            .as_str()
            .unwrap()
            .starts_with("Finance/"),
        "{state}"
    );
}

/// An Ollama that has the default model, and too little memory for it.
fn ollama_that_cannot_load() -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let mut request = [0; 64];
            stream.read_exact(&mut request[..20]).unwrap();
            let (status, body) = match String::from_utf8_lossy(&request).split(' ').nth(1).unwrap()
            {
                "/api/version" => (200, json!({"version": "0.30.0"})),
                "/api/tags" => (
                    200,
                    json!({"models": [{"name": "gemma4:e4b", "digest": "d"}]}),
                ),
                "/api/show" => (200, json!({"capabilities": ["completion"]})),
                _ => (500, json!({"error": "model requires more system memory"})),
            };
            let length = body.to_string().len();
            write!(
                stream,
                "HTTP/1.1 {status} X\r\ncontent-length: {length}\r\nconnection: close\r\n\r\n{body}"
            )
            .unwrap();
            // Closing with the request unread would reset the connection.
            thread::spawn(move || std::io::copy(&mut stream, &mut std::io::sink()));
        }
    });
    address
}

#[test]
fn a_model_that_cannot_load_gives_way_with_one_note_unless_it_was_named() {
    let sandbox = Sandbox::new()
        .set("OLLAMA_HOST", ollama_that_cannot_load())
        .set("DZ_MODEL", "");
    (0..5).for_each(|number| drop(sandbox.write(format!("{number}.txt"), receipt(number))));
    let run = sandbox.dz(&["preview", "--json"]);
    assert_eq!(
        run.stderr.matches("more system memory").count(),
        1,
        "{}",
        run.stderr
    );
    assert_eq!(run.strings("items", "verdict"), ["ALLOW"; 5]);
    sandbox
        .set("DZ_MODEL", "gemma4:e4b")
        .dz(&["preview"])
        .assert(2, "cannot load");
}

#[test]
fn the_doctor_finds_a_damaged_page_of_the_journal() {
    let sandbox = Sandbox::new();
    (0..100).for_each(|number| drop(sandbox.write(format!("{number}.txt"), receipt(number))));
    sandbox.json(&["tidy", "--yes"]);
    let health = || {
        let checks = sandbox.dz(&["doctor", "--json"]).json()["checks"].clone();
        checks
            .as_array()
            .unwrap()
            .iter()
            .find(|check| check["name"] == "journal")
            .unwrap()["health"]
            .clone()
    };
    assert_eq!(health(), "ok");
    let path = sandbox.path("home/journal.sqlite");
    let mut journal = fs::read(&path).unwrap();
    let page = journal
        .chunks_mut(4096)
        .rfind(|page| page[0] == 13)
        .unwrap();
    page.fill(0);
    fs::write(path, journal).unwrap();
    assert_eq!(health(), "broken");
}

#[test]
fn the_words_of_a_deleted_or_ignored_file_leave_at_the_next_command() {
    // Only the catalogue holds the sentence, and only the keywords hold the stem in lower case.
    for command in [
        &["status"][..],
        &["tidy", "--yes"],
        &["undo", "--yes"],
        &["find", "juniper"],
        &["classify", "c.txt"],
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("sub/a.txt", "The PIN is QZXJKVWQ.");
        sandbox.write("sub/b.txt", "The PIN is QZXJKVWQ too.");
        sandbox.write("c.txt", receipt(0));
        sandbox.json(&["index"]);
        let home = sandbox.path("home");
        assert!(holds(&home, b"QZXJKVWQ"));
        let keywords = || {
            let folders = fs::read_dir(home.join("index"))
                .unwrap()
                .flatten()
                .filter(|entry| entry.path().is_dir());
            folders
                .map(|folder| fs::read_to_string(folder.path().join("meta.json")).unwrap())
                .collect::<String>()
        };
        fs::remove_file(sandbox.inbox().join("sub/a.txt")).unwrap();
        sandbox.write(".dropzoneignore", "b.txt");
        sandbox.dz(command).assert(0, "");
        assert!(!holds(&home, b"QZXJKVWQ"), "{command:?}");
        assert!(
            !keywords().contains("num_deleted_docs") && keywords().contains("\"max_doc\": 1"),
            "{command:?}: {}",
            keywords()
        );
    }
}

#[test]
fn the_journal_is_private_in_a_state_folder_that_is_not() {
    let sandbox = Sandbox::new();
    let journal = sandbox.path("home/journal.sqlite");
    fs::create_dir(sandbox.path("home")).unwrap();
    for _ in 0..2 {
        sandbox.json(&["status"]);
        assert_eq!(journal.metadata().unwrap().permissions().mode() & 0o077, 0);
        fs::set_permissions(&journal, fs::Permissions::from_mode(0o644)).unwrap();
    }
}

#[test]
fn a_folder_that_lies_too_deep_stops_nothing_else() {
    let sandbox = Sandbox::new();
    sandbox.write("a.txt", receipt(0));
    let nest = "for i in $(seq 500); do mkdir eeeeeeeee && cd -P eeeeeeeee || exit 0; done";
    Command::new("bash")
        .args(["-c", nest])
        .current_dir(sandbox.inbox())
        .output()
        .unwrap();
    assert_eq!(sandbox.find(&["juniper"]), ["a.txt"]);
    assert_eq!(sandbox.json(&["tidy", "--yes"])["moved"], 1);
}

#[test]
fn the_daemon_reads_a_new_file_while_another_download_keeps_growing() {
    let sandbox = Sandbox::quick();
    let _daemon = sandbox.daemon(&[]);
    let mut growing = fs::File::create(sandbox.inbox().join("big.iso")).unwrap();
    sandbox.write("a.txt", receipt(0));
    until(|| {
        growing.write_all(&[0; 1000]).unwrap();
        sandbox.has(FILED_RECEIPT).then_some(())
    });
    assert!(sandbox.has("big.iso"));
}
