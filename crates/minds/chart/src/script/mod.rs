//! The full ECMAScript data model, on QuickJS: a runtime for each mind and a context for each session.
//!
//! Promise: code reaches no file, clock or randomness but the mind's own, and meets the limits on work and memory.

mod convert;
mod host;

pub use host::Engine;

use crate::chart::{Binding, Chart, Code, CodeId, Origin, Slot, Surroundings, Usage};
use crate::datum::{Datum, Text};
use crate::event::{self, SessionId};
use crate::model::{DataModel, Failure, Meter, Outcome, Scope};
use crate::picture::{self, key_for};
use convert::Bridge;
use mindwright_core::{Count, Limits, ObjectId, Symbol};
use rquickjs::context::EvalOptions;
use rquickjs::{Array, Coerced, Context, Ctx, Function, Value};

/// Making a context counts as this much work.
const CONTEXT_WORK: u64 = 5000;

#[derive(Clone)]
pub struct Script {
    context: Context,
    engine: Engine,
    has_new_event: bool,
    has_perceived: bool,
}

fn evaluate<'js>(ctx: &Ctx<'js>, text: &str) -> rquickjs::Result<Value<'js>> {
    let mut options = EvalOptions::default();
    options.strict = false;
    ctx.eval_with_options(text, options)
}

/// The code as a function, unless it must be run as a script in order to declare globals.
fn as_function(code: &Code) -> Option<String> {
    let text = code.text.trim_end_matches(|c: char| c == ';' || c.is_whitespace());
    match code.usage {
        Usage::Expression => Some(format!("() => ({text}\n)")),
        Usage::Location => Some(format!("(function () {{ 'use strict'; {text}\n= arguments[0]; }})")),
        Usage::Script if !text.contains("var") && !text.contains("function") => {
            Some(format!("() => {{{}\n}}", code.text))
        }
        Usage::Script | Usage::Program => None,
    }
}

/// The code that is not ECMAScript at all, and why. None of it is run.
pub fn syntax_errors<'c>(chart: &'c Chart, limits: &Limits) -> Vec<(&'c Code, String)> {
    let Ok(context) = Engine::new(limits).and_then(|engine| engine.context()) else { return Vec::new() };
    context.with(|ctx| {
        let refusal = |text: &str| {
            _ = evaluate(&ctx, &format!("throw 0; {{{text}\n}}"));
            ctx.catch().as_exception().map(|error| error.message().unwrap_or_default())
        };
        let check = |code: &'c Code| {
            let first = as_function(code).map_or_else(|| refusal(&code.text), |text| refusal(&text))?;
            (code.usage != Usage::Expression || refusal(&code.text).is_some()).then_some((code, first))
        };
        chart.codes.iter().filter(|code| code.node.is_none()).filter_map(check).collect()
    })
}

impl Script {
    pub fn new(
        engine: &Engine,
        chart: &Chart,
        surroundings: &Surroundings,
        session: SessionId,
        meter: &mut Meter,
    ) -> Outcome<Script> {
        meter.work(CONTEXT_WORK)?;
        let script =
            Script { context: engine.context()?, engine: engine.clone(), has_new_event: false, has_perceived: false };
        script.enter(meter, |bridge| {
            let (ctx, name) = (bridge.ctx.clone(), chart.name.as_deref());
            let prelude: Function = evaluate(&ctx, include_str!("prelude.js"))?.get()?;
            let processors = bridge.import(&event::processors(session))?;
            prelude.call::<_, ()>((engine.functions(&ctx, chart)?, session.to_string(), name, processors))?;
            for kind in surroundings.role.percepts.iter().filter(|kind| kind.count != Count::Event) {
                let name = key_for(surroundings.symbols.name(kind.name));
                let is_bare = matches!(chart.names.get(&name), None | Some(Binding::One(_) | Binding::Many(_)));
                bridge.call::<()>("nameKind", (name.as_str(), kind.count == Count::One, is_bare))?;
            }
            let mut open = chart.names.iter().filter(|(_, binding)| matches!(binding, Binding::Open(_)));
            open.try_for_each(|(name, _)| bridge.call("nameKind", (name.as_str(), false, true)))
        })?;
        Ok(script)
    }

