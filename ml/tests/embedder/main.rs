//! Holds the embedder to the vectors of sentence-transformers; `make_fixtures.py` writes them.

use std::{env, path::PathBuf, process::Command, sync::LazyLock};

use dz_ml::{
    KernelSet,
    embedder::{PictureEmbedder, TextEmbedder},
};
use dz_models::{EMBEDDER_PICTURES, EMBEDDER_TEXT, Model, Shelf};
use serde::Deserialize;

#[derive(Deserialize)]
struct Reference {
    text: Option<String>,
    picture: Option<String>,
    tokens: usize,
    vector: Vec<f32>,
}

fn references() -> impl Iterator<Item = Reference> {
    include_str!("fixtures/vectors.jsonl")
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
}

fn fetch(model: &Model) -> PathBuf {
    let default = || dirs::cache_dir().unwrap().join("dropzone-zero/models");
    let root = env::var_os("DZ_MODELS_DIR").map_or_else(default, PathBuf::from);
    let shelf = Shelf::new(root, env::var("HF_ENDPOINT").ok().as_deref());
    shelf
        .get(model, &mut |_| {})
        .expect("these tests need the real model")
}

static TEXT: LazyLock<TextEmbedder> =
    LazyLock::new(|| TextEmbedder::open(&fetch(&EMBEDDER_TEXT)).unwrap());

#[track_caller]
fn assert_close(name: &str, ours: &[f32], reference: &[f32], least: f32) {
    assert_eq!(ours.len(), reference.len());
    let cosine: f32 = ours.iter().zip(reference).map(|(a, b)| a * b).sum();
    println!("{cosine:.5} {:?}", &name[..name.floor_char_boundary(50)]);
    assert!(cosine >= least, "cosine {cosine} for {name}");
}

#[test]
fn texts_match_the_reference() {
    for case in references() {
        let Some(text) = &case.text else { continue };
        assert_close(text, &TEXT.embed(text, 8192).unwrap(), &case.vector, 0.998);
        assert_close(
            text,
            &TEXT.embed_once(text, 8192).unwrap(),
            &case.vector,
            0.998,
        );
    }
}

#[test]
fn texts_have_exactly_the_reference_number_of_tokens() {
    for case in references().filter(|case| case.tokens < 100) {
        let Some(text) = &case.text else { continue };
        let whole = TEXT.embed(text, 8192).unwrap();
        assert_eq!(TEXT.embed(text, case.tokens).unwrap(), whole, "{text}");
        assert_eq!(TEXT.embed_awaited(text, 8192).unwrap(), whole, "{text}");
        assert_ne!(TEXT.embed(text, case.tokens - 1).unwrap(), whole, "{text}");
    }
}

#[test]
fn pictures_match_the_reference() {
    // The text model brings the header that both towers need.
    let text = LazyLock::force(&TEXT);
    let embedder = PictureEmbedder::open(&fetch(&EMBEDDER_PICTURES)).unwrap();
    for case in references() {
        let Some(name) = &case.picture else { continue };
        let picture = image::open(format!("tests/embedder/fixtures/{name}"))
            .unwrap()
            .to_rgb8();
        assert_close(
            name,
            &embedder.embed(text, &picture).unwrap(),
            &case.vector,
            0.995,
        );
    }
}

/// A process keeps to one set, so the others each get their own.
#[test]
fn the_other_kernel_sets_match_too() {
    for set in KernelSet::supported()
        .into_iter()
        .filter(|&set| set != KernelSet::in_use())
    {
        let output = Command::new(env::current_exe().unwrap())
            .arg("match_the_reference")
            .env("DZ_KERNELS", set.name())
            .output()
            .unwrap();
        let printed = String::from_utf8_lossy(&output.stdout);
        assert!(printed.contains("ok. 2 passed"), "{set:?}: {printed}");
    }
}

#[test]
fn a_folder_without_the_model_is_an_error() {
    let folder = tempfile::tempdir().unwrap();
    assert!(TextEmbedder::open(folder.path()).is_err());
    assert!(PictureEmbedder::open(folder.path()).is_err());
}
