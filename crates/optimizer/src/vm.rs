//! The optimizer's only view of the running program.
//!
//! Every question is free of side effects: nothing is loaded, linked or initialised to answer it. A `None` says that
//! the answer is not known yet. Apart from profiles and assumptions, an answer that is given stays true.

use classfile::{BasicType, InvokeKind};
use regcode::{Body, Intrinsic, Position};

use crate::ir::{Constant, Reason};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ClassId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct MethodId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FieldId(pub u32);

/// An object that is known at compile time. Within one compilation, equal ids mean the same object and unequal ids
/// different ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ObjectId(pub u32);

/// An instruction of the register form.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Site {
    pub method: MethodId,
    pub position: Position,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct ClassInfo {
    pub is_interface: bool,
    /// It can have no subtypes: a final class, or an array of primitives or of such a class.
    pub is_final: bool,
    pub is_initialized: bool,
    /// Its initialisation has not even begun.
    pub is_untouched: bool,
    /// The bytes of an instance, if allocating one takes nothing but memory.
    pub instance_size: Option<u32>,
    /// For an array class, what it holds.
    pub element: Option<BasicType>,
    /// For an array of references, the class of the elements.
    pub component: Option<ClassId>,
    pub is_cloneable: bool,
    /// The constructor of `Object` and `clone` hand its instances to the finalizer.
    pub has_finalizer: bool,
    /// A `java.lang.ref.Reference`: the collector must see it, so its allocation is never removed.
    pub is_reference: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct MethodInfo {
    pub holder: ClassId,
    pub is_static: bool,
    /// Nothing can override it.
    pub is_final: bool,
    pub is_abstract: bool,
    /// A constructor that sets final fields.
    pub publishes: bool,
    /// It checks that a buffer or a memory segment is still open, and then accesses it.
    pub is_scoped: bool,
    /// The bytes of bytecode; zero if there is none.
    pub code_size: u32,
    /// The bytes of machine code, if it has been compiled on its own.
    pub compiled_size: Option<u32>,
    pub inlining: Inlining,
    pub intrinsic: Option<Intrinsic>,
    pub result: Option<BasicType>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Inlining {
    Default,
    Always,
    Never,
    /// The method is empty, and a call of it becomes an [`Op::Blackhole`](crate::ir::Op::Blackhole).
    Blackhole,
}

#[derive(Clone, Copy, Debug)]
pub struct FieldInfo {
    pub id: FieldId,
    pub holder: ClassId,
    pub ty: BasicType,
    /// From the start of the object; for a static field, its address.
    pub offset: u32,
    pub is_volatile: bool,
    pub is_final: bool,
    /// Final, and beyond the reach of reflection.
    pub is_trusted: bool,
    /// The declared class, if the verifier vouches for it: it does not for interfaces.
    pub class: Option<ClassId>,
}

/// What a `valueOf` method does.
#[derive(Clone, Copy, Debug)]
pub struct Boxing {
    pub field: FieldInfo,
    /// The shared boxes of consecutive values.
    pub cache: ObjectId,
}

/// How a call finds the method that it runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dispatch {
    /// The method itself, which has no receiver.
    Static,
    /// The method itself, on a receiver.
    Direct,
    Virtual,
    /// The receiver must implement this interface.
    Interface(ClassId),
    /// `MethodHandle.invokeBasic`: the target of the receiver's form.
    InvokeBasic,
    /// `MethodHandle.linkToStatic` and its kin: the last argument names the method, and is not passed on.
    LinkTo(InvokeKind),
}

#[derive(Clone, Copy, Debug)]
pub struct Callee {
    pub method: MethodId,
    pub dispatch: Dispatch,
    /// One more argument, from the linking of `invokedynamic` or a signature-polymorphic call.
    pub appendix: Option<ObjectId>,
}

/// The classes that the interpreter saw at a call, a cast or an `instanceof`.
#[derive(Clone, Debug, Default)]
pub struct TypeProfile {
    /// The most frequent comes first.
    pub classes: Vec<(ClassId, u32)>,
    pub others: u32,
    pub nulls: u32,
}

pub trait Vm {
    fn class(&self, class: ClassId) -> ClassInfo;
    fn method(&self, method: MethodId) -> MethodInfo;
    fn body(&self, method: MethodId) -> Option<Body>;
    /// Such as `java.lang.String`.
    fn class_name(&self, class: ClassId) -> String;
    /// Such as `java.lang.String::length`.
    fn method_name(&self, method: MethodId) -> String;
    /// Such as `value`.
    fn field_name(&self, field: FieldId) -> String;

    fn is_subtype(&self, class: ClassId, of: ClassId) -> bool;
    fn array_of(&self, component: ClassId) -> Option<ClassId>;
    /// For [`BasicType::Reference`], `Object[]`.
    fn basic_array(&self, element: BasicType) -> ClassId;
    /// The declared class of an argument, counting the receiver, if the verifier vouches for it.
    fn argument_class(&self, method: MethodId, argument: usize) -> Option<ClassId>;
    /// The declared class of the result, if the verifier vouches for it.
    fn result_class(&self, method: MethodId) -> Option<ClassId>;
    /// What a virtual or interface call of `method` runs on an instance of `receiver`, unless it fails.
    fn select(&self, receiver: ClassId, method: MethodId) -> Option<MethodId>;
    /// Whether `OutOfMemoryError` is a subtype of the class.
    fn catches_out_of_memory(&self, class: ClassId) -> bool;
    /// For a method such as `Integer.valueOf(int)`, once its cache has been filled.
    fn boxing(&self, method: MethodId) -> Option<Boxing>;
    /// The instance field of `class` that lies at `offset`.
    fn field_at(&self, class: ClassId, offset: u32) -> Option<FieldInfo>;

    /// The field of a `java.lang.ref.Reference` that the collector clears.
    fn referent(&self) -> Option<FieldInfo>;
    /// The field of a `java.lang.Thread` that `ScopedValue.get` looks in first.
    fn scoped_value_cache(&self) -> Option<FieldInfo>;

    // Entries of the constant pool of `user`'s class, if they resolve without error for this use.
    fn linked_class(&self, user: MethodId, index: u16) -> Option<ClassId>;
    fn linked_field(&self, user: MethodId, index: u16, is_static: bool, is_store: bool) -> Option<FieldInfo>;
    fn linked_call(&self, user: MethodId, offset: u16, kind: InvokeKind, index: u16) -> Option<Callee>;
    fn linked_constant(&self, user: MethodId, index: u16) -> Option<Constant>;

    fn class_of(&self, object: ObjectId) -> ClassId;
    fn array_length(&self, array: ObjectId) -> Option<i32>;
    /// The value of a field that will not change again. `holder` is `None` for a static field.
    fn constant_field(&self, holder: Option<ObjectId>, field: FieldId) -> Option<Constant>;
    /// An element that will not change again, of an array that came from a `@Stable` field.
    fn constant_element(&self, array: ObjectId, index: i32) -> Option<Constant>;
    /// `java.lang.Class` itself.
    fn mirror_class(&self) -> Option<ClassId>;
    /// The `java.lang.Class` of a class.
    fn mirror(&self, class: ClassId) -> Option<ObjectId>;
    /// The class or array class that a `java.lang.Class` stands for.
    fn mirrored(&self, mirror: ObjectId) -> Option<ClassId>;
    /// What `invokeBasic` runs on a method handle.
    fn handle_target(&self, handle: ObjectId) -> Option<MethodId>;
    /// The method that a `MemberName` names.
    fn member_target(&self, member: ObjectId) -> Option<MethodId>;

    // Assumptions. Each answer ties the code to it: the VM invalidates the code before the answer turns false.
    /// The class of all the instances of `bound` that can exist so far.
    fn only_class(&self, bound: ClassId) -> Option<ClassId>;
    /// What a call of `method` runs on all of them.
    fn only_target(&self, bound: ClassId, method: MethodId) -> Option<MethodId>;
    /// The value of a final field that the program has no means to write yet.
    fn unexposed_field(&self, holder: ObjectId, field: FieldId) -> Option<Constant>;
    /// The target of a `java.lang.invoke.CallSite` that seldom gets another.
    fn call_site_target(&self, site: ObjectId) -> Option<ObjectId>;

    /// How often an `If` jumped, and how often it did not.
    fn branch_counts(&self, site: Site) -> [u32; 2];
    /// How often each case of a `Switch` was taken, then its default; empty if that was not counted.
    fn switch_counts(&self, site: Site) -> Vec<u32>;
    fn type_profile(&self, site: Site) -> TypeProfile;
    /// Whether an exception has come out of the instruction.
    fn has_thrown(&self, site: Site) -> bool;
    /// Whether a guard of this site has failed for this reason.
    fn has_failed(&self, site: Site, reason: Reason) -> bool;
}
