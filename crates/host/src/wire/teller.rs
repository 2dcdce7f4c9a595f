//! The game's end of the protocol: writes what a [`Ledger`] has been told as frames, and enters the answers in it.
//!
//! So a game in Rust makes the same calls, and has them checked in the same way, wherever its minds are.

use super::json::{self, Json, Table, expected, optional, required, several};
use super::messages::{VERSION, parse};
use super::{Shape, find, shape, telling};
use crate::id::Numbering;
use crate::{Ledger, Value};
use mindwright_core::{
    Action, ActionId, AgentId, Diagnostic, Effects, Map, ObjectId, Order, Percepts, Symbols, Time, Type, Value as Held,
};
use serde_json::json;
use std::sync::Arc;

/// What the next frame is to say, besides the ledger's news.
#[derive(Default)]
pub struct Teller {
    /// What the other end has been told of each agent. An agent's name there is its number here.
    pictures: Map<u32, Percepts>,
    /// By their places in the declaration.
    metrics: Map<usize, f64>,
    places: Map<usize, [f64; 2]>,
    drawing: Table,
}

/// A playtest's request for one game.
#[derive(Clone, Debug)]
pub struct Trial {
    seed: u64,
    settings: Table,
    draws: bool,
}

impl Trial {
    #[doc(hidden)]
    pub fn parse(line: &str) -> Result<Trial, Diagnostic> {
        required(&parse(line)?, "start", Trial::read)
    }

    fn read(start: &Json) -> Result<Trial, Diagnostic> {
        if let Some(role) = several(&start["people"]).first() {
            return Err(Diagnostic::error(format!("this game cannot report a person's play in the role {role}")));
        }
        Ok(Trial {
            seed: required(start, "seed", json::whole)?,
            settings: optional(start, "settings", json::table)?.flatten().cloned().unwrap_or_default(),
            draws: optional(start, "draw", json::flag)?.unwrap_or(false),
        })
    }

    /// For all of the game's randomness.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// One of the `settings` or `defaults` under the scenario's `[world]`. A table is [`Value::Nothing`], like a
    /// name that is not there; its entries are reached as `table.key`.
    pub fn setting(&self, name: &str) -> Value<'_> {
        let mut keys = name.split('.');
        let nested = keys.next().and_then(|first| keys.try_fold(self.settings.get(first)?, |it, key| it.get(key)));
        self.settings.get(name).or(nested).and_then(|it| json::value(it, &Type::Any).ok()).unwrap_or(Value::Nothing)
    }

    /// Whether this game is to be drawn in the report.
    pub fn draws(&self) -> bool {
        self.draws
    }
}

impl Teller {
    /// It declares nothing, since the scenario does. Like every line here, it has no line end.
    pub fn hello(token: Option<&str>) -> String {
        json!({ "mindwright": VERSION, "token": token }).to_string()
    }

    /// The frame to begin with, for a game whose own first frame comes later.
    pub const OPENING: &str = r#"{"time":0}"#;

    pub fn metric(&mut self, ledger: &Ledger, name: &str, value: &Value<'_>) -> Result<(), Diagnostic> {
        let metrics = &ledger.declaration.interface.metrics;
        let at = find("metric", name, metrics.iter().map(|metric| &*metric.name))?;
        let (number, wanted) = match metrics[at].yes_or_no {
            true => (value.flag().map(f64::from), "a flag"),
            false => (value.number().filter(|number| number.is_finite()), "a finite number"),
        };
        let refusal = || Diagnostic::error(format!("the metric `{name}` takes {wanted}, and not {value:?}"));
        self.metrics.insert(at, number.ok_or_else(refusal)?);
        Ok(())
    }

    pub fn place(&mut self, ledger: &Ledger, name: &str, point: [f64; 2]) -> Result<(), Diagnostic> {
        let at = find("place", name, ledger.declaration.interface.places.iter().map(|place| &*place.name))?;
        if !point.iter().all(|coordinate| coordinate.is_finite()) {
            return Err(Diagnostic::error(format!("the place `{name}` cannot be at {point:?}")));
        }
        self.places.insert(at, point);
        Ok(())
    }

