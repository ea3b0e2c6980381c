//! A TIFF's page in one of the fax codings, of which the `tiff` crate knows only Group 4.

use hayro_ccitt::{DecodeSettings, DecoderContext, EncodingMode};
use image::GrayImage;
use tiff::tags::Tag;

use super::tiff::Decoder;
use crate::ReadError;
use crate::error::Result;

const GROUP_3_OPTIONS: Tag = Tag::Unknown(292);

/// `None` if the present page is coded otherwise. Its size must have been checked.
pub(super) fn decode(decoder: &mut Decoder, bytes: &[u8]) -> Option<Result<GrayImage>> {
    let (width, height) = decoder.dimensions().ok()?;
    let offsets = decoder.get_tag_u64_vec(Tag::StripOffsets).ok()?;
    let lengths = decoder.get_tag_u64_vec(Tag::StripByteCounts).ok()?;
    let mut number = |tag| decoder.get_tag_u32(tag).ok();
    let compression = number(Tag::Compression)?;
    let encoding = match compression {
        3 if number(GROUP_3_OPTIONS).is_some_and(|options| options & 1 == 1) => {
            EncodingMode::Group3_2D
        }
        2 | 3 => EncodingMode::Group3_1D,
        4 => EncodingMode::Group4,
        _ => return None,
    };
    let strip_rows = number(Tag::RowsPerStrip).unwrap_or(height).clamp(1, height);
    let starts_with_low_bit = number(Tag::FillOrder) == Some(2);
    let paper = if number(Tag::PhotometricInterpretation) == Some(1) {
        0
    } else {
        255
    };

    let (mut samples, mut is_blank) = (vec![paper; width as usize * height as usize], true);
    let bands = samples.chunks_mut(width as usize * strip_rows as usize);
    for (band, (offset, length)) in bands.zip(offsets.into_iter().zip(lengths)) {
        let rest = bytes.get(offset as usize..).unwrap_or_default();
        let mut strip = rest[..rest.len().min(length as usize)].to_vec();
        if starts_with_low_bit {
            strip
                .iter_mut()
                .for_each(|byte| *byte = byte.reverse_bits());
        }
        let mut context = DecoderContext::new(DecodeSettings {
            columns: width,
            rows: band.len() as u32 / width,
            end_of_block: true,
            end_of_line: compression == 3,
            rows_are_byte_aligned: compression == 2,
            encoding,
            strict: false,
        });
        let mut rows = Rows {
            rest: band.chunks_mut(width as usize),
            ink: !paper,
            count: 0,
        };
        // A line that was lost on the wire leaves the rows before it.
        let _ = hayro_ccitt::decode(&strip, &mut rows, &mut context);
        is_blank &= rows.count == 0;
    }
    let image = GrayImage::from_raw(width, height, samples).filter(|_| !is_blank);
    Some(image.ok_or(ReadError::Damaged))
}

struct Rows<'a> {
    rest: std::slice::ChunksMut<'a, u8>,
    ink: u8,
    count: usize,
}

impl hayro_ccitt::Decoder for Rows<'_> {
    fn push_row(&mut self, changes: &[u32]) {
        let Some(row) = self.rest.next() else { return };
        for run in changes.chunks(2) {
            let end = run.get(1).map_or(row.len(), |end| *end as usize);
            row.get_mut(run[0] as usize..end)
                .unwrap_or_default()
                .fill(self.ink);
        }
        self.count += 1;
    }
}
