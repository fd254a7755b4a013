//! Subtype tests and interface dispatch in constant time.
//!
//! A class keeps its first superclasses in a display (Cohen, "Type-extension type tests can be performed in
//! constant time"), and its interfaces in a table with a perfect multiplicative hash of its own.

use std::mem::offset_of;

use crate::arena::{Link, METADATA, Slice, Zeroed};
use crate::{Class, Id, Method, Owner};

pub const DISPLAY_LENGTH: usize = 8;

/// How to tell whether some class is a subtype of this one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum SubtypeTest {
    /// It has this class at that index of its display.
    Display(u8) = 0,
    /// It has this interface in its table.
    Interface = 1,
    /// Deep classes and most arrays of references: ask [`Class::is_subtype_of`].
    General = 2,
}

#[repr(C)]
pub struct Supertypes {
    pub(crate) display: [Link<Class>; DISPLAY_LENGTH],
    multiplier: u32,
    shift: u32,
    interfaces: Slice<InterfaceEntry>,
    pub(crate) test: SubtypeTest,
}

#[repr(C)]
pub struct InterfaceEntry {
    interface: Link<Class>,
    /// The first of one slot for each method of the interface. A slot is empty until it is first selected.
    methods: Link<crate::arena::Ptr<Link<Method>>>,
}

// SAFETY: both links may be empty.
unsafe impl Zeroed for InterfaceEntry {}

/// For compiled code. An interface's entry is number `interface.wrapping_mul(multiplier) >> shift`, in 32 bits.
impl Supertypes {
    pub const DISPLAY_OFFSET: usize = offset_of!(Supertypes, display);
    pub const MULTIPLIER_OFFSET: usize = offset_of!(Supertypes, multiplier);
    pub const SHIFT_OFFSET: usize = offset_of!(Supertypes, shift);
    /// The 32-bit address of the first [`InterfaceEntry`].
    pub const ENTRIES_OFFSET: usize = offset_of!(Supertypes, interfaces);
    /// A byte with the number of the [`SubtypeTest`], and then one with the index into the display.
    pub const TEST_OFFSET: usize = offset_of!(Supertypes, test);
}

impl InterfaceEntry {
    pub const INTERFACE_OFFSET: usize = offset_of!(InterfaceEntry, interface);
    pub const METHODS_OFFSET: usize = offset_of!(InterfaceEntry, methods);
}

impl Supertypes {
    /// Takes the display of `parent`, and every interface that it and the `direct` ones have.
    /// A class that can have instances gets room for the methods that implement them.
    pub(crate) fn new(
        owner: Owner,
        test: SubtypeTest,
        parent: Option<Class>,
        direct: &[Class],
        instantiable: bool,
    ) -> Self {
        let interfaces = Class::interfaces_through(parent, direct);
        let (multiplier, shift) = perfect_hash(&interfaces);
        let entries = METADATA.of(owner).zeroed(1 << (u32::BITS - shift));
        let table = Supertypes { display: Default::default(), multiplier, shift, interfaces: entries, test };
        for interface in interfaces {
            let entry = table.entry(interface);
            entry.interface.set(interface);
            if instantiable && interface.methods().len() > 0 {
                entry.methods.set(METADATA.of(owner).zeroed(interface.methods().len()).pointer(0));
            }
        }
        let ancestors = parent.iter().flat_map(|parent| &parent.info().supertypes.display).map_while(Link::get);
        table.display.iter().zip(ancestors).for_each(|(slot, ancestor)| slot.set(ancestor));
        table
    }

    #[inline(always)]
    fn entry(&self, interface: Class) -> &InterfaceEntry {
        let index = interface.bits().wrapping_mul(self.multiplier) >> self.shift;
        // SAFETY: the table has an entry for every number that is left after the shift.
        unsafe { self.interfaces.get().get_unchecked(index as usize) }
    }
}

/// A multiplier and a shift that send each interface to an entry of its own, in as small a table as is soon found.
fn perfect_hash(interfaces: &[Class]) -> (u32, u32) {
    const TRIES_PER_SIZE: u32 = 48;
    let mut taken = Vec::new();
    let smallest = interfaces.len().next_power_of_two().ilog2().max(1);
    let multipliers = || (0..TRIES_PER_SIZE).map(|attempt| 0x9e37_79b1_u32.wrapping_pow(attempt + 1));
    let mut candidates =
        (smallest..=u32::BITS).flat_map(|bits| multipliers().map(move |multiplier| (multiplier, bits)));
    let found = candidates.find(|&(multiplier, bits)| {
        taken.clear();
        taken.resize(1 << bits, false);
        let index = |interface: &Class| (interface.bits().wrapping_mul(multiplier) >> (u32::BITS - bits)) as usize;
        interfaces.iter().all(|interface| !std::mem::replace(&mut taken[index(interface)], true))
    });
    found.map(|(multiplier, bits)| (multiplier, u32::BITS - bits)).expect("an odd multiplier is a permutation")
}

impl Class {
    #[inline(always)]
    pub fn subtype_test(self) -> SubtypeTest {
        self.info().supertypes.test
    }

    /// Whether a value of this class can be assigned to `target`.
    #[inline(always)]
    pub fn is_subtype_of(self, target: Class) -> bool {
        self.is_plainly_subtype_of(target).unwrap_or_else(|| self.is_subtype_by_search(target))
    }

    /// [`Class::is_subtype_of`], if it can be told without a search.
    #[inline(always)]
    pub fn is_plainly_subtype_of(self, target: Class) -> Option<bool> {
        let supertypes = &self.info().supertypes;
        match target.subtype_test() {
            _ if self == target => Some(true),
            SubtypeTest::Display(depth) => {
                Some(supertypes.display[usize::from(depth) % DISPLAY_LENGTH].get() == Some(target))
            }
            SubtypeTest::Interface => Some(supertypes.entry(target).interface.get() == Some(target)),
            SubtypeTest::General => None,
        }
    }

    #[inline(never)]
    fn is_subtype_by_search(self, target: Class) -> bool {
        match (self.component(), target.component()) {
            (Some(component), Some(target)) => component.is_subtype_of(target),
            _ => self.ancestry().any(|ancestor| ancestor == target),
        }
    }

    /// Every superinterface, direct or not, in no particular order.
    pub fn all_interfaces(self) -> impl Iterator<Item = Class> + Clone {
        self.info().supertypes.interfaces.get().iter().filter_map(|entry| entry.interface.get())
    }

    /// Every superinterface of a class with these direct supertypes.
    pub fn interfaces_through(parent: Option<Class>, direct: &[Class]) -> Vec<Class> {
        let inherited = parent.iter().chain(direct).flat_map(|supertype| supertype.all_interfaces());
        let mut interfaces: Vec<Class> = inherited.chain(direct.iter().copied()).collect();
        interfaces.sort_unstable_by_key(|interface| interface.bits());
        interfaces.dedup();
        interfaces
    }

    /// Where this class keeps its implementation of method number `index` of `interface`, if it has that interface.
    ///
    /// # Safety
    /// The class must be that of an object, and the interface must have such a method.
    #[inline(always)]
    pub unsafe fn interface_slot(self, interface: Class, index: u32) -> Option<&'static Link<Method>> {
        let entry = self.info().supertypes.entry(interface);
        let methods = entry.methods.get().filter(|_| entry.interface.get() == Some(interface))?;
        // SAFETY: there is a slot for each method.
        Some(unsafe { &*(methods.bits() as usize as *const Link<Method>).add(index as usize) })
    }
}
