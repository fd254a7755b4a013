//! Compiled code is reused by a later run when all that it assumed still holds, and never otherwise.

pub mod support;

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use support::folder::Folder;
use support::{jdks, process};

/// Each program sums a small hot method, which is compiled, inlines what it calls, and is cached.
fn main_class(declarations: &str, term: &str) -> String {
    format!(
        "public class Main {{
            {declarations}
            static long term(int i) throws Exception {{ return {term}; }}
            public static void main(String[] args) throws Exception {{
                long sum = 0;
                for (int i = 0; i < 30_000; i++) sum = sum * 3 + term(i + args.length * 100_000);
                System.out.println(\"sum \" + sum);
            }}
        }}"
    )
}

struct Project(Folder);

impl Project {
    fn new() -> Project {
        Project(Folder::new())
    }

    /// Compiles one public class into the folder `output`.
    fn compile(&self, output: &str, name: &str, source: &str) {
        self.0.write(&format!("src/{name}.java"), source);
        self.0.tool(&format!("javac -J-XX:TieredStopAtLevel=1 -cp app:lib -d {output} src/{name}.java"));
    }

    fn stacklift(&self, line: &str) -> Command {
        let mut command = self.0.command(&format!("-Xbatch -XX:CompileThreshold=200 -XX:+PrintCompilation {line}"));
        command.env("XDG_CACHE_HOME", self.0.path().join("cache"));
        command
    }

    /// Checks the result against HotSpot's, and says whether a method `term` came from the cache.
    #[track_caller]
    fn reuses(&self, line: &str) -> bool {
        let mut hotspot = process::hotspot(jdks::newest());
        let expected = process::run(
            hotspot
                .current_dir(self.0.path())
                .args(line.replace("--no-code-cache", "").replace("--jit direct", "").split_whitespace()),
        );
        let outcome = process::run(&mut self.stacklift(line));
        let result: Vec<&str> = outcome.success().lines().filter(|line| line.starts_with("sum ")).collect();
        assert_eq!(result, [expected.success().trim()], "{outcome}");
        outcome.stdout.lines().any(|line| line.contains("::term ") && line.ends_with("from the cache"))
    }

    #[track_caller]
    fn warm_up(&self, line: &str) {
        assert!(!self.reuses(line), "nothing has been cached yet");
        assert!(self.reuses(line), "the second run compiled afresh");
    }

    fn files(&self) -> Vec<PathBuf> {
        let files = fs::read_dir(self.0.path().join("cache/stacklift/code")).into_iter().flatten();
        files.map(|file| file.unwrap().path()).collect()
    }
}

#[test]
fn a_class_edited_with_the_same_size_and_date() {
    let project = Project::new();
    project.compile("app", "Main", &main_class("", "i + 11"));
    project.warm_up("-cp app Main");
    let file = project.0.path().join("app/Main.class");
    let before = fs::metadata(&file).unwrap();
    project.compile("app", "Main", &main_class("", "i + 12"));
    File::options().write(true).open(&file).unwrap().set_modified(before.modified().unwrap()).unwrap();
    assert_eq!(fs::metadata(&file).unwrap().len(), before.len());
    project.warm_up("-cp app Main");
}

#[test]
fn a_superclass_or_an_inlined_callee_changed_in_another_jar() {
    let project = Project::new();
    let library = |name, source: &str| {
        project.compile("lib", name, source);
        project.0.tool("jar cf lib.jar -C lib .");
    };
    library("Base", "public class Base { }");
    library("Scale", "public class Scale { static int by(int i) { return i * 2; } }");
    let declarations = "static class Point extends Base { int x = 5; } static Point point = new Point();";
    project.compile("app", "Main", &main_class(declarations, "point.x + Scale.by(i)"));
    project.warm_up("-cp app:lib.jar Main");
    library("Base", "public class Base { int movesTheField = 77; }");
    project.warm_up("-cp app:lib.jar Main");
    library("Scale", "public class Scale { static int by(int i) { return i * 3; } }");
    project.warm_up("-cp app:lib.jar Main");
}

#[test]
fn a_reordered_class_path() {
    let project = Project::new();
    project.compile("lib", "Scale", "public class Scale { static int by(int i) { return i * 2; } }");
    project.compile("other", "Scale", "public class Scale { static int by(int i) { return i * 3; } }");
    project.compile("app", "Main", &main_class("", "Scale.by(i)"));
    project.warm_up("-cp app:lib:other Main");
    project.warm_up("-cp app:other:lib Main");
}

