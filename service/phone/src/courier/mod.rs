//! Decides what is pushed and when, and carries the answers back.

use std::{collections::HashMap, sync::Arc, thread, time::Duration};

use crate::{
    Bell, Desk, Question,
    channel::{Channel, News, Trouble},
    clock::Moment,
};

/// No more than this many pushes in a `WINDOW` go without an answer from the phone.
const MOST_UNANSWERED: usize = 5;
/// A question that has waited this long for its turn is not pushed, so a flood does not drip on.
const WINDOW: Duration = Duration::from_secs(3600);
/// While something is awaited. The channels keep their own, slower pace.
const TICK: Duration = Duration::from_millis(500);
const FIRST_RETRY: Duration = Duration::from_secs(5);
const LONGEST_RETRY: Duration = Duration::from_secs(300);

pub(crate) fn spawn(channel: impl Channel, desk: Arc<dyn Desk>, bell: Bell) {
    thread::spawn(move || {
        let (mut courier, mut heard) = (Courier::new(channel, desk), 0);
        loop {
            let pause = courier.round(Moment::now());
            heard = bell.wait(heard, pause);
        }
    });
}

struct Courier<C: Channel> {
    channel: C,
    desk: Arc<dyn Desk>,
    /// Since when each open question has waited for its push; `None` once it has had it.
    waiting: HashMap<String, Option<Moment>>,
    awaited: Vec<Push<C::Ticket>>,
    unanswered: Vec<(String, Moment)>,
    /// When a push last failed, and the pause before the next.
    retry: Option<(Moment, Duration)>,
    last_trouble: Option<Trouble>,
}

struct Push<Ticket> {
    id: String,
    ticket: Ticket,
    sent: Moment,
    lifetime: Duration,
}

impl<C: Channel> Courier<C> {
    fn new(channel: C, desk: Arc<dyn Desk>) -> Self {
        Self {
            channel,
            desk,
            waiting: HashMap::new(),
            awaited: Vec::new(),
            unanswered: Vec::new(),
            retry: None,
            last_trouble: None,
        }
    }

    /// Does what is due, and gives how long to wait for the bell before the next round.
    fn round(&mut self, now: Moment) -> Duration {
        let questions = self.desk.questions();
        self.forget_what_is_over(&questions, now);
        self.collect_answers();
        // The newest is the one that the user is most likely to be thinking of.
        let next = questions.iter().rev().find(|question| {
            self.waiting[&question.id].is_some_and(|since| now.since(since) < WINDOW)
        });
        match next {
            Some(question) if self.may_push(now) => {
                self.push(question, now);
                Duration::ZERO
            }
            _ if !self.awaited.is_empty() => TICK,
            Some(_) => FIRST_RETRY,
            None => WINDOW,
        }
    }

    fn forget_what_is_over(&mut self, questions: &[Question], now: Moment) {
        self.waiting = (questions.iter())
            .map(|Question { id, .. }| {
                let since = self.waiting.get(id).copied().unwrap_or(Some(now));
                (id.clone(), since)
            })
            .collect();
        self.awaited.retain(|push| {
            self.waiting.contains_key(&push.id) && now.since(push.sent) < push.lifetime
        });
        self.unanswered
            .retain(|(_, sent)| now.since(*sent) < WINDOW);
    }

    fn collect_answers(&mut self) {
        if self.awaited.is_empty() {
            return;
        }
        let mut tickets: Vec<_> = self
            .awaited
            .iter_mut()
            .map(|push| &mut push.ticket)
            .collect();
        // A ticket is used once: only the first news of it counts.
        let mut closed = HashMap::new();
        for news in self.channel.poll(&mut tickets) {
            match news {
                News::Closed(at, answer) => {
                    closed.entry(self.awaited[at].id.clone()).or_insert(answer);
                }
                News::Trouble(trouble) => self.complain(trouble),
            }
        }
        self.awaited.retain(|push| !closed.contains_key(&push.id));
        for (id, answer) in closed {
            tracing::info!(service = C::NAME, question = id, ?answer, "closed a push");
            if let Some(answer) = answer {
                self.unanswered.retain(|(other, _)| *other != id);
                self.last_trouble = None;
                self.desk.answer(&id, answer);
            }
        }
    }

    fn may_push(&self, now: Moment) -> bool {
        self.unanswered.len() < MOST_UNANSWERED
            && (self.retry).is_none_or(|(failed, pause)| now.since(failed) >= pause)
    }

    fn push(&mut self, Question { id, message }: &Question, now: Moment) {
        match self.channel.push(message) {
            Ok((ticket, lifetime)) => {
                tracing::info!(service = C::NAME, question = id, "pushed");
                self.waiting.insert(id.clone(), None);
                self.unanswered.push((id.clone(), now));
                self.awaited.push(Push {
                    id: id.clone(),
                    ticket,
                    sent: now,
                    lifetime,
                });
                if self.retry.take().is_some() {
                    self.last_trouble = None;
                }
            }
            Err(trouble) => {
                let pause = self.retry.map_or(FIRST_RETRY, |(_, pause)| pause * 2);
                self.retry = Some((now, pause.min(LONGEST_RETRY)));
                self.complain(trouble);
            }
        }
    }

    /// Trouble that lasts is said once.
    fn complain(&mut self, trouble: Trouble) {
        tracing::debug!(service = C::NAME, trouble);
        if self.last_trouble.as_ref() != Some(&trouble) {
            self.desk.note(&format!(
                "Phone approval through {}: {trouble}. The question stays open.",
                C::NAME
            ));
            self.last_trouble = Some(trouble);
        }
    }
}

#[cfg(test)]
mod tests;
