//! Judges a move: once when it is planned, and again just before it is made.

use std::{
    ffi::OsStr,
    io,
    path::{Component, Path},
};

use dz_os::{FileType, Stat};
use dz_types::{
    Place, Root,
    name::{self, Role, fold, is_hidden, is_partial_download},
};

use crate::{Action, Chooser, Item, Verdict, layout::QUARANTINE, site::Site};

pub(crate) const LEAST_CONFIDENCE: f32 = 0.5;
const LONGEST_NAME: usize = 255;
pub(crate) const PROGRAM: &str = "it is a program or an installer";
pub(crate) const PARTIAL: &str = "it is a download in progress";
pub(crate) const STAND_IN: &str = "it is empty, and may stand in for a download in progress";

/// Why a file can never be moved.
pub(crate) fn immovable(stat: &Stat) -> Option<&'static str> {
    match stat.file_type {
        FileType::Link => Some("it is a symbolic link"),
        FileType::File if stat.is_placeholder => Some("its content is in the cloud only"),
        FileType::File => None,
        _ => Some("it is not a regular file"),
    }
}

/// Judges moves against the disk as it is now.
pub(crate) struct Guard<'a> {
    site: &'a Site<'a>,
}

impl<'a> Guard<'a> {
    pub(crate) fn new(site: &'a Site<'a>) -> Self {
        Self { site }
    }

    /// What it has against moving the file of `item` to `target`.
    pub(crate) fn objection(
        &self,
        item: &Item,
        stat: &Stat,
        target: &Place,
    ) -> Option<(Verdict, String)> {
        let is_partial = is_partial_download(&item.name) && item.action != Action::Quarantine;
        let block = immovable(stat)
            .or(is_partial.then_some(PARTIAL))
            .or_else(|| wrong_paths(&item.name, item.action, item.true_ending.as_deref(), target))
            .map(String::from);
        let block = block.or_else(|| {
            self.obstacle(target)
                .unwrap_or_else(|error| Some(format!("{target} cannot be reached: {error}")))
        });
        let block = block.or_else(|| self.trespass(item, target));
        match block {
            Some(reason) => Some((Verdict::Block, reason)),
            None => (stat.is_executable || name::role(&item.name) == Role::Program)
                .then(|| (Verdict::Review, PROGRAM.into())),
        }
    }

    /// Why `target` is no place for the user's files.
    fn trespass(&self, item: &Item, target: &Place) -> Option<String> {
        let Site { disk, host, .. } = self.site;
        if item.action == Action::Move && host.is_own(&disk.absolute(target.folder())) {
            return Some("the target is in a folder of dz's own".into());
        } else if target.root == Root::Inbox && item.chooser == Chooser::Rules {
            // The user may well ignore the folders that the rules file into.
            return None;
        }
        let is_managed = |folder: &Place| {
            !folder.is_root()
                && name::is_managed(folder.name(), |name| {
                    disk.birth(folder.join(name)).is_some()
                })
        };
        let top = target.root.join("");
        let is_away = || item.chooser == Chooser::Examples && disk.is_empty(&top);
        if let Some(folder) = target.folders().find(is_managed) {
            Some(format!("{folder} is a repository, or belongs to a program"))
        } else if self.site.is_ignored(target) {
            Some("the target is matched by .dropzoneignore".into())
        } else {
            is_away().then(|| format!("{top} is empty, so its disk may not be mounted"))
        }
    }

    /// What is in the way of `target`.
    pub(crate) fn obstacle(&self, target: &Place) -> io::Result<Option<String>> {
        // The deepest thing that can be reached tells about all above it.
        for folder in target.folders().filter(|folder| !folder.is_root()) {
            match self.site.disk.look(&folder)?.map(|stat| stat.file_type) {
                None => {}
                Some(FileType::Folder) => break,
                Some(FileType::Link) => {
                    return Ok(Some(format!("{} is a symbolic link", folder)));
                }
                Some(_) => {
                    return Ok(Some(format!("{} is a file, not a folder", folder)));
                }
            }
        }
        Ok(self.site.disk.look(target)?.map(|_| taken(target)))
    }
}

fn wrong_paths(
    name: &Path,
    action: Action,
    true_ending: Option<&str>,
    place: &Place,
) -> Option<&'static str> {
    let target = place.path.as_path();
    let is_inside = |path: &Path| {
        path.components()
            .all(|part| matches!(part, Component::Normal(_)))
    };
    let is_visible = |path: &Path| !path.iter().any(is_hidden);
    // A file may keep the odd name that it came with.
    let is_usable = |part: &OsStr| {
        let is_plain = || !part.to_string_lossy().contains(char::is_control);
        part.len() <= LONGEST_NAME && (Some(part) == name.file_name() || is_plain())
    };
    if !is_inside(name) || !is_visible(name) {
        Some("it is hidden, or outside the folder")
    } else if !is_inside(target) {
        Some("the target is outside the folder")
    } else if !target.iter().all(is_usable) {
        Some("a name in the target is too long, or has a control character")
    } else if place.is_loose() || place.is_root() {
        Some("the target is not in a subfolder")
    } else if !is_visible(if action == Action::Quarantine && place.is_in(QUARANTINE) {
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

/// A volume's number, or a word after a dot, is no file type.
fn last_extension(path: &Path) -> String {
    if name::split(path).1.is_empty() {
        String::new()
    } else {
        name::ending(path)
    }
}

pub(crate) fn taken(target: &Place) -> String {
    format!("the place {target} is taken")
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
                wrong_paths("a.pdf".as_ref(), action, None, &target.into()),
                reason,
                "{target}"
            );
        }
    }
}