#[test]
fn static_finals_that_differ_from_run_to_run() {
    let project = Project::new();
    let declarations = r#"record Step(int size) {}
        static final int FACTOR = Integer.getInteger("factor", 1);
        static final Step STEP = new Step(Integer.getInteger("step", 1));
        static final int[] TABLE = new int[Integer.getInteger("length", 1)];"#;
    project.compile("app", "Main", &main_class(declarations, "i * FACTOR + STEP.size() + TABLE.length"));
    for property in ["-Dfactor=1", "-Dfactor=2", "-Dstep=2", "-Dlength=2"] {
        project.warm_up(&format!("{property} -cp app Main"));
    }
}

#[test]
fn assertions_turned_on() {
    let project = Project::new();
    let declarations = "static int checks; static int checked(int i) { assert ++checks > 0; return i + checks; }";
    project.compile("app", "Main", &main_class(declarations, "checked(i)"));
    project.warm_up("-cp app Main");
    project.warm_up("-ea -cp app Main");
}

#[test]
fn two_loaders_with_one_class_name() {
    let project = Project::new();
    let counter = |step| {
        format!(
            "public class Counter implements java.util.function.IntSupplier {{ static int count; public int getAsInt() {{ return count += {step}; }} }}"
        )
    };
    project.compile("one", "Counter", &counter(1));
    project.compile("two", "Counter", &counter(2));
    let declarations = r#"static java.util.function.IntSupplier first = load("first"), second = load("second");
        static java.util.function.IntSupplier load(String key) {
            try {
                var urls = new java.net.URL[] {new java.io.File(System.getProperty(key)).toURI().toURL()};
                return (java.util.function.IntSupplier) new java.net.URLClassLoader(urls).loadClass("Counter").getConstructor().newInstance();
            } catch (Exception e) { throw new Error(e); }
        }"#;
    project.compile("app", "Main", &main_class(declarations, "first.getAsInt() * 1000L + second.getAsInt()"));
    project.warm_up("-Dfirst=one -Dsecond=two -cp app Main");
    for (first, second) in [("two", "one"), ("one", "one"), ("one", "one"), ("two", "two"), ("one", "two")] {
        project.reuses(&format!("-Dfirst={first} -Dsecond={second} -cp app Main"));
    }
}

/// A loader that defines its own copy of the nested classes that it is told of, and gets all others from its parent.
const PLUGIN_LOADER: &str = r#"
    static class Copier extends ClassLoader {
        final String own;
        Copier(String own) { this.own = own; }

        @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (!name.matches("Main.(" + own + ")")) return super.loadClass(name, resolve);
            if (findLoadedClass(name) != null) return findLoadedClass(name);
            try {
                byte[] bytes = getResourceAsStream(name + ".class").readAllBytes();
                return defineClass(name, bytes, 0, bytes.length);
            } catch (java.io.IOException e) { throw new Error(e); }
        }

        long run(String name) throws Exception {
            Object plugin = loadClass("Main$" + name).getConstructor().newInstance();
            return (Long) ((java.util.concurrent.Callable<?>) plugin).call();
        }
    }

    /** Has something compiled, before which the compiler tries all cached code. */
    public static long other(int rounds) {
        long sum = 0;
        for (int i = 0; i < rounds; i++) sum += i % Integer.getInteger("modulus", 7);
        return sum;
    }"#;

#[test]
fn an_interface_that_two_loaders_have_copies_of() {
    let project = Project::new();
    let source = format!(
        r#"public class Main {{
            {PLUGIN_LOADER}
            public interface Named extends Comparable<Object> {{}}
            public static class One implements Named {{ public int compareTo(Object other) {{ return 1; }} }}
            public static class Two implements Named {{ public int compareTo(Object other) {{ return 2; }} }}
            public static class Six implements Named {{ public int compareTo(Object other) {{ return 6; }} }}
            public static class Idle implements java.util.concurrent.Callable<Long> {{
                public Long call() {{
                    Object[] loaded = null;
                    if (Boolean.getBoolean("all")) loaded = new Object[] {{new One(), new Two(), new Six()}};
                    return Named.class.isInstance(loaded) ? 1L : 0L;
                }}
            }}
            public static class Busy implements java.util.concurrent.Callable<Long> {{
                static int term(Named named) {{ return named.compareTo(null); }}
                public Long call() {{
                    Named[] all = {{new One(), new Two(), new Six()}};
                    long sum = term(all[0]) + other(500);
                    for (int i = 0; i < 3000; i++) sum += term(all[i % 3]);
                    return sum;
                }}
            }}
            public static void main(String[] args) throws Exception {{
                String own = "Named|One|Two|Six|Idle|Busy";
                System.out.println("sum " + (new Copier(own).run("Idle") + new Copier(own).run("Busy")));
            }}
        }}"#
    );
    project.compile("app", "Main", &source);
    assert!(!project.reuses("-cp app Main"));
    // The profile's classes have copies too, so the code may be turned down, but it must not get the wrong interface.
    project.reuses("-Dall=true -cp app Main");
    assert!(project.reuses("-cp app Main"));
}

