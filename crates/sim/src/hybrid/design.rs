//! The shape of a hybrid: its layers, what each of them perceives, and where each of its actions goes.
//!
//! A design is built from the outside in. A [`Scope`] is what the next layer will find around it.

use super::fading::Fading;
use crate::Team;
use mindwright_core::{
    ActionKind, Count, Diagnostic, Field, Map, PerceptKind, Role, Symbol, Symbols, Type, Value, saved,
};

/// A blackboard, or a percept that a wrapper shows.
#[derive(Clone, Debug)]
pub struct Board {
    pub name: Symbol,
    pub entries: Vec<Field>,
    pub start: Vec<(Symbol, Value)>,
}

/// Who carries out an action that is not the world's. Each number is of a group, a layer or a store.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Route {
    Delegate(usize),
    Wrapper(usize),
    Set(usize),
    Clear(usize),
    Remember(usize),
    Forget(usize),
    Send,
    Succeed,
    Fail,
}

#[derive(Clone, Debug)]
pub struct Scope {
    pub(super) role: Role,
    pub(super) routes: Map<Symbol, Route>,
    /// Kinds of the world's percepts, cues and messages that do not get this far.
    pub(super) hidden: Vec<Symbol>,
    /// The stores that are perceived here.
    pub(super) stores: Vec<usize>,
    pub(super) group: usize,
}

/// The place of one mind.
#[derive(Debug)]
pub(super) struct Layer {
    pub label: String,
    /// What its seeds are derived with. It depends on no other layer, so adding one leaves the others' draws alone.
    pub salt: u64,
    pub scope: Scope,
}

/// The layers and stores that come and go together: a mind and its wrappers.
#[derive(Debug, Default)]
pub(super) struct Group {
    /// Outermost first. The last is the mind that the others wrap.
    pub layers: Vec<usize>,
    pub stores: Vec<usize>,
    /// How many groups lie around it.
    pub depth: usize,
    pub is_lasting: bool,
}

#[derive(Debug)]
pub(super) struct Store {
    /// Its name after the label of the layer that declares it.
    pub label: String,
    pub board: Board,
    pub group: usize,
    pub fading: Option<Fading>,
    /// Whether it is a copy of a team's.
    pub is_shared: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Names {
    pub task: Symbol,
    pub name: Symbol,
    pub result: Symbol,
    pub activation: Symbol,
    pub entry: Symbol,
}

/// Layers are numbered in the order that they think: wrappers, then their mind, then its delegates.
#[derive(Debug)]
pub struct Design {
    pub(super) layers: Vec<Layer>,
    pub(super) groups: Vec<Group>,
    pub(super) stores: Vec<Store>,
    pub(super) messages: Vec<Symbol>,
    pub(super) names: Names,
}

/// Whether some technique cannot tell two names apart.
pub fn is_alike(one: &str, other: &str) -> bool {
    let plain = |byte: u8| if byte == b'_' { b'-' } else { byte.to_ascii_lowercase() };
    one.bytes().map(plain).eq(other.bytes().map(plain))
}

/// The name of the action that does `verb` to a store or a message.
pub(crate) fn action_name(verb: &str, noun: Symbol, symbols: &mut Symbols) -> Symbol {
    let name = format!("{verb}-{}", symbols.name(noun));
    symbols.intern(&name)
}

fn optional(field: &Field) -> Field {
    Field { is_optional: true, ..field.clone() }
}

impl Scope {
    pub fn role(&self) -> &Role {
        &self.role
    }

    /// Keeps a kind of percept, sight or sound from the layers inside.
    pub fn hide(&mut self, kind: Symbol, design: &Design) {
        self.role.percepts.retain(|percept| percept.name != kind);
        match self.stores.iter().position(|store| design.stores[*store].board.name == kind) {
            Some(at) => _ = self.stores.remove(at),
            None => self.hidden.push(kind),
        }
    }

    fn add_percept(
        &mut self,
        (name, count): (Symbol, Count),
        about: &str,
        attributes: Vec<Field>,
        symbols: &Symbols,
    ) -> Result<(), Diagnostic> {
        let written = symbols.name(name);
        if is_alike(written, "task") {
            return Err(Diagnostic::error("`task` is the percept of a mind that serves").help("choose another name"));
        }
        if let Some(known) = self.role.percepts.iter().find(|known| is_alike(symbols.name(known.name), written)) {
            let (role, known) = (&self.role.name, symbols.name(known.name));
            return Err(Diagnostic::error(format!("the role `{role}` perceives `{known}` already"))
                .help("choose another name, or let a wrapper hide that one"));
        }
        self.role.percepts.push(PerceptKind { name, about: about.to_owned(), count, attributes });
        Ok(())
    }

