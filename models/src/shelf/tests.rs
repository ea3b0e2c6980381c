use std::{
    io::{BufRead, BufReader, Write},
    net::TcpListener,
    sync::{Arc, Mutex},
    thread,
};

use tempfile::TempDir;

use super::*;

const REMOTE: &[u8] = b"skip hello world skip";
static MODEL: Model = Model {
    name: "test",
    purpose: "",
    licence: "",
    folder: "test",
    parts: &[Part {
        name: "part",
        source: "file",
        offset: 5,
        bytes: 11,
        sha256: "b94d27b9934d3e08a52e52d7da7dabfac484efe37a5380ee9088f7ace2efcde9",
    }],
};

struct Hub {
    shelf: Shelf,
    /// The first byte that each request asked for.
    requests: Arc<Mutex<Vec<usize>>>,
    _folder: TempDir,
}

/// A hub whose status and body follow from the first byte asked for.
fn hub(reply: fn(usize) -> (u16, &'static [u8])) -> Hub {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let endpoint = format!("http://{}/", listener.local_addr().unwrap());
    let requests = Arc::new(Mutex::new(Vec::new()));
    let seen = requests.clone();
    thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map(Result::unwrap);
            let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
            let range = head
                .iter()
                .find_map(|line| line.strip_prefix("range: bytes="))
                .unwrap();
            let first = range.split_once('-').unwrap().0.parse().unwrap();
            seen.lock().unwrap().push(first);
            let (status, body) = reply(first);
            write!(stream, "HTTP/1.1 {status} X\r\nconnection: close\r\n\r\n").unwrap();
            stream.write_all(body).unwrap();
        }
    });
    let folder = TempDir::new().unwrap();
    Hub {
        shelf: Shelf::new(folder.path().into(), Some(&endpoint)),
        requests,
        _folder: folder,
    }
}

impl Hub {
    fn get(&self) -> Result<Vec<u8>, Error> {
        Ok(fs::read(self.shelf.get(&MODEL, &mut |_| {})?.join("part")).unwrap())
    }

    fn plant(&self, name: &str, bytes: &[u8]) {
        fs::create_dir_all(self.shelf.folder(&MODEL)).unwrap();
        fs::write(self.shelf.folder(&MODEL).join(name), bytes).unwrap();
    }

    fn requests(&self) -> Vec<usize> {
        self.requests.lock().unwrap().clone()
    }
}

#[test]
fn a_model_is_fetched_once() {
    let hub = hub(|first| (206, &REMOTE[first..]));
    assert_eq!(hub.get().unwrap(), b"hello world");
    hub.get().unwrap();
    assert_eq!(hub.requests(), [5]);
}

#[test]
fn a_broken_transfer_goes_on_where_it_stopped() {
    let hub = hub(|first| (206, &REMOTE[first..first + 4]));
    hub.plant("part.partial", b"he");
    assert_eq!(hub.get().unwrap(), b"hello world");
    assert_eq!(hub.requests(), [7, 11, 15]);
}

#[test]
fn a_bad_partial_file_is_fetched_afresh() {
    let hub = hub(|first| (206, &REMOTE[first..]));
    hub.plant("part.partial", b"XX");
    assert_eq!(hub.get().unwrap(), b"hello world");
}

#[test]
fn a_mirror_that_ignores_ranges_works() {
    assert_eq!(hub(|_| (200, REMOTE)).get().unwrap(), b"hello world");
}

#[test]
fn wrong_bytes_never_reach_the_shelf() {
    let hub = hub(|_| (206, b"HELLO WORLD"));
    assert!(matches!(hub.get(), Err(Error::Checksum("part"))));
    assert!(!hub.shelf.has(&MODEL));
}

#[test]
fn a_failure_is_remembered_until_a_repair() {
    let hub = hub(|_| (403, b""));
    assert!(matches!(hub.get(), Err(Error::Refused(403))));
    assert!(matches!(hub.get(), Err(Error::FailedRecently(reason)) if reason.contains("403")));
    assert_eq!(hub.requests().len(), 1);
    assert!(hub.shelf.repair(&MODEL, &mut |_| {}).is_err());
    assert_eq!(hub.requests().len(), 2);
}

#[test]
fn a_repair_replaces_a_damaged_file() {
    let hub = hub(|first| (206, &REMOTE[first..]));
    hub.plant("part", b"hello wOrld");
    assert!(!hub.shelf.is_intact(&MODEL));
    hub.shelf.repair(&MODEL, &mut |_| {}).unwrap();
    assert!(hub.shelf.is_intact(&MODEL));
}

#[test]
fn a_busy_server_is_asked_again() {
    static REQUESTS: std::sync::atomic::AtomicUsize = std::sync::atomic::AtomicUsize::new(0);
    let hub = hub(
        |first| match REQUESTS.fetch_add(1, std::sync::atomic::Ordering::SeqCst) {
            0 => (429, b""),
            1 => (206, &REMOTE[first..first + 4]),
            2 => (502, b""),
            3 => (206, b""),
            _ => (206, &REMOTE[first..]),
        },
    );
    assert_eq!(hub.get().unwrap(), b"hello world");
    assert_eq!(hub.requests(), [5, 5, 9, 9, 9]);
}

#[test]
fn a_passing_trouble_is_remembered_for_a_minute_only() {
    let hub = hub(|_| (503, b""));
    assert!(matches!(hub.get(), Err(Error::Busy(503, _))));
    assert!(matches!(hub.get(), Err(Error::FailedRecently(_))));
    let note = File::open(hub.shelf.failure_note(&MODEL)).unwrap();
    note.set_modified(std::time::SystemTime::now() - REST_AFTER_PASSING_TROUBLE)
        .unwrap();
    assert!(matches!(hub.get(), Err(Error::Busy(..))));
}
