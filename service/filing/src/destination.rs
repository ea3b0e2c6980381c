//! A place that was learnt from the user's own folders.

use dz_types::{Place, Root};

use crate::Rules;

/// A tree of the user's that a plan files into.
#[derive(Clone, Debug)]
pub struct Tree {
    /// Where it is.
    pub root: Root,
    /// Its own rules file, whose folders lie in it.
    pub rules: Rules,
}

/// Where files like this one are kept.
#[derive(Clone, Debug)]
pub struct Destination {
    /// The folder, which may have yet to be made.
    pub folder: Place,
    /// The stem that the folder's pattern of names gives the file, if it has one.
    pub stem: Option<String>,
    /// Why, for the user.
    pub reason: String,
    /// Whether the file may go there unasked.
    pub is_sure: bool,
    /// Other folders of the same root that it may belong in, the likeliest first.
    pub alternatives: Vec<Place>,
}
