//! Symbols and rules as text. A printed rule reads back as the same rule, if its floats are printed exactly.

use super::lexer::{is_identifier, is_integer, is_word_byte, variable_name};
use super::parser::OPERATOR;
use crate::agent::Agent;
use crate::production::{
    Action, Check, Class, Condition, Expression, Field, Kind, Pattern, Production, Relation, Term,
};
use crate::value::{Atom, Val};
use mindwright_core::{Map, Set};

/// A line is broken before an attribute that would take it past this many bytes.
const WIDTH: usize = 78;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct RuleStyle {
    /// Whether each attribute has brackets of its own, and is not grouped with the others of its identifier.
    pub internal: bool,
    /// Whether floats have all their digits, and not six decimals.
    pub exact: bool,
}

impl Relation {
    pub fn sign(self) -> &'static str {
        match self {
            Relation::Equal => "=",
            Relation::NotEqual => "<>",
            Relation::Less => "<",
            Relation::Greater => ">",
            Relation::AtMost => "<=",
            Relation::AtLeast => ">=",
            Relation::SameType => "<=>",
            Relation::SameMemory => "@",
            Relation::NotSameMemory => "!@",
            Relation::Literal => "$$",
        }
    }
}

impl Kind {
    pub fn sign(self) -> char {
        match self {
            Kind::Acceptable => '+',
            Kind::Require => '!',
            Kind::Reject => '-',
            Kind::Prohibit => '~',
            Kind::Indifferent | Kind::IndifferentTo | Kind::Numeric => '=',
            Kind::Best | Kind::Better => '>',
            Kind::Worst | Kind::Worse => '<',
        }
    }
}

/// A float that reads back as itself.
pub(crate) fn exact_float(x: f64) -> String {
    if x.fract() == 0.0 { format!("{x:.1}") } else { x.to_string() }
}

fn enclose(text: &str, quote: char) -> String {
    format!("{quote}{}{quote}", text.replace('\\', "\\\\").replace(quote, &format!("\\{quote}")))
}

/// Whether a text goes without bars. A short one with a sign in it never does.
fn is_plain(text: &str) -> bool {
    let is_no_sign = text.len() > 3 || text == "*" || text.bytes().all(|byte| byte.is_ascii_alphanumeric());
    let is_other = text.is_empty() || is_integer(text) || is_identifier(text) || variable_name(text).is_some();
    is_no_sign && !is_other && !text.starts_with('$') && text.bytes().all(is_word_byte)
}

impl Agent {
    /// A symbol as `write` prints it.
    pub fn show(&self, value: Val) -> String {
        match self.symbols.atom(value) {
            Atom::Id(id) => self.memory.name(id),
            Atom::Text(text) => text.into(),
            Atom::Int(n) => n.to_string(),
            Atom::Float(x) if x.is_nan() => "-nan".into(),
            Atom::Float(x) => format!("{x:.6}"),
        }
    }

    /// A symbol as `print` shows it: a text stands between bars if it could be read as something else.
    pub fn show_rereadable(&self, value: Val) -> String {
        match self.symbols.as_text(value) {
            Some(text) if !is_plain(text) => enclose(text, '|'),
            _ => self.show(value),
        }
    }

    /// A rule as an `sp` command, with a line break at its end.
    pub fn show_rule(&self, rule: &Production, style: RuleStyle) -> String {
        let mut printer = Printer::new(self, rule, style);
        printer.rule();
        printer.text
    }

    /// One of a rule's conditions.
    pub fn show_condition(&self, rule: &Production, condition: &Condition) -> String {
        let mut printer = Printer::new(self, rule, RuleStyle::default());
        printer.conditions(std::slice::from_ref(condition), 0);
        printer.text.trim_start().into()
    }

    /// The tests of one of a rule's fields, in braces if there are several.
    pub fn show_tests(&self, rule: &Production, term: Option<Term>, checks: &[Check]) -> String {
        let printer = Printer::new(self, rule, RuleStyle { exact: true, internal: false });
        let all = term.map(|term| printer.term(term)).into_iter().chain(checks.iter().map(|it| printer.check(it)));
        let all = Vec::from_iter(all);
        if all.len() > 1 { format!("{{{}}}", all.join(" ")) } else { all.concat() }
    }
}

