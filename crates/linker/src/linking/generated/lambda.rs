//! The class of a lambda or a method reference, as `LambdaMetafactory` specifies it.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use classfile::opcode::*;
use classfile::{
    Access, Assembler, ClassWriter, Constant, FieldType, HandleKind, InvokeKind, Kind, MemberRef, MethodType,
    descriptor,
};
use execution::{Env, vm};
use meta::known::SERIALIZABLE;
use meta::{Class, Method, Result};

use super::conversions::{box_up, can_convert, convert};
use super::lambda_types::LambdaTypes;
use super::{OBJECT, Request, with_slots};
use crate::linking::{access, handles, resolve};

const SERIALIZABLE_FLAG: i32 = 1;
const MARKERS_FLAG: i32 = 2;
const BRIDGES_FLAG: i32 = 4;
const INSTANCE: &str = "LAMBDA_INSTANCE$";

struct Lambda<'a> {
    site: &'a Request,
    name: String,
    /// The functional interface, then any markers.
    interfaces: Vec<&'static str>,
    /// The erased descriptor of the interface's method, then any bridges.
    descriptors: Vec<&'static str>,
    /// That method's descriptor with the type arguments of this use.
    instantiated: &'static str,
    kind: HandleKind,
    body_index: u16,
    body: MemberRef<'static>,
    is_serializable: bool,
}

/// `has_options` for `altMetafactory`.
pub fn write(mut env: Option<&mut Env>, site: &Request, has_options: bool) -> Result<Option<Vec<u8>>> {
    let Some(mut lambda) = Lambda::read(site, has_options) else { return Ok(None) };
    let body = resolve::method(env.as_deref_mut(), site.host, lambda.body_index)?;
    let referenced = resolve::class(env.as_deref_mut(), site.host, lambda.body.class_index)?;
    let is_callable = match lambda.kind {
        HandleKind::InvokeSpecial => body.access().contains(Access::PRIVATE) && body.holder() == site.host,
        kind => {
            body.is_static() == (kind == HandleKind::InvokeStatic)
                && body.is_constructor() == (kind == HandleKind::NewInvokeSpecial)
        }
    };
    let is_plain = is_callable && !body.is_signature_polymorphic() && !body.access().contains(Access::PROTECTED);
    if !is_plain || !lambda.is_well_typed(env.as_deref_mut(), referenced)? {
        return Ok(None);
    }
    let (kind, holder) = revealed(lambda.kind, body, referenced);
    access::check_class(env.as_deref_mut(), site.host, holder)?;
    let mut inherits_serializable = false;
    for name in &lambda.interfaces {
        let interface = resolve::class_named(env.as_deref_mut(), site.host, name)?;
        if !interface.is_interface() || interface.permitted_subclasses().is_some() {
            return Ok(None);
        }
        inherits_serializable |= interface.is_subtype_of(SERIALIZABLE.get());
    }
    match (lambda.is_serializable, inherits_serializable) {
        (true, false) => lambda.interfaces.push(SERIALIZABLE.get().name()),
        (false, true) => return Ok(None),
        _ => {}
    }
    Ok(lambda.write(kind, holder))
}

/// The kind and the class that `Lookup.revealDirect` gives for a handle. A serialised lambda names its body by them.
fn revealed(kind: HandleKind, body: Method, referenced: Class) -> (HandleKind, Class) {
    if !matches!(kind, HandleKind::InvokeVirtual | HandleKind::InvokeInterface) {
        return (kind, body.holder());
    }
    let (_, holder) = handles::binding(body, Some(referenced));
    (if holder.is_interface() { HandleKind::InvokeInterface } else { HandleKind::InvokeVirtual }, holder)
}

