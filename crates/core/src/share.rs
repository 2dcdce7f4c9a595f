//! Copy-on-write state: instances share a blueprint's loaded image until they change it.
//!
//! An instance's saved bytes hold only what it changed; [`Share::attach`] joins them to the image again.

use crate::{Map, Set};
use serde::{Deserialize, Serialize};
use std::ops::{Deref, Index, IndexMut};
use std::sync::Arc;

/// State that can become an image. `clone_from` rewinds an instance to its image without allocating.
pub trait Share: Clone {
    /// Makes everything held so far the part that clones share.
    fn freeze(&mut self);
    /// Fills in the shared part after loading from bytes.
    fn attach(&mut self, image: &Self);
}

/// Implements `Clone` and [`Share`] field by field. Leaving a field out is a compile error.
#[macro_export]
macro_rules! share {
    ($name:ident { shared: [$($shared:ident),*], own: [$($own:ident),*] }) => {
        impl Clone for $name {
            fn clone(&self) -> Self {
                $name { $($shared: self.$shared.clone(),)* $($own: Clone::clone(&self.$own),)* }
            }

            fn clone_from(&mut self, image: &Self) {
                $(self.$shared.clone_from(&image.$shared);)*
                $(Clone::clone_from(&mut self.$own, &image.$own);)*
            }
        }

        impl $crate::Share for $name {
            fn freeze(&mut self) {
                $($crate::Share::freeze(&mut self.$shared);)*
            }

            fn attach(&mut self, _image: &Self) {
                $($crate::Share::attach(&mut self.$shared, &_image.$shared);)*
            }
        }
    };
}

impl<T: Share> Share for Vec<T> {
    fn freeze(&mut self) {
        self.iter_mut().for_each(T::freeze);
    }

    fn attach(&mut self, image: &Self) {
        self.iter_mut().zip(image).for_each(|(item, image)| item.attach(image));
    }
}

/// Threads that rewind to one image must not fight over its reference count.
pub(crate) fn point_at<T>(mine: &mut Arc<T>, theirs: &Arc<T>) {
    if !Arc::ptr_eq(mine, theirs) {
        *mine = theirs.clone();
    }
}

/// A value that is copied whole on its first change.
#[derive(Debug, Default)]
pub struct Shared<T> {
    value: Arc<T>,
    /// Whether `value` is still the image's.
    frozen: bool,
    /// A second handle on `value`, kept so that [`Shared::lend`] need not touch the reference count.
    spare: Option<Arc<T>>,
}

impl<T: Clone> Shared<T> {
    pub fn new(value: T) -> Shared<T> {
        Shared { value: Arc::new(value), frozen: false, spare: None }
    }

    pub fn edit(&mut self) -> &mut T {
        (self.frozen, self.spare) = (false, None);
        Arc::make_mut(&mut self.value)
    }

    /// The present value, to read while its owner changes. Hand it to [`Shared::give_back`] afterwards.
    #[inline]
    pub fn lend(&mut self) -> Arc<T> {
        self.spare.take().unwrap_or_else(|| self.value.clone())
    }

    #[inline]
    pub fn give_back(&mut self, lent: Arc<T>) {
        if Arc::ptr_eq(&lent, &self.value) {
            self.spare = Some(lent);
        }
    }
}

impl<T> Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Shared { value: self.value.clone(), frozen: self.frozen, spare: None }
    }

    fn clone_from(&mut self, image: &Self) {
        if !Arc::ptr_eq(&self.value, &image.value) {
            *self = image.clone();
        }
        self.frozen = image.frozen;
    }
}

impl<T> Share for Shared<T> {
    fn freeze(&mut self) {
        self.frozen = true;
    }

    fn attach(&mut self, image: &Self) {
        if self.frozen {
            self.clone_from(image);
        }
    }
}

impl<T: Serialize> Serialize for Shared<T> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (!self.frozen).then_some(&*self.value).serialize(serializer)
    }
}

