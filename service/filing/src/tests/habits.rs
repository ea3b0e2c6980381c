//! What counts as a decision.

use std::fs;

use super::world::World;
use crate::{Basis, Origin, Proposal, Risk, Rules, Undo, Verdict};

fn rejections(world: &World) -> Vec<bool> {
    world
        .open()
        .decisions()
        .all()
        .unwrap()
        .iter()
        .map(|decision| decision.rejected)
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
    (0..2).for_each(|_| {
        world
            .open()
            .decisions()
            .refuse(std::slice::from_ref(&held))
            .unwrap()
    });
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
        .scanner()
        .scan(|_| true, &[])
        .unwrap()
        .into_iter()
        .map(|file| (file, Some(proposal.clone())))
        .collect();
    let verdicts = |risk: f32| {
        let basis = Basis {
            rules: &Rules::default(),
            tree: None,
            corrections: String::new(),
            gate: &mut |moves| vec![Risk::new(risk, String::new()); moves.len()],
        };
        let plan = inbox.planner().plan(&files, Origin::User, basis);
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
fn a_refiled_file_goes_all_the_way_back_with_its_first_run() {
    let world = World::with(&[("a.txt", "note a")]);
    let before = world.tree();
    let first = world.tidy().run;
    super::undoing::correct(&world, "Notes/a.txt", "manual").assert(1, &[]);
    assert!(world.path("Home/Manuals/a.txt").exists() && !world.path("Notes").exists());
    world
        .open()
        .undoer()
        .undo(&Undo {
            run: first,
            ..Undo::default()
        })
        .unwrap()
        .assert(1, &[]);
    assert_eq!(world.tree(), before);
}
