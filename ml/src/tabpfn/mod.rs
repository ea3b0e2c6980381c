//! TabPFN v2, which classifies the rows of a small table from labelled rows, with no training.
//!
//! Built with PriorLabs-TabPFN.

mod checkpoint;
mod column;
mod network;
mod pickle;
mod self_check;
mod table;

use std::{fmt, path::Path};

use ndarray::ArrayView2;
use network::Network;
use table::Table;

/// One value in a table. A column holds numbers or categories, not both.
#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    /// A quantity. One that is not finite counts as missing.
    Number(f32),
    /// One of a set of names.
    Category(String),
    /// No value.
    Missing,
}

/// Why TabPFN cannot answer.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

impl Error {
    /// Causes can quote a file, so they are kept to one printable line.
    fn new(what: impl fmt::Display, cause: impl fmt::Display) -> Self {
        Self(format!("{what}: {cause}").replace(char::is_control, " "))
    }
}

/// The network, with the weights of one checkpoint.
pub struct TabPfn {
    network: Network,
}

impl TabPfn {
    /// Binds a checkpoint that `torch.save` wrote to the weight-free ONNX `graph`.
    /// Nothing in the checkpoint is run.
    pub fn open(graph: &[u8], checkpoint: &Path) -> Result<Self, Error> {
        Network::open(graph, checkpoint).map(|network| Self { network })
    }

    /// The probability of `true` for each row of `test`, in one pass.
    ///
    /// `train` has 1 to 1,000 rows, each with its label. Both have the same 1 to 32 columns.
    pub fn predict(
        &self,
        train: ArrayView2<Cell>,
        labels: &[bool],
        test: ArrayView2<Cell>,
    ) -> Result<Vec<f32>, Error> {
        let table = Table::encode(train, labels, test)
            .map_err(|cause| Error::new("TabPFN cannot take this table", cause))?;
        if test.nrows() == 0 || labels.iter().all(|&label| label == labels[0]) {
            return Ok(vec![f32::from(labels[0]); test.nrows()]);
        }
        self.network.probabilities(&table, labels)
    }

    /// Whether it separates a small table with an obvious rule.
    pub fn separates_an_obvious_rule(&self) -> Result<bool, Error> {
        self_check::passes(|train, labels, test| self.predict(train, labels, test))
    }
}

impl fmt::Debug for TabPfn {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("TabPfn").finish_non_exhaustive()
    }
}
