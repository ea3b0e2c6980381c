//! MIME messages: eml, Apple Mail's emlx, and pages that a browser saved as MHTML.

use std::borrow::Cow;

use jiff::{Timestamp, civil::Date};
use mail_parser::decoders::{base64::base64_decode, quoted_printable::quoted_printable_decode};
use mail_parser::{Address, Encoding, Message, MessageParser, MessagePart, MimeHeaders, PartType};

use super::{Mail, Party};
use crate::encoding::{decode, decode_markup};
use crate::error::Result;
use crate::formats::html;
use crate::job::Job;
use crate::probe::{Probe, lists};
use crate::{Content, ReadError};

/// A memo may open with "From:" too, so a header that only programs write is needed.
pub(crate) fn is_mail(probe: &Probe) -> bool {
    let names = header_names(probe.text());
    let has_any = |wanted: &str| names.iter().any(|name| lists(wanted, name));
    has_any("from subject")
        && (lists("eml emlx", &probe.ending)
            || has_any("message-id mime-version received return-path"))
}

/// A saved page has a mail's headers, but was sent to nobody.
pub(crate) fn is_saved_page(probe: &Probe) -> bool {
    let names = header_names(probe.text());
    let has_any = |wanted: &str| names.iter().any(|name| lists(wanted, name));
    has_any("mime-version content-type")
        && !has_any("to received")
        && (lists("mht mhtml", &probe.ending)
            || has_any("snapshot-content-location")
            || !has_any("from subject") && probe.text().contains("multipart/related")
            || probe
                .text()
                .lines()
                .take(1)
                .any(|from| from.contains("saved by")))
}

fn header_names(text: &str) -> Vec<&str> {
    let is_name = |name: &&str| name.bytes().all(|byte| byte.is_ascii_graphic());
    // A mailbox's separator, or an emlx file's length, comes before the headers.
    let has_preface = text.starts_with("from ") || length_line(text.as_bytes()).is_some();
    text.lines()
        .skip(usize::from(has_preface))
        .take_while(|line| !line.is_empty())
        .filter(|line| !line.starts_with([' ', '\t']))
        .map_while(|line| line.split_once(':').map(|(name, _)| name).filter(is_name))
        .collect()
}

/// The number that is all of the first line, and what follows that line.
fn length_line(bytes: &[u8]) -> Option<(usize, &[u8])> {
    let end = bytes.iter().take(32).position(|byte| *byte == b'\n')?;
    let length = str::from_utf8(&bytes[..end]).ok()?.trim().parse().ok()?;
    Some((length, &bytes[end + 1..]))
}

pub(crate) fn read_mail(bytes: &[u8], job: &mut Job) -> Result<Content> {
    let source = source(bytes);
    let message = parse(&source)?;
    let mut mail = Mail {
        from: parties(message.from()),
        to: parties(message.to()),
        subject: message.subject().map(String::from),
        date: date(&message),
        // Of two alternatives, HTML is the one that people see: the plain one is often a stub.
        bodies: (message.html_bodies())
            .filter_map(|part| Some(body(&message, part)?.text))
            .collect(),
        attachments: Vec::new(),
    };
    for (number, part) in message
        .attachments
        .iter()
        .filter_map(|id| Some((id, message.part(*id)?)))
    {
        if message.html_body.contains(number) && part.is_text() {
            continue;
        }
        let forwarded = part
            .message()
            .map(|it| format!("{}.eml", it.subject().unwrap_or("message")));
        let name = part.attachment_name().map(String::from).or(forwarded);
        job.offer_bytes(
            name.as_deref().unwrap_or_default(),
            &attachment(&message, part),
        );
        mail.attachments.extend(name);
    }
    let mut content = mail.into_content();
    // Servers stamp their mail in UTC, which tells nothing of where the reader is.
    let in_utc = message
        .date()
        .filter(|sent| sent.tz_hour == 0 && sent.tz_minute == 0);
    content.metadata.moment =
        in_utc.and_then(|sent| Timestamp::from_second(sent.to_timestamp()).ok());
    Ok(content)
}

/// Its headers are the browser's, and tell when it was saved, so only the page and its frames count.
pub(crate) fn read_saved_page(bytes: &[u8], _: &mut Job) -> Result<Content> {
    let source = source(bytes);
    let message = parse(&source)?;
    let pages = message.parts.iter().filter(|part| part.is_text_html());
    let mut pages = pages
        .chain(
            message
                .parts
                .iter()
                .filter(|part| part.is_content_type("text", "plain")),
        )
        .filter_map(|part| body(&message, part));
    let mut content = pages.next().ok_or(ReadError::Damaged)?;
    for frame in pages.filter(|frame| !frame.text.is_empty()) {
        content.text = content.text + "\n" + &frame.text;
    }
    Ok(content)
}

/// The day in a block of headers.
pub(super) fn date_in(headers: &str) -> Option<Date> {
    date(&MessageParser::default().parse_headers(headers)?)
}

fn date(message: &Message) -> Option<Date> {
    let sent = message.date()?;
    Date::new(sent.year as i16, sent.month as i8, sent.day as i8).ok()
}

/// The message alone, without a byte-order mark or what Apple Mail puts around it.
fn source(bytes: &[u8]) -> Cow<'_, [u8]> {
    match length_line(bytes) {
        Some((length, rest)) => rest[..length.min(rest.len())].into(),
        None if encoding_rs::Encoding::for_bom(bytes).is_some() => {
            decode(bytes, None).into_owned().into_bytes().into()
        }
        None => bytes.into(),
    }
}

fn parse(source: &[u8]) -> Result<Message<'_>> {
    MessageParser::default()
        .parse(source.trim_ascii_start())
        .ok_or(ReadError::Damaged)
}

fn parties(header: Option<&Address>) -> Vec<Party> {
    let addresses = header.into_iter().flat_map(Address::iter);
    let party = |one: &mail_parser::Addr| Party {
        name: one.name().map(String::from),
        address: one.address().map(String::from),
    };
    addresses.map(party).collect()
}

fn body(message: &Message, part: &MessagePart) -> Option<Content> {
    let bytes = part.is_text().then(|| attachment(message, part))?;
    Some(match part.body {
        PartType::Html(_) => html::parse(&decode_markup(&bytes)),
        _ => crate::formats::only_text(decode(&bytes, None).trim().to_owned()),
    })
}

/// A part as a file would hold it.
fn attachment<'a>(message: &'a Message, part: &'a MessagePart) -> Cow<'a, [u8]> {
    let has_charset = part
        .content_type()
        .is_some_and(|it| it.has_attribute("charset"));
    let raw = message
        .raw_message()
        .get(part.offset_body as usize..part.offset_end as usize);
    let raw = raw.unwrap_or_default();
    match (&part.body, part.encoding) {
        (PartType::Binary(bytes) | PartType::InlineBinary(bytes), _) => bytes.as_ref().into(),
        // The mark overrules whatever charset the text itself still names.
        (PartType::Text(text) | PartType::Html(text), _) if has_charset => {
            format!("\u{feff}{text}").into_bytes().into()
        }
        // The parser took these for UTF-8.
        (_, Encoding::None) => raw.into(),
        (_, Encoding::Base64) => base64_decode(raw).map_or(part.contents().into(), Cow::Owned),
        (_, Encoding::QuotedPrintable) => {
            quoted_printable_decode(raw).map_or(part.contents().into(), Cow::Owned)
        }
    }
}
