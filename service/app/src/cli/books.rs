//! The flags of the commands that put files right, and that list purchases.

use std::path::PathBuf;

use clap::{ArgGroup, Args};
use dz_core::Grouping;

use super::{Dates, FolderArg, Force};

#[derive(Args)]
#[command(group(ArgGroup::new("said").required(true).multiple(true)))]
pub(crate) struct Correct {
    /// The file, loose or filed
    pub(crate) file: PathBuf,
    /// Its right kind, built in or from your rules; similar files follow
    #[arg(long, group = "said")]
    pub(crate) kind: Option<String>,
    /// Its date, such as 2025-03-09. Any fact may be `none`
    #[arg(long, group = "said")]
    pub(crate) date: Option<String>,
    /// Its total; negative for a refund
    #[arg(
        long,
        group = "said",
        value_name = "AMOUNT",
        allow_hyphen_values = true
    )]
    pub(crate) total: Option<String>,
    /// The tax within the total
    #[arg(
        long,
        group = "said",
        value_name = "AMOUNT",
        allow_hyphen_values = true
    )]
    pub(crate) tax: Option<String>,
    /// Its currency, such as EUR
    #[arg(long, group = "said", value_name = "CODE")]
    pub(crate) currency: Option<String>,
    /// Who it comes from; that sender's other papers follow
    #[arg(long, group = "said", value_name = "NAME")]
    pub(crate) vendor: Option<String>,
    /// When it must be paid
    #[arg(long, group = "said", value_name = "DATE")]
    pub(crate) due: Option<String>,
    /// Its document number
    #[arg(long, group = "said")]
    pub(crate) number: Option<String>,
    /// It has been paid
    #[arg(long, group = "said", conflicts_with = "unpaid")]
    pub(crate) paid: bool,
    /// It has not
    #[arg(long, group = "said")]
    pub(crate) unpaid: bool,
    /// The other paper about the same purchase, so that the two count once
    #[arg(long, group = "said", value_name = "FILE", conflicts_with = "unpair")]
    pub(crate) pair: Option<PathBuf>,
    /// No other paper is about the same purchase
    #[arg(long, group = "said")]
    pub(crate) unpair: bool,
    /// Leave it out of the sums and the bundle
    #[arg(long, group = "said", conflicts_with = "count")]
    pub(crate) leave_out: bool,
    /// Count it, even if it looks like a copy
    #[arg(long, group = "said")]
    pub(crate) count: bool,
    /// The folder that it is filed in [default: the one that holds it]
    #[arg(long)]
    pub(crate) folder: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) force: Force,
}

#[derive(Args)]
pub(crate) struct Receipts {
    #[command(flatten)]
    pub(crate) folder: FolderArg,
    /// Of every folder that was indexed
    #[arg(long)]
    pub(crate) all: bool,
    #[command(flatten)]
    pub(crate) dates: Dates,
    /// Only of this year
    #[arg(long, conflicts_with_all = ["after", "before"], value_parser = clap::value_parser!(i16).range(1000..=9999))]
    pub(crate) year: Option<i16>,
    /// Only where the vendor's name holds this
    #[arg(long, value_name = "NAME")]
    pub(crate) vendor: Option<String>,
    /// Print the invoices that have yet to be paid, by due date
    #[arg(long)]
    pub(crate) unpaid: bool,
    /// Print the sums for each currency, by vendor or by month
    #[arg(long, value_name = "vendor|month", value_parser = |typed: &str| typed.parse::<Grouping>().map_err(|_| "expected vendor or month"))]
    pub(crate) by: Option<Grouping>,
    /// A new zip for the papers, with the table as CSV and as xlsx
    #[arg(long, value_name = "FILE.zip")]
    pub(crate) bundle: Option<PathBuf>,
    /// A new file for the CSV, or - to print it [default, if nothing else is asked for: Finance/receipts-YYYY-MM-DD.csv in the folder]
    #[arg(long, value_name = "FILE")]
    pub(crate) out: Option<PathBuf>,
}
