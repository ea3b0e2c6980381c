//! Takes a file through its parser, and each file inside it through its own.

mod finish;
mod omissions;

use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::time::Instant;

use dz_types::name::{Role, ending, role};

use crate::budget::Budget;
use crate::error::Result;
use crate::file_type::FileType;
use crate::limits::{MAX_ALL_TEXT_BYTES, MAX_DEPTH, MAX_MEMBERS, MAX_UNPACKED_BYTES};
use crate::probe::{Probe, lists};
use crate::protocol::{Answer, Gap, Order};
use crate::text::label;
use crate::{Content, Format, Member, Parsers, Picture, ReadError};
use omissions::Omissions;

/// A picture with fewer pixels is a logo or a bullet.
const ORNAMENT_PIXELS: u64 = 30_000;
/// So is one with a shorter side.
const ORNAMENT_SIDE: u32 = 40;

/// Is told the numbers of the member in hand whenever that changes.
pub(crate) type Progress<'a> = &'a dyn Fn(&[u32]);

/// Carries out `order` in this process.
pub(crate) fn run(bytes: &[u8], order: &Order, progress: Progress) -> Result<Answer> {
    let shared = Shared {
        order,
        progress,
        // The start of a very long file is worth more than a time-out.
        deadline: Instant::now() + order.time / 2,
        members_left: Cell::new(MAX_MEMBERS),
        text_left: Cell::new(MAX_ALL_TEXT_BYTES),
        parsers: RefCell::default(),
        drawn: RefCell::default(),
    };
    let job = Job::new(&shared, Vec::new(), Budget::new(MAX_UNPACKED_BYTES));
    let content = job.open(bytes, &order.name);
    if order.picture.is_some() {
        let missing = || Err(content.err().unwrap_or(ReadError::Damaged));
        return shared
            .drawn
            .take()
            .unwrap_or_else(missing)
            .map(Answer::Picture);
    }
    let parsers = shared.parsers.take();
    Ok(Answer::Content(Box::new(Content {
        parsers,
        ..content?
    })))
}

/// What a file has in common with all its members.
struct Shared<'a> {
    order: &'a Order,
    progress: Progress<'a>,
    deadline: Instant,
    members_left: Cell<usize>,
    text_left: Cell<usize>,
    parsers: RefCell<Parsers>,
    /// The picture that was ordered, once its file has been reached.
    drawn: RefCell<Option<Result<Picture>>>,
}

/// The reading of one file, at any depth.
pub(crate) struct Job<'a> {
    shared: &'a Shared<'a>,
    /// The numbers of the members that lead to it.
    numbers: Vec<u32>,
    pub(crate) budget: Budget,
    offered: u32,
    members: Vec<Member>,
    omissions: Omissions,
}

impl<'a> Job<'a> {
    fn new(shared: &'a Shared, numbers: Vec<u32>, budget: Budget) -> Self {
        Self {
            shared,
            numbers,
            budget,
            offered: 0,
            members: Vec::new(),
            omissions: Omissions::default(),
        }
    }

    fn open(mut self, bytes: &[u8], name: &str) -> Result<Content> {
        let (shared, probe) = (self.shared, Probe::of_whole(bytes, name)?);
        let row = FileType::of(&probe);
        shared.parsers.borrow_mut().add(row);
        if let Some((spot, detail)) = &shared.order.picture
            && spot.members == self.numbers
        {
            let draw = row.draw.ok_or(ReadError::Unsupported);
            shared
                .drawn
                .replace(Some(draw.and_then(|draw| draw(bytes, spot.page, *detail))));
            return Ok(Content::default());
        }
        let mut content = (row.read)(bytes, &mut self)?;
        row.mark(&mut content, &probe);
        finish::finish(&mut content, shared.text_left.get() / 2);
        shared
            .text_left
            .update(|left| left.saturating_sub(content.text.len()));
        content.members = self.members;
        content.notes.extend(self.omissions.notes());
        Ok(content)
    }

    /// Whether more work is of no use: time is short, or the picture that was ordered is drawn.
    pub(crate) fn is_over(&self) -> bool {
        self.shared.drawn.borrow().is_some() || Instant::now() > self.shared.deadline
    }

    /// What is missing between the two ends of a film or a recording.
    pub(crate) fn gap(&self) -> Gap {
        if self.numbers.is_empty() {
            self.shared.order.gap
        } else {
            Gap::default()
        }
    }

