//! The folder and the name that a file gets: by a rule of the user's, else as learnt, else by default.

use std::path::{Path, PathBuf};

use dz_types::{
    Kind, Place,
    name::{self, Role, fold},
};
use jiff::{Timestamp, civil::Date, tz::TimeZone};

use crate::{
    Destination, Mark, Proposal, Rules, Tree,
    rules::{Fields, Rule, SHELVES},
    safe_name::{safe, safe_or_unnamed},
    scan::sets,
};

/// One file under one rule.
pub(super) struct Naming<'a> {
    rule: &'a Rule,
    /// The tree, with its own rule for the kind.
    tree: Option<(&'a Tree, &'a Rule)>,
    proposal: &'a Proposal,
    /// The name that it came with.
    name: &'a Path,
    original: String,
    extension: String,
    /// The ending that it gains, since its own belies its bytes.
    pub(super) true_ending: Option<&'static str>,
    modified: Timestamp,
}

impl<'a> Naming<'a> {
    pub(super) fn new(
        rules: &'a Rules,
        tree: Option<&'a Tree>,
        proposal: &'a Proposal,
        name: &'a Path,
        modified: Timestamp,
    ) -> Self {
        let (mut original, mut extension) = name::split(name);
        let true_ending = proposal.usual_ending.filter(|ending| belies(name, ending));
        if let Some(ending) = true_ending {
            // An ending that is not known may be a word of the name.
            if name::role(name) == Role::Part {
                original += &extension;
            }
            extension = format!(".{ending}");
        }
        Self {
            rule: rules.rule(&proposal.category),
            tree: tree
                .map(|tree| (tree, tree.rules.rule(&proposal.category)))
                .filter(|(_, rule)| rule.kind == proposal.category),
            proposal,
            name,
            original,
            extension,
            true_ending,
            modified,
        }
    }

