//! Previews and runs: the classifier proposes, and `dz-filing` does the rest.

use std::{
    cmp::Reverse,
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
};

use dz_filing::{Condition, Inbox, Loose, Notice, Origin, Plan, Proposal, Report};
use dz_index::Folder;
use dz_read::Reader;

use crate::{
    Engine, Event, Gate, Result, Task,
    guidance::{Guidance, kind_in},
    ignore::Ignores,
    item::Item,
    pipeline::Pipeline,
    proposal::propose,
    slot::locked,
};

/// The part of a folder to preview. By default, all of its loose files.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Selection {
    /// At most this many files, the newest first.
    pub limit: Option<usize>,
    /// Only files of this kind.
    pub kind: Option<String>,
    /// Whether an assistant asks, whose plan must not replace the user's.
    pub for_assistant: bool,
}

/// A saved plan, and the gate that looked at it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Preview {
    /// The plan.
    pub plan: Plan,
    /// The gate.
    pub gate: Gate,
}

type Proposed = Vec<(Loose, Option<Proposal>)>;

impl Engine {
    /// Opens `folder` with its journal, for approving, undoing and looking back. No other dz
    /// changes the folder while the result lives.
    pub fn inbox(&self, folder: &Path) -> Result<Inbox<'_>> {
        self.inbox_for(Task::Move, folder)
    }

    fn inbox_for(&self, task: Task, folder: &Path) -> Result<Inbox<'_>> {
        Ok(Inbox::open(
            folder,
            &self.settings.home,
            move |notice| match notice {
                Notice::Note(note) => self.note(note),
                Notice::Progress(done, total) => {
                    self.tell(Event::Progress(task, done as u64, total as u64))
                }
                _ => {}
            },
        )?)
    }

    /// The loose files of `folder`, with what can be told about them without a model.
    pub fn scan(&self, folder: &Path) -> Result<Vec<Loose>> {
        self.scan_some(folder, |_| true)
    }

    fn scan_some(&self, folder: &Path, wanted: impl Fn(&Path) -> bool) -> Result<Vec<Loose>> {
        let inbox = self.inbox_for(Task::Scan, folder)?;
        let visible: Vec<_> = self
            .list(inbox.path())?
            .files
            .into_iter()
            .map(|(path, _)| path)
            .collect();
        Ok(inbox.scan(&visible, wanted)?)
    }

    /// Plans the loose files of `folder`, and saves the plan. Nothing is written into the folder.
    /// Each file's work is kept as it is finished, so a preview that was stopped resumes.
    pub fn preview(&self, folder: &Path, selection: &Selection) -> Result<Preview> {
        let guidance = Guidance::strictly(folder)?;
        let kind = selection
            .kind
            .as_deref()
            .map(|kind| kind_in([&guidance.rules], kind))
            .transpose()?;
        let mut waiting = self.scan(folder)?;
        // Once the index knows a file by its old name, a move keeps that name searchable.
        self.with_pipeline(|pipeline| pipeline.list_if_free(&pipeline.folder(folder)?))?;
        let limit = selection.limit.unwrap_or(usize::MAX);
        if selection.limit.is_some() {
            newest_first(&mut waiting);
        }

        let mut files = Vec::new();
        while files.len() < limit && !waiting.is_empty() {
            // Where some will be of other kinds, a few more are taken than are still missing.
            let mut count = (limit - files.len())
                .max(if kind.is_some() { 16 } else { 1 })
                .min(waiting.len());
            count += waiting[count..]
                .iter()
                .take_while(|file| file.set.is_some() && file.set == waiting[count - 1].set)
                .count();
            let mut proposed =
                self.propose_all(folder, &guidance, waiting.drain(..count).collect())?;
            if let Some(kind) = &kind {
                let is_of_kind = |proposal: &Option<Proposal>| {
                    proposal
                        .as_ref()
                        .is_some_and(|proposal| proposal.category == *kind)
                };
                let leaders = proposed
                    .iter()
                    .filter(|(_, proposal)| is_of_kind(proposal))
                    .take(limit - files.len());
                let leaders: HashSet<_> = leaders.map(|(file, _)| file.name.clone()).collect();
                proposed
                    .retain(|(file, _)| leaders.contains(file.set.as_ref().unwrap_or(&file.name)));
            }
            files.extend(proposed);
        }
        files.sort_by(|(a, _), (b, _)| a.name.cmp(&b.name));
        self.plan(
            folder,
            &guidance,
            &files,
            if selection.for_assistant {
                Origin::Assistant
            } else {
                Origin::User
            },
        )
    }

    /// Plans the loose files called `names` for a watcher, whose plans never replace the user's.
    pub(crate) fn preview_arrivals(&self, folder: &Path, names: &[PathBuf]) -> Result<Plan> {
        let guidance = Guidance::strictly(folder)?;
        let names: HashSet<_> = names.iter().map(PathBuf::as_path).collect();
        let files = self.propose_all(
            folder,
            &guidance,
            self.scan_some(folder, |name| names.contains(name))?,
        )?;
        Ok(self.plan(folder, &guidance, &files, Origin::Watcher)?.plan)
    }

    /// Carries out the saved plan `id`, less the files in `skipped`. A home folder or a
    /// repository's root is refused without `force`.
    pub fn run(&self, folder: &Path, id: &str, skipped: &[PathBuf], force: bool) -> Result<Report> {
        let inbox = self.inbox(folder)?;
        if !force {
            inbox.check_is_meant_for_filing()?;
        }
        Ok(inbox.run_without(id, skipped, &visibility(inbox.path())?)?)
    }

    /// Finishes each run or undo of `folder` that was interrupted.
    pub fn finish(&self, folder: &Path) -> Result<Vec<Report>> {
        let inbox = self.inbox(folder)?;
        Ok(inbox.finish(&visibility(inbox.path())?)?)
    }

    fn propose_all(
        &self,
        folder: &Path,
        guidance: &Arc<Guidance>,
        files: Vec<Loose>,
    ) -> Result<Proposed> {
        // A set goes where its first file goes, so the others need no kind.
        let is_read = |file: &&Loose| {
            matches!(
                file.condition,
                Condition::Ordinary | Condition::Duplicate(_)
            ) && file.set.as_ref().is_none_or(|set| *set == file.name)
        };
        let mut read: Vec<_> = files.iter().filter(is_read).collect();
        // Copies come last, when their content is known.
        read.sort_by_key(|file| file.condition != Condition::Ordinary);
        let names: Vec<_> = read.into_iter().map(|file| file.name.clone()).collect();
        let mut proposals = self.propose_each(folder, guidance, &names)?;
        Ok(files
            .into_iter()
            .map(|file| (file.clone(), proposals.remove(&file.name)))
            .collect())
    }

    pub(crate) fn propose_each(
        &self,
        folder: &Path,
        guidance: &Arc<Guidance>,
        names: &[PathBuf],
    ) -> Result<HashMap<PathBuf, Proposal>> {
        let proposals = Mutex::new(HashMap::new());
        if !names.is_empty() {
            let gemma = self.gemma()?;
            self.with_pipeline(|pipeline| {
                let folder = pipeline.folder(folder)?;
                self.work_through(Task::Classify, names, |reader, _, name| {
                    let mut item = pipeline.read_listed(reader, &folder, name)?;
                    item.guidance = Some(guidance.clone());
                    let answer = pipeline.judge(reader, &mut item, gemma.as_deref())?;
                    locked(&proposals).insert(name.clone(), propose(&answer, &item.record));
                    Ok(())
                })
            })?;
        }
        Ok(proposals
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner))
    }

    fn plan(
        &self,
        folder: &Path,
        guidance: &Guidance,
        files: &Proposed,
        origin: Origin,
    ) -> Result<Preview> {
        let inbox = self.inbox(folder)?;
        let decisions = inbox
            .decisions()
            .map_err(|error| self.note(format!("Going on without your past decisions: {error}.")));
        let decisions = decisions.unwrap_or_default();
        let mut gate = self.gate_over(&decisions);
        let plan = inbox.plan(files, &guidance.rules, origin, |moves| {
            self.ask_gate(&mut gate, &decisions, moves)
        })?;
        Ok(Preview { plan, gate })
    }
}

