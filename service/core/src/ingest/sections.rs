//! The one text that the index searches for a file: its own, and then each member's under its name.

use std::mem;

use dz_read::Content;

/// Stands before each member's name. The reader leaves no such character in a text or a name.
const DIVIDER: &str = "\n\x1c\n";

/// A file and then its members, each with its name. A member of a member is `outer/inner`.
pub(crate) fn sections(content: &Content) -> Vec<(Option<String>, &Content)> {
    let inside = content.members.iter().flat_map(|member| {
        sections(&member.content)
            .into_iter()
            .map(|(inner, content)| {
                let name = inner.map_or(member.name.clone(), |inner| {
                    format!("{}/{inner}", member.name)
                });
                (Some(name), content)
            })
    });
    std::iter::once((None, content)).chain(inside).collect()
}

/// Takes all text out of `content`, as one.
pub(super) fn take(content: &mut Content) -> String {
    let names: Vec<_> = sections(content)
        .into_iter()
        .map(|(name, _)| name)
        .collect();
    let (mut names, mut joined) = (names.into_iter(), String::new());
    each_text(content, &mut |text| match names.next().flatten() {
        Some(name) => joined.extend([DIVIDER, &name, "\n", &mem::take(text)]),
        None => joined = mem::take(text),
    });
    joined
}

/// The reverse of [`take`].
pub(super) fn restore(content: &mut Content, joined: &str) {
    let mut parts = joined.split(DIVIDER);
    let own = parts.next();
    let mut texts = own
        .into_iter()
        .chain(parts.map(|part| part.split_once('\n').unwrap_or_default().1));
    each_text(content, &mut |text| {
        *text = texts.next().unwrap_or_default().into()
    });
}

/// The name of the member that holds the byte at `offset`.
pub(crate) fn member_at(joined: &str, offset: usize) -> Option<&str> {
    let start = joined.get(..offset)?.rfind(DIVIDER)? + DIVIDER.len();
    joined[start..].lines().next()
}

pub(crate) fn has_members(joined: &str) -> bool {
    joined.contains(DIVIDER)
}

/// The joined text as a person may see it.
pub(crate) fn readable(joined: &str) -> String {
    joined.replace(DIVIDER, "\n\n")
}

fn each_text(content: &mut Content, visit: &mut impl FnMut(&mut String)) {
    visit(&mut content.text);
    for member in &mut content.members {
        each_text(&mut member.content, visit);
    }
}
