//! Notes of what comes of a winning rule: actions, lines, contexts and messages.

use crate::book::Body;
use crate::matcher::spell;
use crate::mind::acting::Turn;
use crate::mind::{Deed, Job, Lane, State};
use mindwright_core::explain::{Link, Note, Stretch, Trace};
use mindwright_core::{ActionId, Change, Ending, Symbols, Value};

/// A deed's lane on the timeline, and how a note lies there. Those that run alongside overlap, so they are no bars.
fn place(lane: Lane, stretch: Stretch) -> (&'static str, Stretch) {
    match lane {
        Lane::Main => ("actions", stretch),
        Lane::Voice => ("voice", stretch),
        Lane::Aside => ("alongside", Stretch::Instant),
    }
}

impl State {
    /// Notes the end of an action, if that is running.
    #[cold]
    pub fn tell_of_end(&self, trace: &mut Trace, action: ActionId, how: &str) {
        if let Some(running) = self.running.iter().find(|running| running.id == action) {
            let (lane, stretch) = place(running.deed.lane, Stretch::Ends);
            trace.note(|| Note::new(lane, how).lying(stretch).using(Link::Action(action)));
        }
    }

    #[cold]
    pub fn tell_of_endings(&self, trace: &mut Trace, changes: &[Change]) {
        for change in changes {
            if let Change::Ended { action, ending } = change {
                self.tell_of_end(trace, *action, if matches!(ending, Ending::Done(_)) { "is done" } else { "fails" });
            }
        }
    }
}

impl Turn<'_, '_> {
    #[inline]
    fn tell(&mut self, note: impl FnOnce(&Symbols) -> Note) {
        if let Some(trace) = &mut self.step.trace {
            trace.note(|| note(self.step.symbols));
        }
    }

    /// A deed is carried out, as an `action` if it is one.
    #[cold]
    pub fn tell_of_deed(&mut self, deed: &Deed, action: Option<ActionId>) {
        let entry = &self.design.book.entries[deed.entry as usize];
        self.tell(|symbols| {
            let argument = |(name, value): &(_, Value)| format!(" {}={}", symbols.name(*name), spell(value, symbols));
            let text = match (&deed.line, entry.body, deed.action) {
                (Some(line), Body::Leaf(kind), _) => format!("{} \"{line}\"", kind.name()),
                (.., Some(name)) => {
                    format!("do {}{}", symbols.name(name), String::from_iter(deed.arguments.iter().map(argument)))
                }
                _ => entry.written(),
            };
            let sequels = deed.sequels.iter().filter_map(|(_, job)| match job {
                Job::Pass(_, call) => Some(Link::Own(format!("then {}", call.concept))),
                Job::Fire(input, _) => Some(Link::Own(format!("fire {input}"))),
                Job::Perform(_) | Job::Answer(_) => None,
            });
            let (lane, stretch) = place(deed.lane, if action.is_some() { Stretch::Follows } else { Stretch::Instant });
            let note = Note::new(lane, text).lying(stretch).using(Link::Own(format!("entry {}", deed.entry)));
            Note { makes: action.map(Link::Action).into_iter().chain(sequels).collect(), ..note }
        });
    }

    /// The rule that has just won changes a context.
    #[cold]
    pub fn tell_of_context(&mut self, name: &str, value: Option<&Value>) {
        self.tell(|symbols| {
            let text = value
                .map_or_else(|| format!("forgets {name}"), |it| format!("remembers {name} = {}", spell(it, symbols)));
            Note::new("contexts", text).making(Link::Own(format!("context {name}"))).using(Link::Own("rule".into()))
        });
    }

    /// An action that no entry names. `cause` is the kind of link that it comes of, which goes by the same `name`.
    #[inline]
    pub fn tell_of_message(&mut self, action: ActionId, verb: &str, name: &str, cause: Option<&str>) {
        self.tell(|_| {
            let uses = Vec::from_iter(cause.map(|cause| Link::Own(format!("{cause} {name}"))));
            Note { uses, ..Note::new("messages", format!("{verb} {name}")).making(Link::Action(action)) }
        });
    }
}
