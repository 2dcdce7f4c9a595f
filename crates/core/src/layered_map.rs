//! A hash map that instances share with their image, each keeping only the entries it has set.

use crate::share::point_at;
use crate::{Map, Share};
use serde::{Deserialize, Serialize};
use std::hash::Hash;
use std::sync::Arc;

#[derive(Debug, Serialize, Deserialize)]
pub struct LayeredMap<K: Hash + Eq, V> {
    #[serde(skip, default = "Arc::default")]
    base: Arc<Map<K, V>>,
    shared: bool,
    own: Map<K, V>,
}

impl<K: Hash + Eq, V> Default for LayeredMap<K, V> {
    fn default() -> Self {
        LayeredMap { base: Arc::default(), shared: false, own: Map::default() }
    }
}

impl<K: Hash + Eq, V: Copy + Default> LayeredMap<K, V> {
    #[inline]
    pub fn get(&self, key: &K) -> Option<V> {
        self.own.get(key).or_else(|| self.base.get(key)).copied()
    }

    pub fn reserve(&mut self, more: usize) {
        self.own.reserve(more);
    }

    /// The value for `key`, if this instance has its own. `hint` is where that was last, and is kept up to date.
    #[inline]
    pub fn own_near(&mut self, key: &K, hint: &mut usize) -> Option<&mut V> {
        if self.own.get_index(*hint).is_none_or(|(held, _)| held != key) {
            *hint = self.own.get_index_of(key)?;
        }
        Some(&mut self.own[*hint])
    }

    /// The value for `key`, which starts as the default.
    #[inline]
    pub fn entry(&mut self, key: K) -> &mut V {
        let base = &self.base;
        self.own.entry(key).or_insert_with_key(|key| base.get(key).copied().unwrap_or_default())
    }
}

impl<K: Hash + Eq + Clone, V: Clone> Clone for LayeredMap<K, V> {
    fn clone(&self) -> Self {
        LayeredMap { base: self.base.clone(), shared: self.shared, own: self.own.clone() }
    }

    fn clone_from(&mut self, image: &Self) {
        point_at(&mut self.base, &image.base);
        self.shared = image.shared;
        if !(self.own.is_empty() && image.own.is_empty()) {
            self.own.clear();
            self.own.extend(image.own.iter().map(|(key, value)| (key.clone(), value.clone())));
        }
    }
}

impl<K: Hash + Eq + Clone, V: Clone> Share for LayeredMap<K, V> {
    fn freeze(&mut self) {
        Arc::make_mut(&mut self.base).extend(std::mem::take(&mut self.own));
        self.shared = true;
    }

    fn attach(&mut self, image: &Self) {
        if self.shared {
            self.base = image.base.clone();
        }
    }
}
