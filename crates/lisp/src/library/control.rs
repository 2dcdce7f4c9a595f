//! Calling, evaluating, leaving and signalling.

use crate::builtin::{ANY, Builtin, function, optional};
use crate::interpreter::Dynamic;
use crate::{Cause, Host, Lisp, Res, Unwind, Val, fail};

pub(super) const TABLE: &[Builtin] = &[
    function("funcall", 1, ANY, |l, h, a| l.call_collecting(h, a[0], &a[1..])),
    function("apply", 2, ANY, |l, h, a| {
        let arguments = [&a[1..a.len() - 1], &l.items(a[a.len() - 1])?].concat();
        l.call_collecting(h, a[0], &arguments)
    }),
    function("eval", 1, 1, |l, h, a| l.eval(h, a[0])),
    function("values", 0, ANY, |l, _, a| l.return_values(a)),
    function("values-list", 1, 1, |l, _, a| l.items(a[0]).and_then(|values| l.return_values(&values))),
    function("identity", 1, 1, |_, _, a| Ok(a[0])),
    function("constantly", 1, 1, |l, h, a| closure(l, h, "(lambda (&rest %all) %given)", a)),
    function("complement", 1, 1, |l, h, a| closure(l, h, "(lambda (&rest %all) (not (apply %given %all)))", a)),
    function("macroexpand-1", 1, 2, |l, h, a| {
        let expansion = l.expand_once(h, a[0])?;
        l.return_values(&[expansion.unwrap_or(a[0]), expansion.is_some().into()])
    }),
    function("macroexpand", 1, 2, |l, h, a| {
        let mut form = a[0];
        while let Some(expansion) = l.expand_once(h, form)? {
            form = expansion;
        }
        l.return_values(&[form, (form != a[0]).into()])
    }),
    function("quit", 0, ANY, quit),
    function("exit", 0, ANY, quit),
    function("throw", 2, 2, |l, _, a| {
        match l.dynamic.iter().any(|entry| matches!(entry, Dynamic::Catch(tag) if *tag == a[0])) {
            true => Err(Box::new(Unwind::Throw { tag: a[0], value: a[1] })),
            false => Cause::Control.fail(format!("there is no `catch` for the tag {}", l.describe(a[0]))),
        }
    }),
    function("%catch", 2, 2, |l, h, a| {
        let height = l.dynamic.len();
        l.dynamic.push(Dynamic::Catch(a[0]));
        let result = l.call_collecting(h, a[1], &[]);
        l.unwind_to(height);
        result.or_else(|unwind| match *unwind {
            Unwind::Throw { tag, value } if tag == a[0] => l.return_values(&[value]),
            _ => Err(unwind),
        })
    }),
    function("%protect", 2, 2, |l, h, a| {
        let result = l.call_collecting(h, a[0], &[]);
        if !matches!(result.as_ref().map_err(AsRef::as_ref), Err(Unwind::Stop(_))) {
            let (values, several, raised) = (l.values.clone(), l.several, l.raised.take());
            l.call(h, a[1], &[])?;
            (l.values, l.several, l.raised) = (values, several, raised);
        }
        result
    }),
    function("%progv", 3, 3, |l, h, a| {
        let (height, names, values) = (l.dynamic.len(), l.items(a[0])?, l.items(a[1])?);
        names.iter().try_for_each(|name| l.need_variable(*name).map(drop))?;
        for (index, name) in names.into_iter().enumerate() {
            let global = l.global_slot(name);
            l.bind(global, values.get(index).copied().unwrap_or(Val::UNBOUND));
        }
        let result = l.call_collecting(h, a[2], &[]);
        l.unwind_to(height);
        result
    }),
    // The last argument is true for a function's own parameters, when a mistake lies with its caller.
    function("%check-keys", 3, 3, |l, _, a| {
        let mut tail = a[0];
        for _ in 0..64 {
            match l.split(tail) {
                None => return Ok(Val::NIL),
                Some((key, rest)) if rest.is_cons() && l.iter(a[1]).any(|known| known == key) => tail = l.rest(rest),
                _ => break,
            }
        }
        let (given, position) = (l.items(a[0])?, if a[2].is_true() { l.caller_beyond(1) } else { 0 });
        if given.len() % 2 == 1 {
            return l.unpaired(given[given.len() - 1]).map_err(|unwind| l.place(unwind, position));
        }
        let lenient = given.chunks_exact(2).any(|pair| l.word(pair[0]) == ":ALLOW-OTHER-KEYS");
        match given.iter().step_by(2).find(|key| !lenient && l.iter(a[1]).all(|known| known != **key)) {
            Some(key) => Err(l.place(l.no_such_keyword(*key, l.iter(a[1]).map(|known| l.word(known))), position)),
            None => Ok(Val::NIL),
        }
    }),
    function("%check-shape", 4, 4, |l, _, a| {
        let (length, end) = l.measure(a[0])?;
        let too_long = a[3].is_true() && (end.is_true() || length > l.need_index(a[3])?);
        match too_long || length < l.need_index(a[2])? {
            true => fail(format!("{} does not fit the pattern {}", l.describe(a[0]), l.describe(a[1]))),
            false => Ok(a[0]),
        }
    }),
];

/// The closure that `text` makes when `%given` is the argument.
fn closure(lisp: &mut Lisp, host: &mut dyn Host, text: &str, arguments: &[Val]) -> Res<Val> {
    let (form, parameter) = (lisp.template(text, &[]), lisp.internal("%given"));
    let maker = lisp.compile(host, &[parameter], form)?;
    lisp.call(host, maker, arguments)
}

fn quit(lisp: &mut Lisp, _: &mut dyn Host, arguments: &[Val]) -> Res<Val> {
    let status = if lisp.is_keyword(optional(arguments, 0)) { optional(arguments, 1) } else { optional(arguments, 0) };
    Err(Box::new(Unwind::Quit(status.as_int().unwrap_or(0) as i32)))
}