impl<'a> Lambda<'a> {
    fn read(site: &'a Request, has_options: bool) -> Option<Self> {
        static COUNT: AtomicU32 = AtomicU32::new(1);
        let pool = site.pool;
        let method_type = |index| {
            if let Constant::MethodType { descriptor } = pool.get(index).ok()? {
                pool.text(descriptor).ok()
            } else {
                None
            }
        };
        let int =
            |index: Option<u16>| if let Constant::Integer(value) = pool.get(index?).ok()? { Some(value) } else { None };
        let mut arguments = site.arguments.iter().copied();
        let (erased, body, instantiated) =
            (method_type(arguments.next()?)?, arguments.next()?, method_type(arguments.next()?)?);
        let (kind, body_index, body) = site.handle(body).filter(|(kind, ..)| !kind.is_field_access())?;
        let (mut interfaces, mut descriptors) = (vec![site.ty.result?.class_name()?], vec![erased]);
        let flags = if has_options { int(arguments.next())? } else { 0 };
        let mut list = |flag, names: &mut Vec<&'static str>, name: &dyn Fn(u16) -> Option<&'static str>| {
            let count = if flags & flag != 0 { int(arguments.next())? } else { 0 };
            (0..u32::try_from(count).ok()?).try_for_each(|_| {
                name(arguments.next()?).filter(|name| !names.contains(name)).map(|name| names.push(name))
            })
        };
        list(MARKERS_FLAG, &mut interfaces, &|index| pool.class_name(index).ok())?;
        list(BRIDGES_FLAG, &mut descriptors, &method_type)?;
        let name = match vm().config.java_release {
            ..21 => format!("{}$$Lambda${}", site.host.name(), COUNT.fetch_add(1, Relaxed)),
            _ => format!("{}$$Lambda", site.host.name()),
        };
        let is_serializable = flags & SERIALIZABLE_FLAG != 0;
        arguments.next().is_none().then_some(Lambda {
            site,
            name,
            interfaces,
            descriptors,
            instantiated,
            kind,
            body_index,
            body,
            is_serializable,
        })
    }

    fn is_well_typed(&self, mut env: Option<&mut Env>, referenced: Class) -> Result<bool> {
        let Some(factory) = self.site.resolve(env.as_deref_mut(), self.site.descriptor)? else { return Ok(true) };
        let mut resolve = |descriptor| resolve::signature(env.as_deref_mut(), self.site.host, descriptor);
        let erased = self.descriptors.iter().map(|descriptor| resolve(descriptor)).collect::<Result<_>>()?;
        let (mut body, instantiated) = (resolve(self.body.descriptor)?, resolve(self.instantiated)?);
        let mut receiver = None;
        match self.kind {
            HandleKind::InvokeStatic => {}
            HandleKind::NewInvokeSpecial => body.result = referenced,
            HandleKind::InvokeSpecial => receiver = Some(self.site.host),
            _ => receiver = Some(referenced),
        }
        Ok(LambdaTypes { captured: factory.parameters, erased, instantiated, receiver, body }.agree())
    }

    /// The type and the field of each captured value.
    fn captured(&self) -> impl Iterator<Item = (FieldType<'static>, String)> {
        self.site.ty.parameters().zip(1..).map(|(ty, number)| (ty, format!("arg${number}")))
    }

    fn load_captured(&self, code: &mut Assembler, (ty, field): &(FieldType, String)) {
        code.load(Kind::Reference, 0).on_field(GETFIELD, &self.name, field, ty.descriptor());
    }

    /// `kind` and `holder` are the body's, as [`revealed`].
    fn write(&self, kind: HandleKind, holder: Class) -> Option<Vec<u8>> {
        let mut class = self.site.new_class(&self.name, &self.interfaces);
        self.write_construction(&mut class);
        for descriptor in &self.descriptors {
            self.write_forwarder(&mut class, descriptor)?;
        }
        if self.is_serializable {
            class.method(Access::PRIVATE | Access::FINAL, "writeReplace", "()Ljava/lang/Object;", |code| {
                self.write_replacement(code, kind, holder)
            });
        }
        Some(class.finish())
    }

    fn write_construction(&self, class: &mut ClassWriter) {
        let parameters: String = self.site.ty.parameters().map(FieldType::descriptor).collect();
        let constructor = format!("({parameters})V");
        self.captured().for_each(|(ty, field)| class.field(Access::PRIVATE | Access::FINAL, &field, ty.descriptor()));
        class.method(Access::PRIVATE, "<init>", &constructor, |code| {
            code.load(Kind::Reference, 0).invoke(InvokeKind::Special, OBJECT, "<init>", "()V");
            for ((ty, field), (_, slot)) in self.captured().zip(with_slots(self.site.ty, 1)) {
                code.load(Kind::Reference, 0).load(ty.kind(), slot).on_field(
                    PUTFIELD,
                    &self.name,
                    &field,
                    ty.descriptor(),
                );
            }
            code.op(RETURN);
        });
        let construct = |code: &mut Assembler| {
            code.on_class(NEW, &self.name).op(DUP);
            with_slots(self.site.ty, 0).for_each(|(ty, slot)| _ = code.load(ty.kind(), slot));
            code.invoke(InvokeKind::Special, &self.name, "<init>", &constructor);
        };
        if !parameters.is_empty() {
            return self.site.add_entry(class, |code| {
                construct(code);
                code.op(ARETURN);
            });
        }
        // A lambda that captures nothing is one object, however often it is evaluated.
        let ty = descriptor::of_class(self.interfaces[0]);
        class.field(Access::PRIVATE | Access::STATIC | Access::FINAL, INSTANCE, &ty);
        class.method(Access::STATIC, "<clinit>", "()V", |code| {
            construct(code);
            code.on_field(PUTSTATIC, &self.name, INSTANCE, &ty).op(RETURN);
        });
        self.site.add_entry(class, |code| _ = code.on_field(GETSTATIC, &self.name, INSTANCE, &ty).op(ARETURN));
    }

