//! Calls the JDK from Rust: `cargo run --release -p stacklift-vm --example embed`.

use std::error::Error;
use std::time::Instant;

use stacklift_vm::{Exception, Java, Jvm, Options};

const CALLS: i32 = 1_000_000;

fn work(java: &mut Java) -> Result<(), Exception> {
    let show = java.class("java.util.Arrays")?.method::<(Vec<f64>,), String>("toString")?;
    println!("an array: {}", java.call(&show, &(vec![0.1, 1e21],))?);

    let parse = java.class("java.lang.Integer")?.method::<(String,), i32>("parseInt")?;
    if let Err(exception) = java.call(&parse, &("twelve".into(),)) {
        println!("an exception: {exception}, at {}", exception.stack_trace[0]);
    }

    let modulo = java.class("java.lang.Math")?.method::<(i32, i32), i32>("floorMod")?;
    let started = Instant::now();
    let sum: i32 = (0..CALLS).map(|number| java.call(&modulo, &(-number, 7))).sum::<Result<_, _>>()?;
    println!("{CALLS} calls gave {sum}, at {:?} each", started.elapsed() / CALLS.cast_unsigned());
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let jvm = Jvm::start(Options::default())?;
    jvm.enter(work)??;
    println!("{:#?}", jvm.statistics());
    Ok(jvm.shut_down()?)
}
