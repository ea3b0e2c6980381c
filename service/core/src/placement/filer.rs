//! The one way in which the terminal, HTTP, MCP and the watcher plan, approve, run and undo.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use dz_filing::{Aspect, Emptied, Inbox, Item, Loose, MARKER, Plan, Report, Undo, Verdict};
use dz_types::{Cause, Error, Hash, Result, Root};
use jiff::{SignedDuration, Timestamp};

use super::{
    bills, host,
    placer::Placer,
    previews::{Preview, Previewer, Selection},
    refiling::{self, Corrected},
    tree::is_managed,
};
use crate::{
    Task, Wait,
    context::Context,
    decide::Guidance,
    expanded,
    ingest::{Store, ignore::Ignores, walk},
};

const LONGEST_RUN: SignedDuration = SignedDuration::from_hours(1);

/// What to carry out. By default, all that is ready in the user's latest plan.
#[derive(Clone, Debug, Default)]
pub struct Run {
    /// This plan instead.
    pub plan: Option<String>,
    /// Held files to release first, by name or id.
    pub approve: Vec<PathBuf>,
    /// Files to leave out, likewise. Watchers leave them alone too.
    pub skip: Vec<PathBuf>,
    /// Which of the rest may move.
    pub scope: Scope,
}

impl Run {
    /// The part of `plan` that is in `scope`.
    pub fn of(plan: &Plan, scope: Scope) -> Self {
        Self {
            plan: Some(plan.id.clone()),
            scope,
            ..Self::default()
        }
    }
}

/// Which files of a plan a run may move.
#[derive(Clone, Debug, Default)]
pub enum Scope {
    /// Those that are allowed, or that the user approved.
    #[default]
    Ready,
    /// Only those that are allowed. An assistant must not use up the user's approvals.
    Allowed,
    /// Those that are ready, and whose sets these files lead.
    Only(HashSet<PathBuf>),
}

/// Files one folder. The folder is locked only while a call needs it, and never while a model runs.
#[derive(Clone, Copy)]
pub struct Filer<'a> {
    context: &'a Context,
    folder: &'a Path,
    tree: Option<&'a Path>,
    is_forced: bool,
}

impl<'a> Filer<'a> {
    pub(crate) fn new(context: &'a Context, folder: &'a Path) -> Self {
        Self {
            context,
            folder,
            tree: None,
            is_forced: false,
        }
    }

    /// One that files a home folder or a repository's root too, if it `is_forced`.
    pub fn forced(self, is_forced: bool) -> Self {
        Self { is_forced, ..self }
    }

    /// One that files into `tree`, if that is given, and not into the one of `config.toml`.
    pub fn filing_into(self, tree: Option<&'a Path>) -> Self {
        Self { tree, ..self }
    }

    /// The tree that it files into.
    pub fn tree(&self) -> Result<Option<PathBuf>> {
        let settings = &self.context.settings;
        let kept = || settings.config_file.tree_of(self.folder);
        let tree = self
            .tree
            .map_or_else(kept, |tree| Ok(Some(expanded(tree))))?;
        Ok(tree.filter(|tree| settings.may_reach(tree)))
    }

