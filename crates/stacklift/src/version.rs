//! What `-version` and `--version` print.

use vm::{ExecutionMode, Jdk};

use crate::command_line::Stream;

pub const OWN: &str = concat!("stacklift ", env!("CARGO_PKG_VERSION"));

/// The first line that the JDK's own `java` would print on that stream, which scripts parse, and then Stacklift's.
pub fn as_java(jdk: &Jdk, stream: Stream, mode: ExecutionMode) -> String {
    let (full, date) = (jdk.release_value("JAVA_RUNTIME_VERSION"), jdk.release_value("JAVA_VERSION_DATE"));
    let (version, is_lts) = full.as_deref().map_or((jdk.version(), false), split_runtime_version);
    let mut words = vec![match stream {
        Stream::Error => format!("openjdk version \"{version}\""),
        Stream::Output => format!("openjdk {version}"),
    }];
    words.extend(date.into_iter().chain(is_lts.then(|| "LTS".into())));
    format!("{}\nStacklift 64-Bit VM ({OWN}, {})", words.join(" "), mode.description())
}

pub fn class_library(jdk: &Jdk) -> String {
    format!("class library: JDK {} at {}", jdk.version(), jdk.home().display())
}

/// From `<number>[-<pre-release>][+<build>][-<remarks>]`: the first two parts, and whether the remarks start with LTS.
fn split_runtime_version(full: &str) -> (&str, bool) {
    let second_dash = full.match_indices('-').nth(1).map(|(at, _)| at);
    let end = full.find('+').into_iter().chain(second_dash).min().unwrap_or(full.len());
    (&full[..end], full[end..].split_once('-').is_some_and(|(_, remarks)| remarks.starts_with("LTS")))
}

#[cfg(test)]
mod tests {
    use super::split_runtime_version;

    #[test]
    fn the_build_and_the_remarks_are_left_out() {
        assert_eq!(split_runtime_version("25.0.3+9-LTS"), ("25.0.3", true));
        assert_eq!(split_runtime_version("17.0.15+6-Debian-1deb12u1"), ("17.0.15", false));
        assert_eq!(split_runtime_version("25-ea+7-LTS-600"), ("25-ea", true));
        assert_eq!(split_runtime_version("21.0.10-internal-adhoc.src"), ("21.0.10-internal", false));
    }
}
