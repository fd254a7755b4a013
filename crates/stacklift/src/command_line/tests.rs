//! Whole command lines, and what they come to.

use std::os::unix::ffi::OsStringExt;

use vm::{ExecutionMode, Options, Share, Verify};

use super::*;

fn parse_with(line: &str, environment: &[(&str, &str)]) -> Result<Invocation, Error> {
    let variable = |wanted: &str| environment.iter().find(|(name, _)| *name == wanted).map(|(_, value)| value.into());
    parse(variable("stored"), line.split_whitespace().map(OsString::from), variable)
}

fn parsed(line: &str) -> Invocation {
    parse_with(line, &[]).unwrap()
}

#[test]
fn the_first_word_that_is_no_option_is_the_program() {
    let module = Entry::Module { module: "m".into(), class: Some("p.Main".into()) };
    for (line, target) in [
        ("-cp out p.Main", Target::Entry(Entry::Class("p.Main".into()))),
        ("-jar -Xint app.jar", Target::Entry(Entry::Jar("app.jar".into()))),
        ("--module=m/p.Main", Target::Entry(module)),
        ("out/p/Main.class", Target::ClassFile("out/p/Main.class".into())),
        ("Main.java", Target::Source("Main.java".into())),
        ("--source 17 script", Target::Source("script".into())),
    ] {
        let invocation = parsed(&format!("{line} -version @literal"));
        assert_eq!(invocation.target, Some(target));
        assert_eq!(invocation.arguments, ["-version", "@literal"]);
    }
}

#[test]
fn options_reach_the_vm() {
    let line = "-Xmx1G -Xms0x400k -Xss2m -Xint -Xcomp -Xbatch -XX:CompileThreshold=7 -XX:+PrintCompilation -verbose:gc \
        -verbose:class --enable-preview -XX:ActiveProcessorCount=3 -noverify -Xshare:off --no-code-cache --stats \
        -XX:+PerfMap -XX:CompileCommand=exclude,p.A::run -XX:DisablePass=a,b -XX:+VerifyIR -XX:+AssertFacts -XX:+StressGC \
        -XX:+VerifyHeap -XX:+StressGuards -XX:-ShowCodeDetailsInExceptionMessages -XX:MaxDirectMemorySize=5 \
        -Xmn3m -XX:+AlwaysPreTouch -XX:ParallelGCThreads=4 \
        -ea -da:p... -ea:... -enableassertions:p.A -esa -Xbootclasspath/a:a:b -javaagent:c.jar=d=e -Da=b=c -Dflag";
    let expected = Options {
        jdk: None,
        class_path: "out".into(),
        boot_class_path: vec!["a".into(), "b".into()],
        agents: vec![vm::Agent { jar: "c.jar".into(), options: Some("d=e".into()) }],
        properties: vec![("a".into(), "b=c".into()), ("flag".into(), "".into())],
        assertions: vm::Assertions {
            user_default: true,
            system_default: true,
            classes: vec![("p.A".into(), true)],
            packages: vec![("p".into(), false), (String::new(), true)],
        },
        enable_preview: true,
        verify: Verify::None,
        show_code_details_in_exception_messages: false,
        max_heap_size: Some(1 << 30),
        initial_heap_size: Some(1 << 20),
        eden_size: Some(3 << 20),
        pre_touch: true,
        gc_threads: Some(4),
        stack_size: Some(2 << 20),
        max_direct_memory_size: Some(5),
        active_processor_count: Some(3),
        mode: ExecutionMode::Compile,
        batch: true,
        compile_threshold: Some(7),
        compile_commands: vm::CompileCommands(vec![vm::CompileCommand {
            directive: vm::Directive::Exclude,
            methods: vm::MethodPattern { class: "p/A".into(), method: "run".into(), descriptor: String::new() },
            is_on: true,
        }]),
        disabled_passes: vec!["a".into(), "b".into()],
        share: Share::Off,
        code_cache: false,
        print_compilation: true,
        verbose_gc: true,
        verbose_class: true,
        stats: true,
        perf_map: true,
        verify_ir: true,
        assert_facts: true,
        verify_heap: true,
        stress_gc: true,
        stress_guards: true,
        vm_arguments: line.split_whitespace().map(OsString::from).collect(),
        ..Options::default()
    };
    assert_eq!(parsed(&format!("{line} --class-path=out Main")).options, expected);
}

