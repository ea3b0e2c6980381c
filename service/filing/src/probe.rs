//! The seam at which tests fail, kill or disturb each step of a move.

use std::{io, rc::Rc};

/// One call to the file system or the journal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Step {
    Look,
    Hash,
    MakeFolder,
    RemoveFolder,
    Rename,
    /// The rename that gives a copy its name.
    Publish,
    Link,
    Park,
    Unlink,
    Write,
    Flush,
    Commit,
    /// The step before has taken effect, but its caller does not know yet.
    Reply,
}

type Hook = Rc<dyn Fn(Step) -> io::Result<()>>;

/// Does nothing outside tests.
#[derive(Clone, Default)]
pub(crate) struct Probe(pub(crate) Option<Hook>);

impl Probe {
    pub(crate) fn before(&self, step: Step) -> io::Result<()> {
        self.0.as_ref().map_or(Ok(()), |hook| hook(step))
    }

    /// Runs a step that changes something. A network disk can report failure for one that happened.
    pub(crate) fn change<T, E: Into<io::Error>>(
        &self,
        step: Step,
        act: impl FnOnce() -> Result<T, E>,
    ) -> io::Result<T> {
        self.before(step)?;
        let value = act().map_err(Into::into)?;
        self.before(Step::Reply).map(|()| value)
    }
}
