//! A [`Vm`] over class files that javac has just written, with a few of the JDK's classes made up beside them.
//!
//! Every class is loaded and initialised, so only references to the rest of the JDK are unlinked.

use std::collections::HashMap;

use classfile::{Access, BasicType, ClassFile, Code, FieldType, InvokeKind, Kind, Member, MethodType};
use regcode::{Body, Folding, Instr, Intrinsic, Source};
use stacklift_optimizer::ir::{Constant, Reason};
use stacklift_optimizer::vm::*;

const OBJECT: ClassId = ClassId(0);

struct Class {
    name: String,
    file: Option<ClassFile<'static>>,
}

struct Method {
    holder: ClassId,
    name: String,
    descriptor: String,
    access: Access,
    member: Option<Member<'static>>,
}

/// The JDK methods that tests may call: class, name, descriptor, and whether it is static.
const LIBRARY: &[(&str, &str, &str, bool)] = &[
    ("java/lang/Math", "sqrt", "(D)D", true),
    ("java/lang/Math", "abs", "(I)I", true),
    ("java/lang/Math", "min", "(II)I", true),
    ("java/lang/Math", "max", "(II)I", true),
    ("java/lang/Object", "<init>", "()V", false),
    ("java/lang/Object", "getClass", "()Ljava/lang/Class;", false),
];

#[derive(Default)]
pub struct FakeVm {
    classes: Vec<Class>,
    methods: Vec<Method>,
    fields: Vec<(String, bool, FieldInfo)>,
    pub branches: HashMap<Site, [u32; 2]>,
    pub receivers: HashMap<Site, TypeProfile>,
    /// Every instruction of these has thrown.
    pub failures: Vec<Reason>,
    pub throwing: Vec<MethodId>,
}

impl FakeVm {
    fn instantiable(&self, bound: ClassId) -> Vec<ClassId> {
        let is_concrete = |class: ClassId| {
            let file = self.classes[class.0 as usize].file.as_ref();
            file.is_some_and(|file| !file.access.contains(Access::ABSTRACT))
        };
        let classes = (0..self.classes.len() as u32).map(ClassId);
        classes.filter(|&class| is_concrete(class) && self.is_subtype(class, bound)).collect()
    }

    pub fn new(files: Vec<Vec<u8>>) -> FakeVm {
        let mut vm =
            FakeVm { classes: vec![Class { name: "java/lang/Object".into(), file: None }], ..FakeVm::default() };
        for bytes in files {
            let file = ClassFile::parse(bytes.leak()).unwrap();
            vm.classes.push(Class { name: file.name().unwrap().into(), file: Some(file) });
        }
        let mut names = ["java/lang/Math", "java/lang/RuntimeException", "java/lang/Error"].map(String::from).to_vec();
        let elements = vm.classes.iter().map(|class| format!("L{};", class.name));
        for element in elements.chain(BasicType::PRIMITIVES.map(|ty| ty.descriptor().into())) {
            names.extend([format!("[{element}"), format!("[[{element}")]);
        }
        vm.classes.extend(names.into_iter().map(|name| Class { name, file: None }));
        for holder in (0..vm.classes.len() as u32).map(ClassId) {
            vm.add_members(holder);
        }
        for &(class, name, descriptor, is_static) in LIBRARY {
            let (holder, access) =
                (vm.class_named(class).unwrap(), if is_static { Access::STATIC } else { Access::FINAL });
            vm.methods.push(Method { holder, name: name.into(), descriptor: descriptor.into(), access, member: None });
        }
        vm
    }

