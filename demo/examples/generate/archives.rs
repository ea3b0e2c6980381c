//! Files that hold other files.

use std::io::{Cursor, Write};

use flate2::Compression;
use flate2::write::GzEncoder;
use zip::write::SimpleFileOptions;
use zip::{DateTime, ZipWriter};

/// 2026-01-20, for every member of the installer.
const BUILT: u64 = 1_768_867_200;

pub(crate) fn zip<'a>(members: impl IntoIterator<Item = (&'a str, &'a [u8])>) -> Vec<u8> {
    let options = SimpleFileOptions::default().last_modified_time(DateTime::DEFAULT);
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        zip.start_file(name, options).expect("a new member");
        zip.write_all(bytes).expect("writing to memory");
    }
    zip.finish().expect("writing to memory").into_inner()
}

pub(crate) fn website() -> Vec<u8> {
    let members = [
        (
            "site-template/index.html",
            "<!doctype html>\n<title>Home</title>\n<link rel=stylesheet href=style.css>\n<h1>Hello</h1>\n",
        ),
        (
            "site-template/style.css",
            "body { font-family: sans-serif; margin: 4em }\n",
        ),
        (
            "site-template/README.txt",
            "A one-page website to start from. Edit index.html.\n",
        ),
    ];
    zip(members.map(|(name, text)| (name, text.as_bytes())))
}

/// The first part of a zip.
pub(crate) fn partial_download() -> Vec<u8> {
    let mut audio = vec![0; 20_000];
    fastrand::Rng::with_seed(3).fill(&mut audio);
    let mut bytes = zip([("lesson-01.pcm", &audio[..])]);
    bytes.truncate(12_288);
    bytes
}

/// A Debian package that installs one text file and runs nothing.
pub(crate) fn installer() -> Vec<u8> {
    let control = "\
Package: tidepool
Version: 1.4.2
Architecture: all
Maintainer: Tidepool <packages@tidepool.example>
Section: utils
Priority: optional
Description: Tide tables for the desktop
";
    let data = [
        ("./usr/", ""),
        ("./usr/share/", ""),
        ("./usr/share/tidepool/", ""),
        (
            "./usr/share/tidepool/README",
            "A made-up package from the Dropzone Zero demo.\n",
        ),
    ];
    let members = [
        ("debian-binary", b"2.0\n".to_vec()),
        ("control.tar.gz", tar_gz(&[("./control", control)])),
        ("data.tar.gz", tar_gz(&data)),
    ];
    let mut package = b"!<arch>\n".to_vec();
    for (name, bytes) in members {
        let (owner, mode, size) = (0, 100_644, bytes.len());
        package.extend(
            format!("{name:<16}{BUILT:<12}{owner:<6}{owner:<6}{mode:<8}{size:<10}`\n").bytes(),
        );
        package.extend(bytes);
        package.resize(package.len().next_multiple_of(2), b'\n');
    }
    package
}

/// A name that ends in a slash is a folder.
fn tar_gz(members: &[(&str, &str)]) -> Vec<u8> {
    let mut tar = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::default()));
    for (name, text) in members {
        let (kind, mode) = if name.ends_with('/') {
            (tar::EntryType::Directory, 0o755)
        } else {
            (tar::EntryType::Regular, 0o644)
        };
        let mut header = tar::Header::new_gnu();
        header.set_entry_type(kind);
        header.set_mode(mode);
        header.set_uid(0);
        header.set_gid(0);
        header.set_mtime(BUILT);
        header.set_size(text.len() as u64);
        tar.append_data(&mut header, name, text.as_bytes())
            .expect("writing to memory");
    }
    tar.into_inner()
        .and_then(GzEncoder::finish)
        .expect("writing to memory")
}
