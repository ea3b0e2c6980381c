//! Sets, files in use, and names that must not change.

use std::{fs, path::Path, time::SystemTime};

use rustix::io::Errno;

use super::world::{World, run};
use crate::{Undo, probe::Step};

fn age(world: &World, name: &str) {
    let file = fs::File::open(world.path(name)).unwrap();
    file.set_modified(SystemTime::UNIX_EPOCH).unwrap();
}

#[test]
fn what_is_in_use_stays_and_says_why() {
    for (name, beside, reason) in [
        ("film.mp4", "film.mp4.aria2", "not finished"),
        ("film.mp4", "film.mp4.crswap", "not finished"),
        ("big.iso", ".big.iso.Xa81bQ", "not finished"),
        ("IMG_1.jpg", "IMG_1.mov.crdownload", "still arriving"),
        ("a.part1.rar", "a.part2.rar.!qB", "still arriving"),
        ("x.sha256", "x.zip.download/x.zip", "still arriving"),
        (
            "db.sqlite",
            "db.sqlite-wal.0123abcd.partial",
            "still arriving",
        ),
        (
            "Quarterly report.docx",
            "~$arterly report.docx",
            "open in another",
        ),
        ("Budget.xlsx", "~$Budget.xlsx", "open in another"),
        ("sheet.ods", ".~lock.sheet.ods#", "open in another"),
        ("todo.md", ".todo.md.swp", "open in another"),
        ("being written.log", "other.txt", "open for writing"),
        ("photo.jpg", "photo.jpg.ignored", "not in this plan"),
    ] {
        let world = World::with(&[(name, "note a"), (beside, "note b")]);
        let plan = world.preview();
        assert_eq!(plan.says(name), "BLOCK stays", "beside {beside}");
        assert!(plan.item(name).reason.contains(reason), "{plan:?}");
        world.run();
        assert!(world.path(name).exists());
    }
}

#[test]
fn a_part_or_a_lock_that_comes_after_the_preview_holds_its_file_back() {
    let world = World::with(&[("a.sqlite", "other a"), ("b.docx", "document b")]);
    world.preview();
    world.write("a.sqlite-wal", "log");
    world.write(".~lock.b.docx#", "lock");
    world
        .run()
        .assert(0, &["belongs with a.sqlite-wal", "open in another"]);
}

#[test]
fn a_download_that_stopped_long_ago_can_be_approved_into_quarantine() {
    let old = ["a.pdf.crdownload", "film.mp4", "film.mp4.aria2", "~$b.docx"];
    let world = World::with(&[("a.pdf", "note a"), ("b.docx", "note b")]);
    for name in old {
        world.write(name, &format!("temp {name}"));
        age(&world, name);
    }
    let mut plan = world.preview();
    for name in old {
        assert_eq!(
            plan.says(name),
            format!("REVIEW .dropzone/quarantine/{name}")
        );
    }
    world.open().plans().approve(&mut plan, None).unwrap();
    world.run().assert(6, &[]);
    world.undo().assert(6, &[]);
}

#[test]
fn a_set_whose_names_are_taken_gets_a_folder_of_its_own() {
    let sum = format!("{}  ./tool.zip\n", "0".repeat(64));
    let world = World::with(&[
        ("IMG_1.HEIC", "image cat"),
        ("IMG_1.MOV", "other film"),
        ("Images/IMG_1.MOV", "x"),
        ("db.sqlite", "other db"),
        ("db.sqlite-wal", ""),
        ("tool.zip", "other tool"),
        ("SHA256SUMS", &sum),
    ]);
    let plan = world.preview();
    assert_eq!(plan.says("IMG_1.HEIC"), "ALLOW Images/IMG_1/IMG_1.HEIC");
    assert_eq!(plan.says("db.sqlite-wal"), "ALLOW Other/db.sqlite-wal");
    assert_eq!(plan.says("SHA256SUMS"), "ALLOW Archives/SHA256SUMS");
    world.run().assert(6, &[]);
}

#[test]
fn a_part_that_comes_late_joins_its_set_and_leaves_with_it() {
    let world = World::with(&[("Film.mkv", "other film"), ("db.sqlite", "other db")]);
    let first = world.tidy().run;
    world.write("Film.en.srt", "note words");
    assert_eq!(
        world.tidy().moves,
        [("Film.en.srt".into(), "Videos/Film.en.srt".into())]
    );
    // The file system's clock is coarser than the journal's.
    std::thread::sleep(std::time::Duration::from_millis(20));
    world.write("Other/db.sqlite-wal", "rows");
    let undo = Undo {
        run: first,
        ..Undo::default()
    };
    world.open().undoer().undo(&undo).unwrap().assert(4, &[]);
    assert!(world.tree().keys().all(|path| path.iter().count() == 1));
}

