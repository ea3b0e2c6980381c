//! What is read, and what is never read twice.

use std::{fs, path::Path};

use dz_index::Part;
use dz_types::Hash;

use super::{RECEIPT, World};
use crate::{Classified, Input};

const MARK: &str = "as it was stored";

fn read(world: &World, file: &Path) -> Classified {
    world
        .engine()
        .classifier()
        .classify_one(Input::file(file))
        .unwrap()
}

#[test]
fn a_content_is_read_once_unless_it_or_its_meaning_changes() {
    let world = World::new();
    let file = world.write("a.txt", RECEIPT);
    read(&world, &file);
    world.tamper(&file, |record| record.content.text = MARK.into());

    assert_eq!(
        read(&world, &world.write("copy.TXT", RECEIPT)).content.text,
        MARK
    );
    assert_ne!(
        read(&world, &world.write("copy.md", RECEIPT)).content.text,
        MARK
    );
    assert_eq!(
        read(&world, &world.write("a.txt", "Edited")).content.text,
        "Edited"
    );
}

#[test]
fn a_file_that_cannot_or_may_not_be_read_costs_only_its_own_answer() {
    let world = World::new();
    world.write(".dropzoneignore", "secret*");
    let files = [
        world.write("broken.pdf", "%PDF-1.7\nnothing more"),
        world.folder.join("absent.txt"),
        world.write("secret.txt", RECEIPT),
        world.write("fine.txt", RECEIPT),
    ];
    let mut outcomes = Vec::new();
    let deliver =
        |one: Classified| outcomes.push((one.error.is_some(), one.content.text.is_empty()));
    world
        .engine()
        .classifier()
        .classify(&files.map(Input::file), deliver)
        .unwrap();
    assert_eq!(
        outcomes,
        [(true, true), (true, true), (true, true), (false, false)]
    );
}

#[test]
fn an_index_follows_new_moved_and_deleted_files() {
    let world = World::new();
    let index = || {
        let indexed = world.engine().indexer().index(&world.folder).unwrap();
        [indexed.files, indexed.added, indexed.moved, indexed.removed]
    };
    let (first, second) = (
        world.write("a.txt", RECEIPT),
        world.write("b.txt", "Whisk the eggs."),
    );
    assert_eq!(index(), [2, 2, 0, 0]);
    fs::rename(first, world.folder.join("c.txt")).unwrap();
    fs::remove_file(second).unwrap();
    assert_eq!(index(), [1, 0, 1, 1]);
}

#[test]
fn a_new_classifier_repeats_no_ocr_and_no_embedding() {
    let world = World::with_models();
    let file = world.copy_demo_file("IMG_2041.jpg");
    let hash = Hash::of(fs::read(&file).unwrap());
    let vectors = || {
        world.in_store(|store| {
            [Part::Picture, Part::Passage(0)]
                .map(|part| store.index.vectors().get(&hash, part).unwrap())
        })
    };
    world.engine().indexer().index(&world.folder).unwrap();

    world.tamper(&file, |record| record.content.text += MARK);
    world.in_store(|store| {
        let embedder = store.embedder().unwrap().unwrap();
        let odd = embedder.phrase(MARK).unwrap();
        for part in [Part::Picture, Part::Passage(0)] {
            store
                .index
                .vectors()
                .put(&embedder.id(), &hash, part, &odd)
                .unwrap();
        }
        store.index.use_version("classify", "0", 0).unwrap();
    });
    let before = vectors();
    assert_eq!(before[0], before[1]);

    world.engine().indexer().index(&world.folder).unwrap();
    assert!(read(&world, &file).content.text.ends_with(MARK));
    assert_eq!(vectors(), before);
}
