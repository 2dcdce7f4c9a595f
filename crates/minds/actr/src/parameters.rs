//! The parameters that `sgp` reads and sets. Their descriptions are part of what it prints.

use crate::agenda::Detail;
use crate::buffers::{BufferId, GOAL};
use crate::engine::{Engine, Model, milliseconds, seconds};
use crate::modules::{FACULTIES, Faculty};
use crate::output::written;
use crate::random::Stream;
use crate::spec::Token;
use mindwright_core::{Diagnostic, Map};
use mindwright_lisp::{Lisp, Res, Val};
use serde::{Deserialize, Serialize};
use std::sync::LazyLock;

/// What a scenario has fixed, whatever the model says.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Pinned {
    pub seed: bool,
    /// By keyword for a parameter, and by name for a global variable.
    pub values: Map<Val, Val>,
}

/// The parameters that `ssp` sets, for all models.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct System {
    /// Whether events are left out of the trace.
    pub high_performance: bool,
    /// The parameters and values that each model starts with.
    pub starting: Val,
    /// The perceptual buffers that take requests without a query and get no style warning, if not the usual ones.
    pub safe_buffers: Option<Val>,
    /// The parameters that programs have said do nothing unless `:esc` is on.
    pub subsymbolic: Val,
}

/// Where output may go.
const DESTINATION: Takes = Takes::Passing(
    |lisp, value| value == Val::T || value.is_nil() || lisp.is_stream(value) || lisp.namestring(value).is_ok(),
    "must be t, nil, a stream, pathname or namestring",
);

/// The values that a parameter takes.
#[derive(Clone, Copy)]
pub(crate) enum Takes {
    /// What passes a test, and how a warning says so.
    Passing(fn(&Lisp, Val) -> bool, &'static str),
    /// The same as another, in other words.
    Worded(&'static Takes, &'static str),
    Flag,
    Number,
    NumberOrNil,
    NotNegative,
    Positive,
    PositiveOrNil,
    /// Kept in whole milliseconds.
    Seconds,
    PositiveSeconds,
    FlagOrCount,
    FlagOrInteger,
    FlagOrWarn,
    Level,
    LevelOrFlag,
    Hook,
    /// Each setting adds a function.
    Hooks,
    /// Each setting adds a buffer.
    BufferNames,
    Buffers,
    Seed,
}

impl Takes {
    /// Without its wording.
    fn plain(self) -> Takes {
        if let Takes::Worded(plain, _) = self { *plain } else { self }
    }

    fn admits(self, engine: &Engine, lisp: &Lisp, value: Val) -> bool {
        let (number, flag, word) = (lisp.as_f32(value), value == Val::T || value.is_nil(), lisp.word(value));
        let (level, removal) = (matches!(word, "LOW" | "MEDIUM" | "HIGH"), lisp.word(lisp.first(value)) == ":REMOVE");
        let callable = value.is_nil() || engine.is_callable(lisp, value);
        match self {
            Takes::Passing(test, _) => test(lisp, value),
            Takes::Worded(plain, _) => plain.admits(engine, lisp, value),
            Takes::Flag => flag,
            Takes::Number => number.is_some(),
            Takes::NumberOrNil => number.is_some() || value.is_nil(),
            Takes::NotNegative | Takes::Seconds => number >= Some(0.0),
            Takes::Positive | Takes::PositiveSeconds => number > Some(0.0),
            Takes::PositiveOrNil => number > Some(0.0) || value.is_nil(),
            Takes::FlagOrCount => flag || number > Some(0.0),
            Takes::FlagOrInteger => flag || value.as_int().is_some(),
            Takes::FlagOrWarn => flag || word == "WARN",
            Takes::Level => level,
            Takes::LevelOrFlag => level || flag,
            Takes::Hook => callable,
            Takes::Hooks => callable || removal,
            Takes::BufferNames => value.is_symbol() || removal,
            Takes::Buffers => {
                value.is_list() && lisp.iter(value).all(|name| engine.find_buffer(lisp, lisp.word(name)).is_some())
            }
            Takes::Seed => lisp.iter(value).count() == 2 && lisp.iter(value).all(|part| lisp.as_u64(part).is_some()),
        }
    }

