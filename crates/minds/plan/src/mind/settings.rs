//! A scenario's settings for a planning mind.

use mindwright_core::{Diagnostic, Diagnostics, Entry, MindRequest, Setting, Time};

const KEYS: [&str; 13] = [
    "problem",
    "task",
    "facts",
    "predicates",
    "types",
    "actions",
    "mental",
    "repeat",
    "interrupt",
    "search",
    "slice",
    "slice_ms",
    "retry_ms",
];

/// How the mind goes about planning.
pub struct Manner {
    /// Whether it plans its task again when that is done. By default it does unless it has a problem.
    pub repeats: Option<bool>,
    /// Whether an earlier method may take over from one that is under way.
    pub interrupts: bool,
    pub is_ordered: bool,
    /// Work in one step, and the time until the next if that was not enough.
    pub slice: u64,
    pub pause: Time,
    /// The time until actions that failed are tried again, when there is no plan without them.
    pub retry: Time,
}

#[derive(Clone, Copy)]
pub struct Settings<'a>(pub &'a [Entry]);

impl<'a> Settings<'a> {
    pub fn get(self, key: &str) -> Option<&'a Setting> {
        self.0.iter().find(|entry| entry.key == key).map(|entry| &entry.value)
    }

    pub fn table(self, key: &str, problems: &mut Diagnostics) -> &'a [Entry] {
        self.get(key).and_then(|table| problems.keep(table.table())).unwrap_or_default()
    }

    fn read<T>(self, key: &str, problems: &mut Diagnostics, read: fn(&Setting) -> Result<T, Diagnostic>) -> Option<T> {
        problems.keep(read(self.get(key)?))
    }

    pub fn manner(self, request: &MindRequest<'_>, problems: &mut Diagnostics) -> Manner {
        for entry in self.0.iter().filter(|entry| !KEYS.contains(&entry.key.as_str())) {
            problems
                .push(entry.error(format!("a planning mind has no setting `{}`", entry.key)).suggest(&entry.key, KEYS));
        }
        let time = |it: &Setting| Ok(Time::from_fractional_millis(it.positive()?).max(Time(1)));
        let is_ordered = |it: &Setting| match it.text()? {
            word @ ("ordered" | "any") => Ok(word == "ordered"),
            _ => Err(it.expected("\"ordered\" or \"any\"")),
        };
        Manner {
            repeats: self.read("repeat", problems, Setting::flag),
            interrupts: self.read("interrupt", problems, Setting::flag).unwrap_or(true),
            is_ordered: self.read("search", problems, is_ordered).unwrap_or(true),
            slice: self.read("slice", problems, |it| it.whole(1)).unwrap_or(20_000).min(request.limits.step_work),
            pause: self.read("slice_ms", problems, time).unwrap_or(Time::from_millis(10)),
            retry: self.read("retry_ms", problems, time).unwrap_or(Time::from_millis(100)),
        }
    }
}
