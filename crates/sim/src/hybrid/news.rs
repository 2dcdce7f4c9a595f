//! Keeps the picture of all that a hybrid perceives, and tells each seat its part of it.
//!
//! A seat that is awake gets changes as they come, in their order. One that wakes gets only the difference.
//! No seat is told of a link to an object that it does not perceive.

use super::Plan;
use super::seats::{Body, FIRST_OWN, Own, Seat, SeatState, State};
use super::turn::Run;
use mindwright_core::{Change, Cue, Diagnostic, Map, Object, ObjectId, Symbol, Value};

/// What decides who perceives what.
struct Eyes<'a> {
    plan: &'a Plan,
    state: &'a State,
    coming: &'a Map<ObjectId, Symbol>,
}

impl Eyes<'_> {
    fn sees(&self, seat: &SeatState, object: ObjectId) -> bool {
        if object.0 >= FIRST_OWN {
            return self.state.own.get(&object).is_some_and(|own| match own {
                Own::Task(server) => *server == seat.id,
                Own::Board(store) | Own::Item(store, _) => seat.sees_store(self.plan, *store),
            });
        }
        let hidden = &self.plan.layer(seat.id.layer).scope.hidden;
        let kind = || self.state.picture.get(object).map(|it| it.kind).or_else(|| self.coming.get(&object).copied());
        hidden.is_empty() || kind().is_some_and(|kind| !hidden.contains(&kind))
    }

    fn reads(&self, seat: &SeatState, value: &Value) -> bool {
        !matches!(value, Value::Link(to) if !self.sees(seat, *to))
    }

    /// The values of an attribute that a seat perceives.
    fn values<'v>(
        &'v self,
        seat: &'v SeatState,
        object: &'v Object,
        attribute: Symbol,
    ) -> impl Iterator<Item = &'v Value> {
        object.values(attribute).filter(move |value| self.reads(seat, value))
    }

    /// Appends what makes an attribute that a seat knows as `known` what it is `now`, but for values that have gone.
    fn update(
        &self,
        seat: &SeatState,
        (object, now): (ObjectId, &Object),
        known: Option<&Object>,
        out: &mut Vec<Change>,
    ) {
        for (at, (attribute, value)) in now.attributes.iter().enumerate().filter(|(_, it)| self.reads(seat, &it.1)) {
            let is_same = |other: &&(Symbol, Value)| other.0 == *attribute && other.1 == *value;
            let earlier = || now.attributes[..at].iter().filter(is_same).count();
            if known.is_some_and(|known| known.attributes.iter().filter(is_same).count() > earlier()) {
                continue;
            }
            let (attribute, value) = (*attribute, value.clone());
            out.push(match self.is_single(seat, now, attribute) {
                true => Change::Set { object, attribute, value },
                false => Change::Add { object, attribute, value },
            });
        }
    }

    fn is_single(&self, seat: &SeatState, object: &Object, attribute: Symbol) -> bool {
        !self.plan.several.contains(&(object.kind, attribute)) && self.values(seat, object, attribute).count() == 1
    }

    /// Appends the changes that bring a seat's view up to the picture.
    fn differences(&self, seat: &SeatState, only_own: bool, out: &mut Vec<Change>) {
        let (picture, view) = (&self.state.picture, &seat.view);
        for (object, known) in view.iter() {
            let Some(now) = picture.get(object).filter(|now| now.kind == known.kind && *now != known) else { continue };
            for (at, (attribute, value)) in known.attributes.iter().enumerate() {
                let earlier = known.attributes[..at].iter().filter(|it| it.0 == *attribute && it.1 == *value).count();
                let is_replaced = || self.is_single(seat, now, *attribute) && known.values(*attribute).count() == 1;
                if self.values(seat, now, *attribute).filter(|it| *it == value).count() <= earlier && !is_replaced() {
                    out.push(Change::Remove { object, attribute: *attribute, value: value.clone() });
                }
            }
        }
        let gone = view.iter().filter(|(object, known)| picture.get(*object).is_none_or(|now| now.kind != known.kind));
        out.extend(gone.map(|(object, _)| Change::Vanish { object }));
        let is_told = |(object, _): &(ObjectId, _)| (!only_own || object.0 >= FIRST_OWN) && self.sees(seat, *object);
        let known = |object, now: &Object| view.get(object).filter(|known| known.kind == now.kind);
        let new = picture.iter().filter(is_told).filter(|(object, now)| known(*object, now).is_none());
        out.extend(new.map(|(object, now)| Change::Appear { object, kind: now.kind }));
        for (object, now) in picture.iter().filter(is_told) {
            let known = known(object, now);
            if known != Some(now) {
                self.update(seat, (object, now), known, out);
            }
        }
    }
}

