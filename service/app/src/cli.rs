//! The commands and their flags.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};
use dz_core::{Kind, Period};

/// Find any file by describing it, with models that run on this machine.
#[derive(Parser)]
#[command(
    name = "dz",
    version,
    after_help = "Exit status: 0 done; 1 some files failed, or `find` found nothing; 2 could not run."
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
    /// Measure classification and search on labelled files
    Eval(Eval),
    /// Write a made-up Downloads folder to play with
    Demo {
        /// Where the files go; nothing in it is overwritten
        dir: PathBuf,
    },
    /// List or download the models
    Models {
        #[command(subcommand)]
        action: Option<ModelsAction>,
    },
    /// Say what works, and how to mend what does not
    Doctor,
    #[command(hide = true)]
    ReadWorker,
}

#[derive(Args)]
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
    /// Only files of this kind, such as receipt, invoice or photo
    #[arg(long)]
    pub(crate) kind: Option<Kind>,
    #[command(flatten)]
    pub(crate) dates: Dates,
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

#[derive(Args)]
pub(crate) struct Eval {
    /// Labelled cases, as JSON Lines [default: the made-up set, unless --queries is given]
    #[arg(long, value_name = "FILE")]
    pub(crate) cases: Option<PathBuf>,
    /// Only the cases of this split, such as train or test [default: all]
    #[arg(long, value_name = "S")]
    pub(crate) split: Option<String>,
    /// Labelled queries, as JSON Lines, to score search with
    #[arg(long, value_name = "FILE")]
    pub(crate) queries: Option<PathBuf>,
    /// The folder to search [default: the one that holds all relevant files]
    #[arg(long, requires = "queries")]
    pub(crate) folder: Option<PathBuf>,
    /// Who answers [default: replay with --replies, else live]
    #[arg(long, ignore_case = true)]
    pub(crate) provider: Option<Provider>,
    /// Saved replies to score, as JSON Lines of {id, reply}
    #[arg(long, value_name = "FILE", required_if_eq("provider", "replay"))]
    pub(crate) replies: Option<PathBuf>,
    /// Save the chat model's replies to a new file, for --replies
    #[arg(long, value_name = "FILE", conflicts_with = "replies")]
    pub(crate) save_replies: Option<PathBuf>,
    /// Score nothing, but write the train split's prompts and answers to a new file
    #[arg(long, value_name = "FILE", conflicts_with_all = ["queries", "replies", "save_replies"])]
    pub(crate) export_training: Option<PathBuf>,
    /// Use and keep earlier work in the state folder: quick, but latency then means little
    #[arg(long)]
    pub(crate) cached: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum Provider {
    /// The engine that DZ_MODEL chooses
    Live,
    /// The replies in --replies
    Replay,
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
