//! A notification with two buttons, each of which posts its own random code to a second topic.
//!
//! The buttons carry no token, since everyone who reads the topic would get it.

use std::time::Duration;

use reqwest::blocking::{Client, RequestBuilder};
use serde::Deserialize;
use serde_json::json;
use url::Url;

use crate::{
    Answer,
    channel::{Channel, News, Settings, Trouble},
    clock::Moment,
    http::{self, Reply},
};

const ANSWERS: &str = "-answers";
/// ntfy's limit for the name of a topic, less the room for `ANSWERS`.
const LONGEST_TOPIC: usize = 64 - ANSWERS.len();
const LIFETIME: Duration = Duration::from_secs(3600);
/// By default a server allows a burst of 60 requests, and then one every five seconds.
const EAGER_FOR: Duration = Duration::from_secs(40);
const EAGER_PACE: Duration = Duration::from_secs(2);
const PACE: Duration = Duration::from_secs(10);

pub(crate) struct Ntfy {
    http: Client,
    /// Ends in a slash.
    server: Url,
    topic: String,
    token: Option<String>,
    buttons_are_checked: bool,
    polled: Moment,
    is_troubled: bool,
}

pub(crate) struct Ticket {
    codes: [(String, Answer); 2],
    sent: Moment,
    /// By the server's clock: no unread answer to it is older.
    unread_since: u64,
}

#[derive(Deserialize)]
struct Message {
    time: u64,
    #[serde(default)]
    message: String,
}

impl Channel for Ntfy {
    const NAME: &str = "ntfy";
    type Ticket = Ticket;

    fn configured(settings: Settings) -> Result<Option<Self>, Trouble> {
        let (url, token) = match (settings("DZ_NTFY_URL"), settings("DZ_NTFY_TOKEN")) {
            (None, None) => return Ok(None),
            (None, Some(_)) => return Err("it also needs DZ_NTFY_URL".into()),
            (Some(url), token) => (http::address("DZ_NTFY_URL", &url)?, token),
        };
        let (prefix, topic) =
            (url.path().trim_end_matches('/').rsplit_once('/')).unwrap_or_default();
        let is_allowed = |c: char| c.is_ascii_alphanumeric() || "-_".contains(c);
        if !(1..=LONGEST_TOPIC).contains(&topic.len()) || !topic.chars().all(is_allowed) {
            return Err(format!(
                "DZ_NTFY_URL must look like https://ntfy.sh/TOPIC, \
                 with up to {LONGEST_TOPIC} letters, digits, - and _ in the topic"
            ));
        }
        if (token.iter()).any(|token| !token.chars().all(|c| c.is_ascii_graphic())) {
            return Err("DZ_NTFY_TOKEN is not an access token".into());
        }
        let mut server = url.clone();
        server.set_path(&format!("{prefix}/"));
        server.set_fragment(None);
        Ok(Some(Self {
            http: http::client(&server)?,
            server,
            topic: topic.into(),
            token,
            buttons_are_checked: false,
            polled: Moment::now(),
            is_troubled: false,
        }))
    }

    fn push(&mut self, message: &str) -> Result<(Ticket, Duration), Trouble> {
        self.check_buttons()?;
        let (approve, refuse) = (code()?, code()?);
        let button = |label, code| {
            json!({
                "action": "http",
                "label": label,
                "method": "POST",
                "url": self.answers(),
                "body": code,
                "clear": true,
            })
        };
        let notification = json!({
            "topic": self.topic,
            "message": message,
            "actions": [button("Move it", &approve), button("Leave it", &refuse)],
        });
        let request = self.http.post(self.server.clone()).json(&notification);
        let published: Message = self.send(request)?.json()?;
        let ticket = Ticket {
            codes: [(approve, Answer::Approve), (refuse, Answer::Refuse)],
            sent: Moment::now(),
            unread_since: published.time,
        };
        Ok((ticket, LIFETIME))
    }

    fn poll(&mut self, tickets: &mut [&mut Ticket]) -> Vec<News> {
        let is_eager = !self.is_troubled && tickets.iter().any(|one| one.sent.age() < EAGER_FOR);
        if self.polled.age() < if is_eager { EAGER_PACE } else { PACE } {
            return Vec::new();
        }
        let news = self.read_answers(tickets);
        (self.polled, self.is_troubled) = (Moment::now(), news.is_err());
        news.unwrap_or_else(|trouble| vec![News::Trouble(trouble)])
    }
}

impl Ntfy {
    fn answers(&self) -> String {
        format!("{}{}{ANSWERS}", self.server, self.topic)
    }

    /// Posts as a button would, so that the user hears here of buttons that would fail.
    fn check_buttons(&mut self) -> Result<(), Trouble> {
        if self.token.is_some() && !self.buttons_are_checked {
            let request = self.http.post(self.answers()).header("Cache", "no");
            if is_denied(&http::send(request.body("check"))?) {
                return Err(format!(
                    "the buttons would not work; let everyone write to the topic TOPIC{ANSWERS}"
                ));
            }
            self.buttons_are_checked = true;
        }
        Ok(())
    }

    fn read_answers(&self, tickets: &mut [&mut Ticket]) -> Result<Vec<News>, Trouble> {
        let since = tickets.iter().map(|ticket| ticket.unread_since).min();
        let url = format!(
            "{}/json?poll=1&since={}",
            self.answers(),
            since.unwrap_or_default()
        );
        let reply = self.send(self.http.get(url))?;
        let lines = reply.body.split(|&byte| byte == b'\n');
        let mut news = Vec::new();
        for posted in lines.filter_map(|line| serde_json::from_slice::<Message>(line).ok()) {
            for (at, ticket) in tickets.iter_mut().enumerate() {
                ticket.unread_since = ticket.unread_since.max(posted.time);
                let pressed = (ticket.codes.iter()).find(|(code, _)| code == posted.message.trim());
                news.extend(pressed.map(|&(_, answer)| News::Closed(at, Some(answer))));
            }
        }
        Ok(news)
    }

    fn send(&self, request: RequestBuilder) -> Result<Reply, Trouble> {
        let reply = http::send(match &self.token {
            Some(token) => request.bearer_auth(token),
            None => request,
        })?;
        if reply.status.is_success() {
            Ok(reply)
        } else if is_denied(&reply) {
            Err(format!(
                "{}; DZ_NTFY_TOKEN must be allowed to write to TOPIC and to read TOPIC{ANSWERS}",
                reply.refusal()
            ))
        } else {
            Err(reply.refusal())
        }
    }
}

fn is_denied(reply: &Reply) -> bool {
    matches!(reply.status.as_u16(), 401 | 403)
}

/// 128 random bits.
fn code() -> Result<String, Trouble> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|_| "the system has no randomness to give")?;
    Ok(hex::encode(bytes))
}
