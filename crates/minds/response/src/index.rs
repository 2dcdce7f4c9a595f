//! Finds the rules with the best score, without trying most of them.
//!
//! Rules hang in a tree by the required criteria that ask for one value. A rule with none of those hangs under each
//! criterion that could give it a score, and is scored only under the first that holds. Every node and rule has a bound
//! on its score, and is passed over if that is below the best so far. Scores are whole numbers, so ties and bounds are
//! exact, and the answer is always that of [`scan`].

use crate::book::{Book, Criterion, Rule, RuleId};
use crate::matcher::{Facts, Key, MISSING, Operand, USUAL_WEIGHT, atoms};
use mindwright_core::{Map, Set};
use smallvec::SmallVec;
use std::cmp::Reverse;

/// In billionths: a criterion's weight in millionths times a fact's in thousandths.
pub type Score = i128;

pub const LEAST_TO_WIN: Score = 1_000_000;
const DEEPEST: usize = 6;
/// The most places that one rule hangs in.
const WIDEST: usize = 8;

#[derive(Debug, Default)]
pub struct Index {
    root: Node,
    /// By fact, the most weight that any one rule puts on it.
    stakes: Map<Key, Score>,
}

#[derive(Debug, Default)]
struct Node {
    bound: Score,
    /// Both with the highest bound first.
    forks: Vec<Fork>,
    filings: Vec<Filing>,
}

#[derive(Debug)]
struct Fork {
    key: Key,
    bound: Score,
    /// In the order of their values.
    ways: Vec<(Operand, Node)>,
}

#[derive(Debug)]
struct Filing {
    rule: RuleId,
    bound: Score,
    /// Each criterion, and the most that it can add.
    steps: Vec<(u32, Need, Score)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Need {
    /// The way to this node has shown that it holds.
    Given,
    /// If it holds, the rule is scored in another place.
    Fails,
    Holds,
    Either,
}

/// A filing, and the tests that are still to be turned into forks, last first.
type Unfiled = (Filing, Vec<u32>);

#[derive(Debug, Default, PartialEq)]
pub struct Found {
    /// In the order of the file.
    pub rules: SmallVec<[RuleId; 8]>,
    pub score: Score,
    /// Criteria tested, with a look-up in the index counted as one.
    pub tested: u64,
}

impl Found {
    fn offer(&mut self, rule: RuleId, score: Score) {
        if score > self.score {
            self.rules.clear();
            self.score = score;
        }
        if score == self.score {
            self.rules.push(rule);
        }
    }

    /// What a criterion adds, if it holds.
    fn test(&mut self, book: &Book, criterion: &Criterion, is_given: bool, facts: &impl Facts) -> Option<Score> {
        let mut sum = None;
        for &(test, weight) in &criterion.terms {
            let test = &book.tests[test as usize];
            self.tested += u64::from(!is_given);
            if is_given || test.matcher.matches(&facts.values(test.key), facts) {
                let given = facts.weights().iter().find(|(key, _)| *key == test.key);
                *sum.get_or_insert(0) += Score::from(weight) * Score::from(given.map_or(USUAL_WEIGHT, |it| it.1));
            }
        }
        sum
    }
}

/// What a criterion adds to a score, if it holds.
pub fn worth(book: &Book, criterion: &Criterion, facts: &impl Facts) -> Option<Score> {
    Found::default().test(book, criterion, false, facts)
}

/// Tries every rule, each as far as its first required criterion that fails.
pub fn scan(book: &Book, facts: &impl Facts, spent: &Set<RuleId>) -> Found {
    let mut found = Found { score: LEAST_TO_WIN, ..Found::default() };
    for (rule, id) in book.rules.iter().zip(0..).filter(|(_, id)| !spent.contains(id)) {
        let score = rule.criteria.iter().map(|id| &book.criteria[*id as usize]).try_fold(0, |sum, criterion| {
            Some(sum + found.test(book, criterion, false, facts).or((!criterion.is_required).then_some(0))?)
        });
        score.into_iter().for_each(|score| found.offer(id, score));
    }
    found
}

struct Search<'a, F> {
    book: &'a Book,
    facts: &'a F,
    spent: &'a Set<RuleId>,
    /// How far heavy facts can lift a score above its bound.
    slack: Score,
    found: Found,
}

