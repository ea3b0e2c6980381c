//! Reads weights from a file of `torch.save`: a zip of one pickle and the tensors' storages.

use std::{
    collections::{HashMap, hash_map::Entry},
    fs::{self, File},
    io::{BufReader, Read},
    path::Path,
};

use half::{bf16, f16};
use zip::ZipArchive;

use super::pickle::{Pickle, Value};

/// The official file has 29 MB. This leaves room for f64, or for an optimiser's state.
const MAX_FILE_BYTES: u64 = 128 << 20;
const MAX_PICKLE_BYTES: u64 = 1 << 20;
const DAMAGED: &str = "it is damaged";

/// A tensor that the graph needs.
pub(super) struct Wanted {
    /// A `*` stands for each layer's number, and the first axis then counts the layers.
    pub(super) name: String,
    pub(super) shape: Vec<usize>,
}

/// The values of each wanted tensor, in row-major order.
pub(super) fn read(path: &Path, wanted: &[Wanted]) -> Result<Vec<Vec<f32>>, String> {
    let mut archive = Archive::open(path)?;
    let pickle = archive.entry("data.pkl", MAX_PICKLE_BYTES)?;
    let pickle = Pickle::parse(&pickle).ok_or(DAMAGED)?;
    let state = pickle.root().find(|key| key == b"state_dict");
    let state = state.ok_or("it has no state_dict")?;

    let mut storages = HashMap::new();
    let mut append = |name: &str, shape: &[usize], values: &mut Vec<f32>| {
        let tensor = find(state, name).ok_or_else(|| another_model("lacks", name))?;
        let view = View::of(tensor).ok_or_else(|| format!("{name} is not a tensor of floats"))?;
        if view.shape != shape {
            return Err(another_model("has another shape for", name));
        }
        let storage = match storages.entry(view.storage.clone()) {
            Entry::Occupied(slot) => slot.into_mut(),
            Entry::Vacant(slot) => slot.insert(archive.entry(&view.storage, MAX_FILE_BYTES)?),
        };
        view.gather(storage, values)
            .ok_or_else(|| format!("{name} is damaged"))
    };
    let whole = |Wanted { name, shape }: &Wanted| {
        let mut values = Vec::new();
        match shape.split_first() {
            Some((&layers, shape)) if name.contains('*') => {
                let in_layer = |layer: usize| name.replace('*', &layer.to_string());
                if find(state, &in_layer(layers)).is_some() {
                    return Err(another_model("has", &in_layer(layers)));
                }
                (0..layers).try_for_each(|layer| append(&in_layer(layer), shape, &mut values))?;
            }
            _ => append(name, shape, &mut values)?,
        }
        Ok(values)
    };
    wanted.iter().map(whole).collect()
}

fn another_model(verb: &str, name: &str) -> String {
    format!("it is not the TabPFN v2 classifier, as it {verb} {name}")
}

fn find<'a>(state: Value<'a>, name: &str) -> Option<Value<'a>> {
    // The encoder's number depends on how many steps without weights come before it.
    let is_encoder = |key: &[u8]| key.starts_with(b"encoder.") && key.ends_with(b".layer.weight");
    state.find(|key| key == name.as_bytes() || is_encoder(key) && is_encoder(name.as_bytes()))
}

struct Archive {
    zip: ZipArchive<BufReader<File>>,
    /// The one folder that holds everything, named after the file as it was first saved.
    folder: String,
    /// How much more may be unpacked.
    allowance: u64,
}

impl Archive {
    fn open(path: &Path) -> Result<Self, String> {
        let about = fs::metadata(path).map_err(|error| error.to_string())?;
        // Opening a pipe would wait for ever.
        if !about.is_file() {
            return Err("it is not a file".into());
        }
        if about.len() > MAX_FILE_BYTES {
            return Err("it is too large to be the TabPFN v2 classifier".into());
        }
        let file = File::open(path).map_err(|error| error.to_string())?;
        let zip = ZipArchive::new(BufReader::new(file))
            .map_err(|_| "it is cut short, or not a PyTorch checkpoint")?;
        let folder = zip
            .file_names()
            .find_map(|name| Some(name.ok()?.strip_suffix("/data.pkl")?.to_owned()))
            .ok_or("it is not a PyTorch checkpoint")?;
        Ok(Self {
            zip,
            folder,
            allowance: MAX_FILE_BYTES,
        })
    }

