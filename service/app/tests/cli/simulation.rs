//! A user who does random things to a watched folder, and a model of what must then hold.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    io::Write,
    path::{Path, PathBuf},
    thread,
    time::Duration,
};

use fastrand::Rng;
use reqwest::Method;
use serde_json::{Value, json};

use crate::{
    daemon::{Daemon, until},
    sandbox::Sandbox,
};

const STEPS: usize = 45;
const BULK_LIMIT: usize = 4;

/// Each file starts with its number, and so is known wherever it goes.
type Id = usize;
type Act = fn(&mut User);

struct User {
    sandbox: Sandbox,
    daemon: Option<Daemon>,
    rng: Rng,
    files: usize,
    sets: Vec<[Id; 2]>,
    /// Downloads that are still running, by their final names.
    unfinished: Vec<String>,
    /// Files that must stay loose for good, and those that must until the pause ends.
    kept: BTreeSet<Id>,
    came_in_pause: Option<BTreeSet<Id>>,
    /// Files that must stay loose until a question is answered.
    asked: BTreeSet<Id>,
    log: Vec<String>,
}

fn is_loose(path: &Path) -> bool {
    path.iter().count() == 1
}

impl User {
    fn new(seed: u64) -> Self {
        let sandbox = Sandbox::quick()
            .set("DZ_BULK_LIMIT", BULK_LIMIT.to_string())
            .set("DZ_REVIEW_GATE", "off");
        let mut user = Self {
            sandbox,
            daemon: None,
            rng: Rng::with_seed(seed),
            files: 0,
            sets: Vec::new(),
            unfinished: Vec::new(),
            kept: BTreeSet::new(),
            came_in_pause: None,
            asked: BTreeSet::new(),
            log: Vec::new(),
        };
        for name in ["old 1.txt", "old 2.txt"] {
            let id = user.write(name);
            user.kept.insert(id);
        }
        user.daemon = Some(user.sandbox.daemon(&[]));
        user
    }

    fn daemon(&self) -> &Daemon {
        self.daemon.as_ref().unwrap()
    }

    fn write(&mut self, name: &str) -> Id {
        self.files += 1;
        let words: Vec<String> = (0..40)
            .map(|_| (0..6).map(|_| self.rng.lowercase()).collect())
            .collect();
        self.sandbox.write(
            name,
            format!(
                "{} Meeting notes\n\nWe agreed on {}.\n",
                self.files,
                words.join(" ")
            ),
        );
        if let Some(files) = &mut self.came_in_pause {
            files.insert(self.files);
        }
        self.files
    }

    /// A listing can miss a file that is being renamed, so it is made again until it has them all.
    fn places(&self) -> BTreeMap<Id, PathBuf> {
        fn visit(root: &Path, folder: &Path, places: &mut BTreeMap<Id, PathBuf>) {
            for entry in fs::read_dir(root.join(folder))
                .into_iter()
                .flatten()
                .flatten()
            {
                let path = folder.join(entry.file_name());
                visit(root, &path, places);
                let text = fs::read_to_string(entry.path()).unwrap_or_default();
                places.extend(
                    text.split_once(" Meeting")
                        .and_then(|(id, _)| Some((id.parse().ok()?, path))),
                );
            }
        }
        for _ in 0..50 {
            let mut places = BTreeMap::new();
            visit(&self.sandbox.inbox(), "".as_ref(), &mut places);
            if places.len() == self.files {
                return places;
            }
            thread::sleep(Duration::from_millis(20));
        }
        panic!("a file is lost after {:#?}", self.log)
    }

    fn ids_of(&self, names: &Value) -> Vec<Id> {
        let is_named = |path: &PathBuf| {
            names
                .as_array()
                .unwrap()
                .iter()
                .any(|name| name.as_str() == path.to_str())
        };
        self.places()
            .into_iter()
            .filter(|(_, path)| is_named(path))
            .map(|(id, _)| id)
            .collect()
    }

    /// One file that the watcher will not move, and that is in no set.
    fn resting_file(&mut self) -> Option<PathBuf> {
        let resting = self.places().into_iter().filter(|(id, path)| {
            (self.kept.contains(id) || self.asked.contains(id) || !is_loose(path))
                && !self.sets.iter().any(|set| set.contains(id))
        });
        let paths: Vec<_> = resting
            .map(|(_, path)| self.sandbox.inbox().join(path))
            .collect();
        self.rng.choice(paths)
    }

