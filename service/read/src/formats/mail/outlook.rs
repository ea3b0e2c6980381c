//! Outlook's msg: a compound file with a stream for each property, as [MS-OXMSG] lays it out.

use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};

use cfb::CompoundFile;
use jiff::Timestamp;
use jiff::tz::Offset;

use super::{Mail, Party, mime};
use crate::budget::Budget;
use crate::encoding::{Charset, decode, decode_markup};
use crate::error::{Result, damaged};
use crate::formats::{html, rtf};
use crate::job::Job;
use crate::{Content, ReadError};

// Properties, by their numbers in [MS-OXPROPS].
const SUBJECT: u16 = 0x0037;
const SUBMIT_TIME: u16 = 0x0039;
const HEADERS: u16 = 0x007D;
const SENDER_NAME: u16 = 0x0C1A;
const SENDER_ADDRESSES: [u16; 2] = [0x5D01, 0x0C1F];
const DISPLAY_TO: u16 = 0x0E04;
const DELIVERY_TIME: u16 = 0x0E06;
const BODY: u16 = 0x1000;
const RTF_BODY: u16 = 0x1009;
const HTML_BODY: u16 = 0x1013;
const ATTACHMENT_NAMES: [u16; 3] = [0x3707, 0x3001, 0x3704];
const ATTACHMENT_DATA: u16 = 0x3701;
const INTERNET_CODE_PAGE: u16 = 0x3FDE;
const MESSAGE_CODE_PAGE: u16 = 0x3FFD;

// Their types.
const OBJECT: u16 = 0x000D;
const LEGACY_TEXT: u16 = 0x001E;
const UNICODE_TEXT: u16 = 0x001F;
const BINARY: u16 = 0x0102;

/// Windows counts time in tenths of a microsecond, from this many seconds before 1970.
const WINDOWS_EPOCH: i64 = 11_644_473_600;

pub(crate) fn read(bytes: &[u8], job: &mut Job) -> Result<Content> {
    let mut message = Message::open(bytes)?;
    let root = Path::new("/");
    // An Exchange server's own addresses are paths in its directory.
    let address = SENDER_ADDRESSES
        .into_iter()
        .filter_map(|id| message.text(root, id))
        .find(|it| it.contains('@'));
    let sent = [SUBMIT_TIME, DELIVERY_TIME]
        .into_iter()
        .find_map(|id| message.moment(id));
    let stated = message
        .text(root, HEADERS)
        .and_then(|headers| mime::date_in(&headers));
    let mut mail = Mail {
        from: vec![Party {
            name: message.text(root, SENDER_NAME),
            address,
        }],
        to: vec![Party {
            name: message.text(root, DISPLAY_TO),
            address: None,
        }],
        subject: message.text(root, SUBJECT),
        date: stated.or(sent.map(|sent| Offset::UTC.to_datetime(sent).date())),
        bodies: message.body().into_iter().collect(),
        attachments: Vec::new(),
    };
    for storage in message.attachments() {
        let mut name = ATTACHMENT_NAMES
            .into_iter()
            .find_map(|id| message.text(&storage, id))
            .unwrap_or_default();
        let inner = property(&storage, ATTACHMENT_DATA, OBJECT);
        if message.file.is_storage(&inner) {
            name = format!("{}.msg", name.trim_end_matches(".msg"));
            job.offer(&name, |budget| message.extract(&inner, budget));
        } else {
            job.offer(&name, |budget| {
                message.load(&property(&storage, ATTACHMENT_DATA, BINARY), budget)
            });
        }
        mail.attachments.push(name);
    }
    let mut content = mail.into_content();
    content.metadata.moment = sent.filter(|_| stated.is_none());
    Ok(content)
}

fn property(storage: &Path, id: u16, kind: u16) -> PathBuf {
    storage.join(format!("__substg1.0_{id:04X}{kind:04X}"))
}

struct Message<'a> {
    file: CompoundFile<Cursor<&'a [u8]>>,
    /// The properties of fixed length: each a type, a number, flags and eight bytes.
    fixed: Vec<u8>,
}

impl<'a> Message<'a> {
    fn open(bytes: &'a [u8]) -> Result<Self> {
        let file = CompoundFile::open(Cursor::new(bytes)).map_err(damaged)?;
        let mut message = Self {
            file,
            fixed: Vec::new(),
        };
        message.fixed = message
            .stream(Path::new("/__properties_version1.0"))
            .unwrap_or_default();
        Ok(message)
    }

