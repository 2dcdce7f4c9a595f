//! Compiles the native subset of ECMAScript. It refuses both what is beyond it and what is malformed: only the full
//! engine can tell which.

use super::heap::Value;
use super::node::{Binary, Function, Logic, METHODS, Node, Unary};
use super::tokens::{Lexeme, Token, is_variable_name, split};
use crate::chart::{Binding, Slot, StateId, Usage};
use crate::datum::Text;
use crate::number;
use mindwright_core::{Map, Set, Symbols};

/// The most levels in a tree, so that walking one needs little stack.
const DEEPEST: usize = 96;

/// What every object inherits, and plain data therefore cannot stand in for.
const INHERITED: &str =
    "__proto__ constructor hasOwnProperty isPrototypeOf propertyIsEnumerable toLocaleString toString valueOf";

/// What the code of one chart shares.
pub struct Names<'a> {
    pub slots: &'a mut Map<Text, Binding>,
    /// The built-in names that it has taken at their word.
    pub built_ins: &'a mut Set<Text>,
    pub states: &'a Map<Text, StateId>,
    pub symbols: &'a Symbols,
}

pub fn slot_of(slots: &mut Map<Text, Binding>, name: &str) -> Slot {
    let entry = slots.entry(name.into());
    let slot = Slot(entry.index() as u32);
    entry.or_insert(Binding::Unknown);
    slot
}

/// An error is the token at which the subset ends.
pub fn compile<'t>(text: &'t str, usage: Usage, names: Names<'_>) -> Result<Node, &'t str> {
    let mut parser = Parser { all: split(text)?, at: 0, depth: 0, names, locals: Vec::new(), declared: Vec::new() };
    parser.whole(usage).ok_or_else(|| parser.all[parser.at].written)
}

struct Parser<'t, 'n> {
    all: Vec<Lexeme<'t>>,
    at: usize,
    depth: usize,
    names: Names<'n>,
    locals: Vec<&'t str>,
    declared: Vec<Slot>,
}

fn binary(mark: &str) -> Option<(Binary, u8)> {
    Some(match mark {
        "|" => (Binary::BitOr, 3),
        "^" => (Binary::BitXor, 4),
        "&" => (Binary::BitAnd, 5),
        "==" => (Binary::Equal, 6),
        "!=" => (Binary::Unequal, 6),
        "===" => (Binary::Same, 6),
        "!==" => (Binary::Different, 6),
        "<" => (Binary::Less, 7),
        "<=" => (Binary::AtMost, 7),
        ">" => (Binary::Greater, 7),
        ">=" => (Binary::AtLeast, 7),
        "in" => (Binary::Has, 7),
        "<<" => (Binary::Left, 8),
        ">>" => (Binary::Right, 8),
        ">>>" => (Binary::RightUnsigned, 8),
        "+" => (Binary::Add, 9),
        "-" => (Binary::Subtract, 9),
        "*" => (Binary::Multiply, 10),
        "/" => (Binary::Divide, 10),
        "%" => (Binary::Remainder, 10),
        "**" => (Binary::Power, 11),
        _ => return None,
    })
}

fn function(owner: &str, name: &str) -> Option<Function> {
    Some(match (owner, name) {
        ("", "In") => Function::In,
        ("", "lowest") => Function::Lowest,
        ("", "highest") => Function::Highest,
        ("", "anyOf") => Function::AnyOf,
        ("", "Number") => Function::Number,
        ("", "String") => Function::String,
        ("", "Boolean") => Function::Boolean,
        ("", "isNaN") => Function::IsNaN,
        ("Array", "isArray") => Function::IsArray,
        ("Date", "now") => Function::Now,
        ("Math", "min") => Function::Min,
        ("Math", "max") => Function::Max,
        ("Math", "hypot") => Function::Hypot,
        ("Math", "random") => Function::Random,
        ("Math", _) => {
            let one = number::OF_ONE.iter().chain(&number::EXACT).find(|it| it.0 == name);
            let two = || number::OF_TWO.iter().find(|it| it.0 == name).map(|it| Function::OfTwo(it.1));
            one.map(|it| Function::OfOne(it.1)).or_else(two)?
        }
        _ => return None,
    })
}

