//! Runs the `tesseract` program on lines of text. Nothing is written to the disk.

use std::{
    io::{self, Cursor, Write},
    process::{Command, Stdio},
    sync::{OnceLock, mpsc},
    thread,
    time::Duration,
};

use image::GrayImage;
use tiff::encoder::{TiffEncoder, colortype::Gray8};

const TIME_LIMIT: Duration = Duration::from_secs(60);

/// What it read in one line.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Line {
    pub text: String,
    /// From 0 to 1.
    pub confidence: f32,
}

/// The languages that it had when this process first asked, or `None` if it is not installed.
pub(super) fn languages() -> Option<&'static [String]> {
    static LANGUAGES: OnceLock<Option<Vec<String>>> = OnceLock::new();
    let ask = || {
        let list = run(&["--list-langs"], Vec::new()).ok()?;
        // The first line is a heading.
        Some(list.lines().skip(1).map(String::from).collect())
    };
    LANGUAGES.get_or_init(ask).as_deref()
}

/// Reads each of `pictures` as one line, in `languages` such as `rus+eng`.
pub(super) fn read(pictures: &[GrayImage], languages: &str) -> io::Result<Vec<Line>> {
    let mut pages = Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new(&mut pages).map_err(io::Error::other)?;
    for picture in pictures {
        let written = encoder.write_image::<Gray8>(picture.width(), picture.height(), picture);
        written.map_err(io::Error::other)?;
    }
    let arguments = [
        "stdin",
        "stdout",
        "-l",
        languages,
        "--psm",
        "7",
        "-c",
        "tessedit_create_tsv=1",
        "-c",
        "tessedit_create_txt=1",
    ];
    Ok(parse(&run(&arguments, pages.into_inner())?, pictures.len()))
}

/// Each page gives a table of its words, and then its text. Only the table has the confidences,
/// and only the text has the right spaces in Korean and Thai.
fn parse(output: &str, count: usize) -> Vec<Line> {
    let (mut lines, mut letters, mut page) = (vec![Line::default(); count], vec![0.0; count], 0);
    for row in output.lines().map(|row| row.trim_start_matches('\x0c')) {
        match row.split('\t').collect::<Vec<_>>()[..] {
            [level, number, .., confidence, word] => {
                page = number
                    .parse()
                    .map_or(page, |number: usize| number.saturating_sub(1));
                if let ("5", Ok(confidence), Some(line)) =
                    (level, confidence.parse::<f32>(), lines.get_mut(page))
                {
                    let weight = word.trim().chars().count() as f32;
                    line.confidence += weight * confidence / 100.0;
                    letters[page] += weight;
                }
            }
            _ => lines
                .get_mut(page)
                .into_iter()
                .for_each(|line| line.text = format!("{} {row}", line.text)),
        }
    }
    for (line, letters) in lines.iter_mut().zip(letters) {
        let is_stray = |c: char| {
            c.is_control() || matches!(c, '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}')
        };
        line.text = line
            .text
            .replace(is_stray, "")
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ");
        line.confidence /= f32::max(letters, 1.0);
    }
    lines
}

fn run(arguments: &[&str], input: Vec<u8>) -> io::Result<String> {
    let mut command = Command::new("tesseract");
    // Each call to OCR has one core.
    command.args(arguments).env("OMP_THREAD_LIMIT", "1");
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    // Ctrl-C would look like a page that it cannot read.
    dz_os::process::shield_from_terminal(&mut command);
    let mut child = command.spawn()?;
    let (mut stdin, stdout) = child
        .stdin
        .take()
        .zip(child.stdout.take())
        .expect("both are piped");
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        // It reads all its input before it answers.
        let sent = stdin.write_all(&input);
        drop(stdin);
        sender.send(sent.and_then(|()| io::read_to_string(stdout)))
    });
    let output = receiver
        .recv_timeout(TIME_LIMIT)
        .inspect_err(|_| dz_os::process::kill(&mut child));
    match (output, child.wait()?.success()) {
        (Ok(output), true) => output,
        _ => Err(io::Error::other("tesseract failed")),
    }
}
