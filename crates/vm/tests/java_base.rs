//! The methods of `java.base` compile, with the graph's checker and Cranelift's verifier on.
//!
//! A run takes one part of the classes, `STACKLIFT_TEST_PART=<index>/<count>`, and `scripts/compile-java-base` takes all.

use std::panic::catch_unwind;
use std::sync::mpsc;
use std::{env, thread};

use classfile::Constant;
use runtime::linking::resolve;
use runtime::prelude::*;
use runtime::{Class, Env, Loader, Method, loading};
use stacklift_vm::replay::Replay;
use stacklift_vm::{Entry, ExecutionMode, Options, Program, Share};

const DEFAULT_PART: &str = "0/40";

#[test]
fn every_method_compiles() {
    let part = env::var("STACKLIFT_TEST_PART").unwrap_or(DEFAULT_PART.into());
    let part = part.split_once('/').and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()));
    let (index, count) = part.expect("STACKLIFT_TEST_PART looks like 0/4");
    let checks = Options { verify_ir: true, assert_facts: true, ..Options::default() };
    let options = Options { mode: ExecutionMode::Compile, share: Share::Off, ..checks };
    let program = Program { entry: Entry::Class("None".into()), arguments: Vec::new() };
    let (sender, receiver) = mpsc::channel();
    let link = move |env: &mut Env, _: &Program| {
        _ = sender.send(linked_methods(env, index, count)?);
        Ok(())
    };
    assert_eq!(stacklift_vm::run_with(options, program, link).unwrap(), 0);

    // The VM lets only a thread of this name survive a panic.
    let (methods, compiler) = (receiver.recv().unwrap(), thread::Builder::new().name("stacklift compiler".into()));
    let total = methods.len();
    let refusals = compiler.stack_size(16 << 20).spawn(|| methods.into_iter().filter_map(refusal).collect());
    let refusals: Vec<String> = refusals.unwrap().join().unwrap();
    println!("{} of {total} methods compiled", total - refusals.len());
    assert!(total > 0 && refusals.is_empty(), "{}", refusals.join("\n"));
}

fn linked_methods(env: &mut Env, index: usize, count: usize) -> runtime::Result<Vec<Method>> {
    let mut methods = Vec::new();
    for name in loading::image().classes_of("java.base").skip(index).step_by(count) {
        let env = &mut env.scope();
        let class = loading::load(Some(env), Loader::BOOT, &name)?;
        class.link(env)?;
        resolve_pool(env, class);
        methods.extend(class.methods().filter(|method| method.code().is_some()));
    }
    Ok(methods)
}

/// Without this, nearly every instruction would compile to a call of the runtime, and nothing would be inlined.
fn resolve_pool(env: &mut Env, class: Class) {
    for (index, constant) in class.pool().entries().flatten() {
        let env = &mut env.scope();
        let resolved = match constant {
            Constant::Class { .. } => resolve::class(Some(env), class, index).map(drop),
            Constant::Field { .. } => resolve::field(Some(env), class, index).map(drop),
            Constant::Method { .. } => resolve::method(Some(env), class, index).map(drop),
            _ => Ok(()),
        };
        // A pool also names classes that its code may not use, such as the private ones among its inner classes.
        resolved.unwrap_or_else(|throw| env.discard(throw));
    }
}

fn refusal(method: Method) -> Option<String> {
    let compile = std::panic::AssertUnwindSafe(|| Replay::of(method).expect("there is a JIT").compile());
    let reason = catch_unwind(compile).unwrap_or(Err("the compiler panicked".into())).err()?;
    Some(format!("{}::{}: {reason}", method.holder(), method.name()))
}
