//! Puts a rule's conditions in the order of matching, and turns its variables into places in a match.
//!
//! Tests that narrow come first, and conditions that may multiply the matches last. Ties are broken by what a
//! condition tests and not by where it was written, so rules that are alike share their first steps.

use super::steps::{Address, Depth, Operand, Place, Step, Test};
use crate::fingerprint::Fingerprint;
use crate::production::{Check, Condition, Pattern, Relation, Term, Variable};
use crate::value::{Id, Val, word};
use mindwright_core::{Map, Set};

/// Matching recurses once for each step.
const DEEPEST: Depth = 2000;
/// How many steps the planner looks ahead for one that narrows.
const HORIZON: u8 = 3;

/// Why a rule cannot be matched or fired.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Flaw {
    /// No chain of conditions leads from a state to these variables, which have attributes tested.
    Unconnected(Vec<Variable>),
    /// A test compares with this variable, which no condition binds.
    Unbound(Variable),
    /// Actions give attributes to these variables, which are neither matched nor linked to what is.
    Floating(Vec<Variable>),
    NoState,
    TooLong,
}

pub(crate) struct Plan {
    pub steps: Vec<Step>,
    /// Where each variable is bound, if a condition that is not negated binds it.
    pub places: Vec<Option<Place>>,
    /// The depth of each condition that is not negated, in the written order.
    pub depths: Vec<Depth>,
}

impl Plan {
    /// Equal for conditions that differ only in names and in order.
    pub fn fingerprint(&self) -> u64 {
        Fingerprint::of(&self.steps)
    }
}

/// `many` holds the attributes that are declared to have many values.
pub(crate) fn plan(conditions: &[Condition], variables: usize, many: &Map<Val, u32>) -> Result<Plan, Flaw> {
    let mut planner = Planner { places: vec![None; variables], depth: 0, many };
    let (steps, depths) = planner.group(conditions)?;
    Ok(Plan { steps, places: planner.places, depths })
}

#[derive(Clone)]
struct Planner<'a> {
    places: Vec<Option<Place>>,
    depth: Depth,

    many: &'a Map<Val, u32>,
}

/// The conditions of a rule or of one negation.
struct Group<'a> {
    patterns: Vec<&'a Pattern>,
    /// The depth of each pattern, or 0 until it has one.
    depths: Vec<Depth>,
    /// For each pattern, whether another wants a different value of the same attribute.
    is_repeated: Vec<bool>,
    /// For each variable, how many steps from it come before one that narrows, up to [`HORIZON`].
    distances: Vec<u8>,
    /// The patterns that test each identifier.
    by_id: Map<Term, Vec<usize>>,
    /// Each negation that has no step yet, and the variables that it must wait for.
    negations: Vec<(&'a Condition, Vec<Variable>)>,
    /// Checks that wait for the variable that they compare with.
    checks: Vec<(Operand, &'a Check)>,
    /// The variables that are known to be states.
    states: Set<Term>,
}

/// How much a step may multiply the matches.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Spread {
    Narrows,
    Checks,
    One,
    Several,
    AnyAttribute,
}

fn variable(term: Term) -> Option<Variable> {
    if let Term::Variable(variable) = term { Some(variable) } else { None }
}

fn constant(term: Term) -> Option<Val> {
    if let Term::Constant(value) = term { Some(value) } else { None }
}

fn referent(check: &Check) -> Option<Term> {
    if let Check::Compare(_, term) = check { Some(*term) } else { None }
}