impl Pipeline<'_> {
    /// Reads the file at `path` in `folder`, and keeps its content from being swept away.
    pub(crate) fn read_listed(
        &self,
        reader: &mut Reader,
        folder: &Folder,
        path: &Path,
    ) -> Result<Item> {
        let mut item = self.read(reader, &folder.path().join(path))?;
        if let Some(hash) = &item.hash
            && !self.index.claim(folder, path, hash)?
        {
            self.index.keep_loose(&item.path, hash)?;
        }
        item.former_names = self
            .index
            .file_at(folder, path)?
            .map(|file| file.former_names)
            .unwrap_or_default();
        Ok(item)
    }
}

/// The members of a set stay side by side.
fn newest_first(files: &mut [Loose]) {
    let times: HashMap<_, _> = files
        .iter()
        .map(|file| (file.name.clone(), file.modified()))
        .collect();
    files.sort_by_cached_key(|file| {
        let leader = file.set.as_ref().unwrap_or(&file.name);
        let cannot_move = matches!(file.condition, Condition::Partial | Condition::Immovable(_))
            && file.set.is_none();
        (
            cannot_move,
            Reverse(times.get(leader).copied()),
            leader.clone(),
        )
    });
}

/// Says which loose files may still be moved. Rules or ignore files that cannot be read are an error.
fn visibility(root: &Path) -> Result<impl Fn(&Path) -> bool> {
    Guidance::strictly(root)?;
    let ignores = Ignores::above(root)?
        .map(|ignores| ignores.entering(root))
        .transpose()?;
    Ok(move |name: &Path| {
        ignores
            .as_ref()
            .is_some_and(|ignores| !ignores.matches(&root.join(name), false))
    })
}
