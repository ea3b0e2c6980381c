//! What a run will do, as the user previewed it.

use std::path::{Path, PathBuf};

use dz_os::stored_path::encode;
use dz_types::{AnyKind, Decider, Hash, Place, Root, name::fold};
use jiff::{Timestamp, civil::Date};
use serde::{Deserialize, Serialize};

use crate::{Amendment, Condition, FollowUp, Loose, Proposal, stored};

/// What happens to a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "camelCase")]
#[strum(serialize_all = "lowercase")]
pub enum Action {
    /// It is filed.
    Move,
    /// It goes to `.dropzone/quarantine`, which only the user empties.
    Quarantine,
    /// It stays.
    Skip,
}

/// What the guard says, from the mildest.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display,
)]
#[serde(rename_all = "UPPERCASE")]
#[strum(serialize_all = "UPPERCASE")]
pub enum Verdict {
    /// It may go ahead.
    Allow,
    /// It waits for the user's approval.
    Review,
    /// No approval releases it.
    Block,
}

/// Who made a plan. Only a user's plan is run without naming it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "camelCase")]
#[strum(serialize_all = "lowercase")]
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

/// What a target rests on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "camelCase")]
#[strum(serialize_all = "lowercase")]
pub enum Chooser {
    /// The user's rules, or the defaults.
    #[default]
    Rules,
    /// The places of files like it.
    Examples,
    /// The user's edit.
    User,
}

pub(crate) const EDITED: &str = "you chose its place";

/// The plan for one loose file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Item {
    /// Its name in the folder.
    #[serde(with = "stored")]
    pub name: PathBuf,
    /// What happens to it.
    pub action: Action,
    /// Whether that may go ahead.
    pub verdict: Verdict,
    /// Why, for the user.
    pub reason: String,
    /// Where it goes, unless it is skipped.
    #[serde(with = "stored")]
    pub target: Option<Place>,
    /// What that rests on.
    #[serde(default)]
    pub chooser: Chooser,
    /// Other folders of the target's root that it may belong in, the likeliest first.
    #[serde(default, with = "stored")]
    pub alternatives: Vec<PathBuf>,
    /// The folder in the inbox that the rules give it, if its target is another.
    #[serde(default, with = "stored")]
    pub usual_folder: Option<PathBuf>,
    /// Its kind, if it was classified.
    pub category: Option<AnyKind>,
    /// How sure the kind is.
    pub confidence: Option<f32>,
    /// What decided the kind.
    #[serde(rename = "engine")]
    pub decider: Option<Decider>,
    /// Its own date.
    pub date: Option<Date>,
    /// A reminder that comes with the move.
    pub follow_up: Option<FollowUp>,
    /// Whether the user approved this content for this target.
    #[serde(skip)]
    pub approved: bool,
    /// How likely the user is to move it back, if a gate was asked.
    pub undo_risk: Option<f32>,
    /// Whether it is held only until a model has been downloaded.
    #[serde(default)]
    pub awaits_model: bool,
    /// The verdict and the reason that it had, if it is held since the user unticked it.
    #[serde(skip)]
    pub(crate) unticked: Option<(Verdict, String)>,
    /// The ending that it gains, since its own belies its bytes.
    pub(crate) true_ending: Option<String>,
    /// The move that first filed it, if it is being refiled.
    pub(crate) origin: Option<i64>,
    /// The corrections that it is refiled for.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) amendments: Vec<Amendment>,
    /// The ids of the corrections that its facts follow.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) fixes: Vec<i64>,
    /// What its bytes are, such as `pdf`.
    pub(crate) file_type: Option<String>,
    /// The content that was planned, unless it could not be read.
    #[serde(with = "stored")]
    pub sha256: Option<Hash>,
    pub(crate) size: i64,
    pub(crate) modified: i64,
    /// The copy that stays, if this one is a duplicate.
    #[serde(with = "stored")]
    pub(crate) keeper: Option<Place>,
    /// The first file of the set that it moves with.
    #[serde(with = "stored")]
    pub(crate) set: Option<PathBuf>,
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
    /// Its files, less those that have been moved since.
    pub items: Vec<Item>,
    /// The [version](crate::Corrections::version) of the corrections that it follows.
    #[serde(default)]
    pub corrections: String,
    /// The tree that it files into.
    #[serde(default, with = "stored")]
    pub tree: Option<PathBuf>,
    /// The id of the last run before it.
    pub(crate) after_run: Option<i64>,
    /// Its files that have been moved since.
    #[serde(skip)]
    pub(crate) taken: Vec<Item>,
}