impl<'a> Group<'a> {
    fn new(conditions: &'a [Condition], variables: usize) -> Group<'a> {
        let patterns: Vec<&Pattern> = conditions.iter().filter_map(Condition::positive).collect();
        let mut by_id = Map::<Term, Vec<usize>>::default();
        patterns.iter().enumerate().for_each(|(index, it)| by_id.entry(it.fields[0].term).or_default().push(index));
        let mut negations: Vec<_> =
            conditions.iter().filter(|it| it.positive().is_none()).map(|it| (it, vec![])).collect();
        if !negations.is_empty() {
            let bound: Set<Term> = patterns.iter().flat_map(|it| &it.fields).map(|field| field.term).collect();
            for (condition, needs) in &mut negations {
                condition.each_pattern(&mut |pattern| {
                    let terms =
                        pattern.fields.iter().flat_map(|it| it.checks.iter().filter_map(referent).chain([it.term]));
                    needs.extend(terms.filter(|term| bound.contains(term)).filter_map(variable));
                });
            }
        }
        let mut is_repeated = vec![false; patterns.len()];
        for siblings in by_id.values() {
            let slot = |index: usize| (patterns[index].fields[1].term, patterns[index].acceptable);
            let value = |index: usize| patterns[index].fields[2].term;
            for &index in siblings {
                is_repeated[index] = siblings.iter().any(|it| slot(*it) == slot(index) && value(*it) != value(index));
            }
        }
        let (depths, distances) = (vec![0; patterns.len()], vec![HORIZON; variables]);
        Group { patterns, depths, is_repeated, distances, by_id, negations, checks: Vec::new(), states: Set::default() }
    }

    fn waiting(&self) -> impl Iterator<Item = (usize, &'a Pattern)> {
        self.patterns.iter().copied().enumerate().filter(|(index, _)| self.depths[*index] == 0)
    }

    fn waiting_on(&self, id: Term) -> impl Iterator<Item = &'a Pattern> {
        let indexes = self.by_id.get(&id).into_iter().flatten();
        indexes.filter(|index| self.depths[**index] == 0).map(|index| self.patterns[*index])
    }
}

