//! Finds the paper that a mail, an archive or an otherwise empty document only wraps.

use dz_read::{Content, Format, Member};

use crate::classification::DOUBTFUL;
use crate::{Classification, Subject, classify};

/// The member whose kind and facts `file` takes, at whatever depth. No vector is needed, so the
/// choice does not change as the models catch up.
pub fn wrapped(file: &Content) -> Option<&Member> {
    let members = file.maybe_wrapped().into_iter();
    let judged: Vec<(&Member, Classification)> = members
        .map(|member| wrapped(&member.content).unwrap_or(member))
        .map(|member| {
            (
                member,
                classify(&Subject::new(&member.name, &member.content), None),
            )
        })
        .collect();
    let is_paper =
        |answer: &Classification| answer.category.is_commercial() && answer.confidence > DOUBTFUL;
    let papers: Vec<_> = judged
        .iter()
        .filter(|(_, answer)| is_paper(answer))
        .collect();
    let Some((member, answer)) = papers.first() else {
        // A document with no word of its own is whatever it holds, unless that is a mere picture.
        return match &judged[..] {
            [(member, answer)] if file.text.trim().is_empty() && !answer.category.is_picture() => {
                Some(member)
            }
            _ => None,
        };
    };
    // An invoice often comes with its own XML, or with the receipt for its payment.
    let is_one_paper = papers[1..]
        .iter()
        .all(|(_, other)| other.total.is_some() && other.total == answer.total);
    let has_nothing_else = match file.format {
        Format::Archive => papers.len() == file.text.lines().count(),
        // A mail that states its own total is the paper, and such an attachment only goes with it.
        Format::Mail => {
            answer.total.is_some() || classify(&Subject::new("", file), None).total.is_none()
        }
        _ => true,
    };
    (is_one_paper && has_nothing_else).then_some(member)
}