#[test]
fn a_set_is_put_together_again_when_one_rename_fails() {
    let world = World::with(&[
        ("a.7z.001", "other a"),
        ("a.7z.002", "other b"),
        ("a.7z.003", "other c"),
    ]);
    let second_rename_fails = || {
        let renames = std::cell::Cell::new(0);
        let hook = move |step| {
            renames.set(renames.get() + usize::from(step == Step::Rename));
            if step == Step::Rename && renames.get() == 2 {
                Err(Errno::ACCESS.into())
            } else {
                Ok(())
            }
        };
        world.open_with(hook).unwrap()
    };
    let loose = world.tree();
    world.preview();
    run(&second_rename_fails())
        .unwrap()
        .assert(0, &["belongs with", "denied", "belongs with"]);
    assert_eq!(world.tree(), loose);

    world.tidy().assert(3, &[]);
    let filed = world.tree();
    second_rename_fails()
        .undoer()
        .undo(&Undo::default())
        .unwrap()
        .assert(0, &["belongs with", "denied", "belongs with"]);
    assert_eq!(world.tree(), filed);
    world.undo().assert(3, &[]);
}

#[test]
fn a_set_that_a_crash_parted_is_finished_even_if_its_run_is_given_up() {
    let world = World::with(&[
        ("a.r00", "other a"),
        ("a.rar", "other b"),
        ("b.txt", "note b"),
    ]);
    world.preview();
    let renames = std::cell::Cell::new(0);
    let crash = move |step| {
        renames.set(renames.get() + usize::from(step == Step::Rename));
        if renames.get() >= 2 {
            Err(Errno::IO.into())
        } else {
            Ok(())
        }
    };
    assert!(run(&world.open_with(crash).unwrap()).is_err());
    let inbox = world.open();
    inbox
        .runner()
        .run(&inbox.plans().latest().unwrap().unwrap().id, |_| false)
        .unwrap();
    assert!(
        ["Archives/a.r00", "Archives/a.rar", "b.txt"]
            .iter()
            .all(|name| world.path(name).exists())
    );
}

#[test]
fn what_no_model_can_name_keeps_its_exact_name_on_a_shelf_of_its_own() {
    let files = [
        ("backup-2026-02-01.zip", "other backup", "Archives"),
        ("VID_20260330 (1).mp4", "other vid", "Videos"),
        ("01 Song: Live.FLAC", "other song", "Audio"),
        ("Setup_x64 v2.msi", "installer setup", "Installers"),
        ("Model Final.blend", "other model", "Other"),
    ];
    let world = World::with(&files.map(|(name, content, _)| (name, content)));
    let plan = world.preview();
    for (name, _, folder) in files {
        assert_eq!(
            plan.item(name).target,
            Some(dz_types::Place::from(folder).join(name))
        );
    }
    world.write(
        ".dropzonerules.json",
        r#"{"other": {"folder": "Misc", "name": "{title}"}}"#,
    );
    assert_eq!(
        world.preview().says("backup-2026-02-01.zip"),
        "ALLOW Misc/backup.zip"
    );
    world.write(".dropzonerules.json", r#"{"other": {"leave": true}}"#);
    assert_eq!(world.preview().says("01 Song: Live.FLAC"), "ALLOW stays");
}

#[test]
fn a_duplicates_keeper_must_last() {
    let world = World::with(&[
        ("a.txt", "note a"),
        ("unpacked/a.txt.tmp", "note a"),
        ("b.txt", "note b"),
        ("Documents/project/b.txt", "note b"),
        ("c.txt", "note c"),
        ("Documents/c.txt", "note c"),
        ("d.tmp", "note d"),
        ("d.bak", "note d"),
    ]);
    let plan = world.preview();
    assert_eq!(plan.says("a.txt"), "ALLOW Notes/a.txt");
    assert_eq!(plan.says("c.txt"), "ALLOW .dropzone/quarantine/c.txt");
    assert!(
        ["b.txt", "d.tmp", "d.bak"]
            .iter()
            .all(|name| plan.item(name).is_held())
    );
}

#[test]
fn emptying_the_quarantine_keeps_what_may_be_the_only_copy() {
    let world = World::with(&[
        ("a.txt", "note a"),
        ("a (1).txt", "note a"),
        ("b.txt", "note b"),
        ("b (1).txt", "note b"),
    ]);
    world.tidy().assert(4, &[]);
    world.write(".dropzone/quarantine/stranger.txt", "note c");
    fs::remove_file(world.path("Notes/b.txt")).unwrap();
    let inbox = world.open();
    let emptied = inbox
        .quarantine()
        .empty(|_| true, |path| fs::remove_file(path))
        .unwrap();
    assert_eq!(emptied.trashed, [Path::new("a (1).txt")]);
    assert_eq!(emptied.kept.len(), 2);
    assert_eq!(inbox.history().runs().unwrap()[0].trashed, 1);

    world.write("b (1).txt", "newer");
    for name in ["b (1).txt", "stranger.txt"] {
        inbox
            .quarantine()
            .restore(name.as_ref())
            .unwrap()
            .assert(1, &[]);
    }
    assert_eq!(world.read("b (1)-2.txt").unwrap(), "note b");
    assert!(inbox.quarantine().places().unwrap().is_empty());
}
