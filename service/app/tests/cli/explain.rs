//! `dz explain`.

use crate::sandbox::Sandbox;

const INVOICE: &str = "Copperline Plumbing\nInvoice date: 3 March 2025\nDue date: 24 March 2025\nSubtotal  £100.00\nVAT  £20.00\nAmount due  £120.00\n";

#[test]
fn it_gives_the_answer_of_classify_with_its_grounds() {
    let sandbox = Sandbox::new();
    sandbox.write("a.txt", INVOICE);
    let explained = sandbox
        .dz(&["explain", "--json", "a.txt"])
        .assert(0, "")
        .json();
    for (key, value) in sandbox
        .dz(&["classify", "--json", "a.txt"])
        .json()
        .as_object()
        .unwrap()
    {
        assert_eq!(&explained[key], value, "{key}");
    }
    assert_eq!(
        explained["read"]["text"].as_str().unwrap().trim(),
        INVOICE.trim()
    );
    assert_eq!(explained["evidence"]["reasons"][0]["kind"], "invoice");
}

#[test]
fn it_shows_each_candidate_with_its_row() {
    let sandbox = Sandbox::new();
    sandbox.write("a.txt", INVOICE);
    let text = sandbox.dz(&["explain", "a.txt"]).stdout;
    let has_row = |cells: &[&str]| {
        text.lines()
            .any(|line| cells.iter().all(|cell| line.contains(cell)))
    };
    assert!(
        has_row(&["2025-03-03", "chosen", "Invoice date: 3 March 2025"]),
        "{text}"
    );
    assert!(has_row(&["100.00", "ruled out", "subtotal"]), "{text}");
    assert!(has_row(&["| Copperline Plumbing"]), "{text}");
}

#[test]
fn a_long_text_is_cut_and_a_missing_file_fails() {
    let sandbox = Sandbox::new();
    sandbox.write("long.txt", "Another row of words.\n".repeat(100));
    assert!(
        sandbox
            .dz(&["explain", "long.txt"])
            .stdout
            .contains("40 more rows not shown")
    );
    sandbox
        .dz(&["explain", "absent.pdf"])
        .assert(1, "cannot be opened");
}
