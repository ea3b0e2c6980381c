//! What counts as a decision, and which files a watcher may take.

use std::{fs, path::PathBuf};

use super::world::World;
use crate::{Origin, Proposal, Risk, Rules, Undo, Verdict};

fn rejections(world: &World) -> Vec<bool> {
    world
        .open()
        .decisions()
        .unwrap()
        .iter()
        .map(|decision| decision.rejected)
        .collect()
}

fn loose(world: &World) -> Vec<PathBuf> {
    world
        .tree()
        .into_iter()
        .filter(|(path, file)| file.is_some() && path.iter().count() == 1)
        .map(|(path, _)| path)
        .collect()
}

fn arrivals(world: &World) -> Vec<String> {
    world
        .open()
        .arrivals(&loose(world), &Default::default())
        .unwrap()
        .iter()
        .map(|name| name.display().to_string())
        .collect()
}

#[test]
fn only_a_file_put_back_alone_or_turned_down_is_a_rejection() {
    let world = World::with(&[
        ("a.txt", "note a"),
        ("b.txt", "note b"),
        ("c.txt", "note c"),
        ("d.txt", "note d unsure"),
    ]);
    world.tidy();
    world.undo();
    assert_eq!(rejections(&world), [false; 3]);
    world.tidy();
    assert_eq!(
        rejections(&world),
        [false; 3],
        "filing the same files again counts once"
    );

    world.undo_file("a.txt");
    fs::rename(world.path("Notes/b.txt"), world.path("mine.txt")).unwrap();
    let held = world.preview().item("d.txt").clone();
    (0..2).for_each(|_| world.open().refuse(std::slice::from_ref(&held)).unwrap());
    assert_eq!(rejections(&world), [true, true, false, true]);
}

#[test]
fn a_gate_can_hold_a_move_but_release_none() {
    let world = World::with(&[("a.txt", "a"), ("b.exe", "b"), ("c.part", "c")]);
    let inbox = world.open();
    let proposal = Proposal {
        category: "note".into(),
        confidence: 0.9,
        ..Proposal::default()
    };
    let files: Vec<_> = inbox
        .scan(&loose(&world), |_| true)
        .unwrap()
        .into_iter()
        .map(|file| (file, Some(proposal.clone())))
        .collect();
    let verdicts = |risk: f32| {
        let plan = inbox.plan(&files, &Rules::default(), Origin::User, |moves| {
            vec![Risk::new(risk, String::new()); moves.len()]
        });
        plan.unwrap()
            .items
            .iter()
            .map(|item| item.verdict)
            .collect::<Vec<_>>()
    };
    assert_eq!(
        verdicts(0.0),
        [Verdict::Allow, Verdict::Review, Verdict::Block]
    );
    assert_eq!(
        verdicts(0.9),
        [Verdict::Review, Verdict::Review, Verdict::Block]
    );
    assert_eq!(verdicts(f32::NAN), verdicts(0.0));
}

#[test]
fn the_backlog_stays_through_renames_and_saves() {
    let world = World::with(&[("old.txt", "note old"), ("draft.txt", "note draft")]);
    world.open().begin_watching(&loose(&world), false).unwrap();
    fs::rename(world.path("old.txt"), world.path("renamed.txt")).unwrap();
    world.write("old.txt", "note new one");
    world.write(".saving", "note draft, now longer");
    fs::rename(world.path(".saving"), world.path("draft.txt")).unwrap();
    world.open().begin_watching(&loose(&world), false).unwrap();
    assert_eq!(arrivals(&world), ["old.txt"]);

    world.open().begin_watching(&loose(&world), true).unwrap();
    assert_eq!(arrivals(&world).len(), 3);
}

#[test]
fn what_was_put_back_stays_until_it_is_downloaded_again() {
    let world = World::with(&[("a.txt", "note a")]);
    world.tidy();
    world.undo();
    assert_eq!(arrivals(&world), [""; 0]);
    world.write("a.part", "note a");
    fs::rename(world.path("a.part"), world.path("a.txt")).unwrap();
    assert_eq!(arrivals(&world), ["a.txt"]);
}

#[test]
fn a_refiled_file_goes_all_the_way_back_with_its_first_run() {
    let world = World::with(&[("a.txt", "note a")]);
    let before = world.tree();
    let first = world.tidy().run;
    let inbox = world.open();
    let proposal = Proposal {
        category: "manual".into(),
        confidence: 1.0,
        ..Proposal::default()
    };
    let plan = inbox
        .plan_refiling("Notes/a.txt".as_ref(), &proposal, &Rules::default())
        .unwrap();
    inbox.run(&plan.id, &|_| true).unwrap().assert(1, &[]);
    assert!(world.path("Home/Manuals/a.txt").exists() && !world.path("Notes").exists());
    inbox
        .undo(&Undo {
            run: first,
            ..Undo::default()
        })
        .unwrap()
        .assert(1, &[]);
    assert_eq!(world.tree(), before);
}
