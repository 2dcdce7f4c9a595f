//! The rules that an agent has: compiling, adding and excising them.

use crate::agent::Agent;
use crate::fingerprint::Fingerprint;
use crate::functions::FunctionId;
use crate::matcher::{Depth, Flaw, NodeId, Persistence, Place, Plan, Reach, Terminal, plan};
use crate::production::{Action, Class, Expression, Kind, Production, Term, Variable};
use crate::value::{Val, word};
use mindwright_core::{Layered, LayeredMap, Map, Set, Shared, share};
use serde::{Deserialize, Serialize};
use std::hash::{Hash, Hasher};
use std::ops::Index;
use std::sync::Arc;

/// A rule's place in the order of adding. It is not used again when the rule is excised.
pub(crate) type RuleId = u32;

/// Where an action gets a symbol. A firing's values start with the rule's inputs, and go on with its new identifiers.
#[derive(Clone, Copy, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub(crate) enum Source {
    Constant(Val),
    Input(u32),
    /// Its place among the values, and its letter.
    New(u32, u8),
    /// One of the rule's calls.
    Call(u32),
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum Act {
    Prefer { fields: [Source; 3], kind: Kind, referent: Option<Source> },
    Evaluate(Source),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Rule {
    pub production: Arc<Production>,
    /// The node where its matches are complete, and that node's depth.
    pub end: NodeId,
    pub depth: Depth,
    /// The depth of each of its patterns.
    pub depths: Vec<Depth>,
    /// What its actions use of a match.
    pub inputs: Vec<Place>,
    /// How many new identifiers they make.
    pub creations: u32,
    /// One for each of its production's actions.
    pub acts: Vec<Act>,
    pub calls: Vec<(FunctionId, Vec<Source>)>,
    pub is_template: bool,
    /// Equal for rules that differ only in names and in the order of conditions.
    fingerprint: u64,
    /// The same, of its conditions alone.
    pub conditions: u64,
}

/// Why a rule was not added.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Refusal {
    Flawed(Flaw),
    Duplicate(RuleId),
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Rules {
    all: Layered<Rule>,
    by_name: LayeredMap<Val, Option<RuleId>>,
    by_fingerprint: LayeredMap<u64, Option<RuleId>>,
    /// How often each has fired.
    pub firings: Vec<u64>,
    /// The attributes that are declared to have many values, and how many.
    pub multiple: Shared<Map<Val, u32>>,
}

share!(Rules { shared: [all, by_name, by_fingerprint, multiple], own: [firings] });

impl Index<RuleId> for Rules {
    type Output = Rule;

    #[inline(always)]
    fn index(&self, id: RuleId) -> &Rule {
        &self.all[id]
    }
}

impl Rules {
    pub fn find(&self, name: Val) -> Option<RuleId> {
        self.by_name.get(&name).flatten()
    }

    pub fn is_live(&self, id: RuleId) -> bool {
        self.find(self[id].production.name) == Some(id)
    }

    /// Roughly what its own rules take. One that is excised keeps its room.
    pub fn bytes(&self) -> u64 {
        u64::from(self.all.len() - self.all.shared_len()) * 512
    }

    /// The rules that have not been excised, oldest first.
    pub fn live(&self) -> impl DoubleEndedIterator<Item = RuleId> {
        (0..self.all.len()).filter(|id| self.is_live(*id))
    }
}

/// Compiles a rule's actions.
struct Compiler<'a> {
    agent: &'a Agent,
    production: &'a Production,
    places: &'a [Option<Place>],
    inputs: Set<Place>,
    created: Set<Variable>,
    calls: Vec<(FunctionId, Vec<Source>)>,
}

fn each_variable(expression: &Expression, visit: &mut impl FnMut(Variable)) {
    match expression {
        Expression::Term(Term::Variable(variable)) => visit(*variable),
        Expression::Term(_) => {}
        Expression::Call(_, arguments) => arguments.iter().for_each(|argument| each_variable(argument, visit)),
    }
}