    fn wording(self) -> &'static str {
        match self {
            Takes::Passing(_, wording) | Takes::Worded(_, wording) => wording,
            Takes::Flag => "T or nil",
            Takes::Number => "a number",
            Takes::NumberOrNil => "a number or nil",
            Takes::NotNegative | Takes::Seconds => "a non-negative number",
            Takes::Positive => "positive number",
            Takes::PositiveSeconds => "a positive number",
            Takes::PositiveOrNil => "a positive number or nil",
            Takes::FlagOrCount => "either t, nil, or a positive number",
            Takes::FlagOrInteger => "T, nil, or an integer",
            Takes::FlagOrWarn => "T, warn, or nil",
            Takes::Level => "one of high, medium, or low",
            Takes::LevelOrFlag => "T, nil, high, medium, or low",
            Takes::Hook => "a function, string naming a command, or nil",
            Takes::Hooks => "a function, string naming a command, nil, or (:remove <item>)",
            Takes::BufferNames => "a string or symbol or a list starting with :remove",
            Takes::Buffers => "a list of buffer names",
            Takes::Seed => "a list of two non-negative integers",
        }
    }
}

/// A number of parts by which times vary, or a number of references to keep; `t` gives a default.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Count<const FOR_T: u8>(pub Option<f64>);

/// The engine's own form of a checked value.
pub(crate) trait Decode {
    fn decode(lisp: &Lisp, value: Val) -> Self;
}

macro_rules! decode {
    ($($type:ty: $convert:expr;)*) => {
        $(impl Decode for $type {
            fn decode(lisp: &Lisp, value: Val) -> Self {
                let convert: fn(&Lisp, Val) -> Self = $convert;
                convert(lisp, value)
            }
        })*
    };
}

decode! {
    (): |_, _| ();
    bool: |_, value| value.is_true();
    Val: |_, value| value;
    f32: |lisp, value| lisp.as_f32(value).unwrap_or(0.0);
    f64: |lisp, value| lisp.as_f64(value).unwrap_or(0.0);
    Option<f32>: |lisp, value| lisp.as_f32(value);
    i64: |lisp, value| lisp.as_f32(value).map_or(0, |seconds| (f64::from(seconds) * 1000.0).round() as i64);
    Detail: |lisp, value| Detail::named(lisp.word(value));
}

impl<const FOR_T: u8> Decode for Count<FOR_T> {
    fn decode(lisp: &Lisp, value: Val) -> Self {
        Count(value.some().map(|value| lisp.as_f32(value).unwrap_or(FOR_T.into()).into()))
    }
}

pub(crate) struct Parameter {
    pub name: &'static str,
    pub default: &'static str,
    pub takes: Takes,
    pub about: &'static str,
    pub store: fn(&mut Model, &Lisp, Val),
}

/// Defines `PARAMETERS`, and the `Settings` that hold them at the path `in` a model.
macro_rules! parameters {
    (in $($path:ident).+; $($rows:tt)*) => {
        fn settings_of(model: &mut $crate::engine::Model) -> &mut Settings {
            &mut model.$($path).+
        }

        $crate::parameters::parameters!($($rows)*);
    };
    ($($name:literal $field:ident: $type:ty = $default:literal, $takes:expr, $about:literal;)*) => {
        /// The parameters as the engine uses them. Times are in milliseconds.
        #[derive(Clone, Copy, Debug, Default, serde::Serialize, serde::Deserialize)]
        pub(crate) struct Settings { $(pub $field: $type),* }

        pub(crate) const PARAMETERS: &[$crate::parameters::Parameter] = {
            use $crate::parameters::{Decode, Parameter, Takes::*};
            &[$(Parameter {
                name: $name,
                default: $default,
                takes: $takes,
                about: $about,
                store: |model, lisp, value| settings_of(model).$field = Decode::decode(lisp, value),
            }),*]
        };
    };
}
pub(crate) use parameters;