    fn entry(&mut self, name: &str, limit: u64) -> Result<Vec<u8>, String> {
        let entry = self.zip.by_name(&format!("{}/{name}", self.folder));
        let entry = entry.map_err(|_| DAMAGED)?;
        let size = entry.size();
        if size > limit.min(self.allowance) {
            return Err("it holds too much to be the TabPFN v2 classifier".into());
        }
        self.allowance -= size;
        let mut bytes = Vec::with_capacity(size as usize);
        // Asking for one byte more reaches the end, where the entry's checksum is checked.
        match entry.take(size + 1).read_to_end(&mut bytes) {
            Ok(read) if read as u64 == size => Ok(bytes),
            _ => Err(DAMAGED.into()),
        }
    }
}

#[derive(Clone, Copy)]
enum Float {
    F16,
    Bf16,
    F32,
    F64,
}

impl Float {
    fn read(self, storage: &[u8], index: usize) -> Option<f32> {
        fn at<const N: usize>(storage: &[u8], index: usize) -> Option<[u8; N]> {
            storage.as_chunks().0.get(index).copied()
        }
        Some(match self {
            Self::F16 => f16::from_le_bytes(at(storage, index)?).into(),
            Self::Bf16 => bf16::from_le_bytes(at(storage, index)?).into(),
            Self::F32 => f32::from_le_bytes(at(storage, index)?),
            Self::F64 => f64::from_le_bytes(at(storage, index)?) as f32,
        })
    }
}

/// Where a tensor's values lie in a storage, which it may share.
struct View {
    storage: String,
    float: Float,
    offset: usize,
    shape: Vec<usize>,
    strides: Vec<usize>,
}

impl View {
    fn of(tensor: Value) -> Option<Self> {
        let (function, arguments) = match tensor.call()? {
            (b"_rebuild_parameter" | b"_rebuild_parameter_with_state", arguments) => {
                arguments.item(0)?.call()?
            }
            call => call,
        };
        if function != b"_rebuild_tensor_v2" {
            return None;
        }
        let storage = arguments.item(0)?;
        let float = match storage.item(1)?.symbol()? {
            b"HalfStorage" => Float::F16,
            b"BFloat16Storage" => Float::Bf16,
            b"FloatStorage" => Float::F32,
            b"DoubleStorage" => Float::F64,
            _ => return None,
        };
        let sizes =
            |place| -> Option<Vec<_>> { arguments.item(place)?.items().map(Value::size).collect() };
        let (shape, strides) = (sizes(2)?, sizes(3)?);
        (shape.len() == strides.len()).then_some(Self {
            storage: format!("data/{}", str::from_utf8(storage.item(2)?.text()?).ok()?),
            float,
            offset: arguments.item(1)?.size()?,
            shape,
            strides,
        })
    }

    /// Appends the values, unless one is outside the storage or not finite.
    fn gather(&self, storage: &[u8], values: &mut Vec<f32>) -> Option<()> {
        let mut axes = self.shape.iter().zip(&self.strides);
        let (&width, &step) = axes.next_back()?;
        let walk = |start: usize, count: usize, stride: usize| {
            (0..count).map(move |index| start.saturating_add(index.saturating_mul(stride)))
        };
        let rows = axes.fold(vec![self.offset], |starts, (&count, &stride)| {
            let starts = starts.into_iter();
            starts
                .flat_map(|start| walk(start, count, stride))
                .collect()
        });
        for start in rows {
            for index in walk(start, width, step) {
                values.push(self.float.read(storage, index).filter(|v| v.is_finite())?);
            }
        }
        Some(())
    }
}
