//! How paths, places and hashes are spelt in the journal's JSON, for `#[serde(with)]`.

use std::path::{Path, PathBuf};

use dz_os::stored_path::{decode, encode};
use dz_types::{Hash, Place, Root};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::DeserializeOwned};

pub(crate) trait Stored {
    type Spelling: Serialize + DeserializeOwned;

    fn spell(&self) -> Self::Spelling;
    fn read(spelling: Self::Spelling) -> Self;
}

pub(crate) fn serialize<T: Stored, S: Serializer>(
    value: &T,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    value.spell().serialize(serializer)
}

pub(crate) fn deserialize<'de, T: Stored, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<T, D::Error> {
    Deserialize::deserialize(deserializer).map(T::read)
}

/// A string, or a list of bytes if it is not UTF-8.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum PathSpelling {
    Text(String),
    Bytes(Vec<u8>),
}

impl From<&Path> for PathSpelling {
    fn from(path: &Path) -> Self {
        String::from_utf8(encode(path).into())
            .map_or_else(|error| Self::Bytes(error.into_bytes()), Self::Text)
    }
}

impl Stored for PathBuf {
    type Spelling = PathSpelling;

    fn spell(&self) -> PathSpelling {
        self.as_path().into()
    }

    fn read(spelling: PathSpelling) -> Self {
        decode(match spelling {
            PathSpelling::Text(text) => text.into(),
            PathSpelling::Bytes(bytes) => bytes,
        })
    }
}

/// A place in the inbox is its path alone.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum PlaceSpelling {
    Inbox(PathSpelling),
    Tree {
        root: PathSpelling,
        path: PathSpelling,
    },
}

impl Stored for Place {
    type Spelling = PlaceSpelling;

    fn spell(&self) -> PlaceSpelling {
        let path = self.path.spell();
        match &self.root {
            Root::Inbox => PlaceSpelling::Inbox(path),
            Root::Tree(tree) => PlaceSpelling::Tree {
                root: (**tree).into(),
                path,
            },
        }
    }

    fn read(spelling: PlaceSpelling) -> Self {
        match spelling {
            PlaceSpelling::Inbox(path) => Root::Inbox.join(PathBuf::read(path)),
            PlaceSpelling::Tree { root, path } => {
                Root::Tree(PathBuf::read(root).into()).join(PathBuf::read(path))
            }
        }
    }
}

impl<T: Stored> Stored for Option<T> {
    type Spelling = Option<T::Spelling>;

    fn spell(&self) -> Self::Spelling {
        self.as_ref().map(T::spell)
    }

    fn read(spelling: Self::Spelling) -> Self {
        spelling.map(T::read)
    }
}

impl<T: Stored> Stored for Vec<T> {
    type Spelling = Vec<T::Spelling>;

    fn spell(&self) -> Self::Spelling {
        self.iter().map(T::spell).collect()
    }

    fn read(spelling: Self::Spelling) -> Self {
        spelling.into_iter().map(T::read).collect()
    }
}

/// A hash that is not known is empty.
impl Stored for Option<Hash> {
    type Spelling = String;

    fn spell(&self) -> String {
        self.map(String::from).unwrap_or_default()
    }

    fn read(spelling: String) -> Self {
        spelling.parse().ok()
    }
}