parameters! {
    in settings;
    ":V" verbose: bool = "t", DESTINATION, "Verbose controls model output";
    ":CMDT" commands: bool = "t", DESTINATION, "Commands trace controls output of commands";
    ":MODEL-WARNINGS" warnings: bool = "t", Worded(&Flag, "must be t or nil"), "Whether to output model warnings";
    ":TRACE-FILTER" trace_filter: Val = "nil", Worded(&Hook, "must be a function, string naming a command, or nil"), "Function to limit output shown in the trace";
    ":CBCT" trace_copies: bool = "nil", Worded(&Flag, "must be t or nil"), "Whether or not to show an event in the trace when a buffer copies a chunk";
    ":TRACE-DETAIL" detail: Detail = "medium", Worded(&Level, "Must be one of high, medium, or low"), "Determines which events show in the trace";
    ":SEED" _seed: () = "no-default", Seed, "Current seed of the random number generator";
    ":RANDOMIZE-TIME" variation: Count<3> = "nil", FlagOrInteger, "Allows the timing of certain actions to vary";
    ":ESC" subsymbolic: bool = "nil", Worded(&Flag, "either t or nil"), "Enable Subsymbolic Computations";
    ":ER" random_ties: bool = "nil", Worded(&Flag, "either t or nil"), "Enable Randomness";
    ":OL" kept_references: Count<0> = "t", FlagOrCount, "Optimized Learning";
    ":PAS" permanent_noise: Option<f32> = "nil", PositiveOrNil, "Permanent Activation noise S";
    ":LF" latency_factor: i64 = "1.0", Seconds, "Latency Factor";
    ":NSJI" negative_association: Val = "warn", FlagOrWarn, "Indicate whether S-log(fan) is allowed to return negative values";
    ":MP" penalty: Val = "nil", NumberOrNil, "Mismatch Penalty";
    ":MS" most_similar: Val = "0.0", Number, "Maximum Similarity";
    ":MD" most_different: Val = "-1.0", Number, "Maximum Difference";
    ":ACT" activation_trace: Detail = "nil", LevelOrFlag, "Activation Trace";
    ":DECLARATIVE-NUM-FINSTS" finsts: f32 = "4", Positive, "Number of declarative finst markers";
    ":IGNORE-BUFFERS" ignored_buffers: Val = "nil", Buffers, "Buffers whose chunks don't need to be stored in DM for this model";
    ":SIM-HOOK" similarity_hook: Val = "nil", Hook, "Similarity hook";
    ":SJI-HOOK" association_hook: Val = "nil", Hook, "Sji hook";
    ":W-HOOK" weight_hook: Val = "nil", Hook, "Wkj hook";
    ":SPREADING-HOOK" spreading_hook: Val = "nil", Hook, "Spreading component hook";
    ":NOISE-HOOK" noise_hook: Val = "nil", Hook, "Noise component hook";
    ":ACTIVATION-OFFSETS" activation_offsets: Val = "nil", Worded(&Hooks, "a function, string naming a command, or nil"), "Add additional activation equation components";
    ":RETRIEVAL-SET-HOOK" retrieval_set_hooks: Val = "nil", Hooks, "Prospective retrievals hook";
    ":RETRIEVED-CHUNK-HOOK" retrieved_hooks: Val = "nil", Hooks, "Retrieval completion hook";
    ":CHUNK-MERGE-HOOK" merge_hooks: Val = "nil", Hooks, "Hook called when a chunk is merged into dm";
    ":CHUNK-ADD-HOOK" add_hooks: Val = "nil", Hooks, "Hook called when a chunk is added to dm";
    ":IMAGINAL-DELAY" imaginal_delay: i64 = "0.2", Worded(&Seconds, "non-negative number"), "Time in seconds to respond to an imaginal request";
    ":VIDT" vary_imaginal: bool = "nil", Flag, "Variable Imaginal Delay Time";
    ":DAT" action_time: i64 = "0.05", Worded(&Seconds, "a number"), "Default Action Time";
    ":VPFT" vary_firing: bool = "nil", Flag, "Variable Production Firing Time";
    ":CRT" trace_matching: bool = "nil", Flag, "Conflict Resolution Trace";
    ":CST" trace_conflicts: bool = "nil", Flag, "Conflict Set Trace";
    ":LHST" trace_conditions: bool = "t", Flag, "Left Hand Side Trace";
    ":RHST" trace_actions: bool = "t", Flag, "Right Hand Side Trace";
    ":USE-TREE" use_tree: bool = "nil", Flag, "Use a decision tree in production matching";
    ":STYLE-WARNINGS" style_warnings: bool = "t", Flag, "Show model warnings for production issues that don't prevent production definition";
    ":DO-NOT-HARVEST" unharvested: Val = "nil", BufferNames, "Buffers that are not strict harvested";
    ":DO-NOT-QUERY" unqueried: Val = "nil", BufferNames, "Buffers that are not automatically queried for state free";
    ":CYCLE-HOOK" cycle_hooks: Val = "nil", Hooks, "Cycle hook";
    ":CONFLICT-SET-HOOK" conflict_hooks: Val = "nil", Hooks, "Conflict set hook";
    ":EGS" utility_noise: f32 = "0.0", Number, "Expected Gain S";
    ":UT" least_utility: Option<f32> = "nil", NumberOrNil, "Utility Threshold";

    ":UL" utility_learning: bool = "nil", Flag, "Utility learning switch";
    ":ULT" trace_utility: bool = "nil", Flag, "Utility learning trace";
    ":ALPHA" learning_rate: f32 = "0.2", Number, "Production learning rate";
    ":UTILITY-HOOK" utility_hook: Val = "nil", Hook, "Utility computation hook";
    ":UTILITY-OFFSETS" utility_offsets: Val = "nil", Hooks, "Add additional utility equation components";
    ":REWARD-HOOK" reward_hook: Val = "nil", Hook, "Reward value hook";
}

