//! Decides what one compilation may assume, and keeps the list of it.

use std::cell::RefCell;

use classfile::{BasicType, Version, opcode};
use optimizer::ir::Constant;
use optimizer::vm::ObjectId;
use runtime::meta::known::CALL_SITE_TARGET;
use runtime::owner::CodeRoots;
use runtime::threads::without_collection;
use runtime::{Class, Field, Method};

use super::Jit;
use super::assumptions::{Assumption, Assumptions};
use super::constants::Constants;
use super::invalidation::SiteMark;

/// A method whose code has been invalidated this often assumes nothing more.
const MAX_INVALIDATIONS: u32 = 8;

pub struct Assumed {
    jit: &'static Jit,
    /// Of the method's earlier code.
    invalidations: u32,
    list: RefCell<Vec<Assumption>>,
    roots: CodeRoots,
}

/// Since Java 9 the VM sees to that. In an older class, any bytes that look like another store count as one.
fn only_constructors_write(field: Field) -> bool {
    let holder = field.holder();
    let is_store = |bytes: &[u8]| {
        let target = || holder.pool().field(u16::from_be_bytes([bytes[1], bytes[2]]));
        bytes[0] == opcode::PUTFIELD && target().is_ok_and(|target| target.name == field.name())
    };
    let mut others = holder.methods().filter(|method| !method.is_constructor()).filter_map(Method::code);
    holder.version().major >= Version::of_java(9).major || !others.any(|code| code.bytes.windows(3).any(is_store))
}

impl Assumed {
    pub fn new(jit: &'static Jit, invalidations: u32, roots: CodeRoots) -> Assumed {
        Assumed { jit, invalidations, list: RefCell::default(), roots }
    }

    pub fn list(&self) -> Vec<Assumption> {
        self.list.borrow().clone()
    }

    /// Takes up what is proposed if it holds now, and returns what comes with it.
    fn assume<T>(&self, propose: impl FnOnce(&mut Assumptions) -> Option<(Assumption, T)>) -> Option<T> {
        let known = &mut self.jit.state.lock().assumptions;
        let proposal = (self.invalidations < MAX_INVALIDATIONS).then(|| propose(known))?;
        let (assumption, answer) = proposal.filter(|&(assumption, _)| known.holds(assumption))?;
        let mut list = self.list.borrow_mut();
        if !list.contains(&assumption) {
            list.push(assumption);
        }
        Some(answer)
    }

    /// A test of the class is nearly as good, so one invalidation is enough to prefer that.
    pub fn only_class(&self, bound: Class) -> Option<Class> {
        let propose = |known: &mut Assumptions| {
            let class = known.first_class(bound).filter(|_| self.invalidations == 0)?;
            Some((Assumption::OnlyClass { bound, class }, class))
        };
        // Nothing else need keep a subclass from being unloaded.
        without_collection(|| self.assume(propose).inspect(|&class| self.roots.add_class(class)))
    }

    pub fn only_target(&self, bound: Class, method: Method) -> Option<Method> {
        let propose = |known: &mut Assumptions| {
            let target = known.first_class(bound)?.select(method).ok()?;
            Some((Assumption::OnlyTarget { bound, method, target }, target))
        };
        without_collection(|| self.assume(propose).inspect(|target| self.roots.add_class(target.holder())))
    }

    /// A `long` is often a time, a seed or an address, which would keep cached code from serving another run.
    pub fn unexposed_field(&self, constants: &Constants, holder: ObjectId, field: Field) -> Option<Constant> {
        (field.is_final() && field.basic() != BasicType::Long && only_constructors_write(field)).then_some(())?;
        let value = constants.current_value(holder, field)?;
        self.assume(|_| Some((Assumption::Unexposed(field), value)))
    }

    pub fn call_site_target(&self, constants: &Constants, site: ObjectId) -> Option<ObjectId> {
        // If the target changes before it is read, the assumption no longer holds.
        constants.inspect(site, |site| {
            self.assume(|known| Some((Assumption::CallSite(SiteMark::watch(site, known)?), ())))
        })?;
        if let Constant::Object(target) = constants.current_value(site, CALL_SITE_TARGET.get())? {
            Some(target)
        } else {
            None
        }
    }
}