#[test]
fn checking_an_entry_constrains_no_loader_and_loads_no_class() {
    let project = Project::new();
    let source = format!(
        r#"public class Main {{
            {PLUGIN_LOADER}
            public static class Token {{}}
            public static Token shared;
            public static int weigh(Token token) {{ return 3; }}
            public static class Plugin implements java.util.concurrent.Callable<Long> {{
                static int term(int i) {{ return weigh(null) + i; }}
                static int byField(int i) {{ return shared == null ? i : 0; }}
                static int byClass(Object any) {{ return any instanceof javax.security.cert.Certificate ? 0 : 1; }}
                public Long call() {{
                    long sum = other(1);
                    boolean isBusy = Boolean.getBoolean("busy");
                    for (int i = 0; isBusy && i < 3000; i++) sum += term(i) + byField(i) + byClass(this);
                    sum += other(isBusy ? 0 : 3000) + new Token().toString().indexOf('@');
                    return Package.getPackage("javax.security.cert") == null ? sum : -sum;
                }}
            }}
            public static void main(String[] args) throws Exception {{
                new Token();
                System.out.println("sum " + new Copier(args[0]).run("Plugin"));
            }}
        }}"#
    );
    project.compile("app", "Main", &source);
    project.warm_up("-Dbusy=true -cp app Main Plugin");
    assert!(!project.reuses("-cp app Main Plugin|Token"));
}

#[test]
fn neither_cached_code_nor_an_entry_that_waits_keeps_a_loader() {
    let project = Project::new();
    let source = format!(
        r#"public class Main {{
            {PLUGIN_LOADER}
            public static class Late {{ static final int[] STEP = {{Integer.getInteger("step")}}; }}
            public static class Plugin implements java.util.concurrent.Callable<Long> {{
                static int term(int i) {{ return Late.STEP[0] + i; }}
                public Long call() {{
                    long sum = other(3000);
                    for (int i = 0; Integer.getInteger("step") > 1 && i < 3000; i++) sum += term(i);
                    return sum;
                }}
            }}
            static long sum;
            static java.lang.ref.Reference<?> run(int step) throws Exception {{
                System.setProperty("step", String.valueOf(step));
                Copier loader = new Copier("Plugin|Late");
                sum += loader.run("Plugin");
                return new java.lang.ref.WeakReference<>(loader);
            }}
            public static void main(String[] args) throws Exception {{
                for (int step = 1; step <= 4; step++) {{
                    var loader = run(step);
                    for (int i = 0; i < 1000 && loader.get() != null; i++) System.gc();
                    if (loader.get() != null) throw new AssertionError("loader " + step + " lives on");
                }}
                System.out.println("sum " + sum);
            }}
        }}"#
    );
    project.compile("app", "Main", &source);
    project.warm_up("-cp app Main");
}

#[test]
fn input_that_fails_the_cached_guards() {
    let project = Project::new();
    let declarations = "static Number small = 3, large = 4.5; static int[] table = new int[110_000];
        static int at(int i) { try { return table[i]; } catch (IndexOutOfBoundsException e) { return -i; } }";
    project.compile("app", "Main", &main_class(declarations, "(i < 105_000 ? small : large).longValue() + at(i)"));
    project.warm_up("-cp app Main");
    assert!(project.reuses("-cp app Main other-input"));
}

#[test]
fn damaged_files_a_killed_run_and_runs_at_once() {
    let project = Project::new();
    project.compile("app", "Main", &main_class("", "Integer.toString(i).hashCode()"));
    project.warm_up("-cp app Main");
    let damages: [fn(&mut Vec<u8>); 2] =
        [|bytes| bytes.truncate(bytes.len() / 2), |bytes| *bytes.iter_mut().nth_back(99).unwrap() ^= 1];
    for damage in damages {
        for file in project.files() {
            let mut bytes = fs::read(&file).unwrap();
            damage(&mut bytes);
            fs::write(file, bytes).unwrap();
        }
        project.warm_up("-cp app Main");
    }
    let mut killed = project.stacklift("-cp app Main").stdout(Stdio::null()).spawn().unwrap();
    killed.kill().and_then(|()| killed.wait()).unwrap();
    project.files().into_iter().try_for_each(fs::remove_file).unwrap();
    std::thread::scope(|scope| (0..6).for_each(|_| _ = scope.spawn(|| project.reuses("-cp app Main"))));
    assert!(project.reuses("-cp app Main"));
}