    /// Opens the folder with its journal, for looking back. No other dz changes it while the result lives.
    pub fn open(&self) -> Result<Inbox<'a>> {
        host::open(self.context, self.folder, Task::Move)
    }

    /// Fails as a run would, if the folder is not one to be filed.
    pub fn check(&self) -> Result<()> {
        if self.is_forced {
            Ok(())
        } else {
            self.open()?.check_is_meant_for_filing()
        }
    }

    /// The loose files, with what can be told about them without a model.
    pub fn scan(&self) -> Result<Vec<Loose>> {
        self.previewer(None).scan(|_| true, &[])
    }

    /// Plans the loose files, and saves the plan. Nothing is written into the folder.
    /// Each file's work is kept as it is finished, so a preview that was stopped resumes.
    pub fn preview(&self, selection: &Selection) -> Result<Preview> {
        self.previewer(self.tree()?).preview(selection)
    }

    /// Plans the loose files called `names` for a watcher, whose plans never replace the user's.
    pub fn preview_arrivals(&self, names: &[PathBuf]) -> Result<Plan> {
        self.previewer(self.tree()?).preview_arrivals(names)
    }

    /// Has the models see the loose files called `names`, so that planning them later is quick.
    pub fn read_ahead(&self, names: &[PathBuf]) -> Result<()> {
        self.previewer(None)
            .propose_each(&*Guidance::strictly(self.folder)?, None, names)
            .map(drop)
    }

    /// The user's latest plan. It follows the corrections made since.
    pub fn latest_plan(&self) -> Result<Option<Plan>> {
        let plan = self.open()?.plans().latest()?;
        plan.map(|plan| self.up_to_date(plan)).transpose()
    }

    /// The plan called `id`, or else the user's latest, likewise.
    pub fn plan(&self, id: Option<&str>) -> Result<Plan> {
        let Some(id) = id else {
            let none = || {
                Cause::Missing.error("this folder has no plan yet; `dz preview` makes one, and `dz tidy` does it all")
            };
            return self.latest_plan()?.ok_or_else(none);
        };
        let plan = self.open()?.plans().named(id)?;
        self.up_to_date(plan)
    }

    /// Releases the held files of `plan` that are `named`, or all, each with its set. Gives those.
    pub fn approve(&self, plan: &mut Plan, named: Option<&[PathBuf]>) -> Result<Vec<Item>> {
        self.open()?.plans().approve(plan, named)
    }

    /// Gives the file `named` in the plan `id` another folder or name, and approves that. Gives its set.
    pub fn redirect(&self, id: Option<&str>, named: &Path, to: &Path) -> Result<Vec<Item>> {
        let plan = self.plan(id)?;
        self.open()?
            .editor()
            .redirect(&plan.id, named, &expanded(to))
    }

    /// The folders that a file could be sent to: those of `tree`, or else of the folder itself.
    pub fn folders(&self, tree: Option<&Path>) -> Result<Vec<PathBuf>> {
        let own = self.context.settings.own_folders();
        let root = tree.unwrap_or(self.folder);
        let root = root.canonicalize().map_err(Error::folder(root))?;
        let mut folders = walk::list(&root, |it| {
            !own.iter().any(|own| own == it) && !is_managed(it)
        })?
        .folders;
        folders.sort();
        Ok(folders)
    }

    /// Holds the `named` files of `plan` back, each with its set, in every plan until they are approved.
    pub fn untick(&self, plan: &Plan, named: &[PathBuf]) -> Result<()> {
        self.open()?.plans().untick(plan, named)
    }

    /// Carries out a saved plan.
    pub fn run(&self, run: &Run) -> Result<Report> {
        self.check()?;
        let mut plan = self.plan(run.plan.as_deref())?;
        let inbox = host::open_for_moving(self.context, self.folder)?;
        let skipped = inbox.plans().leaders_named(&plan, &run.skip)?;
        if !run.approve.is_empty() {
            inbox.plans().approve(&mut plan, Some(&run.approve))?;
        }
        let leaving = plan.items.iter().filter(|item| item.is_ready());
        let leaving: Vec<_> = leaving
            .filter_map(|item| {
                Some((
                    item.target
                        .as_ref()
                        .filter(|it| it.root != Root::Inbox)?
                        .to_path(),
                    item.sha256?,
                ))
            })
            .collect();
        let kept = plan
            .items
            .into_iter()
            .filter(|item| item.is_ready() && skipped.contains(item.leader()));
        inbox
            .residents()
            .keep(&Vec::from_iter(kept.map(|item| item.name)))?;
        self.hand_over(&leaving, LONGEST_RUN);
        let report = inbox.runner().run(&plan.id, |item| {
            let is_in_scope = match &run.scope {
                Scope::Ready => true,
                Scope::Allowed => item.verdict == Verdict::Allow,
                Scope::Only(leaders) => leaders.contains(item.leader()),
            };
            is_in_scope && !skipped.contains(item.leader())
        });
        self.hand_over(&leaving, SignedDuration::ZERO);
        drop(inbox);
        let mut report = report?;
        self.settle_bills(&mut report);
        Ok(report)
    }

    /// Keeps what was read from `files` until the tree's index lists them. They may take `patience` to get there.
    fn hand_over(&self, files: &[(PathBuf, Hash)], patience: SignedDuration) {
        if !files.is_empty() {
            // A failure only means that they are read again.
            let _ = Store::with(self.context, |store| {
                Ok(store
                    .index
                    .contents()
                    .keep_from(files, Timestamp::now() + patience)?)
            });
        }
    }

    /// Puts files back. An ignore file that cannot be read is an error.
    pub fn undo(&self, undo: &Undo) -> Result<Report> {
        let inbox = self.open()?;
        Ignores::within(inbox.path())?;
        inbox.undoer().undo(undo)
    }

    /// Finishes each run or undo that was interrupted.
    pub fn finish(&self) -> Result<Vec<Report>> {
        host::open_for_moving(self.context, self.folder)?
            .runner()
            .finish()
    }

    /// Remembers what the user has `typed` about the file at `path`, and files it accordingly. Of a set, that is said of its
    /// first file. A file in a tree, or in a folder that is only searched, stays where it is. A pair is typed as an absolute path.
    pub fn correct(&self, path: &Path, typed: &[(Aspect, String)]) -> Result<Corrected> {
        let can_move = typed.iter().any(|(aspect, _)| *aspect == Aspect::Kind)
            || self.folder.join(MARKER).is_file();
        if !can_move || refiling::is_kept_by_hand(self.context, self.folder)? {
            return self.correct_in_place(path, typed);
        }
        self.check()?;
        let placer = Placer::new(
            self.context,
            self.folder,
            self.tree()?.as_deref(),
            Wait::Never,
        )?;
        let mut corrected =
            refiling::correct(self.context, self.folder, path, typed, Some(&placer))?;
        self.settle_bills(&mut corrected.report);
        Ok(corrected)
    }

    /// The same, but nothing moves.
    pub fn correct_in_place(&self, path: &Path, typed: &[(Aspect, String)]) -> Result<Corrected> {
        refiling::correct(self.context, self.folder, path, typed, None)
    }

    /// Takes back the follow-ups of bills that are paid by now, and says so in `report`.
    pub fn settle_bills(&self, report: &mut Report) {
        match bills::settle(self.context, self.folder, self.tree().ok().flatten()) {
            Ok(taken) => {
                let (fresh, earlier): (Vec<_>, Vec<_>) = taken
                    .into_iter()
                    .partition(|file| report.follow_ups.contains(file));
                report.follow_ups.retain(|file| !fresh.contains(file));
                let remark = |file: PathBuf| {
                    format!(
                        "The reminder {} no longer holds, and is taken back.",
                        file.display()
                    )
                };
                report.remarks.extend(earlier.into_iter().map(remark));
            }
            Err(error) => self
                .context
                .note(format!("The reminders of bills were not checked: {error}.")),
        }
    }

    /// Sends the files in quarantine that are `meant` to the system's trash, but for any only copy.
    pub fn empty_quarantine(&self, is_meant: impl Fn(&Path) -> bool) -> Result<Emptied> {
        self.open()?
            .quarantine()
            .empty(is_meant, dz_os::desktop::trash)
    }

    fn previewer(&self, tree: Option<PathBuf>) -> Previewer<'a> {
        Previewer {
            context: self.context,
            folder: self.folder,
            tree,
        }
    }

    fn up_to_date(&self, plan: Plan) -> Result<Plan> {
        let is_current =
            plan.items.is_empty() || plan.corrections == self.context.corrections().version()?;
        if is_current {
            Ok(plan)
        } else {
            let tree = plan
                .tree
                .clone()
                .filter(|it| self.context.settings.may_reach(it));
            self.previewer(tree).revise(&plan)
        }
    }
}
