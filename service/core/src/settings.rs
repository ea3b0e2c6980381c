//! What the user set, in the environment or in `config.toml`.

use std::{
    env,
    ffi::OsString,
    path::{Path, PathBuf},
    time::Duration,
};

use dz_types::{Cause, Result};

use crate::{Config, ConfigFile, config::HOME};

const APPLICATION: &str = "dropzone-zero";
const BULK_LIMIT: usize = 20;
const STILLNESS: Duration = Duration::from_secs(5);

/// Which model does a job.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Choice {
    Builtin,
    Ollama(String),
}

/// Where the OCR networks come from.
#[derive(Clone, Debug)]
pub(crate) enum OcrSource {
    Off,
    Hub,
    Folder(PathBuf),
}

/// Where dz keeps things, and which models it uses.
#[derive(Clone, Debug)]
pub struct Settings {
    /// The state folder, which holds the index.
    pub home: PathBuf,
    /// The folder of downloaded models.
    pub models: PathBuf,
    /// The program and arguments that start a process which runs `dz_read::serve`.
    pub reader: (PathBuf, Vec<OsString>),
    /// Where the daemon's folders are kept.
    pub config_file: ConfigFile,
    /// What that said when dz started.
    pub config: Config,
    /// The only folders that a tree may lie in; `None` for any.
    pub reach: Option<Vec<PathBuf>>,
    inbox: Option<PathBuf>,
    /// With none, Gemma is used if it is there.
    pub(crate) classifier: Option<Choice>,
    /// With none, only keywords are used.
    pub(crate) embedder: Option<Choice>,
    pub(crate) ocr: OcrSource,
    /// Whether the gate looks at plans.
    pub(crate) gate: bool,
    pub(crate) gate_weights: Option<PathBuf>,
    pub(crate) gate_self_check: bool,
    /// A watcher asks before it files more than this many files at once.
    pub bulk_limit: usize,
    /// A watcher takes a file once it has been unchanged for this long.
    pub stillness: Duration,
    pub(crate) hub: Option<String>,
    /// Ollama's address, as the user gave it.
    pub ollama_host: Option<String>,
    pub(crate) allow_remote_ollama: bool,
}

impl Settings {
    /// Reads the variables, and `config.toml` for those that are unset or empty.
    pub fn from_env() -> Result<Self> {
        let home = Config::default().value(HOME).map(PathBuf::from);
        let beside = home.or_else(|| Some(dirs::config_dir()?.join(APPLICATION)));
        let beside = beside.and_then(|folder| std::path::absolute(folder).ok());
        let config_file = ConfigFile::within(&beside.ok_or_else(|| homeless(HOME))?);
        let config = config_file.read()?;
        dz_ml::KernelSet::asked_for().map_err(|error| Cause::Invalid.error(error))?;
        let (text, is_off) = (|name| config.text(name), |name| config.is_off(name));
        let path = |name: &str| config.value(name).map(PathBuf::from);
        let folder = |variable: &str, default: Option<PathBuf>| {
            let path = path(variable)
                .or(default)
                .and_then(|path| std::path::absolute(path).ok());
            path.ok_or_else(|| homeless(variable))
        };
        let state = dirs::state_dir().or_else(dirs::data_local_dir);
        let program = env::current_exe()
            .map_err(|error| Cause::Reader.error(format!("cannot find dz itself: {error}")))?;
        Ok(Self {
            home: folder(HOME, state.map(|state| state.join(APPLICATION)))?,
            models: folder(
                "DZ_MODELS_DIR",
                dirs::cache_dir().map(|cache| cache.join(APPLICATION).join("models")),
            )?,
            reader: (program, vec!["read-worker".into()]),
            inbox: path("DZ_INBOX"),
            classifier: text("DZ_MODEL").map(choice),
            embedder: (!is_off("DZ_EMBED_MODEL"))
                .then(|| text("DZ_EMBED_MODEL").map_or(Choice::Builtin, choice)),
            ocr: if is_off("DZ_OCR") {
                OcrSource::Off
            } else {
                path("DZ_OCR_MODELS").map_or(OcrSource::Hub, OcrSource::Folder)
            },
            gate: !is_off("DZ_REVIEW_GATE"),
            gate_weights: path("DZ_GATE_WEIGHTS"),
            gate_self_check: !is_off("DZ_GATE_SELF_CHECK"),
            bulk_limit: text("DZ_BULK_LIMIT").map_or(Ok(BULK_LIMIT), |limit| {
                limit.parse().map_err(|_| {
                    Cause::Invalid.error(format!(
                        "{} must be a whole number, not {limit:?}",
                        config.source("DZ_BULK_LIMIT")
                    ))
                })
            })?,
            stillness: text("DZ_STILL_SECONDS").map_or(Ok(STILLNESS), |seconds| {
                let number = seconds
                    .replace(',', ".")
                    .parse()
                    .ok()
                    .filter(|number| (0.0..=3600.0).contains(number));
                number.map(Duration::from_secs_f64).ok_or_else(|| {
                    Cause::Invalid.error(format!(
                        "{} must be a number from 0 to 3600, not {seconds:?}",
                        config.source("DZ_STILL_SECONDS")
                    ))
                })
            })?,
            hub: text("HF_ENDPOINT"),
            ollama_host: text("OLLAMA_HOST"),
            allow_remote_ollama: text("DZ_ALLOW_REMOTE_OLLAMA").as_deref() == Some("1"),
            reach: None,
            config_file,
            config,
        })
    }

    /// The folder to work on when none is named: `DZ_INBOX`, else the user's Downloads folder.
    pub fn inbox(&self) -> Result<PathBuf> {
        let downloads =
            || dirs::download_dir().or_else(|| Some(dirs::home_dir()?.join("Downloads")));
        (self.inbox.clone().or_else(downloads))
            .ok_or_else(|| Cause::Invalid.error("name a folder, or set DZ_INBOX"))
    }

    /// Whether nothing says which folders dz is to work on: no variable, no `config.toml`, and nothing that it has done.
    pub fn is_first_run(&self) -> Result<bool> {
        let was_filed = self
            .inbox()
            .is_ok_and(|inbox| inbox.join(dz_filing::OWN_FOLDER).exists());
        Ok(self.inbox.is_none()
            && self.config.folders.is_empty()
            && !was_filed
            && !dz_filing::has_history(&self.home)?)
    }

    /// The folders of dz's own that exist. dz must not read its databases, even if they lie in an indexed folder.
    pub fn own_folders(&self) -> Vec<PathBuf> {
        let config = self.config_file.path().parent().unwrap_or(&self.home);
        [&self.home, &self.models, &self.index_folder(), config]
            .into_iter()
            .flat_map(std::fs::canonicalize)
            .collect()
    }

    pub(crate) fn may_reach(&self, tree: &Path) -> bool {
        let tree = tree.canonicalize().unwrap_or(tree.into());
        (self.reach.as_ref()).is_none_or(|reach| reach.iter().any(|top| tree.starts_with(top)))
    }

    pub(crate) fn index_folder(&self) -> PathBuf {
        self.home.join("index")
    }
}

fn homeless(variable: &str) -> dz_types::Error {
    Cause::Invalid.error(format!("there is no home folder; set {variable}"))
}

fn choice(name: String) -> Choice {
    if name.eq_ignore_ascii_case("builtin") {
        Choice::Builtin
    } else {
        Choice::Ollama(name)
    }
}
