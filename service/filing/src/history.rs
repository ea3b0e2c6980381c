//! What has been done to a folder.

use std::{
    collections::{HashMap, HashSet, hash_map::Entry},
    path::{Path, PathBuf},
};

use dz_types::{AnyKind, Hash, Place, Result};
use jiff::Timestamp;

use crate::{
    Effort, Reminder, RunSummary, Stay,
    journal::{Move, Run, State},
    layout::QUARANTINE,
    site::Site,
    whereabouts::{Finder, last_move_of},
};

/// A move that has not been undone.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Filed {
    /// Names it in [`Undo::move_id`](crate::Undo::move_id).
    pub id: i64,
    /// Its run.
    pub run: String,
    /// When that began.
    pub at: Timestamp,
    /// The file's old name.
    pub from: PathBuf,
    /// Where it went.
    pub to: PathBuf,
    /// Where it is now, or was last seen. That differs once it has been refiled or renamed.
    pub current: PathBuf,
    /// Whether it is still there.
    pub present: bool,
    /// The kind that it was filed as.
    pub category: Option<AnyKind>,
    /// The old name of the first file of the set that it moved with.
    pub set: Option<PathBuf>,
    /// Whether undoing it withdraws a correction.
    pub is_correction: bool,
    /// Whether an earlier move, which still stands, filed it first.
    pub is_refiling: bool,
}

/// A file whose place the user may have chosen: in a plan, or by moving it after dz had.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Choice {
    /// Its content.
    pub sha256: Hash,
    /// The target that the user gave it in a plan.
    pub edit: Option<Place>,
    /// Its size, if it has to be looked for.
    pub size: Option<u64>,
    /// When that was, or else when dz filed it.
    pub at: Timestamp,
}

/// A file that was moved by hand is looked for among so many of the latest moves.
const LATEST_MOVES: usize = 500;

/// What has been done to one folder.
pub struct History<'a> {
    site: &'a Site<'a>,
}

impl<'a> History<'a> {
    pub(crate) fn new(site: &'a Site<'a>) -> Self {
        Self { site }
    }

    /// The runs, newest first.
    pub fn runs(&self) -> Result<Vec<RunSummary>> {
        let runs = self.site.journal.runs().all()?.into_iter().rev();
        runs.map(|run| self.summary(run)).collect()
    }

    /// The latest run that has files to put back.
    pub fn last_run(&self) -> Result<Option<RunSummary>> {
        self.last_run_before(i64::MAX)
    }

    pub(crate) fn last_run_before(&self, mut before: i64) -> Result<Option<RunSummary>> {
        while let Some(run) = self.site.journal.runs().last_undoable(before)? {
            before = run.id;
            let summary = self.summary(run)?;
            if summary.moved > 0 {
                return Ok(Some(summary));
            }
        }
        Ok(None)
    }

    fn summary(&self, run: Run) -> Result<RunSummary> {
        let tally = self.site.journal.runs().tally(&run)?;
        Ok(RunSummary {
            moved: tally.standing,
            returned: tally.returned,
            trashed: tally.trashed,
            interrupted: run.state != State::Done,
            at: run.at,
            run: run.name,
        })
    }

    /// The files that the run called `name` could not move.
    pub fn failures_of(&self, name: &str) -> Result<Vec<Stay>> {
        let failed = self
            .site
            .journal
            .runs()
            .named(name)?
            .map(|run| self.site.journal.moves().failed(&run))
            .transpose()?;
        let failed = failed.into_iter().flatten();
        Ok(failed
            .map(|moved| Stay::new(&moved.source, moved.error.unwrap_or_default()))
            .collect())
    }

