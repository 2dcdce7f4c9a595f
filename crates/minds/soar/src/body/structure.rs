//! What of an agent's working memory outlasts a patch: the top state's o-supported structure, and its commands.
//!
//! In a [`Structure`], an identifier stands for one of its nodes. Those that rules derive are not kept, but described,
//! so that what hung from them can be put back once the new rules have derived them again.

use crate::agent::Agent;
use crate::arena::Handle;
use crate::fingerprint::Fingerprint;
use crate::matcher::{InstanceId, Stage};
use crate::memory::{PreferenceId, Role, Source, TOP, WmeId};
use crate::rules::{self, Act};
use crate::value::{Atom, Id, Val, word};
use mindwright_core::{ActionId, ObjectId, Set};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Structure {
    /// The first stands for no identifier.
    pub nodes: Vec<Node>,
    /// One that leads to a node mostly comes before that node's own.
    pub elements: Vec<([Val; 3], Tenure)>,
    pub operator: Option<Val>,
    /// Each running action, with the attribute and value of its command.
    pub running: Vec<(ActionId, [Val; 2])>,
    /// The signatures of the o-supported matches that have fired and still hold.
    pub fired: Vec<u64>,
    /// Whether it has acted in a world that waits for everyone.
    pub has_acted: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Node {
    pub letter: u8,
    /// The long-term memory that it is an instance of, or 0.
    pub memory: u64,
    pub origin: Origin,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) enum Origin {
    #[default]
    Made,
    /// Its place among [`Agent::fixtures`].
    Fixture(u8),
    Object(ObjectId),
    Derived(Derivation),
}

/// The i-supported element that made an identifier.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Derivation {
    pub parent: Id,
    pub attribute: Val,
    pub is_proposal: bool,
    /// What the same firing gave it, which tells it from its siblings: each a path of attributes, and then a value.
    pub marks: Vec<Vec<Val>>,
}

/// What keeps an element in memory.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Tenure {
    Support,
    /// The world gave it, and will not tell of it again: a status, or part of a remembered event.
    Given,
    /// It is an event or a reward that no decision has seen yet.
    Passing,
}

/// The place of the output link among the fixtures. Those from `ANSWERS` on hold answers, which are given again.
const OUTPUT: usize = 0;
const ANSWERS: usize = 10;

impl Structure {
    pub fn map_values(&mut self, map: &mut impl FnMut(Val) -> Val) {
        let derivations = self.nodes.iter_mut().filter_map(|node| match &mut node.origin {
            Origin::Derived(it) => Some(it.marks.iter_mut().flatten().chain([&mut it.attribute])),
            _ => None,
        });
        let elements = self.elements.iter_mut().flat_map(|(triple, _)| triple);
        let commands = self.running.iter_mut().flat_map(|(_, command)| command);
        derivations.flatten().chain(elements).chain(commands).for_each(|value| *value = map(*value));
    }

    /// Forgets what it was doing.
    pub fn interrupt(&mut self) {
        let is_output = |node: &Node| matches!(node.origin, Origin::Fixture(place) if usize::from(place) == OUTPUT);
        let output = self.nodes.iter().position(is_output).map(|index| Val::from(Id::at(index)));
        self.elements.retain(|([id, ..], _)| Some(*id) != output);
        (self.operator, self.running, self.has_acted) = (None, Vec::new(), false);
    }

    /// Stops describing the operators but the selected one, and their parts. Like ones that are proposed again are new.
    pub fn forget_proposals(&mut self) {
        let mut is_forgotten = vec![false; self.nodes.len()];
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for (index, node) in self.nodes.iter_mut().enumerate() {
                let Origin::Derived(it) = &node.origin else { continue };
                if it.is_proposal && self.operator != Some(Id::at(index).into()) || is_forgotten[it.parent.index()] {
                    (node.origin, is_forgotten[index], has_changed) = (Origin::Made, true, true);
                }
            }
        }
    }

    /// Stops describing the derived identifiers that nothing is put back on or linked to.
    fn prune(&mut self) {
        let elements = self.elements.iter().flat_map(|(triple, _)| triple);
        let used = elements.chain(&self.operator).chain(self.running.iter().flat_map(|(_, command)| command));
        let (mut left, mut is_needed) = (Vec::from_iter(used.filter_map(|it| it.id())), vec![false; self.nodes.len()]);
        while let Some(id) = left.pop() {
            if let (false, Origin::Derived(it)) = (is_needed[id.index()], &self.nodes[id.index()].origin) {
                left.push(it.parent);
            }
            is_needed[id.index()] = true;
        }
        for (node, _) in self.nodes.iter_mut().zip(is_needed).filter(|(_, is_needed)| !is_needed) {
            if let Origin::Derived(_) = node.origin {
                *node = Node::default();
            }
        }
    }
}

