//! The flags of the commands that plan, move and undo.

use std::{num::NonZeroUsize, path::PathBuf};

use clap::{ArgGroup, Args, Subcommand};

use super::FolderArg;

#[derive(Args)]
pub(crate) struct Part {
    #[command(flatten)]
    pub(crate) folder: FolderArg,
    /// Only this many files, the newest first
    #[arg(long, short = 'n', value_name = "N")]
    pub(crate) limit: Option<NonZeroUsize>,
    /// Only files of this kind
    #[arg(long)]
    pub(crate) kind: Option<String>,
    /// Print counts, and no names
    #[arg(long)]
    pub(crate) summary: bool,
    #[command(flatten)]
    pub(crate) into: IntoArg,
}

#[derive(Args)]
pub(crate) struct IntoArg {
    /// File into this tree of your own, as its folders and names suggest
    #[arg(long, value_name = "TREE")]
    pub(crate) into: Option<PathBuf>,
}

#[derive(Args)]
pub(crate) struct Force {
    /// File a home folder or a repository's root too
    #[arg(long)]
    pub(crate) force: bool,
}

#[derive(Args)]
pub(crate) struct Preview {
    #[command(flatten)]
    pub(crate) part: Part,
    #[command(flatten)]
    pub(crate) force: Force,
}

#[derive(Args)]
pub(crate) struct Tidy {
    #[command(flatten)]
    pub(crate) part: Part,
    /// Ask nothing: move what is allowed, and leave what is held
    #[arg(long, short)]
    pub(crate) yes: bool,
    #[command(flatten)]
    pub(crate) force: Force,
}

#[derive(Args)]
#[command(group = ArgGroup::new("which").required(true))]
pub(crate) struct Approve {
    #[command(flatten)]
    pub(crate) folder: FolderArg,
    /// A held file; may be repeated
    #[arg(long, value_name = "NAME", group = "which")]
    pub(crate) file: Vec<PathBuf>,
    /// Send that one file here instead, from its tree or else the folder; a PATH that ends in / keeps the planned name
    #[arg(long, value_name = "PATH", requires = "file", conflicts_with = "all")]
    pub(crate) to: Option<PathBuf>,
    /// Every held file
    #[arg(long, group = "which")]
    pub(crate) all: bool,
    /// This plan instead of your latest
    #[arg(long, value_name = "ID")]
    pub(crate) plan: Option<String>,
}

#[derive(Args)]
pub(crate) struct Run {
    #[command(flatten)]
    pub(crate) folder: FolderArg,
    /// This plan instead of your latest
    #[arg(long, value_name = "ID")]
    pub(crate) plan: Option<String>,
    /// Leave this file where it is; may be repeated
    #[arg(long, value_name = "NAME")]
    pub(crate) skip: Vec<PathBuf>,
    /// Do not ask first; held files still stay
    #[arg(long, short)]
    pub(crate) yes: bool,
    #[command(flatten)]
    pub(crate) force: Force,
}

#[derive(Args)]
pub(crate) struct Undo {
    #[command(flatten)]
    pub(crate) folder: FolderArg,
    /// Only this file, by its old name, new name or path; may be repeated. dz learns from it
    #[arg(long, value_name = "NAME")]
    pub(crate) file: Vec<PathBuf>,
    /// This run instead of the last; `dz status` lists them
    #[arg(long, value_name = "ID")]
    pub(crate) run: Option<String>,
    /// Only this move, by the id that `dz recent --json` gives. dz learns from it
    #[arg(long = "move", value_name = "ID", conflicts_with_all = ["file", "run"])]
    pub(crate) move_id: Option<i64>,
    /// Put back files that were edited since, too
    #[arg(long)]
    pub(crate) edited: bool,
    /// Do not ask first
    #[arg(long, short)]
    pub(crate) yes: bool,
}

#[derive(Args)]
#[command(subcommand_precedence_over_arg = true)]
pub(crate) struct Quarantine {
    #[command(subcommand)]
    pub(crate) action: Option<QuarantineAction>,
    #[command(flatten)]
    folder: FolderArg,
}

#[derive(Subcommand)]
pub(crate) enum QuarantineAction {
    /// List the files, each with the reason (the default)
    List(FolderArg),
    /// Put a file back; it gets a number if its old name is taken
    Restore {
        /// Its name in the quarantine, or its old name
        name: PathBuf,
        #[command(flatten)]
        folder: FolderArg,
    },
    /// Send the files to the system's trash, but keep a duplicate whose other copy is gone
    Empty {
        #[command(flatten)]
        folder: FolderArg,
        /// Do not ask first
        #[arg(long, short)]
        yes: bool,
    },
}

impl Quarantine {
    /// It may stand before or after the action.
    pub(crate) fn folder(&self) -> &FolderArg {
        use QuarantineAction::*;
        match &self.action {
            Some(List(folder) | Restore { folder, .. } | Empty { folder, .. })
                if folder.folder.is_some() =>
            {
                folder
            }
            _ => &self.folder,
        }
    }
}

#[derive(Args)]
pub(crate) struct Recent {
    #[command(flatten)]
    pub(crate) folder: FolderArg,
    /// The most moves to show
    #[arg(long, short = 'n', value_name = "N", default_value_t = 20)]
    pub(crate) limit: usize,
    /// Show the latest file in the file manager
    #[arg(long)]
    pub(crate) reveal: bool,
}
