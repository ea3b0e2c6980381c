//! Gemma's byte-pair tokenizer, over a table that is mapped instead of parsed.
//!
//! Parsing `tokenizer.json` takes longer than a whole search, so it is compiled once into sorted
//! records. Control tokens are left out: a file that spells one gets ordinary text.

use std::{
    cmp::Reverse,
    collections::{BinaryHeap, HashMap},
    fs,
    io::Write,
    path::Path,
};

use memmap2::{Mmap, MmapMut};
use serde::Deserialize;

use super::{Error, weights::map};

/// The table's file, with the version of its layout.
const TABLE: &str = "tokenizer.table-1";
/// No token is longer, so more text than this many characters a token is never needed.
const LONGEST_TOKEN: usize = 32;

/// `[left, right, rank, token]` for a merge. For a single character or byte, `left` is one of
/// the marks below. The last record is `END_RECORD`, which shows that the table is whole.
type Record = [u32; 4];
const CHARACTER: u32 = u32::MAX - 2;
const BYTE: u32 = u32::MAX - 1;
const END_RECORD: Record = [u32::MAX; 4];

pub(super) struct Tokenizer {
    table: Mmap,
}

/// A token in a linked list that shrinks as neighbours merge.
struct Symbol {
    token: Option<u32>,
    previous: Option<usize>,
    next: usize,
}

impl Tokenizer {
    pub(super) fn open(folder: &Path) -> Result<Self, Error> {
        if let Ok(table) = map(&folder.join(TABLE))
            && bytemuck::try_cast_slice(&table).is_ok_and(|all| all.last() == Some(&END_RECORD))
        {
            return Ok(Self { table });
        }
        let records = compile(&fs::read(folder.join("tokenizer.json"))?)?;
        let bytes: &[u8] = bytemuck::cast_slice(&records);
        // A read-only models folder still works; it only starts more slowly.
        let _ = save(folder, bytes);
        let mut table = MmapMut::map_anon(bytes.len())?;
        table.copy_from_slice(bytes);
        Ok(Self {
            table: table.make_read_only()?,
        })
    }

    /// The first `limit` tokens of `text`.
    pub(super) fn encode(&self, text: &str, limit: usize) -> Vec<u32> {
        let mut symbols = Vec::new();
        let mut push = |token| {
            let at = symbols.len();
            symbols.push(Symbol {
                token: Some(token),
                previous: at.checked_sub(1),
                next: at + 1,
            });
        };
        for character in text.chars().take(limit * LONGEST_TOKEN) {
            let character = if character == ' ' { '▁' } else { character };
            match self.find(CHARACTER, character.into()) {
                Some((_, token)) => push(token),
                None => (character.encode_utf8(&mut [0; 4]).bytes())
                    .filter_map(|byte| self.find(BYTE, byte.into()))
                    .for_each(|(_, token)| push(token)),
            }
        }
        self.merge(&mut symbols);
        symbols
            .iter()
            .filter_map(|symbol| symbol.token)
            .take(limit)
            .collect()
    }

    /// Merges neighbours, lowest rank first and then leftmost.
    fn merge(&self, symbols: &mut [Symbol]) {
        let pair_at = |symbols: &[Symbol], at: usize| {
            let (rank, token) =
                self.find(symbols[at].token?, symbols.get(symbols[at].next)?.token?)?;
            Some(Reverse((rank, at, token)))
        };
        let mut queue: BinaryHeap<_> = (0..symbols.len())
            .filter_map(|at| pair_at(symbols, at))
            .collect();
        while let Some(pair @ Reverse((_, at, token))) = queue.pop() {
            if pair_at(symbols, at) != Some(pair) {
                continue;
            }
            let absorbed = symbols[at].next;
            let next = symbols[absorbed].next;
            symbols[absorbed].token = None;
            (symbols[at].token, symbols[at].next) = (Some(token), next);
            if let Some(following) = symbols.get_mut(next) {
                following.previous = Some(at);
            }
            queue.extend(
                symbols[at]
                    .previous
                    .and_then(|previous| pair_at(symbols, previous)),
            );
            queue.extend(pair_at(symbols, at));
        }
    }

    /// The rank and token of a record.
    fn find(&self, left: u32, right: u32) -> Option<(u32, u32)> {
        let records: &[Record] = bytemuck::cast_slice(&self.table);
        let at = records
            .binary_search_by_key(&(left, right), |record| (record[0], record[1]))
            .ok()?;
        Some((records[at][2], records[at][3]))
    }
}

fn compile(json: &[u8]) -> Result<Vec<Record>, Error> {
    #[derive(Deserialize)]
    struct Definition {
        model: Model,
    }
    #[derive(Deserialize)]
    struct Model {
        vocab: HashMap<String, u32>,
        merges: Vec<(String, String)>,
    }
    let Model { vocab, merges } = serde_json::from_slice::<Definition>(json)?.model;
    let token = |text: &str| vocab.get(text).copied();

    let merges = merges.iter().zip(0..).filter_map(|((left, right), rank)| {
        Some([
            token(left)?,
            token(right)?,
            rank,
            token(&format!("{left}{right}"))?,
        ])
    });
    let characters = vocab.iter().filter_map(|(text, &token)| {
        Some([CHARACTER, text.parse::<char>().ok()?.into(), 0, token])
    });
    let bytes =
        (0..256).filter_map(|byte| Some([BYTE, byte, 0, token(&format!("<0x{byte:02X}>"))?]));
    let mut records: Vec<_> = merges
        .chain(characters)
        .chain(bytes)
        .chain([END_RECORD])
        .collect();
    records.sort_unstable();
    Ok(records)
}

fn save(folder: &Path, table: &[u8]) -> std::io::Result<()> {
    let mut file = dz_os::files::draft_in(folder)?;
    file.write_all(table)?;
    file.as_file().sync_all()?;
    file.persist(folder.join(TABLE))?;
    Ok(())
}
