//! Finds a model on the server, and makes sure that it runs there.

use std::time::Duration;

use serde::Deserialize;

use super::Error;
use super::error::printable;
use super::server::{LOOKUP_LIMIT, Server};

/// Earlier servers drop the schema for Gemma 4 when thinking is off.
pub(super) const OLDEST_VERSION: &str = "0.21.1";
/// What a server built from source reports, whatever its age.
const UNVERSIONED: [u64; 3] = [0, 0, 0];
/// Every command may ask whether a server is there, so the answer must be quick.
const VERSION_LIMIT: Duration = Duration::from_secs(2);
/// Tells the server to fail rather than forward, even if the model is swapped for a remote one.
const LOCAL_ONLY: &str = ":local";

/// A model that the server holds.
#[derive(Debug)]
pub(super) struct LocalModel {
    /// As the user spelled it.
    pub(super) name: String,
    /// As requests spell it.
    pub(super) reference: String,
    pub(super) digest: String,
    capabilities: Vec<String>,
}

impl LocalModel {
    pub(super) fn has(&self, capability: &str) -> bool {
        self.capabilities.iter().any(|listed| listed == capability)
    }

    pub(super) fn require(&self, capability: &str, job: &'static str) -> Result<(), Error> {
        if self.has(capability) {
            Ok(())
        } else {
            Err(self.cannot(job))
        }
    }

    pub(super) fn cannot(&self, job: &'static str) -> Error {
        Error::Incapable {
            model: self.name.clone(),
            job,
        }
    }
}

#[derive(Deserialize)]
struct Version {
    version: String,
}

#[derive(Deserialize)]
struct Listing {
    models: Option<Vec<Listed>>,
}

#[derive(Deserialize)]
struct Listed {
    name: String,
    digest: String,
    #[serde(default)]
    remote_host: String,
    #[serde(default)]
    remote_model: String,
}

pub(super) fn version(server: &Server) -> Result<String, Error> {
    match server.get::<Version>("api/version", VERSION_LIMIT) {
        Ok(reply) => Ok(printable(&reply.version)),
        Err(error) if error.is_unavailable() => Err(error),
        Err(_) => Err(server.unreachable("another program answers there".into())),
    }
}

pub(super) fn find(server: &Server, name: &str) -> Result<LocalModel, Error> {
    let name = name.trim();
    let wanted = canonical(name);
    // Checked before any request: merely asking about such a name is forwarded.
    if wanted.ends_with(":cloud") || wanted.ends_with("-cloud") {
        return Err(Error::CloudModel {
            model: name.to_owned(),
        });
    }
    let version = version(server)?;
    if numbers(&version) < numbers(OLDEST_VERSION) && numbers(&version) != UNVERSIONED {
        return Err(Error::TooOld { version });
    }
    let listing: Listing = server.get("api/tags", LOOKUP_LIMIT)?;
    let listed = (listing.models.into_iter().flatten())
        .find(|listed| canonical(&listed.name) == wanted)
        .ok_or_else(|| Error::MissingModel {
            model: name.to_owned(),
        })?;
    if !listed.remote_host.is_empty() || !listed.remote_model.is_empty() {
        return Err(Error::CloudModel {
            model: name.to_owned(),
        });
    }
    let reference = format!("{}{LOCAL_ONLY}", listed.name);
    let capabilities = server.capabilities(&reference)?;
    Ok(LocalModel {
        name: name.to_owned(),
        reference,
        digest: listed.digest,
        capabilities,
    })
}

/// One spelling for all the names that Ollama takes to mean the same model.
fn canonical(name: &str) -> String {
    let lower = name.to_ascii_lowercase();
    let name = lower.strip_suffix(LOCAL_ONLY).unwrap_or(&lower);
    let name = name.strip_prefix("registry.ollama.ai/").unwrap_or(name);
    let name = name.strip_prefix("library/").unwrap_or(name);
    // A colon before the last slash belongs to a registry's port.
    let has_tag = name
        .rsplit('/')
        .next()
        .is_some_and(|last| last.contains(':'));
    if has_tag {
        name.to_owned()
    } else {
        format!("{name}:latest")
    }
}

fn numbers(version: &str) -> [u64; 3] {
    let mut parts = version.trim_start_matches('v').split(['.', '-', '+']);
    [(); 3].map(|()| parts.next().and_then(|part| part.parse().ok()).unwrap_or(0))
}
