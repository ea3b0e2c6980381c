//! Turns what a file is into what the planner needs to know.

use dz_classify::{Classification, Field};
use dz_filing::{Mark, Occasion, Proposal};
use dz_read::Format;
use dz_types::Kind;

use crate::{
    Settings,
    ingest::{Item, Record},
    settings::{Choice, OcrSource},
    stages::Stages,
};

/// The ending of each media type that has no other, by how the type's name ends.
const USUAL_ENDINGS: [(&str, &str); 12] = [
    ("/pdf", "pdf"),
    ("image/jpeg", "jpg"),
    ("image/png", "png"),
    ("image/gif", "gif"),
    ("image/webp", "webp"),
    ("image/heic", "heic"),
    ("wordprocessingml.document", "docx"),
    ("spreadsheetml.sheet", "xlsx"),
    ("presentationml.presentation", "pptx"),
    ("opendocument.text", "odt"),
    ("opendocument.spreadsheet", "ods"),
    ("text/calendar", "ics"),
];

pub(super) fn propose(answer: &Classification, item: &Item) -> Proposal {
    let record = &item.record;
    let mut proposal = Proposal::default();
    proposal.category = answer.kind();
    proposal.confidence = answer.confidence;
    proposal.decider.clone_from(&answer.decider);
    // Nothing is invented for a file that is locked or damaged.
    proposal.title = record.problem.is_none().then(|| answer.title.clone());
    let marks =
        dz_classify::marks(&item.name, record.content.format == Format::Picture).into_iter();
    proposal.marks = marks
        .map(|dz_classify::Mark { text, dates }| Mark { text, dates })
        .collect();
    let media_type = record.content.metadata.mime.as_deref().unwrap_or_default();
    let usual = USUAL_ENDINGS
        .iter()
        .find(|(name, _)| media_type.ends_with(name));
    proposal.usual_ending = usual.map(|(_, ending)| *ending);
    // A name lasts, so a doubtful fact stays out of it.
    proposal.date = answer.date.filter(|_| answer.is_sure_of(Field::Date));
    proposal.unsure_date = answer.date.filter(|_| proposal.date.is_none());
    proposal.vendor = answer
        .vendor
        .clone()
        .filter(|_| answer.is_sure_of(Field::Vendor));
    let number = answer.document_number.clone();
    proposal.number = number.filter(|_| answer.is_sure_of(Field::DocumentNumber));
    let total = answer
        .total
        .as_ref()
        .filter(|_| answer.is_sure_of(Field::Total));
    proposal.total = total.map(ToString::to_string);
    proposal.file_type = record.content.format.name().to_lowercase();
    proposal.is_program = record.content.format == Format::Program;
    proposal.doubt = doubt(answer, record);
    proposal.fixes = answer.evidence.corrected.values().copied().collect();
    proposal.reminder = match answer.category {
        Kind::Invoice
            if answer.paid != Some(true)
                && answer.total.as_ref().is_none_or(|total| total.amount() > 0) =>
        {
            answer.due_date.map(|date| (Occasion::Due, date))
        }
        Kind::Booking => answer.date.map(|date| (Occasion::Booking, date)),
        Kind::Warranty => answer.valid_until.map(|date| (Occasion::WarrantyEnd, date)),
        _ => None,
    };
    proposal
}

/// Holds a picture or a scan whose name and month would be guesses, since `missing` stages could not run.
pub(super) fn hold_if_unread(
    proposal: &mut Proposal,
    answer: &Classification,
    record: &Record,
    missing: Stages,
    settings: &Settings,
) {
    let content = &record.content;
    let has_text = !content.text.trim().is_empty();
    let is_seen = !missing.contains(Stages::EMBED_PICTURE);
    let is_scene =
        content.format == Format::Picture && matches!(answer.category, Kind::Photo | Kind::Image);
    let is_unread = missing.contains(Stages::OCR)
        && (content.picture_pages.contains(&0) || !content.maybe_wrapped().is_empty());
    let is_paper = content.format == Format::Pdf
        || matches!(
            answer.category,
            Kind::Receipt | Kind::Invoice | Kind::Statement | Kind::Booking
        );
    let (doubt, awaits_model) = match settings.ocr {
        _ if record.problem.is_some() => return,
        OcrSource::Off if is_unread && is_paper && !has_text && !answer.decider.is_the_user() => {
            ("its text was not read, since OCR is off", false)
        }
        OcrSource::Hub | OcrSource::Folder(_) if is_unread && !(is_scene && is_seen) => {
            ("its text cannot be read until the OCR model is there", true)
        }
        _ if !is_seen && is_scene && settings.embedder == Some(Choice::Builtin) => (
            "it cannot be looked at until the picture model is there",
            true,
        ),
        _ => return,
    };
    (proposal.doubt, proposal.awaits_model) = (Some(doubt.into()), awaits_model);
}

fn doubt(answer: &Classification, record: &Record) -> Option<String> {
    if answer.decider.is_the_user() {
        None
    } else if answer.invalid_answer {
        Some("the model gave no valid answer".into())
    } else if answer.unverified.is_some() {
        Some("what the model read in it could not be checked".into())
    } else {
        record.problem.clone()
    }
}
