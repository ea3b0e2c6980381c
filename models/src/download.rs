//! Fetches one part: resumable, checked, and renamed into place only when whole.

use std::{
    fs::{self, File},
    io::{self, Read, Write},
    path::Path,
    thread,
    time::Duration,
};

use reqwest::{
    StatusCode,
    blocking::Client,
    header::{HeaderMap, RANGE, RETRY_AFTER},
};
use sha2::{Digest, Sha256};

use crate::{Error, catalogue::Part};

const CHUNK: usize = 1 << 18;
/// The pause after a try that gained nothing. It doubles each time.
const FIRST_PAUSE: Duration = Duration::from_millis(if cfg!(test) { 1 } else { 500 });
const MOST_RETRIES: u32 = 5;
/// For a server that has never answered, since the machine is probably offline.
const MOST_RETRIES_UNANSWERED: u32 = 2;
/// If the server asks for more patience than this, a later command tries again.
const LONGEST_PAUSE: Duration = Duration::from_secs(60);

/// Downloads `part` to `target`, telling `progress` how many of its bytes are there.
pub(crate) fn download(
    endpoint: &str,
    part: &Part,
    target: &Path,
    progress: &mut dyn FnMut(u64),
) -> Result<(), Error> {
    let partial = target.with_added_extension("partial");
    let mut file = File::options()
        .create(true)
        .append(true)
        .open(&partial)
        .map_err(Error::disk(&partial))?;
    let length = |file: &File| {
        file.metadata()
            .map(|m| m.len())
            .map_err(Error::disk(&partial))
    };
    let client = Client::builder()
        .connect_timeout(Duration::from_secs(10))
        // The blocking client applies this to each read, so it only ends a stalled transfer.
        .timeout(Duration::from_secs(120))
        .build()
        .map_err(network)?;

    let resumed = length(&file)? > 0;
    let (mut retries, mut has_answered) = (0, false);
    loop {
        let have = length(&file)?;
        if have >= part.bytes {
            break;
        }
        let body = request(&client, endpoint, part, have);
        has_answered |= !matches!(body, Err(Error::Network(_)));
        let copied = body.and_then(|mut body| {
            append(&mut body, &mut file, &partial, &mut |new| {
                progress(have + new)
            })
        });
        let error = match copied {
            // A broken transfer is taken up again for as long as each try gains something.
            Ok(()) | Err(Error::Network(_)) if length(&file)? > have => {
                retries = 0;
                continue;
            }
            Ok(()) => Error::Network("the file ended early".into()),
            Err(error) => error,
        };
        let most = if has_answered {
            MOST_RETRIES
        } else {
            MOST_RETRIES_UNANSWERED
        };
        let pause = error
            .patience()
            .map(|asked| asked.max(FIRST_PAUSE * (1 << retries)));
        match pause.filter(|pause| retries < most && *pause <= LONGEST_PAUSE) {
            Some(pause) => thread::sleep(pause),
            None => return Err(error),
        }
        retries += 1;
    }

    if !matches_pin(&partial, part) {
        fs::remove_file(&partial).map_err(Error::disk(&partial))?;
        // The fault may lie in the bytes that an earlier run left.
        return match resumed {
            true => download(endpoint, part, target, progress),
            false => Err(Error::Checksum(part.name)),
        };
    }
    file.sync_all()
        .and_then(|()| fs::rename(&partial, target))
        .map_err(Error::disk(target))
}

/// Asks for the bytes of `part` after the first `have`.
fn request(client: &Client, endpoint: &str, part: &Part, have: u64) -> Result<impl Read, Error> {
    let (first, last) = (part.offset + have, part.offset + part.bytes - 1);
    let mut response = client
        .get(format!("{endpoint}/{}", part.source))
        .header(RANGE, format!("bytes={first}-{last}"))
        .send()
        .map_err(network)?;
    match response.status() {
        StatusCode::PARTIAL_CONTENT => {}
        // A mirror may ignore the range and send the whole file.
        StatusCode::OK => {
            io::copy(&mut response.by_ref().take(first), &mut io::sink()).map_err(network)?;
        }
        status if status.is_server_error() || [408, 429].contains(&status.as_u16()) => {
            return Err(Error::Busy(
                status.as_u16(),
                asked_pause(response.headers()),
            ));
        }
        status => return Err(Error::Refused(status.as_u16())),
    }
    Ok(response.take(part.bytes - have))
}

/// `Retry-After: 55`, or the hub's `RateLimit: "resolvers";r=0;t=55`: 55 seconds until requests are allowed again.
fn asked_pause(headers: &HeaderMap) -> Duration {
    let text = |name: &str| headers.get(name)?.to_str().ok();
    let until_reset = || {
        let limit: Vec<_> = text("ratelimit")?.split(';').map(str::trim).collect();
        limit
            .iter()
            .find_map(|part| part.strip_prefix("t="))
            .filter(|_| limit.contains(&"r=0"))
    };
    let seconds = text(RETRY_AFTER.as_str())
        .or_else(until_reset)
        .and_then(|seconds| seconds.trim().parse::<u16>().ok());
    Duration::from_secs(seconds.unwrap_or(0).into())
}

fn append(
    body: &mut impl Read,
    file: &mut File,
    path: &Path,
    progress: &mut dyn FnMut(u64),
) -> Result<(), Error> {
    let mut chunk = vec![0; CHUNK];
    let mut written = 0;
    loop {
        let read = body.read(&mut chunk).map_err(network)?;
        if read == 0 {
            return Ok(());
        }
        file.write_all(&chunk[..read]).map_err(Error::disk(path))?;
        written += read as u64;
        progress(written);
    }
}

/// Whether the file can be read and has the pinned hash.
pub(crate) fn matches_pin(path: &Path, part: &Part) -> bool {
    let hash = || -> io::Result<String> {
        let (mut file, mut hasher, mut chunk) = (File::open(path)?, Sha256::new(), vec![0; CHUNK]);
        loop {
            match file.read(&mut chunk)? {
                0 => return Ok(hex::encode(hasher.finalize())),
                read => hasher.update(&chunk[..read]),
            }
        }
    };
    hash().is_ok_and(|hash| hash == part.sha256)
}

/// Keeps the innermost cause: the outer ones only repeat the address.
fn network(error: impl std::error::Error) -> Error {
    let mut cause: &dyn std::error::Error = &error;
    while let Some(inner) = cause.source() {
        cause = inner;
    }
    Error::Network(cause.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pause_that_a_server_asks_for_is_read() {
        for (name, value, seconds) in [
            ("retry-after", "7", 7),
            ("ratelimit", r#""resolvers";r=0;t=55"#, 55),
            ("ratelimit", r#""resolvers";r=12;t=55"#, 0),
            ("retry-after", "soon", 0),
        ] {
            let headers = HeaderMap::from_iter([(name.parse().unwrap(), value.parse().unwrap())]);
            assert_eq!(asked_pause(&headers).as_secs(), seconds);
        }
    }
}
