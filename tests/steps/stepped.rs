//! Steps through the installed code, and reads each place that `explain` claims for a variable.
//!
//! At each instruction, `explain` names a bytecode offset and some places. One frame of the interpreter, at that offset,
//! must have all their values at once, and these frames must follow each other through one call. An unrolled loop may
//! hand a round that it has begun to the plain loop, so the latest frame at that offset counts too.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use classfile::Kind;
use heap::layout::{ARRAY_LENGTH_OFFSET, CLASS_ID_OFFSET};
use os::steps::Registers;
use runtime::{Class, Id, Method};
use serde_json::Value;
use vm::journal::{self, Compilation, Watcher};

use crate::interpreted::{Call, Calls, Datum, Frame};

/// For each compilation.
const MAX_STEPS: usize = 10_000;
const IS_X86: bool = cfg!(target_arch = "x86_64");

struct Claim {
    /// Such as `l2` or `s0`.
    register: String,
    place: String,
    /// `None` if the interpreter was never seen to have a value there.
    kind: Option<Kind>,
}

/// What is said of one instruction.
struct Claims {
    instruction: String,
    offset: u16,
    claims: Vec<Claim>,
}

/// With what each place held.
type Observation = (Arc<Claims>, Vec<Option<Datum>>);

/// The steps of one call of compiled code.
struct Run {
    method: Method,
    /// It took over from the interpreter in a loop.
    is_osr: bool,
    observations: Vec<Observation>,
    /// The numbers of those that are the first after a kernel, which has done any number of rounds unobserved.
    leaps: Vec<usize>,
}

static RUNS: Mutex<Vec<Run>> = Mutex::new(Vec::new());

