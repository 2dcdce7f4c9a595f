//! Notes of firings, input, output and memories.
//!
//! A link is an element as it is printed: whatever adds the element makes the link, and whatever tests it uses the link.
//! So a chain runs through a substate's results as it does through any other element.

use crate::agent::Agent;
use crate::matcher::InstanceId;
use crate::memory::{Level, Preference, PreferenceId, Source, TOP, WmeId};
use crate::production::Kind;
use crate::recall::Answer;
use crate::rules::RuleId;
use crate::states::Port;
use crate::value::{Id, Val, word};
use mindwright_core::explain::{Link, Note, Reason};
use mindwright_core::{ActionId, Map, Set};
use std::cmp::Reverse;

impl Agent {
    pub(super) fn state_link(&self, state: Id) -> Link {
        Link::Own(self.memory.name(state))
    }

    fn rule_link(&self, rule: RuleId) -> Link {
        Link::Own(format!("sp {}", self.rule_name(rule)))
    }

    /// All that the architecture gives a state, but for its operator, comes of that state's impasse.
    pub(super) fn element_link(&self, handle: WmeId) -> Link {
        let wme = &self.memory.wmes[handle];
        if wme.source == Source::Architecture && wme.state_level != 0 && wme.operator_level == 0 {
            return self.state_link(wme.id);
        }
        Link::Own(self.element_words(handle))
    }

    pub(super) fn preference_link(&self, handle: PreferenceId) -> Link {
        let Preference { id, attribute, value, kind, referent, .. } = self.memory.preferences[handle];
        let element = self.triple_words([id.into(), attribute, value]);
        Link::Own(match kind {
            Kind::Acceptable if !self.is_operator_slot(id, attribute) => element,
            // A required operator is in working memory as a proposed one.
            Kind::Require => format!("{element} +"),
            Kind::Numeric => format!("{element} = {}", self.maker_name(handle)),
            _ if referent == Val::NONE => format!("{element} {}", kind.sign()),
            _ => format!("{element} {} {}", kind.sign(), self.value_words(referent)),
        })
    }

    /// The operator of the state at `level` comes first, and then the newest element, which completed the match.
    fn links_of(&self, level: Level, elements: impl IntoIterator<Item = WmeId>) -> Vec<Link> {
        let mut elements = Vec::from_iter(elements);
        elements.sort_by_key(|wme| {
            let wme = &self.memory.wmes[*wme];
            Reverse((wme.operator_level >= level, wme.timetag))
        });
        Vec::from_iter(Set::from_iter(elements.into_iter().map(|wme| self.element_link(wme))))
    }

    /// An instance has run its actions.
    #[cold]
    pub fn witness_firing(&mut self, instance: InstanceId, rule: RuleId) {
        self.note_firing_for_inquiry(rule);
        let note = |agent: &Agent| {
            let (name, fired) = (agent.rule_name(rule), &agent.matcher.agenda.instances[instance]);
            let text = match fired.level {
                TOP => format!("fires {name}"),
                _ => format!("fires {name} in {}", agent.memory.name(fired.state)),
            };
            let mut uses = agent.links_of(fired.level, agent.matched_by(instance));
            uses.extend(agent.rules[rule].production.written.is_none().then(|| agent.rule_link(rule)));
            let makes = agent.made_by(instance).map(|made| agent.preference_link(made)).collect();
            Note { makes, uses, ..Note::new("rules", text).of(name) }
        };
        self.tell_why(note, |agent| Some(Reason { conditions: agent.match_told(instance), ..Reason::default() }));
    }

    /// A chunk, or a template's rule, has been made from a firing of `maker`.
    #[cold]
    pub fn witness_learning(&mut self, rule: RuleId, maker: InstanceId) {
        self.tell(|agent| {
            let note = Note::new("learning", format!("learns {}", agent.rule_name(rule))).making(agent.rule_link(rule));
            let made = agent.made_by(maker).next().map(|result| vec![agent.preference_link(result)]);
            Note { uses: made.unwrap_or_else(|| agent.links_of(Level::MAX, agent.matched_by(maker))), ..note }
        });
    }

    /// Notes the elements that each object has gained since the timetag `after`, when these commands were `running`.
    #[cold]
    pub fn witness_input(&mut self, after: u64, running: &[(ActionId, WmeId)]) {
        let mut news = Map::<Id, Vec<WmeId>>::default();
        for &handle in &self.memory.added {
            let wme = &self.memory.wmes[handle];
            if wme.timetag > after && wme.is_present() && wme.source == Source::Input {
                news.entry(wme.id).or_default().push(handle);
            }
        }
        for (id, elements) in news {
            self.tell(|agent| {
                let ended = running.iter().find(|(_, command)| agent.memory.wmes[*command].value == id.into());
                let pairs = agent.pairs_words(elements.iter().map(|wme| agent.memory.wmes[*wme].triple()));
                let subject = match ended {
                    Some((_, command)) => format!("{} ends:", agent.show(agent.memory.wmes[*command].attribute)),
                    None => format!("senses {}", agent.memory.name(id)),
                };
                let makes = elements.iter().map(|wme| agent.element_link(*wme)).collect();
                let uses = Vec::from_iter(ended.map(|(action, _)| Link::Action(*action)));
                Note { makes, uses, ..Note::new("input", format!("{subject} {pairs}")) }
            });
        }
    }

    /// A command has started an action, or has been refused with this message.
    #[cold]
    pub fn witness_command(&mut self, command: WmeId, outcome: Result<ActionId, &str>) {
        self.tell(|agent| {
            let (memory, wme) = (&agent.memory, &agent.memory.wmes[command]);
            let mut arguments = Vec::from_iter(wme.value.id().into_iter().flat_map(|id| memory.elements(id)));
            arguments.reverse();
            let pairs = agent.pairs_words(arguments.iter().map(|it| memory.wmes[*it].triple()));
            let name = agent.show(wme.attribute);
            let (text, made) = match outcome {
                Ok(action) => (format!("starts {name} {pairs}").trim_end().into(), Link::Action(action)),
                Err(message) => {
                    let status = agent.triple_words([wme.value, word::STATUS, word::ERROR]);
                    (format!("{name} is refused: {message}"), Link::Own(status))
                }
            };
            let uses = [command].into_iter().chain(arguments).map(|it| agent.element_link(it)).collect();
            Note { uses, ..Note::new("output", text).making(made) }
        });
    }

    /// Notes the running actions whose commands have gone.
    #[cold]
    pub fn witness_cancellations(&mut self, running: &[(ActionId, WmeId)]) {
        for &(action, command) in running {
            if !self.memory.wmes[command].is_present() {
                self.tell(|agent| {
                    let name = agent.show(agent.memory.wmes[command].attribute);
                    Note::new("output", format!("cancels {name}, as its command has gone")).using(Link::Action(action))
                });
            }
        }
    }

    /// A long-term memory answers the command on a state's `port`.
    #[cold]
    pub fn witness_answer(&mut self, level: Level, port: Port, answer: &Answer) {
        self.tell(|agent| {
            let lane = if port.link == agent.state(level).smem.link { "semantic memory" } else { "episodic memory" };
            let triple = |&(id, attribute, value): &(Id, Val, Val)| [id.into(), attribute, value];
            let all = answer.status.iter().chain(&answer.content).map(triple);
            let note = Note::new(lane, format!("answers {}", agent.pairs_words(answer.status.iter().map(triple))));
            let makes = all.map(|triple| Link::Own(agent.triple_words(triple))).collect();
            Note { makes, uses: agent.links_of(level, answer.cue.iter().copied()), ..note }
        });
    }
}
