//! Pictures that people send. Each is decoded and written afresh, which drops what a camera notes, such as the place.

use std::io::Cursor;
use std::sync::{Mutex, PoisonError};

use anyhow::{Result, bail};
use base64::prelude::{BASE64_STANDARD, Engine};
use resvg::tiny_skia::{Color, FilterQuality, IntSize, Pixmap, PixmapPaint, Transform};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::canvas::blank;
use crate::engine::map::Picture;

const MOST_MEGAPIXELS: usize = 26;
const MOST_ACROSS: usize = 10_000;
const PNG: &[u8] = b"\x89PNG";
const JPEG: &[u8] = b"\xff\xd8\xff";
const DAMAGED: &str = "the picture is damaged; save it again as PNG or JPEG";

pub fn is_picture(bytes: &[u8]) -> bool {
    bytes.starts_with(PNG) || bytes.starts_with(JPEG)
}

/// A player's photo, as it is kept.
pub fn snapshot(bytes: &[u8]) -> Result<Vec<u8>, String> {
    copy(bytes, 1600, 400_000).map(|(_, jpeg)| jpeg)
}

/// A club's picture as a map keeps it, with no pins yet.
pub fn backdrop(bytes: &[u8]) -> Result<Picture, String> {
    let (size, jpeg) = copy(bytes, 2400, 900_000)?;
    Ok(Picture { size, pins: Vec::new(), jpeg: BASE64_STANDARD.encode(jpeg).into() })
}

/// A photo that is kept, in at most so many bytes.
pub fn within(jpeg: Vec<u8>, bytes: usize) -> Result<Vec<u8>> {
    if jpeg.len() <= bytes { Ok(jpeg) } else { squeeze(&decode(&jpeg).map_err(anyhow::Error::msg)?, 1200, bytes) }
}

/// Its own size, and a JPEG of it that is no larger than is asked.
fn copy(bytes: &[u8], across: u32, most_bytes: usize) -> Result<([u16; 2], Vec<u8>), String> {
    // The largest takes 100 MB to unpack, so they take turns.
    static UNPACKING: Mutex<()> = Mutex::new(());
    let _turn = UNPACKING.lock().unwrap_or_else(PoisonError::into_inner);
    let pixels = decode(bytes)?;
    let jpeg = squeeze(&pixels, across, most_bytes).map_err(|_| DAMAGED)?;
    Ok(([pixels.width() as u16, pixels.height() as u16], jpeg))
}

/// Upright and opaque. Its size is checked before anything is unpacked.
pub fn decode(bytes: &[u8]) -> Result<Pixmap, String> {
    match bytes {
        _ if bytes.starts_with(PNG) => from_png(bytes),
        _ if bytes.starts_with(JPEG) => from_jpeg(bytes),
        _ => Err("it is not a PNG or JPEG picture; save it as one".into()),
    }
}

fn allowed(width: usize, height: usize) -> Result<IntSize, String> {
    if width.max(height) > MOST_ACROSS || width * height > MOST_MEGAPIXELS * 1_000_000 {
        let limit = format!("{MOST_MEGAPIXELS} million in all, or {MOST_ACROSS} across");
        return Err(format!("it is {width} by {height} pixels, and the limit is {limit}; make it smaller"));
    }
    IntSize::from_wh(width as u32, height as u32).ok_or(DAMAGED.into())
}

fn from_png(bytes: &[u8]) -> Result<Pixmap, String> {
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::normalize_to_color8() | png::Transformations::ALPHA);
    let header = decoder.read_header_info().map_err(|_| DAMAGED)?;
    let size = allowed(header.width as usize, header.height as usize)?;
    let (mut reader, area) = (decoder.read_info().map_err(|_| DAMAGED)?, (size.width() * size.height()) as usize);
    let mut data = vec![0; 4 * area];
    let samples = reader.next_frame(&mut data).map_err(|_| DAMAGED)?.color_type.samples();
    // From the end, so that grey is widened in place. What is transparent becomes white.
    for at in (0..area).rev() {
        let alpha = data[samples * at + samples - 1];
        if samples < 4 || alpha < 255 {
            let from = if samples < 4 { [2 * at; 3] } else { [4 * at, 4 * at + 1, 4 * at + 2] };
            let [r, g, b] = from.map(|at| 255 - (u16::from(255 - data[at]) * u16::from(alpha) / 255) as u8);
            data[4 * at..][..4].copy_from_slice(&[r, g, b, 255]);
        }
    }
    Pixmap::from_vec(data, size).ok_or(DAMAGED.into())
}

