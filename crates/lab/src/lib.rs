//! Scenarios, and what is done with many games of one: sweeps, goal searches, reports and comparisons.
//!
//! Internal: only the `mindwright` crate is a stable interface.
//! Never here: a particular mind or world, the wall clock, or printing.

mod calls;
mod compare;
mod fit;
mod folder;
mod goal;
mod guest;
mod human;
mod live;
mod outside;
mod overview;
mod panels;
mod playtest;
mod pool;
mod recording;
mod report;
mod results;
mod scenario;
mod shards;
mod sitting;
mod spread;
mod statistics;
mod stop;
mod summary;
mod survey;
mod table;
mod tally;
mod training;
mod words;

pub use compare::{Change, Comparison, compare};
pub use fit::{Fit, Fitted, FittedPerson, FittedValue, HeldOut, Prediction, Score, Vary};
pub use folder::COVERAGE;
pub use goal::Verdict;
pub use guest::{Guest, Happening, Named, Seen, Terms, View, Visit};
pub use human::Agreement;
pub use live::LiveGame;
pub use mindwright_sim::{Handover, Reloaded};
pub use playtest::{Playtest, Progress};
pub use pool::{Cluster, Job, Reply};
pub use recording::Played;
pub use results::{GameList, GameQuery, Grounds, HeatMap, PointView, Results, RowGame, SweepOutline};
pub use scenario::{Basis, CastMind, Choice, Outsider, ParameterView, Scenario};
pub use shards::{PlayedShard, Shard, Shards};
pub use sitting::recordings_folder;
pub use spread::Spread;
pub use statistics::Estimate;
pub use stop::was_stopped;
pub use summary::{Answer, GoalResult, PointResult, Summary};
pub use survey::Surveyed;
pub use table::{cell as csv_cell, status_word};
pub use training::{TrainedMind, Training};