#[test]
fn the_jdks_methods_serve_another_program() {
    let project = Project::new();
    project.compile("app", "Main", &main_class("", "Long.toString(i).length()"));
    project.compile("other", "Main", &main_class("", "Long.toString(i + 7L).length() * 2"));
    project.reuses("-cp app Main");
    let outcome = process::run(&mut project.stacklift("-cp other Main"));
    let mut reused = outcome.success().lines().filter(|line| line.ends_with("from the cache"));
    assert!(reused.any(|line| line.contains(" java.") || line.contains(" jdk.")), "{outcome}");
}

#[test]
fn no_code_cache_neither_saves_nor_loads() {
    let project = Project::new();
    project.compile("app", "Main", &main_class("", "i"));
    project.reuses("--no-code-cache -cp app Main");
    assert_eq!(project.files(), [] as [PathBuf; 0]);
    project.warm_up("-cp app Main");
    assert!(!project.reuses("--no-code-cache -cp app Main"));
}

#[test]
fn a_static_final_that_this_run_writes_before_its_code_is_hot() {
    let project = Project::new();
    let source = r#"public class Main {
        static final int LIMIT = Integer.parseInt("1");
        static final Object NAME = new StringBuilder("name");
        static long term(int i) { return i + LIMIT + (NAME instanceof StringBuilder text ? text.length() : -1); }
        public static void main(String[] args) throws Exception {
            long sum = 0;
            for (int i = 0; i < (args.length > 0 ? 1 : 30_000); i++) sum += term(i);
            if (args.length > 0) {
                Thread.sleep(500);
                var instance = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
                instance.setAccessible(true);
                var unsafe = (sun.misc.Unsafe) instance.get(null);
                unsafe.putInt(Main.class, unsafe.staticFieldOffset(Main.class.getDeclaredField("LIMIT")), 100);
                unsafe.putObject(Main.class, unsafe.staticFieldOffset(Main.class.getDeclaredField("NAME")), null);
            }
            System.out.println("sum " + (sum + term(0)));
        }
    }"#;
    project.compile("app", "Main", source);
    project.warm_up("-cp app Main");
    project.reuses("-cp app Main write");
}

#[test]
fn direct_and_optimized_code_are_kept_apart() {
    let project = Project::new();
    project.compile("app", "Main", &main_class("", "i * 7"));
    project.warm_up("-cp app Main");
    project.warm_up("--jit direct -cp app Main");
    assert!(project.reuses("-cp app Main"));
}

/// Runs `change` before the round that the property `when` names.
fn changing_class(declarations: &str, term: &str, change: &str) -> String {
    let declarations = format!(
        r#"{declarations} static int when = Integer.getInteger("when", -1);
        static void step(int i) throws Exception {{ if (i == when) {{ {change} }} }}"#
    );
    main_class(&declarations, term).replace("i++)", "step(++i))")
}

/// The first change comes after the cached code has been installed, and the second before.
fn survives_changes(source: &str) -> Project {
    let project = Project::new();
    project.compile("app", "Main", source);
    project.warm_up("-cp app Main");
    assert!(project.reuses("-Dwhen=25000 -cp app Main"), "the code serves until the change");
    project.reuses("-Dwhen=1 -cp app Main");
    project.reuses("-cp app Main");
    project
}

#[test]
fn a_subclass_that_only_some_runs_have() {
    let declarations = "static class Base { int value() { return 1; } }
        static class Late extends Base { int value() { return 1000; } static Base make() { return new Late(); } }
        static Base base = new Base();";
    survives_changes(&changing_class(declarations, "base.value() + i", "base = Late.make();"));
}

#[test]
fn a_final_field_that_is_written_or_differs() {
    let declarations = r#"static class Ring { final int size = Integer.getInteger("size", 7); }
        static final Ring RING = new Ring();"#;
    let change = r#"var size = Ring.class.getDeclaredField("size"); size.setAccessible(true); size.set(RING, 100);"#;
    survives_changes(&changing_class(declarations, "i % RING.size", change)).reuses("-Dsize=9 -cp app Main");
}

#[test]
fn a_call_site_that_only_some_runs_retarget() {
    let declarations = "static final java.lang.invoke.MethodHandle FIRST = constant(1);
        static final java.lang.invoke.MutableCallSite SITE = new java.lang.invoke.MutableCallSite(FIRST);
        static java.lang.invoke.MethodHandle constant(int value) {
            return java.lang.invoke.MethodHandles.constant(int.class, value);
        }";
    survives_changes(&changing_class(
        declarations,
        "SITE.getTarget() == FIRST ? i : -i",
        "SITE.setTarget(constant(2));",
    ));
}