#[test]
fn module_options_become_properties() {
    let invocation = parsed("-p mods --add-opens a/p=b --add-modules x,ALL-DEFAULT --add-opens=a/q=b -m m");
    let properties = [
        ("jdk.module.path", "mods"),
        ("jdk.module.addopens.0", "a/p=b"),
        ("jdk.module.addmods.0", "x,ALL-DEFAULT"),
        ("jdk.module.addopens.1", "a/q=b"),
    ];
    assert_eq!(invocation.options.properties, properties.map(|(key, value)| (key.into(), value.into())));
    assert_eq!(invocation.options.vm_arguments[..2], ["--module-path=mods", "--add-opens=a/p=b"]);
    assert_eq!(invocation.javac_options, ["--module-path", "mods", "--add-modules", "x"]);
}

#[test]
fn each_source_of_options_overrides_those_before_it() {
    let environment = [
        ("CLASSPATH", "env"),
        ("stored", "-Da=0 -Db=0"),
        ("JAVA_TOOL_OPTIONS", "-Db=1 -Dc=1"),
        ("JDK_JAVA_OPTIONS", "-Dc=2 -Dd=2"),
        ("_JAVA_OPTIONS", "-De=4"),
    ];
    let Invocation { options, notes, target, .. } = parse_with("-Dd=3 -De=3 -jar app.jar", &environment).unwrap();
    assert_eq!(["a", "b", "c", "d", "e"].map(|key| options.property(key).unwrap()), ["0", "1", "2", "3", "4"]);
    assert_eq!((options.class_path, target), ("env".into(), Some(Target::Entry(Entry::Jar("app.jar".into())))));
    let announced = ["NOTE: Picked up JDK_JAVA_OPTIONS: -Dc=2 -Dd=2", "Picked up JAVA_TOOL_OPTIONS: -Db=1 -Dc=1"];
    assert_eq!(notes, [announced[0], announced[1], "Picked up _JAVA_OPTIONS: -De=4"]);
    assert!(parse_with("Main", &[("_JAVA_OPTIONS", "-version")]).is_err());
    assert_eq!(parse_with("-cp given Main", &environment).unwrap().options.class_path, "given");
    assert!(parse_with("Main", &[("JDK_JAVA_OPTIONS", "Other")]).is_err());
}

#[test]
fn an_argument_file_may_hold_the_program_and_its_arguments() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "\u{FEFF}-cp \"my lib\"\r\nMain @first\r\n").unwrap();
    let invocation = parsed(&format!("@{} second", file.path().display()));
    assert_eq!(invocation.options.class_path, "my lib");
    assert_eq!(invocation.arguments, ["@first", "second"]);
    assert_eq!(parsed("-cp @@lib Main").options.class_path, "@lib");
    assert_eq!(parsed("--disable-@files -cp @lib Main").options.class_path, "@lib");
}

#[test]
fn bytes_that_are_not_utf8_pass_through() {
    let word = |bytes: &[u8]| OsString::from_vec(bytes.to_vec());
    let invocation =
        parse(None, [&b"--class-path=\xE9"[..], b"-Da=\xE9", b"Main", b"\xE9"].map(word), |_| None).unwrap();
    let Invocation { options, arguments, .. } = invocation;
    assert_eq!([&*options.class_path, options.property("a").unwrap(), &arguments[0]], [&*word(b"\xE9"); 3]);
}

#[test]
fn logs_of_collections_have_an_output_decorators_and_rotation() {
    use vm::{Decorator, GcLog, LogOutput};
    let invocation = parsed(
        r#"-Xlog:gc* -Xlog:gc -Xloggc:a -Xlog:safepoint,gc=debug:file="b:c":pid,t:filecount=2,filesize=1k Main"#,
    );
    let expected = [
        GcLog { has_phases: true, ..GcLog::new(LogOutput::Stdout) },
        GcLog::new(LogOutput::File("a".into())),
        GcLog {
            decorators: vec![Decorator::Time, Decorator::Pid],
            file_count: 2,
            file_size: 1024,
            ..GcLog::new(LogOutput::File("b:c".into()))
        },
    ];
    assert_eq!(invocation.options.gc_logs, expected);
    assert_eq!(invocation.notes, ["Note: -Xlog writes nothing for safepoint"]);
    assert_eq!(parsed("-Xlog:gc=off Main").options.gc_logs, []);
    let error = parse_with("-Xlog:gc::colour Main", &[]).unwrap_err();
    assert!(error.to_string().starts_with("invalid option -Xlog:gc::colour: there is no decorator named colour\n"));
}

