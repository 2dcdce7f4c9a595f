//! The place and cause of each error, printing that reads back, and text that must not cause a panic.

use super::{Lexer, RuleStyle};
use crate::Session;
use crate::agent::Agent;
use crate::production::Production;
use mindwright_core::{Limits, Random, Source, Span};

fn span(text: &str) -> Span {
    Span { source: Source::new("rule", text), range: 0..text.len() }
}

fn problems(script: &str) -> Vec<String> {
    let mut session = Session::new(Limits::default(), 1);
    session.execute(&Source::new("f", script));
    session.take_problems().iter().map(|it| format!("{:?} {}", it.severity, it.brief())).collect()
}

#[test]
fn a_fault_is_reported_at_its_place() {
    for (second_line, expected) in [
        ("--> (<s> ^n (<x> + 1))", "Error f:2:18: `+` stands between its arguments"),
        ("--> (<s> ^n (<x> * 2))", "Error f:2:18: `*` stands between its arguments"),
        ("--> (<s> ^n <x> + 1)", "Warning f:2:17: this `+` computes nothing"),
        ("--> (<s> ^n <x> * <x>)", "Warning f:2:17: this `*` computes nothing"),
        ("--> (<s> ^n <x>+1)", "Warning f:2:13: `<x>+1` is read as a text"),
        ("(<s> ^n > <x> + 1) --> (halt)", "Warning f:2:15: this `+` computes nothing"),
        ("(<s> ^n (<x> + 1)) --> (halt)", "Error f:2:14: a condition cannot compute a value"),
        ("(<s> ^n (+ <x> 1)) --> (halt)", "Error f:2:10: a condition cannot compute a value"),
        ("(<s> ^n == 1) --> (halt)", "Warning f:2:9: `==` is read as a text"),
        ("(<x> ^b c --> (<s> ^n 1)", "Error f:2:1: this `(` is never closed"),
        ("(<x> ^b << c d) --> (halt)", "Error f:2:9: this `<<` is never closed"),
        ("--> (<s> ^n 1", "Error f:2:5: this `(` is never closed"),
        ("--> (<s> ^n 1 (<x> ^m 2)", "Error f:2:16: this action stands inside the one before it"),
        ("(<s> ^n 1)", "Error f:2:11: expected another condition or `-->`"),
        ("(<x> name b) --> (halt)", "Error f:2:6: expected `^` before an attribute"),
        ("--> (<s> ^n (sqrt 1 2))", "Error f:2:14: `sqrt` takes 1 argument, but is given 2"),
        ("--> (<y> ^n 1)", "Error f:2:6: `<y>` is used by an action, but nothing binds it"),
        ("(<x> -^b > <y>) --> (halt)", "Error f:2:12: `<y>` is compared with, but nothing binds it"),
        ("--> (<s> ^n 1 > 2)", "Error f:2:15: only operators can be compared"),
        ("--> (wirte <x>)", "Warning f:2:6: there is no function `wirte`"),
        ("(<y> ^b c) --> (halt)", "Warning f:2:2: `<y>` is not connected to a state"),
        ("(<x> ^b > <y>) --> (halt)", "Warning f:2:11: `<y>` is compared with, but nothing binds it"),
    ] {
        let found = problems(&format!("sp {{rule (state <s> ^a <x>)\n{second_line}}}"));
        assert!(matches!(&found[..], [only] if only.starts_with(expected)), "{second_line}: {found:?}");
    }
}

#[test]
fn signs_between_values_that_are_not_arithmetic_give_no_warning() {
    let rule = "sp {rule (state <s> ^a <x> ^operator <o> + <p> +) --> (<s> ^n <x> - 1 ^m <x> + <o> + ^k <x> + 1 +)}";
    assert_eq!(problems(rule), [""; 0]);
}

#[test]
fn a_fault_in_a_list_of_values_is_reported_where_it_was_written() {
    let found = problems("gp {rule (state <s> ^a [one two]\n^b [1 ~ 3]) --> (halt)}");
    assert!(found[0].starts_with("Error f:2:7: expected a variable or a constant"), "{found:?}");
}

#[test]
fn brackets_nest_up_to_the_limit() {
    let most = super::parser::DEEPEST as usize;
    for (before, opener, middle, closer, after) in [
        ("(state <s> ^a ", "(^a ", "b", ")", ") -->"),
        ("(state <s> ^a b) ", "-{(<s> ^c d) ", "", "}", " -->"),
        ("(state <s> ^a b) --> (<s> ^c ", "(+ 1 ", "1", ")", ")"),
    ] {
        let nested =
            |depth| format!("sp {{rule {before}{}{middle}{}{after}}}", opener.repeat(depth), closer.repeat(depth));
        assert_eq!(problems(&(nested(most - 1) + "\nprint rule")), [""; 0]);
        assert!(problems(&nested(most * 20))[0].contains("brackets nest more than"));
    }
}

/// Writes random rules that are well formed.
struct Author(Random);

impl Author {
    fn pick(&mut self, choices: &[&str]) -> String {
        choices[self.0.below(choices.len() as u64) as usize].to_owned()
    }

