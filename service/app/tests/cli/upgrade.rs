//! What an earlier dz stored opens whole.
//!
//! Each fixture is a folder and the dump of its journal, as the dz of that format left them after a
//! `tidy`, an undo of `scan2.txt`, a correction, and a new plan in which `tool.sh` was approved. One
//! file's old name is not UTF-8, which not every system allows.

use std::{
    ffi::OsStr,
    fs,
    os::unix::ffi::OsStrExt,
    path::{Path, PathBuf},
    process::Command,
};

use rusqlite::{Connection, types::Value};

use crate::sandbox::Sandbox;

const JOURNAL: &str = "home/journal.sqlite";

fn stored_by_format(format: u32) -> Sandbox {
    let fixture =
        Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/cli/fixtures/journal-{format}"));
    let sandbox = Sandbox::new();
    assert!(
        Command::new("cp")
            .arg("-R")
            .arg(fixture.join("."))
            .arg(sandbox.inbox())
            .status()
            .unwrap()
            .success()
    );
    fs::create_dir(sandbox.path("home")).unwrap();
    let dump = fs::read_to_string(fixture.with_extension("sql")).unwrap();
    Connection::open(sandbox.path(JOURNAL))
        .unwrap()
        .execute_batch(&dump)
        .unwrap();
    sandbox
}

/// The format, and every row of every table.
fn dump(sandbox: &Sandbox) -> (u32, Vec<Vec<Value>>) {
    let db = Connection::open(sandbox.path(JOURNAL)).unwrap();
    let rows = |sql: &str| -> Vec<Vec<Value>> {
        let mut query = db.prepare(sql).unwrap();
        let columns = 0..query.column_count();
        let rows = query.query_map([], |row| columns.clone().map(|at| row.get(at)).collect());
        rows.unwrap().map(Result::unwrap).collect()
    };
    let mut all = rows("SELECT name, sql FROM sqlite_schema WHERE type = 'table'");
    for table in all.clone() {
        let Value::Text(name) = &table[0] else {
            panic!("{table:?}")
        };
        all.extend(rows(&format!("SELECT * FROM {name}")));
    }
    (
        db.pragma_query_value(None, "user_version", |row| row.get(0))
            .unwrap(),
        all,
    )
}

#[test]
fn every_format_opens_whole_and_every_run_undoes() {
    for format in [1, 2] {
        let sandbox = stored_by_format(format);
        assert_eq!(
            sandbox.json(&["status"])["runs"].as_array().unwrap().len(),
            2
        );
        assert_eq!(
            sandbox
                .dz(&["corrections", "--json"])
                .strings("corrections", "kind"),
            ["warranty"]
        );
        sandbox.dz(&["run", "--yes"]).assert(0, "");
        assert!(
            !sandbox.has("tool.sh") && !sandbox.has("scan4.txt"),
            "the plan and its approval were kept"
        );

        for _ in 0..3 {
            sandbox.dz(&["undo", "--yes"]).assert(0, "");
        }
        let names = [
            &b"bill.txt"[..],
            b"caf\xe9.txt",
            b"scan1 (1).txt",
            b"scan1.txt",
            b"scan2.txt",
            b"scan4.txt",
            b"tool.sh",
        ];
        assert_eq!(
            sandbox.tree().into_keys().collect::<Vec<_>>(),
            names.map(|name| PathBuf::from(OsStr::from_bytes(name))),
            "format {format}"
        );
    }
}

/// A limit on the size of files stops dz at each write in turn: by a signal, or with that ignored, by an error.
#[test]
fn a_migration_that_is_killed_or_has_no_room_leaves_format_1_intact() {
    for trap in ["-", "''"] {
        let sandbox = stored_by_format(1);
        let (before, mut interrupted) = (dump(&sandbox), 0);
        for blocks in (64..).step_by(8) {
            let (dz, mut limited) = (sandbox.command(&[]), Command::new("sh"));
            limited
                .arg("-c")
                .arg(format!(
                    "trap {trap} XFSZ; ulimit -c 0; ulimit -f {blocks}; exec \"$0\" corrections"
                ))
                .arg(dz.get_program());
            limited.envs(
                dz.get_envs()
                    .filter_map(|(name, value)| Some((name, value?))),
            );
            let output = limited.output().unwrap();
            let after = dump(&sandbox);
            if after.0 == 2 {
                break;
            }
            assert!(
                !output.status.success() && after == before,
                "{blocks} blocks: {output:?}"
            );
            interrupted += 1;
        }
        assert!(interrupted > 3, "{interrupted}");
        assert_eq!(
            sandbox.json(&["status"])["runs"].as_array().unwrap().len(),
            2
        );
    }
}
