//! Chooses the decisions that a gate looks at.

use dz_filing::Decision;

/// At most `most` of `decisions`, in their order: the latest, with up to half kept for rejections.
pub(super) fn sample(decisions: &[Decision], most: usize) -> Vec<&Decision> {
    let rejected = decisions
        .iter()
        .filter(|decision| decision.rejected)
        .count();
    let accepted = (decisions.len() - rejected).min(most - rejected.min(most / 2));
    let mut room = [accepted, most - accepted];
    let mut kept: Vec<_> = (decisions.iter().rev())
        .filter(|decision| {
            let room = &mut room[usize::from(decision.rejected)];
            room.checked_sub(1).map(|left| *room = left).is_some()
        })
        .collect();
    kept.reverse();
    kept
}