impl<'de, T: Deserialize<'de> + Default> Deserialize<'de> for Shared<T> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = Option::<T>::deserialize(deserializer)?;
        Ok(Shared { frozen: value.is_none(), value: Arc::new(value.unwrap_or_default()), spare: None })
    }
}

/// An arena whose first items belong to the image. Changes to those are kept as patches while they are few.
#[derive(Debug, Serialize, Deserialize)]
pub struct Layered<T> {
    #[serde(skip, default = "Arc::default")]
    base: Arc<Vec<T>>,
    shared: u32,
    patches: Map<u32, T>,
    own: Vec<T>,
}

impl<T> Default for Layered<T> {
    fn default() -> Self {
        Layered { base: Arc::default(), shared: 0, patches: Map::default(), own: Vec::new() }
    }
}

impl<T: Clone> Layered<T> {
    #[inline]
    pub fn len(&self) -> u32 {
        self.shared + self.own.len() as u32
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// How many of the first items are still read from the image.
    pub fn shared_len(&self) -> u32 {
        self.shared
    }

    #[inline]
    pub fn push(&mut self, item: T) -> u32 {
        self.own.push(item);
        self.len() - 1
    }

    #[inline(always)]
    pub fn get(&self, index: u32) -> Option<&T> {
        // An index below `shared` wraps round to one that is too large, so one comparison finds an item of its own.
        if let Some(item) = self.own.get((index as usize).wrapping_sub(self.shared as usize)) {
            Some(item)
        } else if self.patches.is_empty() {
            self.base.get(index as usize)
        } else {
            self.patched(index)
        }
    }

    #[cold]
    fn patched(&self, index: u32) -> Option<&T> {
        self.patches.get(&index).or_else(|| self.base.get(index as usize))
    }

    /// The item at `index`, after growing the arena with copies of `filler` if it is too short.
    #[inline]
    pub fn reach(&mut self, index: u32, filler: T) -> &mut T {
        if index >= self.len() {
            self.own.resize((index - self.shared) as usize + 1, filler);
        }
        &mut self[index]
    }

    /// Drops the items from `len` on, but none of the image's.
    pub fn truncate(&mut self, len: u32) {
        self.own.truncate(len.saturating_sub(self.shared) as usize);
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &T> + ExactSizeIterator {
        (0..self.len()).map(|index| &self[index])
    }

    pub fn reserve(&mut self, more: usize) {
        self.own.reserve(more);
    }

    /// Adds a copy of each item to `out`.
    pub fn copy_into(&self, out: &mut Vec<T>) {
        let start = out.len();
        out.extend_from_slice(&self.base[..self.shared as usize]);
        self.patches.iter().for_each(|(index, item)| out[start + *index as usize] = item.clone());
        out.extend_from_slice(&self.own);
    }

    /// The index of the first item for which `before` is false, where it is true of all up to some point.
    pub fn partition_point(&self, before: impl Fn(&T) -> bool) -> u32 {
        let (mut low, mut high) = (0, self.len());
        while low < high {
            let middle = low.midpoint(high);
            (low, high) = if before(&self[middle]) { (middle + 1, high) } else { (low, middle) };
        }
        low
    }

    #[cold]
    fn patch(&mut self, index: u32) -> &mut T {
        if self.patches.len() > 16 + self.base.len() / 8 {
            self.thaw();
            return &mut self.own[index as usize];
        }
        self.patches.entry(index).or_insert_with(|| self.base[index as usize].clone())
    }

    /// Takes a private copy of the shared items.
    fn thaw(&mut self) {
        let mut all = Arc::unwrap_or_clone(std::mem::take(&mut self.base));
        for (index, item) in self.patches.drain(..) {
            all[index as usize] = item;
        }
        all.append(&mut self.own);
        (self.own, self.shared) = (all, 0);
    }
}

impl<T: Clone> Index<u32> for Layered<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, index: u32) -> &T {
        self.get(index).expect("a handle is only made for an item that exists")
    }
}

impl<T: Clone> IndexMut<u32> for Layered<T> {
    #[inline(always)]
    fn index_mut(&mut self, index: u32) -> &mut T {
        if index >= self.shared { &mut self.own[(index - self.shared) as usize] } else { self.patch(index) }
    }
}