fn expressions(action: &Action) -> impl Iterator<Item = &Expression> {
    match action {
        Action::Prefer { fields, referent, .. } => fields.iter().chain(referent.as_ref()),
        Action::Evaluate(call) => std::slice::from_ref(call).iter().chain(None),
    }
}

impl Compiler<'_> {
    fn source(&mut self, expression: &Expression) -> Source {
        match *expression {
            Expression::Term(Term::Constant(value)) => Source::Constant(value),
            Expression::Term(Term::Variable(variable)) => match self.places[variable as usize] {
                Some(place) => Source::Input(self.inputs.insert_full(place).0 as u32),
                None => {
                    let name = self.agent.symbols.as_text(self.production.variables[variable as usize]);
                    let index = self.inputs.len() + self.created.insert_full(variable).0;
                    Source::New(index as u32, name.and_then(|name| name.bytes().next()).unwrap_or(0))
                }
            },
            Expression::Call(function, ref arguments) => {
                let arguments = arguments.iter().map(|argument| self.source(argument)).collect();
                self.calls.push((function, arguments));
                Source::Call(self.calls.len() as u32 - 1)
            }
        }
    }

    fn acts(&mut self) -> Vec<Act> {
        for expression in self.production.actions.iter().flat_map(expressions) {
            each_variable(expression, &mut |variable| self.inputs.extend(self.places[variable as usize]));
        }
        let acts = self.production.actions.iter().map(|action| match action {
            Action::Prefer { fields, kind, referent } => Act::Prefer {
                fields: fields.each_ref().map(|field| self.source(field)),
                kind: *kind,
                referent: referent.as_ref().map(|referent| self.source(referent)),
            },
            Action::Evaluate(call) => Act::Evaluate(self.source(call)),
        });
        acts.collect()
    }

    fn persistence(&self, acts: &[Act]) -> Persistence {
        let (mut proposers, mut targets, mut has_others) = (Set::default(), Set::default(), false);
        for act in acts {
            let Act::Prefer { fields: [id, attribute, _], kind, .. } = *act else { continue };
            let Source::Input(index) = id else {
                has_others = true;
                continue;
            };
            let place = self.inputs[index as usize];
            targets.insert(place);
            proposers
                .extend((attribute == Source::Constant(word::OPERATOR) && kind == Kind::Acceptable).then_some(place));
        }
        let tests_operator = self.production.patterns().any(|pattern| {
            !pattern.acceptable && !matches!(pattern.fields[1].term, Term::Constant(name) if name != word::OPERATOR)
        });
        match self.production.persists {
            None if tests_operator && (has_others || !targets.is_empty()) => Persistence::IfApplying(Reach {
                proposers: proposers.into_iter().collect(),
                targets: targets.into_iter().collect(),
                has_others,
            }),
            declared => Persistence::Fixed(declared == Some(true)),
        }
    }
}

/// Orders the actions so that each new identifier is linked before it is given attributes.
fn order_actions(actions: &mut Vec<Action>, places: &[Option<Place>]) -> Result<(), Flaw> {
    let mut known: Vec<bool> = places.iter().map(Option::is_some).collect();
    let unknown = |action: &Action, known: &[bool]| {
        let mut found = None;
        for (index, expression) in expressions(action).enumerate() {
            if index == 0 || matches!(expression, Expression::Call(..)) {
                each_variable(expression, &mut |it| found = found.or((!known[it as usize]).then_some(it)));
            }
        }
        found
    };
    let mut left = std::collections::VecDeque::from(std::mem::take(actions));
    while !left.is_empty() {
        let Some(action) =
            left.iter().position(|action| unknown(action, &known).is_none()).and_then(|at| left.remove(at))
        else {
            let floating: Set<Variable> = left.iter().filter_map(|action| unknown(action, &known)).collect();
            actions.extend(left);
            return Err(Flaw::Floating(floating.into_iter().collect()));
        };
        expressions(&action).for_each(|it| each_variable(it, &mut |variable| known[variable as usize] = true));
        actions.push(action);
    }
    Ok(())
}

