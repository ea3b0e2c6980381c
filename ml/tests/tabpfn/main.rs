//! Runs TabPFN on random weights: those in `DZ_TEST_GATE_WEIGHTS`, and `fixtures/views.ckpt`.
//! `make_fixtures.py` records what the `tabpfn` package answers with them.

mod checkpoints;
mod parity;
mod tables;

use std::{
    env,
    io::{self, Write},
    path::{Path, PathBuf},
};

use dz_ml::tabpfn::TabPfn;
use dz_models::TABPFN_GRAPH;

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/tabpfn/fixtures")
        .join(name)
}

/// The small checkpoint that `torch.save` wrote.
fn views_model() -> TabPfn {
    TabPfn::open(TABPFN_GRAPH, &fixture("views.ckpt")).unwrap()
}

fn random_model() -> Option<TabPfn> {
    let Some(path) = env::var_os("DZ_TEST_GATE_WEIGHTS") else {
        let reason = "DZ_TEST_GATE_WEIGHTS is not set; models/tabpfn/random_checkpoint.py writes such a file";
        assert!(env::var_os("CI").is_none(), "{reason}");
        // The test harness would hide `eprintln!`.
        let _ = io::stderr().write_all(format!("skipped: {reason}\n").as_bytes());
        return None;
    };
    Some(TabPfn::open(TABPFN_GRAPH, path.as_ref()).unwrap())
}
