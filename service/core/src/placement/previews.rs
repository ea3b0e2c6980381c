//! Has the judge propose a kind for each loose file, and the planner make a plan of that.

use std::{
    cmp::Reverse,
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
    sync::Arc,
};

use dz_filing::{Basis, Condition, Inbox, Loose, Origin, Plan, Proposal, Proposed, Traits};
use dz_types::{Place, Result};
use parking_lot::Mutex;

use super::{
    TreeState, host,
    placer::Placer,
    proposal::{hold_if_unread, propose},
};
use crate::{
    Event, Gate, ReviewGate, Task, Wait,
    context::Context,
    decide::{Effort, Guidance, Judge, kind_in},
    ingest::{Store, work_through},
    search::list_if_free,
    stages::Stages,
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
    /// The tree that it files into.
    pub tree: Option<TreeState>,
}

pub(super) struct Previewer<'a> {
    pub(super) context: &'a Context,
    pub(super) folder: &'a Path,
    pub(super) tree: Option<PathBuf>,
}

impl Previewer<'_> {
    fn placer(&self, wait: Wait) -> Result<Placer> {
        Placer::new(self.context, self.folder, self.tree.as_deref(), wait)
    }

    pub(super) fn scan(
        &self,
        wanted: impl Fn(&Path) -> bool,
        in_tree: &[(Place, u64)],
    ) -> Result<Vec<Loose>> {
        host::open(self.context, self.folder, Task::Scan)?
            .scanner()
            .scan(wanted, in_tree)
    }

    pub(super) fn preview(&self, selection: &Selection) -> Result<Preview> {
        let guidance = Guidance::strictly(self.folder)?;
        let kind = selection
            .kind
            .as_deref()
            .map(|kind| kind_in([&guidance.rules], kind))
            .transpose()?;
        let corrections = self.context.corrections().version()?;
        let placer = self.placer(Wait::IfBrief)?;
        let mut waiting = self.scan(|_| true, &placer.sizes())?;
        // Once the index knows a file by its old name, a move keeps that name searchable.
        Store::with(self.context, |store| {
            list_if_free(store, &store.folder(self.folder)?)
        })?;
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
                self.propose_all(&guidance, &placer, waiting.drain(..count).collect())?;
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
        Store::with(self.context, Store::sweep)?;
        super::bills::spare_the_paid(self.context, self.folder, self.tree.clone(), &mut files)?;
        let origin = if selection.for_assistant {
            Origin::Assistant
        } else {
            Origin::User
        };
        self.with_gate(&guidance, &placer, corrections, |inbox, basis| {
            inbox.planner().plan(&files, origin, basis)
        })
    }

    pub(super) fn preview_arrivals(&self, names: &[PathBuf]) -> Result<Plan> {
        let placer = self.placer(Wait::Never)?;
        let (guidance, corrections, files) = self.propose_named(&placer, names.iter())?;
        Ok(self
            .with_gate(&guidance, &placer, corrections, |inbox, basis| {
                inbox.planner().plan(&files, Origin::Watcher, basis)
            })?
            .plan)
    }

    /// Plans again the files of `outdated` that corrections have changed since.
    pub(super) fn revise(&self, outdated: &Plan) -> Result<Plan> {
        let placer = self.placer(Wait::Never)?;
        let (guidance, corrections, files) =
            self.propose_named(&placer, outdated.items.iter().map(|item| &item.name))?;
        // Files may have been moved or ticked while the models ran.
        let revise = |inbox: &Inbox, basis: Basis| {
            inbox
                .planner()
                .revise(inbox.plans().named(&outdated.id)?, &files, basis)
        };
        Ok(self
            .with_gate(&guidance, &placer, corrections, revise)?
            .plan)
    }

    /// Gives the rules and the version of the corrections that the proposals follow, too.
    fn propose_named<'n>(
        &self,
        placer: &Placer,
        names: impl Iterator<Item = &'n PathBuf>,
    ) -> Result<(Arc<Guidance>, String, Proposed)> {
        let (guidance, corrections) = (
            Guidance::strictly(self.folder)?,
            self.context.corrections().version()?,
        );
        let names: HashSet<_> = names.map(PathBuf::as_path).collect();
        let files = self.scan(|name| names.contains(name), &placer.sizes())?;
        let files = self.propose_all(&guidance, placer, files)?;
        Ok((guidance, corrections, files))
    }

    fn propose_all(
        &self,
        guidance: &Guidance,
        placer: &Placer,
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
        let mut proposals = self.propose_each(guidance, Some(placer), &names)?;
        Ok(files
            .into_iter()
            .map(|file| (file.clone(), proposals.remove(&file.name)))
            .collect())
    }

    pub(super) fn propose_each(
        &self,
        guidance: &Guidance,
        placer: Option<&Placer>,
        names: &[PathBuf],
    ) -> Result<HashMap<PathBuf, Proposal>> {
        let proposals = Mutex::new(HashMap::new());
        if !names.is_empty() {
            self.context.models.gemma.get()?;
            Store::with(self.context, |store| {
                let (folder, judge) = (store.folder(self.folder)?, Judge::new(store));
                work_through(store, Task::Classify, names, |ingest, _, name| {
                    let mut item = ingest.read_in(&folder, name)?;
                    if placer.is_some_and(|placer| placer.tree().is_some()) {
                        // A place in a tree also goes by a paper's looks.
                        ingest.understand(&mut item, Stages::UNDERSTAND)?;
                    }
                    let answer = judge.decide(ingest, &mut item, Some(guidance), Effort::Full)?;
                    let mut proposal = propose(&answer, &item);
                    hold_if_unread(
                        &mut proposal,
                        &answer,
                        &item.record,
                        ingest.missing_stages(&item)?,
                        &self.context.settings,
                    );
                    if let Some(placer) = placer {
                        placer.place(store, &item, &answer, &mut proposal)?;
                    }
                    self.context.listener.tell(Event::Proposed(name, &proposal));
                    proposals.lock().insert(name.clone(), proposal);
                    Ok(())
                })
            })?;
        }
        Ok(proposals.into_inner())
    }

    fn with_gate(
        &self,
        guidance: &Guidance,
        placer: &Placer,
        corrections: String,
        plan: impl FnOnce(&Inbox, Basis) -> Result<Plan>,
    ) -> Result<Preview> {
        let inbox = host::open(self.context, self.folder, Task::Move)?;
        let decisions = inbox.decisions().all().map_err(|error| {
            self.context
                .note(format!("Going on without your past decisions: {error}."))
        });
        let decisions = decisions.unwrap_or_default();
        let review = ReviewGate {
            context: self.context,
        };
        let mut gate = review.over(&decisions);
        let basis = Basis {
            rules: &guidance.rules,
            tree: placer.tree(),
            corrections,
            gate: &mut |moves: &[Traits]| review.ask(&mut gate, &decisions, moves),
        };
        let plan = plan(&inbox, basis)?;
        Ok(Preview {
            plan,
            gate,
            tree: placer.state(),
        })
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
