//! Sets and tables of handles that are emptied in one step, for searches that run again and again.

use crate::arena::Handle;

#[derive(Debug, Default)]
pub(super) struct Marks<T = ()> {
    /// For each handle, the last round in which it was a member, and its value then.
    entries: Vec<(u16, T)>,
    round: u16,
}

impl<T: Copy + Default> Marks<T> {
    /// It must also be called before the first use.
    #[inline]
    pub fn clear(&mut self) {
        self.round = self.round.checked_add(1).unwrap_or_else(|| {
            self.entries.clear();
            1
        });
    }

    /// The value that a handle has, if it has one. If not, it is given `value`.
    #[inline]
    pub fn offer(&mut self, handle: impl Handle, value: T) -> Option<T> {
        if self.entries.len() <= handle.index() {
            self.entries.resize(handle.index() + 1, Default::default());
        }
        let entry = &mut self.entries[handle.index()];
        if entry.0 == self.round {
            return Some(entry.1);
        }
        *entry = (self.round, value);
        None
    }
}

impl Marks {
    /// Gives whether it is new.
    #[inline]
    pub fn insert(&mut self, handle: impl Handle) -> bool {
        self.offer(handle, ()).is_none()
    }

    #[inline]
    pub fn contains(&self, handle: impl Handle) -> bool {
        self.entries.get(handle.index()).is_some_and(|(round, ())| *round == self.round)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::value::Id;

    #[test]
    fn a_mark_does_not_come_back_when_the_rounds_wrap() {
        let mut marks = Marks::default();
        marks.clear();
        assert!(marks.insert(Id::at(3)) && marks.contains(Id::at(3)));
        for _ in 0..=u16::MAX {
            marks.clear();
            assert!(!marks.contains(Id::at(3)) && !marks.contains(Id::at(2)));
        }
    }
}
