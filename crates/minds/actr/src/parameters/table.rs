//! How a table of parameters is declared, and the core's own. Their descriptions are part of what `sgp` prints.

use super::{Count, Takes};
use crate::agenda::Detail;
use crate::engine::Model;
use mindwright_lisp::{Lisp, Val};

/// Where output may go.
const DESTINATION: Takes = Takes::Passing(
    |lisp, value| value == Val::T || value.is_nil() || lisp.is_stream(value) || lisp.namestring(value).is_ok(),
    "must be t, nil, a stream, pathname or namestring",
);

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
