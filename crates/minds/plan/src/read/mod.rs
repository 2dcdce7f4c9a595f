//! Reads HDDL into a [`Model`], reporting every problem.
//!
//! Declarations may come in any order, and a domain and its problem may share a file.

mod formula;
mod names;
mod network;
mod syntax;

use crate::model::{At, Method, Model, OBJECT, ROOT, Scope, Task, lower};
use mindwright_core::{Diagnostic, Diagnostics, Limits, Source};
use names::Variables;
use std::sync::Arc;
use syntax::{Node, Syntax};

/// In the order in which they are read.
const DOMAIN: [&str; 7] = [":requirements", ":types", ":constants", ":predicates", ":task", ":action", ":method"];
const PROBLEM: [&str; 6] = [":domain", ":requirements", ":objects", ":htn", ":init", ":goal"];
const BEYOND: [&str; 6] = [":functions", ":metric", ":derived", ":durative-action", ":durative-method", ":constraints"];

/// Past this many errors reading stops, since each one searches for a near name.
const MOST_ERRORS: u32 = 200;

struct Reader<'a> {
    model: Model,
    problems: &'a mut Diagnostics,
    errors: u32,
    /// Objects given as arguments, with the types wanted there.
    uses: Vec<(u32, u32, At)>,
}

/// The values of a declaration's keywords.
struct Keys<'a>(Vec<(&'static str, Node<'a>)>);

impl<'a> Keys<'a> {
    fn get(&self, key: &str) -> Option<Node<'a>> {
        self.0.iter().find(|(own, _)| *own == key).map(|(_, value)| *value)
    }
}

pub fn read(sources: &[Arc<Source>], limits: &Limits, problems: &mut Diagnostics) -> Option<Model> {
    let parsed = sources.iter().zip(0..).map(|(source, number)| problems.keep(Syntax::read(source, number, limits)));
    let parsed: Vec<Syntax> = parsed.collect::<Vec<_>>().into_iter().collect::<Option<_>>()?;
    let mut model = Model { sources: sources.to_vec(), ..Model::default() };
    model.types.add("object", Vec::new());
    model.tasks.add("", Task { methods: vec![ROOT], ..Task::default() });
    model.methods.add("", Method::default());
    let mut reader = Reader { model, problems, errors: 0, uses: Vec::new() };
    let [domain, problem] = reader.definitions(&parsed);
    match domain {
        Some(domain) => reader.sections(domain, &DOMAIN),
        None if reader.errors > 0 => return None,
        None => {
            let error = reader.model.error(At::default(), "there is no domain here");
            reader.report(error.help("a domain starts with `(define (domain NAME)`"));
            return None;
        }
    }
    problem.into_iter().for_each(|problem| reader.sections(problem, &PROBLEM));
    reader.close_types(limits);
    (reader.errors == 0).then_some(reader.model)
}

