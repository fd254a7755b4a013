//! The optimizer's opaque ids are the bits of the runtime's handles. An object's is a root that holds it.

use optimizer::vm::{ClassId, FieldId, MethodId, ObjectId};
use runtime::{Class, Field, Id, Method, Root};

/// Converts between an id and its handle.
///
/// A graph that reaches this crate has been built by a [`Vm`](optimizer::Vm) that makes its ids through `of` alone.
pub trait Names<Handle>: Copy {
    fn of(handle: Handle) -> Self;
    fn handle(self) -> Handle;
}

macro_rules! names {
    ($($id:ident: $handle:ident),*) => {$(
        impl Names<$handle> for $id {
            fn of(handle: $handle) -> $id {
                $id(handle.bits())
            }

            fn handle(self) -> $handle {
                // SAFETY: the optimizer never makes up an id, so this one came from `of`.
                unsafe { $handle::from_bits(self.0) }
            }
        }
    )*};
}

names!(ClassId: Class, MethodId: Method, FieldId: Field, ObjectId: Root);
