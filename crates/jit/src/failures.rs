//! What happens when compiled code reports that it has guessed wrong.

use codegen::ids::Names;
use codegen::{Failure, Listener, Unit};
use optimizer::ir::Reason;
use optimizer::vm::{MethodId, Site};

use super::Jit;
use super::journal::{self, Event};

/// A method is compiled again for its unlinked sites only this often.
const MAX_RELINKS: u32 = 8;

impl Listener for Jit {
    fn guard_failed(&'static self, unit: &Unit, failure: Option<Failure>) {
        let Some(failure @ Failure { method, position, reason, .. }) = failure else { return };
        // Code is retired as it is invalidated, and the guard that notices is not to blame.
        if reason == Reason::Assumption && !self.state.lock().units.is_valid(unit.id) {
            return;
        }
        let site = Site { method: MethodId::of(method), position: if reason.is_per_method() { 0 } else { position } };
        self.failures.write().insert((site, reason));
        if reason == Reason::RareCall {
            return self.promote(unit);
        }
        if self.retire(unit, self.reprofile_calls()) {
            journal::note(unit, || Event::GuardFailed(failure));
            self.report_retired(
                unit,
                format_args!("deoptimized: {} in {}", reason.describe(), super::report::name(method)),
            );
        }
    }

    fn unlinked_site_is_hot(&self, unit: &Unit) {
        let retirements = self.state.lock().methods.get(&unit.method).map_or(0, |history| history.retirements);
        if retirements < MAX_RELINKS && self.retire(unit, 0) {
            self.report_retired(unit, format_args!("retired: more has been linked"));
        }
    }
}
