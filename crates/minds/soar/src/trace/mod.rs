//! What an agent prints and reports, and where that goes. Nothing is formatted unless somebody reads it.

mod events;
mod settings;
mod text;
mod watches;

pub(crate) use settings::{Topic, command, output_command};
pub(crate) use text::significant;
pub(crate) use watches::{break_on_rule, watch_elements, watch_rule};

use crate::agent::Agent;
use crate::cycle::Phase;
use crate::rules::RuleId;
use mindwright_core::{Diagnostic, Set, Severity, Share, Shared, share};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// More problems of one severity than this are not kept.
const MOST_PROBLEMS: usize = 200;

/// Hears what an agent prints and what goes wrong, as it happens.
pub trait Listener {
    /// An error stops the run.
    fn print(&self, text: &str) -> std::io::Result<()>;
    fn report(&self, problem: &Diagnostic);

    /// Called every few cycles of a run, for a host that must look for a reason to set the interrupt.
    fn pulse(&self) {}
}

/// It is not saved.
#[derive(Clone, Default)]
pub(crate) struct Audience {
    listener: Option<Arc<dyn Listener + Send + Sync>>,
    /// Takes the text in the listener's place.
    captured: Option<String>,
    /// The file that also gets the text.
    log: Option<String>,
    /// Whether the reference's notices are printed, as well as being reported as problems.
    prints_notices: bool,
    /// Whether the last line is unfinished.
    is_mid_line: bool,
    /// The problems that have been reported, so that none is repeated.
    problems: Set<Diagnostic>,
    /// How many of those have been handed to the host.
    taken: usize,
}

impl Share for Audience {
    fn freeze(&mut self) {
        *self = Audience::default();
    }

    fn attach(&mut self, _: &Audience) {}
}

impl std::fmt::Debug for Audience {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "listener: {}", self.listener.is_some())
    }
}

/// How much is shown of the elements that an instance matched.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Detail {
    #[default]
    Nothing,
    Timetags,
    Elements,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Trace {
    /// Whether somebody reads the trace and it shows such things. [`Trace::refresh`] works these out.
    #[serde(skip)]
    pub follows_decisions: bool,
    #[serde(skip)]
    pub follows_phases: bool,
    #[serde(skip)]
    pub follows_rules: bool,
    #[serde(skip)]
    pub follows_memory: bool,
    #[serde(skip)]
    audience: Audience,
    /// It is there only during a step whose notes or misses are wanted.
    #[serde(skip)]
    pub witness: Option<Box<crate::explaining::Witness>>,
    /// A bit for each [`Topic`].
    topics: u32,
    detail: Detail,
    pub watches: Shared<watches::Watches>,
    /// A bit for each channel of `log` that is off.
    closed_channels: u128,
    pub print_depth: u64,
    /// How many phases have reached `max-elaborations`.
    pub overruns: u64,
    #[serde(skip)]
    has_reported_overrun: bool,
}

share!(Trace {
    shared: [audience, watches],
    own: [
        follows_decisions,
        follows_phases,
        follows_rules,
        follows_memory,
        witness,
        topics,
        detail,
        closed_channels,
        print_depth,
        overruns,
        has_reported_overrun
    ]
});

impl Default for Trace {
    fn default() -> Trace {
        let topics = [Topic::Decisions, Topic::Anything, Topic::Writes, Topic::Warnings];
        Trace {
            follows_decisions: false,
            follows_phases: false,
            follows_rules: false,
            follows_memory: false,
            audience: Audience::default(),
            witness: None,
            topics: topics.into_iter().map(Topic::bit).sum(),
            detail: Detail::Nothing,
            watches: Shared::default(),
            closed_channels: 0,
            print_depth: 1,
            overruns: 0,
            has_reported_overrun: false,
        }
    }
}

impl Trace {
    pub fn bytes(&self) -> u64 {
        self.audience.captured.as_ref().map_or(0, |text| text.len() as u64)
    }

    #[inline]
    pub fn is_on(&self, topic: Topic) -> bool {
        self.topics & topic.bit() != 0
    }

    /// Whether this topic is on and somebody reads it.
    #[inline]
    pub fn shows(&self, topic: Topic) -> bool {
        self.is_on(topic)
            && self.is_on(Topic::Anything)
            && (self.audience.listener.is_some() || self.audience.captured.is_some())
    }

    /// Whether what `log` writes to this channel is shown.
    pub fn shows_channel(&self, channel: i64) -> bool {
        self.shows(Topic::Writes) && (0..128).contains(&channel) && self.closed_channels >> channel & 1 == 0
    }

    pub fn refresh(&mut self) {
        self.follows_decisions = self.shows(Topic::Decisions);
        self.follows_phases = self.shows(Topic::Phases);
        self.follows_memory = self.shows(Topic::Elements);
        self.follows_rules = Topic::FIRINGS.iter().any(|topic| self.shows(*topic))
            || self.shows(Topic::Preferences)
            || !self.watches.rules.is_empty() && self.shows(Topic::Anything);
    }

    pub fn listen(&mut self, listener: Option<Arc<dyn Listener + Send + Sync>>) {
        self.audience.listener = listener;
        self.refresh();
    }

