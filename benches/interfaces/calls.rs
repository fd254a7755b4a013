//! Calls `Math.floorMod` from Rust, through Stacklift's API or through HotSpot's JNI. Arguments: vm, calls.

use std::error::Error;

use jni::signature::{Primitive, ReturnType};
use jni::{InitArgsBuilder, JValue, JavaVM, jni_sig, jni_str};
use stacklift_vm::{Jvm, Options};

fn on_stacklift(calls: i32) -> Result<i32, Box<dyn Error>> {
    Ok(Jvm::start(Options::default())?.enter(|java| {
        let modulo = java.class("java.lang.Math")?.method::<(i32, i32), i32>("floorMod")?;
        (0..calls).map(|number| java.call(&modulo, &(-number, 7))).sum::<Result<_, _>>()
    })??)
}

fn on_hotspot(calls: i32) -> Result<i32, Box<dyn Error>> {
    let sum = JavaVM::new(InitArgsBuilder::new().build()?)?.attach_current_thread(|env| {
        let math = env.find_class(jni_str!("java/lang/Math"))?;
        let modulo = env.get_static_method_id(&math, jni_str!("floorMod"), jni_sig!("(II)I"))?;
        let call = |number: i32| {
            let (arguments, int) =
                ([-number, 7].map(|it| JValue::Int(it).as_jni()), ReturnType::Primitive(Primitive::Int));
            // SAFETY: the method is the class's own, takes two ints and returns one.
            unsafe { env.call_static_method_unchecked(&math, modulo, int, &arguments) }?.i()
        };
        (0..calls).map(call).sum::<Result<_, _>>()
    });
    Ok(sum?)
}

fn main() -> Result<(), Box<dyn Error>> {
    let sum = match &std::env::args().skip(1).collect::<Vec<_>>()[..] {
        [vm, calls] if vm == "stacklift" => on_stacklift(calls.parse()?)?,
        [vm, calls] if vm == "hotspot" => on_hotspot(calls.parse()?)?,
        _ => return Err("the arguments are `stacklift` or `hotspot`, and a number of calls".into()),
    };
    println!("{sum}");
    Ok(())
}
