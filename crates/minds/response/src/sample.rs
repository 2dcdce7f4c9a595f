//! Makes up queries like those that a game would put to a rule set, for testing it.

use crate::book::Test;
use crate::matcher::{Operand, Sign};
use crate::{Query, ResponseRules};
use mindwright_core::Random;

impl ResponseRules {
    /// A query that meets most criteria of one rule, some of a few others', and some others at random.
    pub fn sample_query(&self, seed: u64) -> Query {
        let (book, random) = (&*self.book, &mut Random::new(seed));
        let mut tests: Vec<u32> =
            (0..book.tests.len().min(12)).map(|_| random.below(book.tests.len() as u64) as u32).collect();
        for share in [0.5, 0.5, 0.9] {
            let rule = book.rules.get(random.below(book.rules.len() as u64) as usize);
            let terms = rule.iter().flat_map(|rule| &rule.criteria).flat_map(|id| &book.criteria[*id as usize].terms);
            tests.extend(terms.map(|term| term.0).filter(|_| random.unit() < share));
        }
        tests.into_iter().map(|test| &book.tests[test as usize]).fold(Query::default(), |query, test| {
            let weight = if random.below(40) == 0 { [0.0, 0.5, 5.0][random.below(3) as usize] } else { 1.0 };
            query.weighted(book.key_name(test.key), value_for(test), weight)
        })
    }
}

fn value_for(test: &Test) -> String {
    match test.matcher.0.last() {
        Some((Sign::Is, Operand::Text(text))) => text.to_string(),
        Some((Sign::Above, Operand::Number(number))) => (number + 0.25).to_string(),
        Some((Sign::Below | Sign::IsNot, Operand::Number(number))) => (number - 0.25).to_string(),
        Some((_, Operand::Number(number))) => number.to_string(),
        _ => "other".into(),
    }
}
