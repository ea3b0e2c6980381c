//! Says what was left unread in a file's members, in a line for each cause.

use crate::ReadError;

const MOST_NOTES: usize = 10;

#[derive(Default)]
pub(super) struct Omissions(Vec<Omission>);

struct Omission {
    note: String,
    first_member: String,
    others: usize,
}

impl Omissions {
    pub(super) fn add(&mut self, member: &str, note: String) {
        match self.0.iter_mut().find(|known| known.note == note) {
            Some(known) => known.others += 1,
            None => self.0.push(Omission {
                note,
                first_member: member.to_owned(),
                others: 0,
            }),
        }
    }

    pub(super) fn fail(&mut self, member: &str, error: &ReadError) {
        self.add(member, format!("Not read, as {error}."));
    }

    /// Takes over the notes of a member that was read.
    pub(super) fn pass_on(&mut self, member: &str, notes: Vec<String>) {
        notes.into_iter().for_each(|note| self.add(member, note));
    }

    pub(super) fn notes(self) -> impl Iterator<Item = String> {
        let rest = self.0.len().saturating_sub(MOST_NOTES);
        let line = |it: Omission| match it.others {
            0 => format!("{}: {}", it.first_member, it.note),
            others => format!("{} and {others} more: {}", it.first_member, it.note),
        };
        let lines = self.0.into_iter().take(MOST_NOTES).map(line);
        lines.chain(
            (rest > 0).then(|| "More of the files inside it were not read in full.".to_owned()),
        )
    }
}
