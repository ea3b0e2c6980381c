//! ISO 20022's statements, reports and notifications: camt.052, 053 and 054, in any version.

use super::Statement;
use crate::Content;
use crate::encoding::decode_markup;
use crate::error::Result;
use crate::job::Job;
use crate::probe::Probe;
use crate::text::leading_date;
use crate::xml::{self, Step, attribute};

pub(crate) fn is_it(probe: &Probe) -> bool {
    let (_, attributes) = probe.root();
    attributes.contains("xmlns")
        && ["camt.052", "camt.053", "camt.054"]
            .iter()
            .any(|it| attributes.contains(it))
}

pub(crate) fn read(bytes: &[u8], _: &mut Job) -> Result<Content> {
    let text = decode_markup(bytes);
    let mut statement = Statement::default();
    let (mut is_closing, mut closed, mut drawn_up) = (false, None, None);
    xml::leaves(&text, |path, value| {
        // Below the document, its message, and one statement.
        match path.get(3..).unwrap_or_default() {
            ["CreDtTm"] => drawn_up = leading_date(value),
            ["FrToDt", "ToDtTm"] => statement.end = statement.end.max(leading_date(value)),
            ["Acct", "Id", "IBAN"] | ["Acct", "Id", "Othr", "Id"] | ["Acct", "Ownr", "Nm"] => {
                statement.accounts.push(value.into());
            }
            ["Acct", "Svcr", "FinInstnId", "Nm"] => statement.bank = Some(value.into()),
            ["Bal", "Tp", "CdOrPrtry", "Cd"] => is_closing = value == "CLBD",
            ["Bal", "Amt"] if is_closing => statement.balance = Some(value.into()),
            ["Bal", "CdtDbtInd"] if is_closing && value == "DBIT" => {
                statement
                    .balance
                    .iter_mut()
                    .for_each(|balance| balance.insert(0, '-'));
            }
            ["Bal", "Dt", _] if is_closing => closed = closed.max(leading_date(value)),
            ["Ntry", "Amt"] => {
                statement.begin_transaction();
                statement.transaction().amount = value.into();
            }
            ["Ntry", "CdtDbtInd"] if value == "DBIT" => {
                statement.transaction().amount.insert(0, '-')
            }
            ["Ntry", "BookgDt", _] => statement.transaction().date = leading_date(value),
            [
                "Ntry",
                ..,
                "Nm" | "Ustrd" | "Ref" | "AddtlTxInf" | "AddtlNtryInf",
            ] => {
                statement.transaction().words.push(value.into());
            }
            _ => {}
        }
    })?;
    xml::walk(&text, |step| match step {
        Step::Open("Amt", tag) if statement.currency.is_none() => {
            statement.currency = attribute(tag, "Ccy")
        }
        _ => {}
    })?;
    statement.end = closed.or(statement.end).or(drawn_up);
    Ok(statement.into_content())
}
