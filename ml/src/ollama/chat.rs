//! One question to a language model, answered in JSON.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use image::RgbImage;
use ollama_rs::{generation::chat::request::ChatMessageRequest, models::ModelOptions};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value, json};

use super::catalogue::LocalModel;
use super::server::{INFERENCE_LIMIT, Server};
use super::{Error, prompt, vision};

/// The same for every request, because a change makes Ollama load the model again.
const CONTEXT_TOKENS: usize = 4096;
/// Ends a model that loops, or pads its answer with spaces for ever.
const ANSWER_TOKENS: usize = 512;
/// In characters. Prose this long about fills the context.
const LONGEST_TEXT: usize = CONTEXT_TOKENS * 4;
/// In characters. If this little does not fit, the text is not the problem.
const SHORTEST_TEXT: usize = 400;

/// A question for a [`ChatModel`].
#[derive(Debug, Clone, Copy)]
pub struct Chat<'a> {
    /// The instructions. They must describe the JSON too, since the model never sees `schema`.
    /// The server skips work when they are the same from one call to the next.
    pub system: &'a str,
    /// Text that is not trusted. Its middle is left out if it does not fit.
    pub user: &'a str,
    /// An upright picture of any size.
    pub picture: Option<&'a RgbImage>,
    /// The JSON schema that the server should hold the answer to.
    pub schema: &'a Value,
}

/// A local model that writes text.
#[derive(Debug)]
pub struct ChatModel {
    server: Arc<Server>,
    model: LocalModel,
    passed_probe: Mutex<Option<bool>>,
    takes_schemas: AtomicBool,
    /// Ollama runs one request for a model at a time, and a wait there would count against the time limit.
    turn: Mutex<()>,
    load_failure: OnceLock<String>,
}

#[derive(Deserialize)]
struct Reply {
    message: Message,
    #[serde(default)]
    done: bool,
    done_reason: Option<String>,
    #[serde(default)]
    prompt_eval_count: usize,
    #[serde(default)]
    eval_count: usize,
}

#[derive(Deserialize)]
struct Message {
    content: String,
}

impl ChatModel {
    pub(super) fn new(server: Arc<Server>, model: LocalModel) -> ChatModel {
        ChatModel {
            server,
            model,
            passed_probe: Mutex::new(None),
            takes_schemas: AtomicBool::new(true),
            turn: Mutex::new(()),
            load_failure: OnceLock::new(),
        }
    }

    /// Whether its server still answers, and has not failed to load it.
    pub fn is_reachable(&self) -> bool {
        self.load_failure.get().is_none() && super::catalogue::version(&self.server).is_ok()
    }

    /// The name that the model was asked for by.
    pub fn name(&self) -> &str {
        &self.model.name
    }

    /// Identifies the weights, which a pull can change under the same name.
    pub fn digest(&self) -> &str {
        &self.model.digest
    }

    /// Whether the model takes pictures and can tell what is in one.
    ///
    /// The first call shows it a picture with a known answer; the verdict is kept.
    pub fn sees(&self) -> Result<bool, Error> {
        if !self.model.has("vision") {
            return Ok(false);
        }
        let mut passed = self
            .passed_probe
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        if let Some(verdict) = *passed {
            return Ok(verdict);
        }
        let probe = Chat {
            system: vision::PROBE_INSTRUCTIONS,
            user: vision::PROBE_QUESTION,
            picture: Some(&vision::probe_picture()),
            schema: &vision::probe_schema(),
        };
        let verdict = match self.ask(&probe) {
            Ok(answer) => vision::passes_probe(&answer),
            Err(Error::BadReply { .. }) => false,
            Err(error) => return Err(error),
        };
        Ok(*passed.insert(verdict))
    }

    /// The model's whole answer. Validate it: some servers ignore the schema without saying so.
    ///
    /// A picture is an error unless the model [`sees`](Self::sees), since it would invent an answer.
    pub fn chat(&self, chat: &Chat) -> Result<String, Error> {
        if chat.picture.is_some() && !self.sees()? {
            return Err(self.model.cannot("see pictures"));
        }
        self.ask(chat)
    }

