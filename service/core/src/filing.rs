//! Previews and runs: the classifier proposes, and `dz-filing` does the rest.

use std::{
    cmp::Reverse,
    collections::{HashMap, HashSet},
    io,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
};

use dz_filing::{
    Basis, Condition, Correction, Emptied, Inbox, Loose, Origin, Plan, Proposal, Proposed, Report,
    Traits, Undo,
};
use dz_index::Folder;
use dz_read::Reader;

use crate::{
    Engine, Error, Gate, Result, Task,
    guidance::{Guidance, kind_in},
    host::FolderHost,
    ignore::Ignores,
    item::Item,
    pipeline::Pipeline,
    proposal::{hold_if_unread, propose},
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

impl Engine {
    /// Opens `folder` with its journal, for approving, undoing and looking back. No other dz
    /// changes the folder while the result lives.
    pub fn inbox(&self, folder: &Path) -> Result<Inbox<'_>> {
        self.inbox_for(Task::Move, folder)
    }

    /// As [`Self::inbox`], but rules or ignore files that cannot be read are an error.
    pub(crate) fn inbox_for_moving(&self, folder: &Path) -> Result<Inbox<'_>> {
        let inbox = self.inbox(folder)?;
        Guidance::strictly(inbox.path())?;
        Ignores::within(inbox.path())?;
        Ok(inbox)
    }

    fn inbox_for(&self, task: Task, folder: &Path) -> Result<Inbox<'_>> {
        let root = folder.canonicalize().map_err(Error::folder(folder))?;
        Ok(Inbox::open(
            folder,
            &self.settings.home,
            FolderHost::new(self, task, root),
        )?)
    }

    /// The loose files of `folder`, with what can be told about them without a model.
    pub fn scan(&self, folder: &Path) -> Result<Vec<Loose>> {
        self.scan_some(folder, |_| true)
    }

    fn scan_some(&self, folder: &Path, wanted: impl Fn(&Path) -> bool) -> Result<Vec<Loose>> {
        Ok(self.inbox_for(Task::Scan, folder)?.scan(wanted)?)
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
        let corrections = Correction::version(&self.settings.home)?;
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
                proposed.retain(|(file, _)| leaders.contains(file.leader()));
            }
            files.extend(proposed);
        }
        self.with_pipeline(|pipeline| pipeline.sweep())?;
        let origin = if selection.for_assistant {
            Origin::Assistant
        } else {
            Origin::User
        };
        self.with_gate(folder, &guidance, corrections, |inbox, basis| {
            inbox.plan(&files, origin, basis)
        })
    }

    /// Plans the loose files called `names` for a watcher, whose plans never replace the user's.
    pub(crate) fn preview_arrivals(&self, folder: &Path, names: &[PathBuf]) -> Result<Plan> {
        let (guidance, corrections, files) = self.propose_named(folder, names.iter())?;
        Ok(self
            .with_gate(folder, &guidance, corrections, |inbox, basis| {
                inbox.plan(&files, Origin::Watcher, basis)
            })?
            .plan)
    }

    /// The plan called `id`, or else the user's latest. It follows the corrections made since.
    pub fn saved_plan(&self, folder: &Path, id: Option<&str>) -> Result<Option<Plan>> {
        let plan = self.inbox(folder)?.saved_plan(id)?;
        let version = Correction::version(&self.settings.home)?;
        let Some(outdated) = plan
            .as_ref()
            .filter(|plan| plan.corrections != version && !plan.items.is_empty())
        else {
            return Ok(plan);
        };
        let (guidance, corrections, files) =
            self.propose_named(folder, outdated.items.iter().map(|item| &item.name))?;
        let revised = self.with_gate(folder, &guidance, corrections, |inbox, basis| {
            // Files may have been moved or ticked while the models ran.
            let plan = inbox
                .saved_plan(Some(&outdated.id))?
                .expect("a named plan is there, or an error");
            inbox.revise(plan, &files, basis)
        })?;
        Ok(Some(revised.plan))
    }

    /// Carries out the saved plan `id`, less the files that are not `wanted`. A home folder or a
    /// repository's root is refused without `force`.
    pub fn run(
        &self,
        folder: &Path,
        id: &str,
        wanted: impl Fn(&dz_filing::Item) -> bool,
        force: bool,
    ) -> Result<Report> {
        let inbox = self.inbox_for_moving(folder)?;
        if !force {
            inbox.check_is_meant_for_filing()?;
        }
        Ok(inbox.run(id, wanted)?)
    }

    /// Puts files of `folder` back. An ignore file that cannot be read is an error.
    pub fn undo(&self, folder: &Path, undo: &Undo) -> Result<Report> {
        let inbox = self.inbox(folder)?;
        Ignores::within(inbox.path())?;
        Ok(inbox.undo(undo)?)
    }

    /// Finishes each run or undo of `folder` that was interrupted.
    pub fn finish(&self, folder: &Path) -> Result<Vec<Report>> {
        Ok(self.inbox_for_moving(folder)?.finish()?)
    }

    /// Sends the files in quarantine that are `meant` to the system's trash, but for any only copy.
    pub fn empty_quarantine(
        &self,
        folder: &Path,
        is_meant: impl Fn(&Path) -> bool,
    ) -> Result<Emptied> {
        let trash = |path: &Path| trash::delete(path).map_err(io::Error::other);
        Ok(self.inbox(folder)?.quarantine().empty(is_meant, trash)?)
    }

    /// Gives the rules and the version of the corrections that the proposals follow, too.
    fn propose_named<'n>(
        &self,
        folder: &Path,
        names: impl Iterator<Item = &'n PathBuf>,
    ) -> Result<(Arc<Guidance>, String, Proposed)> {
        let (guidance, corrections) = (
            Guidance::strictly(folder)?,
            Correction::version(&self.settings.home)?,
        );
        let names: HashSet<_> = names.map(PathBuf::as_path).collect();
        let files = self.scan_some(folder, |name| names.contains(name))?;
        let files = self.propose_all(folder, &guidance, files)?;
        Ok((guidance, corrections, files))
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
            ) && file.leader() == file.name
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
                    let (mut proposal, missing) =
                        (propose(&answer, &item), pipeline.missing_stages(&item)?);
                    hold_if_unread(
                        &mut proposal,
                        &answer,
                        &item.record,
                        missing,
                        &self.settings,
                    );
                    locked(&proposals).insert(name.clone(), proposal);
                    Ok(())
                })
            })?;
        }
        Ok(proposals
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner))
    }

    fn with_gate(
        &self,
        folder: &Path,
        guidance: &Guidance,
        corrections: String,
        plan: impl FnOnce(&Inbox, Basis) -> std::result::Result<Plan, dz_filing::Error>,
    ) -> Result<Preview> {
        let inbox = self.inbox(folder)?;
        let decisions = inbox
            .decisions()
            .map_err(|error| self.note(format!("Going on without your past decisions: {error}.")));
        let decisions = decisions.unwrap_or_default();
        let mut gate = self.gate_over(&decisions);
        let basis = Basis {
            rules: &guidance.rules,
            corrections,
            gate: &mut |moves: &[Traits]| self.ask_gate(&mut gate, &decisions, moves),
        };
        let plan = plan(&inbox, basis)?;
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
