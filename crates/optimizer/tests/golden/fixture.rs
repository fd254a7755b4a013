//! One method of `tests/java`, with a profile made up for it.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use regcode::Instr;
use stacklift_optimizer::analysis::check;
use stacklift_optimizer::ir::Reason;
use stacklift_optimizer::ir::kernel::VectorUnit;
use stacklift_optimizer::vm::{MethodId, Site, TypeProfile};
use stacklift_optimizer::{Graph, Request, Settings, Vm};

use crate::fake_vm::FakeVm;

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let mut files: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    files.sort();
    files
}

static CLASSES: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    let output = tempfile::tempdir().unwrap();
    let sources = files_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/java"));
    let javac = std::env::var_os("JAVA_HOME").map_or("javac".into(), |home| Path::new(&home).join("bin/javac"));
    let status = Command::new(javac).args(["--release", "17", "-d"]).arg(output.path()).args(sources).status();
    assert!(status.expect("javac is needed").success());
    files_in(output.path()).iter().map(|file| std::fs::read(file).unwrap()).collect()
});

pub struct Fixture {
    vm: FakeVm,
    method: MethodId,
    osr: Option<u32>,
    settings: Settings,
}

impl Fixture {
    /// Methods whose names start with `opaque` are never inlined.
    pub fn of(class: &str, method: &str) -> Fixture {
        let vm = FakeVm::new(CLASSES.clone());
        let settings = Settings { verify: true, ..Settings::default() };
        Fixture { method: vm.method_named(class, method), vm, osr: None, settings }
    }

    fn site(&self, number: usize, is_wanted: fn(&Instr) -> bool) -> Site {
        let body = self.vm.body(self.method).unwrap();
        let position = body.positions().filter(|&position| is_wanted(body.instr(position))).nth(number).unwrap();
        Site { method: self.method, position }
    }

    /// How often the method's `number`th `If` jumped, and how often it did not.
    pub fn branch(mut self, number: usize, counts: [u32; 2]) -> Fixture {
        self.vm.branches.insert(self.site(number, |instr| matches!(instr, Instr::If { .. })), counts);
        self
    }

    /// The receivers that the method's `number`th call has seen.
    pub fn receivers(mut self, number: usize, classes: &[(&str, u32)], others: u32) -> Fixture {
        let classes = classes.iter().map(|&(name, count)| (self.vm.class_named(name).unwrap(), count)).collect();
        let site = self.site(number, |instr| matches!(instr, Instr::Invoke { .. }));
        self.vm.receivers.insert(site, TypeProfile { classes, others, nulls: 0 });
        self
    }

    pub fn having_thrown(mut self) -> Fixture {
        self.vm.throwing.push(self.method);
        self
    }

    /// At every site.
    pub fn having_failed(mut self, reason: Reason) -> Fixture {
        self.vm.failures.push(reason);
        self
    }

    pub fn without_guards(mut self) -> Fixture {
        self.settings.speculate = false;
        self
    }

    /// Enters at the target of the method's first backward jump, which is in its first innermost loop.
    pub fn osr(mut self) -> Fixture {
        let body = self.vm.body(self.method).unwrap();
        self.osr = body.positions().find_map(|position| match *body.instr(position) {
            Instr::Goto { target } | Instr::If { target, .. } if target <= position => Some(target),
            _ => None,
        });
        self
    }

    /// Switches off all passes but these, the builder's and the three that tidy up.
    pub fn only(mut self, passes: &[&str]) -> Fixture {
        let basic = ["inlining", "intrinsics", "simplify", "straighten", "dead-code"];
        let others = stacklift_optimizer::passes::names()
            .into_iter()
            .filter(|name| !basic.contains(name) && !passes.contains(name));
        self.settings.disabled = others.map(String::from).collect();
        self
    }

    /// What the checker says of the graph as it is built, once that has been damaged.
    pub fn fault_after(&self, damage: impl FnOnce(&mut Graph)) -> String {
        let request = Request { method: self.method, osr: self.osr };
        let mut graph = stacklift_optimizer::build(&self.vm, request, &self.settings, &[]).unwrap();
        assert_eq!(check(&graph, &self.vm), Ok(()));
        damage(&mut graph);
        graph.apply_replacements();
        check(&graph, &self.vm).expect_err("the damage is found")
    }

    pub fn on(mut self, unit: VectorUnit) -> Fixture {
        self.settings.vector_unit = unit;
        self
    }

    /// What the passes have said of its loops and their vectors.
    pub fn verdicts(&self) -> Vec<&'static str> {
        let texts = self.optimized().decisions.into_iter().map(|decision| decision.text);
        texts.filter(|text| text.starts_with("loop vectorised") || text.starts_with("loop stays scalar")).collect()
    }

    /// The optimized graph.
    pub fn listing(&self) -> String {
        self.optimized().listing(&self.vm)
    }

    fn optimized(&self) -> Graph {
        let (request, mut last) = (Request { method: self.method, osr: self.osr }, None);
        match stacklift_optimizer::optimize(&self.vm, request, &self.settings, &mut |_, graph| {
            last = Some(graph.clone())
        }) {
            Ok(graph) => graph,
            Err(refusal) => panic!("{refusal}\n{}", last.map_or(String::new(), |graph| graph.listing(&self.vm))),
        }
    }
}
