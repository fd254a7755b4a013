//! Answers the optimizer's questions from the runtime's metadata and the interpreter's profiles.
//!
//! A program cannot tell what was asked: nothing is loaded, initialised or constrained, and no failure is kept.
//! Only for code that has never run are the JDK's classes loaded, and the classes of lambdas written.

use std::cell::RefCell;

use classfile::{Access, BasicType, FieldType, InvokeKind};
use codegen::ids::Names;
use heap::ObjRef;
use interpreter::Profile;
use optimizer::ir::{Constant, Reason};
use optimizer::vm::{
    Boxing, Callee, ClassId, ClassInfo, Dispatch, FieldId, FieldInfo, Inlining, MethodId, MethodInfo, ObjectId, Site,
    TypeProfile, Vm,
};
use regcode::{Body, Folding};
use runtime::linking::handles::{self, HandleCall, METHOD_HANDLE};
use runtime::linking::resolve::{self, FieldUse};
use runtime::linking::{calls, constants};
use runtime::meta::{Annotations, InitState};
use runtime::objects::boxes;
use runtime::objects::known::{CLONEABLE, REFERENT, SCOPED_VALUE_CACHE};
use runtime::owner::CodeRoots;
use runtime::prelude::*;
use runtime::threads::without_collection;
use runtime::{Class, Field, Loader, Method};
use rustc_hash::FxHashMap;

use super::assumed::Assumed;
use super::assumptions::Assumption;
use super::compile::PATIENCE;
use super::constants::{Constants, is_trusted};
use super::policy::Effort;
use super::{Jit, report, unloading};
use crate::ExecutionMode;
use crate::compile_commands::{Directive, name_of};

pub struct View {
    jit: &'static Jit,
    constants: Constants,
    effort: Effort,
    assumed: Assumed,
    /// The code has never run, so what it names is linked here as far as that takes no Java thread.
    pub links_ahead: bool,
    methods: RefCell<FxHashMap<MethodId, MethodInfo>>,
}

impl View {
    pub fn new(jit: &'static Jit, effort: Effort, roots: CodeRoots) -> View {
        let links_ahead = jit.options.mode == ExecutionMode::Compile;
        let assumed = Assumed::new(jit, effort.invalidations, roots.clone());
        View { jit, constants: Constants::new(roots), effort, assumed, links_ahead, methods: RefCell::default() }
    }

    /// All that the answers so far rely on.
    pub fn assumptions(&self) -> Vec<Assumption> {
        self.assumed.list()
    }

    pub fn roots(&self) -> &CodeRoots {
        &self.constants.roots
    }

    /// The method of a `MemberName`, unless it takes whatever it is given. No collection may be under way.
    fn target_of(&self, member: ObjRef) -> Option<MethodId> {
        let method = handles::names_method(member).then(|| handles::method_of(member).ok())??;
        // The handle may get another form, and then no longer keeps this one alive.
        self.roots().add_class(method.holder());
        (!method.is_signature_polymorphic()).then(|| MethodId::of(method))
    }

    /// `None` if resolving a constant of the method's class might load a class.
    fn may_resolve(&self, user: MethodId, index: u16) -> Option<()> {
        (self.links_ahead || resolve::needs_no_loading(user.handle().holder(), index)).then_some(())
    }

    fn describe(&self, method: Method) -> MethodInfo {
        let (annotations, holder) = (method.annotations(), method.holder());
        MethodInfo {
            holder: ClassId::of(holder),
            is_static: method.is_static(),
            is_final: method.is_statically_bound(),
            is_abstract: method.is_abstract(),
            publishes: method.is_constructor() && holder.fields().any(|field| field.is_final() && !field.is_static()),
            is_scoped: annotations.contains(Annotations::SCOPED),
            code_size: method.code().map_or(0, |code| code.bytes.len() as u32),
            compiled_size: self.jit.state.lock().methods.get(&method).and_then(|history| history.code_size()),
            inlining: self.inlining(method, annotations),
            intrinsic: method.intrinsic(),
            result: method.signature().result.map(FieldType::basic),
        }
    }

