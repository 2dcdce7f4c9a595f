//! One step of the battle, in the order that things happen.

use super::orders::Plan;
use super::{Cell, Missile, Parameters, State, Tank};
use crate::declaring::COLOURS;
use crate::grid::{Point, Way};

/// How many cells a missile flies in each step after the one that it is fired in, over and over.
const FLIGHT: [u8; 3] = [1, 2, 1];

struct Battle<'a> {
    rules: &'a Parameters,
    state: &'a mut State,
    /// The way that each tank is still set to go.
    courses: [Option<Way>; COLOURS.len()],
    /// For each tank that has died, a bit for each tank that had a part in that.
    killers: [Option<u8>; COLOURS.len()],
}

pub fn fight(rules: &Parameters, state: &mut State, plans: &[Plan]) {
    let agents = 0..state.tanks.len();
    let mut battle = Battle { rules, state, courses: Default::default(), killers: Default::default() };
    let firing = agents.clone().filter(|agent| battle.obey(*agent, plans[*agent])).collect::<Vec<_>>();
    battle.stop_head_on();
    let crashes = battle.settle_claims();
    agents.clone().for_each(|agent| battle.use_energy(agent));
    crashes.into_iter().for_each(|(agent, others)| battle.ram(agent, others));
    agents.for_each(|agent| battle.advance(agent));
    battle.fly();
    battle.state.quiet_steps = if firing.is_empty() { battle.state.quiet_steps + 1 } else { 0 };
    firing.into_iter().for_each(|agent| battle.launch(agent));
    if battle.state.packs() < rules.packs && (battle.state.random.below(100) as i64) < rules.pack_chance {
        battle.state.scatter(Cell::Pack);
    }
    battle.raise_the_dead();
}