impl<F: Facts> Search<'_, F> {
    fn could_win(&self, bound: Score) -> bool {
        bound + self.slack >= self.found.score
    }

    fn visit(&mut self, node: &Node) {
        let (mut forks, mut filings) = (node.forks.iter().peekable(), node.filings.iter().peekable());
        loop {
            let bounds = (forks.peek().map(|fork| fork.bound), filings.peek().map(|filing| filing.bound));
            if !bounds.0.max(bounds.1).is_some_and(|bound| self.could_win(bound)) {
                return;
            }
            match forks.next_if(|_| bounds.0 >= bounds.1) {
                Some(fork) => self.follow(fork),
                None => filings.next().into_iter().for_each(|filing| self.score(filing)),
            }
        }
    }

    fn follow(&mut self, fork: &Fork) {
        let (values, mut ways) = (self.facts.values(fork.key), SmallVec::<[usize; 4]>::new());
        for value in atoms(&values, self.facts.symbols()) {
            self.found.tested += 1;
            ways.extend(fork.ways.binary_search_by(|(way, _)| way.constant().unwrap_or(MISSING).order(value)).ok());
        }
        ways.sort_unstable();
        ways.dedup();
        ways.into_iter().for_each(|way| self.visit(&fork.ways[way].1));
    }

    fn score(&mut self, filing: &Filing) {
        if self.spent.contains(&filing.rule) {
            return;
        }
        let (mut score, mut rest) = (0, filing.bound);
        for &(criterion, need, most) in &filing.steps {
            let criterion = &self.book.criteria[criterion as usize];
            match (need, self.found.test(self.book, criterion, need == Need::Given, self.facts)) {
                (Need::Fails, Some(_)) | (Need::Holds, None) => return,
                (_, added) => score += added.unwrap_or(0),
            }
            rest -= most;
            if !self.could_win(score + rest) {
                return;
            }
        }
        self.found.offer(filing.rule, score);
    }
}

impl Index {
    pub fn search(&self, book: &Book, facts: &impl Facts, spent: &Set<RuleId>) -> Found {
        let lift = |(key, weight): &(Key, i64)| {
            self.stakes.get(key).map_or(0, |stake| stake * Score::from((weight - USUAL_WEIGHT).max(0)))
        };
        let (slack, found) =
            (facts.weights().iter().map(lift).sum(), Found { score: LEAST_TO_WIN, ..Found::default() });
        let mut search = Search { book, facts, spent, slack, found };
        search.visit(&self.root);
        search.found.rules.sort_unstable();
        search.found
    }

    pub fn new(book: &Book) -> Index {
        let (mut stakes, mut own, mut uses) = (Map::<Key, Score>::default(), Map::default(), vec![0; book.keys.len()]);
        let mut demand = vec![0; book.criteria.len()];
        for rule in &book.rules {
            for &id in &rule.criteria {
                demand[id as usize] += 1;
                for &(test, weight) in &book.criteria[id as usize].terms {
                    let key = book.tests[test as usize].key;
                    uses[key.0 as usize] += 1;
                    *own.entry(key).or_default() += Score::from(weight.max(0));
                }
            }
            while let Some((key, stake)) = own.pop() {
                stakes.entry(key).and_modify(|most| *most = Score::max(*most, stake)).or_insert(stake);
            }
        }
        let file = |(rule, id)| filings(book, rule, id, &uses, &demand);
        Index { root: Node::new(book, book.rules.iter().zip(0..).flat_map(file).collect()), stakes }
    }
}