    /// Reads a member, unless a limit speaks against it. A parser must make the same
    /// offers in the same order every time, since a member is found again by its number.
    pub(crate) fn offer(&mut self, name: &str, load: impl FnOnce(&Budget) -> Result<Vec<u8>>) {
        let Some((name, numbers)) = self.admit(name) else {
            return;
        };
        let number = numbers[numbers.len() - 1];
        match self.enter(&name, numbers, load) {
            Err(error) => self.omissions.fail(&name, &error),
            Ok(content) if is_ornament(&content) => {}
            Ok(mut content) => {
                self.omissions
                    .pass_on(&name, std::mem::take(&mut content.notes));
                if !(content.text.is_empty()
                    && content.picture_pages.is_empty()
                    && content.members.is_empty())
                {
                    self.members.push(Member {
                        name,
                        number,
                        content,
                    });
                }
            }
        }
    }

    /// Offers an archive's entry, which is opened only if its name is promising.
    pub(crate) fn offer_entry(
        &mut self,
        name: &str,
        load: impl FnOnce(&Budget) -> Result<Vec<u8>>,
    ) {
        if is_readable(name) {
            return self.offer(name, load);
        }
        let note = "Not opened, as it is not named as a document or a picture.";
        self.omissions
            .add(&label(name).unwrap_or_default(), note.into());
    }

    /// Offers a member that is in memory already.
    pub(crate) fn offer_bytes(&mut self, name: &str, bytes: &[u8]) {
        self.offer(name, |budget| budget.unpack(bytes, bytes.len() as u64));
    }

    /// The text of a part that is a file of another format, and yet a stretch of this document.
    pub(crate) fn inlay(
        &mut self,
        name: &str,
        load: impl FnOnce(&Budget) -> Result<Vec<u8>>,
    ) -> String {
        let known = self.members.len();
        self.offer(name, load);
        let Some(part) = self.members.get_mut(known) else {
            return String::new();
        };
        let text = std::mem::take(&mut part.content.text);
        // It stays a member only for the sake of its pictures.
        self.members
            .pop_if(|it| it.content.picture_pages.is_empty() && it.content.members.is_empty());
        text
    }

    /// Numbers a member, and gives its tidy name and its numbers if it is to be opened.
    fn admit(&mut self, name: &str) -> Option<(String, Vec<u32>)> {
        let (shared, name) = (self.shared, label(name).unwrap_or_else(|| "unnamed".into()));
        let numbers = [&self.numbers[..], &[self.offered]].concat();
        self.offered += 1;
        if let Some((spot, _)) = &shared.order.picture {
            return spot
                .members
                .starts_with(&numbers)
                .then_some((name, numbers));
        }
        let refusal = if let Some((_, error)) =
            (shared.order.failed.iter()).find(|(it, _)| numbers.starts_with(it))
        {
            format!("Not read, as {error}.")
        } else if numbers.len() > MAX_DEPTH {
            format!("Not read, as it lies more than {MAX_DEPTH} files deep.")
        } else if shared.members_left.get() == 0 {
            format!("Not read, as the limit is {MAX_MEMBERS} files inside one.")
        } else if self.is_over() {
            "Not read, as time ran out.".to_owned()
        } else {
            shared.members_left.update(|left| left - 1);
            return Some((name, numbers));
        };
        self.omissions.add(&name, refusal);
        None
    }

    fn enter(
        &self,
        name: &str,
        numbers: Vec<u32>,
        load: impl FnOnce(&Budget) -> Result<Vec<u8>>,
    ) -> Result<Content> {
        (self.shared.progress)(&numbers);
        let outcome = self.budget.share(|budget| {
            let read = || {
                let bytes = load(&budget)?;
                Job::new(self.shared, numbers, budget).open(&bytes, name)
            };
            panic::catch_unwind(AssertUnwindSafe(read)).unwrap_or(Err(ReadError::Crashed))
        });
        (self.shared.progress)(&self.numbers);
        outcome
    }
}

/// Whether an entry of this name is worth unpacking. Source code and programs are not.
pub(crate) fn is_readable(name: &str) -> bool {
    let is_font = lists("otf ttf", &ending(name));
    match role(Path::new(name)) {
        Role::Paper | Role::Picture | Role::Archive => !is_font,
        // `index.php` is more often code than a download that kept its script's name.
        Role::Unnamed => ending(name).is_empty(),
        _ => lists("xml", &ending(name)),
    }
}

fn is_ornament(content: &Content) -> bool {
    let is_small = |(width, height): (u32, u32)| {
        width.min(height) < ORNAMENT_SIDE || u64::from(width) * u64::from(height) < ORNAMENT_PIXELS
    };
    content.format == Format::Picture && content.metadata.size.is_some_and(is_small)
}