    pub fn backdrop(&mut self, ledger: &Ledger, size: [f64; 2], colour: [u8; 3], shapes: impl Iterator<Item = Shape>) {
        let (colour, [shapes, labels]) = (shape::hex(colour), shape::write(shapes, ledger));
        let backdrop =
            json!({ "width": size[0], "height": size[1], "colour": colour, "shapes": shapes, "labels": labels });
        self.drawing.insert("backdrop".into(), backdrop);
    }

    pub fn sprites(&mut self, ledger: &Ledger, shapes: impl Iterator<Item = Shape>) {
        let [sprites, labels] = shape::write(shapes, ledger);
        self.drawing.extend([("sprites".into(), sprites.into()), ("labels".into(), labels.into())]);
    }

    /// Takes all that the game has said since the last frame. It stands in for [`Ledger::open_frame`].
    pub fn frame(&mut self, ledger: &mut Ledger, symbols: &Symbols, time: Time, is_over: bool) -> String {
        let agents = telling::agents(ledger, &mut self.pictures, symbols);
        ledger.open_frame(&mut Effects::default());
        let interface = &ledger.declaration.interface;
        let metrics = self.metrics.drain(..).map(|(at, value)| (&*interface.metrics[at].name, value));
        let places = self.places.drain(..).map(|(at, point)| (&*interface.places[at].name, point.to_vec()));
        let tables = [("agents", agents.into()), ("metrics", Json::from_iter(metrics)), ("places", places.collect())];
        let mut frame = Table::from_iter([("time".into(), time.seconds().into())]);
        frame.extend(tables.into_iter().filter(|(_, it)| !several(it).is_empty()).map(|(key, it)| (key.into(), it)));
        frame.append(&mut self.drawing);
        frame.extend(is_over.then(|| ("over".into(), true.into())));
        Json::Object(frame).to_string()
    }

    /// Enters the orders in the ledger. If the game has run out of time, the answer is the next one's trial instead.
    pub fn hear(ledger: &mut Ledger, symbols: &mut Symbols, line: &str) -> Result<Option<Trial>, Diagnostic> {
        let answer = parse(line)?;
        if let Some(trial) = optional(&answer, "start", Trial::read)? {
            return Ok(Some(trial));
        }
        let read = |all| several(all).iter().map(|it| order(it, ledger, symbols)).collect::<Result<Vec<_>, _>>();
        let orders = required(&answer, "orders", read)?;
        ledger.answer(&orders, symbols);
        Ok(None)
    }
}

fn order(order: &Json, ledger: &Ledger, symbols: &mut Symbols) -> Result<(AgentId, Order), Diagnostic> {
    let (agent, seat) = required(order, "agent", |name| {
        let number = json::text(name)?.parse().ok();
        let seat = number.and_then(|number: u32| Some((AgentId(number), ledger.state.seats.get(&number)?)));
        seat.ok_or_else(|| expected("one of the game's agents", name))
    })?;
    if let Some(action) = optional(order, "cancel", json::whole)? {
        return Ok((agent, Order::Cancel(ActionId(action))));
    }
    let (id, name) = (required(order, "id", json::whole)?, symbols.intern(required(order, "do", json::text)?));
    let actions = &ledger.declaration.interface.roles[seat.role as usize].actions;
    let fields = actions.iter().find(|kind| kind.name == name).map_or(&[][..], |kind| &kind.arguments);
    let mut action = Action { id: ActionId(id), name, arguments: Default::default() };
    for (name, given) in optional(order, "with", json::table)?.flatten().into_iter().flatten() {
        let name = symbols.intern(name);
        let holds = fields.iter().find(|field| field.name == name).map_or(&Type::Any, |field| &field.holds);
        action.arguments.extend(held(json::value(given, holds)?, &ledger.state.numbering).map(|value| (name, value)));
    }
    Ok((agent, Order::Start(action)))
}

/// A link to an id that has been forgotten leads nowhere, so the ledger fails its action.
fn held(value: Value<'_>, numbering: &Numbering) -> Option<Held> {
    Some(match value {
        Value::Nothing => return None,
        Value::Flag(flag) => Held::Flag(flag),
        Value::Whole(whole) => Held::Whole(whole),
        Value::Number(number) => Held::Number(number),
        Value::Text(text) => Held::Text(Arc::new(text.into())),
        Value::Link(id) => Held::Link(numbering.find(id).unwrap_or(ObjectId(u32::MAX))),
        Value::List(items) => Held::Array(Arc::new(items.into_iter().filter_map(|it| held(it, numbering)).collect())),
    })
}
