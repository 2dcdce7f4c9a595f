//! Checks rules against a role. All that it finds are warnings, as a rule that never matches here may be meant for
//! another world.
//!
//! A variable's shape is followed from `^input-link`, `^output-link` and `^io.parameters`, within one rule.

use crate::agent::Agent;
use crate::production::{Action, Check, Expression, Kind, Pattern, Production, Relation, Term, Variable};
use crate::value::{Val, word};
use mindwright_core::{
    ActionKind, Count, Diagnostic, Diagnostics, Field, Location, Map, MindRequest, Role, Set, Severity, Source, Symbol,
    Symbols, Type, closest,
};
use std::sync::Arc;

/// What an identifier is known to be.
#[derive(Clone, PartialEq)]
enum Shape<'a> {
    Input,
    /// An object of one of these kinds.
    Object(Vec<Symbol>),
    Output,
    Command(&'a ActionKind),
    Parameters,
}

pub(super) struct Checker<'a> {
    agent: &'a Agent,
    role: &'a Role,
    names: &'a Symbols,
    sources: &'a [Arc<Source>],
    /// The attributes of the input link.
    input: Vec<Field>,
    /// The attributes that rules give to identifiers that they have matched, which may be the world's.
    annotations: Set<Val>,
    /// The names of the parameters that rules test.
    parameters: Set<String>,
    problems: Diagnostics,
}

fn variable(term: Term) -> Option<Variable> {
    if let Term::Variable(variable) = term { Some(variable) } else { None }
}

fn constant(term: Term) -> Option<Val> {
    if let Term::Constant(value) = term { Some(value) } else { None }
}

/// The constants that a test says a symbol is, or is not.
fn constants(test: &crate::production::Field) -> Vec<Val> {
    let compared = test.checks.iter().flat_map(|check| match check {
        Check::Compare(Relation::Equal | Relation::NotEqual, Term::Constant(value)) => std::slice::from_ref(value),
        Check::OneOf(values) => values,
        _ => &[],
    });
    constant(test.term).into_iter().chain(compared.copied()).collect()
}

fn patterns(production: &Production) -> Vec<&Pattern> {
    let mut patterns = Vec::new();
    production.conditions.iter().for_each(|condition| condition.each_pattern(&mut |pattern| patterns.push(pattern)));
    patterns
}

/// The identifier, attribute and value of each element that a rule makes. A function's call is nothing.
fn made(production: &Production) -> impl Iterator<Item = [Option<Term>; 3]> {
    production.actions.iter().filter_map(|action| match action {
        Action::Prefer { fields, kind: Kind::Acceptable, .. } => {
            Some(fields.each_ref().map(|field| if let Expression::Term(term) = field { Some(*term) } else { None }))
        }
        _ => None,
    })
}

/// The attributes that a rule gives to the identifiers that it matches, other than states and operators.
fn annotations(production: &Production) -> impl Iterator<Item = Val> {
    let is_plain = |id: Term| {
        let reaching = || production.patterns().filter(|pattern| pattern.fields[2].term == id);
        let leads_inward = |it: &Pattern| {
            matches!(it.fields[1].term, Term::Constant(word::OPERATOR | word::SUPERSTATE | word::OUTPUT_LINK))
        };
        reaching().next().is_some() && !reaching().any(leads_inward)
    };
    made(production).filter_map(move |[id, attribute, _]| constant(attribute?).filter(|_| id.is_some_and(is_plain)))
}

fn each_value(holds: &Type) -> &Type {
    if let Type::Several(each) = holds { each_value(each) } else { holds }
}

impl Agent {
    /// Whether any rule tests this attribute.
    pub(super) fn tests(&self, attribute: Val) -> bool {
        let mut all = self.rules.live().flat_map(|rule| patterns(&self.rules[rule].production));
        all.any(|pattern| pattern.fields[1].term == Term::Constant(attribute))
    }
}

