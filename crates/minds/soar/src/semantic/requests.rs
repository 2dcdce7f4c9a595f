//! Reads the commands on the states' `^smem` links, and answers them.

use super::search::{Bound, Cue};
use super::store::{ConceptId, Fact, Feature, Term};
use crate::agent::Agent;
use crate::memory::{Level, Memory, TOP, WmeId};
use crate::recall::Answer;
use crate::trace::Topic;
use crate::value::{Id, Val, word};
use mindwright_core::{Map, Set};
use smallvec::SmallVec;
use std::cmp::Ordering;

/// All that one state asks.
#[derive(Default)]
struct Request {
    retrieve: Option<Id>,
    query: Option<Id>,
    neg_query: Option<Id>,
    math_query: Option<Id>,
    prohibit: SmallVec<[Id; 4]>,
    store: SmallVec<[Id; 4]>,
    store_new: SmallVec<[Id; 4]>,
    /// `^link-to-new-ltm yes`.
    relinks: bool,
    /// `^link-to-ltm no`.
    unlinks: bool,
    depth: i64,
}

/// The elements of an identifier, but for acceptable preferences.
fn contents(memory: &Memory, id: Id) -> impl Iterator<Item = WmeId> {
    memory.elements(id).filter(|wme| !memory.wmes[*wme].acceptable)
}

/// The elements whose coming and going makes a new command: the stores or the others, with what is stored or sought.
fn watched(memory: &Memory, command: Id, stores: bool) -> impl Iterator<Item = WmeId> {
    let commands = memory.elements(command).filter(move |wme| (memory.wmes[*wme].attribute == word::STORE) == stores);
    commands.flat_map(|wme| {
        let element = &memory.wmes[wme];
        let subject = element.value.id().filter(|_| matches!(element.attribute, word::STORE | word::QUERY));
        subject.into_iter().flat_map(|id| contents(memory, id)).chain([wme])
    })
}

impl Agent {
    /// Answers the states' commands, and leaves memory settled. After a wave only stores are served.
    pub fn serve_semantic(&mut self, only_stores: bool) {
        for level in (TOP..=self.depth()).rev() {
            let (memory, state) = (&self.memory, &mut self.states[usize::from(level - TOP)]);
            let seen = if only_stores { &mut state.semantic.stores } else { &mut state.semantic.others };
            if seen.update(memory, watched(memory, state.smem.command, only_stores)) {
                self.serve_state(level, only_stores);
            }
        }
        self.settle();
    }

    fn serve_state(&mut self, level: Level, only_stores: bool) {
        let (port, old) = (self.state(level).smem, std::mem::take(&mut self.state_mut(level).semantic.status));
        self.take_back(old);
        if watched(&self.memory, port.command, only_stores).next().is_none() {
            return;
        }
        let mut answer = Answer { cue: self.memory.elements(port.command).collect(), ..Answer::default() };
        match self.read_request(&answer.cue) {
            Some(request) => self.carry_out(&request, port.result, &mut answer),
            None => answer.status.push((port.result, word::BAD_CMD, port.command.into())),
        }
        self.state_mut(level).semantic.status = self.answer(level, port, &answer);
    }

    /// Nothing if it is malformed, or asks for more or less than one kind of thing.
    fn read_request(&self, elements: &[WmeId]) -> Option<Request> {
        let mut request = Request::default();
        for element in elements.iter().map(|wme| &self.memory.wmes[*wme]) {
            let (value, id) = (element.value, element.value.id());
            let once = |place: &mut Option<Id>| place.replace(id?).is_none().then_some(());
            let flag = matches!(value, word::YES | word::NO).then_some(value == word::YES);
            match element.attribute {
                word::RETRIEVE => once(&mut request.retrieve)?,
                word::QUERY => once(&mut request.query)?,
                word::NEG_QUERY => once(&mut request.neg_query)?,
                word::MATH_QUERY => once(&mut request.math_query)?,
                word::PROHIBIT => request.prohibit.push(id.filter(|id| self.memory.objects[*id].memory != 0)?),
                word::STORE => request.store.push(id?),
                word::STORE_NEW => request.store_new.push(id?),
                word::LINK_TO_NEW_LTM => request.relinks = flag?,
                word::LINK_TO_LTM => request.unlinks = !flag?,
                word::DEPTH => request.depth = self.symbols.as_int(value)?,
                _ => return None,
            }
        }
        let searches = request.query.is_some() || !request.prohibit.is_empty();
        let kinds = [request.retrieve.is_some(), searches, !request.store.is_empty(), !request.store_new.is_empty()];
        let lacks_query = request.query.is_none() && request.neg_query.or(request.math_query).is_some();
        (kinds.into_iter().filter(|asked| *asked).count() == 1 && !lacks_query).then_some(request)
    }

