//! Gives a file of a plan the folder or the name that the user wants.

use std::path::{Path, PathBuf};

use dz_os::FileType;
use dz_types::{Cause, Place, Result, Root};
use jiff::Timestamp;

use crate::{
    Action, Chooser, Item, Plan, Plans, Verdict, guard::Guard, journal::Edit, planner::Targets,
    report::GONE, site::Site,
};

/// Edits the saved plans of one folder.
pub struct Editor<'a> {
    site: &'a Site<'a>,
}

impl<'a> Editor<'a> {
    pub(crate) fn new(site: &'a Site<'a>) -> Self {
        Self { site }
    }

    /// Sends the file `named` in the plan `id`, with its set, `to` a path from its root, or to an
    /// absolute one in the folder or the plan's tree. With a folder for a path, it keeps its planned
    /// name. That approves the move, and holds in later plans too. Gives the items as they are now.
    pub fn redirect(&self, id: &str, named: &Path, to: &Path) -> Result<Vec<Item>> {
        let plans = Plans::new(self.site);
        let mut plan = plans.named(id)?;
        let leaders = plans.leaders_named(&plan, &[named.into()])?;
        let is_meant = |item: &Item| leaders.contains(item.leader());
        let mut set: Vec<_> = plan.items.extract_if(.., |item| is_meant(item)).collect();
        set.sort_by_key(|item| !item.leads());
        let refusal = |reason: &str| {
            let (named, to) = (named.display(), to.display());
            Cause::Refused.error(format!("{named} cannot go to {to}: {reason}"))
        };
        let (leader, sha256) = match set.first().map(|item| (item, item.sha256)) {
            None => return Err(refusal("it has been moved already")),
            Some((item, Some(sha256)))
                if item.action != Action::Skip && item.category.is_some() =>
            {
                (item.name.clone(), sha256)
            }
            Some((item, _)) => return Err(refusal(&item.reason)),
        };

        let old = set.clone();
        let targets = self.targets(&plan, &set, to).map_err(refusal)?;
        for (item, target) in set.iter_mut().zip(targets) {
            self.retarget(item, target).map_err(|why| refusal(&why))?;
        }
        self.site.journal.edits().put(&Edit {
            name: leader.clone(),
            sha256,
            target: set[0].target.clone().unwrap_or_default(),
            at: Timestamp::now(),
        })?;
        self.site.journal.plans().set_approved(&old, false)?;
        self.site.journal.plans().set_approved(&set, true)?;

        plan.items.append(&mut set);
        let mut plan = plans.save(plan)?;
        plans.approve(&mut plan, Some(&[leader]))?;
        Ok(plan.items.into_iter().filter(is_meant).collect())
    }

    fn targets(&self, plan: &Plan, set: &[Item], to: &Path) -> Result<Vec<Place>, &'static str> {
        let planned = set[0].target.clone().unwrap_or_default();
        let place = self.resolve(plan, &planned.root, to)?;
        let is_folder = to.as_os_str().as_encoded_bytes().ends_with(b"/")
            || place.is_root()
            || matches!(self.site.disk.look(&place), Ok(Some(stat)) if stat.file_type == FileType::Folder);
        let mut targets = Targets::new(&self.site.disk);
        targets.reserve_those_of(&plan.items);
        let folder = targets.folder(&if is_folder {
            place.clone()
        } else {
            place.folder()
        });
        match set {
            [item] if is_folder => {
                let is_renamed = item.action == Action::Move;
                let name = if is_renamed {
                    planned.name()
                } else {
                    &item.name
                };
                Ok(vec![targets.claim_or_number(&folder, name)])
            }
            [_] => (targets.claim_exactly(&folder, place.name()))
                .map(|target| vec![target])
                .ok_or("another file has that name, or is to get it"),
            _ if is_folder || place.name() == set[0].name => {
                let names: Vec<_> = set.iter().map(|item| item.name.as_path()).collect();
                Ok(targets.claim_for_set(&folder, &names))
            }
            _ => Err("the files of a set keep their names, so give a folder"),
        }
    }

    fn resolve(&self, plan: &Plan, root: &Root, to: &Path) -> Result<Place, &'static str> {
        // Collecting drops a final slash and each `./`.
        let plain = |path: &Path| -> PathBuf { path.iter().filter(|part| *part != ".").collect() };
        if to.as_os_str().is_empty() {
            return Err("the path is empty");
        } else if !to.is_absolute() {
            return Ok(root.join(plain(to)));
        }
        let roots = [Some(Root::Inbox), plan.tree_root()].into_iter().flatten();
        let places = roots.filter_map(|root| {
            let top = self.site.disk.absolute(root.join(""));
            let above = to
                .ancestors()
                .filter(|above| above.canonicalize().is_ok_and(|real| real == top))
                .last()?;
            Some(root.join(plain(to.strip_prefix(above).ok()?)))
        });
        places
            .min_by_key(|place| place.path.iter().count())
            .ok_or("the target is outside the folder")
    }

    fn retarget(&self, item: &mut Item, target: Place) -> Result<(), String> {
        let disk = &self.site.disk;
        let stat = disk.look(&item.name).map_err(|error| error.to_string())?;
        item.forget_tick();
        if item.target.as_ref().map(|old| &old.root) != Some(&target.root) {
            item.alternatives.clear();
        }
        (item.action, item.keeper, item.chooser) = (Action::Move, None, Chooser::User);
        if let Some((Verdict::Block, reason)) =
            Guard::new(self.site).objection(item, &stat.ok_or(GONE)?, &target)
        {
            return Err(reason);
        }
        item.alternatives.retain(|it| *it != target.folder().path);
        (item.target, item.reason) = (Some(target), crate::plan::EDITED.into());
        Ok(())
    }
}
