//! What was observed about one answer.

use std::borrow::Cow;

/// One observation.
#[derive(Clone, Debug)]
pub struct Feature {
    /// What it is, as a clause that a person can read. The weights go by it.
    pub name: Cow<'static, str>,
    /// How far it holds; mostly 1.
    pub value: f32,
    /// A closer account, such as the words that were found.
    pub(crate) detail: Option<String>,
}

/// The observations that hold.
#[derive(Clone, Debug, Default)]
pub struct Features(pub Vec<Feature>);

impl Features {
    pub(crate) fn of(name: impl Into<Cow<'static, str>>) -> Self {
        let mut features = Self::default();
        features.note(name);
        features
    }

    pub(crate) fn note(&mut self, name: impl Into<Cow<'static, str>>) {
        self.measure(name, 1.0);
    }

    pub(crate) fn note_each(&mut self, tests: impl IntoIterator<Item = (bool, &'static str)>) {
        for (holds, name) in tests {
            self.measure(name, f32::from(holds));
        }
    }

    pub(crate) fn measure(&mut self, name: impl Into<Cow<'static, str>>, value: f32) {
        self.push(name.into(), value, None);
    }

    pub(crate) fn quote(&mut self, name: &'static str, value: f32, detail: String) {
        self.push(name.into(), value, Some(detail));
    }

    fn push(&mut self, name: Cow<'static, str>, value: f32, detail: Option<String>) {
        if value.is_normal() {
            self.0.push(Feature {
                name,
                value,
                detail,
            });
        }
    }
}
