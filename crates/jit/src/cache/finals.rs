//! Keeps cached code from hiding a write to a static final field.
//!
//! Compiled code folds such a field, on HotSpot too, so a program can count on seeing a write by `Unsafe` or JNI only in
//! code that is not hot yet. Cached code is installed long before that, and so must go when the field is exposed.

use std::sync::Arc;

use codegen::Unit;
use runtime::Field;
use rustc_hash::{FxHashMap, FxHashSet};

use super::entry::Check;

#[derive(Default)]
pub struct StaticFinals {
    exposed: FxHashSet<Field>,
    folded_in: FxHashMap<Field, Vec<Arc<Unit>>>,
}

impl StaticFinals {
    pub fn allow(&self, check: &Check) -> bool {
        !check.static_finals().any(|field| self.exposed.contains(&field))
    }

    pub fn note_installed(&mut self, check: &Check, unit: &Arc<Unit>) {
        check.static_finals().for_each(|field| self.folded_in.entry(field).or_default().push(unit.clone()));
    }

    /// Returns the cached code that has folded it.
    pub fn expose(&mut self, field: Field) -> Vec<Arc<Unit>> {
        self.exposed.insert(field);
        self.folded_in.remove(&field).unwrap_or_default()
    }
}
