//! The parts of the report that are drawn on the world's own scene: heat maps and replays.

use super::{escape, section};
use crate::results::{HeatMap, heat_map};
use crate::scenario::{Point, Scenario};
use crate::tally::Tally;
use crate::words::{self, counted};
use mindwright_core::{Diagnostics, Label, Map, Scene, Shape, Sprite, Time};
use mindwright_sim::Game;
use serde_json::json;
use std::fmt::Write;

const MOST_REPLAYS: usize = 6;
/// A longer game is cut short, to keep the page small.
const MOST_FRAMES: usize = 3000;

/// The outline of a sprite, around its centre.
fn outline(sprite: &Sprite) -> String {
    let (x, y) = (sprite.width / 2.0, sprite.height / 2.0);
    match sprite.shape {
        Shape::Rectangle => format!("M{} {}H{x}V{y}H{}z", -x, -y, -x),
        Shape::Ellipse => format!("M{0} 0A{x} {y} 0 0 1 {x} 0A{x} {y} 0 0 1 {0} 0z", -x),
        Shape::Dome => format!("M{0} {y}V0A{x} {y} 0 0 1 {x} 0V{y}z", -x),
        Shape::Diamond => format!("M{} 0L0 {}L{x} 0L0 {y}z", -x, -y),
        Shape::Triangle => format!("M{0} {1}L{x} 0L{0} {y}z", -x, -y),
        Shape::Mouth => format!("M0 0L{0} {1}A{x} {y} 0 1 1 {0} {2}z", 0.8 * x, 0.6 * y, -0.6 * y),
    }
}

/// Whether a label lies on a fixed sprite, as the name of a room does, and so belongs on a map of the place.
fn is_on_backdrop(label: &Label, scene: &Scene) -> bool {
    let lies_on = |it: &Sprite| (label.x - it.x).abs() <= it.width / 2.0 && (label.y - it.y).abs() <= it.height / 2.0;
    scene.sprites.iter().any(|sprite| sprite.fixed && lies_on(sprite))
}

fn lettering(Label { text, x, y, size, colour }: &Label) -> String {
    format!(
        r##"<text class="label" x="{x}" y="{y}" dy="0.35em" font-size="{size}" fill="#{colour:06x}">{}</text>"##,
        escape(text)
    )
}

/// The start of an SVG with the scene's background and fixed sprites.
fn backdrop(scene: &Scene, description: &str) -> String {
    let Scene { width, height, background, .. } = scene;
    let long = if *width > 2.5 * height { " data-long" } else { "" };
    let mut svg = format!(
        r#"<svg class="scene" viewBox="0 0 {width} {height}" role="img" aria-label="{}"{long}>"#,
        escape(description)
    );
    _ = write!(
        svg,
        r##"<rect width="{width}" height="{height}" fill="#{background:06x}"/><g shape-rendering="crispEdges">"##
    );
    for sprite @ Sprite { x, y, angle, colour, .. } in scene.sprites.iter().filter(|sprite| sprite.fixed) {
        let turn = if *angle == 0.0 { String::new() } else { format!(" rotate({angle})") };
        _ = write!(
            svg,
            r##"<path transform="translate({x} {y}){turn}" d="{}" fill="#{colour:06x}"/>"##,
            outline(sprite)
        );
    }
    svg + "</g>"
}

/// The game of a seed, played as far as its first picture. One in another process has none before its first frame.
pub(crate) fn opening(scenario: &Scenario, point: &Point, seed: u64, number: u64) -> Result<Game, Diagnostics> {
    let mut game = Game::new(&scenario.setup_for(point, seed)?, seed);
    game.keep_tape();
    while game.number() < number && game.step() {}
    if scenario.interface().is_outside {
        while game.draw().is_none() && game.now() == game.began() && !game.has_ended() && game.step() {}
    }
    Ok(game)
}

/// The values at `point` of the varied parameters that are `shown`.
pub(crate) fn caption(scenario: &Scenario, point: &Point, shown: impl Fn(usize) -> bool) -> String {
    let parts = scenario.varied().filter(|axis| shown(axis.parameter)).map(|axis| {
        let (parameter, value) = (&scenario.parameters[axis.parameter], &point[axis.parameter]);
        format!(
            "{}: {}",
            parameter.label,
            value.number().map_or_else(|| value.to_string(), |x| format!("{x} {}", parameter.unit).trim_end().into())
        )
    });
    parts.collect::<Vec<_>>().join(", ")
}