    fn add_members(&mut self, holder: ClassId) {
        let Some(file) = self.file(holder).cloned() else { return };
        let text = |index| file.pool().text(index).unwrap().to_owned();
        for &member in &file.methods {
            let (name, descriptor) = (text(member.name), text(member.descriptor));
            self.methods.push(Method { holder, name, descriptor, access: member.access, member: Some(member) });
        }
        let inherited: usize =
            self.ancestors(holder).skip(1).filter_map(|class| self.file(class)).map(|file| file.fields.len()).sum();
        for (number, member) in file.fields.iter().enumerate() {
            let descriptor = text(member.descriptor);
            let ty = FieldType::parse(&descriptor).unwrap();
            let info = FieldInfo {
                id: FieldId(self.fields.len() as u32),
                holder,
                ty: ty.basic(),
                offset: 8 * (1 + inherited + number) as u32,
                is_volatile: member.access.contains(Access::VOLATILE),
                is_final: member.access.contains(Access::FINAL),
                is_trusted: false,
                class: self.declared(ty),
            };
            self.fields.push((text(member.name), member.access.contains(Access::STATIC), info));
        }
    }

    pub fn class_named(&self, name: &str) -> Option<ClassId> {
        self.classes.iter().position(|class| class.name == name).map(|index| ClassId(index as u32))
    }

    /// The first method of that name.
    pub fn method_named(&self, class: &str, name: &str) -> MethodId {
        let holder = self.class_named(class).unwrap();
        MethodId(self.methods.iter().position(|method| method.holder == holder && method.name == name).unwrap() as u32)
    }

    fn file(&self, class: ClassId) -> Option<&ClassFile<'static>> {
        self.classes[class.0 as usize].file.as_ref()
    }

    fn file_of(&self, method: MethodId) -> &ClassFile<'static> {
        self.file(self.methods[method.0 as usize].holder).unwrap()
    }

    fn ancestors(&self, class: ClassId) -> impl Iterator<Item = ClassId> {
        std::iter::successors(Some(class), |&class| {
            let named =
                self.file(class).and_then(|file| self.class_named(file.pool().class_name(file.super_class).ok()?));
            named.or((class != OBJECT).then_some(OBJECT))
        })
    }

    fn declared(&self, ty: FieldType) -> Option<ClassId> {
        self.class_named(ty.class_name()?).filter(|&class| !self.class(class).is_interface)
    }

    fn find(&self, class: ClassId, name: &str, descriptor: &str) -> Option<MethodId> {
        let is_it =
            |holder, method: &Method| method.holder == holder && method.name == name && method.descriptor == descriptor;
        let found =
            self.ancestors(class).find_map(|holder| self.methods.iter().position(|method| is_it(holder, method)));
        found.map(|index| MethodId(index as u32))
    }

    fn code(&self, method: MethodId) -> Option<Code<'_>> {
        Code::of(self.methods[method.0 as usize].member?.attributes, self.file_of(method).pool()).unwrap()
    }

    fn signature(&self, method: MethodId) -> MethodType<'_> {
        MethodType::parse(&self.methods[method.0 as usize].descriptor).unwrap()
    }
}

impl Vm for FakeVm {
    fn class(&self, class: ClassId) -> ClassInfo {
        let access = self.file(class).map_or(Access::empty(), |file| file.access);
        let name = &self.classes[class.0 as usize].name;
        let element = name.strip_prefix('[').map(|element| FieldType::parse(element).unwrap());
        let component = element.and_then(|element| self.class_named(element.class_name()?));
        let fields: usize =
            self.ancestors(class).filter_map(|class| self.file(class)).map(|file| file.fields.len()).sum();
        ClassInfo {
            is_interface: access.contains(Access::INTERFACE),
            is_final: access.contains(Access::FINAL)
                || (element.is_some() && component.is_none_or(|of| self.class(of).is_final)),
            is_initialized: true,
            is_untouched: false,
            instance_size: element.is_none().then_some(8 + 8 * fields as u32),
            element: element.map(FieldType::basic),
            component,
            is_cloneable: element.is_some(),
            has_finalizer: false,
            is_reference: false,
        }
    }

