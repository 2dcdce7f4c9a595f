//! The variables of all the instances in a history, in classes that grow as they are unified.

use super::marks::Marks;
use crate::agent::Agent;
use crate::matcher::InstanceId;
use crate::production::{Term, Variable};
use crate::value::Val;
use mindwright_core::Map;

/// A term of one instance's rule. Where there is no rule, an identifier stands for itself throughout the instance.
pub(super) type Mention = u32;

/// Stands for every constant that is not an identifier.
pub(super) const CONSTANT: Mention = 0;

/// An instance, and the mention of the first variable of its rule. The other variables follow.
#[derive(Clone, Copy, Default)]
pub(super) struct Frame {
    pub instance: InstanceId,
    first: Mention,
}

#[derive(Clone, Copy, Debug)]
struct Member {
    /// What it stood for, if a condition bound it.
    value: Val,
    /// Another of its class, or itself if it is the head.
    head: Mention,
    /// For a head, whether the result depends on this very constant, and the variable that the class has been given.
    is_fixed: bool,
    variable: Option<Variable>,
}

#[derive(Debug, Default)]
pub(super) struct Classes {
    members: Vec<Member>,
    frames: Marks<Mention>,
    identifiers: Map<(InstanceId, Val), Mention>,
}

impl Classes {
    pub fn clear(&mut self) {
        self.members.clear();
        self.frames.clear();
        self.identifiers.clear();
        self.grow(1);
        self.fix(CONSTANT);
    }

    /// Adds classes of one.
    #[inline]
    fn grow(&mut self, count: usize) {
        let heads = self.members.len() as Mention..(self.members.len() + count) as Mention;
        self.members.extend(heads.map(|head| Member { value: Val::NONE, head, is_fixed: false, variable: None }));
    }

    #[inline]
    pub fn frame(&mut self, agent: &Agent, instance: InstanceId) -> Frame {
        let next = self.members.len() as Mention;
        let first = self.frames.offer(instance, next).unwrap_or_else(|| {
            self.grow(agent.explanation(agent.instance_at(instance)).map_or(0, |rule| rule.variables.len()));
            next
        });
        Frame { instance, first }
    }

    #[inline]
    pub fn mention(&mut self, frame: Frame, term: Term) -> Mention {
        match term {
            Term::Variable(variable) => frame.first + variable,
            Term::Constant(value) if value.id().is_none() => CONSTANT,
            Term::Constant(identifier) => self.identifier(frame.instance, identifier),
        }
    }

    /// With [`InstanceId::NONE`], it is a mention that all instances share.
    pub fn identifier(&mut self, instance: InstanceId, identifier: Val) -> Mention {
        let next = self.members.len() as Mention;
        let mention = *self.identifiers.entry((instance, identifier)).or_insert(next);
        self.grow(usize::from(mention == next));
        mention
    }

    #[inline]
    pub fn bind(&mut self, mention: Mention, value: Val) {
        self.members[mention as usize].value = value;
    }

    /// What a term stood for; [`Val::NONE`] if it is a variable that no condition bound.
    #[inline]
    pub fn value(&self, frame: Frame, term: Term) -> Val {
        match term {
            Term::Variable(variable) => self.members[(frame.first + variable) as usize].value,
            Term::Constant(value) => value,
        }
    }

    #[inline]
    fn head(&mut self, mut at: Mention) -> &mut Member {
        loop {
            let next = self.members[at as usize].head;
            if next == at {
                return &mut self.members[at as usize];
            }
            let beyond = self.members[next as usize].head;
            (self.members[at as usize].head, at) = (beyond, beyond);
        }
    }

    #[inline]
    pub fn fix(&mut self, mention: Mention) {
        self.head(mention).is_fixed = true;
    }

    #[inline]
    pub fn unify(&mut self, a: Mention, b: Mention) {
        if a.min(b) == CONSTANT {
            return self.fix(a.max(b));
        }
        let (head, joiner) = (self.head(b).head, self.head(a));
        joiner.head = head;
        let is_fixed = joiner.is_fixed;
        self.members[head as usize].is_fixed |= is_fixed;
    }

    /// Where the variable of a mention that stood for `value` is kept. There is none if it must stay a constant.
    #[inline]
    pub fn variable(&mut self, mention: Mention, value: Val) -> Option<&mut Option<Variable>> {
        let head = self.head(mention);
        (!head.is_fixed || value.id().is_some()).then_some(&mut head.variable)
    }
}
