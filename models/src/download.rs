//! Fetches one part: resumable, checked, and renamed into place only when whole.

use std::{
    fs::{self, File},
    io::{self, Read, Write},
    path::Path,
    time::Duration,
};

use reqwest::{StatusCode, blocking::Client, header::RANGE};
use sha2::{Digest, Sha256};

use crate::{Error, catalogue::Part};

const CHUNK: usize = 1 << 18;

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
    loop {
        let have = length(&file)?;
        if have >= part.bytes {
            break;
        }
        let mut body = request(&client, endpoint, part, have)?;
        let copied = append(&mut body, &mut file, &partial, &mut |new| {
            progress(have + new)
        });
        // A broken transfer is taken up again for as long as each try gains something.
        match copied {
            Ok(()) | Err(Error::Network(_)) if length(&file)? > have => {}
            Ok(()) => return Err(Error::Network("the file ended early".into())),
            Err(error) => return Err(error),
        }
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
        status => return Err(Error::Refused(status.as_u16())),
    }
    Ok(response.take(part.bytes - have))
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
