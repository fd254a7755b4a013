//! What the writer writes, the reader reads; and a damaged file is an error.

use stacklift_classfile::opcode::*;
use stacklift_classfile::*;

fn sample() -> Vec<u8> {
    let mut class = ClassWriter::new(Version::of_java(17), Access::PUBLIC, "p/\u{1f600}", "java/lang/Object", &["p/I"]);
    class.field(Access::PRIVATE, "count", "J");
    class.method(Access::STATIC, "pick", "(I)I", |code| {
        let (one, other) = (code.label(), code.label());
        code.load(Kind::Int, 0).table_switch(0, &[one], other);
        code.bind(one).int(100_000).store(Kind::Int, 300).bind(other).int(-2).op(IRETURN);
    });
    class.finish()
}

#[test]
fn a_written_class_reads_back() {
    let bytes = sample();
    let class = ClassFile::parse(&bytes).unwrap();
    let pool = class.pool();
    assert_eq!(class.name(), Ok("p/\u{1f600}"));
    assert_eq!(pool.class_name(class.interfaces[0]), Ok("p/I"));
    assert_eq!(pool.text(class.fields[0].descriptor), Ok("J"));

    let code = Code::of(class.methods[0].attributes, pool).unwrap().unwrap();
    let instructions: Vec<_> = code.instructions().map(Result::unwrap).collect();
    let (_, Bytecode::Switch(switch)) = instructions[1] else { panic!("{instructions:?}") };
    assert_eq!(switch.cases().collect::<Vec<_>>(), [(0, instructions[2].0)]);
    assert_eq!(switch.default, instructions[4].0);
    assert_eq!(instructions[3].1, Bytecode::Store { kind: Kind::Int, slot: 300 });
    assert_eq!(instructions[4].1, Bytecode::Int(-2));
    assert_eq!(code.max_locals, 301);
}

#[test]
fn every_truncation_is_reported() {
    let bytes = sample();
    for length in 0..bytes.len() {
        assert_eq!(ClassFile::parse(&bytes[..length]).err(), Some(FormatError::Truncated));
    }
    assert_eq!(ClassFile::parse(&[&bytes[..], &[0]].concat()).err(), Some(FormatError::TrailingBytes));
}

#[test]
fn conversions_decode_to_their_types() {
    for (opcode, from, to) in [
        (I2L, Kind::Int, BasicType::Long),
        (L2I, Kind::Long, BasicType::Int),
        (F2D, Kind::Float, BasicType::Double),
        (D2F, Kind::Double, BasicType::Float),
        (I2C, Kind::Int, BasicType::Char),
    ] {
        assert_eq!(Bytecode::decode(&[opcode], 0), Ok((Bytecode::Convert { from, to }, 1)));
    }
    assert_eq!(mnemonic(0xc9).as_deref(), Some("jsr_w"));
}
