//! The commands and their flags.

use std::{num::NonZeroUsize, path::PathBuf};

use clap::{ArgGroup, Args, Parser, Subcommand, ValueEnum};
use dz_core::Period;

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
    /// Accepted from older scripts, and not needed
    #[arg(long, global = true, hide = true)]
    pub(crate) temporal: bool,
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
    /// Release files that the plan holds for review
    Approve(Approve),
    /// Carry out the saved plan
    Run(Run),
    /// Put back the last run, any run, or single files
    Undo(Undo),
    /// Show the saved plan, the runs and the quarantine
    Status(FolderArg),
    /// Show where the latest files went
    Recent(Recent),
    /// Finish a run or an undo that was interrupted
    Worker(FolderArg),
    /// Give a file another kind, refile it, and remember that for similar files
    Correct(Correct),
    /// List the corrections, or remove some
    Corrections {
        /// Forget this correction, by its number or its file's name; no file moves
        #[arg(long, value_name = "ID")]
        remove: Vec<PathBuf>,
    },
    /// Export every receipt and invoice as CSV
    Receipts(Receipts),
    /// Open the page, and start the daemon if none is running
    Ui(Ui),
    /// File new files as they arrive, asking in this terminal
    Watch(Watch),
    /// File new files as they arrive, and answer other local tools over HTTP
    Daemon(Daemon),
    /// Give an assistant tools to find, classify and preview, as an MCP server on stdio
    ///
    /// It receives names, kinds, dates, vendors and totals, and with --allow-read the text of files.
    Mcp(Mcp),
    /// Start the daemon at login, and install a launcher for the page
    Autostart {
        #[command(subcommand)]
        action: AutostartAction,
    },
    /// Measure classification, search or the review gate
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
    /// Only files of this kind, such as receipt, invoice or photo
    #[arg(long)]
    pub(crate) kind: Option<String>,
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
    /// Put back files that were edited since, too
    #[arg(long)]
    pub(crate) edited: bool,
    /// Do not ask first
    #[arg(long, short)]
    pub(crate) yes: bool,
    /// Accepted as by `run`; undo works in any folder
    #[arg(long, hide = true)]
    pub(crate) force: bool,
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

#[derive(Args)]
pub(crate) struct Correct {
    /// The file, loose or filed
    pub(crate) file: PathBuf,
    /// Its right kind, built in or from your rules
    #[arg(long)]
    pub(crate) kind: String,
    /// The folder that it is filed in [default: the one that holds it]
    #[arg(long)]
    pub(crate) folder: Option<PathBuf>,
    /// Accepted as by `run`; nothing is asked
    #[arg(long, short, hide = true)]
    pub(crate) yes: bool,
    #[command(flatten)]
    pub(crate) force: Force,
}

#[derive(Args)]
pub(crate) struct Receipts {
    #[command(flatten)]
    pub(crate) folder: FolderArg,
    #[command(flatten)]
    pub(crate) dates: Dates,
    /// A new file for the CSV, or - to print it [default: Finance/receipts-YYYY-MM-DD.csv in the folder]
    #[arg(long, value_name = "FILE")]
    pub(crate) out: Option<PathBuf>,
}

#[derive(Args)]
pub(crate) struct Ui {
    #[command(flatten)]
    pub(crate) folder: FolderArg,
    /// Print the page's single-use address instead of opening it
    #[arg(long)]
    pub(crate) no_open: bool,
}

#[derive(Args)]
pub(crate) struct Watch {
    #[command(flatten)]
    pub(crate) folder: FolderArg,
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
    pub(crate) folder: FolderArg,
    /// Only search and classify; never change the folder
    #[arg(long, conflicts_with = "include_existing")]
    pub(crate) no_move: bool,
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
}

#[derive(Subcommand)]
pub(crate) enum AutostartAction {
    /// Start the daemon now and at every login, with this shell's DZ_ settings
    Enable(FolderArg),
    /// Stop that, and remove the launcher
    Disable,
    /// Say whether it is enabled, and whether a daemon is running
    Status,
    /// Print the files that `enable` would write
    Show {
        #[command(flatten)]
        folder: FolderArg,
        /// For this system [default: this one]
        #[arg(long)]
        system: Option<System>,
    },
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum System {
    Linux,
    Macos,
}

#[derive(Args)]
#[command(group = ArgGroup::new("about_a_folder").args(["queries", "gate"]))]
pub(crate) struct Eval {
    /// Score the review gate: on simulated users, or on the history of FOLDER or --folder
    #[arg(long, value_name = "FOLDER", num_args = 0..=1, conflicts_with_all = ["cases", "split", "queries", "provider", "replies", "save_replies", "export_training"])]
    pub(crate) gate: Option<Option<PathBuf>>,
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
    #[arg(long, requires = "about_a_folder")]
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
