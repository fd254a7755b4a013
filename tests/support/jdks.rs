//! The JDKs that the tests run on.

use std::sync::LazyLock;
use std::{env, fs};

use vm::Jdk;

/// Every supported JDK that has a compiler, oldest first: those in `STACKLIFT_TEST_JDKS`, at `JAVA_HOME`, on the
/// `PATH` and under `/usr/lib/jvm`. Of several with one feature version, the first found is taken. Never empty.
pub fn all() -> &'static [Jdk] {
    static JDKS: LazyLock<Vec<Jdk>> = LazyLock::new(|| {
        let listed = env::var_os("STACKLIFT_TEST_JDKS").unwrap_or_default();
        let mut jdks: Vec<_> = env::split_paths(&listed)
            .filter(|home| !home.as_os_str().is_empty())
            .map(|home| Jdk::at(home).unwrap_or_else(|error| panic!("STACKLIFT_TEST_JDKS: {error}")))
            .collect();
        jdks.extend(Jdk::discover());
        jdks.extend(Jdk::discover_in(None, env::var_os("PATH")));
        jdks.extend(fs::read_dir("/usr/lib/jvm").into_iter().flatten().flatten().flat_map(|home| Jdk::at(home.path())));
        jdks.retain(|jdk| jdk.tool("javac").exists());
        jdks.sort_by_key(Jdk::feature_version);
        jdks.dedup_by_key(|jdk| jdk.feature_version());
        assert!(!jdks.is_empty(), "the tests need JDK 17, 21 or 25; scripts/test installs one");
        jdks
    });
    &JDKS
}

pub fn newest() -> &'static Jdk {
    all().last().expect("there is at least one JDK")
}

/// The first part of a test's name, such as `jdk25`.
pub fn label(jdk: &Jdk) -> String {
    format!("jdk{}", jdk.feature_version())
}