    fn carry_out(&mut self, request: &Request, result: Id, answer: &mut Answer) {
        let outcome = |found: bool| if found { word::SUCCESS } else { word::FAILURE };
        let prohibited: Set<ConceptId> = request.prohibit.iter().filter_map(|id| self.concept_of(*id)).collect();
        prohibited.iter().for_each(|concept| self.semantic.prohibit(*concept));
        if let Some(id) = request.retrieve {
            let number = self.memory.objects[id].memory;
            answer.status.push((result, outcome(number != 0), id.into()));
            if number != 0 {
                self.semantic.counts.retrieves += 1;
                self.semantic.access(self.concept_of(id));
                self.instantiate(number, request, result, answer);
            }
        } else if let Some(query) = request.query {
            self.semantic.counts.queries += 1;
            let cue = self.read_cue(request, query, prohibited);
            let found = cue.and_then(|cue| self.search(&cue, 1).first().copied());
            for id in Set::from_iter([query].into_iter().chain(request.neg_query)) {
                answer.cue.extend(contents(&self.memory, id));
                answer.status.push((result, outcome(found.is_some()), id.into()));
            }
            if let Some(concept) = found {
                if self.semantic.settings.activates_on_query {
                    self.semantic.access(found);
                }
                self.instantiate(self.semantic.store[concept].number, request, result, answer);
            }
        }
        // As in the reference, `^store-new` with `^link-to-new-ltm yes` does just what `^store` does.
        let mut copies = (!request.store_new.is_empty() && !request.relinks).then(Map::default);
        for &id in request.store.iter().chain(&request.store_new) {
            self.store_object(id, &mut copies);
            answer.status.push((result, word::SUCCESS, id.into()));
        }
    }

    fn concept_of(&self, id: Id) -> Option<ConceptId> {
        self.semantic.store.find(self.memory.objects[id].memory)
    }

    /// Nothing if no concept can fit it.
    fn read_cue(&self, request: &Request, query: Id, prohibited: Set<ConceptId>) -> Option<Cue> {
        let features = |id| contents(&self.memory, id).map(|wme| self.feature_of(wme));
        let mut cue = Cue { wanted: features(query).collect::<Option<_>>()?, prohibited, ..Cue::default() };
        cue.unwanted = request.neg_query.into_iter().flat_map(features).flatten().collect();
        if cue.wanted.is_empty() {
            return None;
        }
        let mut extremes = SmallVec::<[Val; 2]>::new();
        for subject in request.math_query.into_iter().flat_map(|id| contents(&self.memory, id)) {
            let (attribute, tests) = (self.memory.wmes[subject].attribute, self.memory.wmes[subject].value.id()?);
            contents(&self.memory, tests).next()?;
            // As in the reference, an attribute that was never stored is not tested.
            let is_known = self.semantic.store.frequency((attribute, None)).is_some();
            for test in contents(&self.memory, tests).map(|wme| &self.memory.wmes[wme]) {
                let side = match test.attribute {
                    word::LESS | word::LESS_OR_EQUAL | word::MIN => Ordering::Less,
                    word::GREATER | word::GREATER_OR_EQUAL | word::MAX => Ordering::Greater,
                    _ => continue,
                };
                if matches!(test.attribute, word::MIN | word::MAX) {
                    extremes.push(Some(test.attribute).filter(|it| !extremes.contains(it))?);
                    cue.extremes.extend(is_known.then_some((attribute, side)));
                } else {
                    let or_equal = matches!(test.attribute, word::LESS_OR_EQUAL | word::GREATER_OR_EQUAL);
                    let limit = Some(test.value).filter(|limit| limit.is_number())?;
                    cue.bounds.extend(is_known.then_some(Bound { attribute, side, or_equal, limit }));
                }
                cue.wanted.extend(is_known.then_some((attribute, None)));
            }
        }
        Some(cue)
    }

