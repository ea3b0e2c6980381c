//! Turns the file system's events into wake-ups.

use std::sync::Arc;

use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use super::Shared;

/// Events come for as long as the result lives. With `None`, only polling finds changes.
pub(super) fn listen(shared: &Arc<Shared>) -> Option<RecommendedWatcher> {
    let (own, weak) = (shared.engine.own_folders(), Arc::downgrade(shared));
    let wake = move |event: notify::Result<notify::Event>| {
        // An error, or an event with no path, means that events were lost.
        let paths = event.map(|event| event.paths).unwrap_or_default();
        let Some(shared) = weak.upgrade() else { return };
        let is_own = |path: &std::path::PathBuf| {
            own.iter()
                .any(|own| path.starts_with(own) && !shared.root.starts_with(own))
        };
        if paths.is_empty() || !paths.iter().all(is_own) {
            shared.watcher.raise();
            shared.relist();
        }
    };
    // By default every open is reported, so that dz's own reads would wake it for ever.
    let config = Config::default()
        .with_event_kinds(EventKindMask::CORE)
        .with_follow_symlinks(false);
    let watching = RecommendedWatcher::new(wake, config).and_then(|mut watcher| {
        if let Err(error) = watcher.watch(&shared.root, RecursiveMode::Recursive) {
            watcher.watch(&shared.root, RecursiveMode::NonRecursive)?;
            shared.engine.note(format!(
                "Changes in subfolders are noticed only every ten minutes: {error}."
            ));
        }
        Ok(watcher)
    });
    watching
        .map_err(|error| {
            shared.engine.note(format!(
                "Looking for new files every few seconds, since events cannot be had: {error}."
            ))
        })
        .ok()
}
