//! `dz correct`.

use crate::sandbox::{FILED_RECEIPT, Sandbox, receipt};

fn bill(sender: &str, service: &str, month: usize) -> String {
    format!(
        "{sender}\nInvoice no. {}\nDate: 2026-{month:02}-03\n{service}\nTotal  €{}.40\nPayment due 2026-{month:02}-24",
        4100 + 37 * month,
        31 + 7 * month
    )
}

#[test]
fn a_correction_refiles_undoably_and_can_be_removed() {
    let sandbox = Sandbox::new();
    sandbox.write("scan1.txt", receipt(0));
    sandbox.json(&["tidy", "--yes"]);
    sandbox
        .dz(&["correct", "scan1.txt", "--kind", "waranty"])
        .assert(2, "is not a kind");
    sandbox.json(&["correct", "scan1.txt", "--kind", "warranty"]);
    let refiled = "Home/Warranties/2026-10-11-juniper-market-warranty.txt";
    assert_eq!(sandbox.find(&["", "--kind", "warranty"]), [refiled]);
    assert!(
        sandbox
            .dz(&["explain", refiled])
            .stdout
            .contains("correction 1: you said that scan1.txt")
    );

    sandbox.dz(&["undo", "--yes"]).assert(0, "withdrawn");
    assert_eq!(sandbox.find(&["", "--kind", "receipt"]), [FILED_RECEIPT]);

    sandbox.json(&["correct", "scan1.txt", "--kind", "warranty"]);
    let listed = sandbox.json(&["corrections"]);
    let [correction] = listed["corrections"].as_array().unwrap().as_slice() else {
        panic!("{listed}")
    };
    assert_eq!(correction["kind"], "warranty");
    sandbox.json(&["corrections", "--remove", &correction["id"].to_string()]);
    assert_eq!(sandbox.find(&["", "--kind", "receipt"]), [refiled]);
}

#[test]
fn the_senders_other_bills_follow_and_no_one_elses() {
    let sandbox = Sandbox::with_models();
    let senders = [
        ("Brightwater Energy Ltd", "Electricity"),
        ("Ember Power Ltd", "Electricity"),
        ("Lantern Telecom Ltd", "Broadband"),
    ];
    let mut names = Vec::new();
    for (month, (number, (sender, service))) in (1..=12).flat_map(|month| {
        senders
            .iter()
            .enumerate()
            .map(move |sender| (month, sender))
    }) {
        names.push(format!("{number}{month:03}.txt"));
        sandbox.write(names.last().unwrap(), bill(sender, service, month));
    }
    sandbox.json(&["correct", &names[0], "--kind", "statement"]);
    for item in sandbox.json(&["preview"])["items"].as_array().unwrap() {
        let follows = item["name"].as_str().unwrap().starts_with('0');
        assert_eq!(
            item["category"],
            if follows { "statement" } else { "invoice" },
            "{item}"
        );
    }
}