    /// An identifier that is linked to no concept stands for any value. Nothing if its concept has been forgotten.
    fn feature_of(&self, wme: WmeId) -> Option<Feature> {
        let element = &self.memory.wmes[wme];
        let value = match element.value.id() {
            None => Some(Term::Constant(element.value)),
            Some(id) if self.memory.objects[id].memory == 0 => None,
            Some(id) => Some(Term::Link(self.concept_of(id)?)),
        };
        Some((element.attribute, value))
    }

    /// Adds to an answer a new instance of `@number`, and of what it leads to, breadth first down to the depth asked for.
    fn instantiate(&mut self, number: u64, request: &Request, result: Id, answer: &mut Answer) {
        let (memory, store) = (&mut self.memory, &self.semantic.store);
        let level = memory.objects[result].level;
        let mut make = |number: u64| {
            let id = memory.new_id(b'L', level);
            memory.objects[id].memory = number;
            id
        };
        let root = make(number);
        answer.status.push((result, word::RETRIEVED, root.into()));
        let mut instances: Map<ConceptId, (Id, i64)> =
            store.find(number).map(|it| (it, (root, 1))).into_iter().collect();
        let mut next = 0;
        while let Some((&concept, &(id, depth))) = instances.get_index(next) {
            if depth > request.depth.max(1) {
                break;
            }
            answer.status.extend((id != root).then_some((result, word::DEPTH_RETRIEVED, id.into())));
            for fact in &store[concept].facts {
                let value = match fact.value {
                    Term::Constant(value) => value,
                    Term::Link(to) => {
                        instances.entry(to).or_insert_with(|| (make(store[to].number), depth + 1)).0.into()
                    }
                };
                answer.content.push((id, fact.attribute, value));
            }
            next += 1;
        }
        if request.unlinks && !answer.content.is_empty() {
            instances.values().for_each(|(id, _)| memory.objects[*id].memory = 0);
        }
    }

    /// Stores the elements of one identifier. With `copies`, it and its children all become new concepts.
    fn store_object(&mut self, id: Id, copies: &mut Option<Map<Id, ConceptId>>) {
        let concept = self.concept_for(id, copies);
        let mut facts = Vec::new();
        for wme in contents(&self.memory, id).collect::<SmallVec<[WmeId; 16]>>() {
            let [_, attribute, value] = self.memory.wmes[wme].triple();
            let value = value.id().map_or(Term::Constant(value), |child| Term::Link(self.concept_for(child, copies)));
            facts.extend(attribute.id().is_none().then(|| Fact::new(attribute, value)));
        }
        self.semantic.store.replace(concept, facts);
        self.semantic.activate_stored(concept);
        self.semantic.counts.stores += 1;
        if self.trace.shows(Topic::Semantic) {
            self.trace_store(concept);
        }
    }

    /// The concept that an identifier is stored as. It is linked to that unless it has a link already.
    fn concept_for(&mut self, id: Id, copies: &mut Option<Map<Id, ConceptId>>) -> ConceptId {
        let (store, link) = (&mut self.semantic.store, &mut self.memory.objects[id].memory);
        let concept = match copies {
            Some(copies) => *copies.entry(id).or_insert_with(|| store.create()),
            None if *link == 0 => store.create(),
            None => store.numbered(*link),
        };
        if *link == 0 {
            *link = store[concept].number;
        }
        concept
    }
}