fn from_jpeg(bytes: &[u8]) -> Result<Pixmap, String> {
    let any_size = DecoderOptions::default().set_max_width(usize::MAX).set_max_height(usize::MAX);
    let mut decoder =
        JpegDecoder::new_with_options(Cursor::new(bytes), any_size.jpeg_set_out_colorspace(ColorSpace::RGBA));
    decoder.decode_headers().map_err(|_| DAMAGED)?;
    let info = decoder.info().ok_or(DAMAGED)?;
    let size = allowed(info.width.into(), info.height.into())?;
    let pixels = Pixmap::from_vec(decoder.decode().map_err(|_| DAMAGED)?, size).ok_or(DAMAGED)?;
    let notes = decoder.exif().and_then(|raw| exif::Reader::new().read_raw(raw.clone()).ok());
    let held = notes.and_then(|notes| notes.get_field(exif::Tag::Orientation, exif::In::PRIMARY)?.value.get_uint(0));
    upright(pixels, held.unwrap_or(1)).map_err(|_| DAMAGED.into())
}

/// A phone stores its sensor's rows, and notes which way up it was held.
fn upright(pixels: Pixmap, orientation: u32) -> Result<Pixmap> {
    let (width, height) = (pixels.width(), pixels.height());
    let (w, h) = (width as f32, height as f32);
    let [a, b, c, d, x, y] = match orientation {
        2 => [-1.0, 0.0, 0.0, 1.0, w, 0.0],
        3 => [-1.0, 0.0, 0.0, -1.0, w, h],
        4 => [1.0, 0.0, 0.0, -1.0, 0.0, h],
        5 => [0.0, 1.0, 1.0, 0.0, 0.0, 0.0],
        6 => [0.0, 1.0, -1.0, 0.0, h, 0.0],
        7 => [0.0, -1.0, -1.0, 0.0, h, w],
        8 => [0.0, -1.0, 1.0, 0.0, 0.0, w],
        _ => return Ok(pixels),
    };
    let mut turned = if orientation > 4 { blank(height, width) } else { blank(width, height) }?;
    turned.draw_pixmap(0, 0, pixels.as_ref(), &PixmapPaint::default(), Transform::from_row(a, b, c, d, x, y), None);
    Ok(turned)
}

/// With its longer side so many pixels. It is halved in steps, since one long step would skip pixels.
pub fn shrink(pixels: &Pixmap, across: u32) -> Result<Pixmap> {
    let longer = pixels.width().max(pixels.height());
    if longer <= across {
        return Ok(pixels.clone());
    }
    let next = across.max(longer / 2);
    let [width, height] = [pixels.width(), pixels.height()].map(|side| (side * next / longer).max(1));
    let mut smaller = blank(width, height)?;
    smaller.fill(Color::WHITE);
    let scale = Transform::from_scale(width as f32 / pixels.width() as f32, height as f32 / pixels.height() as f32);
    let paint = PixmapPaint { quality: FilterQuality::Bilinear, ..PixmapPaint::default() };
    smaller.draw_pixmap(0, 0, pixels.as_ref(), &paint, scale, None);
    if next == across { Ok(smaller) } else { shrink(&smaller, across) }
}

pub fn jpeg(pixels: &Pixmap, quality: u8) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let (width, height) = (pixels.width().try_into()?, pixels.height().try_into()?);
    jpeg_encoder::Encoder::new(&mut bytes, quality).encode(
        pixels.data(),
        width,
        height,
        jpeg_encoder::ColorType::Rgba,
    )?;
    Ok(bytes)
}

/// A JPEG that is at most so many pixels across, and smaller if that is what it takes to fit so many bytes.
pub fn squeeze(pixels: &Pixmap, across: u32, bytes: usize) -> Result<Vec<u8>> {
    let mut across = across.min(pixels.width().max(pixels.height()));
    while across > 0 {
        let made = jpeg(&shrink(pixels, across)?, 76)?;
        if made.len() <= bytes {
            return Ok(made);
        }
        // Its size falls more slowly than its area.
        across = (across as f32 * (bytes as f32 / made.len() as f32).powf(0.7) * 0.97) as u32;
    }
    bail!("no picture fits in {bytes} bytes")
}
