//! The main job, on the demo folder, with the real models.

use std::fs;

use crate::sandbox::Sandbox;

#[test]
fn files_are_found_by_description_and_told_apart() {
    let sandbox = Sandbox::with_models();
    sandbox.dz(&["demo", "."]).assert(0, "");
    let before = fs::read_dir(sandbox.inbox()).unwrap().count();

    for (query, expected) in [
        ("photo of a receipt", "IMG_2041.jpg"),
        ("sunset over the sea", "DSC_0417.jpg"),
        ("how do I clean the coffee machine", "EM200_EN_v3.pdf"),
        ("Bedienungsanleitung", "EM200_EN_v3.pdf"),
        ("scan0001.pdf", "scan0001.pdf"),
    ] {
        assert_eq!(
            sandbox.find(&[query]).first().map(String::as_str),
            Some(expected),
            "{query}"
        );
    }
    for absent in ["x-ray of a broken arm", "guitar chords", "ZX-99417-Q"] {
        assert_eq!(sandbox.find(&[absent]), [""; 0], "{absent}");
    }
    let sunset = sandbox
        .dz(&["find", "--json", "sunset over the sea"])
        .json();
    assert_eq!(sunset["hits"][0]["why"], "the picture matches");
    assert_eq!(sunset["indexing"], false);

    let kinds = [
        ("IMG_2041.jpg", "receipt"),
        ("scan0001.pdf", "receipt"),
        ("DSC_0417.jpg", "photo"),
        ("Screenshot 2026-09-14 at 10.42.07.png", "screenshot"),
        ("EM200_EN_v3.pdf", "manual"),
        ("export.csv", "statement"),
        ("Book1.xlsx", "spreadsheet"),
        ("Presentation1.pptx", "presentation"),
        ("invite.ics", "calendar"),
        ("pass.pkpass", "booking"),
        ("tidepool_1.4.2_all.deb", "installer"),
        ("settings.json", "other"),
        ("Unconfirmed 482913.crdownload", "temp"),
    ];
    let run = sandbox.dz(&[&["classify", "--json"], &kinds.map(|(name, _)| name)[..]].concat());
    let lines = run.assert(0, "").json_lines();
    let answers: Vec<_> = lines
        .iter()
        .map(|line| {
            (
                line["file"].as_str().unwrap(),
                line["category"].as_str().unwrap(),
            )
        })
        .collect();
    assert_eq!(answers, kinds);
    assert_eq!(lines[2]["title"], "sunset-photo");
    assert_eq!(
        fs::read_dir(sandbox.inbox()).unwrap().count(),
        before,
        "nothing is written into the folder"
    );
}
