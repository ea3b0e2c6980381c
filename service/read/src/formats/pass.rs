//! Wallet passes: boarding passes, tickets, coupons and cards.

use std::collections::HashMap;

use serde_json::Value;

use super::package::Package;
use crate::Content;
use crate::error::{Result, damaged};
use crate::job::Job;
use crate::text::{Lines, leading_date};

const STYLES: [&str; 5] = [
    "boardingPass",
    "eventTicket",
    "coupon",
    "storeCard",
    "generic",
];
const FIELD_GROUPS: [&str; 5] = [
    "headerFields",
    "primaryFields",
    "secondaryFields",
    "auxiliaryFields",
    "backFields",
];

pub(crate) fn read(bytes: &[u8], job: &mut Job) -> Result<Content> {
    let mut package = Package::open(bytes, &job.budget)?;
    // Wallet accepts trailing commas and comments, so issuers write them.
    let pass: Value = json5::from_str(&package.required_part("pass.json")?).map_err(damaged)?;
    let translations = translations(&mut package)?;
    let spell = |value: &Value| match value {
        Value::String(text) => translations.get(text).unwrap_or(text).clone(),
        Value::Number(number) => number.to_string(),
        _ => String::new(),
    };
    let style = STYLES.into_iter().find(|style| pass[style].is_object());
    let groups = FIELD_GROUPS.map(|group| pass[style.unwrap_or_default()][group].as_array());
    let fields = || groups.iter().flatten().copied().flatten();

    let mut content = Content::default();
    let metadata = &mut content.metadata;
    metadata.pass_style = style.map(String::from);
    metadata.title = Some(spell(&pass["description"]));
    metadata.sender = Some(spell(&pass["organizationName"]));
    let dates = [
        &pass["relevantDate"],
        &pass["relevantDates"][0]["date"],
        &pass["relevantDates"][0]["startDate"],
    ];
    metadata.date = dates
        .into_iter()
        .find_map(|date| leading_date(date.as_str()?));

    let mut lines = Lines::default();
    for key in ["organizationName", "description", "logoText"] {
        lines.push_field("", &spell(&pass[key]));
    }
    lines.push_field(
        "Date",
        &metadata
            .date
            .map(|date| date.to_string())
            .unwrap_or_default(),
    );
    for field in fields() {
        let value = format!(
            "{} {}",
            spell(&field["value"]),
            spell(&field["currencyCode"])
        );
        lines.push_field(&spell(&field["label"]), &value);
    }
    content.text = lines.finish();
    Ok(content)
}

/// A localised pass holds keys in place of words. English is preferred, then any language.
fn translations(package: &mut Package) -> Result<HashMap<String, String>> {
    let tables = package
        .names()
        .into_iter()
        .filter(|name| name.ends_with(".lproj/pass.strings"));
    let Some(name) = tables.min_by_key(|name| !name.starts_with("en")) else {
        return Ok(HashMap::new());
    };
    // Each line is `"key" = "value";`, and the strings are escaped like JSON's.
    let entry = |line: &str| {
        let mut strings = serde_json::Deserializer::from_str(line).into_iter::<String>();
        let key = strings.next()?.ok()?;
        let value = line[strings.byte_offset()..]
            .trim()
            .strip_prefix('=')?
            .strip_suffix(';')?;
        Some((key, serde_json::from_str(value).ok()?))
    };
    Ok(package
        .required_part(&name)?
        .lines()
        .filter_map(entry)
        .collect())
}
