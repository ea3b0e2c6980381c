//! Judges a move: once when it is planned, and again just before it is made.

use std::{
    io,
    path::{Component, Path},
};

use rustix::fs::FileType;

use crate::{
    Action, Item, QUARANTINE, Verdict,
    disk::{Disk, Stat, folders_above},
    names::{self, fold, is_hidden, is_partial_download},
    role::Role,
};

pub(crate) const LEAST_CONFIDENCE: f32 = 0.5;
pub(crate) const PROGRAM: &str = "it is a program or an installer";
pub(crate) const PARTIAL: &str = "it is a download in progress";
pub(crate) const STAND_IN: &str = "it is empty, and may stand in for a download in progress";

/// Why a file can never be moved.
pub(crate) fn immovable(stat: &Stat) -> Option<&'static str> {
    match stat.file_type {
        FileType::Symlink => Some("it is a symbolic link"),
        FileType::RegularFile if stat.is_placeholder => Some("its content is in the cloud only"),
        FileType::RegularFile => None,
        _ => Some("it is not a regular file"),
    }
}

/// What the guard has against moving the file of `item` to `target`, going by the disk as it is now.
pub(crate) fn objection(
    disk: &Disk,
    item: &Item,
    stat: &Stat,
    target: &Path,
) -> Option<(Verdict, String)> {
    let is_partial = is_partial_download(&item.name) && item.action != Action::Quarantine;
    let block = immovable(stat)
        .or(is_partial.then_some(PARTIAL))
        .or_else(|| wrong_paths(&item.name, item.action, item.true_ending.as_deref(), target))
        .map(String::from);
    let block = block.or_else(|| {
        obstacle(disk, target).unwrap_or_else(|error| {
            Some(format!("{} cannot be reached: {error}", target.display()))
        })
    });
    match block {
        Some(reason) => Some((Verdict::Block, reason)),
        None => (stat.is_executable || Role::of(&item.name) == Role::Program)
            .then(|| (Verdict::Review, PROGRAM.into())),
    }
}

fn wrong_paths(
    name: &Path,
    action: Action,
    true_ending: Option<&str>,
    target: &Path,
) -> Option<&'static str> {
    let is_inside = |path: &Path| {
        path.components()
            .all(|part| matches!(part, Component::Normal(_)))
    };
    let is_visible = |path: &Path| !path.iter().any(is_hidden);
    if !is_inside(name) || !is_visible(name) {
        Some("it is hidden, or outside the folder")
    } else if !is_inside(target) {
        Some("the target is outside the folder")
    } else if target.iter().count() < 2 {
        Some("the target is not in a subfolder")
    } else if !is_visible(if action == Action::Quarantine {
        target.strip_prefix(QUARANTINE).unwrap_or(target)
    } else {
        target
    }) {
        Some("the target is hidden")
    } else if true_ending.map_or_else(|| fold(last_extension(name)), fold)
        != fold(last_extension(target))
    {
        Some("the move would change its file type")
    } else {
        None
    }
}

fn last_extension(path: &Path) -> String {
    names::split(path)
        .1
        .rsplit('.')
        .next()
        .unwrap_or_default()
        .into()
}

/// What is in the way of `target`.
pub(crate) fn obstacle(disk: &Disk, target: &Path) -> io::Result<Option<String>> {
    // The deepest thing that can be reached tells about all above it.
    for folder in folders_above(target) {
        match disk.look(folder)?.map(|stat| stat.file_type) {
            None => {}
            Some(FileType::Directory) => break,
            Some(FileType::Symlink) => {
                return Ok(Some(format!("{} is a symbolic link", folder.display())));
            }
            Some(_) => {
                return Ok(Some(format!(
                    "{} is a file, not a folder",
                    folder.display()
                )));
            }
        }
    }
    Ok(disk.look(target)?.map(|_| taken(target)))
}

pub(crate) fn taken(target: &Path) -> String {
    format!("the place {} is taken", target.display())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bad_targets_are_blocked() {
        for (action, target, reason) in [
            (Action::Move, "A/a.PDF", None),
            (Action::Quarantine, ".dropzone/quarantine/a.pdf", None),
            (
                Action::Move,
                "../A/a.pdf",
                Some("the target is outside the folder"),
            ),
            (
                Action::Move,
                "/A/a.pdf",
                Some("the target is outside the folder"),
            ),
            (Action::Move, "A/.a.pdf", Some("the target is hidden")),
            (
                Action::Move,
                ".dropzone/quarantine/a.pdf",
                Some("the target is hidden"),
            ),
            (
                Action::Quarantine,
                ".git/a.pdf",
                Some("the target is hidden"),
            ),
            (
                Action::Move,
                "A/a.pdf.exe",
                Some("the move would change its file type"),
            ),
            (
                Action::Move,
                "b.pdf",
                Some("the target is not in a subfolder"),
            ),
        ] {
            assert_eq!(
                wrong_paths("a.pdf".as_ref(), action, None, target.as_ref()),
                reason,
                "{target}"
            );
        }
    }
}
