//! Carries out a plan, and finishes a run or an undo that was interrupted.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    io,
    path::{Path, PathBuf},
};

use rustix::fs::OFlags;

use crate::{
    Error, Inbox, Item, Notice, Result, Verdict,
    disk::folders_above,
    guard,
    journal::{Move, Outcome, Purpose, Run, State},
    mover::{BATCH, Prepared, Transfer},
};

/// What a run or an undo did.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// The run, unless there was nothing to do.
    pub run: Option<String>,
    /// Whether files went back rather than forth.
    pub is_undo: bool,
    /// The files that moved, each with its loose name and its filed path.
    pub moves: Vec<(PathBuf, PathBuf)>,
    /// The follow-ups that were written, or taken back.
    pub follow_ups: Vec<PathBuf>,
    /// The files that stayed where they were.
    pub failures: Vec<Failure>,
}

/// A file that was left alone.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Failure {
    /// Where it is, or was.
    pub file: PathBuf,
    /// Why.
    pub reason: String,
}

impl Report {
    pub(crate) fn add(&mut self, moves: &[&Move], outcomes: Vec<Outcome>) {
        let mut results: HashMap<_, _> = outcomes
            .into_iter()
            .map(|outcome| (outcome.move_id, outcome.result))
            .collect();
        for moved in moves {
            let is_follow_up = moved.follows.is_some();
            match results.remove(&moved.id) {
                Some(Ok(())) if is_follow_up => self.follow_ups.push(moved.target.clone()),
                Some(Ok(())) => self
                    .moves
                    .push((moved.source.clone(), moved.target.clone())),
                Some(Err(reason)) => {
                    let file = if self.is_undo || is_follow_up {
                        &moved.target
                    } else {
                        &moved.source
                    };
                    self.failures.push(Failure {
                        file: file.clone(),
                        reason,
                    });
                }
                None => {}
            }
        }
    }
}

/// Says whether a loose file may be opened and moved.
type Visible<'a> = &'a dyn Fn(&Path) -> bool;