impl Agent {
    /// The identifiers that the architecture gives the top state. [`Id::NONE`] stands for one that it lacks.
    pub(super) fn fixtures(&self) -> [Id; 12] {
        let child = |id, attribute| {
            let mut all = self.memory.elements_under(id, attribute).map(|wme| &self.memory.wmes[wme]);
            all.find(|wme| wme.source == Source::Input).and_then(|wme| wme.value.id()).unwrap_or_default()
        };
        let top = self.state(TOP);
        let (io, smem, epmem) = (child(top.id, word::IO), top.smem, top.epmem);
        [
            self.io.output,
            top.id,
            io,
            self.io.input,
            child(io, word::PARAMETERS),
            top.reward_link,
            smem.link,
            smem.command,
            epmem.link,
            epmem.command,
            smem.result,
            epmem.result,
        ]
    }

    pub(super) fn structure(&self) -> Structure {
        let (memory, fixtures) = (&self.memory, self.fixtures());
        let passing = Set::from_iter(self.body.passing.iter().copied());
        let mut ids = Set::from_iter([Id::NONE].into_iter().chain(fixtures).chain(self.body.objects.keys().copied()));
        let mut it = Structure { nodes: vec![Node::default()], ..Structure::default() };
        let node = |ids: &mut Set<Id>, value: Val| match value.id() {
            Some(id) if memory.objects[id].role != Role::Plain && !ids.contains(&id) => None,
            Some(id) => Some(Val::from(Id::at(ids.insert_full(id).0))),
            None => Some(value),
        };
        while let Some(&id) = ids.get_index(it.nodes.len()) {
            let fixture = fixtures.iter().position(|fixture| *fixture == id);
            let origin = match (fixture, self.body.objects.get(&id), self.creation(id)) {
                (Some(place), ..) => Origin::Fixture(place as u8),
                (_, Some(object), _) => Origin::Object(*object),
                (.., Some(link)) => {
                    let link = &memory.wmes[link];
                    let (parent, attribute) = (Id::at(ids.insert_full(link.id).0), link.attribute);
                    Origin::Derived(Derivation { parent, attribute, is_proposal: link.acceptable, marks: Vec::new() })
                }
                _ => Origin::Made,
            };
            let is_retold = matches!(origin, Origin::Fixture(_) | Origin::Object(_));
            let own = memory.elements(id).filter(|_| fixture.is_none_or(|place| place < ANSWERS));
            for wme in own.collect::<Vec<_>>().into_iter().rev() {
                let element = &memory.wmes[wme];
                let tenure = match element.source {
                    Source::Input if passing.contains(&wme) => Tenure::Passing,
                    Source::Input if !is_retold => Tenure::Given,
                    Source::Preferences if self.is_lasting(wme) => Tenure::Support,
                    _ => {
                        ids.extend(element.value.id().filter(|child| self.creation(*child) == Some(wme)));
                        continue;
                    }
                };
                if let [Some(id), Some(attribute), Some(value)] = element.triple().map(|part| node(&mut ids, part)) {
                    it.elements.push(([id, attribute, value], tenure));
                }
            }
            it.nodes.push(Node { letter: memory.objects[id].letter, memory: memory.objects[id].memory, origin });
        }
        let known = |value: Val| value.id().map_or(Some(value), |id| Some(Id::at(ids.get_index_of(&id)?).into()));
        let pair = |attribute, value| Some([known(attribute)?, known(value)?]);
        for (node, &id) in it.nodes.iter_mut().zip(&ids) {
            if let (Origin::Derived(derivation), Some(link)) = (&mut node.origin, self.creation(id)) {
                let marks = self.marks(id, memory.preferences[memory.wmes[link].support].instance);
                derivation.marks = marks.into_iter().filter_map(|path| path.into_iter().map(known).collect()).collect();
            }
        }
        let commands = self.body.running.iter().map(|(action, command)| (*action, &memory.wmes[*command]));
        it.running = commands.filter_map(|(action, wme)| Some((action, pair(wme.attribute, wme.value)?))).collect();
        it.operator = self.operator(TOP).and_then(known);
        let instances = self.matcher.agenda.instances.iter();
        let fired = instances.filter(|(_, it)| it.stage == Stage::Fired && it.persists && it.level == TOP);
        it.fired = fired.filter_map(|(instance, _)| self.signature_of(instance)).collect();
        it.has_acted = self.body.pause == Some(super::Pause::Acted);
        it.prune();
        it
    }

