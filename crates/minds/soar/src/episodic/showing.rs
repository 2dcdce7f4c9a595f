//! The latest episodes, for an inspection.

use super::store::{Node, Target, Time, root};
use crate::agent::Agent;
use crate::explaining::unfold;
use mindwright_core::explain::{Inspection, Item};

/// Each is a whole top state, which has to be rebuilt.
const MOST_EPISODES: usize = 5;

impl Agent {
    pub fn inspect_episodes(&self, inspection: &mut Inspection<'_>) {
        let last = self.episodic.store.last;
        if self.episodic.is_on || last > 0 {
            inspection.store("episodic memory", (1..=last).rev().take(MOST_EPISODES), |time| self.episode_item(time));
            let left_out = (last as usize).saturating_sub(MOST_EPISODES);
            inspection.stores.last_mut().into_iter().for_each(|store| store.left_out = left_out);
        }
    }

    fn episode_item(&self, time: Time) -> Item {
        let episode = self.episodic.store.episode(time).unwrap_or_default();
        let edges = |node: Node| {
            let own = &episode[episode.partition_point(|(feature, _)| feature.parent < node)..];
            let lines = own.iter().take_while(|(feature, _)| feature.parent == node).map(|(feature, _)| {
                let value =
                    if let Target::Constant(it) = feature.target { self.value_words(it) } else { String::new() };
                (Item::new(format!("^{}", self.value_words(feature.attribute)), value), feature.target.node())
            });
            lines.collect()
        };
        Item { children: unfold(&[root()], edges).concat(), ..Item::new(format!("episode {time}"), "") }
    }
}