    fn download(&mut self) {
        let number = self.files;
        match self.rng.u8(..6) {
            0 => (0..=BULK_LIMIT)
                .for_each(|file| _ = self.write(&format!("flood {number}-{file}.txt"))),
            1 => _ = self.write(&format!("tool{number}.sh")),
            2 | 3 => {
                let endings = self
                    .rng
                    .choice([
                        ["7z.001", "7z.002"],
                        ["sqlite", "sqlite-wal"],
                        ["txt", "txt.sig"],
                    ])
                    .unwrap();
                let [first, second] = endings.map(|ending| format!("set{number}.{ending}"));
                let set = [
                    self.write(&format!("{second}.crdownload")),
                    self.write(&first),
                ];
                self.sets.push(set);
                self.unfinished.push(second);
            }
            // A name that comes again and again, as `download.pdf` does.
            _ if !self.sandbox.has("download.txt") => {
                self.write("download.txt.part");
                self.rename("download.txt.part", "download.txt");
            }
            _ => _ = self.write(&format!("note {number}.txt")),
        }
    }

    fn rename(&self, from: impl AsRef<Path>, to: impl AsRef<Path>) {
        fs::rename(
            self.sandbox.inbox().join(from),
            self.sandbox.inbox().join(to),
        )
        .unwrap();
    }

    fn finish_download(&mut self) {
        if let Some(name) = self.unfinished.pop() {
            self.rename(format!("{name}.crdownload"), name);
        }
    }

    fn edit(&mut self) {
        let Some(path) = self.resting_file() else {
            return;
        };
        let text = fs::read_to_string(&path).unwrap();
        let (edited, aside) = (
            text.replacen("We", "we", 1).replacen("we a", "We A", 1),
            path.with_added_extension("tmp"),
        );
        match self.rng.u8(..3) {
            0 => fs::File::options()
                .append(true)
                .open(&path)
                .unwrap()
                .write_all(b"More.\n")
                .unwrap(),
            1 => {
                let draft = path.with_file_name(".draft");
                fs::write(&draft, edited).unwrap();
                self.rename(draft, path);
            }
            _ => {
                self.rename(&path, &aside);
                fs::write(&path, text + "And more.\n").unwrap();
                fs::remove_file(aside).unwrap();
            }
        }
    }

    fn rename_a_file(&mut self) {
        if let Some(path) = self.resting_file() {
            let name = path.with_file_name(format!("mine {}", self.log.len()));
            self.rename(&path, name.with_extension(path.extension().unwrap()));
            // Undo takes no guess at a filed file that has lost both its name and its identity unseen.
            self.daemon().get("/history");
        }
    }

    /// Notes what is being asked, and gives one of the questions.
    fn read_questions(&mut self) -> Option<(Value, Vec<Id>)> {
        let pending = self.daemon().get("/state")["pending"]
            .as_array()
            .unwrap()
            .clone();
        let questions: Vec<_> = pending
            .into_iter()
            .map(|question| (question["id"].clone(), self.ids_of(&question["files"])))
            .collect();
        self.asked.extend(questions.iter().flat_map(|(_, ids)| ids));
        self.rng.choice(questions)
    }

    fn answer(&mut self) {
        let Some((id, files)) = self.read_questions() else {
            return;
        };
        let approve = self.rng.bool();
        let reply = self
            .daemon()
            .request(Method::POST, "/decide")
            .json(&json!({"id": id, "approve": approve}))
            .send()
            .unwrap();
        // An edit may have just closed the question, which is then asked again.
        if !reply.status().is_success() {
            return assert!([404, 409].contains(&reply.status().as_u16()));
        }
        let (moved, places) = (
            reply.json::<Value>().unwrap()["moved"].clone(),
            self.places(),
        );
        assert!(
            moved == 0 || moved == files.len() && files.iter().all(|id| !is_loose(&places[id])),
            "{:#?}",
            self.log
        );
        for file in files {
            self.asked.remove(&file);
            if let Some(files) = &mut self.came_in_pause {
                files.remove(&file);
            }
            self.kept.extend((!approve).then_some(file));
        }
    }

    fn pause_or_resume(&mut self) {
        let route = if self.came_in_pause.take().is_some() {
            "/resume"
        } else {
            "/pause"
        };
        self.daemon().post(route, json!({}));
        self.came_in_pause = (route == "/pause").then(BTreeSet::new);
    }

    fn untick(&mut self) {
        let waiting = self.came_in_pause.clone().unwrap_or_default();
        let (plan, places) = (self.daemon().post("/plan", json!({})), self.places());
        let is_free = |id: &Id| {
            let items = plan["items"].as_array().unwrap();
            items.iter().any(|item| {
                item["name"].as_str() == places[id].to_str() && item["verdict"] == "ALLOW"
            })
        };
        if let Some(id) = waiting.into_iter().find(is_free) {
            self.daemon()
                .post("/tick", json!({"files": [places[&id]], "ticked": false}));
            self.kept.insert(id);
            self.kept
                .extend(self.sets.iter().filter(|set| set.contains(&id)).flatten());
        }
    }