pub(super) fn heat_maps(scenario: &Scenario, tally: &Tally) -> Result<String, Diagnostics> {
    let mut html = String::new();
    for (index, place) in scenario.interface().places.iter().enumerate() {
        let mut figures = String::new();
        for panel in tally.panels.all() {
            let drawn = opening(scenario, &scenario.point(panel as u64), 0, 1)?.draw();
            let Some(map) = heat_map(scenario, tally, index, panel, drawn) else { continue };
            let HeatMap { caption: name, scene, side, cells } = map;
            let counts = || cells.iter().map(|(_, count)| *count);
            let (total, most) = (counts().sum::<u64>(), counts().max().unwrap_or(1));
            let mut svg = backdrop(&scene, &format!("{}. {name}", place.label));
            svg.extend(scene.labels.iter().filter(|label| is_on_backdrop(label, &scene)).map(lettering));
            for (cell, count) in cells {
                let ([x, y], share) = (cell.map(|along| along as f32 * side), 100.0 * count as f64 / total as f64);
                let (heat, tip) = (0.06 + 0.94 * count as f64 / most as f64, counted(count, "game"));
                _ = write!(
                    svg,
                    r#"<rect class="heat" x="{x}" y="{y}" width="{side}" height="{side}" opacity="{heat:.2}"><title>{tip}, {share:.1}%</title></rect>"#
                );
                if scene.width / side <= 10.0 && share >= 0.5 {
                    let ink = if heat > 0.6 { "#1a1005" } else { "#fff" };
                    _ = write!(
                        svg,
                        r#"<text x="{}" y="{}" font-size="{}" fill="{ink}">{share:.0}%</text>"#,
                        x + side / 2.0,
                        y + side * 0.61,
                        side * 0.3
                    );
                }
            }
            let games = if total == 0 { "in no game".into() } else { format!("in {}", counted(total, "game")) };
            let label = if name.is_empty() { games } else { format!("{name} · {games}") };
            _ = writeln!(figures, "<figure><figcaption>{}</figcaption>{svg}</svg></figure>", escape(&label));
        }
        let content = if figures.is_empty() { figures } else { format!("<div class=\"scenes\">\n{figures}</div>") };
        html += &section(
            &place.label,
            "Over the whole sweep. The brightest cell of each map is its most frequent.",
            &content,
        );
    }
    Ok(html)
}

/// The games to show: in each panel, the point nearest the goal, with one game of each outcome while there is room.
fn examples(scenario: &Scenario, tally: &Tally) -> Vec<(usize, u64)> {
    let target = scenario.goal.as_ref().map_or(0.5, |goal| goal.target);
    let gap = |index: &usize| {
        tally.points[*index]
            .metrics
            .get(tally.headline)
            .filter(|mean| mean.count > 0)
            .map_or(f64::INFINITY, |mean| (mean.mean() - target).abs())
    };
    let nearest = tally.panels.all().filter_map(|panel| {
        let points = (0..tally.points.len()).rev().filter(|index| tally.panels.of(*index) == panel);
        points.min_by(|a, b| gap(a).total_cmp(&gap(b)))
    });
    let mut games: Vec<(usize, usize, u64)> = nearest
        .flat_map(|index| {
            tally.points[index].examples.into_iter().flatten().enumerate().map(move |(rank, seed)| (rank, index, seed))
        })
        .collect();
    games.sort_by_key(|(rank, index, _)| (*rank, std::cmp::Reverse(*index)));
    // Of a series, both the first game and the last are shown.
    games.retain(|(rank, ..)| *rank == 0 || scenario.games_in_a_run() == 1);
    games.truncate(MOST_REPLAYS / scenario.games_in_a_run().min(2) as usize);
    games.sort_by_key(|(rank, index, _)| (*index, *rank));
    games.into_iter().map(|(_, index, seed)| (index, seed)).collect()
}

