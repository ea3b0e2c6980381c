//! Who has the last word on a file, and at what cost.

use std::path::Path;

use dz_classify::{Classification, gemma::PROMPT_VERSION};
use dz_types::{Decider, Hash};

use super::{RECEIPT, World};
use crate::{
    Input,
    decide::{Effort, Guidance, Judge},
    ingest::Ingest,
    settings::Choice,
};

const SAYS_MANUAL: &str = r#"{"category": "manual", "confidence": 0.9, "title": "till"}"#;

fn decide(world: &World, input: &Input, effort: Effort) -> Classification {
    world.in_store(|store| {
        let mut reader = store.context.reader();
        let mut ingest = Ingest::new(store, &mut reader);
        let mut item = ingest.read_input(input).unwrap();
        let guidance = Guidance::leniently(store.context, &world.folder);
        Judge::new(store)
            .decide(&mut ingest, &mut item, guidance.as_deref(), effort)
            .unwrap()
    })
}

/// The kind and who decided it, when a model says that the file is a manual.
fn against_the_model(world: &World, file: &Path) -> (String, Decider) {
    let answer = decide(
        world,
        &Input::file(file).with_reply(SAYS_MANUAL),
        Effort::Full,
    );
    (answer.kind().into(), answer.decider)
}

#[test]
fn each_decider_yields_to_those_before_it() {
    let world = World::new();
    let (first, second) = (
        world.write("a.txt", RECEIPT),
        world.write("b.txt", RECEIPT.replace("1000", "1001")),
    );
    let scored = decide(&world, &Input::file(&second), Effort::Full);
    assert_eq!(
        (scored.kind().as_str(), scored.decider),
        ("receipt", Decider::Builtin)
    );
    assert_eq!(
        against_the_model(&world, &second),
        ("manual".into(), Decider::Model("replay".into()))
    );

    let engine = world.engine();
    let correct = |file: &Path, kind: &str| {
        drop(
            engine
                .filer(&world.folder)
                .correct(
                    file.strip_prefix(&world.folder).unwrap(),
                    &[(dz_filing::Aspect::Kind, String::from(kind))],
                )
                .unwrap(),
        )
    };
    correct(&first, "warranty");
    assert_eq!(
        against_the_model(&world, &second),
        ("warranty".into(), Decider::Correction)
    );

    world.write(
        ".dropzonerules.json",
        r#"{"note": {"contains": "Juniper"}}"#,
    );
    assert_eq!(
        against_the_model(&world, &second),
        ("note".into(), Decider::Rule)
    );

    correct(&second, "booking");
    let copy = world.write("c.txt", RECEIPT.replace("1000", "1001"));
    assert_eq!(
        against_the_model(&world, &copy),
        ("booking".into(), Decider::Correction)
    );
}

#[test]
fn a_format_that_leaves_no_choice_outranks_the_model() {
    let world = World::new();
    let file = world.copy_demo_file("tidepool_1.4.2_all.deb");
    assert_eq!(against_the_model(&world, &file).0, "installer");
}

#[test]
fn a_stored_reply_counts_at_every_effort_but_only_for_its_model() {
    let mut world = World::new();
    // Nothing listens there, so an answer can only come from the store.
    world.settings.ollama_host = Some("127.0.0.1:1".into());
    let file = world.write("a.txt", RECEIPT);
    decide(&world, &Input::file(&file), Effort::Full);
    let key = format!("tiny digest {PROMPT_VERSION} {}", Hash::of(""));
    world.tamper(&file, |record| {
        drop(record.replies.insert(key.clone(), SAYS_MANUAL.into()))
    });

    let every = [Effort::Least, Effort::Stored, Effort::Full];
    for (choice, efforts, kind) in [
        (Choice::Ollama("tiny".into()), &every[..], "manual"),
        (Choice::Builtin, &every, "receipt"),
        (Choice::Ollama("another".into()), &every[..2], "receipt"),
    ] {
        world.settings.classifier = Some(choice.clone());
        for &effort in efforts {
            assert_eq!(
                decide(&world, &Input::file(&file), effort).kind().as_str(),
                kind,
                "{choice:?} {effort:?}"
            );
        }
    }
}

#[test]
fn only_full_effort_shows_a_file_to_a_model() {
    let world = World::with_models();
    let photo = Input::file(world.copy_demo_file("DSC_0417.jpg"));
    let title = |effort| decide(&world, &photo, effort).title;
    assert_ne!(title(Effort::Stored), "sunset-photo");
    assert_eq!(title(Effort::Full), "sunset-photo");
    assert_eq!(title(Effort::Stored), "sunset-photo");
}
