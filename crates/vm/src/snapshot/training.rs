//! Decides what goes into a snapshot.
//!
//! Running what most programs do puts its classes and code side by side, so that a later run touches few pages, and
//! finds whatever classes this JDK needs for it. The rest of the commonly used packages is then added without being run.

use classfile::descriptor::package_of;
use runtime::objects::known::OBJECT;
use runtime::{Env, Loader, Obj, Result, Value, exception, loading, vm};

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

/// A step that fails, on some JDK, only leaves the snapshot less complete.
pub fn exercise(env: &mut Env) {
    let steps: [fn(&mut Env) -> Result<()>; 4] = [load_from_jar, print, format, scan];
    for step in steps {
        step(env).unwrap_or_else(|throw| env.discard(throw));
    }
}

fn construct<'s>(env: &mut Env<'s>, class: &str, descriptor: &str, arguments: &[Value]) -> Result<Obj<'s>> {
    let class = loading::load(Some(env), Loader::BOOT, class)?;
    env.construct_by(class, descriptor, arguments)
}

/// Calls the method that `signature`, a name and a descriptor, finds from the receiver's class.
fn send<'s>(env: &mut Env<'s>, receiver: Obj, signature: &str, arguments: &[Value]) -> Result<Value<'s>> {
    let (name, descriptor) = signature.split_at(signature.find('(').unwrap_or(0));
    let method = receiver.class().find_method(name, descriptor).ok_or_else(|| exception!(NoSuchMethodError))?;
    Ok(env.call_any(method, &[&[receiver.into()], arguments].concat())?.unwrap_or(Value::NULL))
}

fn object(value: Value) -> Result<Obj> {
    value.object().ok_or_else(runtime::faults::null_pointer)
}

/// Through a loader of its own, since the built-in ones are archived.
fn load_from_jar(env: &mut Env) -> Result<()> {
    let path = env.new_string(&vm().config.java_home.join("lib/jrt-fs.jar").to_string_lossy())?;
    let file = construct(env, "java/io/File", "(Ljava/lang/String;)V", &[path.into()])?;
    let url = object(send(env, file, "toURL()Ljava/net/URL;", &[])?)?;
    let urls = env.new_array(url.class(), 1)?;
    urls.set_element(env, 0, url);
    let loader = construct(env, "java/net/URLClassLoader", "([Ljava/net/URL;)V", &[urls.into()])?;
    let name = env.new_string("jdk.internal.jimage.ImageHeader")?;
    send(env, loader, "findClass(Ljava/lang/String;)Ljava/lang/Class;", &[name.into()]).map(drop)
}

fn standard_output<'s>(env: &mut Env<'s>) -> Result<Obj<'s>> {
    let field = loading::require_boot_class("java/lang/System").find_field("out", "Ljava/io/PrintStream;");
    object(field.map_or(Value::NULL, |field| field.read(env, None)))
}

fn print(env: &mut Env) -> Result<()> {
    let (out, text) = (standard_output(env)?, env.new_string("text")?);
    let lines =
        [("(Ljava/lang/String;)V", text.into()), ("(I)V", 1.into()), ("(J)V", 1i64.into()), ("(D)V", 0.1.into())];
    lines
        .into_iter()
        .try_for_each(|(descriptor, value)| send(env, out, &format!("println{descriptor}"), &[value]).map(drop))
}

fn format(env: &mut Env) -> Result<()> {
    let (out, pattern) = (standard_output(env)?, env.new_string("%-8s %,3d %5.2f%n")?);
    let values: [Value; 3] = [pattern.into(), 1234.into(), 0.125.into()];
    let values = env.new_array_of(OBJECT.get(), &values, |env, &value| env.boxed(value.kind().basic(), value))?;
    send(
        env,
        out,
        "printf(Ljava/lang/String;[Ljava/lang/Object;)Ljava/io/PrintStream;",
        &[pattern.into(), values.into()],
    )
    .map(drop)
}

fn scan(env: &mut Env) -> Result<()> {
    let text = env.new_string("1 2.5 word rest\n")?;
    let scanner = construct(env, "java/util/Scanner", "(Ljava/lang/String;)V", &[text.into()])?;
    let reads = ["nextInt()I", "nextDouble()D", "next()Ljava/lang/String;", "nextLine()Ljava/lang/String;"];
    reads.into_iter().try_for_each(|read| send(env, scanner, read, &[]).map(drop))
}

/// Loads the classes that the JDK lists as used at start-up and those of [`PACKAGES`], and translates and links
/// all the methods of what is loaded by then.
pub fn prepare_common_classes() {
    let listed = std::fs::read_to_string(vm().config.java_home.join("lib/classlist")).unwrap_or_default();
    let listed = listed.lines().filter_map(|line| line.split(' ').next()).map(str::to_owned);
    let resources = loading::image().resource_names_iter().flatten().map(|name| name.get_full_name());
    let in_java_base = resources.filter_map(|(module, path)| {
        (module == "java.base").then(|| path.strip_suffix(".class").map(str::to_owned))?
    });
    let mut common: Vec<String> = in_java_base.filter(|name| PACKAGES.contains(&package_of(name))).collect();
    common.sort_unstable();
    listed.chain(common).for_each(|name| _ = loading::boot_class(&name));

    let mut classes = Loader::BOOT.classes();
    classes.sort_unstable_by_key(|&class| runtime::Id::bits(class));
    classes.into_iter().for_each(interpreter::prepare);
}
