//! Scales pictures with vector instructions, which `image` does not use.

use fast_image_resize::{
    FilterType, ResizeAlg, ResizeOptions, Resizer,
    images::{TypedImage, TypedImageRef},
    pixels::U8x3,
};
use image::RgbImage;

pub(crate) fn resize(picture: &RgbImage, width: u32, height: u32, filter: FilterType) -> RgbImage {
    const SOUND: &str = "an RgbImage holds all of its pixels";
    let mut scaled = RgbImage::new(width, height);
    let from = TypedImageRef::<U8x3>::from_buffer(picture.width(), picture.height(), picture)
        .expect(SOUND);
    let mut to = TypedImage::from_buffer(width, height, &mut scaled).expect(SOUND);
    let options = ResizeOptions::new().resize_alg(ResizeAlg::Convolution(filter));
    Resizer::new()
        .resize_typed(&from, &mut to, &options)
        .expect("nothing is cropped");
    scaled
}