/// The parameters that do nothing unless `:esc` is on.
const SUBSYMBOLIC: &str = ":BLC :ANS :PAS :LF :LE :MP :MS :MD :RT :BLL :MAS :EGS :UL :IU :NU :ALPHA";

/// Every parameter by name, with the faculty that it belongs to.
static ALL: LazyLock<Map<&str, (&Parameter, &Faculty)>> = LazyLock::new(|| {
    let core = PARAMETERS.iter().map(|parameter| (parameter, &Faculty::PLAIN));
    let others = FACULTIES.iter().flat_map(|faculty| faculty.parameters.iter().map(|parameter| (parameter, *faculty)));
    core.chain(others).map(|entry| (entry.0.name, entry)).collect()
});

fn default_of(lisp: &mut Lisp, parameter: &Parameter) -> Val {
    let float = parameter.default.parse().ok().filter(|_| parameter.default.contains('.'));
    float.map_or_else(|| lisp.template(parameter.default, &[]), Val::single)
}

impl Engine {
    pub fn set_defaults(&mut self, lisp: &mut Lisp) -> Res<()> {
        self.model.given.edit().resize(ALL.len(), Val::NIL);
        for (index, (parameter, _)) in ALL.values().enumerate() {
            let default = match parameter.name {
                ":DO-NOT-HARVEST" => lisp.template("(temporal goal)", &[]),
                ":DO-NOT-QUERY" => lisp.template("(visual-location temporal goal retrieval)", &[]),
                _ => default_of(lisp, parameter),
            };
            self.store(lisp, index, default);
        }
        Ok(())
    }

    fn store(&mut self, lisp: &Lisp, index: usize, value: Val) {
        self.model.given.edit()[index] = value;
        (ALL[index].0.store)(&mut self.model, lisp, value);
    }

    fn index_of(&self, name: &str) -> Option<usize> {
        ALL.get_full(name).filter(|(_, _, (_, faculty))| self.is_on(faculty)).map(|(index, ..)| index)
    }

    /// Sets the parameters that every model starts with, and those that a scenario has fixed.
    pub fn apply_starting_parameters(&mut self, lisp: &mut Lisp) -> Res<()> {
        if self.system.starting.is_true() {
            self.apply(lisp, "SGP-FCT", &[self.system.starting])?;
        }
        for (name, value) in self.pinned.values.clone() {
            if lisp.is_keyword(name) {
                self.set_parameter(lisp, Token { value: name, position: 0 }, value)?;
            }
        }
        Ok(())
    }

    /// Undoes what a program has done to the global variables that a scenario has fixed.
    pub fn restore_pinned_globals(&self, lisp: &mut Lisp) {
        for (name, value) in &self.pinned.values {
            if lisp.is_special(*name) {
                lisp.set_global(*name, *value);
            }
        }
    }

    /// The buffer whose spreading activation the parameter `name` is.
    fn spreading_buffer(&self, lisp: &Lisp, name: &str) -> Option<BufferId> {
        let plausible = name == ":GA" || name.ends_with("-ACTIVATION") || !self.customs.is_empty();
        (0..self.model.buffers.len()).filter(|_| plausible).find(|buffer| self.spread_parameter(lisp, *buffer) == name)
    }

