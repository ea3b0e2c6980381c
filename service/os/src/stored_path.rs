//! Paths in a database. They are stored with `/` between their parts on every system, and byte for
//! byte where the system allows names that are not Unicode.

use std::{
    borrow::Cow,
    path::{MAIN_SEPARATOR, MAIN_SEPARATOR_STR, Path, PathBuf},
};

use bstr::{ByteSlice, ByteVec};

/// The bytes to store.
pub fn encode(path: &Path) -> Cow<'_, [u8]> {
    let bytes = Vec::from_path_lossy(path);
    if MAIN_SEPARATOR == '/' {
        bytes
    } else {
        bytes.replace(MAIN_SEPARATOR_STR, "/").into()
    }
}

/// The path that was stored.
pub fn decode(bytes: Vec<u8>) -> PathBuf {
    bytes.into_path_buf_lossy()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_that_is_not_unicode_is_kept() {
        let stored = b"Notes/caf\xe9 \\.txt";
        assert_eq!(*encode(&decode(stored.into())), stored[..]);
    }
}
