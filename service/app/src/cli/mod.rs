//! The commands and their flags.

mod books;
mod eval;
mod filing;
mod service;

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};
use dz_core::Period;

pub(crate) use {books::*, eval::*, filing::*, service::*};

pub(crate) const EXIT_STATUS: &str =
    "Exit status: 0 done; 1 some files failed, or `find` found nothing; 2 could not run.";

/// Find any file by describing it, and file it under a good name, with models that run on this machine.
#[derive(Parser)]
#[command(
    name = "dz",
    version,
    after_help = EXIT_STATUS,
    after_long_help = format!("{}\n{EXIT_STATUS}", crate::reference::settings())
)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Command,
    /// Print the result as JSON
    #[arg(long, global = true)]
    pub(crate) json: bool,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Find files from a description, a word in them or their name
    Find(Find),
    /// Index a folder completely, so that searches answer at once
    Index(FolderArg),
    /// Say what each file is
    Classify {
        /// The files
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
    },
    /// Show what was read from a file, and why it got its kind, date and name
    Explain {
        /// The file
        file: PathBuf,
    },
    /// Preview, ask about each held file, and file the folder
    Tidy(Tidy),
    /// List the loose files with their size, age and hash
    Scan(FolderArg),
    /// Show and save a plan for the loose files; nothing moves
    Preview(Preview),
    /// Release files that the plan holds for review, or give one another folder or name
    Approve(Approve),
    /// Carry out the saved plan
    Run(Run),
    /// Put back the last run, any run, or single files
    Undo(Undo),
    /// Show the saved plan, the runs and the quarantine
    Status(FolderArg),
    /// Show where the latest files went
    Recent(Recent),
    /// List, restore or throw away the duplicates and leftovers that dz has set aside
    Quarantine(Quarantine),
    /// Finish a run or an undo that was interrupted
    Worker(FolderArg),
    /// Put a file's kind or facts right, refile it, and remember that
    Correct(Correct),
    /// List the corrections, or remove some
    Corrections {
        /// Forget this correction, by its number or its file's name; no file moves
        #[arg(long, value_name = "ID")]
        remove: Vec<PathBuf>,
    },
    /// List every purchase: as CSV, as sums, or as one zip with the papers
    Receipts(Receipts),
    /// Open the page, and start the daemon if none is running
    Ui(Ui),
    /// File new files as they arrive, asking in this terminal
    Watch(Watch),
    /// File new files as they arrive, and answer other local tools over HTTP
    Daemon(Daemon),
    /// List, add or remove the folders that the daemon watches
    Folders {
        #[command(subcommand)]
        action: Option<FoldersAction>,
    },
    /// End the daemon, once the moves in hand are done
    Stop {
        /// Only if it is this process
        #[arg(long)]
        pid: Option<u32>,
    },
    /// Give an assistant tools to find, classify and preview, as an MCP server on stdio
    ///
    /// It receives names, kinds, dates, vendors and totals, and with --allow-read the text of files.
    Mcp(Mcp),
    /// Start the daemon at login, and install a launcher for the page
    Autostart {
        #[command(subcommand)]
        action: AutostartAction,
    },
    /// Measure classification, search, filing into a tree, the review gate or speed
    Eval(Eval),
    /// Write a made-up Downloads folder to play with
    Demo {
        /// Where the files go; nothing in it is overwritten
        dir: PathBuf,
        /// Add a made-up past in which screenshots were moved back, so that the gate holds one
        #[arg(long)]
        history: bool,
    },
    /// List or download the models
    Models {
        #[command(subcommand)]
        action: Option<ModelsAction>,
    },
    /// Say what works, and how to mend what does not
    Doctor,
    /// Remove a folder's index, and say where everything else is kept
    Forget {
        /// The folder, which need not exist any more
        folder: PathBuf,
    },
    /// Print the completion script for a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Print the manual page
    Man {
        /// Write a page for each command into this folder instead
        #[arg(long, value_name = "DIR")]
        out: Option<PathBuf>,
    },
    /// Print docs/reference.md
    #[command(hide = true)]
    Reference,
    #[command(hide = true)]
    ReadWorker,
}

#[derive(Args, Clone)]
pub(crate) struct FolderArg {
    /// The folder [default: DZ_INBOX, else your Downloads folder]
    pub(crate) folder: Option<PathBuf>,
}

#[derive(Args)]
pub(crate) struct Find {
    /// Such as "photo of a receipt", "invoice from last year" or an order number
    pub(crate) query: String,
    #[command(flatten)]
    pub(crate) folder: FolderArg,
    /// The most files to show
    #[arg(long, short = 'n', value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..))]
    pub(crate) limit: u32,
    /// Only files of this kind, such as receipt, invoice or photo; may be repeated
    #[arg(long, value_delimiter = ',')]
    pub(crate) kind: Vec<String>,
    /// Only files of this type: an ending such as pdf, or excel, word or powerpoint; may be repeated
    #[arg(long = "type", value_name = "TYPE", value_delimiter = ',')]
    pub(crate) types: Vec<String>,
    #[command(flatten)]
    pub(crate) dates: Dates,
    /// Only files whose total is at least this, such as 500 or "500 EUR"
    #[arg(long, value_name = "AMOUNT")]
    pub(crate) min: Option<String>,
    /// Only files whose total is at most this
    #[arg(long, value_name = "AMOUNT")]
    pub(crate) max: Option<String>,
    /// Print only the absolute paths, one to a line
    #[arg(long)]
    pub(crate) paths: bool,
    /// The same, each ended by a zero byte, as `xargs -0` takes them
    #[arg(short = '0', long)]
    pub(crate) null: bool,
    /// Open the best hit, unless it is a program or a script
    #[arg(long)]
    pub(crate) open: bool,
    /// Search every folder that was indexed
    #[arg(long)]
    pub(crate) all: bool,
    /// Finish indexing first, however many files are waiting
    #[arg(long, overrides_with = "no_wait")]
    pub(crate) wait: bool,
    /// Answer from what is ready, and from keywords for the rest
    #[arg(long)]
    pub(crate) no_wait: bool,
}

#[derive(Args)]
pub(crate) struct Dates {
    /// Only files of this year, month or day (2025, 2025-03, 2025-03-09) or later
    #[arg(long, value_name = "DATE")]
    pub(crate) after: Option<Period>,
    /// Only files of this year, month or day or earlier
    #[arg(long, value_name = "DATE")]
    pub(crate) before: Option<Period>,
}

#[derive(Subcommand)]
pub(crate) enum ModelsAction {
    /// List the models, and whether each is there (the default)
    List,
    /// Download what is missing or damaged
    Fetch {
        /// The models [default: all]
        #[arg(value_name = "NAME")]
        names: Vec<String>,
    },
}
