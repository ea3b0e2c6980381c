//! `.dropzoneignore`: files that are never opened, indexed or moved.

use std::{
    fs, io,
    path::{Path, PathBuf},
    sync::Arc,
};

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use unicode_normalization::UnicodeNormalization;

use dz_types::{Cause, Result};

pub(crate) const FILE: &str = ".dropzoneignore";

/// The ignore files that apply in a folder, outermost first.
#[derive(Clone, Default)]
pub(crate) struct Ignores(Vec<Arc<Gitignore>>);

impl Ignores {
    /// Those of the folders above the absolute `path`, or `None` if they ignore it.
    pub(crate) fn above(path: &Path) -> Result<Option<Self>> {
        let mut ignores = Self::default();
        let lineage: Vec<_> = path.ancestors().collect();
        for pair in lineage.windows(2).rev() {
            ignores = ignores.entering(pair[1])?;
            if ignores.matches(pair[0], pair[0].is_dir()) {
                return Ok(None);
            }
        }
        Ok(Some(ignores))
    }

    /// Those that apply inside the absolute `folder`, or `None` if that is ignored.
    pub(crate) fn within(folder: &Path) -> Result<Option<Self>> {
        Self::above(folder)?
            .map(|above| above.entering(folder))
            .transpose()
    }

    /// Adds the ignore file of `folder`, if it has one.
    pub(crate) fn entering(&self, folder: &Path) -> Result<Self> {
        let path = folder.join(FILE);
        let unusable = |cause: String| {
            Cause::IgnoreFile.error(format!("cannot use {}: {cause}", path.display()))
        };
        match fs::symlink_metadata(&path) {
            Err(error)
                if matches!(
                    error.kind(),
                    io::ErrorKind::NotFound | io::ErrorKind::PermissionDenied
                ) =>
            {
                // A folder that denies this denies its files too.
                return Ok(self.clone());
            }
            _ if !path.is_file() => return Err(unusable("it is not a regular file".into())),
            _ => {}
        }
        let bytes = fs::read(&path).map_err(|error| unusable(error.to_string()))?;
        let rules = parse(folder, &encoding_rs::UTF_8.decode(&bytes).0).map_err(unusable)?;
        Ok(Self(
            self.0.iter().cloned().chain([Arc::new(rules)]).collect(),
        ))
    }

    pub(crate) fn matches(&self, path: &Path, is_folder: bool) -> bool {
        if self.0.is_empty() {
            return false;
        }
        let path = composed(path);
        let mut verdicts = self
            .0
            .iter()
            .rev()
            .map(|rules| rules.matched(&path, is_folder));
        verdicts
            .find(|verdict| !verdict.is_none())
            .is_some_and(|verdict| verdict.is_ignore())
    }
}

/// Gitignore syntax, read so as to protect more rather than less.
fn parse(folder: &Path, text: &str) -> Result<Gitignore, String> {
    let mut builder = GitignoreBuilder::new(composed(folder));
    builder
        .case_insensitive(true)
        .map_err(|error| error.to_string())?;
    for (line, number) in text.lines().zip(1..) {
        let line: String = line.trim_start().nfc().collect();
        // Git takes a trailing comment for part of the pattern. It may be either, so both count.
        let comment = line.find(" #").or_else(|| line.find("\t#"));
        let pattern = &line[..comment.unwrap_or(line.len())];
        builder
            .add_line(None, pattern)
            .map_err(|error| format!("line {number}: {error}"))?;
        if comment.is_some() {
            // A comment need not be a valid pattern.
            let _ = builder.add_line(None, &line);
        }
    }
    builder.build().map_err(|error| error.to_string())
}

fn composed(path: &Path) -> PathBuf {
    path.to_string_lossy().nfc().collect::<String>().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ignores(rules: &str, name: &str) -> bool {
        let folder = Path::new("/inbox");
        Ignores(vec![Arc::new(parse(folder, rules).unwrap())]).matches(&folder.join(name), false)
    }

    #[test]
    fn a_trailing_comment_does_not_disarm_a_line() {
        assert!(ignores("*.kdbx  # passwords [mine", "vault.kdbx"));
        assert!(ignores("Order #12.pdf", "Order #12.pdf"));
        assert!(!ignores("# *.pdf", "a.pdf"));
    }

    #[test]
    fn case_form_and_line_ends_do_not_matter() {
        assert!(ignores("grössen.pdf\r\n", "GRo\u{308}SSEN.PDF"));
    }

    #[test]
    fn a_later_line_can_let_a_file_back_in() {
        assert!(!ignores("*.pdf\n!menu.pdf", "menu.pdf"));
    }
}
