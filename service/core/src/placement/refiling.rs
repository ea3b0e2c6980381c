//! Records what the user has put right about a file, and files it accordingly.

use std::path::{Path, PathBuf};

use dz_filing::{Aspect, Correction, MARKER, Refiling, Report, Stay, trees_filed_into};
use dz_types::{Cause, Error, Result};

use super::{host, placer::Placer, proposal::propose};
use crate::{
    Input, Task,
    books::is_purchase,
    context::Context,
    decide::{Effort, Guidance, Judge, checked},
    ingest::{Ingest, Item, Store},
    search::list_if_free,
    stages::Stages,
};

/// What a correction did.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Corrected {
    /// What is remembered.
    pub corrections: Vec<Correction>,
    /// The moves of the file and its set, or why they stay.
    pub report: Report,
}

/// Whether `folder` lies where the user sorts files themselves, and is no inbox.
pub(super) fn is_kept_by_hand(context: &Context, folder: &Path) -> Result<bool> {
    let (searched, inboxes): (Vec<_>, Vec<_>) =
        (context.settings.config_file.read()?.folders.into_iter()).partition(|it| it.search_only);
    let is_default = context
        .settings
        .inbox()
        .is_ok_and(|inbox| inbox.canonicalize().ok() == folder.canonicalize().ok());
    if is_default || folder.join(MARKER).is_file() || inboxes.iter().any(|it| it.is(folder)) {
        return Ok(searched.iter().any(|it| it.is(folder)));
    }
    let mut trees = trees_filed_into(&context.settings.home)?;
    trees.extend(inboxes.into_iter().filter_map(|it| it.into));
    trees.extend(searched.into_iter().map(|it| it.path));
    let folder = folder.canonicalize().map_err(Error::folder(folder))?;
    Ok(trees
        .iter()
        .flat_map(|it| it.canonicalize())
        .any(|tree| folder.starts_with(tree)))
}

/// With no `placer`, the file stays.
pub(super) fn correct(
    context: &Context,
    folder: &Path,
    path: &Path,
    typed: &[(Aspect, String)],
    placer: Option<&Placer>,
) -> Result<Corrected> {
    let guidance = Guidance::strictly(folder)?;
    let inbox = host::open(context, folder, Task::Move)?;
    let path = &inbox.scanner().leader_of(path)?;
    let (root, original_name) = (
        inbox.path().to_owned(),
        inbox.history().original_name(path)?,
    );
    // The models may take a while, and others should not wait for the folder meanwhile.
    drop(inbox);

    let mut reader = context.reader();
    let (corrections, amendments, before, proposal) = Store::with(context, |store| {
        list_if_free(store, &store.folder(&root)?)?;
        let mut ingest = Ingest::new(store, &mut reader);
        let mut item = ingest.read_input(&Input::file(root.join(path)))?;
        item.name = original_name.to_string_lossy().into();
        ingest.understand(&mut item, Stages::UNDERSTAND)?;
        store.sweep()?;
        let judged = |ingest: &mut Ingest, item: &mut Item| -> Result<_> {
            let answer = Judge::new(store).decide(ingest, item, Some(&guidance), Effort::Clues)?;
            let mut proposal = propose(&answer, item);
            placer.map_or(Ok(()), |placer| {
                placer.place(store, item, &answer, &mut proposal)
            })?;
            // Nobody is asked about this move.
            proposal.destination.take_if(|it| !it.is_sure);
            Ok((answer, proposal))
        };
        let (answer, before) = judged(&mut ingest, &mut item)?;
        let mut said = checked(typed, &answer, &guidance.rules)?;
        for (_, other) in said
            .iter_mut()
            .filter(|(aspect, other)| *aspect == Aspect::Pair && !other.is_empty())
        {
            let mut partner = ingest.read_input(&Input::file(PathBuf::from(&*other)))?;
            let is_paper = is_purchase(&Judge::new(store).decide(
                &mut ingest,
                &mut partner,
                Some(&guidance),
                Effort::Stored,
            )?);
            let hash = partner
                .hash
                .filter(|hash| is_paper && Some(*hash) != item.hash);
            *other = hash
                .ok_or_else(|| {
                    Cause::Invalid.error(format!(
                        "{other} is not another receipt, invoice or booking"
                    ))
                })?
                .to_string();
        }
        let (corrections, amendments) =
            Judge::new(store).remember(&mut ingest, &mut item, &guidance, said, &original_name)?;
        Ok((
            corrections,
            amendments,
            before,
            judged(&mut ingest, &mut item)?.1,
        ))
    })?;
    let mut report = Report::default();
    if let Some(placer) = placer {
        let inbox = host::open_for_moving(context, &root)?;
        let refiling = Refiling {
            proposal: &proposal,
            before: &before,
            amendments,
        };
        if let Some(plan) =
            inbox
                .planner()
                .plan_refiling(path, refiling, (&guidance.rules, placer.tree()))?
        {
            report = inbox.runner().run(&plan.id, |_| true)?;
        }
    } else if corrections.iter().any(|it| it.aspect == Aspect::Kind) {
        report.stayed = vec![Stay::new(
            path,
            "it lies in a folder that you sort yourself",
        )];
    }
    Ok(Corrected {
        corrections,
        report,
    })
}

pub(crate) fn locate(
    context: &Context,
    file: &Path,
    folder: Option<&Path>,
) -> Result<(PathBuf, PathBuf)> {
    let resolved = |file: &Path| {
        let file = std::path::absolute(file)
            .ok()
            .filter(|file| file.symlink_metadata().is_ok())?;
        Some(file.parent()?.canonicalize().ok()?.join(file.file_name()?))
    };
    let named = folder
        .map(|folder| folder.canonicalize().map_err(Error::folder(folder)))
        .transpose()?;
    let usual = named
        .clone()
        .or_else(|| context.settings.inbox().ok()?.canonicalize().ok());
    let mut found = resolved(file).or_else(|| resolved(&usual.as_ref()?.join(file)));
    if let (None, Some(usual)) = (&found, &usual) {
        let mut filed = host::open(context, usual, Task::Move)?
            .history()
            .recent(usize::MAX, dz_filing::Effort::Once)?
            .into_iter();
        found = filed
            .find(|filed| filed.present && (filed.from == file || filed.to.ends_with(file)))
            .map(|filed| usual.join(filed.current));
    }
    let found = found
        .ok_or_else(|| Cause::Invalid.error(format!("there is no file {}", file.display())))?;
    let marked = || {
        found
            .ancestors()
            .find(|above| above.join(MARKER).is_file())
            .map(PathBuf::from)
    };
    // A file that was filed into a tree is found by its old name, and lies outside the folder.
    let root = named
        .filter(|named| found.starts_with(named) || resolved(file).is_some())
        .or_else(marked)
        .or(usual.filter(|usual| found.starts_with(usual)));
    let root = root.unwrap_or_else(|| found.parent().unwrap_or(&found).into());
    let path = found.strip_prefix(&root).map_err(|_| {
        Cause::Invalid.error(format!("{} is not in {}", file.display(), root.display()))
    })?;
    Ok((root.clone(), path.into()))
}
