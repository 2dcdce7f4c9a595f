//! Signalling and handling conditions, and restarts.
//!
//! An error always travels as an [`Unwind::Error`], so the host sees it as any other fault. It is signalled once, where
//! it arose: that runs the functions of `handler-bind`, and picks the `handler-case` that will stop it.
//! The handlers in force are a list of clusters, each a list of `(type . function)` with no function for a clause.

use crate::builtin::{ANY, Builtin, expander, function, optional};
use crate::known::{ERROR_OUTPUT, HANDLERS, RESTART, RESTARTS};
use crate::{Host, Lisp, Res, Unwind, Val, fail};
use mindwright_core::Diagnostic;

/// What is known of the error on its way out, beyond its diagnostic.
#[derive(Clone, Debug)]
pub(crate) struct Raised {
    /// The diagnostic's message, which tells this error from a later one.
    message: String,
    kind: &'static str,
    /// Values for the slots of its condition, and the condition once it is made.
    details: Vec<Val>,
    condition: Option<Val>,
    /// Once it is signalled: the tail of the handlers that will stop it, or `nil`.
    taker: Option<Val>,
}

impl Raised {
    pub fn roots(&self, roots: &mut Vec<Val>) {
        roots.extend(self.details.iter().chain(&self.condition).chain(&self.taker));
    }
}

