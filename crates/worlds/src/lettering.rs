//! Words in scenes, and the strip under a scene that says how the game stands.

use mindwright_core::{Label, Scene, Sprite};

/// For words on a dark ground.
pub const INK: u32 = 0xdee2e6;
pub const FAINT: u32 = 0x8b95a5;
const PLATE: u32 = 0x2a3142;
/// About how wide a letter is, for its height.
const LETTER_WIDTH: f32 = 0.58;

pub fn label(text: impl Into<String>, [x, y]: [f32; 2], size: f32, colour: u32) -> Label {
    Label { text: text.into(), x, y, size, colour }
}

/// `size`, or less if the text would then be wider than `room`.
pub fn fitting(text: &str, size: f32, room: f32) -> f32 {
    size.min(room / (LETTER_WIDTH * text.chars().count() as f32))
}

/// Adds a strip with these words side by side, each in its colour.
/// Those that stand for an agent with no body of its own lie on a plate, by which it can be picked.
pub fn caption(mut scene: Scene, words: impl IntoIterator<Item = (String, u32, Option<u32>)>) -> Scene {
    let (words, height) = (Vec::from_iter(words), (scene.height / 8.0).clamp(scene.width / 24.0, scene.width / 14.0));
    let (pitch, y) = (scene.width / words.len() as f32, scene.height + height / 2.0);
    let size = words.iter().fold(0.55 * height, |size, (text, ..)| fitting(text, size, 0.9 * pitch));
    for ((text, colour, agent), at) in words.into_iter().zip(0..) {
        let (id, x) = (u32::MAX - at, pitch * (at as f32 + 0.5));
        let plate =
            Sprite { id, x, y, width: 0.95 * pitch, height: 0.8 * height, colour: PLATE, agent, ..Sprite::default() };
        scene.sprites.extend(agent.map(|_| plate));
        scene.labels.push(label(text, [x, y], size, colour));
    }
    scene.height += height;
    scene
}
