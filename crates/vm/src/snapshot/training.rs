//! Decides what goes into a snapshot.
//!
//! Running what most programs do puts its classes and code side by side, so that a later run touches few pages, and
//! finds whatever classes this JDK needs for it. The rest of the commonly used packages is then added without being run.

use classfile::BasicType;
use classfile::descriptor::package_of;
use runtime::arena::Extent;
use runtime::prelude::*;
use runtime::{Class, Env, Loader, Result, Value, exception, faults, loading, vm};

use crate::boot;

const PACKAGES: [&str; 12] = [
    "java/io",
    "java/lang",
    "java/lang/ref",
    "java/math",
    "java/text",
    "java/util",
    "java/util/concurrent",
    "java/util/concurrent/atomic",
    "java/util/concurrent/locks",
    "java/util/function",
    "java/util/regex",
    "java/util/stream",
];

/// Each exercise is a little program for a stack machine, in the order of how common its subject is.
///
/// `Class.method(descriptor)` pops its arguments, the receiver too unless it is static or `<init>`, and pushes its
/// result. `Class.field` pushes a static field. `[` wraps the top in an array, `dup` copies it and `pop` drops it. Any other word is a
/// string, with `~` for the JDK's folder, or a number.
const EXERCISES: &[&str] = &[
    // Through a loader of its own, since the built-in ones are archived.
    "~/lib/jrt-fs.jar java/io/File.<init>(Ljava/lang/String;)V java/io/File.toURL()Ljava/net/URL; [
     java/net/URLClassLoader.<init>([Ljava/net/URL;)V jdk.internal.jimage.ImageHeader
     java/net/URLClassLoader.findClass(Ljava/lang/String;)Ljava/lang/Class;",
    "java/lang/System.out text java/io/PrintStream.println(Ljava/lang/String;)V
     java/lang/System.out 1 java/io/PrintStream.println(I)V
     java/lang/System.out 0.1 java/io/PrintStream.println(D)V",
    "java/lang/System.out %-8s%<5.2f%n 0.125 java/lang/Double.valueOf(D)Ljava/lang/Double; [
     java/io/PrintStream.printf(Ljava/lang/String;[Ljava/lang/Object;)Ljava/io/PrintStream;
     %,3d 1234 java/lang/Integer.valueOf(I)Ljava/lang/Integer; [
     java/lang/String.format(Ljava/lang/String;[Ljava/lang/Object;)Ljava/lang/String;",
    "1,2.5,word java/util/Scanner.<init>(Ljava/lang/String;)V , java/util/Scanner.useDelimiter(Ljava/lang/String;)Ljava/util/Scanner;
     dup dup java/util/Scanner.nextInt()I pop java/util/Scanner.nextDouble()D pop java/util/Scanner.nextLine()Ljava/lang/String;",
    "~/release java/io/File.<init>(Ljava/lang/String;)V java/io/File.toPath()Ljava/nio/file/Path;
     java/nio/file/Files.readAllLines(Ljava/nio/file/Path;)Ljava/util/List;",
    "java/util/Date.<init>()V java/util/Date.toString()Ljava/lang/String;",
    "java/time/LocalDateTime.now()Ljava/time/LocalDateTime; dd-MMM-yyyy
     java/time/format/DateTimeFormatter.ofPattern(Ljava/lang/String;)Ljava/time/format/DateTimeFormatter;
     java/time/LocalDateTime.format(Ljava/time/format/DateTimeFormatter;)Ljava/lang/String;",
    "SHA-256 java/security/MessageDigest.getInstance(Ljava/lang/String;)Ljava/security/MessageDigest;
     java/security/MessageDigest.digest()[B java/util/UUID.randomUUID()Ljava/util/UUID;",
];

/// An exercise that fails, on some JDK, only leaves the snapshot less complete.
///
/// Returns what boot and the first exercise have filled, which nearly every program uses.
pub fn exercise(env: &mut Env) -> Extent {
    let mut booted = None;
    for exercise in EXERCISES {
        let (env, mut stack) = (&mut env.scope(), Vec::new());
        exercise
            .split_whitespace()
            .try_for_each(|word| perform(env, &mut stack, word))
            .unwrap_or_else(|throw| boot::report(env, throw));
        booted.get_or_insert_with(Extent::now);
    }
    booted.expect("there are exercises")
}

fn perform<'s>(env: &mut Env<'s>, stack: &mut Vec<Value<'s>>, word: &str) -> Result<()> {
    let top = stack.last().copied().unwrap_or(Value::NULL);
    let value = match word {
        "dup" => top,
        "pop" => {
            stack.pop();
            return Ok(());
        }
        "[" => {
            let element = stack.pop().and_then(Value::object).ok_or_else(faults::null_pointer)?;
            env.new_array(element.class(), 1).inspect(|array| array.set_element(env, 0, element))?.into()
        }
        _ if let Some((class, member)) = word.split_once('.').filter(|_| word.starts_with("java/")) => {
            let class = loading::load(Some(env), Loader::BOOT, class)?;
            return use_member(env, stack, class, member).map(|result| stack.extend(result));
        }
        _ if let Ok(number) = word.parse::<i32>() => number.into(),
        _ if let Ok(number) = word.parse::<f64>() => number.into(),
        _ => env.new_string(&word.replace('~', &vm().config.java_home.to_string_lossy()))?.into(),
    };
    stack.push(value);
    Ok(())
}

fn use_member<'s>(
    env: &mut Env<'s>,
    stack: &mut Vec<Value<'s>>,
    class: Class,
    member: &str,
) -> Result<Option<Value<'s>>> {
    let Some(start) = member.find('(') else {
        return Ok(class.fields().find(|field| field.name() == member).map(|field| field.read(env, None)));
    };
    let method = class.find_method(&member[..start], &member[start..]).ok_or_else(|| exception!(NoSuchMethodError))?;
    let count = method.argument_kinds().count() - usize::from(method.is_constructor());
    let arguments = stack.split_off(stack.len() - count);
    if method.is_constructor() {
        env.construct(method, &arguments).map(|object| Some(object.into()))
    } else {
        env.call_any(method, &arguments)
    }
}

/// Loads the classes that the JDK lists as used at start-up and those of [`PACKAGES`], and translates and links
/// all the methods of what is loaded by then.
pub fn prepare_common_classes() {
    let listed = std::fs::read_to_string(vm().config.java_home.join("lib/classlist")).unwrap_or_default();
    let listed = listed.lines().filter_map(|line| line.split(' ').next()).map(str::to_owned);
    let in_java_base = loading::image().classes_of("java.base");
    let mut common: Vec<String> = in_java_base.filter(|name| PACKAGES.contains(&package_of(name))).collect();
    common.sort_unstable();
    listed.chain(common).for_each(|name| _ = loading::boot_class(&name));

    // Translating a method may need these, and a class archive must add nothing to the snapshot's classes.
    BasicType::PRIMITIVES.into_iter().for_each(|element| _ = Class::primitive(Some(element)).array_class());

    let mut classes = Loader::BOOT.classes();
    classes.sort_unstable_by_key(|&class| runtime::Id::bits(class));
    classes.into_iter().for_each(interpreter::prepare);
}
