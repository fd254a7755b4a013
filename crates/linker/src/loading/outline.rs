//! A class file that is being defined, read no further than needed: not at all if the archive has its class.

use classfile::{Access, ClassFile, Version};
use meta::arena::CLASS_FILES;
use meta::{Owner, Result};

use super::hidden_names;
use crate::archive::Claim;

pub enum Outline {
    Archived(Claim),
    Parsed(ClassFile<'static>),
}

impl Outline {
    /// `hidden_name` is `None` for an ordinary class, and `Some(None)` for a hidden one that takes its declared name.
    pub fn of(bytes: &[u8], owner: Owner, claim: Option<Claim>, hidden_name: Option<Option<&str>>) -> Result<Outline> {
        if let Some(claim) = claim {
            let wanted = hidden_name.map(|name| name.or(hidden_names::declared(claim.class()).ok()));
            if wanted == hidden_names::given(claim.class()).map(Some) {
                return Ok(Outline::Archived(claim));
            }
            claim.give_up();
        }
        Ok(Outline::Parsed(ClassFile::parse(CLASS_FILES.of(owner).copy(bytes).get())?))
    }

    /// The name that the file declares.
    pub fn name(&self) -> Result<&str> {
        Ok(match self {
            Outline::Archived(claim) => hidden_names::declared(claim.class())?,
            Outline::Parsed(file) => file.name()?,
        })
    }

    pub fn version_and_access(&self) -> (Version, Access) {
        match self {
            Outline::Archived(claim) => (claim.class().version(), claim.class().access()),
            Outline::Parsed(file) => (file.version, file.access),
        }
    }

    pub fn field_count(&self) -> usize {
        match self {
            Outline::Archived(claim) => claim.class().fields().len(),
            Outline::Parsed(file) => file.fields.len(),
        }
    }

    /// The names of the interfaces and then of the superclass, which only `Object` may lack.
    pub fn parents(&self, is_object: bool) -> Vec<Result<&str>> {
        match self {
            Outline::Archived(claim) => {
                let class = claim.class();
                class.interfaces().iter().chain(&class.superclass()).map(|parent| Ok(parent.name())).collect()
            }
            Outline::Parsed(file) => {
                let indices =
                    file.interfaces.iter().chain(Some(&file.super_class).filter(|&&it| it != 0 || !is_object));
                indices.map(|&index| Ok(file.pool().class_name(index)?)).collect()
            }
        }
    }

    pub fn with_file<T>(&self, work: impl FnOnce(&ClassFile<'static>) -> Result<T>) -> Result<T> {
        match self {
            Outline::Archived(claim) => work(&ClassFile::parse(claim.class().file_bytes())?),
            Outline::Parsed(file) => work(file),
        }
    }
}
