//! The page's calls. Each group is a module with a `register`, and has one line in [`all`].

mod create;
mod files;
mod live;
mod play;
mod playtest;
mod scenario;
mod watch;
mod workspace;

pub use scenario::owner;
pub use workspace::skim;

use crate::studio::Studio;
use mindwright_core::{Diagnostic, Diagnostics, Map};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::sync::Arc;

pub fn all() -> Calls {
    let mut calls = Calls::default();
    create::register(&mut calls);
    files::register(&mut calls);
    live::register(&mut calls);
    playtest::register(&mut calls);
    play::register(&mut calls);
    scenario::register(&mut calls);
    watch::register(&mut calls);
    workspace::register(&mut calls);
    calls
}

pub type Reply<T> = Result<T, Diagnostics>;

type Handler = dyn Fn(&Arc<Studio>, &[u8]) -> Reply<String> + Send + Sync;

#[derive(Default)]
pub struct Calls(Map<&'static str, Box<Handler>>);

impl Calls {
    /// `name` is `GROUP/NAME`. The handler has a thread to itself, and may block.
    pub fn add<A, R>(&mut self, name: &'static str, handler: fn(&Arc<Studio>, A) -> Reply<R>)
    where
        A: DeserializeOwned + 'static,
        R: Serialize + 'static,
    {
        let wrong = move |error| Diagnostics::from(Diagnostic::error(format!("in the call `{name}`: {error}")));
        let typed = move |studio: &Arc<Studio>, body: &[u8]| {
            serde_json::to_string(&handler(studio, serde_json::from_slice(body).map_err(wrong)?)?).map_err(wrong)
        };
        assert!(self.0.insert(name, Box::new(typed)).is_none(), "two calls are named {name}");
    }

    /// Takes JSON and gives JSON.
    pub fn answer(&self, studio: &Arc<Studio>, name: &str, body: &[u8]) -> Reply<String> {
        let unknown = || Diagnostic::error(format!("there is no call `{name}`")).suggest(name, self.0.keys());
        self.0.get(name).ok_or_else(unknown)?(studio, body)
    }
}