    /// Adds what is printed from now on to `text`, or with nothing stops doing so. Gives what had been captured.
    pub fn capture(&mut self, text: Option<String>) -> Option<String> {
        let before = std::mem::replace(&mut self.audience.captured, text);
        self.refresh();
        before
    }

    #[cold]
    pub fn pulse(&self) {
        self.audience.listener.iter().for_each(|listener| listener.pulse());
    }

    pub fn log(&self) -> Option<&str> {
        self.audience.log.as_deref()
    }

    pub fn set_log(&mut self, path: Option<String>) {
        self.audience.log = path;
    }

    pub fn print_notices(&mut self, is_on: bool) {
        self.audience.prints_notices = is_on;
    }

    /// The problems that no listener has heard and that have not been taken before.
    pub fn take_problems(&mut self) -> Vec<Diagnostic> {
        let taken = std::mem::replace(&mut self.audience.taken, self.audience.problems.len());
        self.audience.problems.iter().skip(taken).cloned().collect()
    }

    /// Lets problems that have been handed to the host be reported again.
    pub fn forget_problems(&mut self) {
        self.audience.problems.drain(..std::mem::take(&mut self.audience.taken));
    }

    pub fn begin_run(&mut self) {
        self.has_reported_overrun = false;
    }
}

impl Agent {
    /// Prints text, whatever the settings.
    pub fn print(&mut self, text: &str) {
        let audience = &mut self.trace.audience;
        audience.is_mid_line = text.bytes().last().map_or(audience.is_mid_line, |last| last != b'\n');
        match (&mut audience.captured, &audience.listener) {
            (Some(captured), _) => captured.push_str(text),
            (None, Some(listener)) => self.cycle.is_interrupted |= listener.print(text).is_err(),
            (None, None) => {}
        }
        if let Some(Err(problem)) = self.trace.log().map(|path| self.files()?.write(path, text, true)) {
            self.trace.set_log(None);
            self.warn(problem);
        }
    }

    /// Ends the last line if it is unfinished.
    pub fn start_line(&mut self) {
        if self.trace.audience.is_mid_line {
            self.print("\n");
        }
    }

    /// Prints a whole line of the trace. The caller has asked whether it [shows](Trace::shows) the topic.
    pub fn trace_line(&mut self, line: &str) {
        self.start_line();
        self.print(line);
        self.print("\n");
    }

    /// Prints what a rule writes. That is wasted unless the trace shows [`Topic::Writes`].
    pub fn write(&mut self, text: &str) {
        if self.trace.shows(Topic::Writes) {
            self.print(text);
        }
    }

    /// Reports a problem, once, and goes on. `output warnings off` silences those that are not errors.
    pub fn warn(&mut self, problem: Diagnostic) {
        let is_wanted = problem.severity == Severity::Error || self.trace.is_on(Topic::Warnings);
        let audience = &mut self.trace.audience;
        let known = audience.problems.iter().filter(|known| known.severity == problem.severity);
        if !is_wanted || audience.problems.contains(&problem) || known.count() >= MOST_PROBLEMS {
            return;
        }
        if let Some(listener) = &audience.listener {
            listener.report(&problem);
            audience.taken += 1;
        }
        audience.problems.insert(problem);
    }

    /// Prints the reference's notice for each match that has lost o-support by elaborating its operator too.
    #[cold]
    pub fn warn_of_mixed_support(&mut self) {
        for rule in std::mem::take(&mut self.matcher.agenda.mixed) {
            let name = self.show(self.rules[rule].production.name);
            self.print(&format!(
                "\nWARNING:  Operator elaborations mixed with operator applications\nAssigning i_support to prod {name}"
            ));
        }
    }

    /// Reports a mistake that a rule makes as it runs.
    pub fn warn_of_rule(&mut self, rule: RuleId, message: &str) {
        let problem = match self.rules[rule].production.location.as_deref() {
            Some(location) => Diagnostic::warning(message).at(location.clone()),
            None => Diagnostic::warning(format!("in `{}`: {message}", self.rule_name(rule))),
        };
        self.warn(problem);
    }

    #[cold]
    pub fn warn_of_endless_phase(&mut self) {
        self.trace.overruns += 1;
        if self.trace.audience.prints_notices && self.trace.shows(Topic::Warnings) {
            let next = if self.cycle.phase == Phase::Apply { "output" } else { "decide" };
            self.print(&format!("\nWarning: reached max-elaborations; proceeding to {next} phase."));
        }
        if !std::mem::replace(&mut self.trace.has_reported_overrun, true) {
            let most = self.settings.max_elaborations;
            let problem = Diagnostic::warning(format!("rules are still firing after {most} elaborations in one phase"));
            let help =
                "this rule may undo or feed its own conditions; if the chain does end, raise `soar max-elaborations`";
            self.warn(problem.help(help).at(self.busiest_rule()));
        }
    }

    /// Prints the reference's notice that substates go too deep. Whoever runs the agent reports the problem.
    pub fn announce_depth(&mut self) {
        if self.trace.audience.prints_notices && self.trace.shows(Topic::Anything) {
            self.trace_line(&format!(
                "Goal stack depth exceeded {} on a no-change impasse.\nSoar appears to be in an infinite loop.\n\
                 Continuing to subgoal may cause Soar to\nexceed the program stack of your system.",
                self.settings.max_goal_depth
            ));
        }
    }
}