    /// The interface's method, which passes the captured values and its arguments on to the body.
    fn write_forwarder(&self, class: &mut ClassWriter, descriptor: &str) -> Option<()> {
        let [erased, instantiated, body] =
            [descriptor, self.instantiated, self.body.descriptor].map(|text| MethodType::parse(text).ok());
        let (erased, instantiated, body) = (erased?, instantiated?, body?);
        let owner = descriptor::of_class(self.body.class);
        let owner = FieldType::parse(&owner).ok()?;
        let (invoke, receiver, result) = match self.kind {
            HandleKind::InvokeStatic => (InvokeKind::Static, None, body.result),
            HandleKind::InvokeInterface => (InvokeKind::Interface, Some(owner), body.result),
            HandleKind::InvokeSpecial => (InvokeKind::Special, Some(owner), body.result),
            HandleKind::NewInvokeSpecial => (InvokeKind::Special, None, Some(owner)),
            _ => (InvokeKind::Virtual, Some(owner), body.result),
        };
        let wanted: Vec<FieldType> = receiver.into_iter().chain(body.parameters()).collect();
        let (for_captured, for_arguments) = wanted.split_at_checked(self.captured().count())?;
        let fits = [erased, instantiated].iter().all(|ty| ty.parameters().count() == for_arguments.len());
        let mut arguments = erased.parameters().zip(instantiated.parameters()).zip(for_arguments);
        let converts = self.site.ty.parameters().zip(for_captured).all(|(ty, wanted)| ty.basic() == wanted.basic())
            && arguments.all(|((ty, declared), &wanted)| can_convert(ty, declared, wanted))
            && erased.result.is_none_or(|to| result.is_some_and(|from| can_convert(from, from, to)));
        (fits && converts).then_some(())?;

        let is_bridge = descriptor != self.descriptors[0] && vm().config.java_release > 21;
        let access = if is_bridge { Access::PUBLIC | Access::BRIDGE } else { Access::PUBLIC };
        class.method(access, self.site.name, descriptor, |code| {
            code.max_stack += body.parameter_slots;
            if self.kind == HandleKind::NewInvokeSpecial {
                code.on_class(NEW, self.body.class).op(DUP);
            }
            for (captured, &wanted) in self.captured().zip(for_captured) {
                self.load_captured(code, &captured);
                convert(code, captured.0, captured.0, wanted);
            }
            for (((ty, slot), declared), &wanted) in
                with_slots(erased, 1).zip(instantiated.parameters()).zip(for_arguments)
            {
                convert(code.load(ty.kind(), slot), ty, declared, wanted);
            }
            let index = code.pool.method(self.body.class, self.body.name, self.body.descriptor, self.body.in_interface);
            code.invoke_index(invoke, index, self.body.descriptor);
            result.zip(erased.result).inspect(|&(from, to)| convert(code, from, from, to));
            code.return_value(erased.result.map(FieldType::kind));
        });
        Some(())
    }

    fn write_replacement(&self, code: &mut Assembler, kind: HandleKind, holder: Class) {
        const SERIALIZED: &str = "java/lang/invoke/SerializedLambda";
        const CONSTRUCTOR: &str = "(Ljava/lang/Class;Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;ILjava/lang/String;\
                                   Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;[Ljava/lang/Object;)V";
        let strings =
            |code: &mut Assembler, texts: &[&str]| texts.iter().for_each(|text| _ = code.string(text.encode_utf16()));
        code.max_stack = 16;
        code.on_class(NEW, SERIALIZED).op(DUP).on_class(LDC_W, self.site.host.name());
        strings(code, &[self.interfaces[0], self.site.name, self.descriptors[0]]);
        strings(code.int(kind as i32), &[holder.name(), self.body.name, self.body.descriptor, self.instantiated]);
        code.int(self.captured().count() as i32).on_class(ANEWARRAY, OBJECT);
        for (captured, index) in self.captured().zip(0..) {
            self.load_captured(code.op(DUP).int(index), &captured);
            box_up(code, captured.0.basic());
            code.op(AASTORE);
        }
        code.invoke(InvokeKind::Special, SERIALIZED, "<init>", CONSTRUCTOR).op(ARETURN);
    }
}