    fn method(&self, id: MethodId) -> MethodInfo {
        let Method { holder, name, descriptor, access, .. } = &self.methods[id.0 as usize];
        MethodInfo {
            holder: *holder,
            is_static: access.contains(Access::STATIC),
            is_final: access.intersects(Access::FINAL | Access::PRIVATE) || self.class(*holder).is_final,
            is_abstract: access.contains(Access::ABSTRACT),
            is_scoped: false,
            publishes: name == "<init>"
                && self.fields.iter().any(|(.., field)| field.holder == *holder && field.is_final),
            code_size: self.code(id).map_or((name == "<init>").into(), |code| code.bytes.len() as u32),
            compiled_size: None,
            inlining: if name.starts_with("opaque") { Inlining::Never } else { Inlining::Default },
            intrinsic: Intrinsic::of_class(&self.classes[holder.0 as usize].name)
                .and_then(|find| find(name, descriptor)),
            result: self.signature(id).result.map(FieldType::basic),
        }
    }

    fn body(&self, method: MethodId) -> Option<Body> {
        if self.method_name(method) == "Object::<init>" {
            let (instrs, parameters) = (vec![Instr::Return { value: None }], vec![Kind::Reference]);
            return Some(Body {
                instrs,
                offsets: vec![0],
                parameters,
                max_locals: 1,
                stack_start: 1,
                frame_size: 2,
                ..Body::default()
            });
        }
        let (code, file, access) = (self.code(method)?, self.file_of(method), self.methods[method.0 as usize].access);
        let source =
            Source { pool: file.pool(), this_class: file.this_class, access, descriptor: self.signature(method), code };
        Some(regcode::translate(&source, Folding::Full).unwrap())
    }

    fn class_name(&self, class: ClassId) -> String {
        self.classes[class.0 as usize].name.rsplit(['/', '$']).next().unwrap().to_owned()
    }

    fn method_name(&self, method: MethodId) -> String {
        let method = &self.methods[method.0 as usize];
        format!("{}::{}", self.class_name(method.holder), method.name)
    }

    fn field_name(&self, field: FieldId) -> String {
        self.fields[field.0 as usize].0.clone()
    }

    fn is_subtype(&self, class: ClassId, of: ClassId) -> bool {
        let implements = |file: &ClassFile| {
            file.interfaces.iter().any(|&index| self.class_named(file.pool().class_name(index).unwrap()) == Some(of))
        };
        let components = self.class(class).component.zip(self.class(of).component);
        self.ancestors(class).any(|ancestor| ancestor == of || self.file(ancestor).is_some_and(implements))
            || components.is_some_and(|(own, other)| self.is_subtype(own, other))
    }

    fn array_of(&self, component: ClassId) -> Option<ClassId> {
        self.class_named(&format!("[{}", classfile::descriptor::of_class(&self.classes[component.0 as usize].name)))
    }

    fn basic_array(&self, element: BasicType) -> ClassId {
        self.class_named(&format!("[{}", element.descriptor())).unwrap()
    }

    fn argument_class(&self, method: MethodId, argument: usize) -> Option<ClassId> {
        let info = self.method(method);
        match argument.checked_sub(usize::from(!info.is_static)) {
            Some(parameter) => self.declared(self.signature(method).parameters().nth(parameter)?),
            None => Some(info.holder),
        }
    }

    fn result_class(&self, method: MethodId) -> Option<ClassId> {
        self.declared(self.signature(method).result?)
    }

    fn select(&self, receiver: ClassId, method: MethodId) -> Option<MethodId> {
        let method = &self.methods[method.0 as usize];
        self.find(receiver, &method.name, &method.descriptor).filter(|&found| !self.method(found).is_abstract)
    }

    fn only_class(&self, bound: ClassId) -> Option<ClassId> {
        if let [class] = self.instantiable(bound)[..] { Some(class) } else { None }
    }

    fn only_target(&self, bound: ClassId, method: MethodId) -> Option<MethodId> {
        let targets = self.instantiable(bound).into_iter().map(|class| self.select(class, method));
        targets.reduce(|first, other| first.filter(|_| first == other))?
    }

