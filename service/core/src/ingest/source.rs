//! Gets a file's bytes without following links, hanging on pipes, or loading more than is parsed.

use std::{
    fs::{self, File},
    io::{self, Read, Seek, SeekFrom},
    path::Path,
    sync::Arc,
};

use dz_os::Stat;
use dz_read::{END_BYTES, Format, MAX_FILE_BYTES};
use dz_types::{
    Hash,
    name::{is_bundle, is_partial_download},
};

/// Enough to tell a file's type.
const HEAD_BYTES: u64 = 64 << 10;

/// The bytes of a file that dz looks at.
pub(crate) struct Source {
    pub(crate) bytes: Arc<Vec<u8>>,
    pub(crate) hash: Hash,
    pub(crate) extent: Extent,
}

pub(crate) enum Extent {
    Whole,
    /// Only its start, which is all that is needed of a file of its type.
    Start,
    /// Only its start so far. A film or a recording has its tags at either end.
    Ends(Ends),
    /// Only its start, as it is past the limit.
    TooLarge,
}

/// An open file whose two ends are loaded only if its content is new.
pub(crate) struct Ends {
    file: File,
    pub(crate) size: u64,
}

impl Ends {
    pub(crate) fn load(&self) -> io::Result<(Vec<u8>, Vec<u8>)> {
        let stretch = |start| {
            let (mut file, mut bytes) = (&self.file, Vec::new());
            file.seek(SeekFrom::Start(start))?;
            file.take(END_BYTES).read_to_end(&mut bytes).map(|_| bytes)
        };
        Ok((
            stretch(0)?,
            stretch(self.size.saturating_sub(END_BYTES).max(END_BYTES))?,
        ))
    }
}

/// Why a file is known by its name alone.
#[derive(Debug, strum::Display)]
pub(crate) enum Unopened {
    /// It is as it should be.
    #[strum(to_string = "{0}")]
    Skipped(&'static str),
    #[strum(to_string = "{0}")]
    Failed(String),
}

impl From<io::Error> for Unopened {
    fn from(error: io::Error) -> Self {
        Self::Failed(format!("it cannot be opened: {error}"))
    }
}

pub(crate) fn name_of(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

/// The file, opened, and its size.
fn open_regular(path: &Path) -> Result<(File, u64), Unopened> {
    let metadata = fs::symlink_metadata(path)?;
    if metadata.is_symlink() {
        return Err(match fs::metadata(path) {
            Ok(_) => Unopened::Skipped("it is a symbolic link"),
            Err(_) => {
                Unopened::Failed("it is a symbolic link that leads nowhere, or in a loop".into())
            }
        });
    } else if metadata.is_dir() {
        fs::read_dir(path)?;
        return Err(if is_bundle(path) {
            Unopened::Skipped("it is a bundle")
        } else {
            Unopened::Failed("it is a folder, not a file".into())
        });
    } else if !metadata.is_file() {
        return Err(Unopened::Failed("it is not a regular file".into()));
    } else if Stat::of(&metadata).is_placeholder {
        return Err(Unopened::Skipped("its content is in the cloud only"));
    } else if is_partial_download(path) {
        return Err(Unopened::Skipped("it is an unfinished download"));
    }

    let file = dz_os::files::open_regular(path)?;
    let size = file.metadata()?.len();
    Ok((file, size))
}

/// All of a file, whatever its type.
pub(crate) fn read_whole(path: &Path) -> Result<Vec<u8>, Unopened> {
    let (file, size) = open_regular(path)?;
    if size > MAX_FILE_BYTES {
        return Err(Unopened::Failed(too_large()));
    }
    let mut bytes = Vec::with_capacity(size as usize);
    file.take(MAX_FILE_BYTES).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub(crate) fn too_large() -> String {
    format!("it is larger than the limit of {} MB", MAX_FILE_BYTES >> 20)
}

pub(crate) fn open(path: &Path) -> Result<Source, Unopened> {
    let (file, size) = open_regular(path)?;
    let mut bytes = Vec::new();
    (&file).take(HEAD_BYTES).read_to_end(&mut bytes)?;
    let extent = match dz_read::identify(&bytes, &name_of(path)).format {
        Format::Program => Extent::Start,
        Format::Audio | Format::Video => Extent::Ends(Ends {
            file: file.try_clone()?,
            size,
        }),
        _ if size > MAX_FILE_BYTES => Extent::TooLarge,
        _ => Extent::Whole,
    };
    let hash = if matches!(extent, Extent::Whole) {
        bytes.reserve_exact((size as usize).saturating_sub(bytes.len()));
        file.take(MAX_FILE_BYTES).read_to_end(&mut bytes)?;
        Hash::of(&bytes)
    } else {
        // Hashing gigabytes that are never read would tell nothing more.
        Hash::of([&size.to_le_bytes(), bytes.as_slice()].concat())
    };
    Ok(Source {
        bytes: Arc::new(bytes),
        hash,
        extent,
    })
}
