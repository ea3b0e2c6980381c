//! What can go wrong, and what to do about it.

use super::catalogue::OLDEST_VERSION;

/// A failure to use Ollama.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The configured address cannot be understood.
    #[error("OLLAMA_HOST is {host:?}, which is not an address. Use a form such as 127.0.0.1:11434")]
    BadAddress {
        /// The text as it was given.
        host: String,
    },
    /// The address is not loopback, and that was not allowed.
    #[error(
        "OLLAMA_HOST points to {address}, which is not a loopback address. \
         To send your files' contents there, set DZ_ALLOW_REMOTE_OLLAMA=1"
    )]
    RemoteHost {
        /// The refused address.
        address: String,
    },
    /// No Ollama server is at the address.
    #[error("Ollama does not answer at {address} ({reason}). Start it with `ollama serve`")]
    Unreachable {
        /// The server's address.
        address: String,
        /// What happened instead.
        reason: String,
    },
    /// The server took a request and did not finish it in time.
    #[error(
        "Ollama at {address} gave no answer within {seconds} seconds. \
         See what it is running with `ollama ps`, or restart it with `ollama serve`"
    )]
    TimedOut {
        /// The server's address.
        address: String,
        /// How long it was given.
        seconds: u64,
    },
    /// The server's queue stayed full through several tries.
    #[error("Ollama at {address} is too busy to take a request. Try again later")]
    Busy {
        /// The server's address.
        address: String,
    },
    /// The server is from before schemas could be relied on.
    #[error("Ollama {version} is too old. Update it to {OLDEST_VERSION} or later")]
    TooOld {
        /// The server's version.
        version: String,
    },
    /// The server does not hold the model.
    #[error("Ollama does not have the model {model}. Get it with `ollama pull {model}`")]
    MissingModel {
        /// The model's name.
        model: String,
    },
    /// The server holds the model, and cannot start it.
    #[error("Ollama cannot load {model} ({reason}). Free some memory, or choose a smaller model")]
    CannotLoad {
        /// The model's name.
        model: String,
        /// The server's explanation, safe to print.
        reason: String,
    },
    /// Ollama would pass requests for this model on to another host.
    #[error(
        "{model} runs in a cloud, and your files stay on this machine. Choose a local model from `ollama list`"
    )]
    CloudModel {
        /// The model's name.
        model: String,
    },
    /// The model is of the wrong sort for the job.
    #[error(
        "{model} cannot {job}. Choose another model; `ollama show NAME` lists what each can do"
    )]
    Incapable {
        /// The model's name.
        model: String,
        /// What was asked of it, such as "embed text".
        job: &'static str,
    },
    /// The server turned one request down.
    #[error("Ollama refused the request with status {status}: {message}")]
    Refused {
        /// The HTTP status.
        status: u16,
        /// The server's explanation, safe to print.
        message: String,
    },
    /// The same, where the status is not known.
    #[error("Ollama refused the request: {message}")]
    Failed {
        /// The server's explanation, safe to print.
        message: String,
    },
    /// The prompt does not fit the model's context, however short the user's text is made.
    #[error("the prompt is too long for {model}")]
    PromptTooLong {
        /// The model's name.
        model: String,
    },
    /// The picture cannot be sent.
    #[error("the picture cannot be sent to Ollama: {reason}")]
    BadPicture {
        /// What is wrong with it.
        reason: String,
    },
    /// The reply is cut short, empty or malformed.
    #[error("Ollama's reply is unusable: {reason}")]
    BadReply {
        /// What is wrong with it.
        reason: String,
    },
}

impl Error {
    /// Whether the server or the model is absent or busy, so that other requests would fail too.
    ///
    /// False for one bad request or reply, and for a setting that is refused.
    pub fn is_unavailable(&self) -> bool {
        matches!(
            self,
            Error::Unreachable { .. }
                | Error::TimedOut { .. }
                | Error::Busy { .. }
                | Error::TooOld { .. }
                | Error::MissingModel { .. }
                | Error::CannotLoad { .. }
        )
    }

    pub(super) fn bad_reply(reason: impl Into<String>) -> Error {
        Error::BadReply {
            reason: reason.into(),
        }
    }
}

/// A server's words as one short line that cannot steer a terminal.
pub(super) fn printable(text: &str) -> String {
    const LONGEST: usize = 300;
    let line = text.trim().chars().take(LONGEST);
    line.map(|c| if c.is_control() { ' ' } else { c }).collect()
}