impl<'a> Checker<'a> {
    /// Checks an agent's rules, which were read from `sources`. Only if they `are_all_there` can any be missed.
    pub fn check(
        agent: &Agent,
        request: &MindRequest<'_>,
        sources: &[Arc<Source>],
        are_all_there: bool,
    ) -> Diagnostics {
        let (role, names) = (request.role, &request.interface.symbols);
        let productions = || agent.rules.live().map(|rule| &*agent.rules[rule].production);
        let input = role.percepts.iter().flat_map(|kind| match kind.count {
            _ if names.name(kind.name) == "self" => kind.attributes.clone(),
            Count::Part => Vec::new(),
            _ => vec![Field {
                name: kind.name,
                about: String::new(),
                holds: Type::LinkTo(kind.name),
                is_optional: false,
            }],
        });
        let (input, annotations) = (input.collect(), productions().flat_map(annotations).collect());
        let (parameters, problems) = Default::default();
        let mut checker = Checker { agent, role, names, sources, input, annotations, parameters, problems };
        productions().for_each(|production| checker.check_rule(production));
        let mut problems = checker.problems;
        if !are_all_there {
            return problems;
        }
        if !role.actions.is_empty() && !agent.tests(word::OUTPUT_LINK) {
            let problem = Diagnostic::warning("no rule of this agent uses the output link, so it never acts");
            let help = "test `^io.output-link <out>`, and make a command such as `(<out> ^NAME.ARGUMENT VALUE)`";
            problems.push(problem.help(help).at(request.source.locate(0..1)));
        }
        for (entry, name) in request.settings.iter().filter_map(|it| Some((it, it.key.strip_prefix('^')?))) {
            if !checker.parameters.contains(name) {
                let problem = Diagnostic::warning(format!("no rule tests `^io.parameters.{name}`"));
                problems.push(problem.suggest(name, &checker.parameters).at(entry.locate()));
            }
        }
        problems
    }

    fn check_rule(&mut self, production: &Production) {
        let (patterns, shapes) = (patterns(production), self.shapes(production));
        let shape_of = |id: Option<Term>| shapes.get(&variable(id?)?);
        let tested = patterns.iter().flat_map(|Pattern { fields: [id, attribute, value], .. }| {
            let attributes = Some(constants(attribute)).filter(|named| !named.is_empty());
            let attributes = attributes.map_or(vec![None], |named| named.into_iter().map(Some).collect());
            attributes.into_iter().map(|attribute| (shape_of(Some(id.term)), attribute, constants(value)))
        });
        let commanded = made(production).map(|[id, attribute, value]| {
            let shape = shape_of(id).filter(|shape| matches!(shape, Shape::Output | Shape::Command(_)));
            (shape, attribute.and_then(constant), Vec::from_iter(value.and_then(constant)))
        });
        for (shape, attribute, values) in tested.chain(commanded) {
            let Some(shape) = shape else { continue };
            for (symbol, mut problem) in self.check_element(shape, attribute, &values) {
                problem.severity = Severity::Warning;
                self.problems.push(problem.at(self.locate(production, symbol)));
            }
        }
    }

