//! What a classifier tells the planner.

use dz_types::{AnyKind, Decider};
use jiff::civil::Date;

use crate::{Destination, Occasion};

/// What a classifier says about a file.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Proposal {
    /// Its kind.
    pub category: AnyKind,
    /// How sure that is, from 0 to 1.
    pub confidence: f32,
    /// What decided it.
    pub decider: Decider,
    /// A title to name it by. With none it keeps its name.
    pub title: Option<String>,
    /// What its old name says that a new one must not lose.
    pub marks: Vec<Mark>,
    /// Its own date.
    pub date: Option<Date>,
    /// A date that is not sure. It chooses a dated folder, and stays out of the name.
    pub unsure_date: Option<Date>,
    /// The business that it comes from.
    pub vendor: Option<String>,
    /// Its total, as a plain number.
    pub total: Option<String>,
    /// Its document number.
    pub number: Option<String>,
    /// Where files like it are kept, if anywhere. A rule of the user's outranks that.
    pub destination: Option<Destination>,
    /// What its bytes are, such as `pdf`.
    pub file_type: String,
    /// The ending that files with such bytes have, where there is only one.
    pub usual_ending: Option<&'static str>,
    /// Whether its bytes are a program or an installer.
    pub is_program: bool,
    /// A reason to ask the user first, whatever the confidence.
    pub doubt: Option<String>,
    /// Whether the doubt will pass by itself, once a model has been downloaded.
    pub awaits_model: bool,
    /// The ids of the corrections that its facts follow.
    pub fixes: Vec<i64>,
    /// A date to be reminded of.
    pub reminder: Option<(Occasion, Date)>,
}

/// A date, a version or a reference number in a name.
#[derive(Clone, Debug)]
pub struct Mark {
    /// As a title would spell it.
    pub text: String,
    /// The days that it may stand for; none unless it is a date.
    pub dates: Vec<Date>,
}