pub(super) const TABLE: &[Builtin] = &[
    function("error", 1, ANY, error),
    function("cerror", 2, ANY, |l, h, a| {
        let name = l.intern("CONTINUE");
        l.with_exit(name, |l| error(l, h, &a[1..]).map_err(|unwind| l.signal_error(h, unwind)))
    }),
    function("signal", 1, ANY, |l, h, a| {
        l.condition(h, a, "SIMPLE-CONDITION").and_then(|condition| l.signal(h, condition))
    }),
    function("warn", 1, ANY, |l, h, a| {
        let (condition, name) = (l.condition(h, a, "SIMPLE-WARNING")?, l.intern("MUFFLE-WARNING"));
        l.with_exit(name, |l| {
            l.signal(h, condition)?;
            let stream = l.global(ERROR_OUTPUT).into();
            let (control, column) = ("~&~@<WARNING: ~3i~:_~a~:>~%", l.column(stream)?);
            l.format_with(h, control, &[condition], column)
                .and_then(|text| l.write(h, stream, &text))
                .map(|()| Val::NIL)
        })
    }),
    expander("handler-bind", 1, ANY, |l, _, a| {
        let mut cluster = l.items(a[0])?;
        cluster.iter_mut().for_each(|pair| *pair = l.template("(cons '$0 $1)", &[l.first(*pair), l.second(*pair)]));
        let cluster = l.list(&cluster);
        Ok(l.template_with("(let ((%handlers (cons (list @1) %handlers))) @0)", &a[1..], &[cluster]))
    }),
    expander("handler-case", 1, ANY, |l, _, a| {
        let (mut cluster, mut clauses, mut normal) = (Vec::new(), Vec::new(), Val::NIL);
        for clause in &a[1..] {
            let (kind, variable, body) = (l.first(*clause), l.first(l.second(*clause)), l.rest(l.rest(*clause)));
            if l.word(kind) == ":NO-ERROR" {
                normal = l.template("(lambda @0)", &[l.rest(*clause)]);
            } else {
                cluster.push(l.cons(kind, Val::NIL));
                clauses.push(l.template(
                    if variable.is_nil() { "(lambda (%unused) @1)" } else { "(lambda ($0) @1)" },
                    &[variable, body],
                ));
            }
        }
        let holes = [l.list(&cluster), a[0], normal];
        Ok(l.template_with("(%handle '$1 (lambda () (progn $2)) $3 @0)", &clauses, &holes))
    }),
    expander("ignore-errors", 0, ANY, |l, _, a| {
        Ok(l.template_with("(handler-case (progn @0) (error (%caught) (values nil %caught)))", a, &[]))
    }),
    function("%handle", 3, ANY, |l, h, a| match l.handle(h, a[0], |l, h| l.call_collecting(h, a[1], &[]))? {
        Ok(first) if a[2].is_nil() => Ok(first),
        Ok(first) => l.call_collecting(h, a[2], &l.all_values(first)),
        Err(condition) => {
            let index = l.first_handler(h, a[0], condition)?.map_or(0, |(index, _)| index);
            l.call_collecting(h, optional(a, 3 + index), &[condition])
        }
    }),
    expander("restart-bind", 1, ANY, |l, _, a| {
        let mut restarts = l.items(a[0])?;
        restarts
            .iter_mut()
            .for_each(|pair| *pair = l.template("(%structure 'restart '$0 $1)", &[l.first(*pair), l.second(*pair)]));
        let restarts = l.list(&restarts);
        Ok(l.template_with("(let ((%restarts (list* @1 %restarts))) @0)", &a[1..], &[restarts]))
    }),
    expander("restart-case", 1, ANY, |l, _, a| {
        let mut restarts = Vec::new();
        for clause in &a[1..] {
            let mut body = l.rest(l.rest(*clause));
            while l.is_keyword(l.first(body)) && l.rest(body).is_cons() {
                body = l.spend(1).map(|()| l.rest(l.rest(body)))?;
            }
            let text = "($0 (lambda (&rest %all) (return-from %restart (lambda () (apply (lambda $1 @2) %all)))))";
            restarts.push(l.template(text, &[l.first(*clause), l.second(*clause), body]));
        }
        let text = "(funcall (block %restart (restart-bind $0
            (let ((%all (multiple-value-list $1))) (lambda () (values-list %all))))))";
        Ok(l.template_with(text, &restarts, &a[..1]))
    }),
    expander("with-simple-restart", 1, ANY, |l, _, a| {
        Ok(l.template_with("(restart-case (progn @0) ($1 () (values nil t)))", &a[1..], &[l.first(a[0])]))
    }),
    function("compute-restarts", 0, 1, |l, _, _| Ok(l.global(RESTARTS).into())),
    function("find-restart", 1, 2, |l, _, a| Ok(l.find_restart(a[0]).map(|(restart, _)| restart).into())),
    function("restart-name", 1, 1, |l, _, a| match l.as_record(a[0]) {
        Some((RESTART, [name, _])) => Ok(*name),
        _ => l.expected("a restart", a[0]),
    }),
    function("invoke-restart", 1, ANY, |l, h, a| l.invoke_restart(h, a[0], &a[1..])),
    function("abort", 0, 1, |l, h, _| invoke_by_name(l, h, "ABORT", &[], true)),
    function("muffle-warning", 0, 1, |l, h, _| invoke_by_name(l, h, "MUFFLE-WARNING", &[], true)),
    function("continue", 0, 1, |l, h, _| invoke_by_name(l, h, "CONTINUE", &[], false)),
    function("use-value", 1, 2, |l, h, a| invoke_by_name(l, h, "USE-VALUE", &a[..1], false)),
    function("store-value", 1, 2, |l, h, a| invoke_by_name(l, h, "STORE-VALUE", &a[..1], false)),
    expander("assert", 1, ANY, |l, _, a| match a.get(2..) {
        Some(message @ [_, ..]) => Ok(l.template_with("(unless $1 (error @0))", message, &a[..1])),
        _ => {
            let message = l.string("The assertion ~s failed.");
            Ok(l.template("(unless $0 (error $1 '$0))", &[a[0], message]))
        }
    }),
    expander("check-type", 2, 3, |l, _, a| {
        let control = l.string("The value of ~s is ~s, which is not ~:[of type ~s~;~:*~a~].");
        let text = "(unless (typep $0 '$1) (error 'simple-type-error :datum $0 :expected-type '$1
            :format-control $3 :format-arguments (list '$0 $0 $2 '$1)))";
        Ok(l.template(text, &[a[0], a[1], optional(a, 2), control]))
    }),
];

