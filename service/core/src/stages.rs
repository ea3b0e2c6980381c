//! The stages of work that a file may still need.

bitflags::bitflags! {
    /// The index keeps these bits for each file, so their values never change.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
    pub(crate) struct Stages: u32 {
        const READ = 1;
        const CLASSIFY = 1 << 1;
        /// Decoding its first picture.
        const LOOK = 1 << 2;
        /// Embedding the start of its text, and its description.
        const EMBED_TEXT = 1 << 3;
        const EMBED_PICTURE = 1 << 4;
        const EMBED_PASSAGES = 1 << 5;
        const OCR = 1 << 6;
        /// Reading it again at some later time, since the reader crashed or timed out.
        const RETRY = 1 << 7;
        /// Classifying it again when the chat model changes, since one has answered about it.
        const REJUDGE = 1 << 8;
        /// OCR of the pages and pictures that its kind does not rest on.
        const LATER_PAGES = 1 << 9;
        /// OCR once more, when Tesseract has gained a language, since print was left unread.
        const OTHER_SCRIPTS = 1 << 10;
        /// Classifying it again when the corrections change, since one of its facts is the user's.
        const RECORRECT = 1 << 11;
        /// Seeking the clues of a paper.
        const CLUES = 1 << 12;
    }
}

impl Stages {
    pub(crate) const EMBED: Self = Self::EMBED_TEXT
        .union(Self::EMBED_PICTURE)
        .union(Self::EMBED_PASSAGES);
    /// What a file's kind rests on, once it is read.
    pub(crate) const UNDERSTAND: Self = Self::LOOK
        .union(Self::OCR)
        .union(Self::EMBED_TEXT)
        .union(Self::EMBED_PICTURE);
    /// What only search gains from.
    pub(crate) const DEEPEN: Self = Self::LATER_PAGES.union(Self::EMBED_PASSAGES);
    /// What runs OCR.
    pub(crate) const RECOGNISE: Self = Self::OCR.union(Self::LATER_PAGES);
    /// What makes a file searchable by its words. No model runs.
    pub(crate) const KEYWORDS: Self = Self::READ.union(Self::CLASSIFY);
    /// What a new file needs.
    pub(crate) const NEW: Self = Self::KEYWORDS.union(Self::UNDERSTAND).union(Self::DEEPEN);

    pub(crate) fn of(file: &dz_index::File) -> Self {
        Self::from_bits_retain(file.pending)
    }

    pub(crate) fn only_if(self, is_wanted: bool) -> Self {
        if is_wanted { self } else { Self::empty() }
    }
}