impl Battle<'_> {
    /// Does what takes no time, and sets the tank's course. Gives whether it fires.
    fn obey(&mut self, agent: usize, plan: Plan) -> bool {
        let tank = &mut self.state.tanks[agent];
        let fires = plan.fire.is_some() && tank.missiles > 0;
        tank.missiles -= i64::from(fires);
        tank.facing = tank.facing.turned(plan.turn.unwrap_or_default());
        tank.has_shields = plan.shields.unwrap_or(tank.has_shields);
        tank.has_radar = plan.radar.unwrap_or(tank.has_radar);
        tank.radar_setting = plan.radar_setting.unwrap_or(tank.radar_setting);
        tank.is_heard = plan.turn.is_some();
        self.courses[agent] = plan.journey.flatten().map(|side| tank.facing.turned(side));
        self.state.told[agent].has_stirred |= tank.is_heard || self.courses[agent].is_some();
        if self.state.grid.is_wall(self.target(agent)) {
            self.courses[agent] = None;
            self.hurt(agent, self.rules.collision_damage, 0);
        }
        fires
    }

    fn target(&self, agent: usize) -> Point {
        let at = self.state.tanks[agent].at;
        self.courses[agent].map_or(at, |way| at.towards(way, 1))
    }

    /// `causes` has a bit for each tank that did it. Whatever a tank does to one on a charger is fatal.
    fn hurt(&mut self, agent: usize, damage: i64, causes: u8) {
        let tank = &mut self.state.tanks[agent];
        let is_exposed = causes != 0 && matches!(self.state.grid.get(tank.at), Cell::Energy | Cell::Health);
        tank.health = if is_exposed { 0 } else { (tank.health - damage).max(0) };
        if tank.health == 0 {
            *self.killers[agent].get_or_insert(0) |= causes & !(1 << agent);
        }
    }

    fn ram(&mut self, agent: usize, others: u8) {
        self.hurt(agent, self.rules.collision_damage * i64::from(others.count_ones()), others);
    }

    /// Two tanks cannot trade places.
    fn stop_head_on(&mut self) {
        for agent in 0..self.state.tanks.len() {
            let other = self.state.tank_at(self.target(agent)).filter(|other| *other != agent);
            if let Some(other) = other.filter(|other| self.target(*other) == self.state.tanks[agent].at) {
                for (one, another) in [(agent, other), (other, agent)] {
                    self.courses[one] = None;
                    self.ram(one, 1 << another);
                }
            }
        }
    }

    /// Stops each tank that heads for a cell that another claims. It then claims its own cell, which may stop others.
    /// Gives each tank once for each cell that it disputed, with the others that did.
    fn settle_claims(&mut self) -> Vec<(usize, u8)> {
        let agents = 0..self.state.tanks.len();
        let mut claims: Vec<(usize, Point)> = agents.clone().map(|agent| (agent, self.target(agent))).collect();
        let rivals = |claims: &[(usize, Point)], agent, cell| {
            claims.iter().filter(|it| it.0 != agent && it.1 == cell).fold(0, |bits, it| bits | 1u8 << it.0)
        };
        while let Some(stopped) = (agents.clone())
            .find(|agent| self.courses[*agent].is_some() && rivals(&claims, *agent, self.target(*agent)) != 0)
        {
            self.courses[stopped] = None;
            claims.push((stopped, self.target(stopped)));
        }
        claims.iter().map(|&(agent, cell)| (agent, rivals(&claims, agent, cell))).filter(|it| it.1 != 0).collect()
    }

    /// Charges where the tank will be, and then pays for its shields and its radar.
    fn use_energy(&mut self, agent: usize) {
        let (ground, rules) = (self.state.grid.get(self.target(agent)), self.rules);
        let tank = &mut self.state.tanks[agent];
        match ground {
            Cell::Health => tank.health = (tank.health + rules.health_charge).min(rules.health),
            Cell::Energy => tank.energy = (tank.energy + rules.energy_charge).min(rules.energy),
            _ => {}
        }
        tank.has_shields &= tank.energy > 0;
        if tank.has_shields {
            tank.energy = (tank.energy - rules.shield_energy).max(0);
        }
        tank.has_radar &= tank.energy > 0 || tank.radar_setting == 0;
        if tank.has_radar {
            tank.radar_setting = tank.radar_setting.min(tank.energy);
            tank.energy -= tank.radar_setting;
        }
    }

    /// Moves a tank, which takes any pack there and meets any missile that was about to pass it.
    fn advance(&mut self, agent: usize) {
        let Some(way) = self.courses[agent] else { return };
        let (to, state) = (self.target(agent), &mut *self.state);
        (state.tanks[agent].at, state.tanks[agent].is_heard) = (to, true);
        state.told[agent].has_moved = true;
        if state.grid.get(to) == Cell::Pack {
            state.grid.set(to, Cell::Open);
            state.tanks[agent].missiles += self.rules.pack_missiles;
        }
        let meets = |missile: &Missile| missile.at == to && missile.way == way.turned(Way::BACK);
        while let Some(place) = self.state.missiles.iter().position(meets) {
            let missile = self.state.missiles.remove(place);
            self.strike(agent, missile);
        }
    }

    fn fly(&mut self) {
        let mut missiles = std::mem::take(&mut self.state.missiles);
        missiles.retain_mut(|missile| {
            let cells = FLIGHT[usize::from(missile.beat) % FLIGHT.len()];
            missile.beat = (missile.beat + 1) % FLIGHT.len() as u8;
            (0..cells).all(|_| self.push(missile))
        });
        self.state.missiles = missiles;
    }

    fn launch(&mut self, agent: usize) {
        let Tank { at, facing, .. } = self.state.tanks[agent];
        let mut missile = Missile { at, way: facing, owner: agent as u8, beat: 0, number: self.state.shots };
        self.state.shots = self.state.shots.wrapping_add(1);
        if self.push(&mut missile) {
            self.state.missiles.push(missile);
        }
    }

    /// Moves a missile by one cell. Gives whether it flies on.
    fn push(&mut self, missile: &mut Missile) -> bool {
        missile.at = missile.at.towards(missile.way, 1);
        let victim = self.state.tank_at(missile.at);
        victim.into_iter().for_each(|victim| self.strike(victim, *missile));
        victim.is_none() && !self.state.grid.is_wall(missile.at)
    }

    fn strike(&mut self, victim: usize, Missile { owner, .. }: Missile) {
        let (rules, tanks) = (self.rules, &mut self.state.tanks);
        if tanks[victim].has_shields {
            tanks[victim].energy = (tanks[victim].energy - rules.missile_energy).max(0);
            return self.hurt(victim, 0, 1 << owner);
        }
        tanks[victim].score -= rules.hit_cost;
        tanks[usize::from(owner)].score += rules.hit_points;
        tanks[usize::from(owner)].hits += 1;
        self.hurt(victim, rules.missile_damage, 1 << owner);
    }

    /// Scores the deaths, and puts the dead back. When no one has fired for long, all start afresh.
    fn raise_the_dead(&mut self) {
        let (rules, state) = (self.rules, &mut *self.state);
        for (victim, killers) in self.killers.iter().enumerate().filter_map(|(victim, it)| Some((victim, (*it)?))) {
            for (_, killer) in state.tanks.iter_mut().enumerate().filter(|(killer, _)| killers >> killer & 1 == 1) {
                (killer.score, killer.kills) = (killer.score + rules.kill_points, killer.kills + 1);
            }
            let tank = &mut state.tanks[victim];
            (tank.score, tank.deaths, tank.died_at) = (tank.score - rules.death_cost, tank.deaths + 1, Some(tank.at));
            state.revive(victim, None, rules);
        }
        let is_stale = state.tanks.len() > 1 && (1..=state.quiet_steps).contains(&rules.quiet_steps);
        if is_stale && self.killers.iter().all(Option::is_none) {
            state.quiet_steps = 0;
            (0..state.tanks.len()).for_each(|agent| state.revive(agent, None, rules));
        }
    }
}
