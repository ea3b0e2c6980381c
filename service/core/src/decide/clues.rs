//! Seeks the evidence that costs time: how a paper's likeliest names read, and what its codes hold.

use dz_classify::{Classification, Inquiry, name_vector};
use dz_read::Spot;
use dz_types::{Kind, Result};

use crate::ingest::{Clues, Ingest, Item, Store};
use crate::models::Embedder;

/// What the clues of `item` would be sought for, less the embedder. `None` if it can have none.
fn occasion(item: &Item, answer: &Classification) -> Option<String> {
    let (kind, length) = (answer.category, item.subject().1.first_text().len());
    let has_clues = item.hash.is_some() && (kind.is_commercial() || kind == Kind::Manual);
    has_clues.then(|| format!("{} {kind} {length} ", dz_classify::VERSION))
}

/// Whether `answer` has had the benefit of the clues.
pub(crate) fn are_sought(item: &Item, answer: &Classification) -> bool {
    occasion(item, answer).is_none_or(|occasion| item.record.clues.occasion.starts_with(&occasion))
}

/// Stores the clues that may change `answer`, unless they are stored already. Returns whether any were found.
pub(super) fn seek(
    store: &Store,
    ingest: &mut Ingest,
    item: &mut Item,
    answer: &Classification,
) -> Result<bool> {
    let Some((hash, occasion)) = item.hash.zip(occasion(item, answer)) else {
        return Ok(false);
    };
    let content = item.subject().1;
    let model = store.embedder()?.map(Embedder::id).unwrap_or_default();
    let occasion = occasion + &model;
    if item.record.clues.occasion == occasion {
        return Ok(false);
    }
    let inquiry = Inquiry::after(content, answer);
    let mut clues = Clues {
        occasion,
        codes: item.record.clues.codes.clone(),
        ..Clues::default()
    };
    for name in inquiry.names {
        clues
            .names
            .extend(embed(store, &name)?.map(|vector| (name, vector)));
    }
    if let Some(spot) = inquiry
        .code_page
        .filter(|_| clues.codes.is_empty())
        .and_then(|page| spot(item, page))
    {
        clues.codes = ingest.codes(item, &spot, answer.category == Kind::Booking);
    }
    let has_changed =
        (&clues.names, &clues.codes) != (&item.record.clues.names, &item.record.clues.codes);
    item.record.clues = clues;
    item.record.save(&store.index, &hash)?;
    Ok(has_changed)
}

/// The vector of one cell. The scorer knows only those of the built-in embedder.
pub(super) fn embed(store: &Store, cell: &str) -> Result<Option<Vec<i8>>> {
    let embedder = store
        .embedder()?
        .filter(|it| matches!(it, Embedder::Builtin(_)));
    Ok(embedder
        .and_then(|embedder| store.embedded(embedder.cell(cell)))
        .map(|vector| name_vector(&vector)))
}

/// A `page` of what `item` is judged by, unless that lies more than one file deep.
fn spot(item: &Item, page: u32) -> Option<Spot> {
    let members = match item.wrapped() {
        Some(wrapped) => vec![
            item.record
                .content
                .members
                .iter()
                .find(|it| std::ptr::eq(*it, wrapped))?
                .number,
        ],
        None => Vec::new(),
    };
    Some(Spot { members, page })
}
