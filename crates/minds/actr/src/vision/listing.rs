//! The table that `print-visicon` shows.

use super::visicon::Attended;
use crate::engine::Engine;
use crate::schema::Slot;
use mindwright_core::Map;
use mindwright_lisp::Lisp;

/// A column that is not part of the position.
struct Column {
    width: usize,
    /// How many features fill it.
    count: usize,
}

impl Engine {
    pub(super) fn visicon_table(&mut self, lisp: &Lisp) -> String {
        self.age_features();
        let (visicon, slot_name) = (&self.model.vision.visicon, |slot: Slot| lisp.name(self.model.schema.name(slot)));
        let names: Vec<&str> =
            visicon.features.iter().map(|feature| lisp.name(self.model.chunks[feature.location].name)).collect();
        let (mut axes, mut columns) = ([0; 3], Map::<Slot, Column>::default());
        for feature in &visicon.features {
            for (slot, value) in &feature.traits.newest_first() {
                let width = match feature.axes.iter().position(|axis| axis == slot) {
                    Some(axis) => &mut axes[axis],
                    None => {
                        let column = columns.entry(*slot).or_insert(Column { width: slot_name(*slot).len(), count: 0 });
                        column.count += 1;
                        &mut column.width
                    }
                };
                *width = lisp.show(*value).chars().count().max(*width);
            }
        }
        columns.reverse();
        columns.sort_by(|_, a, _, b| b.count.cmp(&a.count));
        let widths = [names.iter().map(|name| name.len()).fold(4, usize::max), 3, axes.iter().sum::<usize>() + 4];
        let widths: Vec<usize> = widths.into_iter().chain(columns.values().map(|column| column.width)).collect();
        let row = |cells: Vec<String>| {
            let padded = cells.iter().zip(&widths).map(|(cell, width)| pad(cell, *width) + "  ");
            padded.collect::<String>() + "\n"
        };
        let headings = ["Name", "Att", "Loc"].into_iter().chain(columns.keys().map(|slot| slot_name(*slot)));
        let mut table = row(headings.map(String::from).collect());
        table += &widths.iter().map(|width| "-".repeat(*width)).collect::<Vec<_>>().join("  ");
        table += if columns.is_empty() { "  \n" } else { "\n" };
        for (feature, name) in visicon.features.iter().zip(names) {
            let attended = match visicon.attended(feature) {
                Attended::New => "NEW",
                Attended::No => "NIL",
                Attended::Yes => "T",
            };
            let [x, y, z] = [0, 1, 2].map(|axis| {
                let number = lisp.princ(feature.traits.get(feature.axes[axis]));
                " ".repeat(axes[axis].saturating_sub(number.len())) + &number
            });
            let values = columns.keys().map(|slot| feature.traits.get(*slot).some());
            let values = values.map(|value| value.map_or(String::new(), |value| lisp.show(value)));
            table += &row([name.into(), attended.into(), format!("({x} {y} {z})")].into_iter().chain(values).collect());
        }
        table
    }
}

fn pad(text: &str, width: usize) -> String {
    text.to_owned() + &" ".repeat(width.saturating_sub(text.chars().count()))
}
