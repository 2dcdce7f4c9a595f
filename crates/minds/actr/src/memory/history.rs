//! The activation traces that `:sact` saves, and the commands that print them.

use super::tracer::{Note, includes};
use crate::agenda::Detail;
use crate::commands::{Command, expander, function};
use crate::engine::{Engine, milliseconds};
use crate::real::Real;
use mindwright_core::Map;
use mindwright_lisp::{Lisp, Res, Val};
use serde::{Deserialize, Serialize};

/// What was worked out in one millisecond.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Episode {
    /// Whether the request was for recently retrieved chunks or for others, and the candidates that were.
    pub recent: Option<(bool, Vec<Val>)>,
    pub matches: Vec<Val>,
    pub rejected: Vec<Val>,
    pub subsymbolic: bool,
    pub workings: Map<Val, Working>,
    pub verdict: Option<Note>,
}

/// How one chunk came by its activation.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Working {
    pub notes: Vec<Note>,
    /// The total, base level, spread, mismatch and noise.
    pub terms: [Option<Real>; 5],
}

impl Episode {
    pub fn roots(&self, roots: &mut Vec<Val>) {
        let notes = self.workings.values().flat_map(|working| &working.notes).chain(&self.verdict);
        roots.extend(notes.flat_map(|note| &note.arguments));
    }

    /// How a chunk's activation was worked out, or why it was not.
    fn working(&self, name: Val) -> Result<&Working, &'static str> {
        match &self.recent {
            Some((false, marked)) if marked.contains(&name) => {
                Err("Chunk ~s was not considered because it was recently retrieved.")
            }
            Some((true, marked)) if !marked.contains(&name) => {
                Err("Chunk ~s was not considered because it was not recently retrieved.")
            }
            _ if self.rejected.contains(&name) => Err("Chunk ~s did not match the request."),
            _ if !self.subsymbolic => Err("No activation calculation when :esc is nil."),
            _ => self.workings.get(&name).ok_or("Chunk ~s was not considered."),
        }
    }
}

pub(super) const COMMANDS: &[Command] = &[
    function("print-activation-trace", 1, 2, print_all),
    expander("print-chunk-activation-trace", |_, l, a| {
        Ok(l.template("(print-chunk-activation-trace-fct '$0 @1)", &[l.second(a[0]), l.rest(l.rest(a[0]))]))
    }),
    function("print-chunk-activation-trace-fct", 2, 3, print_one),
    function("printed-chunk-activation-trace", 2, 3, text_of_one),
    function("saved-activation-history", 0, 0, |e, l, _| {
        if e.model.memory.settings.saved_trace == Detail::Never {
            return e.caution(l, "No activation trace information available.", &[]).map(|()| Val::NIL);
        }
        let rows: Vec<Val> = (e.model.memory.history.iter())
            .map(|(time, episode)| [Val::int(*time)].iter().chain(episode.workings.keys()).copied().collect::<Vec<_>>())
            .map(|row| l.list(&row))
            .collect();
        Ok(l.list(&rows))
    }),
];

const MISSING: &str = "No activation trace information available for time ~S";

/// The episode at `time [in-milliseconds]`.
fn find(engine: &Engine, lisp: &mut Lisp, arguments: &[Val]) -> Res<Option<Episode>> {
    let time = if arguments.get(1) == Some(&Val::NIL) {
        Some(milliseconds(lisp, arguments[0])?)
    } else {
        arguments[0].as_int()
    };
    let episode = time.and_then(|time| engine.model.memory.history.get(&time));
    lisp.spend(episode.map_or(0, |episode| episode.workings.len())).map(|()| episode.cloned())
}

fn print_all(engine: &mut Engine, lisp: &mut Lisp, arguments: &[Val]) -> Res<Val> {
    let Some(episode) = find(engine, lisp, arguments)? else {
        return engine.caution(lisp, MISSING, arguments).map(|()| Val::NIL);
    };
    let wanted = engine.model.memory.settings.saved_trace;
    if let Some((only, marked)) = episode.recent.as_ref().filter(|_| includes(wanted, Detail::High)) {
        let marked = lisp.list(marked);
        engine.say(lisp, super::candidates::recent_text(*only), &[marked])?;
    }
    for (names, level, text) in [
        (&episode.matches, Detail::Medium, "Chunk ~s matches"),
        (&episode.rejected, Detail::High, "Chunk ~s does not match"),
    ] {
        names.iter().filter(|_| includes(wanted, level)).try_for_each(|name| engine.say(lisp, text, &[*name]))?;
    }
    let notes = episode.workings.values().filter(|_| episode.subsymbolic).flat_map(|working| &working.notes);
    notes.chain(&episode.verdict).try_for_each(|note| note.say(engine, lisp, wanted)).map(|()| Val::NIL)
}

fn print_one(engine: &mut Engine, lisp: &mut Lisp, arguments: &[Val]) -> Res<Val> {
    let wanted = engine.model.memory.settings.saved_trace;
    match find(engine, lisp, &arguments[1..])?.as_ref().map(|episode| episode.working(arguments[0])) {
        None => engine.caution(lisp, MISSING, &arguments[1..]).map(|()| Val::NIL),
        Some(Err(reason)) => engine.say(lisp, reason, arguments).map(|()| Val::NIL),
        Some(Ok(working)) => {
            working.notes.iter().try_for_each(|note| note.say(engine, lisp, wanted))?;
            let terms = working.terms.iter().map(|term| term.map_or(Ok(Val::NIL), |term| term.to_lisp(lisp)));
            let terms = terms.collect::<Res<Vec<Val>>>()?;
            lisp.return_values(&terms)
        }
    }
}

fn text_of_one(engine: &mut Engine, lisp: &mut Lisp, arguments: &[Val]) -> Res<Val> {
    let wanted = engine.model.memory.settings.saved_trace;
    let lines = match find(engine, lisp, &arguments[1..])?.as_ref().map(|episode| episode.working(arguments[0])) {
        None => vec![Some(format!("#|Warning: {} |#", lisp.format(MISSING, &arguments[1..], 0)?))],
        Some(Err(reason)) => vec![Some(lisp.format(reason, arguments, 0)?)],
        Some(Ok(working)) => working.notes.iter().map(|note| note.text(lisp, wanted)).collect::<Res<_>>()?,
    };
    Ok(lisp.string(lines.into_iter().flatten().map(|line| line + "\n").collect::<String>()))
}

impl Engine {
    /// The episode of the present millisecond.
    pub(super) fn episode(&mut self) -> &mut Episode {
        let subsymbolic = self.model.settings.subsymbolic;
        self.model
            .memory
            .history
            .edit()
            .entry(self.clock)
            .or_insert_with(|| Episode { subsymbolic, ..Episode::default() })
    }
}
