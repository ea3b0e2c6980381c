//! The reports of `dz eval`, as text.

use std::{collections::BTreeSet, io, iter::once};

use dz_eval::{Latency, Report, SearchReport, SearchScore};
use dz_types::count;

use super::table::{self, row};
use crate::terminal;

pub(super) fn classification(report: &Report, cached: bool) -> io::Result<()> {
    terminal::line(&format!(
        "{} (split: {}, model: {})",
        count(report.cases, "case"),
        report.split.as_deref().unwrap_or_default(),
        report.model.as_deref().unwrap_or_default(),
    ))?;
    let caveat = if cached {
        "with cached work, so not that of a first run"
    } else {
        "with nothing cached"
    };
    terminal::line(&format!(
        "Time for a case: {}, {caveat}.",
        latency(&report.latency_ms)
    ))?;
    if report.invalid_rate > Some(0.0) {
        let share = percent(report.invalid_rate);
        terminal::line(&format!(
            "No valid reply in {share}; the built-in engine's answer is scored there."
        ))?;
    }
    if report.missing_files > 0 {
        terminal::line(&format!(
            "{} not found, and counted as missed.",
            count(report.missing_files, "file")
        ))?;
    }
    fields(report)?;
    tags(report)?;
    confusion(report)?;
    calibration(report)?;
    misses(report)
}

fn fields(report: &Report) -> io::Result<()> {
    let rows = report.by_field.iter().map(|(field, tally)| {
        let share = |part: usize| {
            format!(
                "{part} ({})",
                percent(Some(part as f64 / tally.cases as f64))
            )
        };
        row![
            field.key(),
            tally.cases,
            share(tally.right),
            share(tally.wrong),
            share(tally.blank),
            share(tally.sure),
            tally.sure_wrong
        ]
    });
    table::print(
        1,
        once(row![
            "Field",
            "Cases",
            "Right",
            "Wrong",
            "Blank",
            "Sure",
            "Sure but wrong"
        ])
        .chain(rows),
    )
}

fn tags(report: &Report) -> io::Result<()> {
    if report.by_tag.is_empty() {
        return Ok(());
    }
    let fields = || report.by_field.keys();
    let head = row!["Tag", "Cases"]
        .into_iter()
        .chain(fields().map(|field| field.key().into()));
    let rows = report.by_tag.iter().map(|(tag, score)| {
        let shares =
            fields().map(|field| percent(score.by_field.get(field).map(|tally| tally.accuracy)));
        row![tag, score.cases].into_iter().chain(shares).collect()
    });
    table::print(1, once(head.collect()).chain(rows))
}

fn confusion(report: &Report) -> io::Result<()> {
    let answered = report.confusion.values().flat_map(|answers| answers.keys());
    let kinds: BTreeSet<_> = answered.chain(report.confusion.keys()).collect();
    if kinds.is_empty() {
        return Ok(());
    }
    // Three letters tell the kinds apart, and the rows spell them out.
    let head = once("Is \\ taken for".into()).chain(kinds.iter().map(|kind| format!("{kind:.3}")));
    let rows = report.confusion.iter().map(|(label, answers)| {
        let counts = kinds
            .iter()
            .map(|kind| answers.get(*kind).map_or(".".into(), usize::to_string));
        once(label.clone()).chain(counts).collect()
    });
    table::print(1, once(head.collect()).chain(rows))
}

fn calibration(report: &Report) -> io::Result<()> {
    let calibration = &report.calibration;
    if calibration.coverage.is_none() {
        return Ok(());
    }
    let rows = calibration.bins.iter().map(|band| {
        row![
            format!("{:.2} to {:.2}", band.from, band.to),
            band.cases,
            percent(band.confidence),
            percent(band.accuracy)
        ]
    });
    table::print(
        1,
        once(row!["Confidence", "Cases", "Claimed", "Right kind"]).chain(rows),
    )?;
    terminal::line(&format!(
        "At 0.5 or more: {} of the cases, {} of them with the right kind.",
        percent(calibration.coverage),
        percent(calibration.accuracy)
    ))
}

fn misses(report: &Report) -> io::Result<()> {
    if report.misses.is_empty() {
        return table::print(1, [row!["No misses."]]);
    }
    let value = |value: &Option<String>| value.clone().unwrap_or("(blank)".into());
    let rows = report.misses.iter().map(|miss| {
        let file: Vec<_> = miss.file.iter().chain(&miss.error).cloned().collect();
        row![
            miss.id,
            miss.field.key(),
            value(&miss.expected),
            value(&miss.got),
            file.join(": ")
        ]
    });
    table::print(
        5,
        once(row!["Miss", "Field", "Expected", "Got"]).chain(rows),
    )
}

pub(super) fn search(report: &SearchReport) -> io::Result<()> {
    terminal::line(&format!(
        "Search among {} in {}",
        count(report.files, "file"),
        report.folder
    ))?;
    terminal::line(&format!(
        "Time for a query: {}.",
        latency(&report.latency_ms)
    ))?;
    let scores = |name: &str, score: &SearchScore| {
        let ndcg = score.ndcg10.map_or("-".into(), |ndcg| format!("{ndcg:.3}"));
        let nothing = if score.absent == 0 {
            "-".into()
        } else {
            format!("{} of {}", score.absent_right, score.absent)
        };
        row![
            name,
            score.queries,
            percent(score.first),
            percent(score.first_five),
            ndcg,
            nothing
        ]
    };
    let head = row![
        "Tag",
        "Queries",
        "First",
        "First five",
        "nDCG@10",
        "Nothing for absent"
    ];
    let rows = report.by_tag.iter().map(|(tag, score)| scores(tag, score));
    table::print(
        1,
        [head, scores("(all)", &report.overall)]
            .into_iter()
            .chain(rows),
    )?;

    if report.misses.is_empty() {
        return table::print(1, [row!["No misses."]]);
    }
    let file = |file: Option<&String>| file.cloned().unwrap_or("(nothing)".into());
    let rows = report.misses.iter().map(|miss| {
        let rank = miss.rank.map_or("-".into(), |rank| rank.to_string());
        row![
            miss.query,
            file(miss.relevant.first()),
            file(miss.got.as_ref()),
            rank
        ]
    });
    table::print(
        3,
        once(row!["Miss", "Expected", "Got first", "Rank"]).chain(rows),
    )
}

fn percent(rate: Option<f64>) -> String {
    rate.map_or("-".into(), |rate| format!("{:.1}%", rate * 100.0))
}

fn latency(latency: &Latency) -> String {
    match (latency.p50, latency.p95) {
        (Some(median), Some(slow)) => {
            format!("median {median:.1} ms, 95th percentile {slow:.1} ms")
        }
        _ => "not measured".into(),
    }
}
