//! Particular faults of the file system, and the order that a power cut relies on.

use std::{cell::RefCell, rc::Rc};

use rustix::io::Errno;

use super::world::{World, run};
use dz_types::{Cause, Result};

use crate::{Report, probe::Step};

fn run_failing(world: &World, faults: &'static [(Step, Errno)]) -> Result<Report> {
    world.preview();
    let hook = |step| {
        faults
            .iter()
            .find(|(faulty, _)| *faulty == step)
            .map_or(Ok(()), |(_, code)| Err((*code).into()))
    };
    run(&world.open_with(hook)?)
}

#[test]
fn where_a_move_cannot_be_safe_it_is_refused_with_the_reason() {
    for (faults, reason) in [
        (
            &[(Step::Rename, Errno::XDEV), (Step::Publish, Errno::NOSPC)][..],
            "No space",
        ),
        (
            &[(Step::Rename, Errno::INVAL), (Step::Link, Errno::PERM)],
            "neither rename nor link",
        ),
        (&[(Step::Rename, Errno::NAMETOOLONG)], "too long"),
        (&[(Step::Write, Errno::ROFS)], "cannot be written to"),
        (&[(Step::Rename, Errno::NOSPC)], "No space"),
    ] {
        let world = World::with(&[("a.txt", "note a")]);
        let before = world.tree();
        run_failing(&world, faults).unwrap().assert(0, &[reason]);
        assert_eq!(world.tree(), before);
    }
}

#[test]
fn with_no_journal_nothing_moves() {
    let world = World::with(&[("a.txt", "note a")]);
    assert!(matches!(
        run_failing(&world, &[(Step::Commit, Errno::NOSPC)]),
        Err(error) if error.cause() == Cause::Journal
    ));
    assert_eq!(world.tree().len(), 1);
}

#[test]
fn intents_are_committed_before_renames_and_outcomes_after_flushes() {
    let world = World::with(&[("a.txt", "note a"), ("b.png", "image b")]);
    world.preview();
    let steps = Rc::new(RefCell::new(Vec::new()));
    let seen = steps.clone();
    let record = move |step| {
        seen.borrow_mut().extend(
            [Step::Commit, Step::Rename, Step::Flush]
                .contains(&step)
                .then_some(step),
        );
        Ok(())
    };
    run(&world.open_with(record).unwrap())
        .unwrap()
        .assert(2, &[]);
    use Step::{Commit, Flush, Rename};
    // The three flushes are of Notes, Images and the folder itself; the last commit ends the run.
    assert!(
        steps
            .borrow()
            .ends_with(&[Commit, Rename, Rename, Flush, Flush, Flush, Commit, Commit]),
        "{steps:?}"
    );
}
