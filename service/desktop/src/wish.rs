//! What the page, the tray, a signal or `dz` may want of the window.

use serde::Deserialize;

use crate::dz::Session;

/// The page sends these as JSON, but for those that are skipped.
#[derive(Debug, Deserialize)]
#[serde(tag = "wish", rename_all = "camelCase")]
pub(crate) enum Wish {
    /// Tell the page where its parts go.
    Arrange,
    /// Open the bubble, and take the keyboard.
    Open,
    /// Open it, and leave the keyboard where it is.
    Peek,
    Close,
    Drag,
    Hide,
    /// Open the full page in a browser.
    Page,
    /// Sign in again, after starting the daemon if none runs.
    Connect,
    /// So many questions are open.
    Count {
        count: usize,
    },
    Quit,
    #[serde(skip)]
    Show,
    #[serde(skip)]
    Toggle,
    #[serde(skip)]
    Connected(Result<Session, String>),
}
