//! The core by itself, with a real reader process and, where a test is about them, the real models.

mod deciding;
mod ingesting;

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use proptest::test_runner::{Config, RngSeed};
use tempfile::TempDir;

use crate::{
    Engine, Settings,
    ingest::{Record, Store},
    settings::{Choice, OcrSource},
};

const WORKER_ARGUMENTS: [&str; 4] = ["--exact", "tests::worker", "--ignored", "--nocapture"];
const RECEIPT: &str =
    "Juniper Market\n2026-10-11 14:02\nReceipt no. 1000\nTotal  €4.20\nCash  €5.00\nChange  €0.80";

#[test]
#[ignore = "the other tests start this as their reader"]
fn worker() {
    if env::args().skip(1).eq(WORKER_ARGUMENTS) {
        dz_read::serve();
    }
}

pub(crate) fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

/// A folder and a state folder.
struct World {
    _root: TempDir,
    folder: PathBuf,
    settings: Settings,
}

impl World {
    /// With the built-in embedder, and OCR as the environment has it.
    fn with_models() -> Self {
        let (root, mut settings) = (TempDir::new().unwrap(), Settings::from_env().unwrap());
        let folder = root.path().canonicalize().unwrap().join("inbox");
        fs::create_dir(&folder).unwrap();
        settings.home = root.path().join("home");
        settings.config_file = crate::ConfigFile::within(&settings.home);
        settings.reader.1 = WORKER_ARGUMENTS.map(Into::into).into();
        (settings.classifier, settings.embedder) = (Some(Choice::Builtin), Some(Choice::Builtin));
        Self {
            _root: root,
            folder,
            settings,
        }
    }

    fn new() -> Self {
        let mut world = Self::with_models();
        (world.settings.embedder, world.settings.ocr) = (None, OcrSource::Off);
        world
    }

    fn engine(&self) -> Engine {
        Engine::new(self.settings.clone(), |_| {})
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.folder.join(name);
        fs::write(&path, bytes).unwrap();
        path
    }

    fn copy_demo_file(&self, name: &str) -> PathBuf {
        let demo = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../demo/inbox");
        self.write(name, fs::read(demo.join(name)).unwrap())
    }

    fn in_store<T>(&self, mut work: impl FnMut(&Store) -> T) -> T {
        Store::with(&self.engine().0, |store| Ok(work(store))).unwrap()
    }

    /// Changes what is stored about `file`. The change lasts only while no stage is run on it again.
    fn tamper(&self, file: &Path, change: impl Fn(&mut Record)) {
        let hash = dz_types::Hash::of(fs::read(file).unwrap());
        self.in_store(|store| {
            let mut record = Record::load(&store.index, &hash).unwrap().unwrap();
            change(&mut record);
            record.save(&store.index, &hash).unwrap();
        });
    }
}
