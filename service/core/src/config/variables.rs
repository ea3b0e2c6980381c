//! The settings that a variable or `config.toml` can give.

/// Each variable with its meaning.
#[rustfmt::skip]
pub const VARIABLES: [(&str, &str); 26] = [
    ("DZ_INBOX", "The default folder, instead of your Downloads folder"),
    (HOME, "The state folder: journal, index, config.toml and daemon.json"),
    ("DZ_MODELS_DIR", "The folder of downloaded models"),
    ("HF_ENDPOINT", "A mirror of the model hub"),
    ("DZ_MODEL", "An Ollama model that classifies, or `builtin`. Unset: gemma4:e4b if a local Ollama has it"),
    ("DZ_EMBED_MODEL", "`builtin` (the default), an Ollama model, or `off` for keywords alone"),
    ("OLLAMA_HOST", "Ollama's address, as Ollama reads it"),
    ("DZ_ALLOW_REMOTE_OLLAMA", "`1` allows an address that is not loopback; files' text is then sent there"),
    ("DZ_OCR", "`off` leaves the text in pictures unread"),
    ("DZ_OCR_MODELS", "A folder with det/inference.onnx, rec/inference.onnx and rec/inference.yml"),
    (KERNELS, "`avx512`, `avx-vnni`, `avx2` or `general`, instead of the fastest that the processor has"),
    ("DZ_REVIEW_GATE", "`off` holds no move on account of past undos"),
    ("DZ_GATE_WEIGHTS", "A TabPFN v2 checkpoint, instead of the download"),
    ("DZ_GATE_SELF_CHECK", "`off` uses a checkpoint without trying it first"),
    ("DZ_BULK_LIMIT", "The most files that a watcher files at once without asking; 20"),
    ("DZ_STILL_SECONDS", "How long a new file must be unchanged before a watcher takes it; 5"),
    ("DZ_NOTIFY", "`off` silences desktop notifications"),
    ("DZ_DAEMON_PORT", "The daemon's port; 47623, and 0 picks a free one"),
    ("DZ_NTFY_URL", "An ntfy topic that the daemon's questions go to"),
    ("DZ_NTFY_TOKEN", "Its access token"),
    ("AUTH0_DOMAIN", "An Auth0 tenant that the daemon's questions go through"),
    ("AUTH0_CLIENT_ID", "The id of its application"),
    ("AUTH0_CLIENT_SECRET", "That application's secret"),
    ("AUTH0_APPROVER_USER_ID", "The user who is asked"),
    ("DZ_LOG", "`error`, `warn`, `info`, `debug` or `trace`: log to stderr"),
    ("SENTRY_DSN", "Send counts, timings and the classes of errors to Sentry"),
];

/// It says where `config.toml` is, and so cannot stand in it.
pub(crate) const HOME: &str = "DZ_HOME";
/// It is for measuring, and only the environment sets it.
const KERNELS: &str = "DZ_KERNELS";

/// The variable that `key` stands for. `DZ_` may be left out, and neither case nor hyphens matter.
pub(super) fn named(key: &str) -> Option<&'static str> {
    let key = key.to_uppercase().replace('-', "_");
    let mut names = VARIABLES.iter().map(|(name, _)| *name);
    names.find(|name| {
        ![HOME, KERNELS].contains(name) && (*name == key || name.strip_prefix("DZ_") == Some(&key))
    })
}
