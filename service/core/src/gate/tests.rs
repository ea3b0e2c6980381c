use dz_filing::{Decision, Traits};
use jiff::Timestamp;

use super::{Habits, sample::sample};

const USUAL: [&str; 5] = ["receipt", "invoice", "photo", "note", "manual"];

fn file(kind: &str, number: usize) -> Traits {
    let mut traits = Traits::default();
    (traits.category, traits.extension) = (Some(kind.into()), kind[..3].into());
    (traits.bytes, traits.age_days) = (
        1000 * (1 + number as u64 * 37 % 500),
        (number * 11 % 400) as f32,
    );
    traits
}

/// Each decision in a run of its own, after `usual` accepted moves of other kinds.
fn history(usual: usize, then: &[(&str, bool)]) -> Vec<Decision> {
    let all = USUAL
        .into_iter()
        .cycle()
        .take(usual)
        .map(|kind| (kind, false))
        .chain(then.iter().copied());
    all.enumerate()
        .map(|(at, (kind, rejected))| {
            Decision::new(
                file(kind, at),
                Timestamp::from_second(at as i64).unwrap(),
                rejected,
            )
        })
        .collect()
}

fn held(decisions: &[Decision]) -> Vec<&'static str> {
    let habits = Habits::learn(decisions);
    let kinds = USUAL.into_iter().chain(["spreadsheet", "screenshot"]);
    kinds
        .filter(|kind| (0..40).any(|number| habits.risk(&file(kind, number)) > 0.5))
        .collect()
}

#[test]
fn the_first_undo_holds_the_next_of_its_kind_and_no_other() {
    for usual in [0, 2, 5, 30, 3000] {
        assert_eq!(
            held(&history(usual, &[("spreadsheet", true)])),
            ["spreadsheet"],
            "after {usual}"
        );
    }
}

#[test]
fn one_slip_among_thirty_holds_nothing() {
    for slip in 0..30 {
        let mut decisions = history(30, &[]);
        decisions[slip].rejected = true;
        assert_eq!(held(&decisions), [""; 0], "slip {slip}");
    }
}

#[test]
fn two_habits_are_both_learned() {
    let decisions = history(
        20,
        &[
            ("screenshot", true),
            ("screenshot", true),
            ("screenshot", true),
            ("spreadsheet", true),
        ],
    );
    assert_eq!(held(&decisions), ["spreadsheet", "screenshot"]);
}

#[test]
fn the_reason_counts_real_decisions() {
    let decisions = history(
        20,
        &[true, true, false, true, true].map(|rejected| ("screenshot", rejected)),
    );
    assert_eq!(
        Habits::learn(&decisions).reason(&file("screenshot", 22)),
        "You moved back 4 of the last 5 screenshots"
    );
}

#[test]
fn approvals_unlearn_a_habit() {
    let decisions = history(
        20,
        &[true, true, true, true, false, false, false].map(|rejected| ("screenshot", rejected)),
    );
    assert_eq!(held(&decisions), [""; 0]);
}

#[test]
fn a_capped_context_keeps_old_rejections_and_the_latest_of_the_rest() {
    let mut decisions = history(100, &[]);
    decisions[0].rejected = true;
    let times: Vec<_> = sample(&decisions, 4)
        .iter()
        .map(|decision| decision.at.as_second())
        .collect();
    assert_eq!(times, [0, 97, 98, 99]);
}

#[test]
fn rejections_of_one_or_two_kinds_hold_no_other_kind_however_broad_a_habit_would_fit() {
    for turned_down in [
        ["installer"; 4],
        ["installer", "other", "installer", "other"],
    ] {
        let earlier = [("installer", false); 3];
        let mut decisions = history(
            70,
            &[&earlier[..], &turned_down.map(|kind| (kind, true))].concat(),
        );
        decisions[..70]
            .iter_mut()
            .for_each(|decision| decision.traits.is_dated = true);
        assert_eq!(held(&decisions), [""; 0]);
        assert!(Habits::learn(&decisions).risk(&file("installer", 76)) > 0.5);
    }
}
