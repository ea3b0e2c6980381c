//! Which history a folder has.

use std::{fs, process::Command};

use super::world::World;
use dz_types::Cause;

use crate::{Effort, Inbox, Undo, journal};

#[test]
fn a_renamed_folder_keeps_its_history_even_if_a_new_one_takes_its_place() {
    let mut world = World::with(&[("a.txt", "note a")]);
    world.tidy();
    let renamed = world.root.with_file_name("renamed");
    fs::rename(&world.root, &renamed).unwrap();
    world.write("b.txt", "note b");
    assert_eq!(world.undo().run, None);
    world.tidy().assert(1, &[]);

    world.root = renamed;
    world.undo().assert(1, &[]);
    assert!(world.path("a.txt").exists());
}

#[test]
fn a_copy_starts_a_history_of_its_own() {
    let original = World::with(&[("a.txt", "note a")]);
    original.tidy();
    let mut copy = World::at(original.root.parent().unwrap());
    copy.root.set_file_name("copy");
    assert!(
        Command::new("cp")
            .arg("-a")
            .args([&original.root, &copy.root])
            .status()
            .unwrap()
            .success()
    );
    let filed = original.tree();

    assert_eq!(copy.undo().run, None);
    copy.write("b.txt", "note b");
    copy.tidy().assert(1, &[]);
    copy.undo().assert(1, &[]);
    assert_eq!(original.tree(), filed);
    original.undo().assert(1, &[]);
    assert!(copy.path("Notes/a.txt").exists());
}

#[test]
fn a_look_at_a_backup_does_not_take_the_history_from_the_renamed_folder() {
    let mut world = World::with(&[("a.txt", "note a")]);
    world.tidy();
    let (backup, renamed) = (
        world.root.with_file_name("backup"),
        world.root.with_file_name("renamed"),
    );
    assert!(
        Command::new("cp")
            .arg("-a")
            .args([&world.root, &backup])
            .status()
            .unwrap()
            .success()
    );
    fs::rename(&world.root, &renamed).unwrap();
    for root in [backup.clone(), renamed.clone(), backup] {
        world.root = root;
        world.open();
    }
    world.root = renamed;
    world.undo().assert(1, &[]);
}

#[test]
fn a_missing_journal_is_reported_and_the_right_one_still_works() {
    let world = World::with(&[("a.txt", "note a")]);
    world.tidy();
    let mut elsewhere = World::at(world.root.parent().unwrap());
    elsewhere.home.set_file_name("other-home");
    assert!(
        matches!(elsewhere.open().undoer().undo(&Undo::default()), Err(error) if error.cause() == Cause::Refused && error.to_string().contains("DZ_HOME"))
    );
    elsewhere.write("b.txt", "note b");
    elsewhere.tidy().assert(1, &[]);
    world.undo().assert(1, &[]);
}

#[test]
fn runs_of_the_typescript_version_can_be_listed_and_undone() {
    let journal = include_str!("fixtures/typescript-journal.jsonl").to_owned() + "{\"run\":\"2026";
    let world = World::with(&[
        (".dropzone/journal.jsonl", &journal),
        ("Finance/Invoices/2026-10-01-bill.pdf", "bill"),
        ("Calendar/bill.ics", "reminder"),
        ("Notes/cut.txt", "cut"),
        ("mine.txt", "mine"),
    ]);
    let recent = world.open().history().recent(10, Effort::Always).unwrap();
    assert_eq!(
        recent
            .iter()
            .map(|filed| filed.from.to_str().unwrap())
            .collect::<Vec<_>>(),
        ["cut.txt", "bill.pdf"]
    );

    let report = world.undo();
    report.assert(2, &[]);
    assert_eq!(report.run.unwrap(), "20261020T094512123Z");
    assert_eq!(
        world
            .tree()
            .keys()
            .map(|path| path.to_str().unwrap())
            .collect::<Vec<_>>(),
        ["Notes", "bill.pdf", "cut.txt", "mine.txt"]
    );
    assert!(world.holds(b"reminder") && world.undo().run.is_none());
    assert_eq!(world.read(".dropzone/journal.jsonl").unwrap(), journal);
}

/// The fixture was dumped after a run of a plan that still has an approved file to move.
#[test]
fn a_journal_of_format_1_opens_whole() {
    let world = World::with(&[
        (".dropzone/id", "0123456789abcdef0123456789abcdef\n"),
        ("Notes/a.txt", "note a"),
        ("b.txt", "note b unsure"),
    ]);
    fs::create_dir(&world.home).unwrap();
    let db = rusqlite::Connection::open(world.home.join(journal::FILE)).unwrap();
    db.execute_batch(include_str!("fixtures/journal-1.sql"))
        .unwrap();
    assert_eq!(
        crate::Corrections::at(&world.home).all().unwrap()[0]
            .value
            .as_str(),
        "manual"
    );
    assert_eq!(
        world
            .open()
            .decisions()
            .all()
            .unwrap()
            .iter()
            .map(|decision| decision.rejected)
            .collect::<Vec<_>>(),
        [false, true]
    );
    assert_eq!(
        world.open().site.journal.residents().all().unwrap().len(),
        2
    );
    world.run().assert(1, &[]);
    world.undo().assert(1, &[]);
    world.undo().assert(1, &[]);
    assert_eq!(world.tree().len(), 2);

    db.pragma_update(None, "user_version", 99).unwrap();
    assert!(
        matches!(Inbox::open(&world.root, &world.home, super::world::Surroundings), Err(error) if error.to_string().contains("newer"))
    );
}

#[test]
fn an_imported_move_with_no_hash_is_checked_for_edits_all_the_same() {
    let line = |name| {
        format!(
            r#"{{"run":"1","at":"2020-01-01T00:00:00Z","op":"move","from":"{name}","to":"Notes/{name}","state":"done"}}"#
        )
    };
    let names = ["untouched.txt", "before.txt", "after.txt"];
    let world = World::with(&[(".dropzone/journal.jsonl", &names.map(line).join("\n"))]);
    let backdate = |name| {
        fs::File::open(world.path("Notes").join(name))
            .unwrap()
            .set_modified(std::time::UNIX_EPOCH)
            .unwrap()
    };
    names
        .iter()
        .for_each(|name| world.write(format!("Notes/{name}"), name));
    backdate("untouched.txt");
    backdate("after.txt");
    drop(world.open());
    world.write("Notes/after.txt", "edited after the import");
    backdate("after.txt");

    world
        .undo()
        .assert(1, &["may have been edited", "was edited"]);
    assert!(world.read("untouched.txt").is_some());
    let edited = Undo {
        edited: true,
        ..Undo::default()
    };
    world.open().undoer().undo(&edited).unwrap().assert(2, &[]);
}
