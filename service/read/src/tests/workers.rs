//! Real child processes: this test program, started again to run only [`worker`].

use std::hint::black_box;
use std::io::{self, BufReader, Write};
use std::process::{self, Command, Stdio};
use std::time::Duration;
use std::{env, thread};

use rustix::process::{
    Pid, Signal, WaitId, WaitIdOptions, kill_process, test_kill_process, waitid,
};

use super::make;
use crate::error::Result;
use crate::job::{self, Progress};
use crate::protocol::{self, Answer, Order};
use crate::{Content, Detail, Format, MAX_FILE_BYTES, ReadError, Reader, Spot};

const WORKER_ARGS: [&str; 4] = [
    "--exact",
    "tests::workers::worker",
    "--ignored",
    "--nocapture",
];

#[test]
#[ignore = "the other tests start this as their worker"]
fn worker() {
    if env::args().skip(1).eq(WORKER_ARGS) {
        crate::worker::serve_with(misbehave);
    }
}

/// The real parser, unless the name asks for a fault or for a fact about the process.
fn misbehave(bytes: &[u8], order: &Order, progress: Progress) -> Result<Answer> {
    fn recurse(depth: u64) -> u64 {
        if black_box(true) {
            black_box(recurse(depth + 1)) + 1
        } else {
            depth
        }
    }
    let text = match &*order.name {
        "id" => process::id().to_string(),
        "path" => env::var("PATH").unwrap_or_default(),
        "abort" => process::abort(),
        "panic" => panic!("on request"),
        "recurse" => recurse(0).to_string(),
        "allocate" => black_box(Vec::<u8>::with_capacity(3 << 30))
            .len()
            .to_string(),
        "spin" => loop {
            std::hint::spin_loop();
        },
        "sleep" => loop {
            thread::park();
        },
        "flood" => loop {
            io::stdout().write_all(&[b'y'; 4096]).unwrap();
        },
        "second member aborts" => {
            let progress = |numbers: &[u32]| {
                progress(numbers);
                if numbers == [1] {
                    process::abort();
                }
            };
            return job::run(bytes, order, &progress);
        }
        _ => return job::run(bytes, order, progress),
    };
    Ok(Answer::Content(Box::new(Content {
        text,
        ..Content::default()
    })))
}

fn reader() -> Reader {
    Reader::new(
        env::current_exe().unwrap(),
        WORKER_ARGS.map(Into::into).into(),
    )
}

fn ask(reader: &mut Reader, name: &str) -> Result<String> {
    reader.read(b"text", name).map(|content| content.text)
}

fn worker_id(reader: &mut Reader) -> Pid {
    Pid::from_raw(ask(reader, "id").unwrap().parse().unwrap()).unwrap()
}

#[test]
fn a_worker_returns_exactly_what_was_parsed() {
    let pdf = make::pdf(&[&make::show(9, 9, "Text"), "600 0 0 800 0 0 cm /Scan Do"]);
    let (mut reader, members) = (reader(), Vec::new());
    assert_eq!(reader.read(&pdf, ""), Ok(super::read(&pdf, "")));
    assert_eq!(
        reader.draw(&pdf, "", &Spot { members, page: 1 }, Detail::Print),
        Ok(super::draw(&pdf, 1))
    );
}

#[test]
fn a_member_that_kills_the_worker_costs_one_line() {
    let zip = make::zip(&[("a.txt", "Ash"), ("b.txt", "Beech"), ("c.txt", "Cedar")]);
    let content = reader().read(&zip, "second member aborts").unwrap();
    assert_eq!(
        super::members(&content),
        [("a.txt", "Ash"), ("c.txt", "Cedar")]
    );
    assert_eq!(
        content.notes,
        [format!("b.txt: Not read, as {}.", ReadError::Crashed)]
    );
}

#[test]
fn one_worker_without_an_environment_serves_many_files_and_ends_with_its_reader() {
    let mut reader = reader();
    let id = worker_id(&mut reader);
    assert_eq!(ask(&mut reader, "path").unwrap(), "");
    assert_eq!(reader.read(b"%PDF-", ""), Err(ReadError::Damaged));
    assert_eq!(worker_id(&mut reader), id);
    drop(reader);
    assert!(test_kill_process(id).is_err());
}

#[test]
fn a_crash_costs_one_file() {
    let mut reader = reader();
    let limits_memory = cfg!(target_os = "linux").then_some("allocate");
    for fault in ["abort", "panic", "recurse", "flood"]
        .into_iter()
        .chain(limits_memory)
    {
        assert_eq!(ask(&mut reader, fault), Err(ReadError::Crashed), "{fault}");
        assert_eq!(ask(&mut reader, "next").unwrap(), "text");
    }
}

#[test]
fn a_hang_costs_one_file() {
    let limit = Duration::from_millis(300);
    for fault in ["spin", "sleep"] {
        let mut reader = reader();
        let id = worker_id(&mut reader);
        reader = reader.with_time_limit(limit);
        assert_eq!(ask(&mut reader, fault), Err(ReadError::TimedOut(limit)));
        assert!(test_kill_process(id).is_err());
        assert_eq!(
            ask(&mut reader.with_time_limit(Duration::MAX), "next").unwrap(),
            "text"
        );
    }
}

#[test]
fn a_cyclic_page_tree_is_an_error() {
    let objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Count 1/Kids[2 0 R]>>",
    ];
    let pdf = make::pdf_of_objects(&objects.map(String::from));
    assert!(reader().read(&pdf, "").unwrap_err().is_about_the_file());
}

#[test]
fn a_worker_that_died_while_idle_is_not_blamed_on_the_next_file() {
    let mut reader = reader();
    let id = worker_id(&mut reader);
    kill_process(id, Signal::KILL).unwrap();
    waitid(
        WaitId::Pid(id),
        WaitIdOptions::EXITED | WaitIdOptions::NOWAIT,
    )
    .unwrap();
    assert_eq!(ask(&mut reader, "next").unwrap(), "text");
}

#[test]
fn a_hung_worker_ends_when_its_parent_goes() {
    let mut command = Command::new(env::current_exe().unwrap());
    command
        .args(WORKER_ARGS)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped());
    let mut child = command.spawn().unwrap();
    protocol::await_greeting(&mut BufReader::new(child.stdout.as_mut().unwrap())).unwrap();
    protocol::send_order(&mut child.stdin.take().unwrap(), b"x", &Order::new("sleep")).unwrap();
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_worker_that_cannot_start_is_not_the_files_fault() {
    for (program, args) in [
        ("/no/such/program", vec![]),
        ("/bin/sh", vec!["-c".into(), "exit".into()]),
    ] {
        let error = ask(&mut Reader::new(program.into(), args), "a.txt").unwrap_err();
        assert!(!error.is_about_the_file(), "{error}");
    }
}

#[test]
fn empty_and_oversized_files_need_no_worker() {
    let mut reader = Reader::new("/no/such/program".into(), Vec::new());
    assert_eq!(reader.read(b"", "a.pdf").unwrap().format, Format::Empty);
    let error = reader
        .read(&vec![0; MAX_FILE_BYTES as usize + 1], "")
        .unwrap_err();
    assert_eq!(error.to_string(), "it is too large: the limit is 256 MB");
}