#[test]
fn tuning_options_get_one_note() {
    let flags = "-server -XX:+UseG1GC -XX:TieredStopAtLevel=1 -XX:NewRatio=3 -XX:-ShowHiddenFrames";
    assert_eq!(parsed(&format!("{flags} Main")).notes, [format!("Note: ignoring HotSpot's tuning options: {flags}")]);
    assert_eq!(parsed("-XX:+Bogus -XX:+IgnoreUnrecognizedVMOptions Main").notes.len(), 1);
    let reports = "-XX:+HeapDumpAfterFullGC -Xlog:safepoint:file=stops.log -XX:ErrorFile=crash.log";
    let note = format!("Note: HotSpot's own logs and dumps are not written: {reports}");
    assert_eq!(parsed(&format!("{reports} Main")).notes, [note]);
}

#[test]
fn an_option_that_changes_behaviour_is_never_ignored() {
    let flags = "OnError=stop StartFlightRecording StartFlightRecording:duration=1s +ShowHiddenFrames hashCode=2 \
        +AggressiveHeap AOTMode=create -RegisterFinalizersAtInit AbortVMOnException=java.lang.Error";
    for flag in flags.split_whitespace() {
        let error = parse_with(&format!("-XX:+IgnoreUnrecognizedVMOptions -XX:{flag} Main"), &[]).unwrap_err();
        assert!(error.to_string().contains("are not supported"), "{flag}: {error}");
    }
    assert_eq!(parsed("-XX:-BytecodeVerificationRemote Main").options.verify, Verify::None);
    assert_eq!(parsed("-XX:+BytecodeVerificationLocal Main").options.verify, Verify::All);
}

#[test]
fn each_mistake_is_named() {
    for (line, message) in [
        ("--bogus Main", "unrecognized option --bogus\n"),
        ("-XX:+Bogus Main", "unrecognized option -XX:+Bogus\n"),
        ("-XX:+PrintCompilaton Main", "did you mean -XX:+PrintCompilation?"),
        ("--classpath out Main", "did you mean --class-path?"),
        ("-Xmx2gb Main", "invalid option -Xmx2gb: expected a size"),
        ("-Xmx99999999999t Main", "expected a size"),
        ("-Xmx512 Main", "at least 2m"),
        ("-XX:MaxRAMPercentage=101 Main", "from 0 to 100"),
        ("-XX:MaxRAMFraction=0 Main", "above 0"),
        ("-Xss1k Main", "from 136k to 1g"),
        ("-Xms2g -Xmx1g Main", "larger than the maximum"),
        ("-Xshare:maybe Main", "expected one of off, auto, on"),
        ("-XX:CompileThreshold=-1 Main", "a whole number"),
        ("-D a=b Main", "no space after -D"),
        ("-cp", "-cp needs a value"),
        ("-jar", "needs the name of a jar"),
        ("--source 17 -jar app.jar", "cannot be combined"),
        ("-agentlib:jdwp=transport=dt_socket Main", "debuggers (JDWP) are not supported"),
        ("-agentpath:libprofiler.so Main", "native agents (JVMTI) are not supported"),
        ("@no-such-file", "cannot read the argument file no-such-file"),
    ] {
        let error = parse_with(line, &[]).unwrap_err().to_string();
        assert!(error.contains(message), "{line}: {error}");
    }
}

#[test]
fn the_manual_lists_every_option() {
    let manual = include_str!("../../../../docs/command-line.md");
    let missing: Vec<_> = table::specs().flat_map(|spec| spec.names).filter(|name| !manual.contains(**name)).collect();
    assert!(missing.is_empty(), "docs/command-line.md lacks {missing:?}");
}