struct Stepper(&'static Calls);

fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

/// `examples` has one of the interpreter's frames for each offset.
fn claims_at(report: &Value, at: u64, instruction: &str, examples: &HashMap<u16, &Frame>) -> Option<Claims> {
    let covers = |range: &&Value| (range["start"].as_u64()..range["end"].as_u64()).contains(&Some(at));
    let offset = items(&report["moments"]).iter().find(covers).map(|moment| moment["offset"].as_u64().unwrap() as u16);
    let mut claims = Vec::new();
    for variable in items(&report["variables"]) {
        for place in items(&variable["values"]).iter().flat_map(|value| items(&value["places"])).filter(covers) {
            let [register, place] = [&variable["register"], &place["place"]].map(|text| text.as_str().unwrap());
            let example = examples.get(&offset.expect("a place is of some moment"));
            let kind = example.and_then(|frame| frame.get(register)).map(|datum| datum.0);
            claims.push(Claim { register: register.into(), place: place.into(), kind });
        }
    }
    Some(Claims {
        instruction: format!("{at:#x} {instruction}"),
        offset: offset.filter(|_| !claims.is_empty())?,
        claims,
    })
}

impl Watcher for Stepper {
    fn watches(&self, method: Method) -> bool {
        crate::is_subject(method)
    }

    fn installed(&self, compilation: Compilation) {
        let (report, method, start) =
            (study::explain_installed(&compilation).unwrap(), compilation.method, compilation.code.address);
        let pane = items(&report["panes"]).iter().find(|pane| pane["part"] == "machine").unwrap();
        assert!(pane["title"].as_str().unwrap().contains(&format!("({} byte", compilation.code.size)), "{method}");
        let frames = self.0.get(&method.to_string()).into_iter().flatten().flat_map(|call| &call.frames);
        let examples = frames.map(|frame| (frame.offset, frame)).collect();
        let (mut instructions, mut kernel_calls, mut was_address) = (HashMap::new(), Vec::new(), false);
        // The wide kernels follow, each under a heading without an address. No variable has a place in them.
        for line in items(&pane["lines"]).iter().take_while(|line| line["label"] != "") {
            let (label, text) = (line["label"].as_str().unwrap(), line["text"].as_str().unwrap());
            // On AArch64, the eight bytes of an address may lie among the instructions.
            let is_address = !IS_X86 && text.contains("<address");
            let is_data = std::mem::replace(&mut was_address, is_address) || is_address || text.starts_with(".byte");
            let at = u64::from_str_radix(&label[2..], 16).unwrap();
            kernel_calls.extend(text.contains("<kernel>").then_some(start + at as usize));
            instructions.extend(
                (!is_data).then(|| (start + at as usize, claims_at(&report, at, text, &examples).map(Arc::new))),
            );
        }
        let (addresses, mut runs): (Vec<_>, _) = (instructions.keys().copied().collect(), HashMap::new());
        let (mut steps, mut has_entered, mut has_leapt, is_osr) = (0, false, false, compilation.osr.is_some());
        let observe = move |address: usize, registers: &Registers| {
            has_entered |= address == start;
            if let Some(claims) = &instructions[&address] {
                let (mut all, frame) = (RUNS.lock().unwrap(), registers.get(if IS_X86 { "rbp" } else { "fp" }));
                if std::mem::take(&mut has_entered) {
                    runs.insert(frame, all.len());
                    all.push(Run { method, is_osr, observations: Vec::new(), leaps: Vec::new() });
                }
                let contents = claims.claims.iter().map(|claim| read(claim, registers)).collect();
                let run: &mut Run = &mut all[runs[&frame]];
                run.leaps.extend(std::mem::take(&mut has_leapt).then_some(run.observations.len()));
                run.observations.push((claims.clone(), contents));
            }
            has_leapt |= kernel_calls.contains(&address);
            steps += 1;
            steps < MAX_STEPS
        };
        // SAFETY: the addresses are those of the disassembly, the code is not published yet, and the programs call
        // their subjects from one thread. Compiled code holds no lock of Rust's.
        unsafe { os::steps::watch(addresses.into_iter(), Box::new(observe)) }.unwrap();
    }
}

/// A place is a register, or a slot such as `[rsp + 0x10]`.
fn read(Claim { place, kind, .. }: &Claim, registers: &Registers) -> Option<Datum> {
    let bits = match place.strip_prefix('[') {
        Some(slot) => {
            let offset =
                slot.trim_end_matches(']').split_once("0x").map(|(_, hex)| u64::from_str_radix(hex, 16).unwrap());
            let address = registers.get(if IS_X86 { "rsp" } else { "sp" }).unwrap() + offset.unwrap_or(0);
            // SAFETY: it lies in the frame of the code that has stopped.
            unsafe { (address as *const u64).read_unaligned() }
        }
        None => registers.get(place).unwrap_or_else(|| panic!("{place} is no register")),
    };
    match (*kind)? {
        Kind::Reference if bits == 0 => Some(Datum::NULL),
        Kind::Reference if bits >> 32 == 0 || !bits.is_multiple_of(8) => None,
        // SAFETY: it is an object if the claim is true. If not, the test fails either way.
        Kind::Reference => Some(unsafe {
            let word = |offset: usize| ((bits as usize + offset) as *const u32).read();
            Datum::object(Class::from_bits(word(CLASS_ID_OFFSET)), || word(ARRAY_LENGTH_OFFSET))
        }),
        kind => Some(Datum::number(kind, bits)),
    }
}

fn agrees(frame: &Frame, (claims, contents): &Observation) -> bool {
    let is_right =
        |(claim, content): (&Claim, &Option<Datum>)| content.is_some() && frame.get(&claim.register) == *content;
    frame.offset == claims.offset && claims.claims.iter().zip(contents).all(is_right)
}

/// How many observations the call bears out, and the frame that it has then got to.
fn follow(call: &Call, observations: &[Observation]) -> (usize, usize) {
    let mut reached = 0;
    for (count, observation) in observations.iter().enumerate() {
        let latest = call.frames[..=reached].iter().rposition(|frame| frame.offset == observation.0.offset);
        let from = latest.unwrap_or(reached);
        match call.frames[from..].iter().position(|frame| agrees(frame, observation)) {
            Some(distance) => reached = reached.max(from + distance),
            None => return (count, reached),
        }
    }
    (observations.len(), reached)
}

/// Says on standard error how many places were checked, or which were wrong.
pub fn check(run: impl FnOnce(), calls: Calls) -> bool {
    let calls = &*Box::leak(Box::new(calls));
    journal::watch(Stepper(calls));
    run();
    let (mut checked, mut faults) = (0, HashMap::new());
    for Run { method, is_osr, observations, leaps } in RUNS.lock().unwrap().iter() {
        let outcomes = calls[&method.to_string()].iter().map(|call| (follow(call, observations), call));
        let ((count, reached), call) = outcomes.max_by_key(|&((count, _), call)| (count, call.is_cut)).unwrap();
        checked += observations[..count].iter().map(|(_, contents)| contents.len()).sum::<usize>();
        let Some((claims, contents)) = observations.get(count) else { continue };
        let next = call.frames[reached..].iter().find(|frame| frame.offset == claims.offset);
        // What was not recorded cannot be judged. Code gets there by the last rounds of a loop or by a kernel, starts
        // there, or comes to an offset that the rest of the record does not have.
        let may_be_beyond = reached * 2 > call.frames.len() || leaps.contains(&count) || *is_osr && count == 0;
        if !(call.is_cut && (may_be_beyond || next.is_none())) {
            let line = |(claim, content): (&Claim, &Option<Datum>)| {
                let expected = next.and_then(|frame| frame.get(&claim.register));
                format!("\n  {} in {}: {content:?}, but the interpreter has {expected:?}", claim.register, claim.place)
            };
            let lines: String = claims.claims.iter().zip(contents).map(line).collect();
            faults
                .entry(*method)
                .or_insert(format!("{method} at {}, for @{}:{lines}", claims.instruction, claims.offset));
        }
    }
    faults.values().for_each(|fault| eprintln!("{fault}"));
    eprintln!("{checked} places checked in {} methods", calls.len());
    faults.is_empty() && checked >= 100 * calls.len()
}
