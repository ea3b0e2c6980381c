//! What a run will do, as the user previewed it.

use std::path::{Path, PathBuf};

use jiff::{Timestamp, civil::Date};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::{
    Error, Inbox, Occasion, Result,
    names::fold,
    stored_path::{self, bytes},
};

/// What happens to a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Action {
    /// It is filed.
    Move,
    /// It goes to `.dropzone/quarantine`, which dz never empties.
    Quarantine,
    /// It stays.
    Skip,
}

/// What the guard says, from the mildest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Verdict {
    /// It may go ahead.
    Allow,
    /// It waits for the user's approval.
    Review,
    /// No approval releases it.
    Block,
}

/// Who made a plan. Only a user's plan is run without naming it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Origin {
    /// The user asked for it.
    User,
    /// It was made unattended.
    Watcher,
    /// It refiles one file, loose or not, whose kind the user put right.
    Correction,
    /// An assistant asked for it.
    Assistant,
}

/// The plan for one loose file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Item {
    /// Its name in the folder.
    #[serde(with = "stored_path")]
    pub name: PathBuf,
    /// What happens to it.
    pub action: Action,
    /// Whether that may go ahead.
    pub verdict: Verdict,
    /// Why, for the user.
    pub reason: String,
    /// Where it goes, unless it is skipped.
    #[serde(with = "stored_path::optional")]
    pub target: Option<PathBuf>,
    /// Its kind, if it was classified.
    pub category: Option<String>,
    /// How sure the kind is.
    pub confidence: Option<f32>,
    /// What decided the kind.
    pub engine: Option<String>,
    /// Its own date.
    pub date: Option<Date>,
    /// A reminder that comes with the move.
    pub follow_up: Option<FollowUp>,
    /// Whether the user approved this content for this target.
    #[serde(skip)]
    pub approved: bool,
    /// How likely the user is to move it back, if a gate was asked.
    pub undo_risk: Option<f32>,
    /// What its bytes are, such as `pdf`.
    pub(crate) file_type: Option<String>,
    pub(crate) sha256: String,
    pub(crate) size: i64,
    pub(crate) modified: i64,
    /// The copy that stays, if this one is a duplicate.
    #[serde(with = "stored_path::optional")]
    pub(crate) keeper: Option<PathBuf>,
    /// The first file of the set that it moves with.
    #[serde(with = "stored_path::optional")]
    pub(crate) set: Option<PathBuf>,
}

/// A calendar file about a date that is still ahead.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct FollowUp {
    /// Where it is written.
    #[serde(with = "stored_path")]
    pub target: PathBuf,
    /// What happens on that date.
    pub occasion: Occasion,
    /// The date.
    pub date: Date,
    pub(crate) subject: String,
}

/// A saved plan.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Plan {
    /// Names it in `dz run --plan`.
    pub id: String,
    /// When it was made.
    pub at: Timestamp,
    /// Who made it.
    pub origin: Origin,
    /// Its files, less those that a run of it has moved.
    pub items: Vec<Item>,
}

impl Item {
    /// Whether a run moves it.
    pub fn is_ready(&self) -> bool {
        self.action != Action::Skip
            && (self.verdict == Verdict::Allow || self.verdict == Verdict::Review && self.approved)
    }

    /// Whether it waits for the user's approval.
    pub fn is_held(&self) -> bool {
        self.action != Action::Skip && self.verdict == Verdict::Review && !self.approved
    }

    /// The first file of the set that it moves with, or else its own name.
    pub fn leader(&self) -> &Path {
        self.set.as_ref().unwrap_or(&self.name)
    }

    /// The SHA-256 of the content that was planned; empty if it could not be read.
    pub fn sha256(&self) -> &str {
        &self.sha256
    }

    /// What an approval is given for.
    pub(crate) fn fingerprint(&self) -> String {
        let target = self.target.as_deref().map(bytes).unwrap_or_default();
        hex::encode(Sha256::digest(
            [bytes(&self.name), self.sha256.as_bytes(), target].join(&0),
        ))
    }
}

/// Those of `candidates` that the user means by `wanted`: an old name, a path or a new name.
/// An exact spelling wins over one in another case or Unicode form.
pub(crate) fn meant<'a, T>(
    wanted: &Path,
    candidates: &'a [T],
    places: impl Fn(&T) -> (&Path, &Path),
) -> Vec<&'a T> {
    let folded = fold(wanted);
    let exact = |path: &Path| path == wanted;
    let loose =
        |path: &Path| fold(path) == folded || path.to_string_lossy() == wanted.to_string_lossy();
    let mut readings = [&exact as &dyn Fn(&Path) -> bool, &loose]
        .into_iter()
        .map(|is_wanted| {
            let is_meant = |candidate: &&T| {
                let (from, to) = places(candidate);
                is_wanted(from)
                    || is_wanted(to)
                    || to.file_name().is_some_and(|name| is_wanted(name.as_ref()))
            };
            candidates.iter().filter(is_meant).collect::<Vec<_>>()
        });
    readings.find(|found| !found.is_empty()).unwrap_or_default()
}

impl Inbox<'_> {
    /// The plan called `id`, or else the user's latest. An altered plan is an error.
    pub fn saved_plan(&self, id: Option<&str>) -> Result<Option<Plan>> {
        match (self.journal.plan(id)?, id) {
            (None, Some(id)) => Err(Error::Plan(format!(
                "this folder has no plan {id}; `dz preview` makes one"
            ))),
            (plan, _) => Ok(plan),
        }
    }

    /// Approves the held files of `plan` that are `named`, or all of them, each with its set.
    /// Gives the items that were approved.
    pub fn approve(&self, plan: &mut Plan, named: Option<&[PathBuf]>) -> Result<Vec<Item>> {
        let mut chosen = std::collections::HashSet::new();
        for name in named.unwrap_or_default() {
            let found = meant(&self.relative(name), &plan.items, |item| {
                (&item.name, item.target.as_ref().unwrap_or(&item.name))
            });
            match found[..] {
                [] => {
                    return Err(Error::Refused(format!(
                        "the plan has no file {}",
                        name.display()
                    )));
                }
                [item] if item.verdict == Verdict::Block || item.action == Action::Skip => {
                    return Err(Error::Refused(format!(
                        "{} cannot be approved: {}",
                        name.display(),
                        item.reason
                    )));
                }
                [item] => chosen.insert(item.leader().to_owned()),
                _ => {
                    return Err(Error::Refused(format!(
                        "several files of the plan fit {}; give the old name",
                        name.display()
                    )));
                }
            };
        }
        let is_chosen = |item: &Item| named.is_none() || chosen.contains(item.leader());
        let mut approved = Vec::new();
        for item in plan
            .items
            .iter_mut()
            .filter(|item| item.is_held() && is_chosen(item))
        {
            item.approved = true;
            approved.push(item.clone());
        }
        self.journal.approve(&approved)?;
        Ok(approved)
    }
}