impl SeatState {
    #[inline]
    fn keeps_view(&self, plan: &Plan) -> bool {
        plan.viewers[self.id.layer as usize]
    }

    #[inline]
    fn deliver(&mut self, plan: &Plan, change: Change) {
        if !self.keeps_view(plan) || self.view.apply(&change) {
            self.inbox.push(change);
        }
    }

    fn watch(&mut self, plan: &Plan, cue: &Cue) {
        let hidden = &plan.layer(self.id.layer).scope.hidden;
        let is_told = match cue {
            Cue::Show(sight) if hidden.contains(&sight.kind) => return self.watch(plan, &Cue::Hide(sight.object)),
            Cue::Show(sight) => {
                self.screen.insert(sight.object, sight.clone());
                true
            }
            Cue::Hide(object) => self.screen.swap_remove(object).is_some(),
            Cue::Play(sound) => !hidden.contains(&sound.kind),
        };
        self.inbox.extend(is_told.then(|| Change::Cue(Box::new(cue.clone()))));
    }
}

impl Body {
    fn eyes<'a>(&'a mut self, plan: &'a Plan) -> (Eyes<'a>, &'a mut [Seat]) {
        (Eyes { plan, state: &self.state, coming: &self.coming }, &mut self.seats)
    }
}

impl Run<'_, '_> {
    /// Takes all the step's news but for what comes from a team.
    pub fn take_news(&mut self) -> Result<(), Diagnostic> {
        let changes = self.step.changes;
        if self.plan.hides {
            self.body.coming.extend(changes.iter().filter_map(|change| match change {
                Change::Appear { object, kind } => Some((*object, *kind)),
                _ => None,
            }));
        }
        for change in changes {
            match change {
                Change::Appear { object, .. } if object.0 >= FIRST_OWN => {
                    let message = format!("the world has an object numbered {}, which a hybrid needs", object.0);
                    return Err(Diagnostic::error(message).help(format!("number objects below {FIRST_OWN}")));
                }
                Change::Vanish { object } => self.vanish(*object),
                Change::Event { kind, .. } if self.is_mail(*kind) => {}
                Change::Event { kind, attributes } => self.announce(*kind, attributes),
                Change::Reward(reward) => self.reward(*reward),
                Change::Cue(cue) => self.present(cue),
                Change::Ended { action, ending } => _ = self.end(*action, ending.clone()),
                Change::Appear { .. } => self.tell(change),
                _ if self.plan.hides => self.tell(change),
                _ => self.pass_on(change),
            }
        }
        self.body.coming.clear();
        Ok(())
    }

    /// As [`Run::tell`], for an attribute of the world's when nothing is hidden.
    #[inline]
    fn pass_on(&mut self, change: &Change) {
        for seat in self.body.seats.iter_mut().map(|seat| &mut seat.state).filter(|seat| seat.listens()) {
            seat.deliver(self.plan, change.clone());
        }
        // Only a delegate is ever told of the world's attributes from the picture.
        if self.plan.groups.len() > 1 {
            self.body.state.picture.apply(change);
        }
    }

    /// Changes an object in the picture, and for the seats that perceive it.
    pub fn tell(&mut self, change: &Change) {
        let (object, value) = match change {
            Change::Appear { object, .. } | Change::Vanish { object } => (*object, None),
            Change::Set { object, value, .. } | Change::Add { object, value, .. } => (*object, Some(value)),
            // A world's object may go before the links to it, and then only a seat's view knows what it was told.
            Change::Remove { object, value, .. } => (*object, Some(value).filter(|_| object.0 >= FIRST_OWN)),
            Change::Event { .. } | Change::Reward(_) | Change::Cue(_) | Change::Ended { .. } => return,
        };
        let is_new = matches!(change, Change::Appear { .. });
        if is_new {
            self.body.state.picture.apply(change);
        }
        let (plan, (eyes, seats)) = (self.plan, self.body.eyes(self.plan));
        for seat in seats.iter_mut().map(|seat| &mut seat.state) {
            if !seat.listens() || !eyes.sees(seat, object) {
                continue;
            }
            if value.is_none_or(|value| eyes.reads(seat, value)) {
                seat.deliver(plan, change.clone());
            } else if let (Change::Set { attribute, .. }, Some(held)) = (change, eyes.state.picture.get(object)) {
                for value in held.values(*attribute) {
                    if seat.keeps_view(plan) || eyes.reads(seat, value) {
                        seat.deliver(plan, Change::Remove { object, attribute: *attribute, value: value.clone() });
                    }
                }
            }
        }
        if !is_new {
            self.body.state.picture.apply(change);
        }
    }

