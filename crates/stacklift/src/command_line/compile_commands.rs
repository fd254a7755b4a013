//! Reads `-XX:CompileCommand` and the lines of a `-XX:CompileCommandFile`, in HotSpot's syntaxes.

use std::ffi::OsStr;
use std::fs;

use vm::{CompileCommand, Directive, MethodPattern};

use super::invocation::Invocation;
use super::values::utf8;
use crate::text;

const DIRECTIVES: [(&str, Directive); 6] = [
    ("exclude", Directive::Exclude),
    ("compileonly", Directive::CompileOnly),
    ("inline", Directive::Inline),
    ("dontinline", Directive::DontInline),
    ("blackhole", Directive::Blackhole),
    ("print", Directive::Print),
];

const SEPARATORS: [char; 3] = [',', ' ', '\t'];

impl Invocation {
    /// One command on each line.
    pub(super) fn add_compile_commands(&mut self, commands: &OsStr) -> Result<(), String> {
        utf8(commands)?.lines().try_for_each(|line| self.add_compile_command(line))
    }

    pub(super) fn add_compile_command_file(&mut self, file: &OsStr) -> Result<(), String> {
        let contents = fs::read(file).map_err(|cause| format!("cannot read the file: {cause}"))?;
        for (line, number) in String::from_utf8_lossy(&text::without_byte_order_mark(&contents)).lines().zip(1..) {
            self.add_compile_command(line).map_err(|reason| format!("line {number}: {reason}"))?;
        }
        Ok(())
    }

    fn add_compile_command(&mut self, line: &str) -> Result<(), String> {
        let line = line.split('#').next().unwrap_or_default().trim();
        let (word, rest) = line.split_once(SEPARATORS).unwrap_or((line, ""));
        match DIRECTIVES.into_iter().find(|(name, _)| word.eq_ignore_ascii_case(name)) {
            Some((name, directive)) => {
                let (methods, is_on) = methods_and_value(rest)?;
                // JMH takes this line as the sign that a VM has blackholes.
                let echo = format!("CompileCommand: {name} {methods} bool {name} = {is_on}");
                self.echoes.extend((!self.is_quiet).then_some(echo));
                self.options.compile_commands.0.push(CompileCommand { directive, methods, is_on });
            }
            None if word.eq_ignore_ascii_case("quiet") => self.is_quiet = true,
            None if line.is_empty() => {}
            // HotSpot has dozens more, which tune its compilers or have them report.
            None => self.notes.push(format!("Note: ignoring a compile command that Stacklift lacks: {line}")),
        }
        Ok(())
    }
}

/// `p.Class::method`, `p/Class.method` or `p/Class,method`, then perhaps a descriptor, then perhaps `true` or `false`.
/// A space is as good as a comma.
fn methods_and_value(text: &str) -> Result<(MethodPattern, bool), String> {
    let mut words: Vec<&str> = text.split(SEPARATORS).filter(|word| !word.is_empty()).collect();
    let is_on = words.pop_if(|word| matches!(*word, "true" | "false")) != Some("false");
    let text = words.join(",");
    let (names, descriptor) = text.split_at(text.find('(').unwrap_or(text.len()));
    let names = names.trim_end_matches(',');
    let is_name = |name: &str| !name.is_empty() && !name.trim_matches('*').contains(['*', ',', ':']);
    match names.split_once("::").or_else(|| names.rsplit_once(['.', ','])) {
        Some((class, method)) if is_name(class) && is_name(method) && !descriptor.contains(['*', ',']) => {
            let (class, descriptor) = (class.replace('.', "/"), descriptor.replace('.', "/"));
            Ok((MethodPattern { class, method: method.into(), descriptor }, is_on))
        }
        _ => Err("expected <command>,<class>::<method>, with `*` only at the start or the end of a name".into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(commands: &str) -> Result<Invocation, String> {
        let mut invocation = Invocation::default();
        invocation.add_compile_commands(commands.as_ref()).map(|()| invocation)
    }

    #[test]
    fn every_spelling_of_a_pattern_comes_to_the_same() {
        for (command, meaning) in [
            ("exclude,p.A::run", "exclude p/A.run bool exclude = true"),
            ("exclude,p/A.run", "exclude p/A.run bool exclude = true"),
            ("exclude,p/A,run", "exclude p/A.run bool exclude = true"),
            ("  Exclude  p/A run # slow", "exclude p/A.run bool exclude = true"),
            ("inline,*.*_stub,false", "inline *.*_stub bool inline = false"),
            ("inline p.A$B::<init>(Lp.C;)V true", "inline p/A$B.<init>(Lp/C;)V bool inline = true"),
            ("blackhole p/A.eat (I)", "blackhole p/A.eat(I) bool blackhole = true"),
        ] {
            assert_eq!(read(command).unwrap().echoes, [format!("CompileCommand: {meaning}")]);
        }
        for mistake in ["exclude", "exclude,p/*", "exclude,A::", "exclude,A::r*n", "exclude,A::run,maybe"] {
            assert!(read(mistake).is_err(), "{mistake}");
        }
    }

    #[test]
    fn quiet_ends_the_echo_and_other_commands_get_a_note() {
        let Invocation { options, echoes, notes, .. } = read("inline,A::a\nquiet\ninline,A::b\nlog,A::c").unwrap();
        assert_eq!((options.compile_commands.0.len(), echoes.len()), (2, 1));
        assert_eq!(notes, ["Note: ignoring a compile command that Stacklift lacks: log,A::c"]);
    }

    #[test]
    fn a_file_may_come_from_windows_and_a_mistake_in_it_has_a_line() {
        let (file, mut invocation) = (tempfile::NamedTempFile::new().unwrap(), Invocation::default());
        fs::write(&file, "\u{FEFF}dontinline A a\r\n\r\n# more\r\ninline A\r\n").unwrap();
        let mistake = invocation.add_compile_command_file(file.path().as_ref()).unwrap_err();
        assert!(mistake.starts_with("line 4: expected"), "{mistake}");
        assert_eq!(invocation.echoes, ["CompileCommand: dontinline A.a bool dontinline = true"]);
    }
}
