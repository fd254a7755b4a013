//! The Rust API. A process has one VM, so this is one test.

pub mod support;

use support::folder::Folder;
use support::program::Program;
use support::{compile, jdks};
use vm::{Error, Exception, Java, Jvm, Options, Share};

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

#[test]
fn a_rust_program_embeds_the_vm() -> Result<(), Box<dyn std::error::Error>> {
    let (folder, jdk) = (Folder::new(), jdks::newest());
    let class_path = compile::classes(jdk, &Program::at(&folder.write("Library.java", LIBRARY))).into();
    let options = Options { jdk: Some(jdk.clone()), class_path, batch: true, share: Share::Off, ..Options::default() };
    let jvm = Jvm::start(options.clone())?;
    assert!(matches!(Jvm::start(options), Err(Error::Start(_))));
    jvm.enter(values_cross_both_ways)??;
    jvm.enter(failures_are_errors)??;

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
