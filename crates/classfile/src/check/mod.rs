//! Format checking (JVMS 4.8): every rule of a class file that needs neither other classes nor the bytecode.
//!
//! Where the specification leaves room, old class files get the same leniency as on HotSpot.

mod attributes;
mod constants;
mod members;
mod names;

use std::fmt;

use crate::{Access, ClassFile, ConstantPool, FormatError, Result, Version};

const OBJECT: &str = "java/lang/Object";

struct Checker<'a> {
    file: &'a ClassFile<'a>,
    pool: ConstantPool<'a>,
    class: &'a str,
}

impl ClassFile<'_> {
    /// After this, every constant and every attribute that a VM reads decodes without error, stack maps aside.
    pub fn check_format(&self) -> Result<()> {
        let checker = Checker { file: self, pool: self.pool(), class: self.name()? };
        let outcome = checker.check_constants().and_then(|bootstraps| {
            checker.check_header()?;
            checker.check_fields()?;
            checker.check_methods()?;
            checker.check_class_attributes(bootstraps)
        });
        outcome.map_err(|error| if let FormatError::Rule(_) = error { error } else { checker.in_file(error) })
    }
}

#[cold]
fn broken(rule: impl fmt::Display) -> FormatError {
    FormatError::Rule(rule.to_string().into())
}

impl Checker<'_> {
    fn is_at_least(&self, release: u16) -> bool {
        self.file.version >= Version::of_java(release)
    }

    fn is_interface(&self) -> bool {
        self.file.access.contains(Access::INTERFACE)
    }

    fn in_file(&self, problem: impl fmt::Display) -> FormatError {
        broken(format_args!("{problem} in class file {}", self.class))
    }

    #[inline]
    fn require(&self, condition: bool, problem: impl fmt::Display) -> Result<()> {
        if condition { Ok(()) } else { Err(self.in_file(problem)) }
    }

    fn check_header(&self) -> Result<()> {
        self.check_class_flags(self.file.access)?;
        self.require(!self.class.starts_with('['), format_args!("Bad class name {}", self.class))?;
        if self.file.super_class == 0 {
            self.require(self.class == OBJECT, "Invalid superclass index 0")?;
        } else {
            let parent = self.pool.class_name(self.file.super_class)?;
            self.require(!parent.starts_with('['), "Bad superclass name")?;
            self.require(
                !self.is_interface() || parent == OBJECT,
                "Interfaces must have java.lang.Object as superclass",
            )?;
        }
        let names = self.file.interfaces.iter().map(|&index| self.pool.class_name(index));
        let names = names.collect::<Result<Vec<_>>>()?;
        self.require(!names.iter().any(|name| name.starts_with('[')), "Bad interface name")?;
        repeated(names).map_or(Ok(()), |name| Err(self.in_file(format_args!("Duplicate interface name \"{name}\""))))
    }

    fn check_class_flags(&self, access: Access) -> Result<()> {
        let has = |flags| access.intersects(flags);
        let is_illegal = if has(Access::INTERFACE) {
            has(Access::FINAL)
                || self.is_at_least(6) && !has(Access::ABSTRACT)
                || self.is_at_least(5) && has(Access::SUPER | Access::ENUM)
        } else {
            has(Access::ABSTRACT) && has(Access::FINAL) || self.is_at_least(5) && has(Access::ANNOTATION)
        };
        let error = || broken(format_args!("Illegal class modifiers in class {}: {:#X}", self.class, access.bits()));
        if is_illegal { Err(error()) } else { Ok(()) }
    }
}

/// An item that occurs more than once.
fn repeated<T: Ord + Copy>(mut items: Vec<T>) -> Option<T> {
    items.sort_unstable();
    items.windows(2).find(|pair| pair[0] == pair[1]).map(|pair| pair[0])
}
