//! iCalendar files: a few readable lines for each event or task.

use icalendar::parser::{Component, Property, read_components, unfold};
use jiff::civil::{DateTime, Time};
use jiff::{Timestamp, tz::TimeZone};

use crate::Content;
use crate::encoding::decode;
use crate::error::{Result, damaged};
use crate::job::Job;
use crate::text::{Lines, leading_date};

pub(crate) fn read(bytes: &[u8], _: &mut Job) -> Result<Content> {
    // Blank lines and badly folded ones are common, and the parser accepts neither.
    let is_property = |line: &&str| {
        let name = line.split([':', ';']).next().unwrap_or_default();
        line.contains(':')
            && !name.is_empty()
            && name
                .bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
    };
    let unfolded = unfold(decode(bytes, None).trim());
    let source: String = unfolded
        .lines()
        .filter(is_property)
        .flat_map(|line| [line.trim_end(), "\r\n"])
        .collect();
    let calendars = read_components(&source).map_err(damaged)?;
    let is_entry = |it: &&Component| !it.name.as_str().eq_ignore_ascii_case("VTIMEZONE");
    let entries = || {
        calendars
            .iter()
            .flat_map(|calendar| &calendar.components)
            .filter(is_entry)
    };

    let mut lines = Lines::default();
    for entry in entries() {
        lines.push_field("", value(entry, "SUMMARY").unwrap_or_default());
        for (label, name) in [("Start", "DTSTART"), ("End", "DTEND"), ("Due", "DUE")] {
            lines.push_field(
                label,
                &property(entry, name).and_then(moment).unwrap_or_default(),
            );
        }
        lines.push_field("Place", value(entry, "LOCATION").unwrap_or_default());
        lines.push_field("Organiser", organiser(entry).unwrap_or_default());
        lines.push_field("", value(entry, "DESCRIPTION").unwrap_or_default());
    }
    let mut content = super::only_text(lines.finish());
    if let Some(first) = entries().next() {
        let metadata = &mut content.metadata;
        metadata.title = value(first, "SUMMARY").map(String::from);
        metadata.sender = organiser(first).map(String::from);
        let start = value(first, "DTSTART").or(value(first, "DUE"));
        metadata.date = start.and_then(leading_date);
        if let Some(moment) = start.and_then(utc_moment) {
            let zone = calendars.iter().find_map(|calendar| {
                let defined = calendar
                    .components
                    .iter()
                    .find(|it| !is_entry(it))
                    .and_then(|zone| value(zone, "TZID"));
                TimeZone::get(value(calendar, "X-WR-TIMEZONE").or(defined)?)
                    .ok()
                    .filter(|zone| *zone != TimeZone::UTC)
            });
            match zone {
                Some(zone) => metadata.date = Some(zone.to_datetime(moment).date()),
                None => metadata.moment = Some(moment),
            }
        }
    }
    Ok(content)
}

/// A time in UTC. At midnight sharp it stands for a whole day, which no zone shifts.
fn utc_moment(value: &str) -> Option<Timestamp> {
    let time = DateTime::strptime("%Y%m%dT%H%M%SZ", value)
        .ok()
        .filter(|time| time.time() != Time::midnight())?;
    TimeZone::UTC.to_timestamp(time).ok()
}

fn property<'a>(entry: &'a Component, name: &str) -> Option<&'a Property<'a>> {
    entry
        .properties
        .iter()
        .find(|it| it.name.as_str().eq_ignore_ascii_case(name))
}

fn value<'a>(entry: &'a Component, name: &str) -> Option<&'a str> {
    Some(property(entry, name)?.val.as_str())
}

fn parameter<'a>(property: &'a Property, key: &str) -> Option<&'a str> {
    let found = property
        .params
        .iter()
        .find(|it| it.key.as_str().eq_ignore_ascii_case(key))?;
    Some(found.val.as_ref()?.as_str().trim_matches('"'))
}

fn organiser<'a>(entry: &'a Component) -> Option<&'a str> {
    let organiser = property(entry, "ORGANIZER")?;
    parameter(organiser, "CN").or_else(|| organiser.val.as_str().rsplit(':').next())
}

/// The date and time as written, with the zone's name.
fn moment(property: &Property) -> Option<String> {
    let value = property.val.as_str();
    let date = leading_date(value)?;
    let time = value.split_once('T').unwrap_or_default().1.replace(':', "");
    let Some((hour, minute)) = time.get(..2).zip(time.get(2..4)) else {
        return Some(date.to_string());
    };
    let zone = if time.ends_with('Z') {
        Some("UTC")
    } else {
        parameter(property, "TZID")
    };
    Some(format!(
        "{date} {hour}:{minute} {}",
        zone.unwrap_or_default()
    ))
}
