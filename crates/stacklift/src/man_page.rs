//! `stacklift.1`, made from the same tables as `--help`.

use clap::CommandFactory;
use roff::{Roff, bold, roman};
use study::Tool;

use crate::command_line::{COMMANDS, NOTES, SECTIONS};

const DESCRIPTION: &str = "Stacklift runs unmodified Java programs on the class library of an installed JDK 17, 21 or \
    25. It interprets bytecode, and compiles hot methods with Cranelift. Type it where you would type java.";

const ENVIRONMENT: [(&str, &str); 4] = [
    ("JAVA_HOME", "the JDK to use; without it, the one that holds the java on the PATH"),
    ("CLASSPATH", "the class path, unless an option gives one"),
    ("XDG_CACHE_HOME", "the folder that holds stacklift/, the caches; ~/.cache by default"),
    ("XDG_DATA_HOME", "the folder that holds stacklift/, the home folders; ~/.local/share by default"),
];

pub fn render() -> String {
    let mut page = Roff::new();
    page.control("TH", ["STACKLIFT", "1", "\"\"", concat!("stacklift ", env!("CARGO_PKG_VERSION"))]);
    page.control("SH", ["NAME"]).text([roman("stacklift - a Java virtual machine with a Cranelift JIT")]);
    page.control("SH", ["SYNOPSIS"]);
    list(&mut page, COMMANDS.iter().map(|(form, what)| (format!("stacklift {form}"), what)));
    page.control("SH", ["DESCRIPTION"]).text([roman(DESCRIPTION)]);
    for note in NOTES.lines() {
        page.control("PP", []).text([roman(note)]);
    }
    page.control("SH", ["OPTIONS"]);
    for (title, specs) in SECTIONS {
        let described = specs.iter().filter(|spec| !spec.help.is_empty());
        list(page.control("SS", [*title]), described.map(|spec| (spec, spec.help)));
    }
    let mut tools = Tool::command().disable_help_subcommand(true);
    tools.build();
    for tool in tools.get_subcommands() {
        let described = tool.get_arguments().filter_map(|option| Some((option, option.get_help()?)));
        list(page.control("SS", [tool.get_name()]), described);
    }
    list(page.control("SH", ["ENVIRONMENT"]), ENVIRONMENT);
    page.control("SH", ["EXIT STATUS"]).text([roman("That of the program, or 1 if it could not be started.")]);
    page.render()
}

fn list(page: &mut Roff, entries: impl IntoIterator<Item = (impl ToString, impl ToString)>) {
    for (term, meaning) in entries {
        page.control("TP", []).text([bold(term.to_string())]).text([roman(meaning.to_string())]);
    }
}
