//! What a script shows a reader: the places where it acts, the calls that led to each action, and what it prints.
//!
//! Functions are not parts. To see each call would take a hook, and that would change how work is counted.

use crate::compile::Script;
use mindwright_core::explain::{Condition, Item, Link, Miss, Note, Part, Reason, Trace};
use mindwright_core::{Action, Location, Map, Order, Symbols, is_same_name};
use mlua::Lua;
use std::ops::Range;

/// How many levels of the stack are looked at.
const DEEPEST: usize = 60;

/// A mention of `act.NAME` or `start.NAME`.
pub struct Site {
    pub file: usize,
    pub action: String,
    pub range: Range<usize>,
    /// Whether the stack shows it when it runs. Of an action's other mentions, the first stands for all.
    pub is_traceable: bool,
}

/// A function of the script's that is running.
pub struct Frame {
    file: usize,
    line: usize,
    /// The line on which the function begins.
    defined: usize,
}

/// Where an action was asked for.
pub struct Origin {
    /// The innermost first.
    pub frames: Vec<Frame>,
    /// How many bytes had been printed in the step by then.
    pub printed: usize,
}

/// The script's part of the running coroutine's stack.
#[cold]
pub fn frames(lua: &Lua, script: &Script) -> Vec<Frame> {
    let of = |frame: &mlua::debug::Debug<'_>| {
        let (line, source) = (frame.current_line()?, frame.source());
        let file = script.files.iter().position(|file| source.short_src.as_deref() == Some(&file.label))?;
        Some(Frame { file, line, defined: source.line_defined? })
    };
    (0..DEEPEST).map_while(|level| lua.inspect_stack(level, of)).flatten().collect()
}

/// A tree from lines that each have a depth, a name and a value.
pub fn unflatten(lines: Vec<(usize, String, String)>) -> Vec<Item> {
    let mut top = Vec::new();
    for (depth, label, value) in lines {
        let siblings = (0..depth).try_fold(&mut top, |items: &mut Vec<Item>, _| Some(&mut items.last_mut()?.children));
        if let Some(siblings) = siblings {
            siblings.push(Item::new(label, value));
        }
    }
    top
}

impl Script {
    pub fn parts(&self) -> &[Part] {
        self.parts.get_or_init(|| {
            let mut counts = Map::<&str, u32>::default();
            let parts = self.sites.iter().map(|Site { file, action, range, .. }| {
                let (source, count) = (&self.files[*file].source, counts.entry(action).or_default());
                *count += 1;
                let id = if *count == 1 { action.clone() } else { format!("{action}.{count}") };
                let (label, at) = (source.text()[range.clone()].to_owned(), Some(source.locate(range.clone())));
                Part { id, kind: "action", label, parent: None, at }
            });
            parts.collect()
        })
    }

    /// The call on the `frame`'s line, or else the one that stands for those that cannot be traced.
    fn part_at(&self, frame: Option<&Frame>, action: &str) -> Option<&Part> {
        let sites = || self.sites.iter().zip(self.parts()).filter(|(site, _)| is_same_name(&site.action, action));
        let is_there = |(site, part): &(&Site, &Part)| {
            let place = part.at.as_ref().map(|at| (site.file, at.line as usize));
            site.is_traceable && place == frame.map(|frame| (frame.file, frame.line))
        };
        sites().find(is_there).or_else(|| sites().find(|(site, _)| !site.is_traceable)).map(|(_, part)| part)
    }

    fn line(&self, file: usize, line: usize) -> Location {
        self.files[file].locate(line, "")
    }

    /// The outermost first, each with the line that it has come to and the one that it begins on.
    fn calls(&self, frames: &[Frame]) -> Vec<Condition> {
        let call = |frame: &Frame| {
            let (at, head) = (self.line(frame.file, frame.line), self.line(frame.file, frame.defined).excerpt);
            Condition {
                text: at.excerpt.trim().into(),
                holds: true,
                actual: format!("in {}", head.trim()),
                at: Some(at),
            }
        };
        frames.iter().rev().map(call).collect()
    }

    /// Notes what a step `printed` and the actions that it started, in the order that they came.
    #[cold]
    pub fn tell(&self, printed: &str, started: Vec<(Action, Origin)>, symbols: &Symbols, trace: &mut Trace) {
        let note_prints =
            |text: &str, trace: &mut Trace| text.lines().for_each(|it| trace.note(|| Note::new("prints", it)));
        let asked = trace.why_not().and_then(|id| self.parts().iter().find(|part| part.id == id));
        let (mut told, mut has_run, mut instead) = (0, false, None);
        for (action, Origin { frames, printed: until }) in started {
            note_prints(&printed[std::mem::replace(&mut told, until)..until], trace);
            let part = self.part_at(frames.first(), symbols.name(action.name));
            let (part, link) = (part.map(|part| part.id.clone()), Link::Action(action.id));
            let place = frames.first().map(|frame| format!(" (line {})", frame.line)).unwrap_or_default();
            let text = Order::Start(action).describe(symbols) + &place;
            trace.note_with(
                || Note { part: part.clone(), ..Note::new("actions", &text).making(link) },
                || Reason { conditions: self.calls(&frames), ..Reason::default() },
            );
            has_run |= part.is_some() && part.as_ref() == asked.map(|asked| &asked.id);
            instead = Some((text, part));
        }
        note_prints(&printed[told..], trace);
        if asked.is_some() && !has_run {
            let (what, blame) = instead.unwrap_or(("no action".into(), None));
            let summary = format!("the script did not come to it, and started {what}");
            trace.miss(Miss { summary, blame, ..Miss::default() });
        }
    }
}