    fn undo(&mut self) {
        let recent = self.daemon().get("/state")["recent"]
            .as_array()
            .unwrap()
            .clone();
        let Some(moved) = self.rng.choice(recent) else {
            return;
        };
        let mut what = if self.rng.bool() {
            json!({"move": moved["id"]})
        } else {
            json!({"run": moved["run"]})
        };
        what["edited"] = self.rng.bool().into();
        let before = self.places();
        let report = self.daemon().post("/undo", what);
        let back: Vec<_> = self
            .places()
            .into_iter()
            .filter(|(id, path)| is_loose(path) && !is_loose(&before[id]))
            .collect();
        assert_eq!(report["restored"], back.len(), "{report} {:#?}", self.log);
        for failure in report["failures"].as_array().unwrap() {
            assert!(
                self.sandbox.has(failure["file"].as_str().unwrap()),
                "{failure} {:#?}",
                self.log
            );
        }
        self.kept.extend(back.into_iter().map(|(id, _)| id));
    }

    fn restart(&mut self) {
        self.read_questions();
        let daemon = self.daemon.take().unwrap();
        if self.rng.bool() {
            daemon.stop();
        } else {
            drop(daemon);
        }
        self.daemon = Some(self.sandbox.daemon(&[]));
        assert_eq!(
            self.daemon().get("/state")["paused"],
            self.came_in_pause.is_some()
        );
    }

    fn step(&mut self) {
        let acts: [(&str, Act); 13] = [
            ("download", Self::download),
            ("download", Self::download),
            ("download", Self::download),
            ("finish a download", Self::finish_download),
            ("edit", Self::edit),
            ("edit", Self::edit),
            ("rename", Self::rename_a_file),
            ("answer", Self::answer),
            ("pause or resume", Self::pause_or_resume),
            ("untick", Self::untick),
            ("undo", Self::undo),
            ("undo", Self::undo),
            ("restart", Self::restart),
        ];
        let (name, act) = self.rng.choice(acts).unwrap();
        self.log.push(name.into());
        act(self);
        thread::sleep(Duration::from_millis(
            self.rng.choice([0, 50, 300, 900]).unwrap(),
        ));
    }

    fn assert_nothing_went_that_should_stay(&self) {
        let places = self.places();
        for id in self
            .kept
            .iter()
            .chain(&self.asked)
            .chain(self.came_in_pause.iter().flatten())
        {
            assert!(
                is_loose(&places[id]),
                "{:?} was to stay: {:#?}",
                places[id],
                self.log
            );
        }
        // A set is apart only for the instant between two renames.
        for [one, other] in self
            .sets
            .iter()
            .filter(|[one, other]| places[one].parent() != places[other].parent())
        {
            self.daemon().get("/history");
            let places = self.places();
            assert_eq!(
                places[one].parent(),
                places[other].parent(),
                "{:#?}",
                self.log
            );
        }
    }

    /// Every file is filed, kept or asked about in the end, and the history has exactly the filed ones.
    fn assert_all_is_accounted_for(&mut self) {
        while !self.unfinished.is_empty() {
            self.finish_download();
        }
        if self.came_in_pause.is_some() {
            self.pause_or_resume();
        }
        until(|| {
            let pending = self.daemon().get("/state")["pending"].clone();
            let asked: Vec<_> = pending
                .as_array()
                .unwrap()
                .iter()
                .flat_map(|question| self.ids_of(&question["files"]))
                .collect();
            let mut loose = self.places().into_iter().filter(|(_, path)| is_loose(path));
            loose
                .all(|(id, _)| self.kept.contains(&id) || asked.contains(&id))
                .then_some(())
        });
        self.assert_nothing_went_that_should_stay();
        let history = self.daemon().get("/history");
        let moves = history["runs"]
            .as_array()
            .unwrap()
            .iter()
            .flat_map(|run| run["files"].as_array().unwrap());
        let listed: BTreeSet<_> = moves
            .map(|moved| {
                (
                    moved["current"].as_str().unwrap().into(),
                    moved["present"] == true,
                )
            })
            .collect();
        let filed = self.places().into_values().filter(|path| !is_loose(path));
        assert_eq!(
            listed,
            filed.map(|path| (path, true)).collect(),
            "{:#?}",
            self.log
        );
    }
}

#[test]
fn whatever_the_user_does_nothing_is_lost_parted_or_moved_against_their_word() {
    let seeds = std::env::var("DZ_TEST_SEEDS").map_or(4, |seeds| seeds.parse().unwrap());
    for seeds in Vec::from_iter(0..seeds).chunks(4) {
        thread::scope(|scope| {
            for &seed in seeds {
                let live = move || {
                    let mut user = User::new(seed);
                    for _ in 0..STEPS {
                        user.step();
                        user.assert_nothing_went_that_should_stay();
                    }
                    user.assert_all_is_accounted_for();
                };
                thread::Builder::new()
                    .name(format!("seed {seed}"))
                    .spawn_scoped(scope, live)
                    .unwrap();
            }
        });
    }
}
