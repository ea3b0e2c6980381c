//! One daemon with several folders, and the real embedder.

use std::{
    env, fs, thread,
    time::{Duration, Instant},
};

use dz_core::{Search, Settings, Wait};
use dz_daemon::{Daemon, Service, Watch};
use dz_types::Cause;

const WORKER_ARGUMENTS: [&str; 4] = ["--exact", "worker", "--ignored", "--nocapture"];
/// Only there so that a broken test ends.
const GIVE_UP: Duration = Duration::from_secs(120);

#[test]
#[ignore = "the other test starts this as its reader"]
fn worker() {
    if env::args().skip(1).eq(WORKER_ARGUMENTS) {
        dz_read::serve();
    }
}

#[track_caller]
fn until(holds: impl Fn() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < GIVE_UP, "it never happened");
        thread::sleep(Duration::from_millis(50));
    }
}

fn hits(service: &Service, query: &str) -> Vec<String> {
    service.catch_up(Wait::Always);
    let found = service.search(&Search::new(query)).unwrap();
    found
        .hits
        .iter()
        .map(|hit| hit.path.display().to_string())
        .collect()
}

#[test]
fn each_folder_is_filed_and_searched_by_itself() {
    let (root, mut settings) = (tempfile::tempdir().unwrap(), Settings::from_env().unwrap());
    settings.home = root.path().join("home");
    settings.reader.1 = WORKER_ARGUMENTS.map(Into::into).into();
    settings.stillness = Duration::from_millis(200);
    // Nothing listens there, so the built-in engine classifies.
    settings.ollama_host = Some("127.0.0.1:1".into());
    let daemon = Daemon::new(settings, |_, _| {});
    let auto = Watch {
        auto: true,
        ..Watch::default()
    };
    let [pets, kitchen] = [
        (
            "pets",
            "The puppy needs its vaccination at the animal clinic.",
        ),
        ("kitchen", "Whisk the eggs with the sugar until pale, and fold in the flour and the melted butter. \
             Pour the batter into a greased tin, and leave it in the oven at 180 degrees for forty \
             minutes. Let the cake cool before you slice it."),
    ]
    .map(|(name, text)| {
        let folder = root.path().join(name);
        fs::create_dir(&folder).unwrap();
        fs::write(folder.join("a.txt"), text).unwrap();
        fs::write(
            folder.join("b.txt"),
            "Quarterly revenue rose by four percent.",
        )
        .unwrap();
        fs::write(folder.join("c.txt"), "The train leaves from platform nine.").unwrap();
        daemon.watch(&folder, auto.clone()).unwrap()
    });
    let again = daemon.watch(pets.folder(), auto);
    assert_eq!(again.err().map(|error| error.cause()), Some(Cause::Busy));

    // These share no word with the files, so the one queue has embedded both folders.
    assert_eq!(hits(&pets, "dog vet"), ["a.txt"]);
    assert_eq!(hits(&kitchen, "baking recipe"), ["a.txt"]);
    assert_eq!(hits(&kitchen, "puppy vaccination"), [""; 0]);

    pets.set_paused(true);
    let receipt =
        "Juniper Market\n2026-10-11\nReceipt no. 1000\nTotal  €4.20\nCash  €5.00\nChange  €0.80";
    for service in [&pets, &kitchen] {
        fs::write(service.folder().join("scan.txt"), receipt).unwrap();
    }
    until(|| kitchen.state().recent.len() == 1);
    assert!(pets.folder().join("scan.txt").exists());
    pets.set_paused(false);
    until(|| pets.state().recent.len() == 1);
}