    /// Adds one of the hybrid's own objects.
    pub fn appear(
        &mut self,
        object: ObjectId,
        own: Own,
        kind: Symbol,
        attributes: impl Iterator<Item = (Symbol, Value)>,
    ) {
        self.body.state.own.insert(object, own);
        self.tell(&Change::Appear { object, kind });
        for (attribute, value) in attributes {
            if !self.body.state.dangles(&value) {
                self.tell(&Change::Set { object, attribute, value });
            }
        }
    }

    /// Removes an object, after the links to it from the hybrid's own.
    pub fn vanish(&mut self, object: ObjectId) {
        if self.body.state.has_begun {
            self.links(|to| to == object).iter().for_each(|removal| self.tell(removal));
        }
        self.tell(&Change::Vanish { object });
        self.body.state.own.swap_remove(&object);
    }

    /// After a reload, the hybrid's own objects may link to some that the world no longer has.
    pub fn drop_dangling_links(&mut self) {
        for removal in self.links(|to| self.body.state.picture.get(to).is_none()) {
            self.body.state.picture.apply(&removal);
        }
    }

    /// The removal of each link from the hybrid's own objects to one that is wanted.
    fn links(&self, is_wanted: impl Fn(ObjectId) -> bool) -> Vec<Change> {
        let (State { own, picture, .. }, mut removals) = (&self.body.state, Vec::new());
        for (object, held) in own.keys().filter_map(|object| Some((*object, picture.get(*object)?))) {
            let links = held.attributes.iter().filter(|(_, value)| matches!(value, Value::Link(to) if is_wanted(*to)));
            removals.extend(links.cloned().map(|(attribute, value)| Change::Remove { object, attribute, value }));
        }
        removals
    }

    pub fn announce(&mut self, kind: Symbol, attributes: &[(Symbol, Value)]) {
        let (eyes, seats) = self.body.eyes(self.plan);
        for seat in seats.iter_mut().map(|seat| &mut seat.state) {
            if seat.listens() && !eyes.plan.layer(seat.id.layer).scope.hidden.contains(&kind) {
                let attributes = attributes.iter().filter(|(_, value)| eyes.reads(seat, value)).cloned().collect();
                seat.inbox.push(Change::Event { kind, attributes });
            }
        }
    }

    fn reward(&mut self, reward: f64) {
        for seat in self.body.seats.iter_mut().map(|seat| &mut seat.state).filter(|seat| !seat.has_halted) {
            match seat.is_awake {
                true => seat.inbox.push(Change::Reward(reward)),
                false => *seat.reward.get_or_insert(0.0) += reward,
            }
        }
    }

    fn present(&mut self, cue: &Cue) {
        match cue {
            Cue::Show(sight) => _ = self.body.state.screen.insert(sight.object, sight.clone()),
            Cue::Hide(object) => _ = self.body.state.screen.swap_remove(object),
            Cue::Play(_) => {}
        }
        for seat in self.body.seats.iter_mut().map(|seat| &mut seat.state) {
            if seat.listens() && self.plan.watchers[seat.id.layer as usize] {
                seat.watch(self.plan, cue);
            }
        }
    }

    /// Tells a seat how the picture, or only the hybrid's own part of it, differs from what it knows.
    pub fn catch_up(&mut self, at: usize, only_own: bool) {
        let (plan, (eyes, seats)) = (self.plan, self.body.eyes(self.plan));
        let seat = &mut seats[at].state;
        let (known, mut inbox) = (seat.inbox.len(), std::mem::take(&mut seat.inbox));
        eyes.differences(seat, only_own, &mut inbox);
        if seat.keeps_view(plan) {
            inbox[known..].iter().for_each(|change| _ = seat.view.apply(change));
        }
        seat.inbox = inbox;
        if plan.watchers[seat.id.layer as usize] {
            let screen = &eyes.state.screen;
            let gone = seat.screen.keys().filter(|object| !screen.contains_key(*object)).copied().map(Cue::Hide);
            let new = screen.values().filter(|sight| seat.screen.get(&sight.object) != Some(*sight));
            Vec::from_iter(gone.chain(new.cloned().map(Cue::Show))).iter().for_each(|cue| seat.watch(plan, cue));
        }
        let told = seat.inbox.len() - known;
        self.count(told);
    }
}
