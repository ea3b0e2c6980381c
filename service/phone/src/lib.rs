//! Puts questions to a phone, through OpenID CIBA or ntfy, and brings the answers back.
//!
//! It knows nothing of files: a [`Desk`] lists the open [`Question`]s and takes the [`Answer`]s.
//! Each configured service has one thread, which makes outgoing requests only. Silence, expiry and
//! errors are never answers.

mod bell;
mod channel;
mod ciba;
mod clock;
mod courier;
mod http;
mod ntfy;

use std::sync::Arc;

pub use bell::Bell;

use channel::Channel;

/// Something to approve or refuse.
#[derive(Clone, Debug)]
pub struct Question {
    id: String,
    message: String,
}

impl Question {
    /// `message` leaves the machine. `id` never does, and no other question may have the same.
    pub fn new(id: String, message: String) -> Self {
        Self { id, message }
    }
}

/// What the user said on the phone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    /// Go ahead.
    Approve,
    /// Do not.
    Refuse,
}

/// Where the questions come from. Its methods are called from the services' threads, and may block.
pub trait Desk: Send + Sync + 'static {
    /// The questions that nobody has answered yet, oldest first.
    fn questions(&self) -> Vec<Question>;
    /// Takes an answer. Another may have come first, from anywhere.
    fn answer(&self, id: &str, answer: Answer);
    /// Tells the user of trouble, in a sentence that holds no secret.
    fn note(&self, sentence: &str);
}

/// Starts each service that the `AUTH0_` and `DZ_NTFY_` settings configure, for as long as the
/// process lives. Settings that cannot be used get one note. Ring `bell` after each new question.
pub fn start(desk: impl Desk, bell: &Bell, setting: &dyn Fn(&str) -> Option<String>) {
    let desk = Arc::new(desk);
    start_one::<ciba::Ciba>(desk.clone(), bell, setting);
    start_one::<ntfy::Ntfy>(desk, bell, setting);
}

fn start_one<C: Channel>(
    desk: Arc<dyn Desk>,
    bell: &Bell,
    setting: &dyn Fn(&str) -> Option<String>,
) {
    match C::configured(setting) {
        Ok(None) => {}
        Ok(Some(channel)) => {
            desk.note(&format!(
                "Questions also go to your phone, through {}.",
                C::NAME
            ));
            courier::spawn(channel, desk, bell.clone());
        }
        Err(problem) => desk.note(&format!(
            "Phone approval through {} is off: {problem}.",
            C::NAME
        )),
    }
}
