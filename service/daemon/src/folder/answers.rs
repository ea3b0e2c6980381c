//! What follows from each answer.

use std::path::{Path, PathBuf};

use dz_core::Run;
use dz_filing::{Aspect, Item, Report, Rules, Standing};
use dz_types::{Cause, Error, Result};

use super::{
    questions::{Answer, Closure, Question, destination},
    watched::Watched,
};

/// The file is planned again, since its place may have been taken while the question waited.
/// The approval stands if that changes no more than the number in its name.
fn move_approved(
    watched: &Watched,
    asked: &Item,
    names: &[PathBuf],
    to: Option<&Path>,
) -> Result<Report> {
    let plan = watched.filer().preview_arrivals(names)?;
    match plan.items.iter().find(|item| item.name == asked.name) {
        None => return Err(Closure::Gone.error()),
        Some(item) if item.target.is_none() => {
            return Err(left_alone(&item.name, &item.reason));
        }
        Some(item) if item.sha256 != asked.sha256 => return Err(Closure::Changed.error()),
        Some(item) if to.is_none() && destination(item) != destination(asked) => {
            return Err(Closure::Redirected(destination(item)).error());
        }
        Some(_) => {}
    }
    if let Some(to) = to {
        // The path was typed for the root that the question showed.
        let root = watched
            .root
            .join(destination(asked).root.join("").to_path());
        watched.filer().redirect(
            Some(&plan.id),
            asked.id().as_ref(),
            &root.join(dz_core::expanded(to)),
        )?;
    }
    let run = Run {
        plan: Some(plan.id),
        approve: vec![asked.name.clone()],
        ..Run::default()
    };
    watched.change_folder(&format!("Filing {}.", asked.name.display()), |filer| {
        filer.run(&run)
    })
}

fn act_on(watched: &Watched, question: &Question, answer: &Answer) -> Result<Report> {
    let Question {
        id, names, item, ..
    } = question;
    let report = match (answer, item) {
        (Answer::Move, Some(item)) => move_approved(watched, item, names, None)?,
        (Answer::To(to), Some(item)) => move_approved(watched, item, names, Some(to))?,
        (Answer::Kind(kind), Some(item)) => {
            let report = watched.correct(&item.name, &[(Aspect::Kind, kind.clone())])?;
            if Rules::of(&watched.root)?.is_some_and(|rules| rules.leaves(&kind.as_str().into())) {
                watched.filer().open()?.residents().keep(names)?;
                return Ok(report);
            }
            report
        }
        (Answer::Kind(_) | Answer::To(_), None) => {
            return Err(Cause::Invalid.error("a batch cannot be given a kind or a place"));
        }
        (Answer::Move | Answer::Leave, _) => {
            let inbox = watched.filer().open()?;
            let standing = if *answer == Answer::Move {
                Standing::Released
            } else {
                Standing::Kept
            };
            inbox.decisions().refuse(item.as_slice())?;
            inbox
                .residents()
                .stand(names.iter().map(|name| (name, standing.clone())))?;
            // The watcher may have put the batch up again while the folder was free.
            let _ = watched.board.post(|board| board.questions.take(id));
            return Ok(Report::default());
        }
    };
    let mut stays = report.failures.iter().chain(&report.stayed);
    match stays.find(|stay| names.contains(&stay.file)) {
        Some(stay) => Err(left_alone(&stay.file, &stay.reason)),
        None => Ok(report),
    }
}

fn left_alone(file: &Path, reason: &str) -> Error {
    Cause::Refused.error(format!("{} was left alone, since {reason}", file.display()))
}

pub(super) fn decide(watched: &Watched, id: &str, answer: &Answer) -> Result<Report> {
    let question = watched.board.post(|board| board.questions.take(id))?;
    let outcome = act_on(watched, &question, answer);
    if outcome.is_err() {
        watched.board.post(|board| {
            // The watcher plans it anew, and withdraws it if it no longer holds.
            board
                .stale
                .extend(question.item.iter().flat_map(|_| question.names.clone()));
            board.questions.put([question]);
        });
    }
    watched.watcher.raise();
    outcome
}
