//! The truth: the interpreter's frame before each bytecode, in each call of a method.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Mutex;
use std::{fs, io};

use classfile::{Bytecode, Kind};
use interpreter::trace::{self, Step, Tracer};
use runtime::{Class, Env, Method, Obj, Value};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

/// Of a longer call, only the start is recorded.
const MAX_FRAMES: usize = 4000;

/// A value, in a form that is the same in another run.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Datum(pub Kind, u64);

impl Datum {
    pub const NULL: Datum = Datum(Kind::Reference, 0);

    /// From the low bits of a slot or a register.
    pub fn number(kind: Kind, bits: u64) -> Datum {
        // Which NaN an operation yields is not defined.
        Datum(
            kind,
            match kind {
                Kind::Float if f32::from_bits(bits as u32).is_nan() => u64::MAX,
                Kind::Double if f64::from_bits(bits).is_nan() => u64::MAX,
                Kind::Int | Kind::Float => bits & u64::from(u32::MAX),
                _ => bits,
            },
        )
    }

    /// A hash of an object's class and, for an array, its length.
    pub fn object(class: Class, length: impl FnOnce() -> u32) -> Datum {
        // The name of a lambda's class ends in its address.
        let name = class.name().split("$$").next().unwrap_or_default();
        let length = if class.is_array() { length() } else { 0 };
        Datum(Kind::Reference, xxh3_64(name.as_bytes()) >> 32 << 32 | u64::from(length))
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Frame {
    pub offset: u16,
    pub locals: Vec<Option<Datum>>,
    pub stack: Vec<Option<Datum>>,
}

impl Frame {
    /// A register is named as `l2` or `s0`.
    pub fn get(&self, register: &str) -> Option<Datum> {
        let slots = if register.starts_with('l') { &self.locals } else { &self.stack };
        *slots.get(register[1..].parse::<usize>().ok()?)?
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Call {
    pub frames: Vec<Frame>,
    pub is_cut: bool,
}

/// By method.
pub type Calls = HashMap<String, Vec<Call>>;

#[derive(Default)]
struct Recorder {
    calls: Calls,
    /// The frame of each call that has not ended, and the number of that call.
    running: Vec<(usize, usize)>,
}

struct Shared(Mutex<Recorder>);

impl Tracer for Shared {
    fn traces(&self, method: Method) -> bool {
        crate::is_subject(method)
    }

    fn step(&self, _: &mut Env, step: &Step) {
        let Recorder { calls, running } = &mut *self.0.lock().unwrap();
        let (calls, code) = (calls.entry(step.method.to_string()).or_default(), step.method.code().unwrap());
        if running.last().is_none_or(|&(frame, _)| frame != step.frame) {
            running.push((step.frame, calls.len()));
            calls.push(Call::default());
        }
        let number = running[running.len() - 1].1;
        if let Ok((Bytecode::Return(_), _)) = Bytecode::decode(code.bytes, step.offset.into()) {
            running.pop();
        }
        let datum = |value: &Option<Value>| {
            value.map(|value| match value {
                Value::Primitive(kind, slot) => Datum::number(kind, slot.0),
                Value::Object(None) => Datum::NULL,
                Value::Object(Some(object)) => Datum::object(object.class(), || object.length() as u32),
            })
        };
        let call = &mut calls[number];
        call.is_cut = call.frames.len() == MAX_FRAMES;
        if !call.is_cut {
            let [locals, stack] = [&step.locals, &step.stack].map(|values| values.iter().map(datum).collect());
            call.frames.push(Frame { offset: step.offset, locals, stack });
        }
    }

    fn thrown(&self, _: &mut Env, _: Obj, handler: Option<u16>) {
        if handler.is_none() {
            self.0.lock().unwrap().running.pop();
        }
    }
}

pub fn record(run: impl FnOnce(), file: &Path) -> io::Result<()> {
    let tracer = Box::leak(Box::new(Shared(Mutex::default())));
    trace::install(tracer);
    trace::listen(true);
    run();
    fs::write(file, postcard::to_allocvec(&tracer.0.lock().unwrap().calls).map_err(io::Error::other)?)
}

pub fn load(file: &Path) -> Calls {
    postcard::from_bytes(&fs::read(file).unwrap()).unwrap()
}
