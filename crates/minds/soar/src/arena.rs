//! Records behind 32-bit handles. Handle 0 is none, and names a blank record, so linked lists need no special cases.

use serde::{Deserialize, Serialize};
use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

pub(crate) trait Handle: Copy {
    fn at(index: usize) -> Self;
    fn index(self) -> usize;
}

macro_rules! handle {
    ($(#[$about:meta])* $name:ident) => {
        $(#[$about])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        pub(crate) struct $name(u32);

        #[allow(dead_code, reason = "some kinds of handle are never none")]
        impl $name {
            pub const NONE: $name = $name(0);

            #[inline(always)]
            pub fn some(self) -> Option<$name> {
                (self != $name::NONE).then_some(self)
            }
        }

        impl $crate::arena::Handle for $name {
            #[inline(always)]
            fn at(index: usize) -> $name {
                $name(index as u32)
            }

            #[inline(always)]
            fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}
pub(crate) use handle;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Arena<H, T> {
    items: Vec<T>,
    free: Vec<H>,
    handles: PhantomData<H>,
}

impl<H, T: Default> Default for Arena<H, T> {
    fn default() -> Self {
        Arena { items: vec![T::default()], free: Vec::new(), handles: PhantomData }
    }
}

impl<H: Clone, T: Clone> Clone for Arena<H, T> {
    fn clone(&self) -> Self {
        Arena { items: self.items.clone(), free: self.free.clone(), handles: PhantomData }
    }

    fn clone_from(&mut self, other: &Self) {
        self.items.clone_from(&other.items);
        self.free.clone_from(&other.free);
    }
}

impl<H: Handle, T: Default> Arena<H, T> {
    /// A record that is not in use. It holds what it held last, so that its allocations serve again.
    #[inline(always)]
    pub fn take(&mut self) -> H {
        self.free.pop().unwrap_or_else(|| self.grow())
    }

    #[cold]
    fn grow(&mut self) -> H {
        // A crowd holds thousands of small arenas, so they grow by a quarter and not double.
        if self.items.len() == self.items.capacity() {
            self.items.reserve_exact(8 + self.items.len() / 4);
        }
        self.items.push(T::default());
        H::at(self.items.len() - 1)
    }

    #[inline(always)]
    pub fn add(&mut self, item: T) -> H {
        let handle = self.take();
        self[handle] = item;
        handle
    }

    #[inline(always)]
    pub fn release(&mut self, handle: H) {
        self.free.push(handle);
    }

    /// Its records, for several accesses that then share one look at where they lie.
    #[inline(always)]
    pub fn view(&mut self) -> View<'_, H, T> {
        View(&mut self.items, PhantomData)
    }

    /// One more than the highest handle.
    pub fn end(&self) -> usize {
        self.items.len()
    }

    #[inline]
    pub fn in_use(&self) -> usize {
        self.items.len() - self.free.len()
    }

    pub fn bytes(&self) -> usize {
        self.items.len() * size_of::<T>()
    }

    /// Reads a word of each record in order, which brings them into the cache far sooner than their links would.
    #[inline]
    pub fn warm(&self, word: impl Fn(&T) -> u32) {
        std::hint::black_box(self.items.iter().fold(0, |sum, item| sum ^ word(item)));
    }

    /// Every record but the blank one, in use or not.
    pub fn iter(&self) -> impl Iterator<Item = (H, &T)> {
        self.items.iter().enumerate().skip(1).map(|(index, item)| (H::at(index), item))
    }

    /// Releases each record that is not `kept`, whether or not it was in use, after `clear` has seen it.
    pub fn sweep(&mut self, kept: &[bool], mut clear: impl FnMut(&mut T)) {
        self.free.clear();
        for (index, (item, _)) in self.items.iter_mut().zip(kept).enumerate().skip(1).rev().filter(|(_, it)| !it.1) {
            clear(item);
            self.free.push(H::at(index));
        }
    }
}

pub(crate) struct View<'a, H, T>(&'a mut [T], PhantomData<H>);

impl<H: Handle, T> Index<H> for View<'_, H, T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, handle: H) -> &T {
        &self.0[handle.index()]
    }
}

impl<H: Handle, T> IndexMut<H> for View<'_, H, T> {
    #[inline(always)]
    fn index_mut(&mut self, handle: H) -> &mut T {
        &mut self.0[handle.index()]
    }
}

impl<H: Handle, T> Index<H> for Arena<H, T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, handle: H) -> &T {
        &self.items[handle.index()]
    }
}

impl<H: Handle, T> IndexMut<H> for Arena<H, T> {
    #[inline(always)]
    fn index_mut(&mut self, handle: H) -> &mut T {
        &mut self.items[handle.index()]
    }
}