    fn add_action(&mut self, kind: ActionKind, route: Route, symbols: &Symbols) -> Result<(), Diagnostic> {
        let mut known = self.role.actions.iter().map(|known| symbols.name(known.name));
        if let Some(known) = known.find(|known| is_alike(known, symbols.name(kind.name))) {
            let problem = Diagnostic::error(format!("the role `{}` has an action `{known}` already", self.role.name));
            return Err(problem.help("choose another name"));
        }
        self.replace_action(kind, route);
        Ok(())
    }

    fn replace_action(&mut self, kind: ActionKind, route: Route) {
        self.routes.insert(kind.name, route);
        let Some(known) = self.role.actions.iter_mut().find(|known| known.name == kind.name) else {
            return self.role.actions.push(kind);
        };
        if known.arguments != kind.arguments {
            self.role.console.controls.retain(|control| control.action != kind.name);
        }
        *known = kind;
    }
}

impl Design {
    /// A design with no layers yet, and the scope of its outermost one.
    pub fn new(role: &Role, symbols: &mut Symbols) -> (Design, Scope) {
        let [task, name, result, activation, entry] =
            ["task", "name", "result", "activation", "entry"].map(|name| symbols.intern(name));
        let (names, groups) = (Names { task, name, result, activation, entry }, vec![Group::default()]);
        let scope = Scope { role: role.clone(), routes: Map::default(), hidden: vec![], stores: vec![], group: 0 };
        (Design { layers: Vec::new(), groups, stores: Vec::new(), messages: Vec::new(), names }, scope)
    }

    /// What the mind of a layer is loaded against, once the design has been closed.
    pub fn role(&self, layer: usize) -> &Role {
        &self.layers[layer].scope.role
    }

    /// Gives the new layer's number. Its label must be no other's.
    pub fn add_layer(&mut self, label: &str, scope: &Scope) -> usize {
        self.groups[scope.group].layers.push(self.layers.len());
        let salt = saved::checksum(label.as_bytes()) as u64;
        self.layers.push(Layer { label: label.to_owned(), salt, scope: scope.clone() });
        self.layers.len() - 1
    }

    /// Gives a layer the percept `task`, for any of these actions, and the means to end one.
    pub fn serve(
        &mut self,
        layer: usize,
        tasks: &[ActionKind],
        result: Type,
        symbols: &mut Symbols,
    ) -> Result<(), Diagnostic> {
        let names = Type::Word(tasks.iter().map(|task| task.name).collect());
        let (mut attributes, mut outcome) = (vec![Field::new(symbols, "name", names, "the action to serve")], Ok(()));
        for argument in tasks.iter().flat_map(|task| &task.arguments) {
            match attributes.iter_mut().find(|known| known.name == argument.name) {
                Some(_) if argument.name == self.names.name => {
                    let problem = Diagnostic::error("an action that a mind serves cannot have an argument `name`");
                    outcome = Err(problem.help("the `name` of its `task` is that of the action"));
                }
                Some(known) if known.holds != argument.holds => known.holds = Type::Any,
                Some(_) => {}
                None => attributes.push(argument.clone()),
            }
        }
        let (scope, name) = (&mut self.layers[layer].scope, self.names.task);
        if scope.role.percepts.extract_if(.., |percept| percept.name == name).count() > 0 {
            scope.hidden.push(name);
        }
        let about = "the action that this mind serves".to_owned();
        scope.role.percepts.push(PerceptKind { name, about, count: Count::One, attributes });
        let result = optional(&Field::new(symbols, "result", result, "the value that the action ends with"));
        for (name, about, arguments, route) in [
            ("succeed", "ends the task as done", vec![result], Route::Succeed),
            ("fail", "ends the task as failed", Vec::new(), Route::Fail),
        ] {
            scope.replace_action(ActionKind { name: symbols.intern(name), about: about.into(), arguments }, route);
        }
        outcome
    }

    /// Has a new group serve an action of `layer`. Gives that group's scope, which is otherwise like `around`.
    pub fn add_delegate(&mut self, layer: usize, around: &Scope, action: ActionKind, is_lasting: bool) -> Scope {
        let (group, depth) = (self.groups.len(), self.groups[around.group].depth + 1);
        self.groups.push(Group { depth, is_lasting, ..Group::default() });
        self.layers[layer].scope.replace_action(action, Route::Delegate(group));
        Scope { group, ..around.clone() }
    }

    /// Has the wrapper in `layer` serve an action of the layers inside it.
    pub fn take(&self, layer: usize, inside: &mut Scope, action: Symbol) {
        inside.routes.insert(action, Route::Wrapper(layer));
    }

    /// `owner` is the label of the layer that declares it.
    pub fn add_blackboard(
        &mut self,
        owner: &str,
        scope: &mut Scope,
        board: Board,
        symbols: &mut Symbols,
    ) -> Result<(), Diagnostic> {
        let store = self.add_store(owner, scope, board, None, symbols)?;
        self.add_writing(store, scope, symbols)
    }

    /// A percept that is written in a wrapper's scope, and perceived inside it.
    pub fn add_shown(
        &mut self,
        owner: &str,
        [around, inside]: [&mut Scope; 2],
        board: Board,
        symbols: &mut Symbols,
    ) -> Result<(), Diagnostic> {
        let store = self.add_store(owner, inside, board, None, symbols)?;
        self.add_writing(store, around, symbols)
    }

