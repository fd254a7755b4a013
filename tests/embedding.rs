//! The Rust API. A process has one VM, so this is one test.

pub mod support;

use support::folder::Folder;
use support::program::Program;
use support::{compile, jdks};
use vm::{Error, Exception, Java, Jvm, Object, Options, Share};

const LIBRARY: &str = r#"
public class Library {
    static String describe(boolean z, byte b, char c, short s, int i, long j, float f, double d) {
        return z + " " + b + " " + c + " " + s + " " + i + " " + j + " " + f + " " + d;
    }
    static long[][] transpose(long[][] rows) { return new long[][] {{rows[0][0], rows[1][0]}}; }
    static String[] shout(String[] words) { return new String[] {words[0].toUpperCase(), words[1]}; }
    static String nothing() { return null; }
    static int divide(int a, int b) {
        try { return a / b; } catch (ArithmeticException e) { throw new IllegalStateException("no", e); }
    }
    static int recurse(int depth) { return recurse(depth + 1) + 1; }
    static int churn(int rounds) { int n = 0; while (rounds-- > 0) n += new int[1000].clone().length; System.gc(); return n; }
    static void markAtExit(String path) {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> new java.io.File(path).mkdir()));
    }

    static int made;
    final String name;
    long total;
    CharSequence note;
    Library(String name, long total) { this.name = name; this.total = total; made++; }
    long add(int amount) { return total += amount; }
    static Library doubling() {
        return new Library("twice", 0) { long add(int amount) { return super.add(2 * amount); } };
    }

    static native long[] scale(long[] numbers, int factor);
    native String label(Runnable first);
    static long scaleOften(int rounds) {
        long sum = 0;
        while (rounds > 0) sum += scale(new long[] {rounds--}, 3)[0];
        return sum;
    }
    static String tryScale(int factor) {
        try { return "" + scale(new long[0], factor).length; } catch (Throwable e) { return e.toString(); }
    }
    String tryLabel() {
        RuntimeException own = new IllegalStateException();
        try { return label(() -> { throw own; }); }
        catch (RuntimeException e) { return (e == own) + label(System::gc); }
    }
}"#;

fn values_cross_both_ways(java: &mut Java) -> Result<(), Exception> {
    let library = java.class("Library")?;
    let describe = library.method::<_, String>("describe")?;
    let described = java.call(&describe, &(true, -1i8, 0xe9u16, -2i16, 3, 1i64 << 40, 0.5f32, -0.0))?;
    assert_eq!(described, "true -1 é -2 3 1099511627776 0.5 -0.0");
    let transposed: Vec<Vec<i64>> = java.call(&library.method("transpose")?, &(vec![vec![1i64], vec![2]],))?;
    assert_eq!(transposed, [[1, 2]]);
    let shouted: Vec<Option<String>> =
        java.call(&library.method("shout")?, &(vec![Some("naïve 🙂".to_owned()), None],))?;
    assert_eq!(shouted, [Some("NAÏVE 🙂".into()), None]);
    assert_eq!(java.call::<_, Option<String>>(&library.method("nothing")?, &())?, None);
    Ok(())
}

fn failures_are_errors(java: &mut Java) -> Result<(), Exception> {
    let library = java.class("Library")?;
    let thrown = java.call::<_, i32>(&library.method("divide")?, &(1, 0)).unwrap_err();
    assert_eq!(thrown.to_string(), "java.lang.IllegalStateException: no");
    assert_eq!(thrown.stack_trace, ["Library.divide(Library.java:10)"]);
    assert_eq!(thrown.cause.unwrap().class, "java.lang.ArithmeticException");
    assert_eq!(
        java.call::<_, i32>(&library.method("recurse")?, &(0,)).unwrap_err().class,
        "java.lang.StackOverflowError"
    );
    assert_eq!(
        java.call::<_, String>(&library.method("nothing")?, &()).unwrap_err().class,
        "java.lang.NullPointerException"
    );
    assert_eq!(java.class("Absent").unwrap_err().class, "java.lang.NoClassDefFoundError");
    assert!(library.method::<(i64,), i32>("divide").is_err_and(|error| error.description.ends_with("divide(J)I")));
    Ok(())
}

fn class_of<T>(outcome: Result<T, Exception>) -> String {
    outcome.err().map(|exception| exception.class).unwrap_or_default()
}

