use std::{
    ffi::OsStr,
    fs,
    os::unix::{
        ffi::OsStrExt,
        fs::{PermissionsExt, symlink},
    },
};

use super::world::World;
use dz_types::Cause;

use crate::{Origin, Undo};

#[test]
fn undo_gives_back_exactly_what_was_there() {
    let world = World::with(&[
        ("gro\u{308}ssen.pdf", "invoice a due"),
        ("b.txt", "note b"),
        ("b (1).txt", "note b"),
        ("Finance/mine.txt", "x"),
    ]);
    fs::create_dir(world.path("Notes")).unwrap();
    // Apple's file systems refuse such a name.
    world.write(
        if cfg!(target_os = "linux") {
            OsStr::from_bytes(b"caf\xe9.txt")
        } else {
            "cafe.txt".as_ref()
        },
        "document",
    );
    let before = world.tree();
    world.tidy().assert(4, &[]);
    world.undo().assert(4, &[]);
    assert_eq!(world.tree(), before);
    assert_eq!(world.undo().run, None);
    // The plan is used up; it does not file again what was put back.
    world.run().assert(0, &[]);
}

#[test]
fn what_changed_after_the_preview_is_left_alone() {
    let world = World::with(&[
        ("a.txt", "note a"),
        ("b.txt", "note b"),
        ("c.txt", "note c"),
        ("d.txt", "note d"),
        ("e.txt", "note e"),
        ("f.txt", "note f"),
    ]);
    world.preview();
    world.write("Notes/a.txt", "theirs");
    world.write("b.txt", "note B");
    fs::rename(world.path("c.txt"), world.path("real")).unwrap();
    symlink("real", world.path("c.txt")).unwrap();
    fs::set_permissions(world.path("d.txt"), fs::Permissions::from_mode(0o755)).unwrap();
    fs::remove_file(world.path("e.txt")).unwrap();
    world.write("new.txt", "note new");
    world.run().assert(
        1,
        &[
            "is taken",
            "changed",
            "symbolic link",
            "program",
            "no longer there",
        ],
    );
    assert_eq!(world.read("Notes/a.txt").unwrap(), "theirs");
}

#[test]
fn an_approval_holds_only_for_that_content_and_that_target() {
    let world = World::with(&[
        ("a.txt", "note a unsure"),
        ("b.txt", "image b unsure"),
        ("c.txt", "note c unsure"),
    ]);
    let mut plan = world.preview();
    world.open().plans().approve(&mut plan, None).unwrap();
    world.write("a.txt", "note a unsure, edited");
    world.write(".dropzonerules.json", r#"{"image": {"folder": "Art"}}"#);
    assert_eq!(world.tidy().moves, [("c.txt".into(), "Notes/c.txt".into())]);
    world.undo().assert(1, &[]);
    world.tidy().assert(0, &[]);
}

#[test]
fn an_altered_plan_is_refused_and_a_watchers_plan_replaces_none() {
    let world = World::with(&[("a.txt", "note a")]);
    let (users, watchers) = (world.preview(), world.preview_as(Origin::Watcher));
    assert_eq!(world.open().plans().latest().unwrap(), Some(users));

    let db = rusqlite::Connection::open(world.home.join(crate::journal::FILE)).unwrap();
    db.execute(
        "UPDATE plans SET body = replace(body, 'Notes', 'Other')",
        [],
    )
    .unwrap();
    assert!(matches!(
        world.open().runner().run(&watchers.id, |_| true),
        Err(error) if error.cause() == Cause::Plan
    ));
    assert!(world.path("a.txt").exists());
}

#[test]
fn an_undo_that_partly_failed_can_be_tried_again() {
    let world = World::with(&[
        ("a.txt", "note a"),
        ("b.png", "image b"),
        ("c.txt", "document c"),
        ("d.txt", "other d"),
    ]);
    world.tidy();
    world.write("a.txt", "newer");
    let away = world.root.with_file_name("away");
    fs::rename(world.path("Images"), &away).unwrap();
    world.write("Documents/c.txt", "edited");
    fs::rename(world.path("Other/d.txt"), world.path("d.txt")).unwrap();
    world
        .undo()
        .assert(0, &["no longer there", "is taken", "edited"]);
    assert_eq!(world.read("a.txt").unwrap(), "newer");

    fs::remove_file(world.path("a.txt")).unwrap();
    fs::rename(away, world.path("Images")).unwrap();
    world
        .open()
        .undoer()
        .undo(&Undo {
            edited: true,
            ..Undo::default()
        })
        .unwrap()
        .assert(3, &[]);
    assert_eq!(world.tree().len(), 4);
}

#[test]
fn single_files_go_back_from_any_run_and_count_as_rejected() {
    let world = World::with(&[
        ("1.txt", "note a"),
        ("2.txt", "note b"),
        ("3.txt", "note c"),
        ("4.txt", "note d"),
    ]);
    let first = world.tidy().run;
    world.write("5.txt", "note e");
    world.tidy();
    for name in [
        "1.txt",
        "B.TXT",
        world.path("Notes/c.txt").to_str().unwrap(),
    ] {
        world.undo_file(name).assert(1, &[]);
    }
    world
        .undo_file("1.txt")
        .assert(0, &["no file that dz moved"]);
    world
        .open()
        .undoer()
        .undo(&Undo {
            run: first,
            ..Undo::default()
        })
        .unwrap()
        .assert(1, &[]);
    assert!(world.path("Notes/e.txt").exists());

    let db = rusqlite::Connection::open(world.home.join(crate::journal::FILE)).unwrap();
    assert_eq!(
        db.query_row("SELECT count(rejected_at) FROM moves", [], |row| row.get(0)),
        Ok(3)
    );
}

#[test]
fn a_follow_up_is_a_valid_calendar_whatever_the_vendor_is_called() {
    let world = World::with(&[("a.pdf", "invoice gas due"), ("b.txt", "note b")]);
    let report = world.tidy();
    assert_eq!(
        report.follow_ups,
        [std::path::Path::new(
            "Calendar/Follow-ups/2999-01-31-gas.ics"
        )]
    );

    let text = world.read(&report.follow_ups[0]).unwrap();
    assert!(
        text.split_inclusive('\n')
            .all(|line| line.ends_with("\r\n") && line.len() <= 77)
    );
    let calendar = ical::IcalParser::new(text.as_bytes())
        .next()
        .unwrap()
        .unwrap();
    let value = |properties: &[ical::property::Property], name: &str| {
        properties
            .iter()
            .find(|it| it.name == name)
            .unwrap()
            .value
            .clone()
            .unwrap()
    };
    let [event] = &calendar.events[..] else {
        panic!("{text}")
    };
    assert_eq!(value(&event.properties, "DTSTART"), "29990131");
    assert_eq!(
        value(&event.properties, "SUMMARY"),
        "Payment due: Café\\; Crème\\, \"Ltd\"  END:VEVENT"
    );
    assert_eq!(value(&event.alarms[0].properties, "TRIGGER"), "-P1D");

    world.undo_file("a.pdf").assert(1, &[]);
    assert!(!world.path("Calendar").exists());
}

#[test]
fn an_export_never_overwrites() {
    let world = World::with(&[("Finance/a.csv", "mine")]);
    assert_eq!(
        world
            .open()
            .export("Finance/a.csv".as_ref(), b"new")
            .unwrap(),
        std::path::Path::new("Finance/a-2.csv")
    );
    assert_eq!(world.read("Finance/a.csv").unwrap(), "mine");
}
