//! Results go to stdout; notes and progress to stderr. Text from files is made harmless first.

use std::{
    io::{self, IsTerminal, Write},
    path::Path,
};

use dz_core::{Event, Task};
use dz_types::Error;
use serde::Serialize;

use crate::progress::{self, above_the_bars};

/// Prints one line of the result.
pub(crate) fn line(text: &str) -> io::Result<()> {
    above_the_bars(|| writeln!(io::stdout(), "{}", harmless(text)))
}

/// Prints a path for another program: byte for byte, unless a terminal would obey it or it would pass for two.
pub(crate) fn bare_path(path: &Path, ends_in_zero: bool) -> io::Result<()> {
    let bytes = path.as_os_str().as_encoded_bytes();
    if io::stdout().is_terminal() || !ends_in_zero && bytes.contains(&b'\n') {
        return line(&path.to_string_lossy());
    }
    io::stdout().write_all(&[bytes, if ends_in_zero { b"\0" } else { b"\n" }].concat())
}

/// Prints a result as one line of JSON.
pub(crate) fn json(value: &impl Serialize) -> io::Result<()> {
    let escape = |c: char| {
        if acts_on_terminal(c) {
            format!("\\u{:04x}", u32::from(c))
        } else {
            c.into()
        }
    };
    line(
        &serde_json::to_string(value)?
            .chars()
            .map(escape)
            .collect::<String>(),
    )
}

/// Prints a line beside the result. A closed stderr is no reason to stop.
pub(crate) fn note(text: &str) {
    let _ = above_the_bars(|| writeln!(io::stderr(), "{}", harmless(text)));
}

/// Prints an error, with the hint and the words that its JSON has.
pub(crate) fn error(error: &Error) {
    let cause = error.cause();
    note(&format!("error: {error}"));
    note(&format!(
        "hint: {} [{}: {cause}]",
        cause.hint(),
        cause.code()
    ));
}

/// A path as text, with bytes that are not UTF-8 spelt out.
pub(crate) fn path(path: &Path) -> String {
    let chunks = path.as_os_str().as_encoded_bytes().utf8_chunks();
    chunks
        .map(|chunk| format!("{}{}", chunk.valid(), chunk.invalid().escape_ascii()))
        .collect()
}

/// A path as it would be typed in a shell.
pub(crate) fn shell_word(path: &Path) -> String {
    let text = self::path(path);
    let text = if text.starts_with('-') {
        format!("./{text}")
    } else {
        text
    };
    if text
        .chars()
        .all(|c| c.is_alphanumeric() || "/._-+".contains(c))
    {
        text
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}

/// Whether there is a person to ask.
pub(crate) fn can_ask() -> bool {
    io::stdin().is_terminal()
}

/// Gives the answer in lower case; an empty one at the end of the input.
pub(crate) fn ask(question: &str) -> io::Result<String> {
    Ok(ask_for_text(question)?.to_lowercase())
}

/// The same, as it was typed.
pub(crate) fn ask_for_text(question: &str) -> io::Result<String> {
    above_the_bars(|| write!(io::stderr(), "{} ", harmless(question)))?;
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    Ok(answer.trim().into())
}

/// Control characters, and those that reorder text to disguise an extension.
fn acts_on_terminal(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

pub(crate) fn harmless(text: &str) -> String {
    text.chars()
        .map(|c| {
            if acts_on_terminal(c) {
                c.escape_default().to_string()
            } else {
                c.into()
            }
        })
        .collect()
}

pub(crate) fn show(event: Event) {
    match event {
        Event::Note(text) => note(text),
        Event::File(file, text) => note(&format!("{}: {text}", path(file))),
        Event::Proposed(file, proposal) => {
            let title = proposal.title.as_deref().unwrap_or_default();
            let row = format!(
                "{}  ({})  {title}",
                file.display(),
                proposal.category.as_str()
            );
            progress::add_row(Task::Classify, &harmless(&row));
        }
        Event::Progress(task, done, total) => progress::show(task, done, total),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_cannot_act_on_the_terminal() {
        assert_eq!(
            harmless("a\x1b[2J\n\u{202e}fdp.exe ü"),
            "a\\u{1b}[2J\\n\\u{202e}fdp.exe ü"
        );
        assert_eq!(
            path(&dz_os::stored_path::decode(b"caf\xe9.txt".into())),
            "caf\\xe9.txt"
        );
    }
}
