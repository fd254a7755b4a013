//! The text of `--help`, made from the option table.

use super::table::SECTIONS;

pub const COMMANDS: &[(&str, &str)] = &[
    ("[options] <class> [args]", "run a class from the class path"),
    ("[options] <file>.java [args]", "compile a source file and run it"),
    ("[options] <file>.j [args]", "assemble bytecode in Jasmin's syntax and run it"),
    ("[options] <file>.class [args]", "run a class file"),
    ("[options] -jar <file>.jar [args]", "run a jar"),
    ("[options] -m <module>[/<class>] [args]", "run a module"),
    ("inspect <class>[.<method>]", "show a class file, or one method's frame and bytecode"),
    ("trace <program> [args]", "step through methods, with the stack and the locals"),
    ("explain <class>.<method>", "show a method at each stage from source to machine code"),
    ("profile <program> [args]", "show where a program's time or memory goes"),
    ("bench <program> [args]", "time the interpreter, the JIT and HotSpot"),
    ("home", "print a folder for JAVA_HOME, whose tools run on Stacklift"),
    ("cache [clear]", "show or empty the cache folder"),
    ("--completions bash|zsh|fish", "print the completion script for a shell"),
    ("--man-page", "print the manual page, for `man -l -`"),
];

pub const NOTES: &str = "\
`stacklift inspect --help` and so on list the options of a tool.
A <size> is a number of bytes, or ends in k, m, g or t. A <path> is a list with `:` between its entries.
@<file> reads arguments from a file. JAVA_TOOL_OPTIONS and JDK_JAVA_OPTIONS add options.
HotSpot's tuning options, such as -server or -XX:+UseG1GC, are accepted and ignored.";

const SYNOPSIS_WIDTH: usize = 32;

pub fn help() -> String {
    let mut text = String::new();
    for (form, what) in COMMANDS {
        text += &format!("{:6} stacklift {form:40} {what}\n", if text.is_empty() { "Usage:" } else { "" });
    }
    for (title, specs) in SECTIONS {
        text += &format!("\n{title}:\n");
        for spec in specs.iter().filter(|spec| !spec.help.is_empty()) {
            let mut synopsis = spec.to_string();
            if synopsis.len() > SYNOPSIS_WIDTH {
                text += &format!("  {}\n", std::mem::take(&mut synopsis));
            }
            text += &format!("  {synopsis:SYNOPSIS_WIDTH$}  {}\n", spec.help);
        }
    }
    text + "\n" + NOTES
}
