//! `dz receipts`.

use std::fs;

use jiff::{ToSpan, ZonedDateTime};
use serde_json::{Value, json};

use crate::sandbox::{Sandbox, receipt};

#[test]
fn every_paper_is_listed_once_with_its_doubts_and_no_formula() {
    let sandbox = Sandbox::new();
    sandbox.write("Old/a.txt", receipt(0));
    sandbox.write("copy.txt", receipt(0));
    sandbox.write(
        "=1+1.txt",
        "Fern Cafe\nReceipt\nTotal  €3.00\nCash  €5.00\nChange  €2.00",
    );
    sandbox.write("b.txt", "Copperline Ltd\nInvoice no. CP-1187\nDate: 2026-01-05\nTotal  €378.00\nPayment due 2026-02-04");
    sandbox.write(
        "c.txt",
        "Copperline Ltd\nReceipt no. 77\n2026-01-20\nFor CP-1187\nTotal  €378.00\nPaid in full",
    );
    sandbox.write(
        "d.txt",
        "Copperline Ltd\nCredit note no. CN-12\nDate: 2026-03-01\nTotal  €40.00",
    );
    let expected = "date,vendor,kind,total,currency,document_number,file,status,tax,due_date,paid,counted\n\
        2026-01-05,Copperline Ltd,invoice,378.00,EUR,CP-1187,b.txt,check: same payment as the receipt c.txt,,2026-02-04,yes,\n\
        2026-01-20,Copperline Ltd,receipt,378.00,EUR,77,c.txt,ok,,,yes,378.00\n\
        2026-03-01,Copperline Ltd,invoice,-40.00,EUR,CN-12,d.txt,ok,,,,-40.00\n\
        2026-10-11,Juniper Market,receipt,4.20,EUR,1000,Old/a.txt,ok,,,yes,4.20\n\
        ,Fern Cafe,receipt,3.00,EUR,,'=1+1.txt,check: date,,,yes,3.00\n";
    let files = [0; 2].map(|_| {
        sandbox.json(&["receipts"])["file"]
            .as_str()
            .unwrap()
            .to_owned()
    });
    assert!(files[0].starts_with("Finance/receipts-") && files[0] != files[1]);
    for file in &files {
        assert_eq!(
            fs::read_to_string(sandbox.inbox().join(file)).unwrap(),
            expected
        );
    }

    assert_eq!(
        sandbox
            .dz(&[
                "receipts", "--after", "2026-02", "--before", "2026-03", "--out", "-"
            ])
            .stdout
            .lines()
            .count(),
        2
    );
    sandbox
        .dz(&["receipts", "--out", "b.txt"])
        .assert(2, "never overwrites");
}

fn invoice(vendor: &str, number: &str, date: &str, rest: &str) -> String {
    format!("{vendor}\nInvoice no. {number}\nInvoice date: {date}\nTotal  €75.00\n{rest}")
}

fn payment(vendor: &str, date: &str, rest: &str) -> String {
    format!(
        "{vendor}\nReceipt\nDate paid: {date}\nAmount paid  €75.00\nThank you for your payment\n{rest}"
    )
}

/// The value of `key` in each row, by the row's file.
fn column(sandbox: &Sandbox, key: &str) -> Value {
    let books = sandbox.json(&["receipts", "--out", "-"]);
    let rows = books["rows"].as_array().unwrap().iter();
    rows.map(|row| (row["file"].as_str().unwrap(), row[key].clone()))
        .collect()
}