    /// The name of the parameter that is a buffer's share of spreading activation.
    pub fn spread_parameter(&self, lisp: &Lisp, buffer: BufferId) -> String {
        match self.custom_buffer(buffer) {
            Some((_, custom)) => lisp.show(custom.spread.0),
            None if buffer == GOAL => ":GA".into(),
            None => format!(":{}-ACTIVATION", lisp.name(self.model.buffers[buffer].name)),
        }
    }

    pub fn is_parameter_name(&self, lisp: &Lisp, name: Val) -> bool {
        let word = lisp.word(name);
        self.index_of(word).is_some()
            || self.spreading_buffer(lisp, word).is_some()
            || self.custom_parameter(name).is_some()
    }

    /// The stream that `:v` or `:cmdt` is to print to, given as a stream or a file; `nil` for the usual place.
    fn open_destination(&mut self, lisp: &mut Lisp, value: Val, other: &str) -> Res<Val> {
        if value.is_symbol() || lisp.is_stream(value) {
            return Ok(value.some().filter(|value| *value != Val::T).into());
        }
        let (file, stream) = (
            lisp.namestring(value)?,
            if other == ":V" { self.model.streams.trace } else { self.model.streams.commands },
        );
        let other = self.index_of(other).map(|index| self.model.given[index]).filter(|given| !lisp.is_stream(*given));
        if stream.is_true() && other.is_some_and(|other| lisp.namestring(other).is_ok_and(|name| name == file)) {
            return Ok(stream);
        }
        lisp.open_output(self, &file, true)
    }

    /// What is wrong with giving the parameter `name` this value, in the reference's words and in ours.
    pub fn vet_parameter(&self, lisp: &Lisp, name: Val, value: Val) -> Option<(String, Diagnostic)> {
        let word = lisp.word(name);
        let spread = || self.spreading_buffer(lisp, word).map(|_| Takes::Number);
        let Some(takes) = self.index_of(word).map(|index| ALL[index].0.takes).or_else(spread) else {
            let shown = written(lisp, name);
            let known = self.parameter_names().chain([":GA", ":IMAGINAL-ACTIVATION"]);
            let problem = Diagnostic::error(format!("the parameter `{shown}` is unknown or not supported"))
                .help("`(sgp)` lists the parameters");
            let warning = format!("Parameter {} is not the name of an available parameter", lisp.show(name));
            return Some(match crate::hints::for_parameter(&shown) {
                Some(help) => (warning, problem.help(help)),
                None => (warning, problem.suggest(&shown, known.map(str::to_lowercase))),
            });
        };
        let wording = takes.wording();
        (!takes.admits(self, lisp, value)).then(|| {
            let message = format!(
                "`{}` takes {}, not `{}`",
                written(lisp, name),
                takes.plain().wording().to_lowercase(),
                written(lisp, value)
            );
            let warning =
                format!("Parameter {word} cannot take value {} because it must be {wording}.", lisp.show(value));
            (warning, Diagnostic::error(message))
        })
    }

