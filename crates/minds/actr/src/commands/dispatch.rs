//! Commands that add, call and monitor other commands.

use super::{ANY, Command, function, optional};
use crate::dispatcher::Added;
use mindwright_lisp::Val;

pub(super) const TABLE: &[Command] = &[
    function("add-act-r-command", 1, 6, |e, l, a| {
        let added = Added { function: optional(a, 1), documentation: optional(a, 2) };
        e.dispatcher.edit().added.insert(l.need_str(a[0])?.into(), added);
        Ok(Val::T)
    })
    .anytime(),
    function("remove-act-r-command", 1, 1, |e, l, a| {
        Ok(e.dispatcher.edit().added.shift_remove(l.need_str(a[0])?).is_some().into())
    })
    .anytime(),
    function("monitor-act-r-command", 2, 3, |e, l, a| {
        e.dispatcher.edit().monitors.push((l.need_str(a[0])?.into(), l.need_str(a[1])?.into()));
        Ok(a[1])
    })
    .anytime(),
    function("remove-act-r-command-monitor", 2, 2, |e, l, a| {
        let pair = (l.need_str(a[0])?.into(), l.need_str(a[1])?.into());
        e.dispatcher.edit().monitors.retain(|monitor| *monitor != pair);
        Ok(Val::T)
    })
    .anytime(),
    function("call-act-r-command", 1, ANY, |e, l, a| e.invoke(l, a[0], &a[1..])).anytime(),
];