struct Printer<'a> {
    agent: &'a Agent,
    rule: &'a Production,
    style: RuleStyle,
    text: String,
}

/// Gathers the items that have the same key, in the order of each key's first item. One without a key stays alone.
fn gather<T, K: std::hash::Hash + Eq>(items: &[T], key: impl Fn(&T) -> Option<K>) -> std::vec::IntoIter<Vec<&T>> {
    let mut groups = Map::<Result<K, usize>, Vec<&T>>::default();
    items.iter().enumerate().for_each(|(index, item)| groups.entry(key(item).ok_or(index)).or_default().push(item));
    Vec::from_iter(groups.into_values()).into_iter()
}

impl<'a> Printer<'a> {
    fn new(agent: &'a Agent, rule: &'a Production, style: RuleStyle) -> Printer<'a> {
        Printer { agent, rule, style, text: String::new() }
    }

    fn new_line(&mut self, indent: usize) {
        self.text.push('\n');
        self.text.extend(std::iter::repeat_n(' ', indent));
    }

    /// Adds an attribute and its value, on a new line if they do not fit.
    fn wrap(&mut self, piece: &str, indent: usize) {
        let column = self.text.bytes().rev().take_while(|byte| *byte != b'\n').count();
        if column + piece.len() > WIDTH {
            self.new_line(indent + 6);
        }
        self.text += piece;
    }

    fn rule(&mut self) {
        let rule = self.rule;
        self.text = format!("sp {{{}", self.constant(rule.name));
        let documentation = rule.documentation.as_ref().map(|text| enclose(text, '"'));
        let class = match rule.class {
            Class::User => None,
            Class::Default => Some(":default"),
            Class::Chunk => Some(":chunk"),
            Class::Justification => Some(":justification ;# not reloadable"),
            Class::Template => Some(":template"),
        };
        let support = rule.persists.map(|persists| if persists { ":o-support" } else { ":i-support" });
        for line in
            [documentation.as_deref(), class, support, rule.interrupts.then_some(":interrupt")].into_iter().flatten()
        {
            self.new_line(4);
            self.text += line;
        }
        self.new_line(3);
        self.conditions(&rule.conditions, 3);
        self.text += "\n    -->\n    ";
        self.actions(&rule.actions, 4);
        self.text += "\n}\n";
    }

    fn constant(&self, value: Val) -> String {
        match self.agent.symbols.as_text(value) {
            Some(text) if text.starts_with('@') => enclose(text, '|'),
            _ if let (true, Some(x)) = (self.style.exact, value.as_float()) => exact_float(x),
            _ => self.agent.show_rereadable(value),
        }
    }

    fn term(&self, term: Term) -> String {
        match term {
            Term::Constant(value) => self.constant(value),
            Term::Variable(variable) => format!("<{}>", self.agent.show(self.rule.variables[variable as usize])),
        }
    }

    fn check(&self, check: &Check) -> String {
        match check {
            Check::Compare(relation, term) => format!("{} {}", relation.sign(), self.term(*term)),
            Check::OneOf(values) => {
                values.iter().fold("<< ".to_owned(), |text, it| text + &self.constant(*it) + " ") + ">>"
            }
            Check::IsMemory(wanted) => if *wanted { "@+" } else { "@-" }.to_owned(),
        }
    }

    fn tests<'c>(&self, term: Term, checks: impl IntoIterator<Item = &'c Check>) -> String {
        let checks = Vec::from_iter(checks);
        if checks == [&Check::Compare(Relation::Literal, term)] {
            return format!("$ {}", self.term(term));
        }
        let checks: String = checks.into_iter().map(|check| self.check(check) + " ").collect();
        match self.rule.class {
            _ if checks.is_empty() => self.term(term),
            Class::Chunk => format!("{{ {} {checks}}}", self.term(term)),
            _ => format!("{{ {checks}{} }}", self.term(term)),
        }
    }

    fn conditions(&mut self, conditions: &[Condition], indent: usize) {
        // The tests of an identifier that are part of a negation must not be read back as part of a match.
        let groups = gather(conditions, |condition| match condition {
            _ if self.style.internal => None,
            Condition::Has(pattern) => Some(pattern.fields[0].term),
            Condition::Lacks(Pattern { fields: [id, ..], is_state: false, .. }) if id.checks.is_empty() => {
                Some(id.term)
            }
            _ => None,
        });
        let mut states = Set::default();
        for (index, group) in groups.enumerate() {
            if index > 0 {
                self.new_line(indent);
            }
            if let Condition::LacksAll(inner) = group[0] {
                self.text += "-{";
                self.conditions(inner, indent + 2);
                self.text += "}";
            } else {
                self.object(&group, &mut states, indent);
            }
        }
    }

    /// Prints conditions on one identifier. `states` holds those that are already shown to be states.
    fn object(&mut self, group: &[&Condition], states: &mut Set<Term>, indent: usize) {
        let patterns = || {
            group.iter().filter_map(|condition| match condition {
                Condition::Has(pattern) => Some(("", pattern)),
                Condition::Lacks(pattern) => Some(("-", pattern)),
                Condition::LacksAll(_) => None,
            })
        };
        let Some(id) = patterns().next().map(|(_, pattern)| pattern.fields[0].term) else { return };
        let is_state = patterns().any(|(sign, pattern)| pattern.is_state && (sign == "-" || states.insert(id)));
        let tests = self.tests(id, patterns().flat_map(|(_, pattern)| &pattern.fields[0].checks));
        self.text += &format!(" ({}{tests}", if is_state { "state " } else { "" });
        for (sign, Pattern { fields: [_, attribute, value], acceptable, .. }) in patterns() {
            let [attribute, value] = [attribute, value].map(|Field { term, checks }| self.tests(*term, checks));
            self.wrap(&format!(" {sign}^{attribute} {value}{}", if *acceptable { " +" } else { "" }), indent);
        }
        self.text += ")";
    }

    fn expression(&self, expression: &Expression, text: &mut String) {
        match expression {
            Expression::Term(term) => *text += &self.term(*term),
            Expression::Call(function, arguments) => {
                text.push('(');
                match self.agent.signature(*function).name {
                    name if is_plain(name) || matches!(name, "+" | "-") => *text += name,
                    name => *text += &enclose(name, '|'),
                }
                for argument in arguments {
                    text.push(' ');
                    self.expression(argument, text);
                }
                text.push(')');
            }
        }
    }

    fn actions(&mut self, actions: &[Action], indent: usize) {
        let groups = gather(actions, |action| match action {
            Action::Prefer { fields: [Expression::Term(id), ..], .. } if !self.style.internal => Some(*id),
            _ => None,
        });
        for (index, group) in groups.enumerate() {
            if index > 0 {
                self.new_line(indent);
            }
            let (Action::Prefer { fields: [first, ..], .. } | Action::Evaluate(first)) = group[0];
            let mut start = String::new();
            self.expression(first, &mut start);
            if let Action::Evaluate(_) = group[0] {
                self.text += &start;
                continue;
            }
            self.text += &format!("({start}");
            group.into_iter().for_each(|action| self.preference(action, indent));
            self.text += ")";
        }
    }

    fn preference(&mut self, action: &Action, indent: usize) {
        let Action::Prefer { fields: [_, attribute, value], kind, referent } = action else { return };
        let mut piece = " ^".to_owned();
        self.expression(attribute, &mut piece);
        piece.push(' ');
        self.expression(value, &mut piece);
        if *kind != Kind::Acceptable || *attribute == Expression::Term(OPERATOR) {
            piece.extend([' ', kind.sign()]);
        }
        if let Some(referent) = referent {
            piece.push(' ');
            self.expression(referent, &mut piece);
        }
        self.wrap(&piece, indent);
    }
}
