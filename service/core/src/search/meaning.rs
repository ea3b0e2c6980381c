//! Sets a query's vector beside those of queries that only name a sort of file.

use dz_index::Meaning;
use dz_types::Result;
use ndarray::{Array2, ArrayView1};

use crate::{ingest::Store, models::Embedder, ridge};

/// The weights of the ranking were fitted with these, so a change means fitting again.
const SORTS: &str = "receipt,invoice,bill,statement,booking,ticket,manual,warranty,note,document,letter,contract,\
certificate,form,spreadsheet,presentation,calendar event,photo,screenshot,drawing,email,shop receipt,restaurant receipt,\
bank statement,flight booking,train ticket,hotel booking,insurance,user manual,tax form,recipe,report,research paper,\
appointment,slides,picture,order confirmation,phone bill,scan,text,list,Rechnung,facture";
const RIDGE: f32 = 0.1;

/// `None` with any model but the built-in one.
pub(super) fn of(store: &Store, query: &[f32]) -> Result<Option<Meaning>> {
    let Some(embedder @ Embedder::Builtin(_)) = store.embedder()? else {
        return Ok(None);
    };
    let vectors = SORTS
        .split(',')
        .chain([""])
        .map(|sort| store.phrase(embedder, sort));
    let Some(mut vectors) = vectors.collect::<Result<Option<Vec<_>>>>()? else {
        return Ok(None);
    };
    let blank = vectors.pop().unwrap_or_default();
    let Ok(sorts) = Array2::from_shape_vec((vectors.len(), query.len()), vectors.concat()) else {
        return Ok(None);
    };
    let cosines = sorts.dot(&ArrayView1::from(query));
    let nearest = (0..cosines.len()).max_by(|a, b| cosines[*a].total_cmp(&cosines[*b]));
    let kernel = sorts.dot(&sorts.t()) + Array2::<f32>::eye(vectors.len()) * RIDGE;
    Ok(nearest.map(|nearest| Meaning {
        sort: vectors.swap_remove(nearest),
        generic: ridge::solve(kernel, cosines, RIDGE).dot(&sorts).to_vec(),
        blank,
    }))
}