fn is_shallow(node: &Node, room: usize) -> bool {
    room > 0 && node.parts().all(|part| is_shallow(part, room - 1))
}

impl<'t> Parser<'t, '_> {
    fn peek(&self, ahead: usize) -> &'t str {
        self.all.get(self.at + ahead).map_or("", |it| it.written)
    }

    fn take(&mut self, written: &str) -> bool {
        let is_there = self.peek(0) == written;
        self.at += usize::from(is_there);
        is_there
    }

    fn expect(&mut self, written: &str) -> Option<()> {
        self.take(written).then_some(())
    }

    fn variable_name(&mut self) -> Option<&'t str> {
        let is_free = |word: &&str| is_variable_name(word) && !matches!(*word, "undefined" | "NaN" | "Infinity");
        Some(self.peek(0)).filter(is_free).inspect(|_| self.at += 1)
    }

    fn deeper(&mut self) -> Option<()> {
        self.depth += 1;
        (self.depth < DEEPEST).then_some(())
    }

    fn nested(&mut self, parse: impl FnOnce(&mut Self) -> Option<Node>) -> Option<Node> {
        let depth = self.depth;
        self.deeper()?;
        let node = parse(self);
        self.depth = depth;
        node
    }

    fn whole(&mut self, usage: Usage) -> Option<Node> {
        let node = match usage {
            Usage::Expression => self.sequence().inspect(|_| _ = self.take(";"))?,
            Usage::Location => self.postfix().filter(Node::is_location)?,
            Usage::Script | Usage::Program => {
                let body = self.statements("")?;
                Node::Sequence(self.declared.iter().map(|slot| Node::Declare(*slot)).chain([body]).collect())
            }
        };
        Some(node).filter(|node| self.peek(0).is_empty() && is_shallow(node, DEEPEST))
    }

    fn statements(&mut self, end: &str) -> Option<Node> {
        let mut all = Vec::new();
        while self.peek(0) != end {
            all.push(self.nested(Self::statement)?);
        }
        Some(Node::Sequence(all))
    }

    fn statement(&mut self) -> Option<Node> {
        let nothing = || Node::Sequence(Vec::new());
        if self.take(";") {
            return Some(nothing());
        }
        if self.take("{") {
            return self.statements("}").inspect(|_| self.at += 1);
        }
        if self.take("if") {
            self.expect("(")?;
            let test = self.sequence()?;
            self.expect(")")?;
            let then = self.nested(Self::statement)?;
            let otherwise = if self.take("else") { self.nested(Self::statement)? } else { nothing() };
            return Some(Node::Choice(Box::new([test, then, otherwise])));
        }
        // A string that stands alone may be "use strict".
        let node = if self.take("var") { self.declarations() } else { self.sequence() };
        let node = node.filter(|node| !matches!(node, Node::Constant(Value::Text(_))))?;
        (self.take(";") || self.peek(0) == "}" || self.all[self.at].starts_line).then_some(node)
    }

    fn declarations(&mut self) -> Option<Node> {
        let mut all = Vec::new();
        loop {
            let name = self.variable_name()?;
            let slot = slot_of(self.names.slots, name);
            self.declared.push(slot);
            if self.take("=") {
                all.push(Node::Assign(None, Box::new([Node::Name(slot), self.assignment()?])));
            }
            if !self.take(",") {
                return Some(Node::Sequence(all));
            }
        }
    }

    fn sequence(&mut self) -> Option<Node> {
        let mut all = vec![self.assignment()?];
        while self.take(",") {
            all.push(self.assignment()?);
        }
        if all.len() == 1 { all.pop() } else { Some(Node::Sequence(all)) }
    }

    fn assignment(&mut self) -> Option<Node> {
        self.nested(|it| {
            let left = it.operators(1)?;
            if it.take("?") {
                let then = it.assignment()?;
                it.expect(":")?;
                return Some(Node::Choice(Box::new([left, then, it.assignment()?])));
            }
            let operator = match it.peek(0).strip_suffix('=') {
                Some("") => None,
                Some(mark) => Some(binary(mark)?.0),
                None => return Some(left),
            };
            left.is_location().then(|| it.at += 1)?;
            Some(Node::Assign(operator, Box::new([left, it.assignment()?])))
        })
    }

    fn operators(&mut self, loosest: u8) -> Option<Node> {
        let mut left = self.unary()?;
        loop {
            let logic = match self.peek(0) {
                "??" => Some((Logic::Otherwise, 1)),
                "||" => Some((Logic::Or, 1)),
                "&&" => Some((Logic::And, 2)),
                _ => None,
            };
            let plain = binary(self.peek(0));
            let Some(level) = logic.map(|it| it.1).or(plain.map(|it| it.1)).filter(|level| *level >= loosest) else {
                return Some(left);
            };
            self.at += 1;
            self.deeper()?;
            let pair = Box::new([left, self.nested(|it| it.operators((level + 1).min(11)))?]);
            left = if let Some((logic, _)) = logic {
                let mixes = |node: &Node| matches!(node, Node::Logic(other, _) if (*other == Logic::Otherwise) != (logic == Logic::Otherwise));
                (!pair.iter().any(mixes)).then_some(Node::Logic(logic, pair))?
            } else {
                (level < 11 || !matches!(pair[0], Node::Unary(..))).then_some(Node::Binary(plain?.0, pair))?
            };
        }
    }

    fn count(&mut self) -> Option<f64> {
        [("++", 1.0), ("--", -1.0)].into_iter().find(|(mark, _)| self.take(mark)).map(|(_, by)| by)
    }

    fn unary(&mut self) -> Option<Node> {
        let marks = [
            ("!", Unary::Not),
            ("-", Unary::Minus),
            ("+", Unary::Plus),
            ("~", Unary::Invert),
            ("typeof", Unary::TypeOf),
        ];
        if let Some((_, operator)) = marks.into_iter().find(|(mark, _)| self.take(mark)) {
            let mut operand = self.nested(Self::unary)?;
            while let Node::Group(inner) = operand {
                operand = *inner;
            }
            return Some(Node::Unary(operator, Box::new(operand)));
        }
        let (before, node) = (self.count(), self.nested(Self::postfix)?);
        let after = if before.is_some() || self.all[self.at].starts_line { None } else { self.count() };
        match before.or(after) {
            Some(by) => {
                node.is_location().then(|| Node::Count { target: Box::new(node), by, is_prefix: before.is_some() })
            }
            None => Some(node),
        }
    }

    fn postfix(&mut self) -> Option<Node> {
        let (mut node, mut is_chain) = (self.primary()?, false);
        loop {
            let is_optional = self.take("?.");
            if is_optional {
                (node, is_chain) = (Node::Optional(Box::new(node)), true);
            }
            node = if self.take("[") {
                let is_inherited = |key: &Node| matches!(key, Node::Constant(Value::Text(key)) if INHERITED.split(' ').any(|it| it == key));
                let key = self.sequence().filter(|key| !is_inherited(key))?;
                self.expect("]")?;
                Node::Index(Box::new([node, key]))
            } else if is_optional || self.take(".") {
                self.member(node)?
            } else {
                return Some(if is_chain { Node::Chain(Box::new(node)) } else { node });
            };
            self.deeper()?;
        }
    }

    fn key(&mut self) -> Option<Text> {
        let key = match &self.all[self.at].token {
            Token::Word(word) => Text::new(word),
            Token::Text(text) => text.clone(),
            Token::Number(number) => number::to_text(*number),
            Token::Mark(_) | Token::End => return None,
        };
        INHERITED.split(' ').all(|it| it != key).then(|| self.at += 1).map(|()| key)
    }

    fn member(&mut self, of: Node) -> Option<Node> {
        let Token::Word(name) = self.all[self.at].token else { return None };
        if self.peek(1) != "(" {
            let symbols = self.names.symbols;
            let symbol = symbols.find(name).or_else(|| symbols.find(&name.replace('_', "-")));
            return Some(Node::Member(Box::new(of), self.key()?, symbol));
        }
        let (_, method, fewest, most) = METHODS.into_iter().find(|it| it.0 == name)?;
        self.at += 2;
        let mut parts = self.items(")", |it, _| if method.takes_arrow() { it.arrow(2) } else { it.assignment() })?;
        (fewest..=most).contains(&parts.len()).then(|| {
            parts.insert(0, of);
            Node::Method(method, parts)
        })
    }

    fn items<T>(&mut self, end: &str, mut item: impl FnMut(&mut Self, usize) -> Option<T>) -> Option<Vec<T>> {
        let mut all = Vec::new();
        while !self.take(end) {
            all.push(item(self, all.len())?);
            (self.take(",") || self.peek(0) == end).then_some(())?;
        }
        Some(all)
    }

    fn arrow(&mut self, most: usize) -> Option<Node> {
        let names =
            if self.take("(") { self.items(")", |it, _| it.variable_name())? } else { vec![self.variable_name()?] };
        let is_sound = names.len() <= most && !(names.len() == 2 && names[0] == names[1]);
        (is_sound && !self.all[self.at].starts_line && self.take("=>") && self.peek(0) != "{").then_some(())?;
        self.locals.extend(&names);
        let body = self.assignment()?;
        self.locals.truncate(self.locals.len() - names.len());
        Some(Node::Arrow(names.len(), Box::new(body)))
    }

    fn primary(&mut self) -> Option<Node> {
        let value = match &self.all[self.at].token {
            Token::Number(number) => Value::Number(*number),
            Token::Text(text) => Value::Text(text.clone()),
            Token::Word("true") => Value::Flag(true),
            Token::Word("false") => Value::Flag(false),
            Token::Word("null") => Value::Null,
            Token::Word("undefined") => Value::Undefined,
            Token::Word("NaN") => Value::Number(f64::NAN),
            Token::Word("Infinity") => Value::Number(f64::INFINITY),
            Token::Word(_) => return self.name(),
            Token::Mark(_) | Token::End => return self.brackets(),
        };
        self.at += 1;
        Some(Node::Constant(value))
    }

    fn brackets(&mut self) -> Option<Node> {
        if self.take("(") {
            let inner = self.sequence()?;
            return self.expect(")").map(|()| Node::Group(Box::new(inner)));
        }
        if self.take("[") {
            return self.items("]", |it, _| it.assignment()).map(Node::List);
        }
        self.expect("{")?;
        self.items("}", |it, _| Some((it.key().filter(|_| it.take(":"))?, it.assignment()?))).map(Node::Table)
    }

    fn name(&mut self) -> Option<Node> {
        let name = self.variable_name()?;
        if let Some(local) = self.locals.iter().rposition(|it| *it == name) {
            return Some(Node::Local(local));
        }
        let member = if self.peek(0) == "." { self.peek(1) } else { "" };
        let constant = [("PI", std::f64::consts::PI), ("E", std::f64::consts::E)].into_iter().find(|it| it.0 == member);
        let node = if name == "percepts" && matches!(self.peek(0), "." | "[") {
            let is_quoted = !self.take(".") && self.take("[");
            (is_quoted == matches!(self.all[self.at].token, Token::Text(_))).then_some(())?;
            let kind = self.key().filter(|_| !is_quoted || self.take("]"))?;
            Node::Name(slot_of(self.names.slots, &format!("percepts.{kind}")))
        } else if let Some((_, number)) = constant.filter(|_| name == "Math") {
            self.at += 2;
            Node::Constant(Value::Number(number))
        } else if let Some(function) = function(name, member).filter(|_| self.peek(2) == "(") {
            self.at += 3;
            self.call(function)?
        } else if self.peek(0) == "(" {
            self.at -= 1;
            let function = function("", name)?;
            self.at += 2;
            self.call(function)?
        } else {
            return Some(Node::Name(slot_of(self.names.slots, name)));
        };
        self.names.built_ins.insert(name.into());
        Some(node)
    }

    fn call(&mut self, function: Function) -> Option<Node> {
        let scores = matches!(function, Function::Lowest | Function::Highest);
        let arguments = self.items(")", |it, at| {
            let is_arrow = it.peek(1) == "=>" || (it.peek(0) == "(" && it.peek(3) == "=>");
            if scores && at == 1 && is_arrow { it.arrow(1) } else { it.assignment() }
        })?;
        match (function, &arguments[..]) {
            (Function::In, [Node::Constant(Value::Text(id))]) if self.names.states.contains_key(id) => {
                Some(Node::In(self.names.states[id]))
            }
            _ => (!scores || arguments.len() <= 2).then_some(Node::Call(function, arguments)),
        }
    }
}