    /// Whether an element stays until it is rejected. So does what a long-term memory has recalled.
    fn is_lasting(&self, wme: WmeId) -> bool {
        let lasts = |preference: PreferenceId| {
            let it = &self.memory.preferences[preference];
            let maker = &self.matcher.agenda.instances[it.instance];
            it.level == TOP && (it.persists || maker.rule.is_none() && maker.notes.is_none())
        };
        !self.memory.wmes[wme].acceptable && self.memory.preferences_of(wme).any(lasts)
    }

    /// The i-supported element of the top state's that made `id`, as far as can be told; unless the latest input has
    /// broken the match behind it, so that it is about to go.
    fn creation(&self, id: Id) -> Option<WmeId> {
        let rank = |link: WmeId| {
            let wme = &self.memory.wmes[link];
            let support = &self.memory.preferences[wme.support];
            let is_derived = (wme.is_present() && wme.source == Source::Preferences && wme.attribute.id().is_none())
                && (support.level == TOP && self.memory.objects[wme.id].level == TOP && !self.is_lasting(link));
            let Some(rule) = self.matcher.agenda.instances[support.instance].rule else {
                return is_derived.then_some((u32::MAX, link));
            };
            let act = self.rules[rule].acts.get(support.action as usize);
            let creates = matches!(act, Some(Act::Prefer { fields: [.., rules::Source::New(..)], .. }));
            (is_derived && creates && self.signature_of(support.instance).is_some()).then_some((support.action, link))
        };
        self.memory.links_to(id).filter_map(rank).min().map(|(_, link)| link)
    }

    /// The paths from `id` to each value that `instance` gave it and its parts.
    fn marks(&self, id: Id, instance: InstanceId) -> Vec<Vec<Val>> {
        const DEEPEST: usize = 4;
        let (mut left, mut marks) = (vec![(id, Vec::new())], Vec::new());
        while let Some((id, path)) = left.pop() {
            for (wme, element) in self.memory.elements(id).map(|wme| (wme, &self.memory.wmes[wme])) {
                if self.memory.preferences[element.support].instance == instance {
                    let path = [&path[..], &[element.attribute]].concat();
                    match element.value.id().filter(|part| self.creation(*part) == Some(wme)) {
                        Some(part) => left.extend((path.len() < DEEPEST).then_some((part, path))),
                        None => marks.push([&path[..], &[element.value]].concat()),
                    }
                }
            }
        }
        marks
    }

    /// Tells a match of a rule from the others by the constants and objects in it, in any agent.
    /// There is none for a match that the latest input has broken.
    pub(super) fn signature_of(&self, instance: InstanceId) -> Option<u64> {
        let sign = |value: Val| match self.symbols.atom(value) {
            Atom::Id(id) => Fingerprint::of(self.body.objects.get(&id)),
            _ => self.symbols.signature(value),
        };
        let name = sign(self.rules[self.matcher.agenda.instances[instance].rule?].production.name);
        self.matched_by(instance).iter().map(|wme| &self.memory.wmes[*wme]).try_fold(name, |sum, wme| {
            wme.is_present().then(|| sum.wrapping_add(Fingerprint::of((sign(wme.attribute), sign(wme.value)))))
        })
    }
}
