//! The models that dz knows, and their pins.

/// A set of files that is fetched together.
#[derive(Debug)]
#[non_exhaustive]
pub struct Model {
    /// The name used on the command line.
    pub name: &'static str,
    /// What it is for.
    pub purpose: &'static str,
    /// Its licence.
    pub licence: &'static str,
    pub(crate) folder: &'static str,
    pub(crate) parts: &'static [Part],
}

/// A file on the shelf: a remote file, or a run of its bytes.
#[derive(Debug)]
pub(crate) struct Part {
    pub(crate) name: &'static str,
    /// The path on the hub, pinned revision included.
    pub(crate) source: &'static str,
    pub(crate) offset: u64,
    pub(crate) bytes: u64,
    pub(crate) sha256: &'static str,
}

impl Model {
    /// The size of its download.
    pub fn bytes(&self) -> u64 {
        self.parts.iter().map(|part| part.bytes).sum()
    }
}

/// Every model, in the order of need.
pub static ALL: &[&Model] = &[&EMBEDDER_TEXT, &EMBEDDER_PICTURES, &OCR, &TABPFN];

// The checkpoint keeps each tower's tensors together, so the unused audio tower (611 MB) is skipped.
const CHECKPOINT: &str =
    "google/embeddinggemma-2/resolve/f9972ac22e696a105c482202646979e33e4b5a1e/model.safetensors";

/// EmbeddingGemma 2's tokenizer and text tower.
pub static EMBEDDER_TEXT: Model = Model {
    name: "embeddinggemma-2-text",
    purpose: "search and kinds",
    licence: "Apache-2.0",
    folder: "embeddinggemma-2",
    parts: &[
        Part {
            name: "tensors.header",
            source: CHECKPOINT,
            offset: 0,
            bytes: 171_304,
            sha256: "75e406407f6c97cc0576e839499c190c5182b27f20d0e774636ef7bef0bf9ac8",
        },
        Part {
            name: "tokenizer.json",
            source: "google/embeddinggemma-2/resolve/f9972ac22e696a105c482202646979e33e4b5a1e/tokenizer.json",
            offset: 0,
            bytes: 32_170_510,
            sha256: "4d777ef5bdc1aa36227abdfb77c3e49e7b9c892d16e1b6bda41c393504828be4",
        },
        Part {
            name: "text.tensors",
            source: CHECKPOINT,
            offset: 611_394_344,
            bytes: 542_791_728,
            sha256: "e3ab3409b5b5b53be33aa79943e3325941ae09defe7086df051a15ddf3aef58a",
        },
    ],
};

/// EmbeddingGemma 2's picture tower, which shares a folder with [`EMBEDDER_TEXT`].
pub static EMBEDDER_PICTURES: Model = Model {
    name: "embeddinggemma-2-pictures",
    purpose: "search and kinds for pictures",
    licence: "Apache-2.0",
    folder: "embeddinggemma-2",
    parts: &[Part {
        name: "pictures.tensors",
        source: CHECKPOINT,
        offset: 1_154_186_072,
        bytes: 334_729_216,
        sha256: "dfbfcaac5060d8afb44e346dd23d71eea99cdfb18f8516c5ed6dd3ab42333b77",
    }],
};

/// PP-OCRv6 small: a text detector, a line recogniser and its alphabet.
pub static OCR: Model = Model {
    name: "pp-ocrv6-small",
    purpose: "the text in scans and photos",
    licence: "Apache-2.0",
    folder: "pp-ocrv6-small",
    parts: &[
        Part {
            name: "det/inference.onnx",
            source: "PaddlePaddle/PP-OCRv6_small_det_onnx/resolve/28fe5895c24fd108c19eb3e8479f4ab385fbfc62/inference.onnx",
            offset: 0,
            bytes: 9_880_512,
            sha256: "d73e0058b7a8086bbd57f3d10b8bcd4ff95363f67e06e2762b5e814fe9c9410e",
        },
        Part {
            name: "rec/inference.onnx",
            source: "PaddlePaddle/PP-OCRv6_small_rec_onnx/resolve/b8f84f0b80c529de40b4fbb3544b84fa7233a513/inference.onnx",
            offset: 0,
            bytes: 21_159_378,
            sha256: "5435fd747c9e0efe15a96d0b378d5bd157e9492ed8fd80edf08f30d02fa24634",
        },
        Part {
            name: "rec/inference.yml",
            source: "PaddlePaddle/PP-OCRv6_small_rec_onnx/resolve/b8f84f0b80c529de40b4fbb3544b84fa7233a513/inference.yml",
            offset: 0,
            bytes: 150_579,
            sha256: "ab078671bb49f06228eadccd34f1bb501e157f7a047095ffb943ba81512c77d1",
        },
    ],
};

/// The weights of the TabPFN v2 classifier. Later versions are not for commercial use.
pub static TABPFN: Model = Model {
    name: "tabpfn-v2",
    purpose: "which moves to ask about first",
    licence: "Prior Labs License (Built with PriorLabs-TabPFN)",
    folder: "tabpfn-v2",
    parts: &[Part {
        name: "tabpfn-v2-classifier.ckpt",
        source: "Prior-Labs/TabPFN-v2-clf/resolve/275f19d2add9c2c0de38f9ebaded3856599fa2e7/tabpfn-v2-classifier.ckpt",
        offset: 0,
        bytes: 29_016_968,
        sha256: "f65a35685aeef42e31b796d9bfa34e68d6fc780bc98e7bff7763802964cf435f",
    }],
};
