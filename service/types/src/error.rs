//! Why something could not be done at all. Trouble with one file is part of a result instead.

use std::{fmt, io, path::Path};

use strum::{Display, IntoStaticStr, VariantArray};

/// The outcome of anything in dz that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The broad class of an error. The words are stable, and each has one HTTP status.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
#[allow(missing_docs, reason = "they are HTTP's")]
pub enum Code {
    BadRequest,
    Unauthorized,
    Forbidden,
    NotFound,
    MethodNotAllowed,
    Conflict,
    TooLarge,
    NotJson,
    Unavailable,
    Internal,
}

/// What went wrong. The words are stable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Cause {
    /// An argument, a field or a setting makes no sense.
    Invalid,
    /// A body is not declared as JSON.
    MediaType,
    /// A body is past its limit.
    Size,
    /// A route does not take the method.
    Method,
    /// A request has no valid token.
    Token,
    /// A request is not allowed with this token, or from this site.
    Access,
    /// What was named is not there, or no longer.
    Missing,
    /// It is not allowed, or not now.
    Refused,
    /// Another dz has the job already.
    Busy,
    /// The saved plan is gone, or was altered.
    Plan,
    /// The rules file cannot be used.
    Rules,
    /// `config.toml` cannot be used.
    Config,
    /// An ignore file cannot be used, so nothing that it may protect is touched.
    IgnoreFile,
    /// A folder cannot be read or flushed. It is never taken for empty.
    Folder,
    /// A model that was asked for cannot be used.
    Model,
    /// The desktop has no program for the job.
    Desktop,
    /// The journal cannot be read or written, and nothing moves without it.
    Journal,
    /// The index cannot be read or written.
    Index,
    /// The index is damaged, and must be rebuilt.
    IndexDamaged,
    /// The process that reads files cannot be started.
    Reader,
    /// The system refused something else.
    System,
    /// dz has a fault of its own.
    Bug,
}

impl Cause {
    /// Every cause.
    pub const ALL: &[Self] = Self::VARIANTS;

    /// The page shows these hints too, so none names a flag.
    fn row(self) -> (Code, &'static str) {
        use Code::*;
        match self {
            Self::Invalid => (BadRequest, "Change what the message names, and try again."),
            Self::MediaType => (
                NotJson,
                "Send the body with Content-Type: application/json.",
            ),
            Self::Size => (TooLarge, "Send a smaller body."),
            Self::Method => (
                MethodNotAllowed,
                "/openapi.json gives the method of each route.",
            ),
            Self::Token => (
                Unauthorized,
                "Send the token of daemon.json, or open the page with `dz ui`.",
            ),
            Self::Access => (
                Forbidden,
                "Changes need the full token, 127.0.0.1, and a daemon that may move files.",
            ),
            Self::Missing => (NotFound, "Check the name or the id against a fresh list."),
            Self::Refused => (
                Conflict,
                "Nothing was lost. Deal with what the message names, and try again.",
            ),
            Self::Busy => (Conflict, "Use the dz that is running, or stop it first."),
            Self::Plan => (Conflict, "Make a new plan."),
            Self::Rules | Self::Config | Self::IgnoreFile => (
                Conflict,
                "Mend or remove that file. Nothing moves until then.",
            ),
            Self::Folder => (
                Unavailable,
                "Check the path, bring the folder back, or let dz read it (on macOS: System Settings, Privacy & Security, Files and Folders).",
            ),
            Self::Model => (
                Unavailable,
                "Start Ollama with that model, or restart dz with DZ_MODEL=builtin.",
            ),
            Self::Desktop => (Unavailable, "Open it by hand, or install xdg-utils."),
            Self::Journal => (
                Internal,
                "No file is lost. Run `dz doctor`, and check that the disk has room.",
            ),
            Self::Index | Self::Reader => (
                Internal,
                "Run `dz doctor`, and check that the disk has room.",
            ),
            Self::IndexDamaged => (Internal, "`dz index` rebuilds it from the files."),
            Self::System => (
                Internal,
                "Check the path, its permissions, and that the disk has room.",
            ),
            Self::Bug => (
                Internal,
                "No file is lost. Try again, and report it if it happens again.",
            ),
        }
    }

    /// Its class.
    pub fn code(self) -> Code {
        self.row().0
    }

    /// What the user can do about it.
    pub fn hint(self) -> &'static str {
        self.row().1
    }

    /// An error of this cause. The `message` names what it is about.
    pub fn error(self, message: impl ToString) -> Error {
        Error {
            cause: self,
            message: message.to_string(),
        }
    }
}

/// A cause, and a sentence about this case of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    cause: Cause,
    message: String,
}

impl Error {
    /// What went wrong.
    pub fn cause(&self) -> Cause {
        self.cause
    }

    /// For the folder at `path`, which cannot be listed.
    pub fn folder(path: impl AsRef<Path>) -> impl FnOnce(io::Error) -> Self {
        move |error| {
            Cause::Folder.error(format!(
                "cannot read the folder {}: {error}",
                path.as_ref().display()
            ))
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
