//! Web pages and the bodies of mail. Only tokens are read, so nesting costs nothing.

use std::cell::RefCell;

use html5ever::tokenizer::states::RawKind;
use html5ever::tokenizer::{
    BufferQueue, Tag, TagKind, Token, TokenSink, TokenSinkResult, Tokenizer, TokenizerOpts,
};

use serde_json::Value;

use super::only_text;
use crate::Content;
use crate::encoding::decode_markup;
use crate::error::Result;
use crate::job::Job;
use crate::probe::{Probe, lists};
use crate::text::Lines;

pub(crate) fn is_page(probe: &Probe) -> bool {
    lists("html head body", probe.root().0) || probe.text().starts_with("<!doctype html")
}

/// Markdown and templates may open with these tags too.
pub(crate) fn is_fragment(probe: &Probe) -> bool {
    lists("div table p meta title style h1", probe.root().0)
}

pub(crate) fn read(bytes: &[u8], _: &mut Job) -> Result<Content> {
    Ok(parse(&decode_markup(bytes)))
}

pub(super) fn parse(html: &str) -> Content {
    let input = BufferQueue::default();
    input.push_back(html.into());
    let tokenizer = Tokenizer::new(Sink::default(), TokenizerOpts::default());
    // Only a sink that runs scripts makes the tokenizer stop early.
    let _ = tokenizer.feed(&input);
    tokenizer.end();
    let mut page = tokenizer.sink.0.take();
    page.lines.end_line();
    for data in &page.reservations {
        push_fields(&mut page.lines, "", data);
    }
    let mut content = only_text(page.lines.finish());
    content.metadata.title = page.title;
    content.metadata.heading = page.heading;
    content
}

/// Writes each plain value of `data` on a line, after its key as words: `departure time: …`.
fn push_fields(lines: &mut Lines, key: &str, data: &Value) {
    match data {
        Value::Object(fields) => fields
            .iter()
            .for_each(|(key, value)| push_fields(lines, key, value)),
        Value::Array(items) => items.iter().for_each(|item| push_fields(lines, key, item)),
        Value::String(text) if !key.starts_with('@') && !text.starts_with("http") => {
            let spaced = key.chars().flat_map(|c| {
                c.is_uppercase()
                    .then_some(' ')
                    .into_iter()
                    .chain(c.to_lowercase())
            });
            lines.push_field(&spaced.collect::<String>(), text);
        }
        _ => {}
    }
}

#[derive(Default)]
struct Sink(RefCell<Page>);

impl TokenSink for Sink {
    type Handle = ();

    fn process_token(&self, token: Token, _line: u64) -> TokenSinkResult<()> {
        let mut page = self.0.borrow_mut();
        match token {
            Token::CharacterTokens(text) => page.text(&text),
            Token::TagToken(tag) => {
                page.tag(&tag);
                if page.in_code {
                    return TokenSinkResult::RawData(RawKind::Rawtext);
                }
            }
            _ => {}
        }
        TokenSinkResult::Continue
    }
}

#[derive(Default)]
struct Page {
    lines: Lines,
    title: Option<String>,
    heading: Option<String>,
    /// Where the open title or heading began.
    mark: usize,
    in_code: bool,
    /// The text of the open script.
    code: String,
    /// Booking mail often holds its reference and times only as schema.org data.
    reservations: Vec<Value>,
    in_preformatted: bool,
    is_raised: bool,
}

impl Page {
    fn text(&mut self, text: &str) {
        if self.in_code {
            return self.code.push_str(text);
        } else if self.is_raised {
            return self.lines.push_raised(text);
        }
        for line in text.split_inclusive('\n') {
            self.lines.push(line);
            if self.in_preformatted && line.ends_with('\n') {
                self.lines.end_line();
            }
        }
    }

    fn tag(&mut self, tag: &Tag) {
        let opens = tag.kind == TagKind::StartTag;
        match &*tag.name {
            "script" | "style" | "noscript" | "template" => {
                self.in_code = opens && !tag.self_closing;
                let code = std::mem::take(&mut self.code);
                if code.contains("schema.org") && code.contains("Reservation") {
                    self.reservations
                        .extend(serde_json::from_str::<Value>(&code));
                }
            }
            "table" | "tr" => self.lines.break_row(),
            "sup" => self.is_raised = opens,
            "td" | "th" => self.lines.end_cell(),
            "dt" if opens => self.lines.break_row(),
            "dt" => self.lines.end_cell(),
            "pre" => {
                self.in_preformatted = opens;
                self.lines.end_line();
            }
            name @ ("title" | "h1" | "h2") => {
                let field = if name == "title" {
                    &mut self.title
                } else {
                    &mut self.heading
                };
                if opens {
                    self.mark = self.lines.mark();
                } else if field.is_none() {
                    *field = self.lines.since(self.mark);
                }
                self.lines.end_line();
            }
            "address" | "article" | "aside" | "blockquote" | "br" | "caption" | "dd" | "div"
            | "figcaption" | "footer" | "form" | "h3" | "h4" | "h5" | "h6" | "header" | "hr"
            | "li" | "main" | "nav" | "option" | "p" | "section" => self.lines.end_line(),
            "button" | "img" | "input" | "label" => self.lines.push(" "),
            _ => {}
        }
    }
}
