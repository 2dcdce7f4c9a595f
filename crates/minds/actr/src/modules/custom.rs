//! Modules that programs define with `define-module`: their instances, and the calls made to them.

use crate::buffers::BufferId;
use crate::engine::Engine;
use crate::spec::Spec;
use mindwright_lisp::{Lisp, Res, Val};
use serde::{Deserialize, Serialize};

/// The functions that a module may give, in the order of [`CALLBACKS`].
#[derive(Clone, Copy)]
pub(crate) enum Callback {
    Creation,
    Query,
    Request,
    Change,
    Parameters,
    Delete,
    Cleared,
    Warning,
    Search,
    Offset,
    RunStart,
    RunEnd,
}

/// The reference takes `:update` but never calls it.
pub(crate) const CALLBACKS: [&str; 13] = [
    ":CREATION",
    ":QUERY",
    ":REQUEST",
    ":BUFFER-MOD",
    ":PARAMS",
    ":DELETE",
    ":NOTIFY-ON-CLEAR",
    ":WARNING",
    ":SEARCH",
    ":OFFSET",
    ":RUN-START",
    ":RUN-END",
    ":UPDATE",
];

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct CustomBuffer {
    pub name: Val,
    /// The parameter that is its share of spreading activation, and the default.
    pub spread: (Val, Val),
    pub request_parameters: Vec<Val>,
    pub queries: Vec<Val>,
    /// Gives the lines of `buffer-status` for those queries.
    pub status: Val,
    /// `nil`, or one of `:multi`, `:multi-copy`, `:search` and `:search-copy`.
    pub kind: Val,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct CustomParameter {
    pub name: Val,
    /// Whether the module owns it, or only hears of changes to it.
    pub owned: bool,
    pub test: Val,
    pub default: Val,
    pub warning: Val,
    pub about: Val,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Custom {
    pub name: Val,
    pub version: Val,
    pub buffers: Vec<CustomBuffer>,
    pub parameters: Vec<CustomParameter>,
    pub callbacks: [Val; CALLBACKS.len()],
    /// Called before parameters get their defaults, after that, and after the model's body.
    pub resets: [Val; 3],
    /// Whether it lives in another process, which gets lists in place of pairs and numbers in place of objects.
    pub remote: bool,
}

impl Custom {
    pub fn roots(&self, roots: &mut Vec<Val>) {
        roots.extend(self.callbacks.iter().chain(&self.resets).chain([&self.version]));
        roots.extend(self.buffers.iter().flat_map(|buffer| [buffer.spread.1, buffer.status]));
        roots.extend(self.parameters.iter().flat_map(|it| [it.test, it.default, it.warning, it.about]));
    }
}

/// The standard modules as Lisp prints their names, with their versions in the reference.
const STANDARD_MODULES: [(&str, &str); 18] = [
    (":AUDIO", "7.0"),
    ("BOLD", "4.3"),
    ("BUFFER-PARAMS", "1.0"),
    ("CENTRAL-PARAMETERS", "2.0"),
    ("DECLARATIVE", "7.0"),
    (":DEVICE", "7.3"),
    ("GOAL", "3.0"),
    ("IMAGINAL", "6.0"),
    (":MOTOR", "8.0"),
    ("NAMING-MODULE", "3.0"),
    ("PRINTING-MODULE", "2.0"),
    ("PROCEDURAL", "8.3"),
    ("PRODUCTION-COMPILATION", "6.0"),
    ("RANDOM-MODULE", "2.0"),
    (":SPEECH", "7.1"),
    ("TEMPORAL", "4.0"),
    ("UTILITY", "6.0"),
    (":VISION", "10.1"),
];

/// The same for the extras that add a module, each after the name that `require-extra` takes.
const EXTRA_MODULES: [(&str, (&str, &str)); 4] = [
    ("base-level-inhibition", ("BASE-LEVEL-INHIBITION", "2.0a2")),
    ("blending", ("BLENDING", "4.5")),
    ("emma", (":EMMA", "8.1a2")),
    ("spacing-effect", ("SPACING-EFFECT", "2.1")),
];

impl Engine {
    fn built_in_modules(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        let extras = EXTRA_MODULES.into_iter().filter(|(extra, _)| self.has_extra(extra)).map(|(_, module)| module);
        STANDARD_MODULES.into_iter().chain(extras)
    }

    /// Every module's name and version, in the order of the names.
    pub fn module_versions(&self, lisp: &mut Lisp) -> Vec<(Val, Val)> {
        let built_in = self.built_in_modules().map(|(name, version)| (lisp.internal(name), lisp.string(version)));
        let mut modules: Vec<_> = built_in.chain(self.customs.iter().map(|it| (it.name, it.version))).collect();
        modules.sort_by(|a, b| lisp.name(a.0).cmp(lisp.name(b.0)));
        modules
    }

    pub fn is_module(&self, lisp: &Lisp, name: Val) -> bool {
        self.built_in_modules().any(|(known, _)| known == lisp.word(name))
            || self.customs.iter().any(|custom| custom.name == name)
    }

    /// The current model's instance of a module. A standard module's is an object with nothing in it.
    pub fn module_instance(&mut self, lisp: &mut Lisp, name: Val, warn: bool) -> Res<Option<Val>> {
        if let Some((_, instance)) = self.definition.instances.iter().find(|(module, _)| *module == name) {
            return Ok(Some(*instance));
        }
        if self.is_module(lisp, name) {
            return Ok(Some(lisp.record(name, &[])));
        }
        if warn {
            self.warn(lisp, "~s is not the name of a module in the current model.", &[name])?;
        }
        Ok(None)
    }

    /// The place among the custom modules of the one that owns `buffer`, and how it defined it.
    pub fn custom_buffer(&self, buffer: BufferId) -> Option<(usize, &CustomBuffer)> {
        let name = self.model.buffers[buffer].name;
        self.customs
            .iter()
            .enumerate()
            .find_map(|(index, custom)| Some((index, custom.buffers.iter().find(|own| own.name == name)?)))
    }

    fn call_module(&mut self, lisp: &mut Lisp, module: usize, function: Val, arguments: &[Val]) -> Res<Option<Val>> {
        let Some(&(_, instance)) = self.definition.instances.get(module).filter(|_| function.is_true()) else {
            return Ok(None);
        };
        self.invoke(lisp, function, &[&[instance], arguments].concat()).map(Some)
    }

    /// Calls a module with its instance and `arguments`. Gives nothing if it has no such function.
    #[cold]
    pub fn call_back(
        &mut self,
        lisp: &mut Lisp,
        module: usize,
        callback: Callback,
        arguments: &[Val],
    ) -> Res<Option<Val>> {
        let function = self.customs.get(module).map(|custom| custom.callbacks[callback as usize]);
        self.call_module(lisp, module, function.into(), arguments)
    }

    #[inline]
    fn call_all(&mut self, lisp: &mut Lisp, callback: Callback, arguments: &[Val]) -> Res<()> {
        (0..self.customs.len()).try_for_each(|module| self.call_back(lisp, module, callback, arguments).map(drop))
    }

    /// Gives a new model its instances. What they define now is there after each reset too.
    pub fn create_custom_modules(&mut self, lisp: &mut Lisp) -> Res<()> {
        for custom in self.customs.clone().iter() {
            let (create, model) = (custom.callbacks[Callback::Creation as usize], self.definition.name);
            let instance = if create.is_nil() { Val::NIL } else { self.invoke(lisp, create, &[model])? };
            self.definition.edit().instances.push((custom.name, instance));
        }
        if !self.customs.is_empty() {
            self.definition.edit().created = Some(Box::new(self.model.clone()));
        }
        Ok(())
    }

    /// Takes the modules through one of the three stages of a reset. Parameters get their defaults after the first.
    pub fn reset_custom_modules(&mut self, lisp: &mut Lisp, stage: usize) -> Res<()> {
        for (module, custom) in self.customs.clone().iter().enumerate() {
            self.call_module(lisp, module, custom.resets[stage], &[])?;
        }
        for (module, custom) in self.customs.clone().iter().enumerate().filter(|_| stage == 0) {
            for &parameter in &custom.parameters {
                if parameter.owned {
                    self.set_custom_parameter(lisp, module, parameter, parameter.default)?;
                } else if let Some((value, ..)) = self.parameter(lisp, &lisp.show(parameter.name)) {
                    self.tell_parameter(lisp, module, parameter.name, value)?;
                }
            }
        }
        Ok(())
    }

    pub fn delete_custom_modules(&mut self, lisp: &mut Lisp) -> Res<()> {
        self.call_all(lisp, Callback::Delete, &[])
    }

    #[inline]
    pub fn tell_custom_modules_of_run(&mut self, lisp: &mut Lisp, starting: bool) -> Res<()> {
        if self.customs.is_empty() {
            return Ok(());
        }
        let callback = if starting { Callback::RunStart } else { Callback::RunEnd };
        self.each_model(lisp, |engine, lisp| engine.call_all(lisp, callback, &[]))
    }

    #[inline]
    pub fn tell_custom_modules_of_clearing(&mut self, lisp: &mut Lisp, buffer: Val, chunk: Val) -> Res<()> {
        self.call_all(lisp, Callback::Cleared, &[buffer, chunk])
    }

    pub(super) fn ask_custom_module(&mut self, lisp: &mut Lisp, buffer: BufferId, name: Val, value: Val) -> Res<bool> {
        let Some((module, _)) = self.custom_buffer(buffer) else { return Ok(false) };
        let (query, wanted) = match lisp.word(name) {
            "ERROR" => ([lisp.intern("STATE"), name], value.is_true()),
            _ => ([name, value], true),
        };
        let answer =
            self.call_back(lisp, module, Callback::Query, &[self.model.buffers[buffer].name, query[0], query[1]])?;
        Ok(answer.is_some_and(Val::is_true) == wanted)
    }

    /// Whether the module of `buffer` is to hear of a request when a rule that makes it is selected.
    pub fn wants_warning(&self, buffer: BufferId) -> bool {
        self.custom_buffer(buffer)
            .is_some_and(|(module, _)| self.customs[module].callbacks[Callback::Warning as usize].is_true())
    }

    /// Gives a custom module a request, a request to change its buffer, or warning of a request.
    #[cold]
    pub fn send_to_custom_module(
        &mut self,
        lisp: &mut Lisp,
        buffer: BufferId,
        callback: Callback,
        spec: &Spec,
    ) -> Res<()> {
        let Some((module, _)) = self.custom_buffer(buffer) else { return Ok(()) };
        let mut spec = self.spec_value(lisp, spec);
        if self.customs[module].remote {
            spec = self.apply(lisp, "CHUNK-SPEC-TO-ID", &[spec])?;
        }
        let name = self.customs[module].name;
        if self.call_back(lisp, module, callback, &[self.model.buffers[buffer].name, spec])?.is_some() {
            return Ok(());
        }
        let text = match callback {
            Callback::Change => "Module ~s does not support buffer modification requests.",
            Callback::Warning => "Module ~s does not require warnings.",
            _ => "Module ~s does not handle requests.",
        };
        self.warn(lisp, text, &[name])
    }

    /// The module that owns the parameter `name`, and how it defined it.
    pub fn custom_parameter(&self, name: Val) -> Option<(usize, CustomParameter)> {
        let owned = |custom: &Custom| custom.parameters.iter().find(|it| it.owned && it.name == name).copied();
        self.customs.iter().enumerate().find_map(|(module, custom)| Some((module, owned(custom)?)))
    }

    pub fn read_custom_parameter(&mut self, lisp: &mut Lisp, module: usize, name: Val) -> Res<Val> {
        let request = if self.customs[module].remote { lisp.list(&[name]) } else { name };
        self.call_back(lisp, module, Callback::Parameters, &[request]).map(Val::from)
    }

    fn tell_parameter(&mut self, lisp: &mut Lisp, module: usize, name: Val, value: Val) -> Res<Val> {
        let remote = self.customs.get(module).is_some_and(|custom| custom.remote);
        let pair = if remote { lisp.list(&[name, value]) } else { lisp.cons(name, value) };
        self.call_back(lisp, module, Callback::Parameters, &[pair]).map(Val::from)
    }

    pub fn set_custom_parameter(
        &mut self,
        lisp: &mut Lisp,
        module: usize,
        parameter: CustomParameter,
        value: Val,
    ) -> Res<Val> {
        if parameter.test.is_true() && self.invoke(lisp, parameter.test, &[value])?.is_nil() {
            let text = "Parameter ~S cannot take value ~s because it must be ~A.";
            self.refuse(lisp, text, &[parameter.name, value, parameter.warning])?;
            return Ok(lisp.keyword("INVALID-VALUE"));
        }
        let stored = self.tell_parameter(lisp, module, parameter.name, value)?;
        self.tell_watchers(lisp, parameter.name, stored).map(|()| stored)
    }

    /// Tells the modules that use the parameter `name` of its new value.
    #[inline]
    pub fn tell_watchers(&mut self, lisp: &mut Lisp, name: Val, value: Val) -> Res<()> {
        for module in 0..self.customs.len() {
            let watches = |custom: &Custom| custom.parameters.iter().any(|it| !it.owned && it.name == name);
            if self.customs.get(module).is_some_and(watches) {
                self.tell_parameter(lisp, module, name, value)?;
            }
        }
        Ok(())
    }
}