    /// Halves the user's text until the prompt fits. Left to itself, the server would make room
    /// by dropping the start of the prompt, and with it the instructions.
    fn ask(&self, chat: &Chat) -> Result<String, Error> {
        let pictures = Vec::from_iter(chat.picture.map(vision::encode).transpose()?);
        let text = prompt::defuse(chat.user);
        let mut length = text.chars().count().min(LONGEST_TEXT);
        loop {
            let messages = json!([
                {"role": "system", "content": chat.system},
                {"role": "user", "content": prompt::shorten(&text, length), "images": pictures},
            ]);
            let overflow = match self.complete(&messages, chat.schema) {
                Ok(reply) if reply.prompt_eval_count < CONTEXT_TOKENS => {
                    return reply.into_answer();
                }
                Ok(_) => Error::PromptTooLong {
                    model: self.model.name.clone(),
                },
                // The wording of "too long" differs between engines; the status does not.
                Err(error @ Error::Refused { status: 400, .. }) => error,
                Err(error) => return Err(error),
            };
            if length <= SHORTEST_TEXT {
                return Err(overflow);
            }
            length /= 2;
        }
    }

    /// Asks with the schema, and again without it on engines that refuse one or fall silent.
    fn complete(&self, messages: &Value, schema: &Value) -> Result<Reply, Error> {
        if self.takes_schemas.load(Ordering::Relaxed) {
            match self.send(messages, Some(schema)) {
                Err(Error::Refused { status: 501, .. }) => {
                    self.takes_schemas.store(false, Ordering::Relaxed)
                }
                Ok(reply) if reply.is_blank() => {}
                outcome => return outcome,
            }
        }
        self.send(messages, None)
    }

    fn send(&self, messages: &Value, schema: Option<&Value>) -> Result<Reply, Error> {
        let mut body = json!({
            "model": self.model.reference,
            "messages": messages,
            "stream": false,
            // Thinking is on by default, and the schema is not applied until it ends.
            "think": false,
            "truncate": false,
            "options": {"temperature": 0, "num_ctx": CONTEXT_TOKENS, "num_predict": ANSWER_TOKENS},
        });
        if let Some(schema) = schema {
            body["format"] = schema.clone();
        }
        let has_picture = !messages[1]["images"][0].is_null();
        let _turn = self.turn.lock().unwrap_or_else(PoisonError::into_inner);
        self.check_is_loadable()?;
        let mut span = dz_trace::Span::chat(&self.model.name, has_picture);
        let outcome = self.server.chat::<Reply>(&self.model.name, &body);
        // One bad request gives the same status as a model that cannot load.
        if let Err(Error::Refused { status: 500, .. }) = outcome
            && let Err(Error::Failed { message }) = self.load()
        {
            self.load_failure.get_or_init(|| message);
            self.check_is_loadable()?;
        }
        outcome.inspect(|reply| span.tokens(reply.prompt_eval_count, reply.eval_count))
    }

    /// With no messages, Ollama only loads the model.
    fn load(&self) -> Result<(), Error> {
        let options = || ModelOptions::default().num_ctx(CONTEXT_TOKENS as u64);
        let request =
            || ChatMessageRequest::new(self.model.reference.clone(), Vec::new()).options(options());
        self.server
            .call(&self.model.name, INFERENCE_LIMIT, async |ollama| {
                ollama.send_chat_messages(request()).await.map(drop)
            })
    }

    fn check_is_loadable(&self) -> Result<(), Error> {
        self.load_failure.get().map_or(Ok(()), |reason| {
            Err(Error::CannotLoad {
                model: self.model.name.clone(),
                reason: reason.clone(),
            })
        })
    }
}

impl Reply {
    fn is_blank(&self) -> bool {
        self.message.content.trim().is_empty()
    }

    fn into_answer(self) -> Result<String, Error> {
        if self.is_blank() {
            return Err(Error::bad_reply("the model gave an empty answer"));
        }
        let stopped_early = !self.done || self.done_reason.as_deref() == Some("length");
        // Whole JSON that is followed by padding up to the cap is still a good answer.
        if stopped_early && serde_json::from_str::<IgnoredAny>(&self.message.content).is_err() {
            return Err(Error::bad_reply("the model's answer was cut off"));
        }
        Ok(self.message.content)
    }
}
