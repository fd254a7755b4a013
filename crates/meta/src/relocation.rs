//! Serialises handles so that another run can read them.
//!
//! A handle into the snapshot means the same in every run that maps it. Any other is written as it is and noted;
//! whoever reads it back must first say what each of those has become.

use std::cell::RefCell;

use rustc_hash::FxHashMap;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Class, Id, Method, Root, arena};

pub type Moves = FxHashMap<u32, u32>;

thread_local!(static MOVES: RefCell<Moves> = RefCell::default());

/// Runs `serialize`, and returns with its result the addresses that it wrote and that belong to this run.
pub fn noting<T>(serialize: impl FnOnce() -> T) -> (T, Vec<u32>) {
    MOVES.take();
    (serialize(), MOVES.take().into_keys().collect())
}

/// Runs `deserialize`, which fails at an address that has neither stayed nor moved.
///
/// # Safety
/// The data must come from a run with the same snapshot, and each move must lead to the same kind of thing.
pub unsafe fn applying<T>(moves: Moves, deserialize: impl FnOnce() -> T) -> T {
    MOVES.set(moves);
    let result = deserialize();
    MOVES.take();
    result
}

/// The address of anything in an arena.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Address(pub u32);

impl Serialize for Address {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if !arena::is_from_snapshot(self.0) {
            MOVES.with_borrow_mut(|moves| moves.insert(self.0, self.0));
        }
        self.0.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Address {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let old = u32::deserialize(deserializer)?;
        let new =
            if arena::is_from_snapshot(old) { Some(old) } else { MOVES.with_borrow(|moves| moves.get(&old).copied()) };
        new.map(Address).ok_or_else(|| D::Error::custom("an address of another run"))
    }
}

macro_rules! as_address {
    ($($handle:ty),*) => {$(
        impl Serialize for $handle {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                Address(self.bits()).serialize(serializer)
            }
        }

        impl<'de> Deserialize<'de> for $handle {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                // SAFETY: the promise of `applying`, inside which alone handles are read.
                Address::deserialize(deserializer).map(|address| unsafe { Self::from_bits(address.0) })
            }
        }
    )*};
}

as_address!(Class, Method, Root);
