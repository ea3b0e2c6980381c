//! A blocking client for an Ollama server that keeps what it is given on this machine.
//!
//! It talks to loopback unless told otherwise, ignores proxies, follows no redirect, and refuses
//! models that the server would forward to a cloud. Ollama answers many failures with status 200
//! (a dropped picture, a cut prompt, a missing vector), so requests and replies are checked here.

mod address;
mod catalogue;
mod chat;
mod embed;
mod error;
mod prompt;
mod server;
mod vision;

use std::sync::Arc;

pub use chat::{Chat, ChatModel};
pub use embed::EmbedModel;
pub use error::Error;

use server::Server;

/// An Ollama server. Clones share their connections.
#[derive(Debug, Clone)]
pub struct Client {
    server: Arc<Server>,
}

impl Client {
    /// Prepares a client without making a request.
    ///
    /// `host` is read as Ollama reads `OLLAMA_HOST`; `None` is Ollama's default address.
    /// An address that is not loopback is refused unless `allow_remote` is set.
    pub fn new(host: Option<&str>, allow_remote: bool) -> Result<Client, Error> {
        let url = address::parse(host.unwrap_or_default())?;
        if !allow_remote && !address::is_loopback(&url) {
            return Err(Error::RemoteHost {
                address: address::display(&url).to_owned(),
            });
        }
        Ok(Client {
            server: Arc::new(Server::new(url)?),
        })
    }

    /// The server's address, such as `http://127.0.0.1:11434`.
    pub fn address(&self) -> &str {
        self.server.address()
    }

    /// The server's version. Fails within two seconds if nothing answers.
    pub fn version(&self) -> Result<String, Error> {
        catalogue::version(&self.server)
    }

    /// The model `name`, if the server is recent enough, holds it locally, and it can write text.
    pub fn chat_model(&self, name: &str) -> Result<ChatModel, Error> {
        let model = catalogue::find(&self.server, name)?;
        model.require("completion", "write text")?;
        Ok(ChatModel::new(Arc::clone(&self.server), model))
    }

    /// The model `name`, if the server is recent enough, holds it locally, and it is an embedder.
    pub fn embed_model(&self, name: &str) -> Result<EmbedModel, Error> {
        let model = catalogue::find(&self.server, name)?;
        // Ollama would return a meaningless vector from a chat model, without complaint.
        model.require("embedding", "embed text")?;
        Ok(EmbedModel::new(Arc::clone(&self.server), model))
    }
}
