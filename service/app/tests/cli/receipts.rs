//! `dz receipts`.

use std::fs;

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
    let expected = "date,vendor,kind,total,currency,document_number,file,status\n\
        2026-01-05,Copperline Ltd,invoice,378.00,EUR,CP-1187,b.txt,check: same payment as the receipt c.txt\n\
        2026-01-20,Copperline Ltd,receipt,378.00,EUR,77,c.txt,ok\n\
        2026-03-01,Copperline Ltd,invoice,-40.00,EUR,CN-12,d.txt,ok\n\
        2026-10-11,Juniper Market,receipt,4.20,EUR,1000,Old/a.txt,ok\n\
        ,Fern Cafe,receipt,3.00,EUR,,'=1+1.txt,check: date\n";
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
