//! OFX and QFX. Version 1 leaves its elements unclosed and version 2 is XML, so only opening tags count.

use quick_xml::escape::unescape;

use super::Statement;
use crate::encoding::{decode, decode_markup};
use crate::error::Result;
use crate::job::Job;
use crate::probe::Probe;
use crate::text::leading_date;
use crate::{Content, ReadError};

pub(crate) fn is_it(probe: &Probe) -> bool {
    probe.text().starts_with("ofxheader") || probe.root().0 == "ofx"
}

pub(crate) fn read(bytes: &[u8], _: &mut Job) -> Result<Content> {
    let header =
        String::from_utf8_lossy(bytes.split(|byte| *byte == b'<').next().unwrap_or_default());
    let field = |name: &str| {
        header
            .split_whitespace()
            .find_map(|it| it.strip_prefix(name))
    };
    let text = match field("CHARSET:")
        .and_then(|it| codepage::to_encoding_no_replacement(it.parse().ok()?))
    {
        declared @ Some(_) if field("ENCODING:") == Some("USASCII") => decode(bytes, declared),
        _ => decode_markup(bytes),
    };
    let text = text.replace("<![CDATA[", "").replace("]]>", "");
    let (mut statement, mut section, mut balance_date) =
        (Statement::default(), String::new(), None);
    for (tag, value) in text
        .split('<')
        .filter_map(|element| element.split_once('>'))
    {
        let (tag, value) = (tag.to_ascii_uppercase(), value.trim());
        let value = unescape(value).unwrap_or(value.into()).into_owned();
        let in_transaction = section == "STMTTRN";
        match &*tag {
            "STMTTRN" | "INVTRAN" => {
                statement.begin_transaction();
                section = "STMTTRN".into();
            }
            "LEDGERBAL" | "AVAILBAL" | "SECLIST" | "/BANKTRANLIST" => section = tag,
            _ if value.is_empty() => {}
            "DTPOSTED" | "DTTRADE" => statement.transaction().date = leading_date(&value),
            "TRNAMT" | "TOTAL" => statement.transaction().amount = value,
            "NAME" | "MEMO" | "CHECKNUM" if in_transaction => {
                statement.transaction().words.push(value)
            }
            "SECNAME" => {
                statement.begin_transaction();
                statement.transaction().words.push(value);
            }
            "ORG" => statement.bank = Some(value),
            "ACCTID" if !in_transaction => statement.accounts.push(value),
            "CURDEF" => statement.currency = Some(value),
            "DTEND" => statement.end = statement.end.max(leading_date(&value)),
            "BALAMT" if section == "LEDGERBAL" => statement.balance = Some(value),
            "DTASOF" => balance_date = balance_date.or(leading_date(&value)),
            _ => {}
        }
    }
    if statement.transactions.is_empty() && statement.accounts.is_empty() {
        return Err(ReadError::Damaged);
    }
    statement.end = statement.end.or(balance_date);
    Ok(statement.into_content())
}
