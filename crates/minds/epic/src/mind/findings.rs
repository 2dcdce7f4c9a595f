//! A rule's conditions as they were written, each with what working memory has for it.
//!
//! The network keeps no partial matches, so this matches again, plainly.

use super::State;
use crate::processors::{Atom, item_text};
use crate::program::{Clause, Comparison, Program, Rule, Term, Test};
use crate::words::Word;
use mindwright_core::explain::{Condition, Miss};
use std::ops::Range;

/// A rule is not followed through more partial matches than this.
const MOST_BINDINGS: usize = 2000;

/// By slot.
type Binding = Vec<Option<Word>>;

pub(super) struct Findings<'a> {
    pub program: &'a Program,
    pub state: &'a State,
}

fn known(term: Term, binding: &[Option<Word>]) -> Option<Word> {
    match term {
        Term::Constant(word) => Some(word),
        Term::Variable(slot) => binding.get(slot as usize).copied().flatten(),
        Term::Any => None,
    }
}

/// `binding` with what `terms` binds in `item`, if they match.
fn extended(terms: &[Term], item: &[Word], binding: &[Option<Word>]) -> Option<Binding> {
    let agrees = |(term, word): (&Term, &Word)| known(*term, binding).is_none_or(|own| own == *word);
    let mut binding = (terms.len() == item.len() && terms.iter().zip(item).all(agrees)).then(|| binding.to_vec())?;
    for (term, word) in terms.iter().zip(item) {
        if let Term::Variable(slot) = *term {
            binding.resize(binding.len().max(slot as usize + 1), None);
            (*binding[slot as usize].get_or_insert(*word) == *word).then_some(())?;
        }
    }
    Some(binding)
}

/// The author's order, but with a negation after the patterns that bind its variables, and the tests last.
fn in_order(rule: &Rule) -> Vec<&(Clause, Range<usize>)> {
    let binder = |term: &Term| {
        let is_bound = matches!(*term, Term::Variable(slot) if (slot as usize) < rule.variables.len());
        rule.clauses.iter().position(|it| is_bound && matches!(&it.0, Clause::Pattern(terms) if terms.contains(term)))
    };
    let mut clauses: Vec<_> = rule.clauses.iter().enumerate().collect();
    clauses.sort_by_cached_key(|(place, (clause, _))| match clause {
        Clause::Pattern(_) => (*place, false),
        Clause::Negation(patterns) => (patterns.iter().flatten().filter_map(binder).fold(*place, usize::max), true),
        Clause::Test(_) => (usize::MAX, true),
    });
    clauses.into_iter().map(|(_, clause)| clause).collect()
}

