//! The body of a method: instructions, labels, handlers and stack maps.

use std::collections::HashMap;
use std::sync::LazyLock;

use classfile::opcode::*;
use classfile::{Assembler, BasicType, InvokeKind, Label};

use super::{Statement, constants};

const DEFAULT_SLOTS: u16 = 16;

static OPCODES: LazyLock<HashMap<String, u8>> =
    LazyLock::new(|| (0..=u8::MAX).filter_map(|opcode| Some((mnemonic(opcode)?, opcode))).collect());

struct Body<'a, 'p> {
    code: &'a mut Assembler<'p>,
    labels: HashMap<String, Label>,
    offsets: HashMap<String, u16>,
    /// Each stack map's offset, and what follows that in a `full_frame`.
    frames: Vec<(u16, Vec<u8>)>,
}

pub fn write(code: &mut Assembler, statements: &[Statement]) {
    (code.max_stack, code.max_locals) = (DEFAULT_SLOTS, DEFAULT_SLOTS);
    let mut body = Body { code, labels: HashMap::new(), offsets: HashMap::new(), frames: Vec::new() };
    statements.iter().for_each(|statement| body.statement(&statement[0], &statement[1..]));
    let (mut table, mut next) = ((body.frames.len() as u16).to_be_bytes().to_vec(), 0);
    for (offset, types) in &body.frames {
        table.extend([&[255], &(offset - next).to_be_bytes()[..], types].concat());
        next = offset + 1;
    }
    if !body.frames.is_empty() {
        body.code.attribute("StackMapTable", &table);
    }
}

impl Body<'_, '_> {
    fn label(&mut self, name: &str) -> Label {
        *self.labels.entry(name.into()).or_insert_with(|| self.code.label())
    }

    fn statement(&mut self, keyword: &str, words: &[String]) {
        let offset = self.code.offset() as u16;
        match keyword {
            "stack" => self.code.max_stack = words[0].parse().unwrap(),
            "locals" => self.code.max_locals = words[0].parse().unwrap(),
            "print" => {
                _ = self.code.invoke(InvokeKind::Static, "Cases", "print", &format!("({})V", printed(&words[0])))
            }
            "catch" => {
                let [start, end, target] = [0, 1, 2].map(|number| self.label(&words[number]));
                self.code.handler(start, end, target, words.get(3).map(String::as_str));
            }
            "frame" => {
                let mut parts = words.split(|word| word == "/");
                let types = [(); 2].map(|()| self.types(parts.next().unwrap_or_default())).concat();
                self.frames.push((offset, types));
            }
            "bytes" => {
                let bytes = constants::bytes(self.code.pool, words);
                self.code.bytes(&bytes);
            }
            "table" => {
                let data = constants::bytes(self.code.pool, &words[1..]);
                self.code.attribute(&words[0], &data);
            }
            _ if let Some(name) = keyword.strip_suffix(':') => {
                let label = self.label(name);
                self.code.bind(label);
                self.offsets.insert(name.into(), offset);
            }
            _ => self.instruction(*OPCODES.get(keyword).unwrap_or_else(|| panic!("`{keyword}` is unknown")), words),
        }
    }

    fn types(&mut self, words: &[String]) -> Vec<u8> {
        let mut bytes = (words.len() as u16).to_be_bytes().to_vec();
        for word in words {
            match (
                ["top", "I", "F", "D", "J", "null", "this"].iter().position(|name| name == word),
                word.strip_prefix("new:"),
            ) {
                (Some(tag), _) => bytes.push(tag as u8),
                (_, Some(label)) => bytes.extend([&[8], &self.offsets[label].to_be_bytes()[..]].concat()),
                _ => bytes.extend([&[7], &self.code.pool.class(word).to_be_bytes()[..]].concat()),
            }
        }
        bytes
    }

    fn instruction(&mut self, opcode: u8, words: &[String]) {
        let number = |position: usize| words[position].parse::<i32>().unwrap();
        match opcode {
            BIPUSH => self.code.bytes(&[opcode, number(0) as u8]),
            SIPUSH => self.code.indexed(opcode, number(0) as u16),
            LDC | LDC_W | LDC2_W => match constants::index(self.code.pool, &words[0]) {
                index @ ..256 if opcode == LDC => self.code.bytes(&[LDC, index as u8]),
                index => self.code.indexed(opcode.max(LDC_W), index),
            },
            ILOAD..=ALOAD | ISTORE..=ASTORE | RET => self.code.on_slot(opcode, number(0) as u16),
            IINC => match (u8::try_from(number(0)), i8::try_from(number(1))) {
                (Ok(slot), Ok(by)) => self.code.bytes(&[IINC, slot, by as u8]),
                _ => self.code.op(WIDE).indexed(IINC, number(0) as u16).bytes(&(number(1) as i16).to_be_bytes()),
            },
            IFEQ..=JSR | IFNULL..=JSR_W => {
                let target = self.label(&words[0]);
                self.code.branch(opcode, target)
            }
            TABLESWITCH => {
                let targets = Vec::from_iter(words.iter().map(|word| self.label(word)));
                self.code.table_switch(&targets[1..], targets[0])
            }
            LOOKUPSWITCH => {
                let default = self.label(&words[0]);
                let cases =
                    Vec::from_iter((1..words.len()).step_by(2).map(|at| (number(at), self.label(&words[at + 1]))));
                self.code.lookup_switch(&cases, default)
            }
            GETSTATIC..=PUTFIELD => {
                let index = constants::field(self.code.pool, &words[0], &words[1]);
                self.code.indexed(opcode, index)
            }
            INVOKEVIRTUAL..=INVOKEINTERFACE => {
                use InvokeKind::*;
                let kind = [Virtual, Special, Static, Interface][usize::from(opcode - INVOKEVIRTUAL)];
                let in_interface = words.get(2).map_or(kind == Interface, |word| word == "interface");
                let index = constants::method(self.code.pool, &words[0], &words[1], in_interface);
                self.code.invoke_index(kind, index, &words[1])
            }
            INVOKEDYNAMIC => {
                let index = self.code.pool.call_site(number(0) as u16, &words[1], &words[2]);
                self.code.invoke_index(InvokeKind::Dynamic, index, &words[2])
            }
            NEW | ANEWARRAY | CHECKCAST | INSTANCEOF => self.code.on_class(opcode, &words[0]),
            MULTIANEWARRAY => self.code.on_class(opcode, &words[0]).bytes(&[number(1) as u8]),
            NEWARRAY => {
                let element = BasicType::PRIMITIVES.iter().position(|element| element.name() == words[0]).unwrap();
                self.code.bytes(&[opcode, element as u8 + 4])
            }
            _ => self.code.op(opcode),
        };
    }
}

/// The descriptor for the letter that starts the typed mnemonics.
fn printed(letter: &str) -> &'static str {
    classfile::Kind::ALL["ilfda".find(letter).unwrap()].basic().descriptor()
}
