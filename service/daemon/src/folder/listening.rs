//! Turns the file system's events into wake-ups.

use std::{path::PathBuf, sync::Arc, time::Instant};

use notify::{
    Config, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher, event::ModifyKind,
};

use super::{event::Event, watched::Watched};

/// Events come for as long as the result lives. With `None`, only polling finds changes.
pub(super) fn listen(watched: &Arc<Watched>) -> Option<RecommendedWatcher> {
    let (own, weak) = (
        watched.engine.settings().own_folders(),
        Arc::downgrade(watched),
    );
    let note = |note: String| watched.tell(Event::Core(dz_core::Event::Note(&note)));
    let wake = move |event: notify::Result<notify::Event>| {
        // An error, or an event with no path, means that events were lost.
        let notify::Event { kind, paths, .. } = event.unwrap_or_default();
        let Some(watched) = weak.upgrade() else {
            return;
        };
        let is_own = |path: &&PathBuf| {
            own.iter()
                .any(|own| path.starts_with(own) && !watched.root.starts_with(own))
        };
        let (mut happenings, mut wakes) = (watched.happenings.lock(), paths.is_empty());
        happenings.is_deaf |= paths.is_empty()
            || paths.contains(&watched.root)
                && !matches!(kind, EventKind::Modify(ModifyKind::Metadata(_)));
        for path in paths.iter().filter(|path| !is_own(path)) {
            wakes |= happenings.note(
                kind,
                path.strip_prefix(&watched.root).unwrap_or(path),
                Instant::now(),
            );
        }
        drop(happenings);
        if wakes || paths.contains(&watched.root) {
            watched.watcher.raise();
            watched.relist();
        }
    };
    // By default every open is reported, so that dz's own reads would wake it for ever.
    let config = Config::default()
        .with_event_kinds(EventKindMask::CORE)
        .with_follow_symlinks(false);
    let watching = RecommendedWatcher::new(wake, config).and_then(|mut watcher| {
        if let Err(error) = watcher.watch(&watched.root, RecursiveMode::Recursive) {
            watcher.watch(&watched.root, RecursiveMode::NonRecursive)?;
            note(format!(
                "Changes in subfolders are noticed only every ten minutes: {error}."
            ));
        }
        Ok(watcher)
    });
    watching
        .map_err(|error| {
            note(format!(
                "Looking for new files every few seconds, since events cannot be had: {error}."
            ))
        })
        .ok()
}
