//! The flags of the commands that keep running.

use std::path::PathBuf;

use clap::{
    Args, Subcommand,
    builder::{PossibleValuesParser, TypedValueParser},
};
use dz_os::autostart::System;
use strum::VariantNames;

use super::{FolderArg, Force, IntoArg};

#[derive(Args)]
pub(crate) struct OnlyFolder {
    /// Only this folder [default: those of `dz folders`, else DZ_INBOX, else your Downloads folder]
    pub(crate) folder: Option<PathBuf>,
}

#[derive(Subcommand)]
pub(crate) enum FoldersAction {
    /// List them (the default)
    List,
    /// Add a folder, or change what is done there
    Add {
        /// The folder
        dir: PathBuf,
        #[command(flatten)]
        into: IntoArg,
        /// Only search it; never change it
        #[arg(long, conflicts_with = "into")]
        search_only: bool,
    },
    /// Remove a folder; its files and its history stay
    Remove {
        /// The folder, which need not exist any more
        dir: PathBuf,
    },
}

#[derive(Args)]
pub(crate) struct Ui {
    #[command(flatten)]
    pub(crate) folder: OnlyFolder,
    /// Print the page's single-use address instead of opening it
    #[arg(long)]
    pub(crate) no_open: bool,
}

#[derive(Args)]
pub(crate) struct Watch {
    #[command(flatten)]
    pub(crate) folder: FolderArg,
    #[command(flatten)]
    pub(crate) into: IntoArg,
    /// Move what the guard allows without asking
    #[arg(long)]
    pub(crate) auto: bool,
    /// File what is already there too
    #[arg(long)]
    pub(crate) include_existing: bool,
    #[command(flatten)]
    pub(crate) force: Force,
}

#[derive(Args)]
pub(crate) struct Daemon {
    #[command(flatten)]
    pub(crate) folder: OnlyFolder,
    /// Only search and classify; never change the folder
    #[arg(long, conflicts_with = "include_existing")]
    pub(crate) no_move: bool,
    /// If dz has never been set up, watch nothing until the user has chosen folders on the page
    #[arg(long, conflicts_with_all = ["no_move", "include_existing"])]
    pub(crate) first_run: bool,
    /// File what is already there too
    #[arg(long)]
    pub(crate) include_existing: bool,
    #[command(flatten)]
    pub(crate) force: Force,
}

#[derive(Args)]
#[command(after_help = "An assistant may send what it receives to its own provider.")]
pub(crate) struct Mcp {
    /// The only folders that the assistant can reach [default: DZ_INBOX, else your Downloads folder]
    #[arg(value_name = "FOLDER")]
    pub(crate) folders: Vec<PathBuf>,
    /// Give it the text of the files that it finds
    #[arg(long)]
    pub(crate) allow_read: bool,
    /// Let it run allowed moves and undo them; it can never release a held file
    #[arg(long)]
    pub(crate) allow_moves: bool,
    /// Print the entry for the assistant's configuration, and exit
    #[arg(long)]
    pub(crate) print_config: bool,
}

#[derive(Subcommand)]
pub(crate) enum AutostartAction {
    /// Start the daemon now and at every login, and Zee at login if it is installed, with this shell's DZ_ settings
    Enable(OnlyFolder),
    /// Stop that, and remove the launcher
    Disable,
    /// Say whether it is enabled, and whether a daemon is running
    Status,
    /// Print the files that `enable` would write
    Show {
        #[command(flatten)]
        folder: OnlyFolder,
        /// For this system [default: this one]
        #[arg(long, value_parser = PossibleValuesParser::new(System::VARIANTS).try_map(|name| name.parse::<System>()))]
        system: Option<System>,
    },
}
