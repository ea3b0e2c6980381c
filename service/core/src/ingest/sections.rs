//! The one text that the index searches for a file: its own, and then each member's under its name.

use std::mem;

use dz_read::Content;

/// Stands before each member's name. The reader leaves no such character in a text or a name.
const DIVIDER: &str = "\n\x1c\n";

/// A file's own text, or that of a file inside it.
pub(crate) struct Section<'a> {
    /// The member's name. A member of a member is `outer/inner`.
    pub(crate) name: Option<String>,
    /// The numbers of the members that lead to it.
    pub(crate) members: Vec<u32>,
    pub(crate) content: &'a Content,
    /// The byte of the joined text at which its own starts.
    pub(crate) start: usize,
}

/// A file and then its members.
pub(crate) fn sections(content: &Content) -> Vec<Section<'_>> {
    fn gather<'a>(
        name: Option<String>,
        members: Vec<u32>,
        content: &'a Content,
        all: &mut Vec<Section<'a>>,
    ) {
        let before = all
            .last()
            .map_or(0, |last| last.start + last.content.text.len());
        let start = before
            + name
                .as_ref()
                .map_or(0, |name| DIVIDER.len() + name.len() + 1);
        all.push(Section {
            name: name.clone(),
            members: members.clone(),
            content,
            start,
        });
        for member in &content.members {
            let inner = name.as_ref().map_or(member.name.clone(), |outer| {
                format!("{outer}/{}", member.name)
            });
            gather(
                Some(inner),
                [&members[..], &[member.number]].concat(),
                &member.content,
                all,
            );
        }
    }
    let mut all = Vec::new();
    gather(None, Vec::new(), content, &mut all);
    all
}

/// Takes all text out of `content`, as one.
pub(super) fn take(content: &mut Content) -> String {
    let names: Vec<_> = sections(content)
        .into_iter()
        .map(|section| section.name)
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
