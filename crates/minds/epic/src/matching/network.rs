//! Compiles conditions to tables that rules share, a tree that finds an item's tables, and each rule's look-ups.

use crate::program::{Comparison, Conditions, Term, Test};
use crate::words::Word;
use mindwright_core::{Map, Set};
use smallvec::SmallVec;

#[derive(Default)]
pub(crate) struct Network {
    pub(super) tables: Map<Vec<Cell>, Table>,
    nodes: Vec<Node>,
    /// The first node for items of each length.
    roots: Vec<Option<u32>>,
    edges: Map<(u32, Word), u32>,
}

/// What a table does with one term of an item. A column that comes twice asks for the same word twice.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Cell {
    Is(Word),
    Any,
    /// A column that is known before the look-up.
    Key(u32),
    /// A column that the look-up finds.
    Found(u32),
}

#[derive(Default)]
pub(super) struct Table {
    pub has_columns: bool,
    pub users: Vec<(u32, Need)>,
}

/// What a rule asks of a table.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Need {
    Some,
    None,
    /// Its rows may rule out some bindings.
    Avoid,
}

#[derive(Default)]
struct Node {
    has_edges: bool,
    any: Option<u32>,
    tables: Vec<u32>,
}

/// How one rule is matched.
#[derive(Default)]
pub(crate) struct Plan {
    /// How many tables must have an item.
    pub(super) needs: u32,
    pub(super) joins: Vec<Lookup>,
    pub(super) negations: Vec<Vec<Lookup>>,
    /// Those that no look-up makes on the way.
    pub(super) tests: Vec<Test>,
    pub(super) bound: usize,
    pub(super) slots: usize,
}

pub(super) struct Lookup {
    pub table: u32,
    pub key: Vec<u32>,
    pub found: Vec<u32>,
    pub comparisons: Vec<Comparison>,
}

impl Network {
    pub fn add_rule(&mut self, rule: u32, conditions: Conditions) -> Plan {
        let Conditions { patterns, negations, mut tests, bound, slots, .. } = conditions;
        let mut plan = Plan { bound, slots, ..Plan::default() };
        let mut known = vec![false; slots];
        for lookup in self.chain(patterns, &mut known) {
            self.tables[lookup.table as usize].users.push((rule, Need::Some));
            plan.needs += 1;
            if self.tables[lookup.table as usize].has_columns {
                plan.joins.push(lookup);
            }
        }
        for patterns in negations {
            let lookups = self.chain(without_lone_variables(patterns, bound), &mut known);
            known[bound..].fill(false);
            let need = if matches!(&lookups[..], [only] if only.key.is_empty()) { Need::None } else { Need::Avoid };
            lookups.iter().for_each(|lookup| self.tables[lookup.table as usize].users.push((rule, need)));
            if need == Need::Avoid {
                plan.negations.push(lookups);
            }
        }
        // A comparison may be made early only if no test that looks at the whole list comes before it.
        let early = tests.iter().take_while(|test| matches!(test, Test::Compare(_))).count();
        for test in tests.drain(..early) {
            let Test::Compare(comparison) = test else { continue };
            let is_used = |slot: &u32| [comparison.left, comparison.right].contains(&Term::Variable(*slot));
            if let Some(last) = plan.joins.iter_mut().rfind(|lookup| lookup.found.iter().any(is_used)) {
                last.comparisons.push(comparison);
            }
        }
        Plan { tests, ..plan }
    }

    /// Orders patterns so that each uses what the earlier ones have found, and only tests where it can.
    fn chain(&mut self, mut patterns: Vec<Vec<Term>>, known: &mut [bool]) -> Vec<Lookup> {
        let mut lookups = Vec::new();
        loop {
            let cost = |at: &usize| {
                let has = |is_known| variables(&patterns[*at]).any(|slot| known[slot as usize] == is_known);
                (has(false), !has(true))
            };
            let Some(next) = (0..patterns.len()).min_by_key(cost) else { return lookups };
            let lookup = self.lookup(&patterns.remove(next), known);
            lookup.found.iter().for_each(|slot| known[*slot as usize] = true);
            lookups.push(lookup);
        }
    }