    fn some(&mut self, part: impl Fn(&mut Author) -> String) -> String {
        (0..=self.0.below(3)).map(|_| part(self) + " ").collect()
    }

    fn term(&mut self) -> String {
        self.pick(&[
            "<s>",
            "<x>",
            "<a*1>",
            "a",
            "-7",
            "2.5",
            "b2",
            "|a b|",
            r"|\|\\|",
            "|<x>|",
            "|12|",
            "||",
            "|@abcd|",
            "|$abcd|",
            "0.000000012345",
            "|-->|",
        ])
    }

    fn test(&mut self) -> String {
        match self.0.below(6) {
            0 => format!("{{ {} {} <y> }}", self.pick(&["<", "<=", "<>", ">", ">=", "<=>", "@", "!@"]), self.term()),
            1 => self.pick(&["<< a 1 |B| >>", "@+", "@-", "<> <x>", "$ <x>", "$$ 1"]),
            _ => self.term(),
        }
    }

    fn condition(&mut self, depth: u32) -> String {
        if depth > 0 && self.0.below(4) == 0 {
            return format!("-{{ {} }}", self.some(|it| it.condition(depth - 1)));
        }
        let attributes = self.some(|it| {
            let (start, attribute) = (it.pick(&["^", "-^", "^a.", "-^<x>."]), it.pick(&["b", "<x>", "{ <> c }"]));
            format!("{start}{attribute} {}", it.some(|it| it.test() + &it.pick(&["", " +", " (^c d)"])))
        });
        format!("{} {attributes})", self.pick(&["(<s>", "(<x>", "-(<x>", "({ <y> <> <s> }"]))
    }

    fn action(&mut self) -> String {
        match self.0.below(3) {
            0 => format!("(write {} (+ 1 <x>))", self.term()),
            1 => format!(
                "(<s> ^operator <o> {})",
                self.some(|it| it.pick(&["+", "-", "!", "~", "=", "> <x>", "= 0.5", "<,"]))
            ),
            _ => format!("(<x> ^a.b {})", self.some(|it| it.term() + &it.pick(&["", " -", " +"]))),
        }
    }

    fn rule(&mut self) -> String {
        let flag = self.pick(&["", r#""a \" b""#, ":o-support", ":i-support :default", ":chunk :interrupt"]);
        format!("rule {flag} (state <s> ^a <x>) {} --> {}", self.some(|it| it.condition(2)), self.some(Author::action))
    }
}

/// Everything in a rule, with its variables named and not numbered.
fn contents(agent: &Agent, rule: &Production) -> String {
    let Production { name, documentation, class, persists, interrupts, conditions, actions, .. } = rule;
    let text = format!("{:?}", (name, documentation, class, persists, interrupts, conditions, actions));
    let named = rule.variables.iter().enumerate();
    named.fold(text, |text, (index, name)| text.replace(&format!("Variable({index})"), &agent.show(*name)))
}

fn reread(agent: &mut Agent, rule: &Production, internal: bool) -> Production {
    let printed = agent.show_rule(rule, RuleStyle { internal, exact: true });
    let body = &printed["sp {".len()..printed.len() - "}\n".len()];
    agent.parse_rule(&span(body)).unwrap_or_else(|error| panic!("{printed}{error}"))
}

#[test]
fn a_printed_rule_reads_back_as_the_same_rule() {
    let (mut agent, mut author) = (Agent::new(Limits::default()), Author(Random::new(1)));
    for _ in 0..500 {
        let text = author.rule();
        let rule = agent.parse_rule(&span(&text)).unwrap_or_else(|error| panic!("{error}"));
        let (spelt_out, grouped) = (reread(&mut agent, &rule, true), reread(&mut agent, &rule, false));
        assert_eq!(contents(&agent, &spelt_out), contents(&agent, &rule), "{text}");
        let again = reread(&mut agent, &grouped, false);
        assert_eq!(contents(&agent, &again), contents(&agent, &grouped), "{text}");
        assert_eq!((grouped.conditions.len(), grouped.actions.len()), (rule.conditions.len(), rule.actions.len()));
    }
}

#[test]
fn a_damaged_rule_is_loaded_or_refused_at_a_place() {
    let (mut agent, mut author) = (Agent::new(Limits::default()), Author(Random::new(2)));
    let strays: Vec<char> = "(){}[]<>|\"\\^.,-+=!~@#;e1 é\n".chars().collect();
    let (mut loaded, mut refused) = (0, 0);
    for _ in 0..3000 {
        let mut text: Vec<char> = author.rule().chars().collect();
        for _ in 0..author.0.below(4) {
            let at = author.0.below(text.len() as u64) as usize;
            text[at] = strays[author.0.below(strays.len() as u64) as usize];
        }
        let text = String::from_iter(text);
        let span = span(&text);
        match Lexer::new(&text, &span).and_then(|lexer| agent.load_rule(lexer)) {
            Ok(()) => loaded += 1,
            Err(error) => {
                assert!(error.location.is_some() && error.help.is_some(), "{text}: {error}");
                refused += 1;
            }
        }
    }
    assert!(loaded > 300 && refused > 300, "{loaded} loaded, {refused} refused");
}