fn error(lisp: &mut Lisp, host: &mut dyn Host, arguments: &[Val]) -> Res<Val> {
    let condition = lisp.condition(host, arguments, "SIMPLE-ERROR")?;
    let message = lisp.print_with(host, condition, false, 0)?;
    let raised =
        Raised { message: message.clone(), kind: "", details: Vec::new(), condition: Some(condition), taker: None };
    lisp.raised = Some(Box::new(raised));
    fail(message)
}

fn invoke_by_name(lisp: &mut Lisp, host: &mut dyn Host, name: &str, arguments: &[Val], required: bool) -> Res<Val> {
    let name = lisp.intern(name);
    if required || lisp.find_restart(name).is_some() {
        lisp.invoke_restart(host, name, arguments)
    } else {
        Ok(Val::NIL)
    }
}

impl Lisp {
    /// Fails with an error whose condition is of the type `kind`.
    #[cold]
    pub(crate) fn raise<T>(&mut self, kind: &'static str, message: impl Into<String>) -> Res<T> {
        Err(self.classify(Diagnostic::error(message).into(), kind, &[]))
    }

    /// Says that the condition of `unwind`, if it is an error, is of the type `kind` and has `details` in its slots.
    #[cold]
    pub(crate) fn classify(&mut self, unwind: Box<Unwind>, kind: &'static str, details: &[Val]) -> Box<Unwind> {
        if let Unwind::Error(Diagnostic { message, .. }, _) = &*unwind {
            let (message, details) = (message.clone(), details.to_vec());
            self.raised = Some(Box::new(Raised { message, kind, details, condition: None, taker: None }));
        }
        unwind
    }

    /// Signals `unwind` if it is an error that has not been signalled. Gives it, or what a handler put in its place.
    #[cold]
    pub(crate) fn signal_error(&mut self, host: &mut dyn Host, unwind: Box<Unwind>) -> Box<Unwind> {
        let (Unwind::Error(Diagnostic { message, .. }, cause), Some(_)) =
            (&*unwind, self.global(HANDLERS).and_then(Val::some))
        else {
            return unwind;
        };
        let raised = self.raised.take().filter(|raised| raised.message == *message).unwrap_or_else(|| {
            let (kind, name) = cause.condition();
            let details = name.into_iter().collect();
            Box::new(Raised { message: message.clone(), kind, details, condition: None, taker: None })
        });
        if raised.taker.is_some() {
            self.raised = Some(raised);
            return unwind;
        }
        let mut signal = || {
            let condition = raised
                .condition
                .map_or_else(|| self.fault_condition(host, raised.kind, message, &raised.details), Ok)?;
            self.run_handlers(host, condition).map(|taker| (Some(condition), Some(taker)))
        };
        match signal() {
            Ok((condition, taker)) => {
                self.raised = Some(Box::new(Raised { condition, taker, ..*raised }));
                unwind
            }
            Err(other) => other,
        }
    }

    /// The index and the tail of the first handler of `cluster` whose type `condition` has.
    fn first_handler(&mut self, host: &mut dyn Host, cluster: Val, condition: Val) -> Res<Option<(usize, Val)>> {
        for (index, tail) in self.tails(cluster).enumerate().collect::<Vec<_>>() {
            if self.typep(host, condition, self.first(self.first(tail)))? {
                return Ok(Some((index, tail)));
            }
        }
        Ok(None)
    }

    /// Calls handlers until a `handler-case` wants `condition`, and gives the tail of the handlers that is its tag.
    fn run_handlers(&mut self, host: &mut dyn Host, condition: Val) -> Res<Val> {
        for tag in self.tails(self.global(HANDLERS).into()).collect::<Vec<_>>() {
            let taken = self.with_specials(&[(HANDLERS, self.rest(tag))], |lisp| {
                let mut cluster = lisp.first(tag);
                while let Some((_, tail)) = lisp.first_handler(host, cluster, condition)? {
                    let Some(handler) = lisp.rest(lisp.first(tail)).some() else { return Ok(true) };
                    lisp.call(host, handler, &[condition])?;
                    cluster = lisp.rest(tail);
                }
                Res::Ok(false)
            });
            if taken? {
                return Ok(tag);
            }
        }
        Ok(Val::NIL)
    }