    /// The latest `limit` moves that have not been undone, newest first.
    pub fn recent(&self, limit: usize, effort: Effort) -> Result<Vec<Filed>> {
        let (mut finder, mut runs, mut recent) =
            (Finder::new(self.site, effort), HashMap::new(), Vec::new());
        for moved in self.site.journal.moves().latest(limit)? {
            let run = match runs.entry(moved.run) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(place) => place.insert(self.site.journal.runs().get(moved.run)?),
            };
            let ((found, current), item) = (finder.find(&moved)?, moved.item()?);
            recent.push(Filed {
                id: moved.id,
                run: run.name.clone(),
                at: run.at,
                present: found.is_some(),
                current: current.to_path(),
                is_correction: item
                    .as_ref()
                    .is_some_and(|item| !item.amendments.is_empty()),
                is_refiling: moved.origin != moved.id,
                set: item.as_ref().and_then(|item| item.set.clone()),
                category: item.and_then(|item| item.category),
                from: moved.source.to_path(),
                to: moved.target.to_path(),
            });
        }
        finder.remember()?;
        Ok(recent)
    }

    /// The edits of plans, and the filed files that are no longer where dz put them. Oldest first.
    pub fn choices(&self) -> Result<Vec<Choice>> {
        let Site { journal, disk, .. } = self.site;
        let edits = journal.edits().all()?.into_iter().map(|edit| Choice {
            sha256: edit.sha256,
            edit: Some(edit.target),
            size: None,
            at: edit.at,
        });
        let (mut choices, mut chains) = (Vec::from_iter(edits), HashSet::new());
        for moved in journal.moves().latest(LATEST_MOVES)? {
            let is_last = chains.insert(moved.origin) && !moved.target.is_in(QUARANTINE);
            if let Some(sha256) = moved.sha256.filter(|_| is_last && !disk.has(&moved.target)) {
                let at = journal.runs().get(moved.run)?.at;
                choices.push(Choice {
                    sha256,
                    edit: None,
                    size: moved.item()?.map(|item| item.size.unsigned_abs()),
                    at,
                });
            }
        }
        choices.sort_by_key(|choice| choice.at);
        Ok(choices)
    }

    /// The name that the file at `path` had before dz first moved it, unless the user has renamed it since.
    pub fn original_name(&self, path: &Path) -> Result<PathBuf> {
        let place = Place::from(path);
        let last =
            last_move_of(self.site, &place)?.filter(|last| last.target.name() == place.name());
        let first = last
            .map(|last| self.site.journal.moves().get(last.origin))
            .transpose()?
            .flatten();
        Ok(first.map_or(place, |first| first.source).name().into())
    }

    /// The follow-ups that are still there, in order of date: with those that were dismissed, if `all` are wanted.
    pub fn follow_ups(&self, all: bool) -> Result<Vec<Reminder>> {
        Ok(self
            .reminders(all)?
            .into_iter()
            .map(|(_, reminder)| reminder)
            .collect())
    }

    /// The same, each with its move.
    pub(crate) fn reminders(&self, all: bool) -> Result<Vec<(Move, Reminder)>> {
        let (moves, mut reminders) = (self.site.journal.moves(), Vec::new());
        for follow_up in moves.follow_ups(all)? {
            let document = moves.get(follow_up.follows.unwrap_or_default())?;
            let item = document.as_ref().map_or(Ok(None), Move::item)?;
            let file = follow_up.target.to_path();
            let is_finished = self.site.journal.runs().get(follow_up.run)?.state == State::Done;
            if self.site.disk.has(&follow_up.target) && (is_finished || !all) {
                let reminder = Reminder::new(
                    file,
                    item.and_then(|it| it.follow_up),
                    document.and_then(|it| it.sha256),
                );
                reminders.push((follow_up, reminder));
            }
        }
        reminders.sort_by_key(|(_, reminder)| reminder.about.map(|(_, date)| date));
        Ok(reminders)
    }

    /// Stops listing a follow-up. Its file stays.
    pub fn dismiss(&self, file: &Path) -> Result<()> {
        self.site
            .journal
            .moves()
            .follow_ups(false)?
            .iter()
            .filter(|follow_up| follow_up.target.to_path() == file)
            .try_for_each(|follow_up| self.site.journal.moves().dismiss(follow_up))
    }

    /// Whether it was filed before with a journal that is not this one.
    pub fn is_lost(&self) -> Result<bool> {
        self.site.journal.folders().has_lost_history()
    }
}
