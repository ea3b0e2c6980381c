//! The index with made-up vectors: a warm folder against the exact scan, and the stored format.

use std::{collections::HashSet, fs, path::Path};

use dz_index::{Change, Error, Filter, Folder, Index, Part, Query, Stamp, Stored, WarmFolder};
use dz_types::Hash;
use tempfile::TempDir;

const DIMENSIONS: usize = 96;

struct Fixture {
    index: Index,
    folder: Folder,
    root: TempDir,
}

impl Fixture {
    fn new() -> Self {
        let root = TempDir::new().unwrap();
        let index = Index::open(root.path()).unwrap();
        index.vectors().use_model("test", 0).unwrap();
        let folder = index.folder(Path::new("/inbox")).unwrap();
        index.writer(&folder).unwrap().keywords().repair().unwrap();
        Self {
            index,
            folder,
            root,
        }
    }

    /// Adds files named by their text.
    fn add(&self, files: &[(String, Vec<f32>)]) {
        let writer = self.index.writer(&self.folder).unwrap();
        let stamp = Stamp::of(&fs::metadata(self.root.path()).unwrap());
        writer
            .apply(
                &files
                    .iter()
                    .map(|(text, _)| Change::Added(text.into(), stamp))
                    .collect::<Vec<_>>(),
                1,
            )
            .unwrap();
        let listed = self
            .index
            .files()
            .of(&self.folder)
            .unwrap()
            .into_iter()
            .filter(|file| file.hash.is_none());
        for (mut file, (text, vector)) in listed.zip(files) {
            let (hash, mut content) = (Hash::of(text.as_bytes()), Stored::default());
            content.text.clone_from(text);
            self.index.contents().put(&hash, &content).unwrap();
            self.index
                .vectors()
                .put("test", &hash, Part::Passage(0), vector)
                .unwrap();
            file.hash = Some(hash);
            writer.update(&file).unwrap();
        }
        writer.keywords().commit().unwrap();
    }

    fn remove_every(&self, step: usize) {
        let files = self.index.files().of(&self.folder).unwrap();
        let changes: Vec<_> = files
            .iter()
            .step_by(step)
            .map(|file| Change::Removed(file.id))
            .collect();
        self.index
            .writer(&self.folder)
            .unwrap()
            .apply(&changes, 0)
            .unwrap();
        self.index.contents().sweep(|_| true).unwrap();
    }

    /// The share of the exact scan's ten likeliest files that `warm` gives too.
    fn recall(&self, warm: &WarmFolder, filter: &Filter, queries: &[Vec<f32>]) -> f32 {
        let (mut expected, mut found) = (0, 0);
        for vector in queries {
            let mut query = Query::new("anything");
            (query.vector, query.filter) = (Some(vector.as_slice()), filter.clone());
            let ids = |query: &Query| {
                let likeliest = self.index.search(&self.folder, query).observe().unwrap();
                HashSet::<_>::from_iter(likeliest.iter().take(10).map(|(file, _)| file.id))
            };
            let exact = ids(&query);
            query.warm = Some(warm);
            expected += exact.len();
            found += exact.intersection(&ids(&query)).count();
        }
        assert!(
            expected > 5 * queries.len(),
            "only {expected} hits to compare"
        );
        found as f32 / expected as f32
    }
}

/// A unit vector near `centre`.
fn near(centre: &[f32], spread: f32, dice: &mut fastrand::Rng) -> Vec<f32> {
    let vector: Vec<_> = centre
        .iter()
        .map(|value| value + spread * (dice.f32() - 0.5))
        .collect();
    let length = vector.iter().map(|value| value * value).sum::<f32>().sqrt();
    vector.iter().map(|value| value / length).collect()
}

