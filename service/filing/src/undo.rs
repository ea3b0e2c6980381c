//! Puts files back, by the same steps that moved them.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use crate::{
    Error, Inbox, Notice, Report, Result, guard,
    journal::{Move, Outcome, Purpose, Run, State},
    mover::{BATCH, Prepared, Transfer},
    plan::meant,
    run::{Failure, unreadable},
};

/// What to put back. By default, the last run that still has files filed.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Undo {
    /// This run instead of the last one.
    pub run: Option<String>,
    /// Only these files, each by its old name, new name or path, from any run unless one is named.
    /// They are recorded as rejected moves.
    pub files: Vec<PathBuf>,
    /// Whether to put back files that were edited since, too.
    pub edited: bool,
}

/// The moves that an [`Undo`] means.
#[derive(Default)]
struct Selection {
    runs: Vec<Run>,
    moves: Vec<Move>,
    unknown: Vec<PathBuf>,
}

impl Inbox<'_> {
    /// The run that `undo` would act on, and the number of files.
    pub fn undoable(&self, undo: &Undo) -> Result<Option<(String, usize)>> {
        let Selection { runs, moves, .. } = self.select(undo)?;
        let files: HashSet<_> = moves
            .iter()
            .filter(|moved| moved.follows.is_none())
            .map(|moved| &moved.target)
            .collect();
        let refiled = moves
            .iter()
            .filter(|moved| files.contains(&moved.source))
            .count();
        Ok(runs
            .into_iter()
            .next()
            .map(|run| (run.name, files.len() - refiled)))
    }

    /// Puts files back under the exact names that they had. One that cannot go back is left alone,
    /// and can be tried again.
    pub fn undo(&self, undo: &Undo) -> Result<Report> {
        let Selection {
            runs,
            moves,
            unknown,
        } = self.select(undo)?;
        self.journal
            .begin_undo(&runs, &moves, !undo.files.is_empty(), undo.edited)?;
        let mut report = self.go_back(&runs)?;
        // A file that had been refiled came back in two steps, and counts once.
        let places: HashSet<_> = report
            .moves
            .iter()
            .map(|(_, target)| target.clone())
            .collect();
        report.moves.retain(|(source, _)| !places.contains(source));
        let reason = || "no file that dz moved, and has not put back, has that name".into();
        report
            .failures
            .extend(unknown.into_iter().map(|file| Failure {
                file,
                reason: reason(),
            }));
        Ok(report)
    }

    fn select(&self, undo: &Undo) -> Result<Selection> {
        let mut runs = self.journal.runs()?;
        if let Some(name) = &undo.run {
            runs.retain(|run| run.name.eq_ignore_ascii_case(name.trim()));
            if runs.is_empty() {
                return Err(Error::Refused(format!(
                    "this folder has no run {name}; `dz status` lists them"
                )));
            }
        }
        let selection = if undo.files.is_empty() {
            self.select_run(runs, undo.run.is_some())?
        } else {
            self.select_files(runs, &undo.files)?
        };
        let selection = self.with_refilings(selection)?;
        if selection.runs.is_empty() && self.journal.has_lost_history()? {
            let cause = "this folder was filed with a journal that is not in this state folder; set DZ_HOME as it was then";
            return Err(Error::Refused(cause.into()));
        }
        Ok(selection)
    }

    /// A file that was refiled since must first come back from there.
    fn with_refilings(&self, mut selection: Selection) -> Result<Selection> {
        let mut places: HashSet<_> = selection
            .moves
            .iter()
            .map(|moved| (moved.target.clone(), moved.sha256.clone()))
            .collect();
        let chosen: HashSet<_> = selection.moves.iter().map(|moved| moved.id).collect();
        let runs = self.journal.runs()?;
        for later in self.journal.refilings()? {
            if !chosen.contains(&later.id)
                && places.contains(&(later.source.clone(), later.sha256.clone()))
            {
                places.insert((later.target.clone(), later.sha256.clone()));
                let is_new = |run: &&Run| {
                    run.id == later.run && selection.runs.iter().all(|known| known.id != run.id)
                };
                selection.runs.extend(runs.iter().find(is_new).cloned());
                selection.moves.push(later);
            }
        }
        selection.runs.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(selection)
    }

    fn select_run(&self, runs: Vec<Run>, is_named: bool) -> Result<Selection> {
        // Files that an undo has already found gone must not bar the way to earlier runs.
        let is_gone = |moved: &Move| {
            moved.was_tried_back && matches!(self.disk.look(&moved.target), Ok(None))
        };
        for run in runs.into_iter().rev() {
            let moves = self.journal.moved(Some(&run))?;
            if run.state != State::Done || !moves.iter().all(|moved| !is_named && is_gone(moved)) {
                return Ok(Selection {
                    runs: vec![run],
                    moves,
                    unknown: Vec::new(),
                });
            }
        }
        Ok(Selection::default())
    }

    fn select_files(&self, mut runs: Vec<Run>, names: &[PathBuf]) -> Result<Selection> {
        let in_scope: HashSet<_> = runs.iter().map(|run| run.id).collect();
        let (follow_ups, mut files): (Vec<_>, Vec<_>) = self
            .journal
            .moved(None)?
            .into_iter()
            .partition(|moved| moved.follows.is_some());
        files.retain(|moved| in_scope.contains(&moved.run));

        let (mut chosen, mut unknown) = (HashSet::new(), Vec::new());
        for name in names {
            let found = meant(&self.relative(name), &files, |moved| {
                (&moved.source, &moved.target)
            });
            let Some(latest) = found.last() else {
                unknown.push(name.clone());
                continue;
            };
            // One old name can come again and again, and then the latest is meant. A shared new name is unclear.
            if found
                .iter()
                .any(|other| other.source != latest.source && other.target != latest.target)
            {
                let paths: Vec<_> = found
                    .iter()
                    .map(|moved| moved.target.display().to_string())
                    .collect();
                return Err(Error::Refused(format!(
                    "several files fit {}; name one of {}",
                    name.display(),
                    paths.join(", ")
                )));
            }
            chosen.insert(latest.id);
            if let Some(set) = latest.item()?.and_then(|item| item.set) {
                for other in files.iter().filter(|other| other.run == latest.run) {
                    chosen.extend(
                        other
                            .item()?
                            .filter(|item| item.set.as_ref() == Some(&set))
                            .map(|_| other.id),
                    );
                }
            }
        }
        let moves: Vec<_> = files
            .into_iter()
            .chain(follow_ups)
            .filter(|moved| chosen.contains(&moved.follows.unwrap_or(moved.id)))
            .collect();
        runs.retain(|run| moves.iter().any(|moved| moved.run == run.id));
        Ok(Selection {
            runs,
            moves,
            unknown,
        })
    }

    /// Does what the journal says is still to be put back in `runs`, newest first.
    pub(crate) fn go_back(&self, runs: &[Run]) -> Result<Report> {
        let mut report = Report {
            run: runs.first().map(|run| run.name.clone()),
            is_undo: true,
            ..Report::default()
        };
        for run in runs.iter().rev() {
            let returning = self.journal.returning(run)?;
            let (follow_ups, files): (Vec<_>, Vec<_>) =
                returning.iter().partition(|moved| moved.follows.is_some());
            self.return_all(&files, &mut report)?;
            if !follow_ups.is_empty() {
                // The reminder of a document that stays filed stays too.
                let standing: HashSet<_> = self
                    .journal
                    .moved(Some(run))?
                    .iter()
                    .map(|moved| Some(moved.id))
                    .collect();
                let orphaned: Vec<_> = follow_ups
                    .into_iter()
                    .filter(|follow_up| !standing.contains(&follow_up.follows))
                    .collect();
                self.return_all(&orphaned, &mut report)?;
                self.journal.give_up(run)?;
            }
            self.close(run)?;
        }
        Ok(report)
    }

    fn return_all(&self, moves: &[&Move], report: &mut Report) -> Result<()> {
        for (number, batch) in moves.chunks(BATCH).enumerate() {
            (self.listener)(Notice::Progress(number * BATCH, moves.len()));
            let (done, due): (Vec<&Move>, Vec<_>) =
                batch.iter().partition(|moved| self.needs_no_return(moved));
            let done: Vec<_> = done
                .iter()
                .map(|moved| Outcome {
                    move_id: moved.id,
                    purpose: Purpose::Return,
                    result: Ok(()),
                })
                .collect();
            if !done.is_empty() {
                self.journal.conclude(&done)?;
            }
            let prepared = due
                .iter()
                .map(|moved| (moved.id, self.prepare_return(moved)))
                .collect();
            report.add(
                batch,
                [done, self.carry(Purpose::Return, prepared)?].concat(),
            );
        }
        (self.listener)(Notice::Progress(moves.len(), moves.len()));
        Ok(())
    }

    /// The user has moved the file back by hand, or has thrown a follow-up away.
    fn needs_no_return(&self, moved: &Move) -> bool {
        let holds = |path: &Path| {
            self.disk
                .hash(path)
                .is_ok_and(|(_, hash)| hash == moved.sha256)
        };
        matches!(self.disk.look(&moved.target), Ok(None))
            && (moved.follows.is_some() || holds(&moved.source))
    }

    fn prepare_return(&self, moved: &Move) -> Prepared {
        let seen = self
            .disk
            .look(&moved.target)
            .map_err(unreadable)?
            .ok_or("it is no longer there")?;
        // Only its type matters here, not its name.
        if let Some(reason) = guard::immovable("".as_ref(), &seen) {
            return Err(reason.into());
        }
        let (stat, hash) = self.disk.hash(&moved.target).map_err(unreadable)?;
        if hash != moved.sha256 && !moved.sha256.is_empty() && !moved.return_edited {
            return Err(
                "it was edited since it was filed; --edited puts it back all the same".into(),
            );
        }
        match guard::obstacle(&self.disk, &moved.source).map_err(unreadable)? {
            Some(obstacle) => Err(obstacle),
            None => Ok(Transfer::new(moved, Purpose::Return, stat, hash)),
        }
    }
}
