use std::{
    fs,
    os::unix::fs::{PermissionsExt, symlink},
    time::SystemTime,
};

use super::world::World;

fn age(world: &World, name: &str) {
    fs::File::open(world.path(name))
        .unwrap()
        .set_modified(SystemTime::UNIX_EPOCH)
        .unwrap();
}

#[test]
fn empty_files_wait_for_a_day_and_for_every_download() {
    let world = World::with(&[("old.pdf", ""), ("new.pdf", ""), ("7zmEIeW2.pdf.part", "x")]);
    age(&world, "old.pdf");
    let plan = world.preview();
    assert_eq!(
        [plan.says("old.pdf"), plan.says("7zmEIeW2.pdf.part")],
        ["BLOCK stays"; 2]
    );

    fs::remove_file(world.path("7zmEIeW2.pdf.part")).unwrap();
    let plan = world.preview();
    assert_eq!(
        [plan.says("old.pdf"), plan.says("new.pdf")],
        ["ALLOW .dropzone/quarantine/old.pdf", "ALLOW stays"]
    );
    world.write("a.zip.download/a.zip", "x");
    world.run().assert(0, &["download in progress"]);
}

#[test]
fn the_guard_holds_programs_doubts_and_temporary_files() {
    let files = [
        ("a.exe", "note a"),
        ("b", "note b"),
        ("c.txt", "note c unsure"),
        ("d.bak", "note d"),
        ("e.txt", "temp e"),
        ("f.bin", "installer f"),
    ];
    let world = World::with(&files);
    fs::set_permissions(world.path("b"), fs::Permissions::from_mode(0o755)).unwrap();
    let plan = world.preview();
    assert!(plan.items.iter().all(|item| item.is_held()), "{plan:?}");
    assert_eq!(plan.says("d.bak"), "REVIEW .dropzone/quarantine/d.bak");
    world.run().assert(0, &[]);
    assert!(!world.path(".dropzone").exists());
}

#[test]
fn links_and_files_in_the_way_block_and_no_approval_helps() {
    let world = World::with(&[
        ("a.txt", "note a"),
        ("b.png", "image b"),
        ("Images", "manual c"),
        ("elsewhere/x", "x"),
    ]);
    symlink("elsewhere", world.path("Notes")).unwrap();
    let mut plan = world.preview();
    assert_eq!(
        [plan.says("a.txt"), plan.says("b.png"), plan.says("Notes")],
        ["BLOCK stays"; 3]
    );
    assert!(
        world
            .open()
            .plans()
            .approve(&mut plan, Some(&["a.txt".into()]))
            .is_err()
    );
    assert!(
        world
            .open()
            .plans()
            .approve(&mut plan, None)
            .unwrap()
            .is_empty()
    );
}

#[test]
fn names_never_clash_in_any_case_and_fit_any_file_system() {
    let long = format!("note {}", "한".repeat(100));
    let world = World::with(&[
        ("notes/Lab.tar.gz", "x"),
        ("lab.tar.gz", "note lab 0"),
        ("notes/Lab.md", "x"),
        ("1.md", "note lab 1"),
        ("2.MD", "note LAB 2"),
        ("3.txt", &long),
        ("4.txt", "note CON"),
        ("README", "note read.me"),
    ]);
    let plan = world.preview();
    assert_eq!(plan.says("lab.tar.gz"), "ALLOW notes/lab-2.tar.gz");
    assert_eq!(plan.says("1.md"), "ALLOW notes/lab-2.md");
    assert_eq!(plan.says("2.MD"), "ALLOW notes/LAB-3.MD");
    assert_eq!(plan.says("4.txt"), "ALLOW notes/_CON.txt");
    assert_eq!(plan.says("README"), "ALLOW notes/read-me");
    world.run().assert(6, &[]);
}

#[test]
fn rules_choose_folder_and_name_and_never_repeat_a_date() {
    let rules = r#"{"invoice": {"folder": "Money\\{year}/{month}/", "name": "{date}-{original}"}, "photo": {"leave": true}}"#;
    let world = World::with(&[
        (".dropzonerules.json", rules),
        ("2026-10-01 gas.pdf", "invoice a"),
        ("tax.pdf", "invoice b"),
        ("p.jpg", "photo"),
        ("p (1).jpg", "photo"),
    ]);
    let plan = world.preview();
    assert_eq!(
        plan.says("2026-10-01 gas.pdf"),
        "ALLOW Money/2026/10/2026-10-01 gas.pdf"
    );
    assert_eq!(
        plan.says("tax.pdf"),
        "ALLOW Money/2026/10/2026-10-01-tax.pdf"
    );
    assert_eq!(
        [plan.says("p.jpg"), plan.says("p (1).jpg")],
        ["ALLOW stays"; 2]
    );
    world.run().assert(2, &[]);
    world.tidy().assert(0, &[]);
}

#[test]
fn the_copy_goes_and_the_original_stays() {
    let world = World::with(&[
        ("a (1).pdf", "note a"),
        ("a.pdf", "note a"),
        ("b.txt", "note b"),
        ("unpacked/b.txt", "note b"),
    ]);
    age(&world, "a (1).pdf");
    let plan = world.preview();
    assert_eq!(
        [plan.says("a.pdf"), plan.says("a (1).pdf")],
        ["ALLOW Notes/a.pdf", "ALLOW .dropzone/quarantine/a (1).pdf"]
    );
    assert_eq!(plan.says("b.txt"), "REVIEW .dropzone/quarantine/b.txt");
    world.run().assert(2, &[]);

    world.write("a (1).pdf", "note a");
    assert_eq!(
        world.preview().says("a (1).pdf"),
        "ALLOW .dropzone/quarantine/a (1)-2.pdf"
    );
    world.write("Notes/a.pdf", "edited");
    world.run().assert(0, &["no longer a duplicate"]);
}

#[test]
fn sets_keep_their_names_and_move_together_or_not_at_all() {
    let world = World::with(&[
        ("IMG_1.HEIC", "image cat"),
        ("IMG_1.MOV", "other film"),
        ("x.iso", "installer x"),
        ("x.iso.sha256", "note sum"),
        ("a.part1.rar", "other one"),
        ("a.part2.rar", "other two"),
        ("page.html", "document page"),
        ("page_files/a.css", "x"),
    ]);
    let mut plan = world.preview();
    assert_eq!(
        [plan.says("IMG_1.HEIC"), plan.says("IMG_1.MOV")],
        ["ALLOW Images/IMG_1.HEIC", "ALLOW Images/IMG_1.MOV"]
    );
    assert_eq!(plan.says("x.iso.sha256"), "REVIEW Installers/x.iso.sha256");
    assert_eq!(plan.says("page.html"), "BLOCK stays");
    assert_eq!(
        world
            .open()
            .plans()
            .approve(&mut plan, Some(&["x.iso".into()]))
            .unwrap()
            .len(),
        2
    );

    world.write("a.part2.rar", "other changed");
    world
        .run()
        .assert(4, &["belongs with a.part2.rar", "changed"]);
    world.undo_file("IMG_1.MOV").assert(2, &[]);
}

#[test]
fn a_folders_icon_and_view_are_not_planned() {
    let world = World::with(&[
        ("Icon\r", ""),
        ("desktop.ini", "note a"),
        ("thumbs.db", "note b"),
    ]);
    age(&world, "Icon\r");
    assert!(world.preview().items.is_empty());
}