impl<'a> Findings<'a> {
    pub fn atom(&self, word: Word) -> &'a Atom {
        self.state.lexicon.atom(&self.program.constants, word)
    }

    pub fn text(&self, item: &[Word]) -> String {
        item_text(item.iter().map(|word| self.atom(*word)))
    }

    /// The item that `terms` stands for in a firing.
    pub fn matched(&self, terms: &[Term], binding: &[Word]) -> String {
        if terms.contains(&Term::Any) {
            return self.first_match(terms, &binding.iter().copied().map(Some).collect::<Binding>());
        }
        item_text(terms.iter().map(|term| self.atom(term.value(binding))))
    }

    fn first_match(&self, terms: &[Term], binding: &[Option<Word>]) -> String {
        let item = self.state.memory.items().find(|item| extended(terms, item, binding).is_some());
        item.map(|item| self.text(item)).unwrap_or_default()
    }

    pub fn met(&self, rule: &Rule, binding: &[Word]) -> Vec<Condition> {
        let binding: Binding = binding.iter().copied().map(Some).collect();
        rule.clauses.iter().map(|clause| self.held(rule, clause, &binding)).collect()
    }

    fn condition(&self, place: &Range<usize>, holds: bool, actual: String) -> Condition {
        let text = self.program.source.text()[place.clone()].split_whitespace().collect::<Vec<_>>().join(" ");
        Condition { text, holds, actual, at: Some(self.program.source.locate(place.clone())) }
    }

    fn held(&self, rule: &Rule, (clause, place): &(Clause, Range<usize>), binding: &[Option<Word>]) -> Condition {
        let actual = match clause {
            Clause::Pattern(terms) => format!("there is {}", self.first_match(terms, binding)),
            Clause::Negation(_) => "there is none".into(),
            Clause::Test(Test::Compare(comparison)) => self.operands(rule, comparison, binding),
            Clause::Test(_) => "a binding is left".into(),
        };
        self.condition(place, true, actual)
    }

    fn operands(&self, rule: &Rule, comparison: &Comparison, binding: &[Option<Word>]) -> String {
        let value = |term: Term| match term {
            Term::Variable(slot) => {
                Some(format!("{} is {}", rule.variables[slot as usize], self.atom(known(term, binding)?)))
            }
            _ => None,
        };
        [comparison.left, comparison.right].into_iter().filter_map(value).collect::<Vec<_>>().join(" and ")
    }

    /// For a rule that has not fired.
    pub fn miss(&self, rule: &Rule) -> Miss {
        let (clauses, mut bindings) = (in_order(rule), vec![Binding::new()]);
        let held = |count: usize, binding: &Binding| -> Vec<Condition> {
            clauses[..count].iter().map(|clause| self.held(rule, clause, binding)).collect()
        };
        for (count, (clause, place)) in clauses.iter().enumerate() {
            let left = self.apply(clause, &bindings);
            if left.len() > MOST_BINDINGS {
                let summary = "it did not match, and its first conditions hold in too many ways to say why".into();
                return Miss { summary, ..Miss::default() };
            } else if left.is_empty() {
                let failed = self.condition(place, false, self.obstacle(rule, clause, &bindings));
                let summary = format!("it needs {}, but {}", failed.text, failed.actual);
                return Miss {
                    summary,
                    conditions: [held(count, &bindings[0]), vec![failed]].concat(),
                    ..Miss::default()
                };
            }
            bindings = left;
        }
        let summary = "its patterns matched, but a test that picks by chance or by order ruled it out".into();
        Miss { summary, conditions: held(clauses.len(), &bindings[0]), ..Miss::default() }
    }

    /// The first way for all of `patterns` to match together.
    fn together(&self, patterns: &[Vec<Term>], binding: &[Option<Word>], tries: &mut usize) -> Option<Binding> {
        let Some((first, rest)) = patterns.split_first() else { return Some(binding.to_vec()) };
        *tries = tries.checked_sub(1)?;
        self.state.memory.items().find_map(|item| self.together(rest, &extended(first, item, binding)?, tries))
    }

    /// A test that picks among the bindings is taken to keep them all, as any of them might have been kept.
    fn apply(&self, clause: &Clause, bindings: &[Binding]) -> Vec<Binding> {
        let all = bindings.iter().cloned();
        let atom = |term: Term, binding: &Binding| self.atom(known(term, binding).unwrap_or_default());
        match *clause {
            Clause::Pattern(ref terms) => {
                let ways = bindings
                    .iter()
                    .flat_map(|it| self.state.memory.items().filter_map(move |item| extended(terms, item, it)));
                let mut ways: Vec<Binding> = ways.take(MOST_BINDINGS + 1).collect();
                if ways.len() <= MOST_BINDINGS {
                    ways = mindwright_core::Set::from_iter(ways).into_iter().collect();
                }
                ways
            }
            Clause::Negation(ref patterns) => {
                all.filter(|it| self.together(patterns, it, &mut { MOST_BINDINGS }).is_none()).collect()
            }
            Clause::Test(Test::Compare(Comparison { left, right, order, is_denied })) => {
                all.filter(|it| (atom(left, it).cmp(atom(right, it)) == order) != is_denied).collect()
            }
            Clause::Test(Test::Extreme(way, term)) => Vec::from_iter(
                all.reduce(|best, it| if atom(term, &it).cmp(atom(term, &best)) == way { it } else { best }),
            ),
            Clause::Test(Test::IfOnlyOne) if bindings.len() > 1 => Vec::new(),
            Clause::Test(_) => all.collect(),
        }
    }

    /// What there is in place of what `clause` needs.
    fn obstacle(&self, rule: &Rule, clause: &Clause, bindings: &[Binding]) -> String {
        let binding = &bindings[0];
        match clause {
            Clause::Pattern(terms) => {
                let likeness = |item: &[Word]| {
                    let agrees = |(term, word): &(&Term, &Word)| known(**term, binding) == Some(**word);
                    (terms.iter().zip(item).filter(agrees).count(), item.len() == terms.len())
                };
                let items = self.state.memory.oldest_first().into_iter().filter(|item| likeness(item).0 > 0);
                let nearest = items.max_by_key(|item| likeness(item));
                nearest.map_or("no item is like it".into(), |item| format!("the nearest item is {}", self.text(item)))
            }
            Clause::Negation(patterns) => {
                let found = self.together(patterns, binding, &mut { MOST_BINDINGS }).unwrap_or_default();
                let items: Vec<_> = patterns.iter().map(|terms| self.first_match(terms, &found)).collect();
                format!("there is {}", items.join(" and "))
            }
            Clause::Test(Test::Compare(comparison)) => self.operands(rule, comparison, binding),
            Clause::Test(_) => format!("there are {} bindings", bindings.len()),
        }
    }
}
