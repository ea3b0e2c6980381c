//! How a vector is stored, and how two stored ones are compared.

/// A scale, then one signed byte a dimension. The error in a cosine is about 0.001.
pub(crate) fn encode(vector: &[f32]) -> Vec<u8> {
    let top = vector
        .iter()
        .fold(f32::MIN_POSITIVE, |top, value| top.max(value.abs()));
    let values = vector
        .iter()
        .map(|value| ((value * 127.0 / top).round() as i8).cast_unsigned());
    (top / 127.0)
        .to_le_bytes()
        .into_iter()
        .chain(values)
        .collect()
}

fn split(encoded: &[u8]) -> (f32, &[u8]) {
    encoded
        .split_first_chunk()
        .map_or((0.0, &[]), |(scale, values)| {
            (f32::from_le_bytes(*scale), values)
        })
}

pub(crate) fn decode_into(encoded: &[u8], vector: &mut Vec<f32>) {
    let (scale, values) = split(encoded);
    vector.clear();
    vector.extend(
        values
            .iter()
            .map(|value| f32::from(value.cast_signed()) * scale),
    );
}

pub(crate) fn decode(encoded: &[u8]) -> Vec<f32> {
    let mut vector = Vec::new();
    decode_into(encoded, &mut vector);
    vector
}

/// The cosine of two encoded unit vectors; 0 if they are of different models' sizes.
pub(crate) fn cosine(left: &[u8], right: &[u8]) -> f32 {
    let ((left_scale, left), (right_scale, right)) = (split(left), split(right));
    if left.len() != right.len() {
        return 0.0;
    }
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn dot_with_avx2(left: &[u8], right: &[u8]) -> i32 {
            dot(left, right)
        }
        // SAFETY: the processor has AVX2, as just checked.
        return unsafe { dot_with_avx2(left, right) } as f32 * left_scale * right_scale;
    }
    dot(left, right) as f32 * left_scale * right_scale
}

#[inline(always)]
fn dot(left: &[u8], right: &[u8]) -> i32 {
    left.iter()
        .zip(right)
        .map(|(a, b)| i32::from(a.cast_signed()) * i32::from(b.cast_signed()))
        .sum()
}