    fn lookup(&mut self, pattern: &[Term], known: &[bool]) -> Lookup {
        let (mut key, mut found) = (Set::default(), Set::default());
        let cell = |term: &Term| match *term {
            Term::Constant(word) => Cell::Is(word),
            Term::Any => Cell::Any,
            Term::Variable(slot) if known[slot as usize] => Cell::Key(key.insert_full(slot).0 as u32),
            Term::Variable(slot) => Cell::Found(found.insert_full(slot).0 as u32),
        };
        let table = self.table(pattern.iter().map(cell).collect());
        Lookup { table, key: Vec::from_iter(key), found: Vec::from_iter(found), comparisons: Vec::new() }
    }

    fn table(&mut self, cells: Vec<Cell>) -> u32 {
        if let Some(table) = self.tables.get_index_of(&cells) {
            return table as u32;
        }
        self.roots.resize(self.roots.len().max(cells.len() + 1), None);
        let fresh = self.nodes.len() as u32;
        let mut node = *self.roots[cells.len()].get_or_insert(fresh);
        for cell in &cells {
            let fresh = self.reach(node);
            let from = &mut self.nodes[node as usize];
            from.has_edges |= matches!(cell, Cell::Is(_));
            node = match cell {
                Cell::Is(word) => *self.edges.entry((node, *word)).or_insert(fresh),
                _ => *from.any.get_or_insert(fresh),
            };
        }
        self.reach(node);
        let table = self.tables.len() as u32;
        self.nodes[node as usize].tables.push(table);
        let has_columns = cells.iter().any(|cell| matches!(cell, Cell::Key(_) | Cell::Found(_)));
        self.tables.insert(cells, Table { has_columns, users: Vec::new() });
        table
    }

    /// Makes `node` if it is new, and gives the number of the next new one.
    fn reach(&mut self, node: u32) -> u32 {
        if node as usize == self.nodes.len() {
            self.nodes.push(Node::default());
        }
        self.nodes.len() as u32
    }

    /// Visits each table whose constants `item` has.
    pub(super) fn for_each_table(&self, item: &[Word], mut visit: impl FnMut(u32)) {
        let Some(&Some(root)) = self.roots.get(item.len()) else { return };
        let mut forks: SmallVec<[(u32, u32); 8]> = SmallVec::new();
        let mut next = Some((root, 0));
        while let Some((at, depth)) = next {
            let node = &self.nodes[at as usize];
            let word = item.get(depth as usize).filter(|_| node.has_edges);
            let exact = word.and_then(|word| self.edges.get(&(at, *word))).map(|child| (*child, depth + 1));
            let any = node.any.map(|child| (child, depth + 1));
            if let (Some(_), Some(fork)) = (exact, any) {
                forks.push(fork);
            }
            node.tables.iter().for_each(|table| visit(*table));
            next = exact.or(any).or_else(|| forks.pop());
        }
    }
}

fn variables(pattern: &[Term]) -> impl Iterator<Item = u32> {
    pattern.iter().filter_map(|term| if let Term::Variable(slot) = term { Some(*slot) } else { None })
}

/// A negation's own variable that occurs once stands for anything.
fn without_lone_variables(mut patterns: Vec<Vec<Term>>, bound: usize) -> Vec<Vec<Term>> {
    let mut uses: Map<u32, u32> = Map::default();
    patterns.iter().flat_map(|pattern| variables(pattern)).for_each(|slot| *uses.entry(slot).or_default() += 1);
    for term in patterns.iter_mut().flatten() {
        if matches!(term, Term::Variable(slot) if *slot as usize >= bound && uses[&*slot] == 1) {
            *term = Term::Any;
        }
    }
    patterns
}