    fn unexposed_field(&self, _: ObjectId, _: FieldId) -> Option<Constant> {
        None
    }

    fn call_site_target(&self, _: ObjectId) -> Option<ObjectId> {
        None
    }

    fn catches_out_of_memory(&self, class: ClassId) -> bool {
        self.class_name(class) == "Error"
    }

    /// The fixtures' own `valueOf` stands for the JDK's.
    fn boxing(&self, method: MethodId) -> Option<Boxing> {
        let Method { holder, name, .. } = &self.methods[method.0 as usize];
        let field = self.fields.iter().find(|field| field.2.holder == *holder && name == "valueOf")?.2;
        Some(Boxing { field, cache: ObjectId(0) })
    }

    fn field_at(&self, _: ClassId, _: u32) -> Option<FieldInfo> {
        None
    }

    fn mirror_class(&self) -> Option<ClassId> {
        None
    }

    fn scoped_value_cache(&self) -> Option<FieldInfo> {
        None
    }

    fn referent(&self) -> Option<FieldInfo> {
        None
    }

    fn linked_class(&self, user: MethodId, index: u16) -> Option<ClassId> {
        self.class_named(self.file_of(user).pool().class_name(index).unwrap())
    }

    fn linked_field(&self, user: MethodId, index: u16, is_static: bool, _: bool) -> Option<FieldInfo> {
        let wanted = self.file_of(user).pool().field(index).unwrap();
        let in_class = |holder| {
            self.fields.iter().find(|field| (field.2.holder, &*field.0, field.1) == (holder, wanted.name, is_static))
        };
        self.ancestors(self.class_named(wanted.class)?).find_map(in_class).map(|field| field.2)
    }

    fn linked_call(&self, user: MethodId, _: u16, kind: InvokeKind, index: u16) -> Option<Callee> {
        let wanted = self.file_of(user).pool().method(index).ok()?;
        let class = self.class_named(wanted.class)?;
        let method = self.find(class, wanted.name, wanted.descriptor)?;
        let dispatch = match kind {
            InvokeKind::Static => Dispatch::Static,
            InvokeKind::Interface => Dispatch::Interface(class),
            InvokeKind::Virtual if !self.method(method).is_final => Dispatch::Virtual,
            _ => Dispatch::Direct,
        };
        Some(Callee { method, dispatch, appendix: None })
    }

    fn linked_constant(&self, _: MethodId, _: u16) -> Option<Constant> {
        None
    }

    fn class_of(&self, _: ObjectId) -> ClassId {
        OBJECT
    }

    /// The only constant array is the cache of boxes.
    fn array_length(&self, _: ObjectId) -> Option<i32> {
        Some(256)
    }

    fn constant_field(&self, _: Option<ObjectId>, _: FieldId) -> Option<Constant> {
        None
    }

    fn constant_element(&self, _: ObjectId, _: i32) -> Option<Constant> {
        None
    }

    fn mirror(&self, _: ClassId) -> Option<ObjectId> {
        None
    }

    fn mirrored(&self, _: ObjectId) -> Option<ClassId> {
        None
    }

    fn handle_target(&self, _: ObjectId) -> Option<MethodId> {
        None
    }

    fn member_target(&self, _: ObjectId) -> Option<MethodId> {
        None
    }

    fn branch_counts(&self, site: Site) -> [u32; 2] {
        self.branches.get(&site).copied().unwrap_or_default()
    }

    fn switch_counts(&self, _: Site) -> Vec<u32> {
        Vec::new()
    }

    fn type_profile(&self, site: Site) -> TypeProfile {
        self.receivers.get(&site).cloned().unwrap_or_default()
    }

    fn has_thrown(&self, site: Site) -> bool {
        self.throwing.contains(&site.method)
    }

    fn has_failed(&self, _: Site, reason: Reason) -> bool {
        self.failures.contains(&reason)
    }
}
