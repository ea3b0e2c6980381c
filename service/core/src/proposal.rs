//! Turns what a file is into what the planner needs to know.

use dz_classify::{Classification, Kind};
use dz_filing::{Occasion, Proposal};
use dz_read::Format;

use crate::{judging::is_the_users_word, record::Record};

pub(crate) fn propose(answer: &Classification, record: &Record) -> Proposal {
    let mut proposal = Proposal::default();
    proposal.category = answer.kind().into();
    proposal.confidence = answer.confidence;
    proposal.engine.clone_from(&answer.engine);
    // Nothing is invented for a file that is locked or damaged.
    proposal.title = record.problem.is_none().then(|| answer.title.clone());
    proposal.date = answer.date;
    proposal.vendor.clone_from(&answer.vendor);
    proposal.file_type = format!("{:?}", record.content.format).to_lowercase();
    proposal.is_program = record.content.format == Format::Program;
    proposal.doubt = doubt(answer, record);
    proposal.reminder = match answer.category {
        Kind::Invoice => answer.due_date.map(|date| (Occasion::Due, date)),
        Kind::Booking => answer.date.map(|date| (Occasion::Booking, date)),
        Kind::Warranty => answer.valid_until.map(|date| (Occasion::WarrantyEnd, date)),
        _ => None,
    };
    proposal
}

fn doubt(answer: &Classification, record: &Record) -> Option<String> {
    if is_the_users_word(answer) {
        None
    } else if answer.invalid_answer {
        Some("the model gave no valid answer".into())
    } else if answer.unverified.is_some() {
        Some("what the model read in it could not be checked".into())
    } else {
        record.problem.clone()
    }
}
