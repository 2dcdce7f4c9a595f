//! What a machine at rest shows: its active states, its data, and what it waits for.

use super::{shorten, with_data};
use crate::chart::Library;
use crate::datum::Datum;
use crate::machine::{self, Machine, Timer};
use crate::model::Meter;
use mindwright_core::explain::{Inspection, Item};

/// How many levels of nested data unfold.
const DEEPEST: usize = 6;

fn show(label: &str, datum: &Datum, depth: usize) -> Item {
    let most = if depth < DEEPEST { Inspection::MOST_ITEMS } else { 0 };
    let children = match datum {
        Datum::List(items) => items.iter().zip(0..most).map(|(it, at)| show(&at.to_string(), it, depth + 1)).collect(),
        Datum::Table(fields) => fields.iter().take(most).map(|(key, it)| show(key, it, depth + 1)).collect(),
        _ => Vec::new(),
    };
    Item { children, ..Item::new(label, shorten(datum.quoted())) }
}

impl Machine {
    pub fn inspect(&self, own: &Library, inspection: &mut Inspection<'_>) {
        let (symbols, limits) = (inspection.symbols, &own.surroundings.limits);
        for session in self.sessions.iter().filter_map(|(_, session)| session.as_deref()) {
            let library = session.library.map_or(own, |at| &self.loaded[at as usize]);
            let (chart, titles) = (&library.charts[session.chart as usize], library.titles(session.chart));
            let of = session.parent.as_ref().map(|(_, id)| format!(" of {id}")).unwrap_or_default();
            let part = |state: u32| session.library.is_none().then(|| titles.states[state as usize].clone());
            session.active.iter().filter_map(part).for_each(|id| inspection.activate(id));
            inspection.store(&format!("active states{of}"), session.active.iter(), |state| Item {
                part: part(state),
                ..Item::new(&titles.lanes[state as usize], chart.state(state).id.as_str())
            });
            let mut meter =
                Meter { work_left: limits.step_work, grown: 0, most_bytes: limits.memory_mib.saturating_mul(1 << 20) };
            inspection.store(&format!("data{of}"), session.model.view().peek(chart, &mut meter), |(name, value)| {
                value.map_or_else(|| Item::new(name.as_str(), "not plain data"), |value| show(&name, &value, 0))
            });
        }
        inspection.store("delayed sends", &self.timers, |Timer { due, item, .. }| {
            let what = match item {
                machine::Item::Event(_, event) => with_data(event),
                machine::Item::Act(_, name, _) => symbols.name(*name).to_owned(),
                machine::Item::Ended(..) | machine::Item::Look(_) => String::new(),
            };
            Item::new(what, format!("due at {:.3} s", due.seconds()))
        });
    }
}