    /// What was learnt, unless a rule names the folder.
    pub(super) fn destination(&self) -> Option<&'a Destination> {
        let is_ruled = self.rule.sets_folder || self.tree.is_some_and(|(_, rule)| rule.sets_folder);
        self.proposal.destination.as_ref().filter(|_| !is_ruled)
    }

    pub(super) fn folder(&self) -> Place {
        match (self.destination(), self.tree) {
            (Some(destination), _) => destination.folder.clone(),
            (_, Some((tree, rule))) if rule.sets_folder && !self.rule.sets_folder => {
                tree.root.join(self.folder_by(rule))
            }
            _ => Place::from(&self.usual_folder()),
        }
    }

    /// The one in the inbox.
    pub(super) fn usual_folder(&self) -> PathBuf {
        self.folder_by(self.rule)
    }

    fn folder_by(&self, rule: &Rule) -> PathBuf {
        let is_shelved = rule.kind == Kind::Other && !rule.sets_folder;
        if let Some(shelf) = self.shelf().filter(|_| is_shelved) {
            return shelf.into();
        }
        let mut fields = self.fields(self.title());
        fields.date = fields.date.or(self.proposal.unsure_date);
        let parts = rule.folder.iter().map(|part| part.fill(&fields));
        let folder: PathBuf = parts.filter(|part| !part.is_empty()).collect();
        if folder.as_os_str().is_empty() {
            "Other".into()
        } else {
            folder
        }
    }

    /// The rule that names it.
    fn name_rule(&self) -> &'a Rule {
        match self.tree {
            Some((tree, rule))
                if !self.rule.sets_name && rule.sets_name && self.folder().root == tree.root =>
            {
                rule
            }
            _ => self.rule,
        }
    }

    pub(super) fn old_name(&self) -> &Path {
        self.name
    }

    /// The new name's stem and extension; `None` if the old name is kept exactly.
    pub(super) fn new_name(&self) -> Option<(String, &str)> {
        // Programs look for these by name, and nothing inside gives a better one.
        let is_opaque = matches!(
            self.rule.kind.built_in(),
            Some(Kind::Installer | Kind::Other)
        ) || self.proposal.is_program
            || self.shelf().is_some();
        let rule = self.name_rule();
        if is_opaque && !rule.sets_name {
            return self
                .true_ending
                .map(|_| (safe_or_unnamed(&self.original), self.extension.as_str()));
        }
        let learnt = (self.destination().and_then(|it| it.stem.as_deref()))
            .filter(|_| !rule.sets_name)
            .map_or(String::new(), |stem| safe(&self.stem_with_marks(stem)));
        let title = self.title_with_marks();
        let stems = [learnt, rule.name.fill(&self.fields(&title)), safe(&title)];
        let stem = stems.into_iter().find(|stem| !stem.is_empty());
        let mut stem = stem.unwrap_or_else(|| safe_or_unnamed(&self.original));
        // A file with no extension must not gain one from a dot in its title.
        if self.extension.is_empty() && !name::split(&stem).1.is_empty() {
            stem = stem.replace('.', "-");
        }
        Some((stem, &self.extension))
    }

    fn shelf(&self) -> Option<&'static str> {
        let role = if sets::is_volume(self.name) && self.rule.kind == Kind::Other {
            Role::Archive
        } else {
            name::role(self.name)
        };
        // Many a program's own format is a zip, and no archive to its user.
        let by_bytes = SHELVES.iter().find(|(its, file_type, _)| {
            *file_type == self.proposal.file_type
                && (*its != Role::Archive || role == Role::Unnamed)
        });
        let by_name = SHELVES
            .iter()
            .find(|(its, ..)| *its == role && self.true_ending.is_none());
        by_name.or(by_bytes).map(|(.., folder)| *folder)
    }

    fn title(&self) -> &str {
        self.proposal.title.as_deref().unwrap_or(&self.original)
    }

    fn fields<'f>(&'f self, title: &'f str) -> Fields<'f> {
        let Proposal {
            date,
            marks,
            category,
            vendor,
            number,
            total,
            ..
        } = self.proposal;
        let spells_date = |text: &str| {
            let is_spelt = |mark: &Mark| {
                date.is_some_and(|date| mark.dates.contains(&date)) && holds(text, &mark.text)
            };
            date.is_some_and(|date| text.contains(&date.to_string())) || marks.iter().any(is_spelt)
        };
        Fields {
            date: *date,
            modified: TimeZone::system().to_datetime(self.modified).date(),
            title,
            is_title_dated: spells_date(title),
            category: category.as_str(),
            original: &self.original,
            is_original_dated: spells_date(&self.original),
            vendor: vendor.as_deref().unwrap_or_default(),
            number: number.as_deref().unwrap_or_default(),
            total: total.as_deref().unwrap_or_default(),
        }
    }

    /// A learnt stem, followed by whatever the old name said that it lacks.
    fn stem_with_marks(&self, stem: &str) -> String {
        let Proposal { date, marks, .. } = self.proposal;
        let separator = ["_", " "].into_iter().find(|it| stem.contains(it));
        let is_dated = |date: Date| stem.contains(&date.strftime("%y").to_string());
        let is_said = |mark: &&Mark| {
            holds(stem, &mark.text)
                || date.is_some_and(|date| mark.dates.contains(&date) && is_dated(date))
        };
        let lacking = marks.iter().filter(|mark| !is_said(mark));
        let parts = std::iter::once(stem).chain(lacking.map(|mark| mark.text.as_str()));
        Vec::from_iter(parts).join(separator.unwrap_or("-"))
    }

    /// The title, followed by whatever the old name said that the new one would lack.
    fn title_with_marks(&self) -> String {
        let mut title = self.title().to_owned();
        let name = self.name_rule().name.fill(&self.fields(&title));
        let day = self
            .proposal
            .date
            .filter(|date| name.contains(&date.to_string()));
        let (spelt_day, rest) = match day.map(|day| day.to_string()) {
            Some(day) => (day.clone(), name.replacen(&day, " ", 1)),
            None => (String::new(), name),
        };
        for Mark { text, dates } in &self.proposal.marks {
            let is_in_day = day.is_some_and(|day| dates.contains(&day))
                || spelt_day.starts_with(text.as_str()) && matches!(text.len(), 4 | 7);
            if is_in_day {
                continue;
            } else if holds(&rest, text) || holds(&title, text) {
                // A title's hyphens would make another version of `1.2`.
                title = title.replacen(&text.replace('.', "-"), text, 1);
            } else {
                title = format!("{title}-{text}");
            }
        }
        title
    }
}

/// Whether a file with the `usual` ending would not open under `name`.
fn belies(name: &Path, usual: &str) -> bool {
    let ending = name::ending(name);
    match name::role(name) {
        Role::Unnamed => true,
        // Illustrator's files are PDFs too.
        Role::Picture | Role::Paper | Role::Data | Role::Blob | Role::Part => {
            usual == "pdf" && !["pdf", "ai"].contains(&ending.as_str())
        }
        _ => false,
    }
}

/// Whether `text` has the words and numbers of `mark` in a row, whatever stands between them.
fn holds(text: &str, mark: &str) -> bool {
    let spaced = |text: &str| {
        let letters: Vec<_> = fold(text).chars().collect();
        let runs = letters.chunk_by(|a, b| {
            a.is_alphabetic() && b.is_alphabetic() || a.is_numeric() && b.is_numeric()
        });
        let runs = runs.filter(|run| run[0].is_alphanumeric());
        runs.fold(String::from(" "), |all, run| {
            all + &String::from_iter(run) + " "
        })
    };
    spaced(text).contains(&spaced(mark))
}
