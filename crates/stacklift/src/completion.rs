//! Shell completion. Each shell's script asks `stacklift --complete`, so all follow the tables of options.

use std::ffi::OsString;

use clap::CommandFactory;
use study::Tool;

use crate::command_line;
use crate::error::Error;

pub fn script(arguments: &[OsString]) -> Result<&'static str, Error> {
    match arguments {
        [shell] if shell == "bash" => Ok(include_str!("../completions/stacklift.bash")),
        [shell] if shell == "zsh" => Ok(include_str!("../completions/_stacklift")),
        [shell] if shell == "fish" => Ok(include_str!("../completions/stacklift.fish")),
        _ => Err(Error::Usage("--completions takes one of bash, zsh and fish".into())),
    }
}

/// What the last word may become, a line for each with a tab before its description. File names are the shell's job.
pub fn candidates(words: &[OsString]) -> String {
    let words: Vec<_> = words.iter().map(|word| word.to_string_lossy()).collect();
    let words: Vec<&str> = words.iter().map(AsRef::as_ref).collect();
    let Some((current, before)) = words.split_last() else { return String::new() };
    let tools = Tool::command();
    let tool = before.first().and_then(|name| tools.find_subcommand(name));
    let tool_options = || tool.into_iter().flat_map(clap::Command::get_arguments);
    let text = |help: Option<&clap::builder::StyledStr>| help.map(ToString::to_string).unwrap_or_default();
    let found: Vec<(String, String)> = match before {
        ["cache"] => vec![("clear".into(), "empty the cache folder".into())],
        ["--completions"] => ["bash", "zsh", "fish"].map(|shell| (shell.into(), "a shell".into())).into(),
        _ if current.starts_with('-') => tool_options()
            .filter_map(|option| Some((format!("--{}", option.get_long()?), text(option.get_help()))))
            .chain(command_line::specs().flat_map(|spec| spec.beginnings().map(|word| (word, spec.help.into()))))
            .collect(),
        [] => (tools.get_subcommands().map(|tool| (tool.get_name().into(), text(tool.get_about()))))
            .chain([("cache".into(), "Show or empty the cache folder".into())])
            .chain([("home".into(), "Print a folder for JAVA_HOME".into())])
            .collect(),
        [.., previous] => tool_options()
            .filter(|option| option.get_action().takes_values() && option.get_long() == previous.strip_prefix("--"))
            .flat_map(clap::Arg::get_possible_values)
            .map(|value| (value.get_name().into(), text(value.get_help())))
            .collect(),
    };
    let fitting = found.into_iter().filter(|(word, help)| word.starts_with(current) && !help.is_empty());
    fitting.map(|(word, help)| format!("{word}\t{help}\n")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn candidates_follow_the_words_before() {
        for (line, expected) in [
            ("ex", "explain"),
            ("cache ", "clear"),
            ("--class", "--class-path"),
            ("-Xshare:o", "-Xshare:off -Xshare:on"),
            ("-XX:+PrintC", "-XX:+PrintCompilation"),
            ("bench --r", "--rows --runs"),
            ("profile --co", "--collapsed"),
            ("trace -Xmx", "-Xmx"),
            ("bench --rows jit-", "jit-repeat jit-cold jit-direct"),
            ("Main.java ", ""),
        ] {
            let found = candidates(&line.split(' ').map(OsString::from).collect::<Vec<_>>());
            let words: Vec<_> = found.lines().filter_map(|line| line.split('\t').next()).collect();
            assert_eq!(words.join(" "), expected, "after `{line}`");
        }
    }
}
