//! Each execution mode really runs the code that it claims to. Equal output alone cannot show that: a VM that
//! compiled nothing would print the same.

pub mod support;

use std::process::ExitCode;

use libtest_mimic::Failed;
use vm::ExecutionMode;

use support::compilations::Event;
use support::matrix::{self, Case};
use support::program;

fn main() -> ExitCode {
    matrix::run(&program::benchmarks(), uses_the_right_tier)
}

fn uses_the_right_tier(case: &Case) -> Result<(), Failed> {
    let outcome = case.run(case.stacklift().args(["-Xbatch", "--no-code-cache", "-XX:+PrintCompilation"]));
    let events: Vec<_> = outcome.success().lines().filter_map(Event::parse).collect();
    let forbid = |what: &str, is_wrong: fn(&Event) -> bool| {
        let lines: Vec<_> = events.iter().filter(|event| is_wrong(event)).map(|event| event.line).collect();
        if lines.is_empty() { Ok(()) } else { Err(format!("{what}:\n{}", lines.join("\n"))) }
    };
    let require = |prefix: String| {
        let is_named = |event: &Event| format!("{}::{}", event.class, event.method).starts_with(&prefix);
        let is_compiled = events.iter().any(|event| event.remark.is_empty() && is_named(event));
        if is_compiled { Ok(()) } else { Err(format!("nothing named {prefix}* was compiled")) }
    };

    forbid("the JIT refused", |event| event.remark.contains("refused:"))?;
    match case.mode {
        ExecutionMode::Interpret => forbid("-Xint compiled", |_| true)?,
        ExecutionMode::Compile => {
            require(format!("{}::main", case.program.main_class))?;
            forbid("-Xcomp left compiled code", |event| event.remark.contains("deoptimized:"))?;
        }
        // The other suites time start-up and the class library, and need not have a hot method of their own.
        ExecutionMode::Mixed if !case.program.name.starts_with("workloads/") => {}
        ExecutionMode::Mixed => require(case.program.main_class.clone())?,
    }
    Ok(())
}
