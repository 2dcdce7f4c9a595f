//! Watching one game: the page opens a run, has it recorded a slice at a time, and looks into its timeline.
//!
//! Nothing is played between calls, so a page that has gone costs no time.

mod asking;
mod looking;
pub mod runs;
mod thumbnail;

use super::Calls;

pub fn register(calls: &mut Calls) {
    calls.add("watch/open", runs::open);
    calls.add("watch/attach", runs::attach);
    calls.add("watch/advance", runs::advance);
    calls.add("watch/fork", runs::fork);
    calls.add("watch/close", runs::close);
    calls.add("watch/frame", looking::frame);
    calls.add("watch/lanes", looking::lanes);
    calls.add("watch/nearby", looking::nearby);
    calls.add("watch/log", looking::log);
    calls.add("watch/find", asking::find);
    calls.add("watch/why", asking::why);
    calls.add("watch/why-not", asking::why_not);
    calls.add("watch/compare", asking::compare);
    calls.add("watch/thumbnail", thumbnail::thumbnail);
}
