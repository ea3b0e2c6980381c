//! Walks XML without building a tree, and without expanding a document's own entities.

use quick_xml::XmlVersion;
use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesStart, Event};

use crate::error::{Result, damaged};

/// A step through a document. Names are without their namespace prefix.
pub(crate) enum Step<'a> {
    Open(&'a str, &'a BytesStart<'a>),
    Text(&'a str),
    Close(&'a str),
}

pub(crate) fn walk(xml: &str, mut visit: impl FnMut(Step)) -> Result<()> {
    let mut reader = quick_xml::Reader::from_str(xml);
    reader.config_mut().expand_empty_elements = true;
    loop {
        match reader.read_event().map_err(damaged)? {
            Event::Start(tag) => visit(Step::Open(tag.local_name().into_inner(), &tag)),
            Event::End(tag) => visit(Step::Close(tag.local_name().into_inner())),
            Event::Text(text) => visit(Step::Text(&text)),
            Event::CData(text) => visit(Step::Text(&text)),
            Event::GeneralRef(name) => match name.resolve_char_ref() {
                Ok(Some(c)) => visit(Step::Text(c.encode_utf8(&mut [0; 4]))),
                _ => visit(Step::Text(resolve_predefined_entity(&name).unwrap_or(" "))),
            },
            Event::Eof => return Ok(()),
            _ => {}
        }
    }
}

/// Visits each element that holds only text, with the names that lead to it from the root.
pub(crate) fn leaves(xml: &str, mut visit: impl FnMut(&[&str], &str)) -> Result<()> {
    const MAX_DEPTH: usize = 32;
    let mut path = Vec::new();
    let mut value = String::new();
    walk(xml, |step| match step {
        Step::Open(name, _) => {
            path.push(name.to_owned());
            value.clear();
        }
        Step::Text(text) => value.push_str(text),
        Step::Close(_) => {
            if !value.trim().is_empty() && path.len() <= MAX_DEPTH {
                visit(
                    &path.iter().map(String::as_str).collect::<Vec<_>>(),
                    value.trim(),
                );
            }
            path.pop();
            value.clear();
        }
    })
}

/// The value of the last attribute with this name, whatever its prefix.
pub(crate) fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    let named = tag
        .attributes()
        .flatten()
        .filter(|it| it.key.local_name().into_inner() == name);
    Some(
        named
            .last()?
            .normalized_value(XmlVersion::Implicit1_0)
            .ok()?
            .into_owned(),
    )
}