fn objects_have_methods_and_fields(java: &mut Java) -> Result<Object, Exception> {
    let library = java.class("Library")?;
    let (add, total) = (library.instance_method::<_, i64>("add")?, library.field::<i64>("total")?);
    let first = java.new_object(&library.constructor()?, &("first".to_owned(), 10i64))?;
    let doubling: Object = java.call(&library.method("doubling")?, &())?;
    assert_eq!((java.call_on(&first, &add, &(1,))?, java.call_on(&doubling, &add, &(1,))?), (11, 2));
    java.set(&first, &total, &40)?;
    assert_eq!((java.call_on(&first, &add, &(2,))?, java.get(&first, &total)?), (42, 42));
    let made = library.static_field::<i32>("made")?;
    assert_eq!(java.get_static(&made)?, 2);
    java.set_static(&made, &7)?;
    assert_eq!(java.get_static(&made)?, 7);
    assert!(java.is_instance(&doubling, library) && java.class_of(&doubling) != library);

    // Generic code takes and returns any object, and is checked as it runs.
    let (array_list, list) = (java.class("java.util.ArrayList")?, java.class("java.util.List")?);
    let (items, seven) = (java.new_object(&array_list.constructor()?, &())?, java.to_object(&7i64)?);
    java.call_on(&items, &list.instance_method::<_, bool>("add")?, &("word".to_owned(),))?;
    java.call_on(&items, &list.instance_method::<_, bool>("add")?, &(seven.clone(),))?;
    let get_string = array_list.instance_method::<_, String>("get")?;
    assert_eq!(java.call_on(&items, &get_string, &(0,))?, "word");
    let second: Object = java.call_on(&items, &list.instance_method("get")?, &(1,))?;
    assert!(java.is_same(&second, &seven) && !java.is_same(&second, &items));
    assert_eq!(java.from_object::<i64>(&second)?, 7);
    let wrong_classes = [
        class_of(java.call_on(&items, &get_string, &(1,))),
        class_of(java.from_object::<i32>(&second)),
        class_of(java.call_on(&items, &add, &(1,))),
        class_of(java.get(&items, &total)),
        class_of(java.set(&first, &library.field("note")?, &seven)),
        class_of(java.new_object(&array_list.constructor()?, &(seven,))),
    ];
    assert_eq!(wrong_classes, ["java.lang.ClassCastException"; 6]);
    assert_eq!(class_of(java.set(&first, &library.field("name")?, &String::new())), "java.lang.IllegalAccessException");
    assert_eq!(class_of(library.field::<i32>("total")), "java.lang.NoSuchFieldError");

    let tree_map = java.class("java.util.TreeMap")?;
    assert!(tree_map.constructor::<(Object,)>().is_err_and(|error| error.description.contains("(Ljava/util/Map;)V")));
    java.new_object(&tree_map.constructor_with("(Ljava/util/Comparator;)")?, &(None::<Object>,))?;
    Ok(first)
}

fn rust_functions_are_natives(java: &mut Java, first: &Object) -> Result<(), Exception> {
    let library = java.class("Library")?;
    let try_scale = library.method::<_, String>("tryScale")?;
    assert!(java.call(&try_scale, &(1,))?.starts_with("java.lang.UnsatisfiedLinkError"));
    library.method("scale")?.implement(|_, (numbers, factor): (Vec<i64>, i32)| match factor {
        0 => Err(Exception::new("java.io.IOException", "no factor")),
        ..0 => panic!("the host's own"),
        _ => Ok(numbers.iter().map(|number| number * i64::from(factor)).collect::<Vec<_>>()),
    })?;
    assert_eq!(java.call::<_, i64>(&library.method("scaleOften")?, &(20_000,))?, 3 * 10_000 * 20_001);
    assert_eq!(java.call(&try_scale, &(0,))?, "java.io.IOException: no factor");
    assert!(java.call(&try_scale, &(-1,))?.ends_with("has panicked"));
    assert!(try_scale.implement(|_, _| Ok(String::new())).is_err());

    let (run, name) = (java.class("java.lang.Runnable")?.instance_method::<_, ()>("run")?, library.field("name")?);
    library.instance_method::<(Object,), String>("label")?.implement(move |java, this, (action,)| {
        java.call_on(&action, &run, &())?;
        java.get(&this, &name)
    })?;
    assert_eq!(java.call_on::<_, String>(first, &library.instance_method("tryLabel")?, &())?, "truefirst");
    Ok(())
}

#[test]
fn a_rust_program_embeds_the_vm() -> Result<(), Box<dyn std::error::Error>> {
    let (folder, jdk) = (Folder::new(), jdks::newest());
    let class_path = compile::classes(jdk, &Program::at(&folder.write("Library.java", LIBRARY))).into();
    let options = Options { jdk: Some(jdk.clone()), class_path, batch: true, share: Share::Off, ..Options::default() };
    let jvm = Jvm::start(options.clone())?;
    assert!(matches!(Jvm::start(options), Err(Error::Start(_))));
    jvm.enter(values_cross_both_ways)??;
    jvm.enter(failures_are_errors)??;
    let first = jvm.enter(objects_have_methods_and_fields)??;
    jvm.enter(|java| rust_functions_are_natives(java, &first))??;

    // A thread that is busy in Rust does not hold up another's collections.
    let churn = |java: &mut Java| {
        let churn = java.class("Library")?.method::<_, i32>("churn")?;
        java.call(&churn, &(5000,))
    };
    assert_eq!(jvm.enter(|_| jvm.enter(churn))???, 5_000_000);
    assert!(std::panic::catch_unwind(|| jvm.enter(|_| panic!("the host's own"))).is_err());
    let statistics = jvm.statistics();
    assert!(statistics.compilations > 0 && statistics.collections > 0, "{statistics:?}");

    let mark = folder.path().join("mark");
    jvm.enter(|java| {
        let mark_at_exit = java.class("Library")?.method::<_, ()>("markAtExit")?;
        java.call(&mark_at_exit, &(mark.to_string_lossy().into_owned(),))
    })??;
    jvm.shut_down()?;
    assert!(mark.exists());
    Ok(())
}
