//! Search as people really use it: half a word, a filter in words, a thing that is not there.

use std::{
    fs,
    os::unix::fs::PermissionsExt,
    time::{Duration, SystemTime},
};

use serde_json::json;

use crate::sandbox::{Sandbox, receipt};

fn invoice(vendor: &str, date: &str, total: &str) -> String {
    format!("{vendor}\nInvoice\nInvoice date: {date}\nBill to: Flat 4\nTotal due: {total}")
}

fn set_age(sandbox: &Sandbox, name: &str, days: u64) {
    let file = fs::File::open(sandbox.inbox().join(name)).unwrap();
    file.set_modified(SystemTime::now() - Duration::from_hours(24 * days))
        .unwrap();
}

#[test]
fn words_are_found_as_people_type_them() {
    let sandbox = Sandbox::new();
    let cases: [(&str, &str, &[&str]); 9] = [
        (
            "IMG_2041.txt",
            "Chiropractor",
            &["chiro", "chiropracter", "chirpractor", "IMG_20"],
        ),
        ("b.txt", "Hotel Wellington", &["wellingotn", "hotle"]),
        (
            "c.txt",
            "Nebenkostenabrechnung Wohnungen Mietkaution",
            &["Abrechnung", "Nebenkosten", "Wohnung", "Kaution"],
        ),
        (
            "d.txt",
            "Grünwald Koeln Straße",
            &["Gruenwald", "grunwald", "Köln", "strasse"],
        ),
        (
            "e.txt",
            "IŞIK İzmir ΘΕΣΣΑΛΟΝΊΚΗ",
            &["isik", "izmir", "θεσσαλονικη"],
        ),
        (
            "f.txt",
            "Sum 2,650.00 and 1 307,45",
            &["2650", "2650,00", "2.650", "1307.45", "1,307.45", "1307"],
        ),
        (
            "g.txt",
            "NL91 ABNA 0417 1643 00, tel. 030 5550 1234",
            &["NL91ABNA0417164300", "03055501234", "0417 1643"],
        ),
        (
            "h.txt",
            "No. RE-000731 and K7O8I55",
            &["RE-731", "re000731", "K708155"],
        ),
        (
            "i.txt",
            "квитанция за отопление",
            &["квитанции", "отопления"],
        ),
    ];
    for (name, text, _) in cases {
        sandbox.write(name, text);
    }
    for (name, _, queries) in cases {
        for query in queries {
            assert_eq!(sandbox.find(&[query]), [name], "{query}");
        }
    }
    for absent in ["motel", "265", "2651", "RE-732", "!!!", &"x ".repeat(1000)] {
        assert!(sandbox.find(&[absent]).is_empty(), "{absent}");
    }
}

#[test]
fn a_query_states_its_own_filters() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "small.txt",
        invoice("Volta Energy Ltd", "2019-09-03", "EUR 180.00"),
    );
    sandbox.write(
        "large.txt",
        invoice("Volta Energy Ltd", "2018-09-03", "EUR 1,250.00"),
    );
    sandbox.write("list.csv", "name,size\nfig,3");
    sandbox.write("till.txt", receipt(1));
    set_age(&sandbox, "large.txt", 1);
    set_age(&sandbox, "till.txt", 400);
    assert_eq!(sandbox.find(&["invoices over 500"]), ["large.txt"]);
    assert_eq!(sandbox.find(&["volta", "--max", "1,000"]), ["small.txt"]);
    assert!(sandbox.find(&["invoices over £500"]).is_empty());
    assert_eq!(
        sandbox.find(&["invoice I downloaded yesterday"]),
        ["large.txt"]
    );
    assert_eq!(sandbox.find(&["volta from September"]), ["small.txt"]);
    assert_eq!(
        sandbox.find(&["volta from September", "--before", "2018"]),
        ["large.txt"]
    );
    assert_eq!(sandbox.find(&["all my csv files"]), ["list.csv"]);
    assert_eq!(sandbox.find(&["", "--type", ".CSV"]), ["list.csv"]);
    assert_eq!(
        sandbox
            .find(&["", "--kind", "receipt", "--kind", "invoice"])
            .len(),
        3
    );

    let found = sandbox.dz(&["find", "--json", "volta over €5000"]).json();
    assert_eq!(
        (
            &found["filters"][0]["rest"],
            found["near"].as_array().unwrap().len()
        ),
        (&json!("volta"), 2)
    );
    sandbox
        .dz(&["find", "volta before 2019", "--after", "2019"])
        .assert(0, "Left out \"before 2019\"");
    sandbox
        .dz(&["find", "volta", "--min", "lots"])
        .assert(2, "not a number");
}