#[test]
fn a_warm_folder_agrees_with_the_exact_scan_also_after_deletions() {
    let mut dice = fastrand::Rng::with_seed(7);
    // Clusters with more files than a node has links must not become islands.
    let centres: Vec<_> = (0..36)
        .map(|_| near(&[0.0; DIMENSIONS], 1.0, &mut dice))
        .collect();
    let mut sample = |number: usize| near(&centres[number % centres.len()], 0.15, &mut dice);
    let files: Vec<_> = (0..4500)
        .map(|number| {
            (
                format!(
                    "f{number}.{}",
                    ["pdf", "jpg", "txt", "png", "zip"][number % 5]
                ),
                sample(number),
            )
        })
        .collect();
    let queries: Vec<_> = (0..40).map(sample).collect();
    let fixture = Fixture::new();
    let (mut warm, mut some) = (WarmFolder::default(), Filter::default());
    some.endings = vec!["pdf".into(), "jpg".into()];
    let mut check = |step: &str| {
        assert!(!warm.is_current(&fixture.index).unwrap());
        warm.refresh(&fixture.index, &fixture.folder).unwrap();
        assert!(warm.is_current(&fixture.index).unwrap());
        // The graph answers the first, and the sketches the second.
        for filter in [&Filter::default(), &some] {
            let recall = fixture.recall(&warm, filter, &queries);
            assert!(recall >= 0.98, "recall {recall} {step}, with {filter:?}");
        }
    };

    fixture.add(&files[..4000]);
    check("when new");
    fixture.remove_every(7);
    check("after deletions");
    fixture.add(&files[4000..]);
    check("after additions");
    fixture.remove_every(2);
    check("after a rebuild");
    let mut file = fixture.index.files().of(&fixture.folder).unwrap().remove(0);
    file.date = Some(jiff::civil::date(2020, 1, 2));
    fixture
        .index
        .writer(&fixture.folder)
        .unwrap()
        .update(&file)
        .unwrap();
    check("after a new date");
}

#[test]
fn vectors_of_two_models_are_never_mixed() {
    let fixture = Fixture::new();
    fixture.add(&[("a".into(), vec![0.6, 0.8])]);
    let hash = Hash::of(b"a");
    assert_eq!(
        fixture
            .index
            .vectors()
            .use_model("other", 4)
            .unwrap()
            .as_deref(),
        Some("test")
    );
    // A process that still has the old model loaded.
    fixture
        .index
        .vectors()
        .put("test", &hash, Part::Passage(0), &[0.6, 0.8])
        .unwrap();
    assert_eq!(
        fixture
            .index
            .vectors()
            .get(&hash, Part::Passage(0))
            .unwrap(),
        None
    );
    assert_eq!(
        fixture
            .index
            .files()
            .pending(&fixture.folder, 4)
            .unwrap()
            .len(),
        1
    );
}

#[test]
fn query_syntax_is_only_text() {
    let fixture = Fixture::new();
    fixture.add(&[("lease".into(), vec![1.0]), ("menu".into(), vec![1.0])]);
    let hits = fixture
        .index
        .search(&fixture.folder, &Query::new("-lease AND \"(*'; --"))
        .answer()
        .unwrap()
        .hits;
    assert_eq!(
        hits.iter()
            .map(|hit| hit.file.path.to_str().unwrap())
            .collect::<Vec<_>>(),
        ["lease"]
    );
}

#[test]
fn another_format_counts_as_damage_and_a_reset_mends_it() {
    let Fixture { index, root, .. } = Fixture::new();
    drop(index);
    rusqlite::Connection::open(root.path().join("catalogue.sqlite"))
        .unwrap()
        .pragma_update(None, "user_version", 99)
        .unwrap();
    assert!(matches!(Index::open(root.path()), Err(Error::Damaged(_))));
    Index::reset(root.path()).unwrap();
    assert_eq!(Index::open(root.path()).unwrap().folders().unwrap(), []);
}

#[test]
fn a_catalogue_of_format_1_opens_whole() {
    let (index, _root) = open_whole(include_str!("catalogue-1.sql"));
    assert_eq!(index.senders().spelling("ferntools").unwrap(), None);
}

#[test]
fn a_catalogue_of_format_2_opens_whole() {
    let (index, _root) = open_whole(include_str!("catalogue-2.sql"));
    assert_eq!(
        index.senders().spelling("ferntools").unwrap().unwrap(),
        "Fern Tools"
    );
}

/// Opens a stored catalogue, and checks that its one file is found in every way.
fn open_whole(catalogue: &str) -> (Index, TempDir) {
    let root = TempDir::new().unwrap();
    let stored = rusqlite::Connection::open(root.path().join("catalogue.sqlite")).unwrap();
    stored.execute_batch(catalogue).unwrap();
    let index = Index::open(root.path()).unwrap();
    let folder = index.folder(Path::new("/inbox")).unwrap();
    let writer = index.writer(&folder).unwrap();
    writer.keywords().repair().unwrap();
    writer.keywords().commit().unwrap();
    for (text, vector) in [
        ("puppy", None),
        ("scan1", None),
        ("dog", Some(&[1.0, 0.0][..])),
    ] {
        let mut query = Query::new(text);
        query.vector = vector;
        assert_eq!(
            index.search(&folder, &query).answer().unwrap().hits[0]
                .file
                .path,
            Path::new("vet.txt"),
            "{text}"
        );
    }
    drop(writer);
    (index, root)
}
