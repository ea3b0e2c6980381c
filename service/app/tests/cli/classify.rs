use serde_json::json;

use crate::sandbox::Sandbox;

#[test]
fn each_file_gets_a_line_in_order_even_one_that_cannot_be_read() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "scan0001.txt",
        "Juniper Market\n2026-10-11 14:02\nTotal  €4.20\nCash  €5.00\nChange  €0.80",
    );
    let run = sandbox.dz(&["classify", "--json", "missing.pdf", "scan0001.txt"]);
    let lines = run
        .assert(1, "missing.pdf: it cannot be opened")
        .json_lines();
    assert_eq!(
        (&lines[0]["file"], lines[0]["error"].is_string()),
        (&json!("missing.pdf"), true)
    );
    let expected = json!({
        "file": "scan0001.txt", "category": "receipt", "date": "2026-10-11", "title": "juniper-market-receipt",
        "vendor": "Juniper Market", "total": "4.20", "currency": "EUR", "dueDate": null, "documentNumber": null, "engine": "builtin",
        "tax": null, "paid": true, "unsure": [],
    });
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(lines[1].get(key), Some(value), "{key}");
    }
    assert!(lines[1]["confidence"].as_f64().unwrap() >= 0.5 && lines[1].get("error").is_none());
}

#[test]
fn gemma_is_optional_unless_it_was_asked_for() {
    let sandbox = Sandbox::new().set("DZ_MODEL", "");
    sandbox.write("a.txt", "apple");
    assert_eq!(
        sandbox
            .dz(&["classify", "--json", "a.txt"])
            .assert(0, "Using the built-in engine")
            .json()["engine"],
        "builtin"
    );
    sandbox.dz(&["doctor"]).assert(0, "");

    let sandbox = sandbox.set("DZ_MODEL", "gemma4:e4b");
    sandbox.dz(&["classify", "a.txt"]).assert(2, "ollama serve");
    assert!(
        sandbox
            .dz(&["doctor"])
            .assert(1, "")
            .stdout
            .contains("BROKEN classifier")
    );
    // Indexing never waits for Gemma.
    sandbox.dz(&["index"]).assert(0, "");
}

#[test]
fn an_unsure_fact_is_listed_marks_its_row_and_stays_out_of_the_name() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "scan0001.txt",
        "Invoice\nMoss Hardware  Fern Tools\nInvoice date: 2026-03-14\nTotal  £48.00",
    );
    let answer = sandbox.dz(&["classify", "--json", "scan0001.txt"]).json();
    assert_eq!(answer["unsure"], json!(["vendor"]));
    assert_eq!(
        sandbox.planned("scan0001.txt")["target"],
        "Finance/Invoices/2026-03/2026-03-14-invoice.txt"
    );
    let sheet = sandbox.dz(&["receipts", "--out", "-"]).stdout;
    assert!(sheet.contains("check: vendor"), "{sheet}");
}

#[test]
fn a_sender_keeps_its_first_spelling_from_one_command_to_the_next() {
    let sandbox = Sandbox::new();
    for (name, vendor) in [("a.txt", "Fern Tools Ltd"), ("b.txt", "FERN TOOLS LTD.")] {
        sandbox.write(
            name,
            format!("{vendor}\nInvoice\nInvoice date: 2026-03-14\nTotal  £48.00"),
        );
        let answer = sandbox.dz(&["classify", "--json", name]).json();
        assert_eq!(answer["vendor"], "Fern Tools Ltd");
    }
}
