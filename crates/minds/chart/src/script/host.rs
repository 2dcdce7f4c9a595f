//! The runtime, its limits, and the few functions by which code reaches outside it.

use crate::bits::Bits;
use crate::chart::Chart;
use crate::model::{Failure, Outcome, Scope};
use crate::number;
use mindwright_core::{Limits, Random, Time};
use rquickjs::context::intrinsic::{Date, Eval, Json, MapSet, Promise, Proxy, RegExp, RegExpCompiler, TypedArrays};
use rquickjs::{Context, Ctx, Function, Object, Runtime};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// QuickJS asks whether to go on once in this many calls and turns of loops.
const WORK_BETWEEN_ASKING: u64 = 10_000;
const STACK_BYTES: usize = 512 << 10;

/// What the code that is running may see and spend.
#[derive(Default)]
struct Scene {
    active: Bits,
    now: Time,
    random: Random,
    work_lent: u64,
    work_done: u64,
}

#[derive(Clone, Default)]
struct SharedScene(Arc<Mutex<Scene>>);

impl SharedScene {
    fn get(&self) -> MutexGuard<'_, Scene> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[derive(Clone)]
pub struct Engine {
    runtime: Runtime,
    scene: SharedScene,
}

impl Engine {
    pub fn new(limits: &Limits) -> Outcome<Engine> {
        let (runtime, scene) = (Runtime::new().map_err(|_| Failure::Memory)?, SharedScene::default());
        runtime.set_memory_limit(usize::try_from(limits.memory_mib.saturating_mul(1 << 20)).unwrap_or(usize::MAX));
        runtime.set_max_stack_size(STACK_BYTES);
        let shared = scene.clone();
        runtime.set_interrupt_handler(Some(Box::new(move || {
            let mut scene = shared.get();
            scene.work_done += WORK_BETWEEN_ASKING;
            scene.work_done > scene.work_lent
        })));
        scene.get().work_lent = limits.load_work;
        Ok(Engine { runtime, scene })
    }

    /// It has no `performance` and no weak references, which would show the wall clock and the collector.
    pub fn context(&self) -> Outcome<Context> {
        type Parts = (Date, Eval, RegExpCompiler, RegExp, Json, Proxy, MapSet, TypedArrays, Promise);
        Context::custom::<Parts>(&self.runtime).map_err(|_| Failure::Memory)
    }

    pub fn lend_work(&self, work: u64) {
        let mut scene = self.scene.get();
        (scene.work_lent, scene.work_done) = (work, 0);
    }

    pub fn work_done(&self) -> u64 {
        self.scene.get().work_done
    }

    pub fn set_scene(&self, scope: &Scope<'_>) {
        let mut scene = self.scene.get();
        (scene.active, scene.now, scene.random) = (scope.active.clone(), scope.now, scope.random.clone());
    }

    pub fn random(&self) -> Random {
        self.scene.get().random.clone()
    }

    /// The prelude's `host`.
    pub fn functions<'js>(&self, ctx: &Ctx<'js>, chart: &Chart) -> rquickjs::Result<Object<'js>> {
        let (host, of_one, of_two) = (Object::new(ctx.clone())?, Object::new(ctx.clone())?, Object::new(ctx.clone())?);
        let ([random, now, states], ids) = (std::array::from_fn(|_| self.scene.clone()), chart.ids.clone());
        let is_in = move |id: String| ids.get(id.as_str()).is_some_and(|state| states.get().active.has(*state));
        host.set("random", Function::new(ctx.clone(), move || random.get().random.unit())?)?;
        host.set("now", Function::new(ctx.clone(), move || now.get().now.millis() as f64)?)?;
        host.set("isIn", Function::new(ctx.clone(), is_in)?)?;
        host.set("hypot", Function::new(ctx.clone(), libm::hypot)?)?;
        for (name, compute) in number::OF_ONE {
            of_one.set(name, Function::new(ctx.clone(), move |x: f64| Exact(compute(x)))?)?;
        }
        for (name, compute) in number::OF_TWO {
            of_two.set(name, Function::new(ctx.clone(), move |x: f64, y: f64| Exact(compute(x, y)))?)?;
        }
        host.set("ofOne", of_one)?;
        host.set("ofTwo", of_two)?;
        Ok(host)
    }
}

/// A number that keeps the sign of its zero.
pub struct Exact(pub f64);

impl<'js> rquickjs::IntoJs<'js> for Exact {
    fn into_js(self, ctx: &Ctx<'js>) -> rquickjs::Result<rquickjs::Value<'js>> {
        let make = if self.0 == 0.0 && self.0.is_sign_negative() {
            rquickjs::Value::new_float
        } else {
            rquickjs::Value::new_number
        };
        Ok(make(ctx.clone(), self.0))
    }
}