impl Reader<'_> {
    fn report(&mut self, error: Diagnostic) {
        self.errors += 1;
        self.problems.push(error);
    }

    fn refuse<T>(&mut self, node: Node, message: impl Into<String>) -> Option<T> {
        self.complain(node, message);
        None
    }

    fn complain(&mut self, node: Node, message: impl Into<String>) {
        if self.errors < MOST_ERRORS {
            self.report(self.model.error(node.at(), message));
        }
    }

    fn warn(&mut self, at: At, message: String, help: &str) {
        self.problems.push(Diagnostic::warning(message).at(self.model.locate(at)).help(help));
    }

    fn definitions<'a>(&mut self, parsed: &'a [Syntax<'a>]) -> [Option<Node<'a>>; 2] {
        let mut found = [None; 2];
        for form in parsed.iter().flat_map(Syntax::forms) {
            let items = form.items();
            let title = items.get(1).filter(|_| items[0].is("define")).map(|it| it.items()).unwrap_or_default();
            match ["domain", "problem"].iter().position(|kind| title.len() == 2 && title[0].is(kind)) {
                Some(kind) if found[kind].is_none() => found[kind] = Some(form),
                Some(_) => self.complain(items[1], "only one domain and one problem can be read together"),
                None => self.complain(form, "expected `(define (domain NAME) ...)` or `(define (problem NAME) ...)`"),
            }
        }
        found
    }

    fn sections(&mut self, definition: Node, known: &[&'static str]) {
        let mut sections = Vec::new();
        for section in definition.items().into_iter().skip(2) {
            let items = section.items();
            let Some(key) = items.first().and_then(|head| head.word()).map(lower) else {
                self.complain(section, format!("expected a section, such as `({} ...)`", known[3]));
                continue;
            };
            match known.iter().position(|known| *known == key) {
                Some(rank) => sections.push((rank, items)),
                None if BEYOND.contains(&&*key) => {
                    self.complain(items[0], format!("`{key}` is not part of HDDL 1.0, and is not supported"));
                }
                None => self.unknown(items[0], "section", |_| known.to_vec()),
            }
        }
        sections.sort_by_key(|(rank, _)| *rank);
        let mut has_goal = false;
        for (rank, items) in &sections {
            let (head, rest) = (items[0], &items[1..]);
            match known[*rank] {
                ":types" => self.types(rest),
                ":constants" | ":objects" => self.objects(rest),
                ":predicates" => rest.iter().for_each(|predicate| _ = self.predicate(*predicate)),
                ":task" => _ = self.task(head, rest, false),
                ":action" => _ = self.task(head, rest, true),
                ":method" => _ = self.method(head, rest),
                ":htn" if self.model.has_network => self.complain(head, "a problem has one `:htn`"),
                ":htn" => self.problem_network(head, rest),
                ":init" => rest.iter().for_each(|fact| _ = self.initial_fact(*fact)),
                ":goal" if std::mem::replace(&mut has_goal, true) => self.complain(head, "a problem has one `:goal`"),
                ":goal" => {
                    let mut variables = Variables::default();
                    let conditions = rest.iter().flat_map(|goal| self.conditions(Some(*goal), &mut variables, 0));
                    let conditions = conditions.collect();
                    self.model.goal = variables.into_scope(conditions, head.at());
                }
                _ => {}
            }
        }
    }

    fn keys<'a>(&mut self, items: &[Node<'a>], known: &[&'static str]) -> Keys<'a> {
        let mut keys = Keys(Vec::new());
        for pair in items.chunks(2) {
            match (known.iter().find(|key| pair[0].is(key)), pair.get(1)) {
                (None, _) if pair[0].word().is_none() => {
                    self.complain(pair[0], "expected a keyword here; to join several parts, use `(and ...)`");
                    break;
                }
                (None, _) => self.unknown(pair[0], "keyword", |_| known.to_vec()),
                (Some(key), _) if keys.get(key).is_some() => self.complain(pair[0], format!("`{key}` is given twice")),
                (Some(key), Some(value)) => keys.0.push((key, *value)),
                (Some(key), None) => self.complain(pair[0], format!("`{key}` needs a value")),
            }
        }
        keys
    }

    fn predicate(&mut self, node: Node) -> Option<()> {
        let items = node.items();
        let name = self.new_name(node, &items, "predicate", |model, name| model.predicates.find(name))?;
        let scope = self.parameters(&items[1..]).into_scope(Vec::new(), items[0].at());
        self.model.predicates.add(name, scope);
        Some(())
    }

    fn task(&mut self, head: Node, items: &[Node], is_action: bool) -> Option<()> {
        let name = self.new_name(head, items, "task or action", |model, name| model.tasks.find(name))?;
        let keys = self.keys(&items[1..], &[":parameters", ":precondition", ":effect"]);
        let mut variables = self.parameter_list(&keys);
        let conditions = self.conditions(keys.get(":precondition"), &mut variables, 0);
        let effects = self.effects(keys.get(":effect"), &mut variables, 0);
        if !is_action && (!conditions.is_empty() || !effects.is_empty()) {
            self.complain(items[0], "a compound task has no precondition or effect: its methods and actions do");
        }
        let scope = variables.into_scope(conditions, items[0].at());
        self.model.tasks.add(name, Task { scope, is_action, effects, methods: Vec::new() });
        Some(())
    }

    fn initial_fact(&mut self, node: Node) -> Option<()> {
        let (fact, is_true) = self.change(node, &Variables::default())?;
        self.model.init.extend(is_true.then(|| fact.ground(&[])));
        Some(())
    }

    /// Gives each type all those above it, where so far it has only its parents.
    fn close_types(&mut self, limits: &Limits) {
        let types = &self.model.types;
        let mut closed = Vec::new();
        for kind in 0..types.count() {
            let (mut above, mut next) = (mindwright_core::Set::from_iter([kind, OBJECT]), 0);
            while let Some(&lower) = above.get_index(next) {
                above.extend(&types[lower]);
                next += 1;
                if above.len() as u64 > limits.nesting.max(2) {
                    let message = format!("the type `{}` has over {} types above it", types.name(kind), limits.nesting);
                    return self.report(self.model.error(At::default(), message).help(Limits::how_to_raise("nesting")));
                }
            }
            above.sort_unstable();
            closed.push(Vec::from_iter(above));
        }
        closed.into_iter().zip(0..).for_each(|(above, kind)| self.model.types[kind] = above);
        let mut uses = std::mem::take(&mut self.uses);
        uses.retain(|(object, kind, _)| !self.model.has_type(*object, *kind));
        for (object, kind, at) in uses.into_iter().take(MOST_ERRORS as usize) {
            let (object, kind) = (self.model.objects.name(object), self.model.types.name(kind));
            self.warn(at, format!("`{object}` is not of the type `{kind}`"), "check the order of the arguments");
        }
    }
}

impl Variables {
    fn into_scope(self, conditions: Vec<crate::model::Formula>, at: At) -> Scope {
        Scope { variables: self.all, arity: self.arity, conditions, at }
    }
}
