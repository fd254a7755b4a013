//! The 32-bit pointers into the [arenas](crate::arena). Each is good for as long as the [`Owner`] of its target lives.

use std::marker::PhantomData;
use std::num::NonZeroU32;
use std::ops::Deref;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Release};

use crate::Owner;
use crate::arena::{CLASS_FILES, START};

/// A handle that is a non-zero 32-bit address.
pub trait Id: Copy {
    fn bits(self) -> u32;

    /// # Safety
    /// `bits` must have come from [`Id::bits`] of this type.
    unsafe fn from_bits(bits: u32) -> Self;

    /// # Safety
    /// As for [`Id::from_bits`], unless `bits` is zero.
    #[inline(always)]
    unsafe fn from_optional_bits(bits: u32) -> Option<Self> {
        // SAFETY: the caller's promise.
        (bits != 0).then(|| unsafe { Self::from_bits(bits) })
    }
}

#[repr(transparent)]
pub struct Ptr<T>(NonZeroU32, PhantomData<fn() -> T>);

impl<T> Clone for Ptr<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Ptr<T> {}

impl<T> Id for Ptr<T> {
    #[inline(always)]
    fn bits(self) -> u32 {
        self.0.get()
    }

    #[inline(always)]
    unsafe fn from_bits(bits: u32) -> Self {
        // SAFETY: the bits of a pointer are not zero.
        Ptr(unsafe { NonZeroU32::new_unchecked(bits) }, PhantomData)
    }
}

impl<T: 'static> Ptr<T> {
    #[inline(always)]
    pub fn get(self) -> &'static T {
        // SAFETY: an arena put a `T` here, which stays while its owner lives.
        unsafe { &*(self.bits() as usize as *const T) }
    }
}

/// Defines a public handle that is a [`Ptr`] to `$target`, and compares by identity.
macro_rules! handle {
    ($(#[$doc:meta])* $name:ident($target:ty)) => {
        $(#[$doc])*
        #[derive(Clone, Copy)]
        #[repr(transparent)]
        pub struct $name(pub(crate) $crate::arena::Ptr<$target>);

        impl $crate::Id for $name {
            #[inline(always)]
            fn bits(self) -> u32 {
                self.0.bits()
            }

            #[inline(always)]
            unsafe fn from_bits(bits: u32) -> Self {
                // SAFETY: the caller's promise.
                $name(unsafe { $crate::Id::from_bits(bits) })
            }
        }

        impl PartialEq for $name {
            #[inline(always)]
            fn eq(&self, other: &Self) -> bool {
                $crate::Id::bits(*self) == $crate::Id::bits(*other)
            }
        }

        impl Eq for $name {}

        impl std::hash::Hash for $name {
            fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
                $crate::Id::bits(*self).hash(hasher)
            }
        }
    };
}
pub(crate) use handle;

#[repr(C)]
pub struct Slice<T> {
    address: u32,
    len: u32,
    element: PhantomData<fn() -> T>,
}

impl<T> Clone for Slice<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Slice<T> {}

impl<T> Default for Slice<T> {
    fn default() -> Self {
        Slice { address: START, len: 0, element: PhantomData }
    }
}

impl<T> Slice<T> {
    /// # Safety
    /// That many `T`s must lie at the address, in an arena.
    pub(crate) unsafe fn from_parts(address: u32, len: usize) -> Self {
        Slice { address, len: len as u32, element: PhantomData }
    }

    pub fn address(self) -> u32 {
        self.address
    }

    pub fn pointer(self, index: usize) -> Ptr<T> {
        assert!(index < self.len as usize);
        // SAFETY: that is the address of an element.
        unsafe { Ptr::from_bits(self.address + (index * size_of::<T>()) as u32) }
    }

    #[inline(always)]
    pub fn get<'a>(self) -> &'a [T] {
        // SAFETY: an arena put these elements here, which stay while their owner lives.
        unsafe { std::slice::from_raw_parts(self.address as usize as *const T, self.len as usize) }
    }
}

impl Slice<u8> {
    /// Refers to `bytes` where they are if that is within a stored class file, which must last as long as `owner`,
    /// and to a copy otherwise.
    pub fn keep(owner: Owner, bytes: &[u8]) -> Self {
        match u32::try_from(bytes.as_ptr() as usize) {
            Ok(address) if CLASS_FILES.addresses().contains(&address) => {
                Slice { address, len: bytes.len() as u32, element: PhantomData }
            }
            _ => CLASS_FILES.of(owner).copy(bytes),
        }
    }
}

impl<T> Deref for Slice<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        self.get()
    }
}

#[derive(Clone, Copy, Default)]
pub struct Text(Slice<u8>);

impl Text {
    pub fn keep(owner: Owner, text: &str) -> Self {
        Text(Slice::keep(owner, text.as_bytes()))
    }

    #[inline]
    pub fn get(self) -> &'static str {
        // SAFETY: the bytes were those of a `str`.
        unsafe { std::str::from_utf8_unchecked(self.0.get()) }
    }
}

/// A handle that is filled in later, by whichever thread gets there first.
#[repr(transparent)]
pub struct Link<T>(AtomicU32, PhantomData<fn() -> T>);

impl<T> Default for Link<T> {
    fn default() -> Self {
        Self::empty()
    }
}

impl<T> Link<T> {
    pub const fn empty() -> Self {
        Link(AtomicU32::new(0), PhantomData)
    }
}

impl<T: Id> Link<T> {
    #[inline(always)]
    pub fn get(&self) -> Option<T> {
        // SAFETY: only the bits of a `T` are ever stored.
        unsafe { T::from_optional_bits(self.0.load(Acquire)) }
    }

    pub fn set(&self, value: T) {
        self.0.store(value.bits(), Release);
    }

    pub fn clear(&self) {
        self.0.store(0, Release);
    }

    /// Sets the link unless another thread has, and returns what it holds.
    pub fn settle(&self, value: T) -> T {
        _ = self.0.compare_exchange(0, value.bits(), AcqRel, Acquire);
        self.get().unwrap_or(value)
    }

    #[inline]
    pub fn get_or_settle(&self, make: impl FnOnce() -> T) -> T {
        self.get().unwrap_or_else(|| self.settle(make()))
    }
}
