//! The four messages: the game's hello and frames, and our `start` and `orders`.

use super::json::{self, Json, Table, excerpt, expected, optional, record, required};
use crate::{Declaration, Ledger, Order};
use mindwright_core::{Diagnostic, Setting, Symbols, Time, Type};
use serde_json::json;

pub const VERSION: u64 = 1;

/// A game's first message.
#[derive(Clone, Debug)]
pub struct Hello {
    pub is_realtime: bool,
    pub token: Option<String>,
    /// For [`Declaration::read`], if it has one.
    pub declaration: Option<Setting>,
}

#[derive(Clone, Debug)]
pub struct Frame {
    pub time: Time,
    pub is_over: bool,
    pub(super) table: Table,
}

/// Begins a game.
pub struct Start<'a> {
    /// The world's seed. The game gets 31 bits of it, which any language can hold.
    pub seed: u64,
    pub settings: &'a Json,
    pub draw: bool,
    /// The roles that people play.
    pub people: &'a [String],
}

pub(super) fn parse(line: &str) -> Result<Json, Diagnostic> {
    let line = line.trim_start_matches('\u{feff}');
    match serde_json::from_str(line) {
        Ok(json @ Json::Object(_)) => Ok(json),
        Err(error) if line.trim_start().starts_with('{') => {
            let near = &line[line.floor_char_boundary(error.column().saturating_sub(40))..];
            let cause = error.to_string().replace(" at line 1 column ", " at byte ");
            Err(Diagnostic::error(format!("the line is not JSON: {cause}, near `{}`", excerpt(near.trim_end())))
                .help("a message is one whole JSON object on one line; NaN and infinity are not JSON"))
        }
        _ => Err(Diagnostic::error(format!("`{}` is not a message", excerpt(line.trim_end())))
            .help("print nothing but messages there; other output goes to standard error")),
    }
}

impl Hello {
    pub fn parse(line: &str) -> Result<Hello, Diagnostic> {
        let hello = parse(line)?;
        match optional(&hello, "mindwright", json::whole)? {
            Some(VERSION) => {}
            Some(version) => {
                let message =
                    format!("the game speaks version {version} of the protocol, and this is version {VERSION}");
                return Err(Diagnostic::error(message).help("use the mindwright that the game was written for"));
            }
            None => {
                return Err(Diagnostic::error("the game's first message is not a hello")
                    .help(format!("begin with {{\"mindwright\": {VERSION}, \"roles\": ...}}")));
            }
        }
        record(&hello, "a hello", &[&Declaration::KEYS[..], &["mindwright", "realtime", "token"]].concat())?;
        Ok(Hello {
            is_realtime: optional(&hello, "realtime", json::flag)?.unwrap_or(false),
            token: optional(&hello, "token", json::text)?.map(str::to_owned),
            declaration: hello.get("roles").filter(|roles| !roles.is_null()).map(|_| json::to_setting(&hello)),
        })
    }
}

impl Frame {
    pub fn parse(line: &str) -> Result<Frame, Diagnostic> {
        let mut frame = parse(line)?;
        record(&frame, "a frame", &["time", "agents", "metrics", "places", "backdrop", "sprites", "labels", "over"])?;
        let seconds = required(&frame, "time", |time| {
            time.as_f64().filter(|seconds| *seconds >= 0.0).ok_or_else(|| expected("seconds from 0", time))
        })?;
        let is_over = optional(&frame, "over", json::flag)?.unwrap_or(false);
        let table = frame.as_object_mut().map(std::mem::take).unwrap_or_default();
        Ok(Frame { time: Time::from_fractional_millis(seconds * 1000.0), is_over, table })
    }
}

impl Start<'_> {
    /// With no line end.
    pub fn line(&self) -> String {
        let Start { seed, settings, draw, people } = self;
        json!({ "start": { "seed": seed >> 33, "settings": settings, "draw": draw, "people": people } }).to_string()
    }
}

pub(super) fn orders(ledger: &Ledger, symbols: &Symbols) -> String {
    let write = |order: Order<'_>| {
        let agent = json::write_id(order.agent());
        if order.is_cancel() {
            return json!({ "agent": agent, "cancel": order.id() });
        }
        let actions = &ledger.declaration.interface.roles[order.role].actions;
        let fields = actions.iter().find(|kind| kind.name == order.action.name).map_or(&[][..], |it| &it.arguments);
        let with = order.arguments().map(|(name, value)| {
            let field = fields.iter().find(|field| symbols.name(field.name) == name);
            (name.to_owned(), json::write_value(value, field.map_or(&Type::Any, |field| &field.holds)))
        });
        let mut start =
            json!({ "agent": agent, "id": order.id(), "do": order.action(), "with": Table::from_iter(with) });
        if order.lasts() {
            start["lasts"] = true.into();
        }
        start
    };
    json!({ "orders": Vec::from_iter(ledger.orders(symbols).map(write)) }).to_string()
}