impl<T: Clone> Clone for Layered<T> {
    fn clone(&self) -> Self {
        Layered { base: self.base.clone(), shared: self.shared, patches: self.patches.clone(), own: self.own.clone() }
    }

    fn clone_from(&mut self, image: &Self) {
        point_at(&mut self.base, &image.base);
        self.shared = image.shared;
        if !(self.patches.is_empty() && image.patches.is_empty()) {
            self.patches.clear();
            self.patches.extend(image.patches.iter().map(|(index, item)| (*index, item.clone())));
        }
        self.own.clone_from(&image.own);
    }
}

impl<T: Clone> Share for Layered<T> {
    fn freeze(&mut self) {
        self.thaw();
        self.shared = self.own.len() as u32;
        self.base = Arc::new(std::mem::take(&mut self.own));
    }

    fn attach(&mut self, image: &Self) {
        if self.shared > 0 {
            self.base = image.base.clone();
        }
    }
}

/// Gives each distinct name a number, counting from zero.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Interner {
    #[serde(skip)]
    base: Arc<Set<Box<str>>>,
    own: Set<Box<str>>,
}

impl Interner {
    pub fn len(&self) -> u32 {
        (self.base.len() + self.own.len()) as u32
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub fn find(&self, name: &str) -> Option<u32> {
        let own = || self.own.get_index_of(name).map(|index| index + self.base.len());
        (!self.base.is_empty()).then(|| self.base.get_index_of(name)).flatten().or_else(own).map(|index| index as u32)
    }

    pub fn intern(&mut self, name: &str) -> u32 {
        self.find(name).unwrap_or_else(|| (self.base.len() + self.own.insert_full(name.into()).0) as u32)
    }

    #[inline]
    pub fn name(&self, index: u32) -> &str {
        let index = index as usize;
        self.base.get_index(index).unwrap_or_else(|| &self.own[index - self.base.len()])
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.base.iter().chain(&self.own).map(AsRef::as_ref)
    }
}

impl PartialEq for Interner {
    fn eq(&self, other: &Interner) -> bool {
        self.iter().eq(other.iter())
    }
}

impl Clone for Interner {
    fn clone(&self) -> Self {
        Interner { base: self.base.clone(), own: self.own.clone() }
    }

    fn clone_from(&mut self, image: &Self) {
        point_at(&mut self.base, &image.base);
        if !(self.own.is_empty() && image.own.is_empty()) {
            self.own.clear();
            self.own.extend(image.own.iter().cloned());
        }
    }
}

impl Share for Interner {
    fn freeze(&mut self) {
        Arc::make_mut(&mut self.base).extend(std::mem::take(&mut self.own));
    }

    fn attach(&mut self, image: &Self) {
        self.base = image.base.clone();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Random, saved};

    #[test]
    fn a_layered_arena_behaves_as_a_vector_and_leaves_its_image_alone() {
        let mut image = Layered::default();
        (0..200u64).for_each(|item| _ = image.push(item));
        image.freeze();
        for seed in 0..20 {
            let (mut random, mut arena, mut plain) = (Random::new(seed), image.clone(), Vec::from_iter(0..200u64));
            for _ in 0..seed * 8 {
                let (index, item) = (random.below(plain.len() as u64 + 3) as usize, random.bits());
                plain.resize(plain.len().max(index + 1), 0);
                plain[index] = item;
                *arena.reach(index as u32, 0) = item;
                arena = saved::decode(&saved::encode(&arena)).unwrap();
                arena.attach(&image);
            }
            assert!(arena.iter().eq(&plain), "seed {seed}");
            arena.clone_from(&image);
            assert!(arena.iter().copied().eq(0..200));
        }
    }

    #[test]
    fn a_lent_value_outlives_an_edit() {
        let mut shared = Shared::new(vec![1]);
        let lent = shared.lend();
        shared.edit().push(2);
        assert_eq!(*lent, [1]);
        shared.give_back(lent);
        assert_eq!(*shared.lend(), [1, 2]);
    }
}
