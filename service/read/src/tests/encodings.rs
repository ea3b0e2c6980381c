use encoding_rs::{Encoding, GBK, IBM866, SHIFT_JIS, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252};

use super::{make, read};

static SENTENCES: [(&Encoding, &str); 6] = [
    (WINDOWS_1252, "Grüße aus der Bäckerei für 4 €"),
    (WINDOWS_1250, "Děkujeme za váš nákup, přijďte zase"),
    (WINDOWS_1251, "Спасибо за покупку, приходите снова"),
    (IBM866, "Спасибо за покупку, приходите снова"),
    (SHIFT_JIS, "お買い上げありがとうございました"),
    (GBK, "感谢您的惠顾，欢迎下次光临"),
];

/// A zip with one empty entry, whose name is these bytes and is not marked as UTF-8.
fn zip_named(name: &[u8]) -> Vec<u8> {
    let stand_in = "x".repeat(name.len());
    let mut zip = make::zip(&[(&stand_in, "")]);
    for start in Vec::from_iter(memchr::memmem::find_iter(&zip, &stand_in)) {
        zip[start..][..name.len()].copy_from_slice(name);
    }
    zip
}

#[test]
fn undeclared_text_and_entry_names_read_like_utf_8() {
    for (charset, sentence) in SENTENCES {
        for (name, text) in [
            ("a.txt", sentence.into()),
            ("a.csv", format!("\"{sentence}\";1")),
            ("a.html", format!("<p>{sentence}")),
        ] {
            assert_eq!(read(charset.encode(&text).0, name), read(&text, name));
        }
        assert_eq!(
            read(zip_named(&charset.encode(sentence).0), "").text,
            sentence
        );
    }
    assert_eq!(
        read(zip_named(b"Gr\x81\xE1e im M\x84rz.pdf"), "").text,
        "Grüße im März.pdf"
    );
    assert_eq!(
        read(zip_named(&SHIFT_JIS.encode("scan of メニュー.pdf").0), "").text,
        "scan of メニュー.pdf"
    );
}

#[test]
fn a_declared_charset_decides() {
    let files: [&[u8]; 4] = [
        b"<html><meta charset=iso-8859-7><p>\xE1",
        br"{\rtf1\ansi\ansicpg1253 \'e1}",
        br"{\rtf1\ansi\ansicpg1252{\fonttbl{\f1\fcharset161 X;}}\f1\'e1}",
        b"From: a@example.org\nMIME-Version: 1.0\nContent-Type: text/plain; charset=iso-8859-7\n\n\xE1",
    ];
    for bytes in files {
        let text = read(bytes, "").text;
        assert!(text.ends_with('α'), "{text}");
    }
    assert_eq!(
        read(br"{\rtf1\ansi\ansicpg932 \'8d\'87\'8cv}", "").text,
        "合計"
    );
}
