//! Fingerprints of a game's world and of each of its minds, which tell what has been patched since it began.
//!
//! They cover what a thing was made from and not where that lay, so moving a scenario's folder changes none.

use super::setups::key;
use mindwright_core::{Diagnostic, Map, MindRequest, Setting, saved};
use serde::{Deserialize, Serialize};
use std::path::Path;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Edition {
    world_name: String,
    /// By the key of each of the world's settings.
    world: Map<String, u128>,
    /// By role.
    pub(super) minds: Map<u32, u128>,
}

/// Of a mind that has just been loaded for `request`, through a handle of its own on the shelf. `settings` stand for
/// the scenario's part in it. A mind's exact state is only good for the release that saved it, so that counts too.
pub(super) fn of_mind(request: &MindRequest<'_>, settings: &impl Serialize) -> u128 {
    let MindRequest { source, shelf, path, interface, role, limits, .. } = request;
    let files = (Path::new(path).extension().and_then(|it| it.to_str()), source.text(), shelf.fingerprint());
    let seam = (format!("{role:?}"), Vec::from_iter(interface.symbols.names()));
    saved::checksum(&saved::encode(&(env!("CARGO_PKG_VERSION"), files, seam, settings, limits)))
}

impl Edition {
    pub(super) fn of_world(settings: &Setting) -> Edition {
        let world_name = settings.get("name").and_then(|name| name.text().ok()).unwrap_or_default().to_owned();
        let entries = settings.table().unwrap_or_default().iter();
        let world = entries.map(|entry| (entry.key.clone(), saved::checksum(key(&entry.value).as_bytes()))).collect();
        Edition { world_name, world, minds: Map::default() }
    }

    /// Refuses an edition of another world than that of `old`, and says how it differs.
    pub fn check_follows(&self, old: &Edition) -> Result<(), Diagnostic> {
        let is_changed = |key: &&String| self.world.get(*key) != old.world.get(*key);
        let added = self.world.keys().filter(|key| !old.world.contains_key(*key));
        let changed: Vec<String> =
            old.world.keys().chain(added).filter(is_changed).map(|key| format!("`{key}`")).collect();
        let message = if self.world_name != old.world_name {
            format!("this game is of the world `{}`, and the scenario's is `{}`", old.world_name, self.world_name)
        } else if !changed.is_empty() {
            format!("this game began in a world with another {} than the scenario gives", changed.join(" and "))
        } else {
            return Ok(());
        };
        Err(Diagnostic::error(message).help("minds may change in the middle of a game, but its world may not"))
    }

    pub fn has_patched(&self, old: &Edition, role: usize) -> bool {
        self.minds.get(&(role as u32)) != old.minds.get(&(role as u32))
    }
}