    fn inlining(&self, method: Method, annotations: Annotations) -> Inlining {
        let (commands, name) = (&self.jit.options.compile_commands, name_of(method));
        match commands.inlining(name) {
            _ if commands.ask(Directive::Blackhole, name) && can_be_blackhole(method) => Inlining::Blackhole,
            _ if annotations.contains(Annotations::DONT_INLINE) => Inlining::Never,
            Some(false) => Inlining::Never,
            Some(true) => Inlining::Always,
            None if annotations.intersects(Annotations::FORCE_INLINE | Annotations::LAMBDA_FORM) => Inlining::Always,
            None => Inlining::Default,
        }
    }
}

/// Leaving out a call of any other method would change the program.
fn can_be_blackhole(method: Method) -> bool {
    let is_empty = method.code().is_some_and(|code| code.bytes == [classfile::opcode::RETURN]);
    is_empty && method.is_static() && !method.is_synchronized()
}

/// The class of a type as `user` names it, if that is loaded and the verifier checks it.
fn declared(user: Class, ty: FieldType) -> Option<ClassId> {
    fn loaded(loader: Loader, ty: FieldType) -> Option<Class> {
        match (ty.component(), ty.class_name()) {
            (Some(component), _) => loaded(loader, component).map(Class::array_class),
            // No other loader may define a class of these packages.
            (None, Some(name)) => {
                loader.loaded(name).or_else(|| name.starts_with("java/").then(|| Loader::BOOT.loaded(name))?)
            }
            (None, None) => Some(Class::primitive(Some(ty.basic()))),
        }
    }
    loaded(user.loader(), ty).filter(|class| !class.is_primitive() && !class.element().is_interface()).map(ClassId::of)
}

fn field_info(field: Field) -> FieldInfo {
    FieldInfo {
        id: FieldId::of(field),
        holder: ClassId::of(field.holder()),
        ty: field.basic(),
        offset: field.offset() as u32,
        // The collector writes a referent, and a new target must reach running code.
        is_volatile: field.is_volatile()
            || field == REFERENT.get()
            || (field.holder().name(), field.name()) == ("java/lang/invoke/CallSite", "target"),
        is_final: field.is_final(),
        is_trusted: field.is_trusted_final(),
        class: (field.basic() == BasicType::Reference).then(|| declared(field.holder(), field.field_type())).flatten(),
    }
}

fn profile(site: Site) -> Option<Profile> {
    Profile::of(site.method.handle())
}

impl Vm for View {
    fn class(&self, class: ClassId) -> ClassInfo {
        let class = class.handle();
        let is_instantiable = !class.access().intersects(Access::ABSTRACT | Access::INTERFACE);
        ClassInfo {
            is_interface: class.is_interface(),
            is_final: class.is_leaf(),
            is_initialized: class.is_initialized(),
            is_untouched: matches!(class.init_state(), InitState::Loaded | InitState::Linked),
            instance_size: is_instantiable.then(|| class.shape().instance_size() as u32),
            element: class.component().and_then(Class::basic),
            component: class.component().filter(|component| !component.is_primitive()).map(ClassId::of),
            is_cloneable: class.is_subtype_of(CLONEABLE.get()),
            has_finalizer: class.has_finalizer(),
            is_reference: class.shape().referent().is_some(),
        }
    }

    fn method(&self, method: MethodId) -> MethodInfo {
        *self.methods.borrow_mut().entry(method).or_insert_with(|| self.describe(method.handle()))
    }

    fn body(&self, method: MethodId) -> Option<Body> {
        // Until a class is linked, its code has not been verified.
        (method.handle().holder().init_state() != InitState::Loaded)
            .then(|| method.handle().translate(Folding::Full).ok())?
    }

    fn class_name(&self, class: ClassId) -> String {
        class.handle().to_string()
    }

    fn method_name(&self, method: MethodId) -> String {
        report::name(method.handle())
    }

    fn field_name(&self, field: FieldId) -> String {
        field.handle().name().into()
    }

    fn is_subtype(&self, class: ClassId, of: ClassId) -> bool {
        class.handle().is_subtype_of(of.handle())
    }

    fn array_of(&self, component: ClassId) -> Option<ClassId> {
        Some(ClassId::of(component.handle().array_class()))
    }

    fn basic_array(&self, element: BasicType) -> ClassId {
        ClassId::of(Class::primitive(Some(element)).array_class())
    }