impl Inbox<'_> {
    /// Moves the files of the saved plan `id` that are allowed or approved. Each is judged again,
    /// and is left alone unless `visible` accepts its name. What an interrupted run or undo had
    /// left to do is given up.
    pub fn run(&self, id: &str, visible: Visible) -> Result<Report> {
        self.run_without(id, &[], visible)
    }

    /// As [`Self::run`], but the files named in `skipped` stay, each with its set.
    pub fn run_without(&self, id: &str, skipped: &[PathBuf], visible: Visible) -> Result<Report> {
        self.give_up_unfinished()?;
        let items = self
            .saved_plan(Some(id))?
            .map(|plan| plan.items)
            .unwrap_or_default();
        let skipped: HashSet<_> = skipped.iter().collect();
        let skipped: HashSet<_> = items
            .iter()
            .filter(|item| skipped.contains(&item.name))
            .map(Item::leader)
            .collect();
        let mut ready: Vec<_> = items
            .iter()
            .filter(|item| item.is_ready() && !skipped.contains(item.leader()))
            .collect();
        if ready.is_empty() {
            return Ok(Report::default());
        }
        // Duplicates go while the copy that stays is still where the plan saw it. Sets stay together.
        ready.sort_by_key(|item| (item.keeper.is_none(), item.leader()));
        self.go_on(&self.journal.begin_run(id, &ready)?, visible)
    }

    /// Finishes each run or undo that was interrupted, as part of the same run.
    pub fn finish(&self, visible: Visible) -> Result<Vec<Report>> {
        let finish = |run: Run| {
            if run.state == State::Running {
                self.go_on(&run, visible)
            } else {
                self.go_back(&[run])
            }
        };
        self.unfinished()?.into_iter().map(finish).collect()
    }

    pub(crate) fn unfinished(&self) -> Result<Vec<Run>> {
        Ok(self
            .journal
            .runs()?
            .into_iter()
            .filter(|run| run.state != State::Done)
            .collect())
    }

    fn give_up_unfinished(&self) -> Result<()> {
        self.unfinished()?.iter().try_for_each(|run| {
            self.journal.give_up(run)?;
            self.close(run)
        })
    }

    fn go_on(&self, run: &Run, visible: Visible) -> Result<Report> {
        let mut report = Report {
            run: Some(run.name.clone()),
            ..Report::default()
        };
        let (mut files, mut follow_ups) = (Vec::new(), Vec::new());
        for planned in self.journal.planned(run)? {
            match planned.item()? {
                Some(item) => files.push((planned, item)),
                None => follow_ups.push(planned),
            }
        }

        let sets: Vec<_> = files
            .chunk_by(|(_, a), (_, b)| a.set.is_some() && a.set == b.set)
            .collect();
        for (number, batch) in sets.chunks(BATCH).enumerate() {
            (self.listener)(Notice::Progress(number * BATCH, sets.len()));
            let has_empty_file = batch
                .iter()
                .copied()
                .flatten()
                .any(|(_, item)| item.size == 0);
            let is_downloading = has_empty_file && self.has_partial_download()?;
            let prepared = batch
                .iter()
                .flat_map(|set| self.prepare_set(set, visible, is_downloading))
                .collect();
            let moves: Vec<_> = batch
                .iter()
                .copied()
                .flatten()
                .map(|(planned, _)| planned)
                .collect();
            report.add(&moves, self.carry(Purpose::Move, prepared)?);
        }
        (self.listener)(Notice::Progress(sets.len(), sets.len()));

        if !follow_ups.is_empty() {
            let moved: HashSet<_> = self
                .journal
                .moved(Some(run))?
                .iter()
                .map(|moved| Some(moved.id))
                .collect();
            let due: Vec<_> = follow_ups
                .iter()
                .filter(|follow_up| moved.contains(&follow_up.follows))
                .collect();
            for batch in due.chunks(BATCH) {
                let prepared = batch
                    .iter()
                    .map(|follow_up| (follow_up.id, self.prepare_follow_up(follow_up)))
                    .collect();
                report.add(batch, self.carry(Purpose::Move, prepared)?);
            }
            self.journal.give_up(run)?;
        }
        self.close(run)?;
        Ok(report)
    }

    /// If one file of a set cannot go, none does.
    fn prepare_set(
        &self,
        set: &[(Move, Item)],
        visible: Visible,
        is_downloading: bool,
    ) -> Vec<(i64, Prepared)> {
        let prepare = |(planned, item): &(Move, Item)| match item {
            _ if !visible(&item.name) => Err("it is now matched by .dropzoneignore".into()),
            _ if item.size == 0 && is_downloading => Err(guard::STAND_IN.into()),
            _ => self.prepare(planned, item),
        };
        let mut prepared: Vec<_> = set.iter().map(|file| (file.0.id, prepare(file))).collect();
        if let Some(position) = prepared.iter().position(|(_, transfer)| transfer.is_err()) {
            for (_, transfer) in prepared.iter_mut().filter(|(_, transfer)| transfer.is_ok()) {
                *transfer = Err(format!(
                    "it belongs with {}, which stays",
                    set[position].0.source.display()
                ));
            }
        }
        prepared
    }

    fn prepare(&self, planned: &Move, item: &Item) -> Prepared {
        let seen = self
            .disk
            .look(&planned.source)
            .map_err(unreadable)?
            .ok_or("it is no longer there")?;
        match guard::objection(
            &self.disk,
            &planned.source,
            &seen,
            item.action,
            &planned.target,
        ) {
            Some((Verdict::Review, _)) if item.approved => {}
            Some((_, reason)) => return Err(reason),
            None => {}
        }
        let (stat, hash) = self.disk.hash(&planned.source).map_err(unreadable)?;
        // An empty file is only known to be stale by its time.
        if hash != planned.sha256
            || !stat.is_as(&seen)
            || item.size == 0 && stat.modified != item.modified
        {
            return Err("it changed after the preview".into());
        }
        if let Some(keeper) = &item.keeper
            && !self.disk.hash(keeper).is_ok_and(|(_, kept)| kept == hash)
        {
            return Err(format!(
                "it is no longer a duplicate of {}",
                keeper.display()
            ));
        }
        Ok(Transfer::new(planned, Purpose::Move, stat, hash))
    }

    /// A follow-up is written whole in dz's own folder, and then moved like any file.
    fn prepare_follow_up(&self, planned: &Move) -> Prepared {
        let write = || {
            self.disk.write(
                &planned.source,
                planned.content.as_deref().unwrap_or_default().as_bytes(),
                OFlags::TRUNC,
            )?;
            self.disk.hash(&planned.source)
        };
        if let Some(obstacle) = guard::obstacle(&self.disk, &planned.target).map_err(unreadable)? {
            return Err(obstacle);
        }
        let (stat, hash) = write().map_err(|error| format!("it cannot be written: {error}"))?;
        Ok(Transfer::new(planned, Purpose::Move, stat, hash))
    }

    /// Removes the empty folders that dz made and `run` has left behind, and ends it.
    pub(crate) fn close(&self, run: &Run) -> Result<()> {
        let made: HashSet<_> = self.journal.made_folders()?.into_iter().collect();
        let vacated = self.journal.vacated(run)?;
        let refiled = self.journal.moved(Some(run))?;
        let places = vacated.iter().map(|moved| &moved.target).chain(
            refiled
                .iter()
                .filter(|moved| moved.follows.is_none())
                .map(|moved| &moved.source),
        );
        let folders: BTreeSet<_> = places
            .flat_map(|place| folders_above(place))
            .filter(|folder| made.contains(*folder))
            .collect();
        let mut removed = Vec::new();
        for folder in folders.into_iter().rev() {
            match self.disk.remove_empty_folder(folder) {
                Ok(is_gone) => removed.extend(is_gone.then(|| folder.to_owned())),
                Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {
                    self.note(format!("Left the folder {}: {error}.", folder.display()))
                }
                Err(error) => return Err(Error::disk(self.root.join(folder))(error)),
            }
        }
        self.journal.end_run(run, &removed)
    }
}

pub(crate) fn unreadable(error: io::Error) -> String {
    format!("it cannot be read: {error}")
}
