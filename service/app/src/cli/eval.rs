//! The flags of `dz eval`.

use std::path::PathBuf;

use clap::{ArgGroup, Args, ValueEnum};

#[derive(Args)]
#[command(group = ArgGroup::new("about_a_folder").args(["queries", "gate", "bench"]))]
pub(crate) struct Eval {
    /// Score the review gate: on simulated users, or on the history of FOLDER or --folder
    #[arg(long, value_name = "FOLDER", num_args = 0..=1, conflicts_with_all = ["cases", "split", "queries", "provider", "replies", "save_replies", "export_training"])]
    pub(crate) gate: Option<Option<PathBuf>>,
    /// Time each stage on this machine, on the files of FOLDER or --folder, or else on the demo
    #[arg(long, value_name = "FOLDER", num_args = 0..=1, conflicts_with_all = ["cases", "split", "provider", "replies", "save_replies", "export_training"])]
    pub(crate) bench: Option<Option<PathBuf>>,
    /// Index this tree of your own, and see how well its files would be filed in it, each left out in turn
    #[arg(long, value_name = "TREE", conflicts_with_all = ["cases", "split", "queries", "gate", "bench", "provider", "replies", "save_replies", "export_training"])]
    pub(crate) tree: Option<PathBuf>,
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