impl Plan {
    pub(crate) fn tree_root(&self) -> Option<Root> {
        self.tree.as_deref().map(|tree| Root::Tree(tree.into()))
    }
}

impl Item {
    /// An item with no target yet.
    pub(crate) fn new(
        file: &Loose,
        proposal: Option<&Proposal>,
        (action, verdict, reason): (Action, Verdict, String),
    ) -> Self {
        let is_held_move = (action, verdict) == (Action::Move, Verdict::Review);
        Self {
            name: file.name.clone(),
            action,
            verdict,
            reason,
            target: None,
            chooser: Chooser::Rules,
            alternatives: Vec::new(),
            usual_folder: None,
            category: proposal.map(|proposal| proposal.category.clone()),
            confidence: proposal.map(|proposal| proposal.confidence),
            decider: proposal.map(|proposal| proposal.decider.clone()),
            date: proposal.and_then(|proposal| proposal.date.or(proposal.unsure_date)),
            follow_up: None,
            approved: false,
            undo_risk: None,
            awaits_model: is_held_move && proposal.is_some_and(|proposal| proposal.awaits_model),
            unticked: None,
            true_ending: None,
            origin: None,
            amendments: Vec::new(),
            fixes: proposal.map_or(Vec::new(), |proposal| proposal.fixes.clone()),
            file_type: proposal.map(|proposal| proposal.file_type.clone()),
            sha256: file.sha256,
            size: file.stat.size,
            modified: file.stat.modified,
            keeper: match &file.condition {
                Condition::Duplicate(keeper) => Some(keeper.clone()),
                _ => None,
            },
            set: file.set.clone(),
        }
    }

    /// Names it in a plan, even if its name is not UTF-8.
    pub fn id(&self) -> String {
        name_id(&self.name)
    }

    /// Whether it stands alone, or is the first file of its set.
    pub fn leads(&self) -> bool {
        self.leader() == self.name
    }

    /// Whether it moves with other files.
    pub fn is_in_set(&self) -> bool {
        self.set.is_some()
    }

    /// Whether it is held since the user unticked it.
    pub fn is_unticked(&self) -> bool {
        self.unticked.is_some()
    }

    pub(crate) fn untick(&mut self) {
        if self.action != Action::Skip {
            let reason = std::mem::replace(&mut self.reason, "you unticked it".into());
            self.unticked = Some((self.verdict, reason));
            (self.verdict, self.approved) = (Verdict::Review, false);
        }
    }

    pub(crate) fn forget_tick(&mut self) {
        if let Some(before) = self.unticked.take() {
            (self.verdict, self.reason) = before;
        }
    }

    pub(crate) fn block(&mut self, reason: String) {
        (self.action, self.verdict, self.reason) = (Action::Skip, Verdict::Block, reason);
        (self.target, self.follow_up) = (None, None);
        self.alternatives.clear();
    }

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

    /// What an approval is given for.
    pub(crate) fn fingerprint(&self) -> String {
        let target = self.target.as_ref().map(Place::to_path).unwrap_or_default();
        let content = stored::Stored::spell(&self.sha256);
        Hash::of([&*encode(&self.name), content.as_bytes(), &encode(&target)].join(&0)).into()
    }
}

/// Stands for a name where only text can be sent. Two names that are not UTF-8 may look alike.
pub fn name_id(name: &Path) -> String {
    format!("{:.24}", Hash::of(encode(name)))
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
