//! Filing into a tree, on its disk and on another, and the user's edits.

use std::{
    fs,
    os::unix::fs::{MetadataExt, PermissionsExt},
    path::Path,
};

use dz_types::{Result, Root};
use tempfile::TempDir;

use super::world::{World, listing};
use crate::{Item, Origin, Plan, Undo};

fn plan_into(world: &World, tree: &Path) -> Plan {
    world.plan(Origin::User, Root::Tree(tree.into()))
}

fn tree_beside(world: &World) -> std::path::PathBuf {
    let tree = world.root.with_file_name("tree");
    fs::create_dir_all(tree.join("note")).unwrap();
    tree
}

fn redirect(world: &World, name: &str, to: impl AsRef<Path>) -> Result<Vec<Item>> {
    let inbox = world.open();
    let id = inbox.plans().latest()?.unwrap().id;
    inbox.editor().redirect(&id, name.as_ref(), to.as_ref())
}

/// A world in memory, and a tree on the disk of the build.
fn two_disks() -> Option<(World, TempDir)> {
    let world = World::with(&[("a.txt", "note a")]);
    let tree = TempDir::new_in(std::env::current_exe().unwrap().parent().unwrap()).unwrap();
    fs::create_dir(tree.path().join("note")).unwrap();
    let device = |path: &Path| path.metadata().unwrap().dev();
    if device(&world.root) == device(tree.path()) {
        assert!(
            std::env::var_os("CI").is_none(),
            "CI must have two file systems"
        );
        eprintln!("skipped: there is no second file system");
        return None;
    }
    Some((world, tree))
}

#[test]
fn a_file_crosses_real_disks_with_its_time_and_mode_and_the_original_comes_back() {
    let Some((world, tree)) = two_disks() else {
        return;
    };
    fs::set_permissions(world.path("a.txt"), fs::Permissions::from_mode(0o640)).unwrap();
    let (before, tree_before) = (world.tree(), listing(tree.path()));
    let serial = || world.path("a.txt").metadata().unwrap().ino();
    let original = serial();
    plan_into(&world, tree.path());
    world.run().assert(1, &[]);
    assert_eq!(
        listing(tree.path())[Path::new("note/a.txt")],
        before[Path::new("a.txt")]
    );
    assert!(world.tree().is_empty());
    let copy = |world: &World| world.open().quarantine().list().unwrap().remove(0).copy;
    assert_eq!(copy(&world), Some(tree.path().join("note/a.txt")));

    world.undo().assert(1, &[]);
    assert_eq!(
        (world.tree(), listing(tree.path()), serial()),
        (before, tree_before, original)
    );
    assert_eq!(copy(&world), Some("a.txt".into()));
}

#[test]
fn a_copy_is_copied_back_if_it_was_edited_or_its_original_is_gone() {
    for is_edited in [false, true] {
        let Some((world, tree)) = two_disks() else {
            return;
        };
        plan_into(&world, tree.path());
        world.run().assert(1, &[]);
        if is_edited {
            fs::write(tree.path().join("note/a.txt"), "note a, and more").unwrap();
        }
        let emptied = world
            .open()
            .quarantine()
            .empty(|_| true, |path| fs::remove_file(path))
            .unwrap();
        assert_eq!(
            (emptied.trashed.len(), emptied.kept.len()),
            if is_edited { (0, 1) } else { (1, 0) }
        );
        let undo = Undo {
            edited: true,
            ..Undo::default()
        };
        world.open().undoer().undo(&undo).unwrap().assert(1, &[]);
        assert_eq!(world.read("a.txt").unwrap().ends_with("more"), is_edited);
        assert!(world.holds(b"note a") && !tree.path().join("note/a.txt").exists());
    }
}

#[test]
fn a_tree_that_is_away_or_empty_at_the_run_gets_nothing() {
    for (is_left_empty, reason) in [(false, "cannot be reached"), (true, "may not be mounted")] {
        let world = World::with(&[("a.txt", "note a")]);
        let tree = tree_beside(&world);
        plan_into(&world, &tree);
        fs::remove_dir_all(if is_left_empty {
            tree.join("note")
        } else {
            tree.clone()
        })
        .unwrap();
        world.run().assert(0, &[reason]);
        assert!(world.read("a.txt").is_some() && !tree.join("note").exists());
    }
}

