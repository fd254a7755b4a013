//! Values in words. No Java code runs for this, and no object is kept alive.

use std::collections::HashMap;

use classfile::{BasicType, Kind};
use interpreter::trace::Step;
use parking_lot::Mutex;
use runtime::objects::known::STRING;
use runtime::prelude::*;
use runtime::{Env, Obj, Value};

use super::report::{Held, State};
use crate::terminal::quoted;
use crate::{bytecode, names};

const MAX_STRING_LENGTH: usize = 24;

/// Numbers objects in the order in which they are first seen, telling them apart by their identity hashes.
#[derive(Default)]
pub struct Namer(Mutex<HashMap<i32, usize>>);

impl Namer {
    pub fn state(&self, env: &mut Env, step: &Step) -> State {
        let (code, pool) = (step.method.code(), step.method.holder().pool());
        let mut held = |slots: &[Option<Value>], are_locals: bool| {
            let filled = slots.iter().zip(0..).filter_map(|(value, slot)| Some(((*value)?, slot)));
            let described = filled.map(|(value, slot)| {
                let variable = code
                    .as_ref()
                    .filter(|_| are_locals)
                    .and_then(|code| bytecode::local_variable(code, pool, slot, step.offset));
                let declared =
                    variable.and_then(|(_, descriptor)| BasicType::from_letter(*descriptor.as_bytes().first()?));
                Held {
                    slot,
                    width: value.kind().slots(),
                    name: variable.map(|(name, _)| name.into()),
                    value: self.value(env, value, declared),
                }
            });
            described.collect()
        };
        State { locals: held(&step.locals, true), stack: held(&step.stack, false) }
    }

    fn value(&self, env: &mut Env, value: Value, declared: Option<BasicType>) -> String {
        match (value, declared) {
            (Value::Object(None), _) => "null".into(),
            (Value::Object(Some(object)), _) => self.object(env, object),
            (Value::Primitive(Kind::Long, slot), _) => format!("{}L", slot.long()),
            (Value::Primitive(Kind::Float, slot), _) => format!("{:?}f", slot.float()),
            (Value::Primitive(Kind::Double, slot), _) => format!("{:?}", slot.double()),
            (Value::Primitive(_, slot), Some(BasicType::Boolean)) => (slot.int() != 0).to_string(),
            (Value::Primitive(_, slot), Some(BasicType::Char))
                if let Some(letter) = char::from_u32(slot.int() as u32) =>
            {
                quoted(&letter.to_string(), '\'')
            }
            (Value::Primitive(_, slot), _) => slot.int().to_string(),
        }
    }

    /// `"text"`, `Integer(5)`, `int[3]#1` or `Date#2`.
    pub fn object(&self, env: &mut Env, object: Obj) -> String {
        let class = object.class();
        // Until its constructor has run, a string has no characters to read.
        let has_characters = || {
            class.declared_field("value", "[B").is_some_and(|field| field.read(env, Some(object)).object().is_some())
        };
        if class == STRING.get() && has_characters() {
            let text = object.to_rust_string();
            let start: String = text.chars().take(MAX_STRING_LENGTH).collect();
            return quoted(&start, '"') + if start.len() < text.len() { "…" } else { "" };
        }
        let name = names::simple(class.element());
        if let Some((ty, value)) = env.unbox(object) {
            return format!("{name}({})", self.value(env, value, Some(ty)));
        }
        let hash = env.identity_hash(object);
        let mut numbers = self.0.lock();
        let next = numbers.len() + 1;
        let number = numbers.entry(hash).or_insert(next);
        match std::iter::successors(class.component(), |class| class.component()).count() {
            0 => format!("{name}#{number}"),
            dimensions => format!("{name}[{}]{}#{number}", object.length(), "[]".repeat(dimensions - 1)),
        }
    }
}