    fn signal(&mut self, host: &mut dyn Host, condition: Val) -> Res<Val> {
        match self.run_handlers(host, condition)? {
            Val::NIL => Ok(Val::NIL),
            tag => Err(Box::new(Unwind::Throw { tag, value: condition })),
        }
    }

    /// Runs `body`, and gives its value or else the condition of one of the types in `cluster` that ended it.
    fn handle<T, H: Host + ?Sized + AsHost>(
        &mut self,
        host: &mut H,
        cluster: Val,
        body: impl FnOnce(&mut Lisp, &mut H) -> Res<T>,
    ) -> Res<Result<T, Val>> {
        let own = self.cons(cluster, self.global(HANDLERS).into());
        self.raised = None;
        let result = self.with_specials(&[(HANDLERS, own)], |lisp| {
            body(lisp, host).map_err(|unwind| lisp.signal_error(host.as_host(), unwind))
        });
        result.map(Ok).or_else(|unwind| match &*unwind {
            Unwind::Throw { tag, value } if *tag == own => Ok(Err(*value)),
            Unwind::Error(..) if let Some(raised) = self.raised.take_if(|raised| raised.taker == Some(own)) => {
                Ok(Err(raised.condition.into()))
            }
            _ => Err(unwind),
        })
    }

    /// Runs `body` as `handler-case` would: if an error ends it, gives the condition, unseen by handlers further out.
    pub fn trapping<T, H: Host>(
        &mut self,
        host: &mut H,
        body: impl FnOnce(&mut Lisp, &mut H) -> Res<T>,
    ) -> Res<Result<T, Val>> {
        let handler = self.cons(crate::known::ERROR, Val::NIL);
        let cluster = self.list(&[handler]);
        self.handle(host, cluster, body)
    }

    /// Runs `body` with a restart called `name` that ends it.
    fn with_exit(&mut self, name: Val, body: impl FnOnce(&mut Lisp) -> Res<Val>) -> Res<Val> {
        let restart = self.record(RESTART, &[name, Val::NIL]);
        let restarts = self.cons(restart, self.global(RESTARTS).into());
        self.with_specials(&[(RESTARTS, restarts)], body).or_else(|unwind| match *unwind {
            Unwind::Throw { tag, .. } if tag == restart => self.return_values(&[Val::NIL]),
            _ => Err(unwind),
        })
    }

    /// The restart in force that `designator` is or names, and its function.
    fn find_restart(&self, designator: Val) -> Option<(Val, Val)> {
        self.iter(self.global(RESTARTS)?).find_map(|restart| match self.as_record(restart)? {
            (_, &[name, function]) if designator == name || designator == restart => Some((restart, function)),
            _ => None,
        })
    }

    fn invoke_restart(&mut self, host: &mut dyn Host, designator: Val, arguments: &[Val]) -> Res<Val> {
        match self.find_restart(designator) {
            Some((tag, Val::NIL)) => Err(Box::new(Unwind::Throw { tag, value: Val::NIL })),
            Some((_, function)) => self.call_collecting(host, function, arguments),
            None => self.raise("CONTROL-ERROR", format!("there is no restart {}", self.describe(designator))),
        }
    }
}

/// Lets one function take either a host of a known type or any host.
trait AsHost {
    fn as_host(&mut self) -> &mut dyn Host;
}

impl<H: Host> AsHost for H {
    fn as_host(&mut self) -> &mut dyn Host {
        self
    }
}

impl AsHost for dyn Host + '_ {
    fn as_host(&mut self) -> &mut dyn Host {
        self
    }
}