    pub fn set_parameter(&mut self, lisp: &mut Lisp, name: Token, value: Val) -> Res<Val> {
        let value = self.pinned.values.get(&name.value).copied().unwrap_or(value);
        if let Some((module, parameter)) = self.custom_parameter(name.value) {
            return self.set_custom_parameter(lisp, module, parameter, value);
        }
        if let Some((warning, problem)) = self.vet_parameter(lisp, name.value, value) {
            let result = lisp.keyword(if warning.ends_with('.') { "INVALID-VALUE" } else { "BAD-PARAMETER-NAME" });
            return self.admit(lisp, *crate::spec::Mistake::new(warning, name, problem)).map(|()| result);
        }
        self.settle_all(lisp)?;
        let Some(index) = self.index_of(lisp.word(name.value)) else {
            let buffer = self.spreading_buffer(lisp, lisp.word(name.value)).unwrap_or(GOAL);
            self.model.buffers[buffer].spread = value;
            return Ok(value);
        };
        let keyword = name.value;
        let ((Parameter { name, takes, .. }, faculty), old) = (ALL[index], self.model.given[index]);
        let stored = match takes.plain() {
            Takes::Seconds | Takes::PositiveSeconds => seconds(milliseconds(lisp, value)?),
            Takes::Hooks | Takes::BufferNames if value.is_true() && lisp.iter(old).any(|hook| hook == value) => {
                self.warn(lisp, "Setting parameter ~s failed because ~s already on the hook.", &[keyword, value])?;
                old
            }
            Takes::Hooks | Takes::BufferNames if value.is_true() => {
                let target = if value.is_cons() { lisp.second(value) } else { value };
                let others: Vec<Val> = lisp
                    .iter(old)
                    .collect::<Vec<_>>()
                    .into_iter()
                    .filter(|item| !lisp.equalp(*item, target).unwrap_or(false))
                    .collect();
                if value.is_cons() && others.len() == lisp.iter(old).count() {
                    let text = "Removing item ~s from parameter ~s failed because it is not on the hook.";
                    self.warn(lisp, text, &[target, keyword])?;
                }
                let others = lisp.list(&others);
                if value.is_cons() { others } else { lisp.cons(value, others) }
            }
            Takes::Seed if !self.pinned.seed => {
                let [seed, draws] = [lisp.first(value), lisp.second(value)].map(|part| lisp.as_u64(part).unwrap_or(0));
                lisp.spend((draws / 16) as usize)?;
                self.random.clone_from(&Stream::new(seed, draws));
                value
            }
            _ => value,
        };
        if matches!(*name, ":V" | ":CMDT") {
            self.flush_streams(lisp)?;
            let stream = self.open_destination(lisp, value, if *name == ":V" { ":CMDT" } else { ":V" })?;
            *(if *name == ":V" { &mut self.model.streams.trace } else { &mut self.model.streams.commands }) = stream;
        }
        self.store(lisp, index, stored);
        self.rule_parameter_changed(lisp, name, old)?;
        if matches!(*name, ":ESC" | ":OL" | ":BLL" | ":MAS" | ":IGNORE-BUFFERS") && !self.model.memory.is_empty() {
            self.warn(lisp, "Changing declarative parameters with chunks in dm not supported.", &[])?;
            self.warn(lisp, "Results may not be what one expects.", &[])?;
        }

        (faculty.changed)(self, lisp, name)?;
        self.tell_watchers(lisp, keyword, stored)?;
        Ok(if matches!(takes.plain(), Takes::Seconds | Takes::PositiveSeconds) { value } else { stored })
    }

    /// A parameter's value, its default and its description.
    pub fn parameter(&self, lisp: &mut Lisp, name: &str) -> Option<(Val, Val, String)> {
        if let Some(id) = self.spreading_buffer(lisp, name) {
            let buffer = self.model.buffers[id];
            let about = format!("source spread for the {} buffer", lisp.name(buffer.name));
            return Some((
                buffer.spread,
                self.pristine.buffers.get(id).map_or(Val::int(0), |blank| blank.spread),
                about,
            ));
        }
        let index = self.index_of(name)?;
        let mut value = self.model.given[index];
        if name == ":SEED" {
            let parts = [self.random.seed, self.random.draws].map(|part| lisp.integer(part));
            value = lisp.list(&parts);
        }
        Some((value, default_of(lisp, ALL[index].0), ALL[index].0.about.into()))
    }

    pub fn parameter_names(&self) -> impl Iterator<Item = &'static str> {
        ALL.values().filter(|(_, faculty)| self.is_on(faculty)).map(|(parameter, _)| parameter.name)
    }

    pub fn check_subsymbolic(&mut self, lisp: &mut Lisp) -> Res<()> {
        if self.model.settings.subsymbolic || !self.verbose() {
            return Ok(());
        }
        let mut changed =
            |index: usize| !self.model.chunks.same(lisp, self.model.given[index], self.pristine.given[index]);
        let mut idle = SUBSYMBOLIC.split(' ').filter_map(|name| ALL.get_index_of(name)).any(&mut changed);
        for name in lisp.items(self.system.subsymbolic)? {
            if self.is_parameter_name(lisp, name) {
                let value = self.apply(lisp, "GET-PARAMETER-VALUE", &[name])?;
                let default = self.apply(lisp, "GET-PARAMETER-DEFAULT-VALUE", &[name])?;
                idle |= !lisp.equalp(value, default)?;
            }
        }
        if idle {
            self.caution(lisp, "Subsymbolic parameters have been set but :esc is currently nil.", &[])?;
        }
        Ok(())
    }
}
