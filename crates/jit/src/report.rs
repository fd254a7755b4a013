//! What the compiler prints: `-XX:+PrintCompilation`, graphs, and the map for `perf`.

use std::fmt::{Arguments, Display};
use std::fs::File;
use std::io::Write;
use std::time::Duration;

use codegen::ids::Names;
use codegen::{Code, Unit};
use optimizer::{Graph, Vm};
use runtime::{Method, vm};

use super::Jit;
use super::journal::{self, Event};
use crate::compile_commands::{Directive, name_of};
use crate::stats;

pub fn name(method: Method) -> String {
    format!("{}::{}", method.holder(), method.name())
}

fn name_and_size(method: Method) -> String {
    format!("{} ({} bytes)", name(method), method.code().map_or(0, |code| code.bytes.len()))
}

impl Jit {
    fn print(&self, unit: &Unit, suffix: Arguments) {
        if self.options.print_compilation {
            let (time, osr) = (vm().started.elapsed().as_millis(), if unit.osr.is_some() { '%' } else { ' ' });
            runtime::log!("{time:>7} {:>4} {osr} {}{suffix}", unit.id, name_and_size(unit.method));
        }
    }

    /// The lines come just before that of the compilation, whose number they carry.
    pub(super) fn report_inlined(&self, unit: &Unit, graph: &Graph) {
        for scope in graph.scopes.values().filter(|scope| self.options.print_inlining && scope.caller.is_some()) {
            let indent = 2 * std::iter::successors(scope.caller, |origin| graph.scopes[origin.scope].caller).count();
            runtime::log!("{:>12}   {:indent$}{}   inlined", unit.id, "", name_and_size(scope.method.handle()));
        }
    }

    pub(super) fn report_compiled(&self, unit: &Unit, code: Code, elapsed: Duration) {
        journal::note(unit, || Event::Compiled { bytes: code.size, took: elapsed });
        stats::COMPILATIONS.add(1);
        stats::CODE_BYTES.add(code.size as u64);
        match self.options.stats {
            true => self.print(unit, format_args!("   {} bytes of code in {} us", code.size, elapsed.as_micros())),
            false => self.print(unit, format_args!("")),
        }
        self.name_for_perf(unit, code);
    }

    pub(super) fn report_reused(&self, unit: &Unit, code: Code) {
        journal::note(unit, || Event::Reused { bytes: code.size });
        stats::REUSES.add(1);
        self.print(unit, format_args!("   from the cache"));
        self.name_for_perf(unit, code);
    }

    fn name_for_perf(&self, unit: &Unit, code: Code) {
        if self.options.perf_map {
            let line = format!("{:x} {:x} {unit}\n", code.address, code.size);
            // `perf` looks nowhere else. A map that cannot be written only leaves its samples without names.
            let map = File::options().create(true).append(true).open(format!("/tmp/perf-{}.map", std::process::id()));
            _ = map.and_then(|mut map| map.write_all(line.as_bytes()));
        }
    }

    pub(super) fn report_refused(&self, unit: &Unit, reason: &dyn Display) {
        journal::note(unit, || Event::Refused(reason.to_string()));
        stats::REFUSALS.add(1);
        self.print(unit, format_args!("   refused: {reason}"));
    }

    /// Whoever has asked for checks wants the run to end where one fails.
    pub(super) fn report_fault(&self, unit: &Unit, fault: &dyn Display) {
        let method = name(unit.method);
        _ = writeln!(std::io::stderr(), "stacklift: a fault in the compiler leaves {method} interpreted: {fault}");
        if self.options.verify_ir {
            std::process::abort();
        }
    }

    pub(super) fn report_retired(&self, unit: &Unit, why: Arguments) {
        stats::RETIREMENTS.add(1);
        self.print(unit, format_args!("   {why}"));
    }

    pub(super) fn prints_graphs_of(&self, method: Method) -> bool {
        self.options.compile_commands.ask(Directive::Print, name_of(method))
    }

    pub(super) fn report_graph(&self, unit: &Unit, pass: &str, graph: &Graph, view: &dyn Vm) {
        if self.prints_graphs_of(unit.method) {
            let mut text = format!("== {} {} after {pass}\n", unit.id, name(unit.method));
            for decision in graph.decisions.iter().filter(|_| pass == "build") {
                let depth =
                    std::iter::successors(Some(decision.origin), |origin| graph.scopes[origin.scope].caller).count();
                let about = decision.about.map_or(String::new(), |method| view.method_name(method) + " ");
                text += &format!(
                    "{:indent$}@{} {about}{}\n",
                    "",
                    decision.origin.offset,
                    decision.text,
                    indent = 2 * depth
                );
            }
            runtime::log!("{text}{}", graph.listing(view));
        }
    }
}