    fn argument_class(&self, method: MethodId, argument: usize) -> Option<ClassId> {
        let method = method.handle();
        match argument.checked_sub(usize::from(!method.is_static())) {
            Some(parameter) => declared(method.holder(), method.signature().parameters().nth(parameter)?),
            None => Some(ClassId::of(method.holder())).filter(|_| !method.holder().is_interface()),
        }
    }

    fn result_class(&self, method: MethodId) -> Option<ClassId> {
        declared(method.handle().holder(), method.handle().signature().result?)
    }

    fn select(&self, receiver: ClassId, method: MethodId) -> Option<MethodId> {
        receiver.handle().select(method.handle()).ok().map(MethodId::of)
    }

    fn catches_out_of_memory(&self, class: ClassId) -> bool {
        let names = ["Throwable", "Error", "VirtualMachineError", "OutOfMemoryError"];
        class.handle().name().strip_prefix("java/lang/").is_some_and(|name| names.contains(&name))
    }

    fn boxing(&self, method: MethodId) -> Option<Boxing> {
        let (value, cache) = boxes::value_and_cache(method.handle())?;
        let Constant::Object(cache) = self.constants.field(None, cache)? else { return None };
        Some(Boxing { field: field_info(value), cache })
    }

    fn field_at(&self, class: ClassId, offset: u32) -> Option<FieldInfo> {
        let mut fields = class.handle().ancestry().flat_map(Class::fields);
        fields.find(|field| !field.is_static() && field.offset() == offset as usize).map(field_info)
    }

    fn mirror_class(&self) -> Option<ClassId> {
        Some(ClassId::of(runtime::objects::known::CLASS.get()))
    }

    fn scoped_value_cache(&self) -> Option<FieldInfo> {
        Some(field_info(SCOPED_VALUE_CACHE.get()))
    }

    fn referent(&self) -> Option<FieldInfo> {
        Some(field_info(REFERENT.get()))
    }

    fn linked_class(&self, user: MethodId, index: u16) -> Option<ClassId> {
        self.may_resolve(user, index)?;
        resolve::class(None, user.handle().holder(), index).ok().map(ClassId::of)
    }

    fn linked_field(&self, user: MethodId, index: u16, is_static: bool, writes: bool) -> Option<FieldInfo> {
        self.may_resolve(user, index)?;
        resolve::field_use(None, user.handle(), index, FieldUse { is_static, writes }).ok().map(field_info)
    }

    fn linked_call(&self, user: MethodId, offset: u16, kind: InvokeKind, index: u16) -> Option<Callee> {
        match kind {
            InvokeKind::Dynamic => {
                (self.links_ahead || calls::is_site_linked(user.handle(), offset, index)).then_some(())
            }
            _ => self.may_resolve(user, index),
        }?;
        let (user, mut appendix) = (user.handle(), None);
        let (method, dispatch) = match calls::link(None, user, offset, kind, index).ok()? {
            calls::Dispatch::Static(method) => (method, Dispatch::Static),
            calls::Dispatch::Direct(method) => (method, Dispatch::Direct),
            calls::Dispatch::Virtual { method, .. } => (method, Dispatch::Virtual),
            calls::Dispatch::Interface { method, named } => (method, Dispatch::Interface(ClassId::of(named))),
            calls::Dispatch::Site { site, .. } => {
                appendix = site.appendix.and_then(|root| self.constants.in_root(root));
                (site.target, Dispatch::Static)
            }
            calls::Dispatch::Handle(call) => {
                let method = resolve::method(None, user.holder(), index).ok()?;
                let dispatch = match call {
                    HandleCall::Basic => Dispatch::InvokeBasic,
                    HandleCall::Exact if method.name() == "linkToSpecial" => Dispatch::LinkTo(InvokeKind::Special),
                    HandleCall::Exact => Dispatch::LinkTo(InvokeKind::Static),
                    HandleCall::Selected => Dispatch::LinkTo(InvokeKind::Virtual),
                };
                (method, dispatch)
            }
        };
        Some(Callee { method: MethodId::of(method), dispatch, appendix })
    }

