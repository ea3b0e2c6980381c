//! Builds a plan. A model only proposes a kind and a title; every path is made here.

mod draft;
mod naming;
mod targets;

use std::{
    collections::{HashMap, HashSet},
    path::Path,
};

use dz_types::{Kind, Place, Result};
use jiff::Timestamp;

use crate::{
    Amendment, Aspect, Chooser, History, Item, Loose, Origin, Plan, Plans, Proposal, Risk, Rules,
    Scanner, Traits, Tree, site::Site, whereabouts,
};
use draft::{Draft, share_fate_within_sets};
use naming::Naming;
pub(crate) use targets::Targets;

/// Files, each with its proposal if it has one.
pub type Proposed = Vec<(Loose, Option<Proposal>)>;

/// What a plan is made by, beside its files.
pub struct Basis<'a> {
    /// The folder's rules.
    pub rules: &'a Rules,
    /// The tree that it files into.
    pub tree: Option<&'a Tree>,
    /// The [version](crate::Corrections::version) of the corrections that the proposals follow.
    pub corrections: String,
    /// It is shown the moves, and gives a risk for each or for none. It can only hold a move, never release one.
    pub gate: &'a mut dyn FnMut(&[Traits]) -> Vec<Risk>,
}

/// What corrections have made of one file.
pub struct Refiling<'a> {
    /// What it is now.
    pub proposal: &'a Proposal,
    /// What it was.
    pub before: &'a Proposal,
    /// Undoing the move takes these back.
    pub amendments: Vec<Amendment>,
}

/// Makes and saves the plans of one folder.
pub struct Planner<'a> {
    site: &'a Site<'a>,
}

impl<'a> Planner<'a> {
    pub(crate) fn new(site: &'a Site<'a>) -> Self {
        Self { site }
    }

    /// Plans `files`, and saves the plan.
    pub fn plan(&self, files: &Proposed, origin: Origin, basis: Basis) -> Result<Plan> {
        let items = Draft::new(self.site, basis.rules, basis.tree)?.items(files.iter(), basis.gate);
        Plans::new(self.site).save(Plan {
            corrections: basis.corrections,
            tree: basis
                .tree
                .map(|tree| tree.root.join("").to_path().components().collect()),
            ..self.new_plan(items, origin)?
        })
    }

    /// Plans again those files of `plan` that `files` now give another kind or other facts, and saves it under its old id.
    pub fn revise(&self, mut plan: Plan, files: &Proposed, basis: Basis) -> Result<Plan> {
        let old: HashMap<_, _> = plan.items.iter().map(|item| (&item.name, item)).collect();
        let is_changed = |file: &Loose, proposal: &Proposal| {
            old.get(&file.name).is_some_and(|item| {
                file.sha256.is_some()
                    && file.sha256 == item.sha256
                    && (item.category.as_ref() != Some(&proposal.category)
                        || item.fixes != proposal.fixes)
            })
        };
        let leaders = files.iter().filter(|(file, proposal)| {
            proposal
                .as_ref()
                .is_some_and(|proposal| is_changed(file, proposal))
        });
        let leaders: HashSet<_> = leaders.map(|(file, _)| file.name.as_path()).collect();

        let mut draft = Draft::new(self.site, basis.rules, basis.tree)?;
        plan.items.retain(|item| !leaders.contains(item.leader()));
        draft.targets.reserve_those_of(&plan.items);
        let changed = files
            .iter()
            .filter(|(file, _)| leaders.contains(file.leader()));
        plan.items.extend(draft.items(changed, basis.gate));
        plan.corrections = basis.corrections;
        Plans::new(self.site).save(plan)
    }

    /// Plans to file the file at `path`, loose or not, and its set, as the user's corrections say. The
    /// move needs no further approval. If they leave its kind alone, there is a plan only where dz
    /// gave it a name or a folder that rests on a fact which has changed.
    pub fn plan_refiling(
        &self,
        path: &Path,
        Refiling {
            proposal,
            before,
            amendments,
        }: Refiling,
        (rules, tree): (&Rules, Option<&Tree>),
    ) -> Result<Option<Plan>> {
        let (files, original_name) = (
            Scanner::new(self.site).scan_set(path)?,
            History::new(self.site).original_name(path)?,
        );
        let mut set: Vec<_> = files.iter().collect();
        set.sort_by_key(|file| file.leader() != file.name);
        let naming = Naming::new(rules, tree, proposal, &original_name, set[0].modified());
        let old = Naming::new(rules, tree, before, &original_name, set[0].modified());
        let place = Place::from(path);
        let last =
            whereabouts::last_move_of(self.site, &place)?.filter(|last| last.target == place);
        let last = last.map_or(Ok(None), |last| last.item())?;
        let is_renamed = amendments.iter().any(|it| it.aspect != Aspect::Kind)
            && last.is_some_and(|item| item.chooser != Chooser::User)
            && (old.folder(), old.new_name()) != (naming.folder(), naming.new_name());
        if !is_renamed && amendments.iter().all(|it| it.aspect != Aspect::Kind) {
            return Ok(None);
        }
        let mut draft = Draft::new(self.site, rules, tree)?;
        draft.edits.clear();
        let is_in_place = draft.targets.folder(&naming.folder()) == place.folder()
            && !is_renamed
            && proposal.category != Kind::Temp;
        let mut items = draft.party(&set, Some((proposal, &naming)));
        share_fate_within_sets(&mut items);
        let standing = History::new(self.site).follow_ups(true)?;
        for item in &mut items {
            let content = item.sha256;
            item.follow_up.take_if(|new| {
                standing
                    .iter()
                    .any(|it| it.document == content && it.about == Some((new.occasion, new.date)))
            });
            item.origin = whereabouts::last_move_of(self.site, &Place::from(&item.name))?
                .map(|moved| moved.origin);
            if item.leads() {
                item.amendments.clone_from(&amendments);
            }
            if is_in_place {
                item.block("it is in the right folder already".into());
            }
        }
        let mut plan = Plans::new(self.site).save(self.new_plan(items, Origin::Correction)?)?;
        Plans::new(self.site).approve(&mut plan, None)?;
        Ok(Some(plan))
    }

    fn new_plan(&self, items: Vec<Item>, origin: Origin) -> Result<Plan> {
        Ok(Plan {
            id: format!("{:08x}", fastrand::u32(..)),
            at: Timestamp::now(),
            origin,
            items,
            corrections: String::new(),
            tree: None,
            after_run: Some(self.site.journal.runs().last_id()?),
            taken: Vec::new(),
        })
    }
}
