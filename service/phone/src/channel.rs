//! What the two services have in common.

use std::time::Duration;

use crate::Answer;

/// What went wrong, as a clause for the user. It quotes neither a setting nor a server.
pub(crate) type Trouble = String;

/// Gives the value of a setting, unless it is unset or empty.
pub(crate) type Settings<'a> = &'a dyn Fn(&str) -> Option<String>;

/// A way to reach the phone.
pub(crate) trait Channel: Sized + Send + 'static {
    const NAME: &str;
    /// What it takes to learn the answer to one push.
    type Ticket: Send;

    /// Gives `None` if none of its settings is there.
    fn configured(settings: Settings) -> Result<Option<Self>, Trouble>;

    /// Gives the ticket, and how long it is good for.
    fn push(&mut self, message: &str) -> Result<(Self::Ticket, Duration), Trouble>;

    /// Asks the service for news of `tickets`, as far as its pace allows.
    fn poll(&mut self, tickets: &mut [&mut Self::Ticket]) -> Vec<News>;
}

pub(crate) enum News {
    /// The ticket at this position is used up, with or without an answer.
    Closed(usize, Option<Answer>),
    Trouble(Trouble),
}