    fn stream(&mut self, path: &Path) -> Option<Vec<u8>> {
        let mut bytes = Vec::new();
        self.file
            .open_stream(path)
            .ok()?
            .read_to_end(&mut bytes)
            .ok()?;
        Some(bytes).filter(|bytes| !bytes.is_empty())
    }

    fn number(&self, id: u16) -> Option<u64> {
        // The header before them is 32 bytes long, or 24 in a message that was attached.
        let (_, rows) = self.fixed.get(24..)?.as_rchunks::<16>();
        let row = rows.iter().find(|row| row[2..4] == id.to_le_bytes())?;
        Some(u64::from_le_bytes(*row.last_chunk()?))
    }

    fn moment(&self, id: u16) -> Option<Timestamp> {
        let second = (self.number(id)? / 10_000_000) as i64 - WINDOWS_EPOCH;
        Timestamp::from_second(second).ok().filter(|_| second > 0)
    }

    fn charset(&self, id: u16) -> Option<Charset> {
        codepage::to_encoding_no_replacement(self.number(id)? as u16)
    }

    fn text(&mut self, storage: &Path, id: u16) -> Option<String> {
        let legacy = self.charset(MESSAGE_CODE_PAGE);
        let forms = [
            (UNICODE_TEXT, Some(encoding_rs::UTF_16LE)),
            (LEGACY_TEXT, legacy),
        ];
        let text = forms.into_iter().find_map(|(kind, charset)| {
            Some(decode(&self.stream(&property(storage, id, kind))?, charset).replace('\0', ""))
        })?;
        Some(text.trim().to_owned()).filter(|text| !text.is_empty())
    }

    /// HTML keeps a table's rows best.
    fn body(&mut self) -> Option<String> {
        let (root, charset) = (Path::new("/"), self.charset(INTERNET_CODE_PAGE));
        let page = self
            .stream(&property(root, HTML_BODY, BINARY))
            .map(|bytes| match charset {
                None => decode_markup(&bytes).into_owned(),
                declared => decode(&bytes, declared).into_owned(),
            });
        let page = page.or_else(|| self.text(root, HTML_BODY));
        page.map(|page| html::parse(&page).text)
            .or_else(|| self.text(root, BODY))
            .or_else(|| {
                let source = compressed_rtf::decompress_rtf(
                    &self.stream(&property(root, RTF_BODY, BINARY))?,
                )
                .ok()?;
                // The crate gives each byte as a character.
                Some(rtf::text(
                    &source.chars().map(|byte| byte as u8).collect::<Vec<_>>(),
                ))
            })
    }

    fn attachments(&self) -> Vec<PathBuf> {
        let storages = self
            .file
            .read_root_storage()
            .filter(|it| it.name().starts_with("__attach_"));
        storages.map(|storage| storage.path().to_owned()).collect()
    }

    fn load(&mut self, path: &Path, budget: &Budget) -> Result<Vec<u8>> {
        // An attachment without data is a link to a file that is kept elsewhere.
        let stream = self
            .file
            .open_stream(path)
            .map_err(|_| ReadError::Unsupported)?;
        let size = stream.len();
        budget.unpack(stream, size)
    }

    /// An attached message is a storage; this makes it a file of its own.
    fn extract(&mut self, storage: &Path, budget: &Budget) -> Result<Vec<u8>> {
        let entries: Vec<_> = self
            .file
            .walk_storage(storage)
            .map_err(damaged)?
            .skip(1)
            .collect();
        entries
            .iter()
            .try_for_each(|entry| budget.spend(entry.len()))?;
        let mut copy = || -> io::Result<Vec<u8>> {
            let mut file = CompoundFile::create(Cursor::new(Vec::new()))?;
            for entry in &entries {
                let path = entry
                    .path()
                    .strip_prefix(storage)
                    .map_err(io::Error::other)?;
                if entry.is_storage() {
                    file.create_storage(path)?;
                } else {
                    io::copy(
                        &mut self.file.open_stream(entry.path())?,
                        &mut file.create_stream(path)?,
                    )?;
                }
            }
            file.flush()?;
            Ok(file.into_inner().into_inner())
        };
        copy().map_err(damaged)
    }
}
