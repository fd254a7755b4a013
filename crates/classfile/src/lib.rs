//! Reads Java class files, lazily and without copying, and writes them.
//!
//! [`ClassFile::parse`] checks the file's outline and indexes its constant pool. Constants, attributes and
//! instructions are decoded from the original bytes when they are asked for. [`ClassFile::check_format`] applies
//! the remaining rules of the format, for files that cannot be trusted.
#![forbid(unsafe_code)]

mod access;
mod assembler;
mod attribute;
mod bytecode;
mod check;
mod class;
mod code;
pub mod descriptor;
mod error;
pub mod opcode;
mod pool;
mod pool_writer;
mod reader;
pub mod text;
mod types;
mod writer;

pub use access::Access;
pub use assembler::{Assembler, Label};
pub use attribute::{Attribute, Attributes, BootstrapMethod, EnclosingMethod, InnerClass, RecordComponent};
pub use bytecode::{BinaryOp, Bytecode, Condition, InvokeKind, Switch};
pub use class::{ClassFile, MAGIC, Member, Version};
pub use code::{Code, ExceptionHandler, LocalVariable};
pub use descriptor::{FieldType, MethodType};
pub use error::{FormatError, Result};
pub use pool::{Constant, ConstantPool, DynamicRef, HandleKind, MemberRef, PoolIndex};
pub use pool_writer::PoolWriter;
pub use reader::Reader;
pub use types::{BasicType, Kind};
pub use writer::ClassWriter;
