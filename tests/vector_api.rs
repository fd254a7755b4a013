//! The Vector API at each width that this processor has. `tests/java/jit` compares its results with HotSpot's.

pub mod support;

use support::folder::Folder;
use support::program::Program;
use support::{compile, jdks, process, repository};

/// The runs in one folder share their caches.
fn run(folder: &Folder, options: &str, source: &str, arguments: &str) -> String {
    let classes = compile::classes(jdks::newest(), &Program::at(&repository().join(source)));
    let mut command = folder.command(&format!("{options} --add-modules=jdk.incubator.vector -Xbatch"));
    command.env("XDG_CACHE_HOME", folder.path().join("cache"));
    process::run(command.arg("-cp").arg(classes).args(arguments.split(' '))).success().to_owned()
}

fn bits_with(level: u32) -> u32 {
    (8 * os::processor::vector_bytes()).min([128, 128, 256, 512][level as usize])
}

#[test]
fn each_width_has_its_own_species_and_cached_code_and_a_wide_one_allocates_nothing() {
    let folder = Folder::new();
    for (level, is_cached) in [(3, false), (2, false), (0, false), (3, true), (2, true)] {
        let options = format!("-XX:UseAVX={level} -XX:CompileThreshold=200 -XX:+PrintCompilation");
        let (output, bits) =
            (run(&folder, &options, "tests/system/VectorGarbage.java", "VectorGarbage"), bits_with(level));
        assert!(output.contains(&format!("bits: {bits}, sum: 25585000, allocates: {}\n", bits == 128)), "{output}");
        let reuses = output.lines().any(|line| line.contains("VectorGarbage::dot") && line.ends_with("from the cache"));
        assert_eq!(reuses, is_cached, "{options}: {output}");
    }
}

#[test]
fn avx2_gives_the_results_of_plain_java() {
    let species = ["byte256", "short128", "int64", "long256", "float256", "double128"];
    let options = "-XX:UseAVX=2 -XX:+PrintCompilation -XX:+VerifyIR -XX:CompileThreshold=40 -XX:CompileCommand=quiet \
                   -XX:CompileCommand=dontinline,VectorOperations$Subject*::*";
    let arguments = format!("VectorOperations {}", species.join(" "));
    let output = run(&Folder::new(), options, "tests/java/library/VectorOperations.java", &arguments);
    let changed = Vec::from_iter(output.lines().filter(|line| line.contains(" became ")));
    assert!(changed.is_empty(), "{}", changed.join("\n"));
    let compiled = output.lines().filter(|line| line.contains("::arithmetic (") && line.ends_with("bytes)"));
    assert_eq!(compiled.count(), species.len(), "{output}");
}

#[test]
fn explain_shows_the_code_of_a_kernel() {
    let options = "explain --show machine -XX:CompileThreshold=200";
    let output =
        run(&Folder::new(), options, "tests/system/VectorGarbage.java", "VectorGarbage.dot --run VectorGarbage");
    let register = [(512, "zmm"), (256, "ymm")].into_iter().find(|&(bits, _)| bits == bits_with(3));
    let fma = output.lines().find(|line| line.contains("vfmadd231ps"));
    assert_eq!(register.is_some(), fma.is_some(), "{output}");
    assert!(register.zip(fma).is_none_or(|((_, name), line)| line.contains(name)), "{output}");
}