/// Plays a game, and gives its first scene and its frames, as `replay.js` takes them.
fn film(game: &mut Game) -> Option<(Scene, Vec<serde_json::Value>)> {
    let (first, mut shown, mut frames) = (game.draw()?, Map::<u32, Sprite>::default(), Vec::new());
    let (start, mut written) = (game.now().0, Vec::new());
    let (round, hex) = (|x: f32| (f64::from(x) * 1000.0).round() / 1000.0, |colour: u32| format!("#{colour:06x}"));
    loop {
        let Scene { sprites, labels, .. } = game.draw()?;
        let now: Map<u32, Sprite> = sprites.into_iter().filter(|it| !it.fixed).map(|it| (it.id, it)).collect();
        let changed = now.values().enumerate().rev().filter(|(_, it)| shown.get(&it.id) != Some(it)).map(|(at, it)| {
            let above = now.get_index(at + 1).map(|(id, _)| id);
            json!([it.id, round(it.x), round(it.y), outline(it), hex(it.colour), round(it.angle), above])
        });
        let rewritten = labels.iter().enumerate().filter(|(at, it)| written.get(*at) != Some(*it));
        let rewritten =
            rewritten.map(|(at, it)| json!([at, it.text, round(it.x), round(it.y), round(it.size), hex(it.colour)]));
        let (changed, rewritten) = (Vec::from_iter(changed), Vec::from_iter(rewritten));
        let gone: Vec<u32> = shown.keys().copied().filter(|id| !now.contains_key(id)).collect();
        if !changed.is_empty() || !gone.is_empty() || labels != written {
            frames.push(json!([Time(game.now().0 - start).seconds(), changed, gone, rewritten, labels.len()]));
        }
        (shown, written) = (now, labels);
        if game.has_ended() || frames.len() >= MOST_FRAMES {
            return Some((first, frames));
        }
        game.step();
    }
}

/// JSON that can stand between an attribute's single quotes. These three can only be inside its texts.
fn attribute(json: &serde_json::Value) -> String {
    json.to_string().replace('&', r"\u0026").replace('<', r"\u003c").replace('\'', r"\u0027")
}

pub(super) fn replays(scenario: &Scenario, tally: &Tally) -> Result<String, Diagnostics> {
    let mut figures = String::new();
    let shown = |(index, seed)| {
        let games = scenario.series.as_ref().map(|_| scenario.setup_for(&scenario.point(index as u64), seed));
        let last = games.and_then(|setup| Some(setup.ok()?.series?.games)).filter(|last| *last > 1);
        [Some(1), last].into_iter().flatten().map(move |number| (index, seed, number, last))
    };
    for (index, seed, number, last) in examples(scenario, tally).into_iter().flat_map(shown) {
        let point = scenario.point(index as u64);
        let mut game = opening(scenario, &point, seed, number)?;
        let Some((scene, frames)) = film(&mut game) else { continue };
        while !game.has_ended() && game.step() {}
        let place = last.map(|last| format!("game {} of {last}", game.number()));
        let parts = [caption(scenario, &point, |_| true)].into_iter().filter(|it| !it.is_empty()).chain(place);
        let (name, cut) = (
            Vec::from_iter(parts).join(" · "),
            if frames.len() >= MOST_FRAMES { "; only the start is shown" } else { "" },
        );
        let results =
            scenario.interface().metrics.iter().zip(game.measure().metrics).map(|(metric, value)| {
                match metric.yes_or_no {
                    true => format!("{}: {}", metric.name, if value == 0.0 { "no" } else { "yes" }),
                    false => format!("{}: {}", metric.label, words::measure(metric, value)),
                }
            });
        _ = writeln!(
            figures,
            r#"<figure class="replay" data-frames='{}'><figcaption>{}</figcaption>{}</svg><div class="controls"><button type="button">Play</button><input type="range" aria-label="Time" step="any" value="0"><output></output></div><p class="note">{}{cut}</p><details><summary>Command</summary><code>{}</code></details></figure>"#,
            attribute(&json!(frames)),
            escape(&name),
            backdrop(&scene, &format!("A replay. {name}")),
            escape(&results.collect::<Vec<_>>().join(", ")),
            escape(&scenario.run_command(&point, seed))
        );
    }
    let content = if figures.is_empty() { figures } else { format!("<div class=\"replays\">\n{figures}</div>") };
    let whence = if scenario.goal.is_some() { "From the points nearest the goal. " } else { "" };
    Ok(section("Some games", &format!("{whence}They play at the speed of the simulated clock."), &content))
}