    fn shapes(&self, production: &Production) -> Map<Variable, Shape<'a>> {
        let tested = patterns(production).into_iter().map(|it| it.fields.each_ref().map(|field| Some(field.term)));
        let elements: Vec<_> = tested.chain(made(production)).collect();
        let is_io = |id| elements.iter().any(|it| it[2] == id && it[1] == Some(Term::Constant(word::IO)));
        let (mut shapes, mut known) = (Map::default(), None);
        while known.replace(shapes.len()) != Some(shapes.len()) {
            for &[id, attribute, value] in &elements {
                let Some(value) = value.and_then(variable).filter(|it| !shapes.contains_key(it)) else { continue };
                let shape = match (attribute.and_then(constant), id.and_then(|id| shapes.get(&variable(id)?))) {
                    (attribute, Some(parent)) => self.child(parent, attribute),
                    (Some(word::INPUT_LINK), None) => Some(Shape::Input),
                    (Some(word::OUTPUT_LINK), None) => Some(Shape::Output),
                    (Some(word::PARAMETERS), None) if is_io(id) => Some(Shape::Parameters),
                    _ => None,
                };
                shapes.extend(shape.map(|shape| (value, shape)));
            }
        }
        shapes
    }

    fn is_named(&self, name: Symbol, attribute: Val) -> bool {
        self.agent.symbols.as_text(attribute) == Some(self.names.name(name))
    }

    /// The declared attributes of a shape; or with an `attribute`, those of that name.
    fn fields(&self, shape: &Shape<'a>, attribute: Option<Val>) -> Vec<&Field> {
        let kinds = self.role.percepts.iter();
        let mut fields: Vec<&Field> = match shape {
            Shape::Input => self.input.iter().collect(),
            Shape::Object(any) => kinds.filter(|it| any.contains(&it.name)).flat_map(|it| &it.attributes).collect(),
            Shape::Command(kind) => kind.arguments.iter().collect(),
            Shape::Output | Shape::Parameters => Vec::new(),
        };
        fields.retain(|field| attribute.is_none_or(|attribute| self.is_named(field.name, attribute)));
        fields
    }

    /// The shape of the values of `attribute`, or of any attribute.
    fn child(&self, parent: &Shape<'a>, attribute: Option<Val>) -> Option<Shape<'a>> {
        if *parent == Shape::Output {
            let attribute = attribute?;
            return self.role.actions.iter().find(|kind| self.is_named(kind.name, attribute)).map(Shape::Command);
        }
        let mut kinds = Vec::new();
        for field in self.fields(parent, attribute) {
            match each_value(&field.holds) {
                Type::LinkTo(kind) if self.names.name(*kind) != "self" => kinds.push(*kind),
                Type::LinkTo(_) | Type::Link | Type::Array | Type::Any => return None,
                _ => {}
            }
        }
        (!kinds.is_empty()).then_some(Shape::Object(kinds))
    }

    /// Each wrong symbol, with what is wrong.
    fn check_element(&mut self, shape: &Shape<'a>, attribute: Option<Val>, values: &[Val]) -> Vec<(Val, Diagnostic)> {
        if *shape == Shape::Parameters {
            self.parameters.extend(attribute.map(|name| self.agent.show(name)));
        }
        let fields = self.fields(shape, attribute);
        let Some(field) = fields.first() else {
            return Vec::from_iter(attribute.and_then(|it| Some((it, self.refuse_attribute(shape, it)?))));
        };
        let is_certain = attribute.is_some() || fields.iter().all(|it| it.holds == field.holds);
        let wrong =
            values.iter().filter(|value| is_certain && !fields.iter().any(|it| self.admits(&it.holds, **value)));
        wrong.map(|value| (*value, field.refuse(&self.agent.show(*value), self.names))).collect()
    }

    fn admits(&self, holds: &Type, value: Val) -> bool {
        match each_value(holds) {
            Type::Flag => value == word::TRUE || value == word::FALSE,
            Type::Number => value.is_number(),
            Type::Word(words) => words.iter().any(|word| self.is_named(*word, value)),
            Type::Array | Type::Link | Type::LinkTo(_) => false,
            Type::Text | Type::Any | Type::Several(_) => true,
        }
    }

    /// The problem with an attribute that `shape` does not declare, if it is one.
    fn refuse_attribute(&self, shape: &Shape<'a>, attribute: Val) -> Option<Diagnostic> {
        let (name, fields) = (self.agent.show(attribute), self.fields(shape, None));
        let declared = || fields.iter().map(|field| self.names.name(field.name));
        let owner = match shape {
            _ if self.role.open => return None,
            Shape::Output if self.child(shape, Some(attribute)).is_none() => {
                return Some(self.role.refuse_action(&name, self.names));
            }
            Shape::Command(kind) if attribute != word::STATUS && attribute != word::RESULT => {
                let near = closest(&name, declared().chain(["status"]))?;
                return Some(kind.refuse_argument(&name, self.names).help(format!("did you mean `{near}`?")));
            }
            Shape::Output | Shape::Command(_) | Shape::Parameters => return None,
            _ if self.annotations.contains(&attribute) => return None,
            Shape::Input => "the input link".into(),
            Shape::Object(kinds) => {
                let kinds: Set<String> = kinds.iter().map(|kind| format!("`{}`", self.names.name(*kind))).collect();
                Vec::from_iter(kinds).join(" or ")
            }
        };
        let problem = Diagnostic::warning(format!("in this world, {owner} has no attribute `{name}`"));
        Some(problem.suggest(&name, declared().collect::<Set<_>>()))
    }

    /// Where a rule first writes `symbol`; or else the rule's own place.
    fn locate(&self, production: &Production, symbol: Val) -> Option<Location> {
        let (rule, word) = (production.location.as_deref()?, self.agent.show(symbol));
        let is_edge = |c: Option<char>| c.is_none_or(|c| c.is_whitespace() || "^.(){}[]|".contains(c));
        let exact = self.sources.iter().find(|source| source.name() == rule.file).and_then(|source| {
            let text = source.text();
            let start: usize = text.split_inclusive('\n').take(rule.line as usize - 1).map(str::len).sum();
            let at = text[start..].match_indices(&word).map(|(at, _)| start + at).find(|&at| {
                let line = text[..at].rsplit('\n').next().unwrap_or_default();
                is_edge(line.chars().last()) && is_edge(text[at + word.len()..].chars().next()) && !line.contains('#')
            })?;
            Some(source.locate(at..at + word.len()))
        });
        exact.or_else(|| Some(rule.clone()))
    }
}
