//! Scenes of one map as an animated GIF.

use anyhow::{Context, Result, ensure};
use color_quant::NeuQuant;
use gif::{DisposalMethod, Encoder, Frame, Repeat};
use resvg::tiny_skia::{IntSize, Pixmap};

use super::scene::Scene;
use super::{paint, photo};
use crate::engine::map::Map;

const ACROSS: u32 = 1000;
/// The palette's last entry, for a pixel that is as it was in the frame before.
const UNCHANGED: u8 = 255;
/// In hundredths of a second.
const EACH: u16 = 120;
const AT_THE_END: u16 = 400;

/// If it would be over so many bytes, every other frame is dropped until it is not. The last is always kept.
pub fn film(map: &Map, scenes: &[Scene], most_bytes: usize) -> Result<Vec<u8>> {
    let (last, earlier) = scenes.split_last().context("there is nothing to show")?;
    let all = &last.realms;
    let painted = |scene: &Scene| {
        // A realm that joined late is listed from the start, so that the legend changes little.
        let realms = scene.realms.iter().chain(all.iter().skip(scene.realms.len())).cloned().collect();
        paint(map, &Scene { realms, ..scene.clone() }, false)
    };
    let (first, last) = (painted(&scenes[0])?, painted(last)?);
    let height = first.height().max(last.height());
    let fitted = |picture| photo::shrink(&with_height(picture, height)?, ACROSS);
    let picture = |scene| fitted(painted(scene)?);
    // The last picture has the most of the realms' colours, and the first has any that have fallen.
    let (first, last) = (fitted(first)?, fitted(last)?);
    let palette = NeuQuant::new(20, UNCHANGED.into(), &[first.data(), last.data()].concat());
    let mut known = vec![UNCHANGED; 1 << 18];
    let mut indexed = |pixels: &[u8]| -> Vec<u8> {
        let index = |pixel: &[u8]| {
            let slot =
                &mut known[(pixel[0] as usize >> 2) << 12 | (pixel[1] as usize >> 2) << 6 | pixel[2] as usize >> 2];
            if *slot == UNCHANGED {
                *slot = palette.index_of(pixel) as u8;
            }
            *slot
        };
        pixels.chunks_exact(4).map(index).collect()
    };
    let mut frames = earlier.iter().map(|scene| Ok(indexed(picture(scene)?.data()))).collect::<Result<Vec<_>>>()?;
    frames.push(indexed(last.data()));
    ensure!(frames.iter().all(|frame| frame.len() == frames[0].len()), "the scenes differ in size");
    loop {
        let bytes = encode(&frames, [last.width() as u16, last.height() as u16], &palette.color_map_rgb())?;
        if bytes.len() <= most_bytes {
            return Ok(bytes);
        }
        ensure!(frames.len() > 1, "one frame is over {most_bytes} bytes");
        frames = frames.into_iter().rev().step_by(2).rev().collect();
    }
}

/// A change of team can change the legend's height. Its foot is plain, so that is what is drawn out or cut.
fn with_height(picture: Pixmap, height: u32) -> Result<Pixmap> {
    let (size, row) = (IntSize::from_wh(picture.width(), height), 4 * picture.width() as usize);
    let mut pixels = picture.take();
    while pixels.len() < row * height as usize {
        pixels.extend_from_within(pixels.len() - row..);
    }
    pixels.truncate(row * height as usize);
    size.and_then(|size| Pixmap::from_vec(pixels, size)).context("the picture has no area")
}

fn encode(frames: &[Vec<u8>], [width, height]: [u16; 2], palette: &[u8]) -> Result<Vec<u8>> {
    let mut encoder = Encoder::new(Vec::new(), width, height, palette)?;
    encoder.set_repeat(Repeat::Infinite)?;
    for (n, pixels) in frames.iter().enumerate() {
        let changed = |(&now, &was)| if now == was { UNCHANGED } else { now };
        let buffer = if n == 0 { pixels.clone() } else { pixels.iter().zip(&frames[n - 1]).map(changed).collect() };
        let delay = if n + 1 == frames.len() { AT_THE_END } else { EACH };
        let (dispose, transparent) = (DisposalMethod::Keep, Some(UNCHANGED));
        encoder.write_frame(&Frame {
            width,
            height,
            delay,
            dispose,
            transparent,
            buffer: buffer.into(),
            ..Frame::default()
        })?;
    }
    Ok(encoder.into_inner()?)
}
