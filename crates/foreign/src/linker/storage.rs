//! Reads the JDK's description of a call.

use classfile::{BasicType, Kind};
use codegen::Storage;
use runtime::prelude::*;
use runtime::{Class, Env, KnownClass, KnownField, Obj, Reference, Result, exception, faults};

static STORAGE: KnownClass = KnownClass::new("jdk/internal/foreign/abi/VMStorage");
static TYPE: KnownField<i8> = STORAGE.field("type");
static INDEX: KnownField<i32> = STORAGE.field("indexOrOffset");

const INTEGER: i8 = 0;
const VECTOR: i8 = 1;
/// x86-64 has a type for the x87 registers before it.
const STACK: i8 = if cfg!(target_arch = "x86_64") { 3 } else { 2 };
const PLACEHOLDER: i8 = STACK + 1;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Argument,
    Result,
}

/// `number` is the register's encoding.
fn integer_register(number: usize, role: Role) -> Option<Storage> {
    let among = |numbers: &[usize]| numbers.iter().position(|&known| known == number).map(Storage::Integer);
    match (cfg!(target_arch = "x86_64"), role, number) {
        (true, Role::Argument, 0) => Some(Storage::FloatCount),
        (true, Role::Argument, _) => among(&[7, 6, 2, 1, 8, 9]),
        (true, Role::Result, _) => among(&[0, 2]),
        (false, _, 8) => Some(Storage::IndirectResult),
        (false, ..) => Some(Storage::Integer(number)),
    }
}

/// Of a `VMStorage[]`. The null that stands for the offset into an array is left out.
pub fn storages(env: &mut Env, array: Obj, role: Role) -> Result<Vec<Storage>> {
    let env = &env.scope();
    let read = |storage: Obj| {
        let (ty, index) = (storage.get(&TYPE), storage.get(&INDEX) as usize);
        let storage = match ty {
            INTEGER => integer_register(index, role),
            VECTOR => Some(Storage::Float(index)),
            STACK => index.is_multiple_of(8).then_some(Storage::Stack(index / 8)),
            PLACEHOLDER => [Storage::Target, Storage::ReturnBuffer, Storage::CapturedState].get(index).copied(),
            _ => None,
        };
        storage
            .ok_or_else(|| exception!(UnsupportedOperationException, "no value can be passed in storage {ty}:{index}"))
    };
    (0..array.length()).filter_map(|index| array.element(env, index)).map(read).collect()
}

/// The kinds of the parameters and the result of a `MethodType`.
pub fn kinds(env: &mut Env, method_type: Obj) -> Result<(Vec<Kind>, Option<Kind>)> {
    static METHOD_TYPE: KnownClass = KnownClass::new("java/lang/invoke/MethodType");
    static PARAMETERS: KnownField<Reference> = METHOD_TYPE.field("ptypes");
    static RESULT: KnownField<Reference> = METHOD_TYPE.field("rtype");
    let env = &env.scope();
    let kind = |class: Option<Obj>| Class::of_mirror(class?).basic().map(BasicType::kind);
    let parameters = method_type.get_object(env, &PARAMETERS).ok_or_else(faults::null_pointer)?;
    let parameters = (0..parameters.length()).filter_map(|index| kind(parameters.element(env, index))).collect();
    Ok((parameters, kind(method_type.get_object(env, &RESULT))))
}
