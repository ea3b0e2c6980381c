//! A bar on stderr for each running task. A download can begin in the middle of another.

use std::{
    io::{self, IsTerminal, Write},
    sync::{LazyLock, Mutex, MutexGuard, PoisonError},
};

use dz_core::Task;
use indicatif::{MultiProgress, ProgressBar, ProgressStyle};

/// The rows that a bar shows at most.
const ROWS: usize = 8;

static SCREEN: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);
static BARS: Mutex<Vec<(Task, ProgressBar)>> = Mutex::new(Vec::new());

fn bars() -> MutexGuard<'static, Vec<(Task, ProgressBar)>> {
    BARS.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn above_the_bars<T>(write: impl FnOnce() -> T) -> T {
    let bars = bars();
    if bars.is_empty() {
        write()
    } else {
        SCREEN.suspend(write)
    }
}

pub(crate) fn show(task: Task, done: u64, total: u64) {
    let mut bars = bars();
    match bars.iter().position(|(running, _)| *running == task) {
        Some(at) if done < total => bars[at].1.set_position(done),
        Some(at) => bars.remove(at).1.finish_and_clear(),
        None if done < total => bars.push((task, start(task, done, total))),
        None => {}
    }
}

/// Shows a finished row under the bar of `task`, with the few before it, until the task ends.
pub(crate) fn add_row(task: Task, row: &str) {
    if let Some((_, bar)) = bars().iter().find(|(running, _)| *running == task) {
        let shown = bar.prefix();
        let mut rows = Vec::from_iter(shown.lines().skip(1));
        rows.drain(..rows.len().saturating_sub(ROWS - 1));
        let row = format!("  {row}");
        rows.push(&row);
        bar.set_prefix(format!("\n{}", rows.join("\n")));
    }
}

fn start(task: Task, done: u64, total: u64) -> ProgressBar {
    let (title, amount) = match task {
        Task::Download(model) => (
            format!("Downloading {model}"),
            "{decimal_bytes}/{decimal_total_bytes}",
        ),
        Task::Read => ("Reading".into(), "{pos}/{len}"),
        Task::Deepen => ("Indexing long files".into(), "{pos}/{len}"),
        Task::Scan => ("Scanning".into(), "{pos}/{len}"),
        Task::Move => ("Moving".into(), "{pos}/{len}"),
        Task::Understand => ("Indexing".into(), "{pos}/{len}"),
        Task::Classify => ("Classifying".into(), "{pos}/{len}"),
    };
    // A log shows no bar, but should still show that the network is in use.
    if matches!(task, Task::Download(_)) && !io::stderr().is_terminal() {
        let _ = writeln!(io::stderr(), "{title} ({} MB).", total / 1_000_000);
    }
    let style = ProgressStyle::with_template(&format!(
        "{{msg}} {{wide_bar}} {amount}, {{eta}} left{{prefix}}"
    ))
    .expect("a fixed template");
    let bar = SCREEN.add(
        ProgressBar::new(total)
            .with_style(style)
            .with_message(title)
            .with_position(done),
    );
    bar.tick();
    bar
}
