//! The conversions that reflection applies to an argument: unboxing, then widening (JLS 5.1.2).

use classfile::BasicType;
use runtime::{Env, Obj, Result, Throw, Value, exception};

pub fn mismatch() -> Throw {
    exception!(IllegalArgumentException, "argument type mismatch")
}

pub fn widen<'s>(value: Value<'s>, from: BasicType, to: BasicType) -> Result<Value<'s>> {
    use BasicType::*;
    let slot = value.slot();
    Ok(match (from, to) {
        _ if from == to => value,
        (Byte, Short) | (Byte | Short | Char, Int) => value,
        (Byte | Short | Char | Int, Long) => i64::from(slot.int()).into(),
        (Byte | Short | Char | Int, Float) => (slot.int() as f32).into(),
        (Byte | Short | Char | Int, Double) => f64::from(slot.int()).into(),
        (Long, Float) => (slot.long() as f32).into(),
        (Long, Double) => (slot.long() as f64).into(),
        (Float, Double) => f64::from(slot.float()).into(),
        _ => return Err(mismatch()),
    })
}

pub fn unbox_as<'s>(env: &Env<'s>, boxed: Option<Obj>, to: BasicType) -> Result<Value<'s>> {
    let (from, value) = env.unbox(boxed.ok_or_else(|| exception!(IllegalArgumentException))?).ok_or_else(mismatch)?;
    widen(value, from, to)
}