#[test]
fn what_is_not_there_gives_no_hit_however_the_folder_grows() {
    let sandbox = Sandbox::with_models();
    sandbox.write(
        "power.txt",
        invoice("Volta Energy Ltd", "2025-09-03", "£61.20")
            + "\nElectricity used: 210 kWh\nMeter reading 44712\nStanding charge £9.00",
    );
    sandbox.write("till.txt", receipt(1));
    sandbox.write("scratch.txt", "asdf");
    let check = || {
        for absent in [
            "Spotify invoice",
            "spotify invoice",
            "SPOTIFY INVOICE",
            "ikea receipt",
            "boarding pass",
        ] {
            let found = sandbox.dz(&["find", "--json", absent]).json();
            assert!(
                found["hits"] == json!([]) && found["near"][0]["path"].is_string(),
                "{absent}: {found}"
            );
        }
        assert_eq!(sandbox.find(&["Stromrechnung"]), ["power.txt"]);
        assert_eq!(
            sandbox.find(&["please find all my receipts"]),
            sandbox.find(&["receipts"])
        );
    };
    check();
    for (number, topic) in [
        "Vertrag über die Miete",
        "Rezept für Linsensuppe",
        "Protokoll der Sitzung",
        "Strand und Meer",
    ]
    .iter()
    .cycle()
    .take(16)
    .enumerate()
    {
        sandbox.write(format!("{number}.txt"), format!("{topic}, Teil {number}"));
    }
    check();
}

#[test]
fn a_long_document_answers_with_its_page_and_not_its_contents() {
    let sandbox = Sandbox::with_models();
    let topics = [
        "Mounting the base",
        "Wiring a boiler",
        "Batteries",
        "Setting the clock",
        "Weekly schedules",
        "Holiday mode",
        "Frost protection",
        "Joining a network",
        "Child lock",
        "Cleaning the screen",
        "Factory reset",
        "Disposal",
    ];
    let contents = topics
        .iter()
        .zip(2..)
        .map(|(topic, page)| format!("{topic} ........ {page}\n"));
    let page = |topic: &&str| {
        match *topic {
        "Factory reset" => "Starting afresh\nTo erase every schedule and restore the unit to the state in which it was sold, hold both arrow keys for ten seconds. The display blinks twice, and all of your own settings are gone. This cannot be undone.".into(),
        _ => format!("{topic}\n") + &format!("This section is about: {topic}. Read it with care before you begin. ").repeat(4),
    }
    };
    let cover = "Thermostat T4 user manual\nContents\n".to_owned() + &String::from_iter(contents);
    sandbox.write(
        "manual.txt",
        Vec::from_iter([cover].into_iter().chain(topics.iter().map(page))).join("\x0c"),
    );
    let hit = &sandbox.json(&["find", "reset thermostat to factory settings"])["hits"][0];
    assert_eq!(hit["page"], 12, "{hit}");
    assert!(
        hit["passage"]["text"]
            .as_str()
            .unwrap()
            .contains("your own settings are gone")
    );
}

#[test]
fn copies_are_one_hit_and_paths_are_printed_bare() {
    let sandbox = Sandbox::new();
    let first = sandbox.write("a b.txt", "quince jelly");
    sandbox.write("old/c.txt", "quince jelly");
    let hits = &sandbox.json(&["find", "quince"])["hits"];
    assert_eq!(
        (hits.as_array().unwrap().len(), &hits[0]["size"]),
        (1, &json!(12))
    );
    assert_eq!(hits[0]["copies"].as_array().unwrap().len(), 1);
    assert_eq!(
        sandbox.dz(&["find", "-0", "a b.txt"]).stdout,
        format!("{}\0", first.display())
    );
    assert_eq!(
        sandbox.dz(&["find", "--paths", "a b.txt"]).stdout,
        format!("{}\n", first.display())
    );
}

#[test]
fn a_hit_is_opened_unless_it_could_run() {
    let sandbox = Sandbox::new();
    let bin = sandbox.path("bin");
    fs::create_dir(&bin).unwrap();
    for opener in ["xdg-open", "open"] {
        fs::write(bin.join(opener), "#!/bin/sh\necho \"$@\" >> \"$0.log\"").unwrap();
        fs::set_permissions(bin.join(opener), fs::Permissions::from_mode(0o755)).unwrap();
    }
    let sandbox = sandbox.set("PATH", &bin);
    for (name, text) in [
        ("setup.sh", "echo"),
        ("tool.py", "pass"),
        ("trick.txt", "#!/bin/sh"),
        ("launcher.pdf", "[Desktop Entry]\nExec=x"),
        ("plain", "x"),
    ] {
        sandbox.write(name, text);
        sandbox
            .dz(&["find", "--open", name])
            .assert(2, "dz opens none");
    }
    let note = sandbox.write("note.txt", "quince");
    sandbox.dz(&["find", "--open", "quince"]).assert(0, "");
    let opened = || {
        String::from_iter(
            ["xdg-open.log", "open.log"]
                .iter()
                .flat_map(|log| fs::read_to_string(bin.join(log))),
        )
    };
    crate::daemon::until(|| opened().find(note.to_str().unwrap()));
    assert_eq!(opened().lines().count(), 1);
}
