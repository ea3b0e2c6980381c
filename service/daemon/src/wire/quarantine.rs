//! The files in quarantine.

use dz_filing::Quarantined;
use serde::Serialize;
use utoipa::ToSchema;

use super::{filing::Stay, values::text};

/// The files in quarantine.
#[derive(Serialize, ToSchema)]
pub struct Quarantine {
    files: Vec<QuarantinedFile>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct QuarantinedFile {
    /// Its name in `.dropzone/quarantine`.
    name: String,
    /// Stands for the name in requests, even if that is not UTF-8.
    id: String,
    /// The name that it had.
    from: String,
    size: u64,
    at: Option<String>,
    /// Why it is there, as that stands now.
    reason: String,
    /// A file in the folder that has the same bytes now.
    copy: Option<String>,
    /// Whether emptying the quarantine keeps it, as it may be the only copy.
    kept: bool,
}

impl From<&[Quarantined]> for Quarantine {
    fn from(files: &[Quarantined]) -> Self {
        let files = files.iter().map(|file| QuarantinedFile {
            name: text(&file.name),
            id: dz_filing::name_id(&file.name),
            from: text(&file.from),
            size: file.bytes,
            at: file.at.map(|at| at.to_string()),
            reason: file.summary(),
            copy: file.copy.as_deref().map(text),
            kept: file.kept_since.is_some(),
        });
        Self {
            files: files.collect(),
        }
    }
}

/// What emptying the quarantine did.
#[derive(Serialize, ToSchema)]
pub struct Emptied {
    /// The names that went to the system's trash.
    trashed: Vec<String>,
    /// The files that may be the only copy.
    kept: Vec<Stay>,
    /// The files that the trash did not take.
    failures: Vec<Stay>,
}

impl From<&dz_filing::Emptied> for Emptied {
    fn from(emptied: &dz_filing::Emptied) -> Self {
        Self {
            trashed: emptied.trashed.iter().map(|name| text(name)).collect(),
            kept: emptied.kept.iter().map(Stay::from).collect(),
            failures: emptied.failures.iter().map(Stay::from).collect(),
        }
    }
}