    fn enter<T>(
        &self,
        meter: &mut Meter,
        act: impl for<'js> FnOnce(&mut Bridge<'js, '_>) -> rquickjs::Result<T>,
    ) -> Outcome<T> {
        meter.work(10)?;
        self.engine.lend_work(meter.work_left);
        let outcome = self.context.with(|ctx| {
            let mut bridge = Bridge { ctx, meter, broken: None, wants_plain: false };
            act(&mut bridge).map_err(|error| bridge.explain(error))
        });
        meter.work(self.engine.work_done()).and(outcome)
    }

    /// The same, with the scope's event, states, time, percepts and random stream in reach.
    fn within<T>(
        &mut self,
        scope: &mut Scope<'_>,
        act: impl for<'js> FnOnce(&mut Bridge<'js, '_>, &Chart) -> rquickjs::Result<T>,
    ) -> Outcome<T> {
        if !std::mem::replace(&mut self.has_perceived, true) {
            let picture = scope.picture;
            let all = picture.kinds().flat_map(|kind| picture.of_kind(kind).iter().map(move |object| (*object, kind)));
            self.perceive(&Vec::from_iter(all), scope)?;
        }
        let (chart, event) = (scope.chart, scope.event.filter(|_| std::mem::take(&mut self.has_new_event)));
        self.engine.set_scene(scope);
        let outcome = self.enter(scope.meter, |bridge| {
            if let Some(event) = event {
                let heading = event
                    .heading()
                    .map(|(key, text)| (Text::new_static(key), text.map_or(Datum::Undefined, Datum::Text)));
                let event = bridge.import(&Datum::Table(
                    heading.into_iter().chain([("data".into(), event.data.clone())]).collect(),
                ))?;
                bridge.call::<()>("setEvent", (event,))?;
            }
            act(bridge, chart)
        });
        *scope.random = self.engine.random();
        outcome
    }
}

impl<'js> Bridge<'js, '_> {
    fn function(&mut self, chart: &Chart, at: CodeId) -> rquickjs::Result<Function<'js>> {
        if let Some(function) = self.call("code", (at.0,))? {
            return Ok(function);
        }
        let code = chart.code(at);
        self.spend(|meter| meter.work(code.text.len() as u64 / 4))?;
        let function = match as_function(code).map(|text| evaluate(&self.ctx, &text)) {
            Some(Err(_)) if code.usage == Usage::Expression => {
                self.ctx.catch();
                self.call("evaluator", (code.text.as_str(),))?
            }
            Some(function) => function?,
            None => self.call("evaluator", (code.text.as_str(),))?,
        };
        self.call("keep", (at.0, function))
    }

    fn compute(&mut self, chart: &Chart, code: CodeId) -> rquickjs::Result<Value<'js>> {
        self.spend(|meter| meter.work(chart.code(code).text.len() as u64 / 8))?;
        self.function(chart, code)?.call(())
    }

    fn origin(&mut self, chart: &Chart, origin: &Origin) -> rquickjs::Result<Value<'js>> {
        match origin {
            Origin::Code(code) => self.compute(chart, *code),
            Origin::Given(datum) => self.import(datum),
        }
    }
}

impl DataModel for Script {
    fn test(&mut self, code: CodeId, scope: &mut Scope<'_>) -> Outcome<bool> {
        self.within(scope, |bridge, chart| Ok(bridge.compute(chart, code)?.get::<Coerced<bool>>()?.0))
    }

    fn value(&mut self, code: CodeId, scope: &mut Scope<'_>) -> Outcome<Datum> {
        self.within(scope, |bridge, chart| bridge.compute(chart, code).and_then(|value| bridge.export(value, 0)))
    }

