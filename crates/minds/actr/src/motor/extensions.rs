//! Manual requests and movement styles that a program adds. The Lisp side of a style is in `styles.lisp`.

use super::movement::{Aim, Features, Style};
use super::pipeline::Effector;
use super::requests::Order;
use crate::commands::{Command, expander, function, optional, quoted};
use crate::engine::Engine;
use crate::real::Real;
use crate::spec::Spec;
use mindwright_core::Source;
use mindwright_lisp::{Lisp, Reader, Res, Val};
use serde::{Deserialize, Serialize};

/// A request that a program added. One with no handler hides the built-in request of its name.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Extension {
    /// What `chunk-type` is given for it.
    pub definition: Val,
    pub handler: Val,
}

pub(super) const COMMANDS: &[Command] = &[
    quoted("extend-manual-requests", 2, 2, extend).anytime(),
    quoted("remove-manual-request", 1, 1, |e, l, a| {
        if !e.takes_manual_request(l, a[0]) {
            return e.refuse(l, "~s is not a previously extended request for the manual module.", a);
        }
        e.devices.extensions.insert(a[0], Extension::default());
        Ok(Val::T)
    })
    .anytime(),
    expander("defstyle", |e, l, a| {
        e.load_styles(l)?;
        let style = l.intern("%MOTOR-STYLE");
        Ok(l.cons(style, l.rest(a[0])))
    }),
    function("%motor-jammed", 0, 0, |e, l, _| e.is_jammed(l, Effector::Hands).map(Val::from)),
    function("%motor-prepare", 1, 1, |e, l, a| {
        let movement = e.movement(Style::InLisp(a[0]), Features::default());
        e.prepare_movement(l, Effector::Hands, movement).map(|()| Val::T)
    }),
    function("%motor-order", 2, 5, |e, l, a| match Order::named(l.word(a[0])) {
        Some(order) => e.obey(l, order, std::array::from_fn(|index| optional(a, index + 1))).map(|()| Val::T),
        None => l.expected("a manual request", a[0]),
    }),
    function("%motor-fitts", 3, 3, |e, l, a| {
        let (aim, distance) =
            (Aim { coefficient: Real::need(l, a[0])?, width: Real::need(l, a[2])? }, Real::need(l, a[1])?);
        e.aimed_time(l, aim, distance)?.to_lisp(l)
    }),
];

fn extend(engine: &mut Engine, lisp: &mut Lisp, arguments: &[Val]) -> Res<Val> {
    let (given, handler, head) = (arguments[0], arguments[1], lisp.first(arguments[0]));
    engine.load_styles(lisp)?;
    if !given.is_list() {
        return engine.refuse(lisp, "Invalid chunk-type specification ~s.  Manual requests not extended.", &[given]);
    }
    if !handler.is_symbol() || lisp.function(handler).is_none() {
        return engine.refuse(lisp, "~s does not name a function.  Manual requests not extended.", &[handler]);
    }
    let name = if head.is_cons() { lisp.first(head) } else { head };
    if !name.is_symbol() {
        return lisp.expected("the name of a chunk type", name);
    }
    if engine.takes_manual_request(lisp, name) {
        let text = "Request ~s is already an extension of the manual buffer.  \
            To redefine you must remove it first with remove-manual-request.";
        return engine.warn(lisp, text, &[name]).map(|()| Val::NIL);
    }
    let head = if head.is_cons() { head } else { lisp.template("($0 (:include motor-command))", &[name]) };
    let definition = lisp.template("($0 @1 (cmd $2))", &[head, lisp.rest(given), name]);
    engine.devices.extensions.insert(name, Extension { definition, handler });
    Ok(Val::T)
}

/// Gives a new model the chunk type and the chunk of each added request.
pub(super) fn begin(engine: &mut Engine, lisp: &mut Lisp) -> Res<()> {
    for (name, Extension { definition, handler }) in engine.devices.extensions.clone() {
        if handler.is_nil() || engine.model.schema.types.contains_key(&name) {
            continue;
        }
        if engine.define_type(lisp, definition)?.is_nil() {
            engine.warn(lisp, "Failed to extend motor capabilities with chunk-type definition: ~s", &[definition])?;
        } else if engine.model.chunks.find(name).is_none() {
            let chunk = lisp.template("(($0 isa $0))", &[name]);
            engine.define_chunks(lisp, chunk)?.into_iter().for_each(|id| engine.model.chunks[id].immutable = true);
        }
    }
    Ok(())
}

impl Engine {
    fn takes_manual_request(&self, lisp: &Lisp, name: Val) -> bool {
        let added = self.devices.extensions.get(&name);
        added.map_or_else(|| Order::named(lisp.word(name)).is_some(), |added| added.handler.is_true())
    }

    /// Gives the object that stands for the motor module.
    fn load_styles(&mut self, lisp: &mut Lisp) -> Res<Val> {
        let module = lisp.intern("%MOTOR-MODULE");
        if lisp.global(module).is_none() {
            let mut reader = Reader::unplaced(Source::new("styles.lisp", include_str!("styles.lisp")));
            while let Some(form) = reader.next(lisp, self)? {
                let function = lisp.compile(self, &[], form)?;
                lisp.call(self, function, &[])?;
            }
        }
        Ok(lisp.global(module).into())
    }

    pub(super) fn request_extension(&mut self, lisp: &mut Lisp, handler: Val, spec: &Spec) -> Res<()> {
        let arguments = [self.load_styles(lisp)?, self.spec_value(lisp, spec)];
        self.invoke(lisp, handler, &arguments).map(drop)
    }

    /// The seconds that it takes to prepare a movement in a program's style.
    pub(super) fn prepare_in_lisp(&mut self, lisp: &mut Lisp, movement: Val) -> Res<Real> {
        let last = match self.model.motor.manual.prepared.as_ref().map(|last| last.style) {
            Some(Style::InLisp(last)) => last,
            _ => Val::NIL,
        };
        let time = self.apply(lisp, "%MOTOR-PREPARATION-TIME", &[movement, last])?;
        Real::need(lisp, time)
    }

    pub(super) fn carry_out_in_lisp(&mut self, lisp: &mut Lisp, movement: Val) -> Res<Real> {
        let time = self.apply(lisp, "%MOTOR-CARRY-OUT", &[movement])?;
        Real::need(lisp, time)
    }
}
