//! A scene as pixels, without its labels.

use mindwright_core::{Scene, Shape};

fn channels(colour: u32) -> [u8; 3] {
    let [_, red, green, blue] = colour.to_be_bytes();
    [red, green, blue]
}

/// Whether a shape that reaches 1 each way from its centre, and faces right, covers a point.
fn covers(shape: Shape, x: f32, y: f32) -> bool {
    let (is_in_square, is_in_circle) = (x.abs().max(y.abs()) <= 1.001, x * x + y * y <= 1.0);
    match shape {
        Shape::Rectangle => is_in_square,
        Shape::Ellipse => is_in_circle,
        Shape::Dome => is_in_circle || is_in_square && y > 0.0,
        Shape::Diamond => x.abs() + y.abs() <= 1.0,
        Shape::Triangle => is_in_square && 2.0 * y.abs() <= 1.0 - x,
        Shape::Mouth => is_in_circle && y.abs() >= 0.75 * x,
    }
}

/// The height and width, which are even for the sake of video, and three bytes for each pixel.
pub fn paint(scene: &Scene, longest: u16) -> ([usize; 2], Vec<u8>) {
    let scale = f32::from(longest) / scene.width.max(scene.height);
    let pixels = |length: f32| ((length * scale / 2.0).round() as usize).clamp(1, usize::from(longest).max(1)) * 2;
    let (width, height) = (pixels(scene.width), pixels(scene.height));
    let mut picture = channels(scene.background).repeat(width * height);
    for sprite in &scene.sprites {
        // What is thinner than a pixel still shows.
        let [across, down] = [sprite.width, sprite.height].map(|length| (length * scale / 2.0).max(0.5));
        let (sine, cosine) = libm::sincosf(sprite.angle.to_radians());
        let reach = |along: f32, athwart: f32| along * cosine.abs() + athwart * sine.abs();
        let span = |centre: f32, half: f32, size: usize| {
            let [from, to] = [-half, half].map(|side| ((centre * scale + side).round() as usize).min(size));
            (from..to).map(move |at| (at, at as f32 + 0.5 - centre * scale))
        };
        for (row, y) in span(sprite.y, reach(down, across), height) {
            for (column, x) in span(sprite.x, reach(across, down), width) {
                if covers(sprite.shape, (x * cosine + y * sine) / across, (y * cosine - x * sine) / down) {
                    picture[3 * (row * width + column)..][..3].copy_from_slice(&channels(sprite.colour));
                }
            }
        }
    }
    ([height, width], picture)
}
