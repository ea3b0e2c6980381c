//! A bad checkpoint gives one line.

use std::{
    fs::{self, File},
    io::{Cursor, Read, Write},
    path::Path,
};

use dz_ml::tabpfn::{Error, TabPfn};
use dz_models::TABPFN_GRAPH;
use proptest::prelude::*;
use zip::{ZipArchive, ZipWriter, write::SimpleFileOptions};

use crate::fixture;

fn good() -> Vec<u8> {
    fs::read(fixture("views.ckpt")).unwrap()
}

/// The good checkpoint, with a change to each entry whose name holds `part`.
fn edited(part: &str, edit: impl Fn(&mut Vec<u8>)) -> Vec<u8> {
    let mut source = ZipArchive::new(Cursor::new(good())).unwrap();
    let mut copy = ZipWriter::new(Cursor::new(Vec::new()));
    for index in 0..source.len() {
        let name = source.name_for_index(index).unwrap().unwrap().into_owned();
        let (mut entry, mut bytes) = (source.by_index(index).unwrap(), Vec::new());
        entry.read_to_end(&mut bytes).unwrap();
        if name.contains(part) {
            edit(&mut bytes);
        }
        copy.start_file(name, SimpleFileOptions::default()).unwrap();
        copy.write_all(&bytes).unwrap();
    }
    copy.finish().unwrap().into_inner()
}

fn with_pickle(pickle: &[u8]) -> Vec<u8> {
    edited("data.pkl", |bytes| *bytes = pickle.to_vec())
}

fn position(bytes: &[u8], part: &[u8]) -> usize {
    bytes.windows(part.len()).position(|w| w == part).unwrap()
}

fn with_replaced(old: &[u8], new: &[u8]) -> Vec<u8> {
    edited("data.pkl", |bytes| {
        let start = position(bytes, old);
        bytes[start..start + old.len()].copy_from_slice(new);
    })
}

fn open(bytes: &[u8]) -> Result<TabPfn, Error> {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    TabPfn::open(TABPFN_GRAPH, file.path())
}

#[track_caller]
fn assert_refused(outcome: Result<TabPfn, Error>, reason: &str) {
    let line = outcome.unwrap_err().to_string();
    assert!(line.contains(reason) && !line.contains('\n'), "{line}");
}

#[test]
fn what_is_not_a_checkpoint_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let at = |path: &Path| TabPfn::open(TABPFN_GRAPH, path);
    assert_refused(at(&folder.path().join("no\nsuch.ckpt")), "no such.ckpt");
    assert_refused(at(folder.path()), "not a file");
    let huge = folder.path().join("huge.ckpt");
    File::create(&huge).unwrap().set_len(1 << 30).unwrap();
    assert_refused(at(&huge), "too large");

    let empty_zip = ZipWriter::new(Cursor::new(Vec::new())).finish().unwrap();
    for bytes in [b"", &b"<html>Sign in</html>"[..], empty_zip.get_ref()] {
        assert_refused(open(bytes), "not a PyTorch checkpoint");
    }
}

#[test]
fn a_truncated_or_damaged_checkpoint_is_refused() {
    let mut bytes = good();
    for length in [4, bytes.len() / 2, bytes.len() - 200] {
        assert_refused(open(&bytes[..length]), "cut short");
    }
    let in_a_storage = position(&bytes, b"/data/0") + 500;
    bytes[in_a_storage] ^= 1;
    assert_refused(open(&bytes), "it is damaged");

    let short = edited("/data/", |storage| storage.truncate(100));
    assert_refused(open(&short), "weight is damaged");
    let not_numbers = edited("/data/", |storage| storage.fill(0xff));
    assert_refused(open(&not_numbers), "weight is damaged");
}

#[test]
fn another_model_is_refused() {
    open(&edited("data.pkl", |_| ())).unwrap();
    assert_refused(open(&with_pickle(b"\x80\x02}.")), "no state_dict");
    let regressor = with_replaced(b"y_encoder.2", b"y_encoder.1");
    assert_refused(open(&regressor), "lacks y_encoder.2.layer.weight");
    let deeper = with_replaced(b"layers.11.", b"layers.12.");
    assert_refused(open(&deeper), "has transformer_encoder.layers.12.");
    // The first shape is (192, 4).
    let wider = with_replaced(b"K\xc0K\x04", b"K\xc0K\x06");
    assert_refused(open(&wider), "another shape for encoder.5.layer.weight");
    let integers = with_replaced(b"HalfStorage", b"LongStorage");
    assert_refused(open(&integers), "not a tensor of floats");
}

#[test]
fn a_call_in_the_pickle_is_not_made() {
    let folder = tempfile::tempdir().unwrap();
    let marker = folder.path().join("made");
    let path = marker.to_str().unwrap().as_bytes();
    let length = u32::try_from(path.len()).unwrap().to_le_bytes();
    let pickle = [b"\x80\x02cos\nmkdir\nX", &length[..], path, b"\x85R."].concat();
    assert_refused(open(&with_pickle(&pickle)), "no state_dict");
    assert!(!marker.exists());
}

#[test]
fn a_pickle_cannot_exhaust_the_stack_or_the_memory() {
    let deep = [&b"N"[..], &[0x85; 500_000], b"."].concat();
    assert_refused(open(&with_pickle(&deep)), "no state_dict");
    let doubling = [&b"N"[..], &b"q\0h\0\x86".repeat(100), b"."].concat();
    assert_refused(open(&with_pickle(&doubling)), "no state_dict");
    assert_refused(open(&with_pickle(b"X\xff\xff\xff\xff.")), "damaged");
    assert_refused(open(&with_pickle(&vec![b'N'; 2 << 20])), "holds too much");
}

#[test]
fn a_bad_graph_is_refused() {
    for graph in [b"", &TABPFN_GRAPH[..TABPFN_GRAPH.len() / 2]] {
        assert_refused(TabPfn::open(graph, &fixture("views.ckpt")), "graph");
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(64))]

    #[test]
    fn a_changed_pickle_opens_or_gives_one_line(place: prop::sample::Index, byte: u8) {
        if let Err(error) = open(&edited("data.pkl", |bytes| *place.get_mut(bytes) = byte)) {
            prop_assert!(error.to_string().starts_with("cannot use "));
            prop_assert!(!error.to_string().contains('\n'));
        }
    }
}
