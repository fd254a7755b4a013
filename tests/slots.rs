//! The textbook cases of local slots: how large a frame is, when a slot is reused, and what it keeps alive.

pub mod support;

use std::fs;

use classfile::{ClassFile, Code, Kind, MethodType};
use regcode::{Body, Folding, Reg, Source, translate};

use support::program::Program;
use support::{compile, jdks, process, repository};

fn program(name: &str) -> Program {
    Program::at(&repository().join(format!("tests/java/{name}.java")))
}

/// One operation for each bytecode, so that the stack registers are the true operand stack.
fn literal_body(program: &Program, method: &str) -> Body {
    let classes = compile::classes(jdks::newest(), program);
    let bytes = fs::read(classes.join(&program.main_class).with_extension("class")).unwrap();
    let file = ClassFile::parse(&bytes).unwrap();
    let pool = file.pool();
    let method = file.methods.iter().find(|found| pool.text(found.name) == Ok(method)).unwrap();
    let descriptor = MethodType::parse(pool.text(method.descriptor).unwrap()).unwrap();
    let code = Code::of(method.attributes, pool).unwrap().unwrap();
    let source = Source { pool, this_class: file.this_class, access: method.access, descriptor, code };
    translate(&source, Folding::Literal).unwrap()
}

fn definitions(body: &Body) -> impl Iterator<Item = (Kind, Reg)> {
    body.instrs.iter().filter_map(|instr| instr.definition())
}

fn stores(body: &Body) -> Vec<(Kind, u16)> {
    definitions(body).filter(|&(_, reg)| reg < body.stack_base()).map(|(kind, reg)| (kind, reg.0)).collect()
}

#[test]
fn an_int_a_double_and_a_date_take_five_slots_and_a_stack_of_two() {
    let body = literal_body(&program("lang/FiveSlots"), "main");
    assert_eq!(body.max_locals, 5);
    assert_eq!(stores(&body), [(Kind::Int, 1), (Kind::Double, 2), (Kind::Reference, 4)]);
    let highest = definitions(&body).map(|(kind, reg)| reg.0 + kind.slots()).max().unwrap();
    assert_eq!(highest - body.stack_start, 2);
}

#[test]
fn a_blocks_variable_gives_its_slot_to_a_later_one() {
    let body = literal_body(&program("gc/FinishedBlock"), "slotIsTaken");
    assert_eq!(body.max_locals, 1);
    assert_eq!(stores(&body), [(Kind::Reference, 0), (Kind::Int, 0)]);
}

/// The kilobytes before, after and in all, and the seconds, from `[Full GC (cause) 9K->5K(20K), 0.1 secs]`.
fn figures(line: &str) -> Option<[f64; 4]> {
    let (before, rest) = line.split_once("(System.gc()) ")?.1.split_once("K->")?;
    let (after, rest) = rest.split_once("K(")?;
    let (capacity, rest) = rest.split_once("K), ")?;
    Some([before, after, capacity, rest.strip_suffix(" secs]")?].map(|number| number.parse().unwrap()))
}

#[test]
fn an_interpreted_frame_keeps_an_array_until_its_slot_is_written() {
    const ARRAY_KB: f64 = 65536.0;
    let program = program("gc/FinishedBlock");
    for jdk in jdks::all() {
        let mut command = process::stacklift(jdk);
        let outcome =
            process::run(program.launch(command.args(["-Xint", "-verbose:gc"]), &compile::classes(jdk, &program)));
        let collections: Vec<[f64; 4]> = outcome.success().lines().filter_map(figures).collect();
        let survives: Vec<bool> = collections.iter().map(|&[_, after, ..]| after >= ARRAY_KB).collect();
        assert_eq!(survives, [true, false, false], "{outcome}");
        for [before, after, capacity, seconds] in collections {
            assert!(before >= ARRAY_KB && after <= capacity && seconds > 0.0, "{outcome}");
        }
    }
}
