//! Model folders that are incomplete or damaged.

use std::fs;

use dz_ml::ocr::Ocr;

use crate::models;

const FILES: [&str; 3] = [
    "det/inference.onnx",
    "rec/inference.onnx",
    "rec/inference.yml",
];

/// Gives the new content of a file, or `None` to leave it out.
type Change = fn(Vec<u8>) -> Option<Vec<u8>>;

/// The error from a copy of the models in which `file` is changed.
fn error_with(file: &str, change: Change) -> Option<String> {
    let source = models()?;
    let copy = tempfile::tempdir().unwrap();
    for name in FILES {
        let bytes = fs::read(source.join(name)).unwrap();
        let path = copy.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        if let Some(bytes) = if name == file {
            change(bytes)
        } else {
            Some(bytes)
        } {
            fs::write(path, bytes).unwrap();
        }
    }
    Some(Ocr::open(copy.path()).err().expect("an error").to_string())
}

#[test]
fn a_missing_or_damaged_file_is_named() {
    let changes: [Change; 4] = [
        |_| None,
        |_| Some(Vec::new()),
        |_| Some(b"<html>403 Forbidden</html>".to_vec()),
        |bytes| Some(bytes[..bytes.len() / 2].to_vec()),
    ];
    for file in FILES {
        for change in changes {
            let Some(error) = error_with(file, change) else {
                return;
            };
            assert!(error.contains(file), "{file}: {error}");
        }
    }
}

#[test]
fn an_alphabet_that_does_not_fit_the_network_is_refused() {
    let short = |_| Some(b"PostProcess: {character_dict: [a, b]}".to_vec());
    let Some(error) = error_with(FILES[2], short) else {
        return;
    };
    assert!(error.contains(FILES[2]), "{error}");
}
