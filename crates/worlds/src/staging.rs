//! What every game does alike: sharing its rules, starting and restoring, and reading numbers from its settings.

use mindwright_core::{Diagnostic, Diagnostics, Interface, Setting, Stage, World, saved};
use serde::de::DeserializeOwned;
use std::sync::Arc;

/// All that the games of one stage share.
pub trait Staged: Send + Sync + 'static {
    type State: Default + DeserializeOwned;

    fn interface(&self) -> &Interface;

    fn game(self: Arc<Self>, state: Self::State) -> Box<dyn World>;
}

pub fn stage(rules: impl Staged) -> Arc<dyn Stage> {
    Arc::new(Level(Arc::new(rules)))
}

struct Level<R>(Arc<R>);

impl<R: Staged> Stage for Level<R> {
    fn interface(&self) -> &Interface {
        self.0.interface()
    }

    fn start(&self, seed: u64) -> Box<dyn World> {
        let mut game = self.0.clone().game(R::State::default());
        game.reset(seed);
        game
    }

    fn restore(&self, saved: &[u8]) -> Result<Box<dyn World>, Diagnostic> {
        Ok(self.0.clone().game(saved::decode(saved)?))
    }
}

/// A whole number from `least` to `most`. If it is not given or is wrong, `usual` stands for it.
pub fn whole(setting: Option<&Setting>, [least, most]: [i64; 2], usual: i64, problems: &mut Diagnostics) -> i64 {
    let Some(setting) = setting else { return usual };
    let read = setting.whole(0).ok().map(|n| n as i64).filter(|n| (least..=most).contains(n));
    let read = read.ok_or_else(|| setting.expected(&format!("a whole number from {least} to {most}")));
    problems.keep(read).unwrap_or(usual)
}

/// Declares a struct of whole numbers, each read from the key of its name: `name: usual, least..=most;`.
macro_rules! parameters {
    ($($(#[$about:meta])* $name:ident: $usual:literal, $least:literal..=$most:literal;)*) => {
        struct Parameters {
            $($(#[$about])* $name: i64,)*
        }

        impl Parameters {
            const KEYS: &[&str] = &[$(stringify!($name)),*];

            fn read(settings: &mindwright_core::Setting, problems: &mut mindwright_core::Diagnostics) -> Parameters {
                Parameters {
                    $($name: $crate::staging::whole(settings.get(stringify!($name)), [$least, $most], $usual, problems),)*
                }
            }
        }
    };
}
pub(crate) use parameters;
