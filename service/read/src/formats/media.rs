//! Film and sound: their date and their tags. Only the two ends of the file are at hand.

use std::io::{self, Read, Seek, SeekFrom};

use jiff::Timestamp;
use jiff::tz::Offset;
use lofty::config::ParseOptions;
use lofty::prelude::{ItemKey, TaggedFileExt};
use nom_exif::{MediaParser, MediaSource, TrackInfoTag};

use super::pictures::camera;
use crate::Content;
use crate::error::Result;
use crate::job::Job;
use crate::protocol::Gap;
use crate::text::{Lines, leading_date};

/// Cameras without a clock and converters write 1904 or 1970.
const EARLIEST_YEAR: i16 = 1990;

const TAGS: [(&str, ItemKey); 7] = [
    ("Title", ItemKey::TrackTitle),
    ("Artist", ItemKey::TrackArtist),
    ("Album", ItemKey::AlbumTitle),
    ("Genre", ItemKey::Genre),
    ("Recorded", ItemKey::RecordingDate),
    ("Description", ItemKey::Description),
    ("Comment", ItemKey::Comment),
];

/// Missing or damaged tags are no fault of a file that may still play.
pub(crate) fn read(bytes: &[u8], job: &mut Job) -> Result<Content> {
    let source = Ends {
        bytes,
        gap: job.gap(),
        position: 0,
    };
    let mut content = Content::default();
    read_track(source, &mut content);
    read_tags(source, &mut content);
    Ok(content)
}

fn read_track(source: Ends, content: &mut Content) -> Option<()> {
    let track = MediaParser::new()
        .parse_track(MediaSource::seekable(source).ok()?)
        .ok()?;
    let text = |tag| Some(track.get(tag)?.as_str()?.to_owned());
    let metadata = &mut content.metadata;
    metadata.camera = camera(text(TrackInfoTag::Make), text(TrackInfoTag::Model));
    metadata.software = text(TrackInfoTag::Software);
    let made = track
        .get(TrackInfoTag::CreateDate)?
        .as_datetime()?
        .aware()?;
    let moment = Timestamp::from_second(made.timestamp()).ok()?;
    let offset = Offset::from_seconds(made.offset().local_minus_utc()).ok()?;
    let date =
        Some(offset.to_datetime(moment).date()).filter(|date| date.year() >= EARLIEST_YEAR)?;
    if offset.is_zero() {
        metadata.moment = Some(moment);
    } else {
        metadata.date = Some(date);
    }
    Some(())
}

fn read_tags(source: Ends, content: &mut Content) -> Option<()> {
    let options = ParseOptions::new()
        .read_properties(false)
        .read_cover_art(false);
    let probe = lofty::probe::Probe::new(source).options(options);
    let file = probe.guess_file_type().ok()?.read().ok()?;
    let tags = file.primary_tag().into_iter().chain(file.tags());
    let value = |key| tags.clone().find_map(|tag| tag.get_string(key));
    let mut lines = Lines::default();
    for (name, key) in TAGS {
        lines.push_field(name, value(key).unwrap_or_default());
    }
    content.text = lines.finish();
    let metadata = &mut content.metadata;
    metadata.title = value(ItemKey::TrackTitle).map(String::from);
    metadata.date = metadata
        .date
        .or(value(ItemKey::RecordingDate).and_then(leading_date));
    Some(())
}

/// The whole file, with zeros in place of its middle.
#[derive(Clone, Copy)]
struct Ends<'a> {
    bytes: &'a [u8],
    gap: Gap,
    position: u64,
}

impl Read for Ends<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Gap { start, length } = self.gap;
        let stretch = |from: u64, to: u64| {
            self.bytes
                .get(from as usize..to as usize)
                .unwrap_or_default()
        };
        let count = match self.position {
            at if at < start => stretch(at, start).read(buffer),
            at if at < start + length => io::repeat(0).take(start + length - at).read(buffer),
            at => stretch(at - length, self.bytes.len() as u64).read(buffer),
        }?;
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for Ends<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::Current(step) => self.position.checked_add_signed(step),
            SeekFrom::End(step) => {
                (self.bytes.len() as u64 + self.gap.length).checked_add_signed(step)
            }
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
