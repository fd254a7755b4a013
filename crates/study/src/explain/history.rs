//! What the JIT really did with a method during the run.

use std::sync::Arc;

use parking_lot::Mutex;
use regcode::Folding;
use runtime::Method;
use vm::journal::{self, Compilation, Event, Watcher};

use super::report::Happening;
use crate::names::brief;
use crate::terminal::counted;
use crate::{Error, Result};

/// The compilations of one method, oldest first.
#[derive(Clone, Default)]
pub struct Installed(Arc<Mutex<Vec<Compilation>>>);

struct Collector(Method, Installed);

impl Watcher for Collector {
    fn watches(&self, method: Method) -> bool {
        method == self.0
    }

    fn installed(&self, compilation: Compilation) {
        self.1.0.lock().push(compilation);
    }
}

impl Installed {
    pub fn watch(self, method: Method) {
        journal::watch(Collector(method, self));
    }

    /// The compilation of that number. Without one, the last of the whole method, or else the last of a loop.
    pub fn choose(self, method: Method, number: Option<usize>) -> Result<Option<(usize, Compilation)>> {
        let mut all = std::mem::take(&mut *self.0.lock());
        let index = match number {
            Some(number) => Some(number.checked_sub(1).filter(|&index| index < all.len()).ok_or_else(|| {
                let count = counted(all.len() as u64, "compilation");
                Error::new(format!("there is no compilation {number}: the run made {count} of {}", brief(method)))
            })?),
            None => all.iter().rposition(|compilation| compilation.osr.is_none()).or(all.len().checked_sub(1)),
        };
        Ok(index.map(|index| (index + 1, all.swap_remove(index))))
    }
}

/// What happened in the run to the method's own code, and to guards of it that were inlined elsewhere.
/// `shown` is the number of the compilation that is explained.
pub fn of(method: Method, shown: Option<usize>) -> Vec<Happening> {
    let offset = |method: Method, position: regcode::Position| {
        method.translate(Folding::Full).map_or(0, |body| body.offsets[position as usize])
    };
    let mut number = 0;
    let happenings = journal::entries().into_iter().filter_map(|entry| {
        let (mut site, is_setback) = (None, !matches!(entry.event, Event::Compiled { .. }));
        let text = match entry.event {
            Event::GuardFailed(failure) if entry.method == method || failure.method == method => format!(
                "a guard failed at @{} of {} ({}{}), so the code of {} was retired",
                site.insert((failure.method, offset(failure.method, failure.position))).1,
                brief(failure.method),
                failure.reason.describe(),
                failure.class.map(|class| format!(": {class}")).unwrap_or_default(),
                brief(entry.method)
            ),
            _ if entry.method != method => return None,
            Event::Compiled { bytes, took } => {
                let loop_entry = entry.osr.map_or(String::new(), |header| {
                    format!(", to take over the running loop at @{}", offset(method, header))
                });
                number += 1;
                let mark = if shown == Some(number) { " (shown here)" } else { "" };
                format!("compilation {number}{mark}{loop_entry}: {bytes} bytes in {:.1} ms", took.as_secs_f64() * 1e3)
            }
            Event::Invalidated(why) => format!("{why}, so the code was invalidated"),
            Event::Refused(why) => format!("refused: {why}"),
            Event::GuardFailed(_) | Event::Reused { .. } => return None,
        };
        Some(Happening { milliseconds: entry.time.as_secs_f64() * 1e3, text, is_setback, site })
    });
    happenings.collect()
}