impl Planner<'_> {
    fn operand(&self, term: Term) -> Option<Operand> {
        match term {
            Term::Constant(value) => Some(Operand::Constant(value)),
            Term::Variable(variable) => self.places[variable as usize].map(Operand::Bound),
        }
    }

    fn is_known(&self, term: Term) -> bool {
        self.operand(term).is_some()
    }

    fn deepen(&mut self) -> Result<(), Flaw> {
        self.depth += 1;
        if self.depth > DEEPEST { Err(Flaw::TooLong) } else { Ok(()) }
    }

    fn group(&mut self, conditions: &[Condition]) -> Result<(Vec<Step>, Vec<Depth>), Flaw> {
        if conditions.len() > DEEPEST.into() {
            return Err(Flaw::TooLong);
        }
        let (mut group, mut steps) = (Group::new(conditions, self.places.len()), Vec::new());
        loop {
            self.measure(&mut group);
            let ready = group.waiting().filter(|(_, pattern)| self.is_known(pattern.fields[0].term));
            let best = ready.map(|(index, _)| (self.rank(&group, index), index)).min();
            // A rule's negations wait for its first state, so that they have a level.
            let may_negate = !steps.is_empty() || self.depth > 0 || group.patterns.is_empty();
            if may_negate && best.is_none_or(|((spread, ..), _)| spread > Spread::Narrows) {
                self.negate(&mut group, &mut steps)?;
            }
            match best {
                Some((_, index)) => steps.push(self.join(&mut group, index)?),
                None if group.waiting().next().is_none() => break,
                None => steps.push(self.start(&mut group)?),
            }
        }
        match group.checks.iter().find_map(|(_, check)| variable(referent(check)?)) {
            Some(unbound) => Err(Flaw::Unbound(unbound)),
            None => Ok((steps, group.depths)),
        }
    }

    fn spread(&self, group: &Group, index: usize) -> Spread {
        let Pattern { fields: [_, attribute, value], acceptable, .. } = group.patterns[index];
        let is_declared = matches!(attribute.term, Term::Constant(name) if self.many.contains_key(&name));
        match (self.is_known(attribute.term), self.is_known(value.term)) {
            (true, true) => Spread::Narrows,
            (false, true) => Spread::Several,
            (false, false) => Spread::AnyAttribute,
            _ if *acceptable || is_declared || group.is_repeated[index] => Spread::Several,
            _ if value.checks.iter().any(|check| referent(check).is_none_or(|term| self.is_known(term))) => {
                Spread::Checks
            }
            _ => Spread::One,
        }
    }

    /// How many more steps after `pattern` lead to one that narrows.
    fn distance(&self, distances: &[u8], pattern: &Pattern) -> u8 {
        let unbound = variable(pattern.fields[2].term).filter(|value| self.places[*value as usize].is_none());
        unbound.map_or(0, |value| 1 + distances[value as usize])
    }

    /// Works out the group's distances from the patterns that wait.
    fn measure(&self, Group { patterns, depths, distances, .. }: &mut Group) {
        distances.fill(HORIZON);
        for _ in 0..HORIZON {
            let mut has_changed = false;
            for (pattern, _) in patterns.iter().zip(&*depths).rev().filter(|(_, depth)| **depth == 0) {
                let distance = self.distance(distances, pattern);
                if let Some(id) = variable(pattern.fields[0].term).filter(|id| distance < distances[*id as usize]) {
                    (distances[id as usize], has_changed) = (distance, true);
                }
            }
            if !has_changed {
                return;
            }
        }
    }

    /// The least comes first.
    fn rank(&self, group: &Group, index: usize) -> (Spread, u8, Depth, [Option<Val>; 2], bool) {
        let pattern = group.patterns[index];
        let age = match self.operand(pattern.fields[0].term) {
            Some(Operand::Bound(place)) => self.depth - place.depth(),
            _ => 0,
        };
        let (spread, distance) = (self.spread(group, index), self.distance(&group.distances, pattern));
        (spread, distance, age, [1, 2].map(|field| constant(pattern.fields[field].term)), pattern.acceptable)
    }

    /// Binds the state that the remaining patterns hang from. Once a rule has one state, that may be any identifier.
    fn start(&mut self, group: &mut Group) -> Result<Step, Flaw> {
        let reached: Set<Term> = group.waiting().flat_map(|(_, it)| [it.fields[1].term, it.fields[2].term]).collect();
        let states = group.waiting().filter(|(_, it)| it.is_state).map(|(_, it)| it.fields[0].term);
        let (root, listing) = match states.min_by_key(|state| reached.contains(state)) {
            Some(state) => (group.states.insert(state), (state, Val::STATES)).1,
            None => {
                let ids: Set<Term> = group.waiting().map(|(_, pattern)| pattern.fields[0].term).collect();
                let roots: Vec<Term> = ids.iter().copied().filter(|id| !reached.contains(id)).collect();
                let loose = if roots.is_empty() { ids.into_iter().take(1).collect() } else { roots };
                if self.depth == 0 {
                    return Err(Flaw::Unconnected(loose.into_iter().filter_map(variable).collect()));
                }
                let named =
                    group.waiting_on(loose[0]).filter(|it| !it.acceptable).find_map(|it| constant(it.fields[1].term));
                (loose[0], named.unwrap_or(Val::OWNERS))
            }
        };
        self.deepen()?;
        self.bind(root, Place::value(self.depth));
        let address =
            Address { id: Operand::Constant(Id::NONE.into()), attribute: Operand::Constant(listing), value: None };
        let guards = if listing == Val::STATES { Vec::new() } else { self.guards(group, root) };
        Ok(Step::Join { address, constant: None, tests: [self.ripe_checks(group), guards].concat() })
    }

    /// A guard for each pattern of `id` that compares with what is already bound.
    fn guards(&self, group: &Group, id: Term) -> Vec<Test> {
        let guard = |pattern: &Pattern| {
            let [_, attribute, value] = &pattern.fields;
            let comparisons = value.checks.iter().filter_map(|check| match *check {
                Check::Compare(relation, term) => Some((relation, term)),
                _ => None,
            });
            let known = |(relation, term)| Some((relation, self.operand(term)?));
            let relations: Vec<_> =
                [(Relation::Equal, value.term)].into_iter().chain(comparisons).filter_map(known).collect();
            let attribute = self.operand(attribute.term).filter(|_| !pattern.acceptable)?;
            let mut operands = relations.iter().map(|(_, operand)| *operand).chain([attribute]);
            operands.any(|operand| matches!(operand, Operand::Bound(_))).then_some((attribute, relations))
        };
        let mut guards: Vec<_> = group.waiting_on(id).filter_map(guard).collect();
        // Equality is likeliest to fail, and inequality least.
        let order = |relation: &Relation| if *relation == Relation::NotEqual { u8::MAX } else { *relation as u8 };
        guards.sort_by_key(|(attribute, relations)| (relations.iter().map(|it| order(&it.0)).min(), *attribute));
        guards.into_iter().take(4).map(|(attribute, relations)| Test::Guard(attribute, relations)).collect()
    }

    fn join(&mut self, group: &mut Group, index: usize) -> Result<Step, Flaw> {
        self.deepen()?;
        group.depths[index] = self.depth;
        let Pattern { fields: [id, attribute, value], is_state, acceptable } = group.patterns[index];
        let owner = self.operand(id.term).ok_or(Flaw::NoState)?;
        let (held, found) = (Place::attribute(self.depth), Place::value(self.depth));
        let (mut tests, is_many) = (Vec::new(), self.spread(group, index) >= Spread::Several);
        let key = match self.bind(attribute.term, held) {
            known if *acceptable => {
                let other = known.filter(|known| *known != Operand::Constant(word::OPERATOR));
                tests.extend(other.map(|other| Test::Compare(Operand::Bound(held), Relation::Equal, other)));
                Operand::Constant(Val::PROPOSALS)
            }
            known => known.unwrap_or(Operand::Constant(Val::ANY)),
        };
        let (known, mut bound) = (self.bind(value.term, found), None);
        match known {
            Some(Operand::Bound(place)) if place == held => {
                tests.push(Test::Compare(Operand::Bound(found), Relation::Equal, Operand::Bound(held)))
            }
            Some(Operand::Bound(place)) => bound = Some(place),
            _ => {}
        }
        if *is_state && group.states.insert(id.term) {
            tests.push(Test::IsState(owner));
        }
        for (field, subject) in [(id, owner), (attribute, Operand::Bound(held)), (value, Operand::Bound(found))] {
            group.checks.extend(field.checks.iter().map(|check| (subject, check)));
        }
        tests.extend(self.ripe_checks(group));
        // Rules that go on to test a constant there gain more by sharing this step.
        if known.is_none() && (is_many || group.waiting_on(value.term).all(|it| constant(it.fields[2].term).is_none()))
        {
            tests.extend(self.guards(group, value.term));
        }
        Ok(Step::Join {
            address: Address { id: owner, attribute: key, value: bound },
            constant: constant(value.term),
            tests,
        })
    }

    /// What `term` is known to be; or nothing, once it is bound to `place`.
    fn bind(&mut self, term: Term, place: Place) -> Option<Operand> {
        let known = self.operand(term);
        if let (None, Term::Variable(variable)) = (known, term) {
            self.places[variable as usize] = Some(place);
        }
        known
    }

    fn ripe_checks(&self, group: &mut Group) -> Vec<Test> {
        let mut tests = Vec::new();
        group.checks.retain(|&(subject, check)| {
            let test = match check {
                Check::Compare(relation, term) => self.operand(*term).map(|it| Test::Compare(subject, *relation, it)),
                Check::OneOf(values) => Some(Test::OneOf(subject, values.clone())),
                Check::IsMemory(wanted) => Some(Test::IsMemory(subject, *wanted)),
            };
            test.map(|test| tests.extend((!tests.contains(&test)).then_some(test))).is_none()
        });
        tests
    }

    /// Adds a step for each negation whose variables are bound.
    fn negate(&mut self, group: &mut Group, steps: &mut Vec<Step>) -> Result<(), Flaw> {
        let is_ready = |needs: &[Variable]| needs.iter().all(|need| self.places[*need as usize].is_some());
        let mut ready: Vec<_> = group.negations.extract_if(.., |(_, needs)| is_ready(needs)).collect();
        ready.sort_by_key(|(condition, _)| match condition {
            Condition::Lacks(pattern) => Some(self.rank_negation(pattern)),
            _ => None,
        });
        for (condition, _) in ready.into_iter().rev() {
            self.deepen()?;
            let mut within = self.clone();
            let (inner, _) = match condition {
                Condition::LacksAll(inner) => within.group(inner)?,
                Condition::Has(pattern) | Condition::Lacks(pattern) => {
                    within.group(&[Condition::Has(pattern.clone())])?
                }
            };
            steps.push(Step::Absent(inner));
            self.deepen()?;
        }
        Ok(())
    }

    fn rank_negation(&self, pattern: &Pattern) -> [Option<u64>; 3] {
        pattern.fields.each_ref().map(|field| match self.operand(field.term)? {
            Operand::Constant(value) => Some(value.bits()),
            Operand::Bound(place) => Some(place.index() as u64),
        })
    }
}