#[test]
fn two_papers_are_one_purchase_only_on_real_evidence() {
    let bill = invoice(
        "Cloudberry Ltd",
        "CB-0041",
        "2025-01-02",
        "Please pay by transfer",
    );
    let till = |rest: &str| {
        format!("Fern Cafe\nReceipt\n2025-05-06{rest}\nTotal  €3.00\nCash  €5.00\nChange  €2.00")
    };
    for (first, second, tie) in [
        (
            bill.clone(),
            payment("Cloudberry Ltd", "2025-02-20", "For CB-0041"),
            "paired",
        ),
        (
            bill.clone(),
            payment("Cloudberry Ltd", "2025-01-04", ""),
            "paired",
        ),
        (
            bill.clone(),
            payment("Cloudberry Ltd", "2025-02-02", ""),
            "maybePaired",
        ),
        (
            bill.clone(),
            payment("Cloudberry Ltd", "2025-01-20", "For CB-0057"),
            "none",
        ),
        (
            bill.clone(),
            payment("Cloudberry Ltd", "2025-01-04", "").replace('€', "£"),
            "none",
        ),
        (
            invoice("Acme Ltd", "2026", "2026-01-02", "Please pay by transfer"),
            payment("Fern Cafe", "2026-01-03", "Summer 2026 menu"),
            "none",
        ),
        (bill.clone() + "\nDownloaded again", bill.clone(), "copy"),
        (bill.replace("0041", "0042"), bill, "none"),
        (till(" 09:15") + " ", till(" 09:15"), "copy"),
        (till(" 16:40"), till(" 09:15"), "none"),
        (till("\nTable two"), till(""), "maybeCopy"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("first.txt", &first);
        sandbox.write("2.txt", &second);
        assert_eq!(
            column(&sandbox, "tie"),
            json!({"first.txt": tie, "2.txt": "none"}),
            "{first}\n\n{second}"
        );
    }
}

#[test]
fn own_kinds_and_bookings_with_a_price_count_and_each_purchase_in_one_year() {
    let sandbox = Sandbox::new();
    sandbox.write(
        ".dropzonerules.json",
        r#"{"hosting": {"contains": "Cloudberry"}}"#,
    );
    sandbox.write(
        "bill.txt",
        invoice(
            "Cloudberry Ltd",
            "CB-0041",
            "2024-12-28",
            "Please pay by transfer",
        ),
    );
    sandbox.write(
        "paid.txt",
        payment("Cloudberry Ltd", "2025-01-03", "For CB-0041"),
    );
    sandbox.write("train.txt", "Lowland Rail\nE-ticket\nBooking reference: QX7P2M\nDeparture: 2025-03-04 09:10\nPassenger: Adult, coach 4, seat 12\nTotal price  €31.50\nincl. VAT  €2.60");
    assert_eq!(
        column(&sandbox, "counted"),
        json!({"bill.txt": null, "paid.txt": "75.00", "train.txt": "31.50"})
    );
    assert_eq!(
        sandbox.json(&["receipts", "--year", "2024", "--by", "month"])["sums"],
        json!([])
    );
    sandbox
        .dz(&["receipts", "--by", "vendor", "--vendor", "lowland"])
        .assert(0, "");

    sandbox
        .dz(&["correct", "paid.txt", "--unpair"])
        .assert(0, "unpaired");
    sandbox
        .dz(&["correct", "train.txt", "--leave-out"])
        .assert(0, "left out");
    assert_eq!(
        column(&sandbox, "counted"),
        json!({"bill.txt": "75.00", "paid.txt": "75.00", "train.txt": null})
    );
    sandbox
        .dz(&["correct", "bill.txt", "--pair", "paid.txt"])
        .assert(0, "paired");
    assert_eq!(column(&sandbox, "paid")["bill.txt"], true);
}

#[test]
fn a_fix_renames_where_the_name_used_it_and_outlives_the_index() {
    let sandbox = Sandbox::new();
    sandbox.write("a.txt", receipt(0));
    sandbox.dz(&["tidy", "--yes"]).assert(0, "");
    assert_eq!(
        sandbox.json(&["correct", "a.txt", "--total", "1.204,50"])["moved"],
        0
    );
    sandbox
        .dz(&["correct", "a.txt", "--date", "30.9.2026"])
        .assert(0, "date 2026-09-30");
    let renamed = "Finance/Receipts/2026-09/2026-09-30-juniper-market-receipt.txt";
    fs::remove_dir_all(sandbox.path("home/index")).unwrap();
    assert_eq!(column(&sandbox, "counted"), json!({renamed: "1204.50"}));
    assert!(
        sandbox
            .dz(&["explain", renamed])
            .stdout
            .contains("you said so")
    );
    assert_eq!(sandbox.find(&["receipts over 1000"]), [renamed]);

    sandbox.dz(&["undo", "--yes"]).assert(0, "is withdrawn");
    sandbox.dz(&["corrections", "--remove", "1"]).assert(0, "");
    assert_eq!(
        column(&sandbox, "counted"),
        json!({crate::sandbox::FILED_RECEIPT: "4.20"})
    );

    for (flag, value, reason) in [
        ("--date", "2026-02-30", "no day of the calendar"),
        ("--date", "03/04/2026", "may be 2026-04-03 or 2026-03-04"),
        ("--due", "1066-10-14", "not between"),
        ("--total", "1.2.3", "not a number"),
        ("--tax", "99", "more than the total"),
        ("--currency", "EURO", "not a currency"),
    ] {
        sandbox
            .dz(&["correct", "a.txt", flag, value])
            .assert(2, reason);
    }
    assert_eq!(sandbox.json(&["corrections"])["corrections"], json!([]));
}

#[test]
fn a_vendors_name_holds_for_that_senders_other_papers_and_for_a_saved_plan() {
    let sandbox = Sandbox::new();
    sandbox.write("a.txt", receipt(0));
    sandbox.write("b.txt", receipt(1).replace("10-11", "10-12"));
    sandbox.write("c.txt", payment("Fern Cafe", "2026-01-03", ""));
    sandbox.dz(&["preview"]).assert(0, "");
    column(&sandbox, "vendor");
    sandbox
        .dz(&["correct", "a.txt", "--vendor", "Corner Shop"])
        .assert(0, "other papers");
    sandbox.write("later.txt", receipt(2).replace("10-11", "10-13"));
    assert_eq!(
        column(&sandbox, "vendor"),
        json!({"a.txt": "Corner Shop", "b.txt": "Corner Shop", "c.txt": "Fern Cafe", "later.txt": "Corner Shop"})
    );
    sandbox.dz(&["run", "--yes"]).assert(0, "");
    assert!(sandbox.has("Finance/Receipts/2026-10/2026-10-12-corner-shop-receipt.txt"));
}

#[test]
fn only_an_unpaid_bill_has_a_follow_up() {
    let (sandbox, today) = (Sandbox::new(), ZonedDateTime::now().date());
    let bill = |vendor: &str, rest: &str| {
        let number = format!("{}-4471", &vendor[..2].to_uppercase());
        sandbox.write(
            format!("{}.txt", &number[..2]),
            invoice(vendor, &number, &today.to_string(), rest),
        )
    };
    let later = today.checked_add(9.days()).unwrap();
    bill("Alder Ltd", "Payment is due within 30 days.");
    bill("Birch Ltd", &format!("Due date: {today}"));
    bill(
        "Cedar Ltd",
        &format!("Due date: {later}\nPAID\nBalance due  €0.00"),
    );
    bill("Dogwood Ltd", &format!("Due date: {later}"));
    bill("Elder Ltd", &format!("Due date: {later}"));
    sandbox.write(
        "paid.txt",
        payment("Dogwood Ltd", &today.to_string(), "For DO-4471"),
    );
    let unpaid = || {
        sandbox
            .dz(&["receipts", "--unpaid", "--json"])
            .strings("rows", "vendor")
    };
    assert_eq!(unpaid(), ["Birch Ltd", "Elder Ltd", "Alder Ltd"]);

    let before = sandbox.tree();
    assert_eq!(
        sandbox.json(&["tidy", "--yes"])["followUps"]
            .as_array()
            .unwrap()
            .len(),
        3
    );
    let follow_ups =
        || fs::read_dir(sandbox.inbox().join("Calendar/Follow-ups")).map_or(0, Iterator::count);
    sandbox
        .dz(&["correct", "BI.txt", "--paid"])
        .assert(0, "is taken back");
    assert_eq!(follow_ups(), 2);
    let late = sandbox.write(
        "late.txt",
        payment("Elder Ltd", &today.to_string(), "For EL-4471"),
    );
    sandbox.dz(&["tidy", "--yes"]).assert(0, "is taken back");
    assert_eq!((follow_ups(), unpaid()), (1, vec!["Alder Ltd".into()]));
    for _ in 0..2 {
        sandbox.dz(&["undo", "--yes"]).assert(0, "");
    }
    fs::remove_file(late).unwrap();
    assert_eq!(sandbox.tree(), before);
}

#[test]
fn a_bundle_replaces_nothing_and_is_never_left_cut_off() {
    let sandbox = Sandbox::new();
    sandbox.write("a.txt", receipt(0) + &"\nSee you soon".repeat(200_000));
    sandbox
        .dz(&["receipts", "--bundle", "a.txt"])
        .assert(2, "never overwrites");
    sandbox.dz(&["index"]).assert(0, "");
    let (dz, before) = (sandbox.command(&[]), sandbox.tree());
    // The limit on a file's size stands in for a full disk.
    let mut limited = std::process::Command::new("sh");
    limited
        .args([
            "-c",
            "trap '' XFSZ; ulimit -f 1024; exec \"$0\" receipts --bundle all.zip",
        ])
        .arg(dz.get_program());
    limited
        .envs(dz.get_envs().map(|(name, value)| (name, value.unwrap())))
        .current_dir(sandbox.inbox());
    crate::sandbox::Run::from(limited.output().unwrap()).assert(2, "cannot write all.zip");
    assert_eq!(sandbox.tree(), before);
}
