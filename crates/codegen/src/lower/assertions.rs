//! The tests that `-XX:+AssertFacts` adds to compiled code.

use optimizer::ir::{Assertion, Value};

use super::Lowerer;
use crate::ids::Names;
use crate::support::Service;

impl Lowerer<'_> {
    pub(super) fn assert(&mut self, node: Value, assertion: Assertion) {
        let (origin, failed, next) = (self.graph[node].origin, self.asm.cold_block(), self.asm.next_block());
        self.branch_on(self.graph[node].args[0], [next, failed], true);
        self.asm.switch_to(failed);
        let (unit, method) = (self.job.unit, self.graph.site(origin).method.handle());
        let place = format!("{}::{} at offset {}", method.holder(), method.name(), origin.offset);
        self.request(Service::Refute(format!("{assertion:?} at {node} of {unit}, in {place}").into()), &[]);
        self.asm.jump(next, &[]);
        self.asm.switch_to(next);
    }
}