    fn linked_constant(&self, user: MethodId, index: u16) -> Option<Constant> {
        self.may_resolve(user, index)?;
        let from = user.handle().holder();
        let object = self.constants.in_root(constants::root(None, from, index).ok()?)?;
        match from.pool().dynamic_constant(index).ok().filter(|constant| constant.descriptor.len() == 1) {
            Some(boxed) => {
                let field = self
                    .class_of(object)
                    .handle()
                    .declared_field("value", boxed.descriptor)
                    .filter(|&field| is_trusted(field))?;
                Some(self.constants.field(Some(object), field).unwrap_or(Constant::zero(field.basic().into())))
            }
            None => Some(Constant::Object(object)),
        }
    }

    fn class_of(&self, object: ObjectId) -> ClassId {
        ClassId::of(self.constants.inspect(object, Class::of))
    }

    fn array_length(&self, array: ObjectId) -> Option<i32> {
        self.constants.inspect(array, |array| Class::of(array).is_array().then(|| array.array_length()))
    }

    fn constant_field(&self, holder: Option<ObjectId>, field: FieldId) -> Option<Constant> {
        self.constants.field(holder, field.handle())
    }

    fn constant_element(&self, array: ObjectId, index: i32) -> Option<Constant> {
        self.constants.element(array, index)
    }

    fn mirror(&self, class: ClassId) -> Option<ObjectId> {
        self.constants.in_root(class.handle().mirror_root())
    }

    fn mirrored(&self, mirror: ObjectId) -> Option<ClassId> {
        self.constants.inspect(mirror, Class::mirrored_by).filter(|class| !class.is_primitive()).map(ClassId::of)
    }

    fn handle_target(&self, handle: ObjectId) -> Option<MethodId> {
        // A handle's form may be replaced, but only by its equal.
        let is_handle = |object| Class::of(object).is_subtype_of(METHOD_HANDLE.get());
        self.constants
            .inspect(handle, |handle| self.target_of(is_handle(handle).then(|| handles::entry_of(handle))?.ok()?))
    }

    fn member_target(&self, member: ObjectId) -> Option<MethodId> {
        self.constants.inspect(member, |member| self.target_of(member))
    }

    fn only_class(&self, bound: ClassId) -> Option<ClassId> {
        self.assumed.only_class(bound.handle()).map(ClassId::of)
    }

    fn only_target(&self, bound: ClassId, method: MethodId) -> Option<MethodId> {
        self.assumed.only_target(bound.handle(), method.handle()).map(MethodId::of)
    }

    fn unexposed_field(&self, holder: ObjectId, field: FieldId) -> Option<Constant> {
        self.assumed.unexposed_field(&self.constants, holder, field.handle())
    }

    fn call_site_target(&self, site: ObjectId) -> Option<ObjectId> {
        self.assumed.call_site_target(&self.constants, site)
    }

    fn branch_counts(&self, site: Site) -> [u32; 2] {
        let counts = profile(site).and_then(|profile| profile.branch(site.position)).unwrap_or_default();
        let mut counts = vec![counts.taken, counts.not_taken];
        self.jit.earlier_profiles.add_counts(site, &mut counts);
        [counts[0], counts[1]]
    }

    fn switch_counts(&self, site: Site) -> Vec<u32> {
        let mut counts = profile(site).and_then(|profile| profile.switch(site.position)).unwrap_or_default();
        self.jit.earlier_profiles.add_counts(site, &mut counts);
        counts
    }

    fn type_profile(&self, site: Site) -> TypeProfile {
        let mut profile = without_collection(|| {
            let counts = profile(site).and_then(|profile| profile.types(site.position)).unwrap_or_default();
            let classes = counts.classes.into_iter().flatten().map(|(class, count)| (ClassId::of(class), count));
            let mut profile = TypeProfile { classes: classes.collect(), others: counts.others, nulls: counts.nulls };
            self.jit.earlier_profiles.add_types(site, &mut profile);
            unloading::adopt_profile(self.roots(), site, &mut profile);
            profile
        });
        profile.classes.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        profile
    }

    fn has_thrown(&self, site: Site) -> bool {
        profile(site).is_some_and(|profile| profile.has_thrown(site.position))
            || self.jit.earlier_profiles.has_thrown(site)
    }

    fn has_failed(&self, site: Site, reason: Reason) -> bool {
        let site = if reason.is_per_method() { Site { position: 0, ..site } } else { site };
        reason == Reason::UntakenBranch && self.effort.retirements >= PATIENCE
            || self.jit.failures.read().contains(&(site, reason))
            || self.jit.earlier_profiles.has_failed(site, reason)
    }
}
