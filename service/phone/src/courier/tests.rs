//! What takes hours on a real clock.

use std::sync::Mutex;

use super::*;
use crate::{Answer, channel::Settings};

const LIFETIME: Duration = Duration::from_secs(300);

#[derive(Default)]
struct Scripted {
    pushes: usize,
    is_down: bool,
    news: Vec<News>,
}

impl Channel for Scripted {
    const NAME: &str = "a script";
    type Ticket = ();

    fn configured(_: Settings) -> Result<Option<Self>, Trouble> {
        Ok(None)
    }

    fn push(&mut self, _: &str) -> Result<((), Duration), Trouble> {
        self.pushes += 1;
        (!self.is_down)
            .then_some(((), LIFETIME))
            .ok_or("it is down".into())
    }

    fn poll(&mut self, _: &mut [&mut ()]) -> Vec<News> {
        std::mem::take(&mut self.news)
    }
}

#[derive(Default)]
struct Record {
    open: Mutex<Vec<Question>>,
    heard: Mutex<Vec<String>>,
}

impl Desk for Record {
    fn questions(&self) -> Vec<Question> {
        self.open.lock().unwrap().clone()
    }

    fn answer(&self, id: &str, answer: Answer) {
        self.note(&format!("{id} {answer:?}"));
    }

    fn note(&self, sentence: &str) {
        self.heard.lock().unwrap().push(sentence.into());
    }
}

struct Scene {
    courier: Courier<Scripted>,
    desk: Arc<Record>,
    now: Moment,
}

impl Scene {
    fn with_questions(number: usize) -> Self {
        let desk = Arc::new(Record::default());
        let questions = (0..number).map(|id| Question::new(id.to_string(), "move".into()));
        desk.open.lock().unwrap().extend(questions);
        Self {
            courier: Courier::new(Scripted::default(), desk.clone()),
            desk,
            now: Moment::now(),
        }
    }

    /// Gives the number of pushes so far.
    fn pass(&mut self, length: Duration) -> usize {
        for _ in 0..length.as_secs() / 5 {
            while self.courier.round(self.now).is_zero() {}
            self.now = self.now.after_sleeping(Duration::from_secs(5));
        }
        self.courier.channel.pushes
    }

    fn heard(&self) -> Vec<String> {
        self.desk.heard.lock().unwrap().clone()
    }
}

#[test]
fn a_flood_that_is_ignored_makes_five_pushes_in_all() {
    let mut scene = Scene::with_questions(300);
    assert_eq!(scene.pass(WINDOW * 3), 5);
    let later = Question::new("later".into(), "move".into());
    scene.desk.open.lock().unwrap().push(later);
    assert_eq!(scene.pass(WINDOW), 6);
}

#[test]
fn only_an_answer_from_the_phone_makes_room_for_the_next_push() {
    let mut scene = Scene::with_questions(300);
    scene.pass(FIRST_RETRY);
    scene.courier.channel.news = vec![
        News::Closed(0, Some(Answer::Refuse)),
        News::Closed(0, Some(Answer::Approve)),
        News::Closed(1, None),
    ];
    assert_eq!(scene.pass(FIRST_RETRY), 6);
    assert_eq!(scene.heard(), ["299 Refuse"]);

    scene.desk.open.lock().unwrap().truncate(100);
    assert_eq!(scene.pass(FIRST_RETRY), 6);
    assert!(scene.courier.awaited.is_empty());
}

#[test]
fn an_answer_after_the_lifetime_does_nothing_even_if_the_machine_slept() {
    let mut scene = Scene::with_questions(1);
    scene.pass(FIRST_RETRY);
    scene.now = scene.now.after_sleeping(LIFETIME);
    scene.courier.channel.news = vec![News::Closed(0, Some(Answer::Approve))];
    assert_eq!(scene.pass(WINDOW), 1);
    assert!(scene.heard().is_empty());
}

#[test]
fn a_service_that_is_down_is_tried_ever_less_often_and_mentioned_once() {
    let mut scene = Scene::with_questions(300);
    scene.courier.channel.is_down = true;
    let tries = scene.pass(WINDOW / 2);
    assert!((8..14).contains(&tries), "{tries}");
    assert_eq!(scene.heard().len(), 1);
    scene.courier.channel.is_down = false;
    assert_eq!(scene.pass(WINDOW), tries + 5);
}
