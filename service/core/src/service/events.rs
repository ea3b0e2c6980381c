//! Turns the file system's events into wake-ups.

use std::{path::PathBuf, sync::Arc};

use dz_filing::is_partial_download;
use notify::{
    Config, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher, event::ModifyKind,
};

use super::Shared;
use crate::slot::locked;

/// Events come for as long as the result lives. With `None`, only polling finds changes.
pub(super) fn listen(shared: &Arc<Shared>) -> Option<RecommendedWatcher> {
    let (own, weak) = (shared.engine.own_folders(), Arc::downgrade(shared));
    let wake = move |event: notify::Result<notify::Event>| {
        // An error, or an event with no path, means that events were lost.
        let notify::Event { kind, paths, .. } = event.unwrap_or_default();
        let Some(shared) = weak.upgrade() else { return };
        // Looking at the folder cannot tell these from an editor's save.
        if let (EventKind::Remove(_), [path]) | (EventKind::Modify(ModifyKind::Name(_)), [_, path]) =
            (kind, &paths[..])
            && (kind.is_remove() || is_partial_download(&paths[0]))
            && path.parent() == Some(&shared.root)
        {
            locked(&shared.board)
                .renewed
                .extend(path.file_name().map(PathBuf::from));
        }
        let is_own = |path: &PathBuf| {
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
