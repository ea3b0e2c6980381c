//! Which file an undo takes, after the user has renamed, edited or deleted some.

use std::fs;

use super::world::World;
use crate::{Corrections, Effort, Proposal, Report, Rules, Undo};

fn undo_move(world: &World, id: i64, edited: bool) -> Report {
    let undo = Undo {
        move_id: Some(id),
        edited,
        ..Undo::default()
    };
    world.open().undoer().undo(&undo).unwrap()
}

fn move_ids(world: &World) -> Vec<i64> {
    let recent = world
        .open()
        .history()
        .recent(usize::MAX, Effort::Once)
        .unwrap();
    recent.iter().rev().map(|filed| filed.id).collect()
}

pub(super) fn correct(world: &World, path: &str, kind: &str) -> Report {
    let saved = Corrections::at(&world.home).save(
        dz_types::Hash::of("content"),
        path.as_ref(),
        &[(crate::Aspect::Kind, kind.into(), String::new())],
    );
    let amendments = saved.unwrap().1;
    let proposal = Proposal {
        category: kind.into(),
        confidence: 1.0,
        ..Proposal::default()
    };
    let inbox = world.open();
    let leader = inbox.scanner().leader_of(path.as_ref()).unwrap();
    let plan = inbox
        .planner()
        .plan_refiling(
            &leader,
            crate::Refiling {
                proposal: &proposal,
                before: &proposal,
                amendments,
            },
            (&Rules::default(), None),
        )
        .unwrap()
        .unwrap();
    inbox.runner().run(&plan.id, |_| true).unwrap()
}

#[test]
fn undo_follows_a_renamed_file_a_renamed_folder_and_a_restored_one() {
    let world = World::with(&[
        ("a.txt", "note a"),
        ("b.png", "image b"),
        ("c.txt", "document c"),
    ]);
    world.tidy();
    fs::rename(world.path("Notes/a.txt"), world.path("Notes/mine.txt")).unwrap();
    fs::rename(world.path("Images"), world.path("Art")).unwrap();
    std::thread::sleep(std::time::Duration::from_millis(20));
    let copied = std::process::Command::new("cp")
        .arg("-a")
        .args([world.path("Documents"), world.path("Papers")])
        .status();
    assert!(copied.unwrap().success());
    fs::remove_dir_all(world.path("Documents")).unwrap();
    assert!(
        world
            .open()
            .history()
            .recent(3, Effort::Once)
            .unwrap()
            .iter()
            .all(|filed| filed.present)
    );
    world.undo().assert(3, &[]);
    assert!(
        ["a.txt", "b.png", "c.txt"]
            .iter()
            .all(|name| world.path(name).exists())
    );
}

#[test]
fn undo_never_takes_another_file_for_the_one_that_is_gone() {
    let world = World::with(&[("1.txt", "note a about the roof")]);
    world.tidy();
    fs::remove_file(world.path("Notes/a.txt")).unwrap();
    world.write("kept/a.txt", "note a about the roof");
    world.write("Notes/a.txt", "something else entirely");
    let first = move_ids(&world)[0];
    undo_move(&world, first, true).assert(0, &["no longer there"]);

    fs::remove_file(world.path("Notes/a.txt")).unwrap();
    fs::remove_dir_all(world.path("kept")).unwrap();
    world.write("2.txt", "note a about the roof");
    world.tidy().assert(1, &[]);
    undo_move(&world, first, true).assert(0, &["no longer there"]);
    assert!(world.path("Notes/a.txt").exists());
    assert!(
        world
            .open()
            .decisions()
            .all()
            .unwrap()
            .iter()
            .all(|decision| !decision.rejected)
    );
}

#[test]
fn an_editors_backup_is_not_taken_for_the_file() {
    let world = World::with(&[("a.txt", "note a about the roof")]);
    world.tidy();
    fs::rename(world.path("Notes/a.txt"), world.path("Notes/a.txt~")).unwrap();
    world.write("Notes/a.txt", "note a about the roof, and the gutter");
    let id = move_ids(&world)[0];
    assert!(undo_move(&world, id, false).failures[0].is_edited());
    undo_move(&world, id, true).assert(1, &[]);
    assert!(world.read("a.txt").unwrap().ends_with("gutter"));
}

