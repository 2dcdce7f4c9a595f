//! The garbage collector: mark and sweep, so handles never move.
//!
//! It runs only between instructions, and not while Rust code that holds values waits for a call to return.
//! What an instance shares with its image is never freed. Symbols and code are not collected.

use crate::code::Op;
use crate::heap::{CONS_BYTES, Cons, Object};
use crate::interpreter::Dynamic;
use crate::{Host, Kind, Lisp, Res, Val};

/// The least that is allocated between collections.
const NURSERY_BYTES: u64 = 1 << 20;

impl Lisp {
    /// Collects if it is due and safe, and enforces the memory limit.
    #[inline]
    pub fn safepoint(&mut self, host: &dyn Host) -> Res<()> {
        if self.counters.bytes < self.counters.collect_at { Ok(()) } else { self.collect_now(host) }
    }

    /// Collects at every chance, so that a test finds any value that Rust holds without a root.
    pub fn collect_always(&mut self) {
        self.counters.collect_always = true;
        self.schedule_collection();
    }

    pub(crate) fn schedule_collection(&mut self) {
        let (live, most) = (self.counters.bytes, self.limits.memory_mib.saturating_mul(1 << 20));
        let next = (live + live.max(NURSERY_BYTES)).min(most.max(live + live / 8));
        self.counters.collect_at = if self.counters.collect_always { 0 } else { next };
    }

    #[cold]
    fn collect_now(&mut self, host: &dyn Host) -> Res<()> {
        if self.work.pauses == 0 {
            self.collect(host);
        }
        self.reserve(0)
    }

    fn roots(&self, host: &dyn Host) -> Vec<Val> {
        let mut roots = [&self.stack[..], &self.globals, &self.values].concat();
        roots.extend(self.frames.iter().map(|frame| frame.function));
        roots.extend(self.symbol_data.iter().flat_map(|data| [data.function, data.properties]));
        roots.extend(self.code.iter().filter_map(|op| if let Op::Const(value) = op { Some(*value) } else { None }));
        roots.extend(self.dynamic.iter().map(|entry| match *entry {
            Dynamic::Binding { old: value, .. } | Dynamic::Catch(value) | Dynamic::Exit { tag: value, .. } => value,
        }));
        roots.extend(self.pins.iter().map(|(_, value)| value));
        self.definitions.roots(&mut roots);
        self.raised.iter().for_each(|raised| raised.roots(&mut roots));
        host.roots(&mut roots);
        roots
    }

    pub fn collect(&mut self, host: &dyn Host) {
        let mut pending = self.roots(host);
        let mut live_conses = vec![false; self.conses.len() as usize];
        let mut live_objects = vec![false; self.objects.len() as usize];
        let mut bytes = self.code.len() as usize * 20 + self.names.iter().map(|name| name.len() + 48).sum::<usize>();
        while let Some(value) = pending.pop() {
            match value.kind() {
                Kind::Cons(_) | Kind::Cell(_) => {
                    let mut tail = value;
                    while !std::mem::replace(&mut live_conses[tail.index() as usize], true) {
                        let Cons { car, cdr, .. } = self.conses[tail.index()];
                        bytes += CONS_BYTES;
                        if car.is_cons() || car.is_object() {
                            pending.push(car);
                        }
                        if !cdr.is_cons() {
                            pending.extend(cdr.is_object().then_some(cdr));
                            break;
                        }
                        tail = cdr;
                    }
                }
                Kind::Object(index) if !live_objects[index as usize] => {
                    live_objects[index as usize] = true;
                    bytes += self.objects[index].bytes();
                    match &self.objects[index] {
                        Object::Closure { cells: held, .. } | Object::Structure { fields: held, .. } => {
                            pending.extend_from_slice(held);
                        }
                        Object::Stream(stream) => stream.held(&mut pending),
                        Object::Array(array) => pending.extend_from_slice(&array.items),
                        Object::Table(table) => pending.extend(table.entries().flat_map(|(key, value)| [key, value])),
                        _ => {}
                    }
                }
                _ => {}
            }
        }
        let dead =
            |live: &[bool], from: u32| (from..live.len() as u32).rev().filter(|at| !live[*at as usize]).collect();
        self.free_conses = dead(&live_conses, self.conses.shared_len());
        self.free_objects = dead(&live_objects, self.objects.shared_len());
        if self.counters.collect_always {
            self.free_conses.iter().for_each(|index| self.conses[*index] = Cons::default());
        }
        self.free_objects.iter().for_each(|index| self.objects[*index] = Object::Free);
        self.counters.bytes = bytes as u64;
        self.schedule_collection();
    }

    /// Makes the present state an image that clones share.
    pub fn freeze_image(&mut self) {
        (self.free_conses, self.free_objects) = (Vec::new(), Vec::new());
        mindwright_core::Share::freeze(self);
    }
}
