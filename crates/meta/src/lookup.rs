//! Searches a class and its supertypes for a member (JVMS 5.4.3.2 to 5.4.3.4), and selects a call's target (5.4.6).

use classfile::Access;

use crate::member_key;
use crate::{Class, Field, Method, Result, exception, throw};

impl Class {
    pub fn find_field(self, name: &str, descriptor: &str) -> Option<Field> {
        let declared = |class: Class| class.declared_field(name, descriptor);
        // Going straight to the first interface that has the field avoids trying every path through a lattice.
        let has_field = |interface: &Class| interface.all_interfaces().chain([*interface]).find_map(declared).is_some();
        let step = |class: &Class| class.interfaces().iter().copied().find(has_field);
        self.ancestry()
            .find_map(|class| declared(class).or_else(|| std::iter::successors(step(&class), step).find_map(declared)))
    }

    /// The method that a reference to this class or interface resolves to.
    pub fn find_method(self, name: &str, descriptor: &str) -> Option<Method> {
        let key = member_key(name, descriptor);
        let declared = |class: Class| class.methods().find(|method| method.matches(key, name, descriptor));
        if name.starts_with('<') {
            return declared(self);
        }
        // An interface has only the public instance methods of `Object`.
        let is_inherited = |method: &Method| {
            !self.is_interface()
                || method.holder() == self
                || method.access() & (Access::PUBLIC | Access::STATIC) == Access::PUBLIC
        };
        let in_interfaces =
            || self.maximally_specific(name, descriptor).into_iter().min_by_key(|method| method.is_abstract());
        let in_classes = self.ancestry().find_map(|class| class.polymorphic_method(name).or_else(|| declared(class)));
        in_classes.filter(is_inherited).or_else(in_interfaces)
    }

    fn polymorphic_method(self, name: &str) -> Option<Method> {
        let may_have_one = matches!(self.name(), "java/lang/invoke/MethodHandle" | "java/lang/invoke/VarHandle");
        may_have_one
            .then(|| self.methods().find(|method| method.is_signature_polymorphic() && method.name() == name))?
    }

    fn maximally_specific(self, name: &str, descriptor: &str) -> Vec<Method> {
        let declared = self.all_interfaces().filter_map(|interface| interface.declared_method(name, descriptor));
        let all: Vec<Method> =
            declared.filter(|method| !method.access().intersects(Access::PRIVATE | Access::STATIC)).collect();
        let is_overridden =
            |method: Method| all.iter().any(|&other| other != method && other.holder().is_subtype_of(method.holder()));
        all.iter().copied().filter(|&method| !is_overridden(method)).collect()
    }

    /// The method that a virtual or interface call of `method` runs for a receiver of this class.
    pub fn select(self, method: Method) -> Result<Method> {
        self.select_as(method.holder(), method)
    }

    /// Like [`Self::select`], for a call that names a subtype of the method's class.
    pub fn select_as(self, named: Class, method: Method) -> Result<Method> {
        let holder = method.holder();
        if !self.is_subtype_of(named) {
            throw!(IncompatibleClassChangeError, "Class {self} does not implement the requested interface {named}");
        }
        if !holder.is_interface() || method.is_static() {
            let selected =
                method.vtable_index().and_then(|index| self.vtable()[index as usize].get()).unwrap_or(method);
            return self.unless_abstract(Some(selected), method);
        }
        // SAFETY: the index is that of one of the interface's methods. An abstract class has no slots, and says so.
        let slot = unsafe { self.interface_slot(holder, method.index()) };
        if let Some(selected) = slot.and_then(|slot| slot.get()) {
            return Ok(selected);
        }
        let selected = if method.is_statically_bound() { method } else { self.select_afresh(method)? };
        if selected != method && !selected.access().contains(Access::PUBLIC) {
            throw!(IllegalAccessError, "'{selected}'");
        }
        Ok(slot.map_or(selected, |slot| slot.settle(selected)))
    }

    /// The instance method that this class declares or inherits in place of `method`.
    pub fn select_afresh(self, method: Method) -> Result<Method> {
        let (name, descriptor) = (method.name(), method.descriptor());
        let mut declared = self.ancestry().filter_map(|class| class.declared_method(name, descriptor));
        if let Some(found) = declared.find(|found| !found.access().intersects(Access::STATIC | Access::PRIVATE)) {
            return self.unless_abstract(Some(found), method);
        }
        let mut defaults = self.maximally_specific(name, descriptor);
        defaults.retain(|default| !default.is_abstract());
        if defaults.len() > 1 {
            let names: Vec<String> =
                defaults.iter().map(|default| format!("{}.{name}", default.holder().name())).collect();
            throw!(IncompatibleClassChangeError, "Conflicting default methods: {}", names.join(" "));
        }
        self.unless_abstract(defaults.pop(), method)
    }

    fn unless_abstract(self, selected: Option<Method>, resolved: Method) -> Result<Method> {
        selected.filter(|selected| !selected.is_abstract()).ok_or_else(|| {
            let (holder, declaration) = (resolved.holder(), resolved.signature().declaration(resolved.name()));
            let modifier = if resolved.is_abstract() { "abstract " } else { "" };
            let kind = match holder.access() {
                _ if holder.is_interface() => "interface",
                access if access.contains(Access::ABSTRACT) => "abstract class",
                _ => "class",
            };
            exception!(
                AbstractMethodError,
                "Receiver class {self} does not define or inherit an implementation of the resolved method \
                 '{modifier}{declaration}' of {kind} {holder}."
            )
        })
    }
}

impl Method {
    /// Whether the method takes whatever its call site passes (JVMS 2.9.3).
    #[inline]
    pub fn is_signature_polymorphic(self) -> bool {
        self.access().contains(Access::NATIVE | Access::VARARGS) && self.holder().package() == "java/lang/invoke"
    }
}
