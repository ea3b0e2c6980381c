//! What office programs save: Office Open XML, OpenDocument, Office 97-2003 and Apple's iWork.

mod flow;
pub(crate) mod iwork;
pub(crate) mod legacy;
pub(crate) mod open_document;
pub(crate) mod open_xml;
pub(crate) mod workbook;

use super::package::Package;
use crate::{Metadata, xml};

/// The title and the authoring program. Damage here does not cost the document its text.
pub(super) fn properties(package: &mut Package) -> Metadata {
    let mut metadata = Metadata::default();
    for name in ["docProps/core.xml", "docProps/app.xml", "meta.xml"] {
        let part = package.part(name).unwrap_or_default().unwrap_or_default();
        let _ = xml::leaves(&part, |path, value| match path {
            [.., "title"] => metadata.title = Some(value.to_owned()),
            [.., "Application" | "generator"] => metadata.software = Some(value.to_owned()),
            _ => {}
        });
    }
    metadata
}
