//! The messages of the game protocol, which `docs/protocol.md` defines. How they travel is the bridge's business.

mod agents;
mod json;
mod messages;
mod picture;
mod shape;
mod teller;
mod telling;

pub use json::{expected, from_number, from_setting, to_setting, whole};
pub use messages::{Frame, Hello, Start, VERSION};
pub use shape::Shape;
pub use teller::{Teller, Trial};

use crate::{Declaration, Ledger};
use json::{Json, Table, under};
use mindwright_core::{Diagnostic, Measures, Scene, Symbols, Time};
use std::sync::Arc;

/// All that a game has said in the frames since its `start`.
#[derive(Clone)]
pub struct Account {
    pub ledger: Ledger,
    metrics: Vec<Option<f64>>,
    places: Vec<Option<[f32; 2]>>,
    picture: picture::Picture,
}

impl Account {
    pub fn new(declaration: Arc<Declaration>) -> Account {
        let (metrics, places) = (declaration.interface.metrics.len(), declaration.interface.places.len());
        let (ledger, picture) = (Ledger::new(declaration), picture::Picture::default());
        Account { ledger, metrics: vec![None; metrics], places: vec![None; places], picture }
    }

    /// Enters a frame in the ledger. Call [`Ledger::open_frame`] next.
    pub fn take(&mut self, frame: &Frame, symbols: &mut Symbols) -> Result<(), Diagnostic> {
        let Account { ledger, metrics, places, picture } = self;
        let declaration = ledger.declaration.clone();
        let interface = &declaration.interface;
        for (key, json) in frame.table.iter().filter(|(_, json)| !json.is_null()) {
            under(key, || match &**key {
                "agents" => each(json, |id, news| agents::take(ledger, id, news, symbols)),
                "metrics" => each(json, |name, value| {
                    let at = find("metric", name, interface.metrics.iter().map(|metric| &*metric.name))?;
                    let number = value.as_f64().or(value.as_bool().map(f64::from));
                    metrics[at] = Some(match interface.metrics[at].yes_or_no {
                        true => number.filter(|it| [0.0, 1.0].contains(it)).ok_or_else(|| expected("a flag", value))?,
                        false => number.ok_or_else(|| expected("a number", value))?,
                    });
                    Ok(())
                }),
                "places" => each(json, |name, point| {
                    let at = find("place", name, interface.places.iter().map(|place| &*place.name))?;
                    places[at] = match point.as_array().map(Vec::as_slice) {
                        Some([x, y]) => Some([json::length(x)?, json::length(y)?]),
                        _ if point.is_null() => None,
                        _ => return Err(expected("[x, y]", point)),
                    };
                    Ok(())
                }),
                "backdrop" => picture.take_backdrop(json),
                "sprites" => picture.take_sprites(json),
                "labels" => picture.take_labels(json),
                _ => Ok(()),
            })?;
        }
        let mut declared = interface.metrics.iter().zip(metrics).filter(|_| frame.is_over);
        match declared.find(|(metric, value)| value.is_none() && metric.name != "seconds") {
            Some((metric, _)) => Err(Diagnostic::error(format!("the game is over, and never gave `{}`", metric.name))
                .help("give every metric by the last frame")),
            None => Ok(()),
        }
    }

    /// The line that answers the last frame, with no line end.
    pub fn answer(&self, symbols: &Symbols) -> String {
        messages::orders(&self.ledger, symbols)
    }

    pub fn measure(&self, now: Time, measures: &mut Measures) {
        let declared = self.ledger.declaration.interface.metrics.iter();
        let usual = declared.map(|metric| if metric.name == "seconds" { now.seconds() } else { 0.0 });
        measures.metrics = usual.zip(&self.metrics).map(|(usual, given)| given.unwrap_or(usual)).collect();
        measures.places.clone_from(&self.places);
    }

    pub fn draw(&self) -> Option<Scene> {
        self.picture.scene(&self.ledger)
    }
}

/// Takes each entry of a table.
fn each(json: &Json, mut take: impl FnMut(&str, &Json) -> Result<(), Diagnostic>) -> Result<(), Diagnostic> {
    json::table(json)?.into_iter().flat_map(Table::iter).try_for_each(|(key, value)| under(key, || take(key, value)))
}

fn find<'a>(what: &str, name: &str, known: impl Iterator<Item = &'a str> + Clone) -> Result<usize, Diagnostic> {
    let unknown = || Diagnostic::error(format!("the game declares no {what} `{name}`")).suggest(name, known.clone());
    known.clone().position(|known| known == name).ok_or_else(unknown)
}