    pub fn add_memory(
        &mut self,
        owner: &str,
        scope: &mut Scope,
        (name, entries): (Symbol, Vec<Field>),
        fading: Fading,
        symbols: &mut Symbols,
    ) -> Result<(), Diagnostic> {
        let (required, loose) = (entries.clone(), entries.iter().map(optional).collect());
        let store = self.add_store(owner, scope, Board { name, entries, start: Vec::new() }, Some(fading), symbols)?;
        [
            ("remember", "adds an item, or strengthens the one that is the same", required, Route::Remember(store)),
            ("forget", "removes every item that has these values", loose, Route::Forget(store)),
        ]
        .into_iter()
        .try_for_each(|(verb, about, arguments, route)| {
            let name = action_name(verb, name, symbols);
            scope.add_action(ActionKind { name, about: about.into(), arguments }, route, symbols)
        })
    }

    /// Gives the outermost scope a team's messages, and a copy of each of its blackboards.
    /// Each problem comes with the name of the message or blackboard that it is about.
    pub fn join(&mut self, team: &Team, scope: &mut Scope, symbols: &mut Symbols) -> Vec<(Symbol, Diagnostic)> {
        let mut problems = Vec::new();
        for (kind, fields) in &team.messages {
            let sender = Field::new(symbols, "sender", Type::Number, "the number of the agent that sent it");
            let to = optional(&Field::new(symbols, "to", Type::Number, "the number of the one agent to get it"));
            let [attributes, arguments] = [sender, to].map(|last| fields.iter().cloned().chain([last]).collect());
            let send =
                ActionKind { name: action_name("send", *kind, symbols), about: "tells the team".into(), arguments };
            let added = scope.add_percept((*kind, Count::Event), "a message from the team", attributes, symbols);
            let added = added.and_then(|()| scope.add_action(send, Route::Send, symbols));
            problems.extend(added.err().map(|problem| (*kind, problem)));
            self.messages.push(*kind);
        }
        for board in &team.blackboards {
            let store = self.stores.len();
            match self.add_blackboard("team", scope, board.clone(), symbols) {
                Ok(()) => self.stores[store].is_shared = true,
                Err(problem) => problems.push((board.name, problem)),
            }
        }
        problems
    }

    /// Ends the design. A link to a kind that a layer does not perceive becomes a link to any kind.
    pub fn close(&mut self) {
        fn loosen(holds: &mut Type, kinds: &[Symbol]) {
            match holds {
                Type::Several(each) => loosen(each, kinds),
                Type::LinkTo(kind) if !kinds.contains(kind) => *holds = Type::Link,
                _ => {}
            }
        }
        for Role { percepts, actions, .. } in self.layers.iter_mut().map(|layer| &mut layer.scope.role) {
            let kinds: Vec<Symbol> = percepts.iter().map(|kind| kind.name).collect();
            let attributes = percepts.iter_mut().flat_map(|kind| &mut kind.attributes);
            let arguments = actions.iter_mut().flat_map(|kind| &mut kind.arguments);
            attributes.chain(arguments).for_each(|field| loosen(&mut field.holds, &kinds));
        }
    }

    fn add_store(
        &mut self,
        owner: &str,
        scope: &mut Scope,
        board: Board,
        fading: Option<Fading>,
        symbols: &mut Symbols,
    ) -> Result<usize, Diagnostic> {
        let mut attributes = board.entries.clone();
        attributes.extend(fading.map(|_| Field::new(symbols, "activation", Type::Number, "how strong it is")));
        let (count, about) =
            if fading.is_some() { (Count::Many, "something remembered") } else { (Count::One, "a blackboard") };
        scope.add_percept((board.name, count), about, attributes, symbols)?;
        let (store, label) = (self.stores.len(), format!("{owner}:{}", symbols.name(board.name)));
        scope.stores.push(store);
        self.groups[scope.group].stores.push(store);
        self.stores.push(Store { label, board, group: scope.group, fading, is_shared: false });
        Ok(store)
    }

    fn add_writing(&self, store: usize, scope: &mut Scope, symbols: &mut Symbols) -> Result<(), Diagnostic> {
        let Board { name, entries, .. } = &self.stores[store].board;
        let names = Type::Word(entries.iter().map(|entry| entry.name).collect());
        let entry = optional(&Field::new(symbols, "entry", names, "the one to empty"));
        [
            ("set", "writes the entries that are given", entries.iter().map(optional).collect(), Route::Set(store)),
            ("clear", "empties one entry, or all", vec![entry], Route::Clear(store)),
        ]
        .into_iter()
        .try_for_each(|(verb, about, arguments, route)| {
            let name = action_name(verb, *name, symbols);
            scope.add_action(ActionKind { name, about: about.into(), arguments }, route, symbols)
        })
    }
}
