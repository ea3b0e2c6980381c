//! Which loose files a watcher may take.

use std::{collections::HashMap, fs, path::PathBuf, process::Command, thread, time::Duration};

use super::world::World;
use crate::{Sighting, Standing};

const DRAFT: &str = "note about the roof, the gutter and the next steps";

fn arrivals_after(world: &World, sightings: &[(&str, Sighting)]) -> Vec<String> {
    let sightings: HashMap<_, _> = sightings
        .iter()
        .map(|(name, sighting)| (PathBuf::from(name), *sighting))
        .collect();
    let inbox = world.open();
    inbox.residents().begin_watching(false).unwrap();
    let arrivals = inbox.residents().arrivals(&sightings).unwrap().into_iter();
    let mut names: Vec<_> = arrivals
        .map(|(name, _)| name.display().to_string())
        .collect();
    names.sort();
    names
}

fn arrivals(world: &World) -> Vec<String> {
    arrivals_after(world, &[])
}

/// Puts a new file in the place of `name`, at a later time than the file system's clock last gave.
fn replace(world: &World, name: &str, content: &str) {
    thread::sleep(Duration::from_millis(15));
    world.write(".new", content);
    fs::rename(world.path(".new"), world.path(name)).unwrap();
}

fn restore_from_a_copy(world: &World, flags: &str) {
    let copy = world.root.with_file_name("copy");
    assert!(
        Command::new("cp")
            .arg(flags)
            .args([&world.root, &copy])
            .status()
            .unwrap()
            .success()
    );
    fs::remove_dir_all(&world.root).unwrap();
    fs::rename(copy, &world.root).unwrap();
}

#[test]
fn an_edit_is_told_from_a_download_by_its_content_and_by_what_was_seen() {
    let same_size = DRAFT.replace("steps", "stops");
    let unrelated = "x".repeat(DRAFT.len());
    for (name, content, sighting, is_new) in [
        ("a.txt", &*same_size, None, false),
        ("a.txt", &DRAFT.repeat(9), None, false),
        ("a.txt", &unrelated, None, true),
        ("a.txt", &unrelated, Some(Sighting::Saved), false),
        ("a.txt", DRAFT, None, true),
        ("a.txt", DRAFT, Some(Sighting::Saved), false),
        ("a.txt", &same_size, Some(Sighting::Downloaded), true),
        ("a.txt", &same_size, Some(Sighting::Deleted), false),
        ("a.docx", &unrelated, None, false),
        ("a.docx", &unrelated, Some(Sighting::Deleted), true),
    ] {
        let world = World::with(&[(name, DRAFT)]);
        assert!(arrivals(&world).is_empty());
        replace(&world, name, content);
        let seen = Vec::from_iter(sighting.map(|sighting| (name, sighting)));
        assert_eq!(
            arrivals_after(&world, &seen).len(),
            usize::from(is_new),
            "{name} {content} {sighting:?}"
        );
        assert_eq!(
            arrivals(&world).len(),
            usize::from(is_new),
            "the verdict stands"
        );
    }
}

#[test]
fn the_backlog_stays_through_renames_and_a_save_that_a_look_interrupts() {
    let world = World::with(&[("old.txt", "note old"), ("draft.txt", DRAFT)]);
    arrivals(&world);
    fs::rename(world.path("old.txt"), world.path("renamed.txt")).unwrap();
    fs::rename(world.path("draft.txt"), world.path("draft.txt~")).unwrap();
    assert!(arrivals(&world).is_empty());
    replace(&world, "old.txt", "note new one");
    replace(&world, "draft.txt", &format!("{DRAFT}, and more"));
    fs::remove_file(world.path("draft.txt~")).unwrap();
    assert_eq!(arrivals(&world), ["old.txt"]);

    world.open().residents().begin_watching(true).unwrap();
    assert_eq!(arrivals(&world).len(), 3);
}

#[test]
fn all_that_the_user_said_outlasts_a_restore_with_or_without_times_and_history() {
    for (flags, has_history) in [("-a", true), ("-r", true), ("-r", false)] {
        let world = World::with(&[("back.txt", "note back")]);
        if has_history {
            world.tidy();
            world.undo();
        }
        arrivals(&world);
        world.write("asked.txt", "note asked");
        world.write("unticked.txt", "note unticked");
        let (plan, asked) = (world.preview(), PathBuf::from("asked.txt"));
        let inbox = world.open();
        inbox
            .plans()
            .untick(&plan, &["unticked.txt".into()])
            .unwrap();
        inbox
            .residents()
            .stand([(&asked, Standing::Asked("1".into()))])
            .unwrap();
        inbox.residents().set_paused(true).unwrap();
        drop(inbox);

        restore_from_a_copy(&world, flags);
        assert!(
            world.preview().item("unticked.txt").is_held()
                && world.open().residents().is_paused().unwrap()
        );
        assert_eq!(arrivals(&world), ["asked.txt"]);
        let standings = world.open().residents().arrivals(&HashMap::new()).unwrap();
        assert_eq!(standings, [(asked, Standing::Asked("1".into()))]);
    }
}

#[test]
fn a_file_that_is_deleted_and_restored_stays() {
    let world = World::with(&[("a.txt", DRAFT)]);
    arrivals(&world);
    let modified = world.path("a.txt").metadata().unwrap().modified().unwrap();
    fs::remove_file(world.path("a.txt")).unwrap();
    arrivals_after(&world, &[("a.txt", Sighting::Deleted)]);
    replace(&world, "a.txt", DRAFT);
    fs::File::open(world.path("a.txt"))
        .unwrap()
        .set_modified(modified)
        .unwrap();
    assert!(arrivals(&world).is_empty());
}

#[test]
fn an_untick_outlasts_an_edit_and_a_new_plan_until_it_is_ticked() {
    let world = World::with(&[("a.txt", DRAFT), ("b.txt", "note b")]);
    let plan = world.preview();
    assert!(
        world
            .open()
            .plans()
            .untick(&plan, &["c.txt".into()])
            .is_err()
    );
    world
        .open()
        .plans()
        .untick(&plan, &[plan.item("a.txt").id().into()])
        .unwrap();
    replace(&world, "a.txt", &DRAFT.replace("steps", "stops"));
    let report = world.tidy();
    report.assert(1, &[]);
    assert_eq!(report.stayed[0].reason, "you unticked it");
    let mut plan = world.preview();
    world
        .open()
        .plans()
        .approve(&mut plan, Some(&["a.txt".into()]))
        .unwrap();
    world.run().assert(1, &[]);
}

#[test]
fn a_kept_file_stays_though_it_is_renamed_and_saved_anew_between_two_looks() {
    let (edited, unrelated) = (DRAFT.replace("steps", "stops"), "x".repeat(DRAFT.len()));
    for (content, sighting, is_new) in [
        (&edited, None, false),
        (&edited, Some(("b.txt", Sighting::Downloaded)), true),
        (&edited, Some(("a.txt", Sighting::Deleted)), true),
        (&unrelated, None, true),
    ] {
        let world = World::with(&[("a.txt", DRAFT)]);
        assert!(arrivals(&world).is_empty());
        fs::rename(world.path("a.txt"), world.path("b.txt")).unwrap();
        replace(&world, "b.txt", content);
        let arrivals = arrivals_after(&world, sighting.as_slice());
        assert_eq!(arrivals.len(), usize::from(is_new), "{sighting:?}");
    }
}
