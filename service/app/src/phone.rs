//! Shows the daemon's questions to `dz-phone`, as nothing but a kind and a count.

use std::sync::Arc;

use dz_core::Config;
use dz_daemon::{Answer, Question, Roster};
use dz_phone::{Bell, Desk};
use dz_types::Kind;
use dz_types::count;

use crate::terminal;

struct Daemon(Arc<Roster>);

pub(crate) fn start(roster: &Arc<Roster>, bell: &Bell, config: &Config) {
    dz_phone::start(Daemon(roster.clone()), bell, &|name| config.text(name));
}

impl Desk for Daemon {
    fn questions(&self) -> Vec<dz_phone::Question> {
        let pending = self
            .0
            .services()
            .into_iter()
            .flat_map(|it| it.state().pending);
        pending
            .map(|question| dz_phone::Question::new(question.id.clone(), message(&question)))
            .collect()
    }

    fn answer(&self, id: &str, answer: dz_phone::Answer) {
        let (answer, counter) = match answer {
            dz_phone::Answer::Approve => (Answer::Move, "phone.approved"),
            dz_phone::Answer::Refuse => (Answer::Leave, "phone.refused"),
        };
        let asking = self.0.services().into_iter().find(|it| it.has_question(id));
        match asking
            .map_or_else(|| self.0.first(), Ok)
            .and_then(|it| it.decide(id, &answer))
        {
            Ok(_) => dz_trace::count(counter, 1),
            Err(error) => self.note(&format!("An answer from the phone did nothing: {error}.")),
        }
    }

    fn note(&self, sentence: &str) {
        terminal::note(sentence);
    }
}

fn message(question: &Question) -> String {
    // The name of a kind of the user's own is private.
    let kind = (question.item.as_ref()).and_then(|item| item.category.as_ref()?.built_in());
    let noun = match kind {
        None | Some(Kind::Other) => "file",
        Some(Kind::Temp) => "temporary file",
        Some(kind) => kind.as_str(),
    };
    format!("Dropzone Zero: move {}", count(question.names.len(), noun))
}