#[test]
fn an_edit_holds_in_later_plans_until_its_move_is_rejected() {
    let world = World::with(&[("a.txt", "note a unsure"), ("b.txt", "note mine")]);
    let tree = tree_beside(&world);
    plan_into(&world, &tree);
    let target = |plan: &Plan, name| plan.item(name).target.clone().unwrap().path;
    assert!(redirect(&world, "a.txt", "Work/").unwrap()[0].is_ready());
    assert_eq!(
        target(&plan_into(&world, &tree), "a.txt"),
        Path::new("Work/a.txt")
    );
    redirect(&world, "a.txt", "note/Mine.txt").unwrap_err();
    redirect(&world, "b.txt", world.path("Here/b.txt")).unwrap();
    redirect(&world, "a.txt", "./note/Mine.txt").unwrap();
    // Without the tree, nothing leads there.
    assert_eq!(world.preview().says("a.txt"), "REVIEW Notes/a.txt");
    plan_into(&world, &tree);
    world.run().assert(2, &[]);
    assert!(tree.join("note/Mine.txt").exists() && world.read("Here/b.txt").is_some());

    world.undo_file("a.txt").assert(1, &[]);
    assert_eq!(
        target(&plan_into(&world, &tree), "a.txt"),
        Path::new("note/a.txt")
    );
}

#[test]
fn an_edit_goes_through_the_guard() {
    let world = World::with(&[
        ("a.txt", "note a"),
        ("v.mkv", "other v"),
        ("v.srt", "other s"),
    ]);
    let tree = tree_beside(&world);
    for folder in ["code/.git", "Photos.photoslibrary/originals"] {
        fs::create_dir_all(tree.join(folder)).unwrap();
    }
    fs::write(tree.join("note/taken.txt"), "mine").unwrap();
    std::os::unix::fs::symlink(&world.home, tree.join("link")).unwrap();
    let before = plan_into(&world, &tree);
    for (name, to, reason) in [
        ("a.txt", "../a.txt", "outside"),
        ("a.txt", "note/../../", "outside"),
        ("a.txt", "/etc/", "outside"),
        ("a.txt", "", "empty"),
        ("a.txt", ".hidden/", "hidden"),
        ("a.txt", "note/a.sh", "file type"),
        ("a.txt", "note/TAKEN.txt", "another file has that name"),
        ("a.txt", "note/taken.txt/", "not a folder"),
        ("a.txt", "note/a\n.txt", "control character"),
        ("a.txt", "link/", "symbolic link"),
        ("a.txt", "code/docs/", "repository"),
        ("a.txt", "Photos.photoslibrary/originals/", "program"),
        ("a.txt", "ignored/", ".dropzoneignore"),
        ("a.txt", "state/", "dz's own"),
        ("v.srt", "other/film.mkv", "keep their names"),
    ] {
        let error = redirect(&world, name, to).unwrap_err().to_string();
        assert!(error.contains(reason), "{to}: {error}");
    }
    assert_eq!(world.open().plans().latest().unwrap(), Some(before));
    assert_eq!(redirect(&world, "v.srt", "Films/").unwrap().len(), 2);
}

#[test]
fn a_rule_outranks_what_was_learnt_and_leads_nowhere_outside() {
    let world = World::with(&[
        ("a.txt", "note a"),
        ("b.pdf", "invoice b"),
        (
            ".dropzonerules.json",
            r#"{"note": {"folder": "Mine"}, "invoice": {"name": "{day}.{month} {title}"}}"#,
        ),
    ]);
    let tree = tree_beside(&world);
    let plan = plan_into(&world, &tree);
    assert_eq!(plan.says("a.txt"), "ALLOW Mine/a.txt");
    assert_eq!(
        plan.says("b.pdf"),
        format!("ALLOW {}/invoice/01.10 b.pdf", tree.display())
    );
}