#[test]
fn a_run_whose_files_are_gone_offers_the_one_before_and_never_skips_to_it() {
    let world = World::with(&[]);
    for name in ["a", "b", "c"] {
        world.write(format!("{name}.txt"), &format!("note {name}"));
        world.tidy();
    }
    fs::remove_file(world.path("Notes/c.txt")).unwrap();
    world.undo().assert(0, &["no longer there"]);
    let again = world.undo();
    again.assert(0, &["no longer there"]);
    let undo = Undo {
        run: again.earlier.map(|run| run.run),
        ..Undo::default()
    };
    assert_eq!(
        world.open().undoer().undo(&undo).unwrap().moves[0]
            .0
            .to_str(),
        Some("b.txt")
    );
    assert_eq!(world.undo().moves[0].0.to_str(), Some("a.txt"));
}

#[test]
fn a_set_is_corrected_as_one_and_undoing_that_withdraws_the_correction() {
    let world = World::with(&[("IMG_1.jpg", "image a"), ("IMG_1.mov", "other b")]);
    world.tidy();
    let kinds = || {
        Corrections::at(&world.home)
            .all()
            .unwrap()
            .into_iter()
            .map(|it| it.value)
            .collect::<Vec<_>>()
    };
    correct(&world, "Images/IMG_1.mov", "manual").assert(2, &[]);
    correct(&world, "Home/Manuals/IMG_1.jpg", "note").assert(2, &[]);
    world.undo().assert(2, &[]);
    assert_eq!(kinds(), ["manual"]);
    world.undo().assert(2, &[]);
    assert!(kinds().is_empty() && world.path("Images/IMG_1.mov").exists());

    correct(&world, "Images/IMG_1.jpg", "manual").assert(2, &[]);
    world.write("Home/Manuals/IMG_1.mov", "trimmed");
    let first = move_ids(&world)[0];
    undo_move(&world, first, false).assert(0, &["belongs with", "edited"]);
    undo_move(&world, first, true).assert(2, &[]);
    assert_eq!((world.tree().len(), move_ids(&world).len()), (2, 0));
    let decisions = world.open().decisions().all().unwrap();
    assert_eq!(
        decisions
            .iter()
            .filter(|decision| decision.rejected)
            .count(),
        1
    );
}

#[test]
fn undo_leaves_an_ignored_file_where_it_is() {
    let world = World::with(&[("a.txt", "note ignored")]);
    world.tidy().assert(1, &[]);
    world.undo().assert(0, &[".dropzoneignore"]);
}

#[test]
fn a_file_that_went_into_another_root_is_found_and_put_back_from_there() {
    let world = World::with(&[
        ("a.txt", "note a"),
        ("b.txt", "note b"),
        ("b (1).txt", "note b"),
    ]);
    let (before, tree) = (world.tree(), world.root.with_file_name("tree"));
    fs::create_dir_all(tree.join("Mine")).unwrap();
    world.plan(
        crate::Origin::User,
        dz_types::Root::Tree(tree.as_path().into()),
    );
    let report = world.run();
    report.assert(3, &[]);
    assert!(
        report
            .moves
            .contains(&("a.txt".into(), tree.join("note/a.txt")))
    );
    assert!(world.tree().is_empty() && world.read(".dropzone/quarantine/b (1).txt").is_some());

    let away = tree.with_file_name("unmounted");
    fs::rename(&tree, &away).unwrap();
    let recent = world.open().history().recent(9, Effort::Always).unwrap();
    assert!(
        recent.iter().all(|filed| filed.present),
        "a root that is away has lost no file"
    );
    fs::rename(away, &tree).unwrap();

    fs::rename(tree.join("note/b.txt"), tree.join("mine.txt")).unwrap();
    world.undo().assert(3, &[]);
    assert_eq!(
        (world.tree(), fs::read_dir(tree).unwrap().count()),
        (before, 1)
    );
}