impl Agent {
    /// Orders a rule's actions and plans its conditions.
    pub fn plan_rule(&self, production: &mut Production) -> Result<Plan, Flaw> {
        if production.patterns().next().is_none() {
            return Err(Flaw::NoState);
        }
        let plan = plan(&production.conditions, production.variables.len(), &self.rules.multiple)?;
        order_actions(&mut production.actions, &plan.places).map(|()| plan)
    }

    /// Adds a rule, in place of any with its name, and finds its matches.
    pub fn add_rule(&mut self, mut production: Production) -> Result<RuleId, Refusal> {
        let plan = self.plan_rule(&mut production).map_err(Refusal::Flawed)?;
        self.add_planned_rule(production, plan).map_err(Refusal::Duplicate)
    }

    /// As [`Agent::add_rule`]. The error is the rule that it duplicates.
    pub fn add_planned_rule(&mut self, production: Production, plan: Plan) -> Result<RuleId, RuleId> {
        if let Some(old) = self.rules.find(production.name) {
            self.excise(old);
        }
        let (inputs, created, calls) = Default::default();
        let mut compiler =
            Compiler { agent: self, production: &production, places: &plan.places, inputs, created, calls };
        let acts = compiler.acts();
        let persistence = compiler.persistence(&acts);
        let (inputs, creations, calls) =
            (Vec::from_iter(compiler.inputs), compiler.created.len() as u32, compiler.calls);
        let is_template = production.class == Class::Template;
        let outline = outline(&acts, &calls, self.ignores_values_in_duplicates());
        let conditions = plan.fingerprint();
        let fingerprint = Fingerprint::of((conditions, &inputs, outline, is_template));
        if let Some(same) = self.rules.by_fingerprint.get(&fingerprint).flatten() {
            return Err(same);
        }
        let (id, name) = (self.rules.all.len(), production.name);
        let end = self.mount(plan.steps, Terminal::Rule { rule: id, persistence, interrupts: production.interrupts });
        let (production, depth, depths) = (Arc::new(production), self.network.depth(end), plan.depths);
        self.rules.all.push(Rule {
            production,
            end,
            depth,
            depths,
            inputs,
            creations,
            acts,
            calls,
            is_template,
            fingerprint,
            conditions,
        });
        self.rules.firings.push(0);
        (*self.rules.by_name.entry(name), *self.rules.by_fingerprint.entry(fingerprint)) = (Some(id), Some(id));
        self.note_new_rule(id);
        Ok(id)
    }

    /// Takes out a rule that is live. What it supports is retracted in the next wave.
    pub fn excise(&mut self, id: RuleId) {
        let &Rule { end, fingerprint, ref production, .. } = &self.rules[id];
        let name = production.name;
        self.unmount(id, end);
        (*self.rules.by_name.entry(name), *self.rules.by_fingerprint.entry(fingerprint)) = (None, None);
        self.note_excised_rule(id);
    }
}

/// A hash of what a rule does, without the letters of its new identifiers, and perhaps without a lone numeric preference's number.
fn outline(acts: &[Act], calls: &[(FunctionId, Vec<Source>)], ignores_values: bool) -> u64 {
    let plain = |source: Source| if let Source::New(index, _) = source { Source::New(index, 0) } else { source };
    let mut hasher = Fingerprint::default();
    for act in acts {
        match *act {
            Act::Prefer { fields, referent: Some(Source::Constant(value)), .. }
                if ignores_values && value.is_number() && acts.len() == 1 =>
            {
                fields.hash(&mut hasher);
            }
            Act::Prefer { fields, kind, referent } => {
                (fields.map(plain), kind, referent.map(plain)).hash(&mut hasher);
            }
            Act::Evaluate(call) => call.hash(&mut hasher),
        }
    }
    for (function, arguments) in calls {
        (function, arguments.iter().copied().map(plain).collect::<Vec<_>>()).hash(&mut hasher);
    }
    hasher.finish()
}
