//! A lockstep world in which a captain and two privates stand ten paces apart. It counts its steps.

use mindwright_core::{
    AgentId, Change, Diagnostic, Diagnostics, Effects, Interface, Measures, Metric, Order, Role, Stage, Symbols, Time,
    Timing, World, WorldRequest, saved,
};
use std::sync::Arc;

struct Line(Interface);

struct Steps(u32);

pub fn load(_: &WorldRequest<'_>, _: &mut Diagnostics) -> Option<Arc<dyn Stage>> {
    let roles = ["captain", "private"].map(|name| Role { name: name.into(), ..Role::default() }).into();
    let metrics = vec![Metric { name: "steps".into(), label: String::new(), unit: String::new(), yes_or_no: false }];
    Some(Arc::new(Line(Interface { timing: Timing::Lockstep, roles, metrics, ..Interface::default() })))
}

impl Stage for Line {
    fn interface(&self) -> &Interface {
        &self.0
    }

    fn start(&self, _: u64) -> Box<dyn World> {
        Box::new(Steps(0))
    }

    fn restore(&self, saved: &[u8]) -> Result<Box<dyn World>, Diagnostic> {
        Ok(Box::new(Steps(saved::decode(saved)?)))
    }
}

impl World for Steps {
    fn step(&mut self, _: Time, _: &[(AgentId, Order)], _: &mut Symbols, to: &mut Effects) -> Result<(), Diagnostic> {
        to.joined.extend([0, 1, 1].into_iter().filter(|_| self.0 == 0));
        self.0 += 1;
        Ok(())
    }

    fn sense(&mut self, _: AgentId, _: &mut Vec<Change>) {}

    fn position(&self, agent: AgentId) -> Option<[f64; 2]> {
        Some([6.0, 8.0].map(|along| along * f64::from(agent.0)))
    }

    fn measure(&self, _: Time, measures: &mut Measures) {
        measures.metrics[0] = self.0.into();
    }

    fn reset(&mut self, _: u64) {
        self.0 = 0;
    }

    fn duplicate(&self) -> Box<dyn World> {
        Box::new(Steps(self.0))
    }

    fn save(&self) -> Vec<u8> {
        saved::encode(&self.0)
    }
}