/// The places for one rule. `uses` counts how often rules name each fact, and `demand` each criterion.
fn filings(book: &Book, rule: &Rule, id: RuleId, uses: &[u64], demand: &[u64]) -> Vec<Unfiled> {
    let criterion = |at: usize| &book.criteria[rule.criteria[at] as usize];
    let most = |at| criterion(at).terms.iter().map(|term| Score::from(term.1.max(0))).sum::<Score>();
    let exact_test = |at| match criterion(at).terms[..] {
        [(test, _)] => book.tests[test as usize].matcher.exactly().map(|_| test),
        _ => None,
    };
    let place = |given: &[usize], failing: &[usize]| {
        let step = |at| match criterion(at).is_required {
            _ if given.contains(&at) => (rule.criteria[at], Need::Given, most(at) * Score::from(USUAL_WEIGHT)),
            _ if failing.contains(&at) => (rule.criteria[at], Need::Fails, 0),
            true => (rule.criteria[at], Need::Holds, most(at) * Score::from(USUAL_WEIGHT)),
            false => (rule.criteria[at], Need::Either, most(at) * Score::from(USUAL_WEIGHT)),
        };
        let mut steps: Vec<_> = (0..rule.criteria.len()).map(step).collect();
        steps.sort_by_key(|&(_, need, most)| (need, Reverse(most)));
        let way = given.iter().rev().filter_map(|at| exact_test(*at)).collect();
        (Filing { rule: id, bound: steps.iter().map(|step| step.2).sum(), steps }, way)
    };
    let all = 0..rule.criteria.len();
    let mut required: Vec<_> =
        all.clone().filter(|at| criterion(*at).is_required && exact_test(*at).is_some()).collect();
    let mut scoring: Vec<_> = all.filter(|at| most(*at) > 0).collect();
    if required.is_empty() && scoring.len() <= WIDEST && scoring.iter().all(|at| exact_test(*at).is_some()) {
        scoring.sort_by_key(|at| demand[rule.criteria[*at] as usize]);
        return (0..scoring.len()).map(|first| place(&scoring[first..=first], &scoring[..first])).collect();
    }
    let key = |at| book.tests[criterion(at).terms[0].0 as usize].key;
    required.sort_by_key(|at| (Reverse(uses[key(*at).0 as usize]), key(*at)));
    required.truncate(DEEPEST);
    vec![place(&required, &[])]
}

impl Node {
    fn new(book: &Book, unfiled: Vec<Unfiled>) -> Node {
        let (mut node, mut below) = (Node::default(), Map::<Key, Vec<(&Operand, Unfiled)>>::default());
        for (filing, mut way) in unfiled {
            let test = way.pop().map(|test| &book.tests[test as usize]);
            node.bound = node.bound.max(filing.bound);
            match test.and_then(|test| Some((test.key, test.matcher.exactly()?))) {
                Some((key, value)) => below.entry(key).or_default().push((value, (filing, way))),
                None => node.filings.push(filing),
            }
        }
        let order = |one: &Operand, other: &Operand| {
            one.constant().unwrap_or(MISSING).order(other.constant().unwrap_or(MISSING))
        };
        for (key, mut rules) in below {
            rules.sort_by(|one, other| order(one.0, other.0));
            let (mut ways, mut rules) = (Vec::new(), rules.into_iter().peekable());
            while let Some(&(value, _)) = rules.peek() {
                let same = std::iter::from_fn(|| rules.next_if(|next| order(next.0, value).is_eq()));
                ways.push((value.clone(), Node::new(book, same.map(|(_, unfiled)| unfiled).collect())));
            }
            node.forks.push(Fork { key, bound: ways.iter().map(|(_, node)| node.bound).max().unwrap_or(0), ways });
        }
        node.forks.sort_by_key(|fork| Reverse(fork.bound));
        node.filings.sort_by_key(|filing| Reverse(filing.bound));
        node
    }
}
