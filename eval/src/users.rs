//! Simulated users, each with one habit and a shaky hand.

use dz_filing::{Decision, Traits};
use fastrand::Rng;
use jiff::Timestamp;

/// The share of decisions that go against the habit.
const NOISE: f32 = 0.1;

/// A kind, its extensions with their file types, its typical size as a power of ten, and its depth.
type Sort = (
    &'static str,
    &'static [(&'static str, &'static str)],
    f32,
    usize,
);
const PDF: (&str, &str) = ("pdf", "pdf");
const SORTS: [Sort; 6] = [
    ("receipt", &[PDF, ("jpg", "picture")], 5.4, 3),
    ("invoice", &[PDF], 5.0, 3),
    ("photo", &[("jpg", "picture"), ("heic", "picture")], 6.3, 2),
    ("screenshot", &[("png", "picture")], 5.7, 2),
    ("document", &[PDF, ("docx", "wordprocessor")], 5.5, 1),
    (
        "spreadsheet",
        &[("xlsx", "workbook"), ("csv", "csv")],
        4.8,
        2,
    ),
];

pub(crate) struct Habit {
    pub(crate) name: &'static str,
    rejects: fn(&User, &Traits) -> bool,
}

pub(crate) const HABITS: [Habit; 4] = [
    Habit {
        name: "one kind",
        rejects: |user, traits| user.dislikes(0, traits),
    },
    Habit {
        name: "large files",
        rejects: |user, traits| traits.bytes as f32 > user.large_bytes,
    },
    Habit {
        name: "old files of one kind",
        rejects: |user, traits| user.dislikes(0, traits) && traits.age_days > user.old_days,
    },
    Habit {
        name: "a habit that changes",
        rejects: |user, traits| user.dislikes(usize::from(user.made >= user.change), traits),
    },
];

/// Yields decisions, each with its true risk.
pub(crate) struct User {
    habit: &'static Habit,
    rng: Rng,
    kinds: [&'static str; 2],
    large_bytes: f32,
    old_days: f32,
    /// The decision from which the second kind takes the place of the first.
    change: usize,
    made: usize,
}

impl User {
    /// A habit that changes does so halfway through the first `decisions`.
    pub(crate) fn new(habit: &'static Habit, seed: u64, decisions: usize) -> Self {
        let mut rng = Rng::with_seed(seed);
        let mut kinds = SORTS.map(|sort| sort.0);
        rng.shuffle(&mut kinds);
        let (large_bytes, old_days) = (10f32.powf(5.8 + 0.6 * rng.f32()), 5.0 + 25.0 * rng.f32());
        Self {
            habit,
            rng,
            kinds: [kinds[0], kinds[1]],
            large_bytes,
            old_days,
            change: decisions / 2,
            made: 0,
        }
    }

    fn dislikes(&self, which: usize, traits: &Traits) -> bool {
        traits.category.as_ref().map(dz_types::AnyKind::as_str) == Some(self.kinds[which])
    }

    fn file(&mut self) -> Traits {
        let rng = &mut self.rng;
        let (kind, types, magnitude, depth) = SORTS[rng.usize(..SORTS.len())];
        let (extension, file_type) = types[rng.usize(..types.len())];
        let mut traits = Traits::default();
        (traits.category, traits.depth) = (Some(kind.into()), depth);
        (traits.extension, traits.file_type) = (extension.into(), Some(file_type.into()));
        (traits.decider, traits.confidence) =
            (Some("builtin".into()), Some(1.0 - 0.5 * rng.f32().powi(3)));
        traits.bytes = 10f32.powf(magnitude + 1.5 * (rng.f32() - rng.f32())) as u64;
        traits.age_days = 700f32.powf(rng.f32()) - 1.0;
        traits.is_dated = rng.f32() < 0.7;
        traits
    }
}

impl Iterator for User {
    type Item = (Decision, f32);

    fn next(&mut self) -> Option<Self::Item> {
        let traits = self.file();
        let risk = if (self.habit.rejects)(self, &traits) {
            1.0 - NOISE
        } else {
            NOISE
        };
        self.made += 1;
        let at = Timestamp::from_second(self.made as i64).ok()?;
        Some((Decision::new(traits, at, self.rng.f32() < risk), risk))
    }
}
