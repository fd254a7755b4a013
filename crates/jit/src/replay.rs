//! Lets a tool compile a method as the JIT would compile it now, without installing the code.

use codegen::Job;
use codegen::listing::{Architecture, Listing};
use optimizer::ir::Entry;
use optimizer::{Graph, Settings, Vm};
use runtime::Method;
use runtime::owner::{CodeRoots, Hold};

use super::policy::Effort;
use super::queue::Task;
use super::view::View;
use super::{JIT, Jit};

pub struct Replay {
    jit: &'static Jit,
    method: Method,
    view: View,
    _hold: Hold,
    /// What the JIT would give the optimizer.
    pub settings: Settings,
}

impl Replay {
    /// `None` if the VM only interprets. The method's class must be one that is never unloaded.
    pub fn of(method: Method) -> Option<Replay> {
        let jit = *JIT.get()?;
        let retirements = jit.state.lock().methods.get(&method).map_or(0, |history| history.retirements);
        let (roots, hold) = CodeRoots::new();
        let (mut view, settings) = jit.prepare(Effort { retirements, invalidations: 0, thorough: true }, roots);
        view.links_ahead = true;
        Some(Replay { jit, method, view, _hold: hold, settings })
    }

    /// Runs the whole compiler, with its checks if they are on. Returns the size of the code, or why there is none.
    pub fn compile(&self) -> Result<usize, String> {
        let id = {
            let mut state = self.jit.state.lock();
            state.compilations += 1;
            state.compilations
        };
        let unit = &self.jit.new_unit(Task { method: self.method, osr: None }, id, self.view.roots().clone());
        let candidate = self.jit.try_to_compile(unit, Effort { thorough: true, ..Effort::default() });
        let installed = candidate.map_err(|refusal| refusal.to_string())?.installed;
        let size = installed.code.size;
        self.jit.state.lock().units.add(installed);
        Ok(size)
    }

    pub fn view(&self) -> &dyn Vm {
        &self.view
    }

    /// The code for a graph of the method, or why there is none.
    pub fn listing(&self, graph: &Graph, architecture: Architecture) -> Result<Listing, String> {
        let osr = if let Entry::Osr { position, .. } = graph.entry { Some(position) } else { None };
        let unit = &self.jit.new_unit(Task { method: self.method, osr }, 0, self.view.roots().clone());
        let backend = self.jit.backend().map_err(|error| error.to_string())?;
        let job = Job { graph, unit, stress_guards: self.jit.options.stress_guards };
        backend.listing(&job, architecture).map_err(|error| error.to_string())
    }
}