    fn run(&mut self, script: CodeId, scope: &mut Scope<'_>) -> Outcome<()> {
        self.within(scope, |bridge, chart| match chart.code(script) {
            Code { usage: Usage::Program, text, .. } => evaluate(&bridge.ctx, text).map(drop),
            _ => bridge.compute(chart, script).map(drop),
        })
    }

    fn assign(&mut self, location: CodeId, value: &Origin, scope: &mut Scope<'_>) -> Outcome<()> {
        self.within(scope, |bridge, chart| {
            let value = bridge.origin(chart, value)?;
            bridge.function(chart, location)?.call((value,))
        })
    }

    fn define(&mut self, name: &str, value: &Origin, scope: &mut Scope<'_>) -> Outcome<()> {
        self.within(scope, |bridge, chart| {
            bridge.origin(chart, value).and_then(|value| bridge.call("define", (name, value)))
        })
    }

    fn begin_loop(&mut self, array: CodeId, scope: &mut Scope<'_>) -> Outcome<usize> {
        self.within(scope, |bridge, chart| {
            bridge.compute(chart, array).and_then(|array| bridge.call("beginLoop", (array,)))
        })
    }

    fn turn_loop(&mut self, at: usize, item: Slot, index: Option<Slot>, scope: &mut Scope<'_>) -> Outcome<()> {
        self.within(scope, |bridge, chart| {
            bridge.call("turnLoop", (at, chart.name_of(item).as_str(), index.map(|it| chart.name_of(it).as_str())))
        })
    }

    fn end_loop(&mut self) {
        let mut meter = Meter { work_left: 100_000, ..Meter::default() };
        _ = self.enter(&mut meter, |bridge| bridge.call::<()>("endLoop", ()));
    }

    fn change_event(&mut self) {
        self.has_new_event = true;
    }

    fn perceive(&mut self, changed: &[(ObjectId, Symbol)], scope: &mut Scope<'_>) -> Outcome<()> {
        let (picture, symbols, several) = (scope.picture, scope.symbols, &scope.surroundings.several);
        let mut changed = changed.iter().filter(|_| self.has_perceived);
        let outcome = self.enter(scope.meter, |bridge| {
            changed.try_for_each(|(id, kind)| {
                let object = picture.get(*id).filter(|object| object.kind == *kind);
                let fields = object.map(|it| Datum::Table(picture::fields(*kind, &it.attributes, several, symbols)));
                let fields = bridge.import(&fields.unwrap_or_default())?;
                bridge.call("show", (id.0, key_for(symbols.name(*kind)).as_str(), fields))
            })
        });
        outcome.map_err(|failure| match failure {
            Failure::Thrown(message) => {
                Failure::Thrown(format!("the chart's code has broken its percepts: {message}").into())
            }
            broken => broken,
        })
    }

    fn variables(&self, _: &Chart, meter: &mut Meter) -> Vec<(Text, Option<Datum>)> {
        self.export_all("variables", meter)
    }

    fn peek(&self, _: &Chart, meter: &mut Meter) -> Vec<(Text, Option<Datum>)> {
        self.export_all("peek", meter)
    }
}

impl Script {
    /// The names and values that a function of the prelude lists.
    fn export_all(&self, list: &'static str, meter: &mut Meter) -> Vec<(Text, Option<Datum>)> {
        let all = self.enter(meter, |bridge| {
            bridge.wants_plain = true;
            let pairs: Vec<Array> = bridge.call(list, ())?;
            let mut all = Vec::new();
            for pair in pairs {
                let (name, value): (String, _) = (pair.get(0)?, pair.get(1)?);
                all.push((name.into(), bridge.export(value, 0).map_err(|error| bridge.explain(error)).ok()));
            }
            Ok(all)
        });
        all.unwrap_or_default()
    }
}
