//! The Java programs that serve as tests, and the directives at the top of each. `docs/testing.md` lists those.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use vm::Jdk;

use super::repository;

#[derive(Clone, Debug, Default, Hash)]
pub struct Program {
    /// Such as `lang/IntArithmetic`.
    pub name: String,
    pub main_class: String,
    /// The folder from which the paths of `files` start.
    pub folder: PathBuf,
    /// Sources and resources, with their contents.
    pub files: Vec<(PathBuf, Vec<u8>)>,
    pub arguments: Vec<String>,
    pub vm_flags: Vec<String>,
    pub javac_flags: Vec<String>,
    pub stdin: String,
    pub minimum_jdk: u32,
    /// It loads native libraries of the JDK's, which an emulated processor cannot run.
    pub needs_own_processor: bool,
    pub compares_stderr: bool,
    /// The methods whose compiled code the program is there to test.
    pub subjects: Vec<String>,
    /// Options of Stacklift's, with each of which that code is tested once more.
    pub variants: Vec<String>,
}

impl Program {
    /// A source file, or a folder whose main class is named like the folder, or `Main`.
    pub fn at(path: &Path) -> Program {
        let stem = |path: &Path| path.file_stem().unwrap().to_string_lossy().into_owned();
        let parent = path.parent().unwrap();
        let folder = if path.is_dir() { path } else { parent };
        let with_contents = |file: PathBuf| (file.strip_prefix(folder).unwrap().to_owned(), fs::read(&file).unwrap());
        let library = Some(path.with_extension("c")).filter(|file| file.is_file());
        let files: Vec<_> = files_under(path).into_iter().chain(library).map(with_contents).collect();
        let (main_file, text) = [stem(path), "Main".into()]
            .iter()
            .find_map(|class| files.iter().find(|(file, _)| file.ends_with(format!("{class}.java"))))
            .unwrap_or_else(|| panic!("{} holds neither {}.java nor Main.java", path.display(), stem(path)));
        let text = String::from_utf8_lossy(text).into_owned();
        let package = text.lines().find_map(|line| line.strip_prefix("package ")?.strip_suffix(';'));
        let mut program = Program {
            name: format!("{}/{}", stem(parent), stem(path)),
            main_class: package.map_or_else(String::new, |package| format!("{package}.")) + &stem(main_file),
            folder: folder.to_owned(),
            files,
            ..Program::default()
        };
        let leading_comments = text.lines().filter(|line| !line.is_empty()).map_while(|line| line.strip_prefix("//"));
        for (directive, value) in leading_comments.filter_map(|comment| comment.split_once(':')) {
            program.apply(directive.trim(), value.trim());
        }
        program
    }

    fn apply(&mut self, directive: &str, value: &str) {
        let words = || shlex::split(value).unwrap_or_else(|| panic!("a quote is never closed in `{value}`"));
        match directive {
            "args" => self.arguments.extend(words()),
            "flags" => self.vm_flags.extend(words()),
            "compiled" => self.subjects.extend(value.split_whitespace().map(str::to_owned)),
            "uses" => self.files.extend(value.split_whitespace().map(|class| {
                let source = repository().join(format!("tests/support/{class}.java"));
                (source.clone(), fs::read(source).unwrap())
            })),
            "variants" => self.variants.extend(words()),
            "javac" => self.javac_flags.extend(words()),
            "stdin" => self.stdin += &value.replace("\\n", "\n"),
            "jdk" => self.minimum_jdk = value.parse().unwrap_or_else(|_| panic!("{}: bad `jdk:` line", self.name)),
            "emulated" => self.needs_own_processor = value == "no",
            "compare" if value == "stderr" => self.compares_stderr = true,
            "compare" => panic!("{}: `compare:` takes only `stderr`", self.name),
            _ => {}
        }
    }

    pub fn runs_on(&self, jdk: &Jdk) -> bool {
        let is_emulated = std::env::var_os("STACKLIFT_TEST_EMULATOR").is_some();
        jdk.feature_version() >= self.minimum_jdk && !(is_emulated && self.needs_own_processor)
    }

    /// Completes a `java` or `stacklift` command so that it runs this program.
    pub fn launch<'a>(&self, vm: &'a mut Command, classes: &Path) -> &'a mut Command {
        if let Some(libraries) = super::native::libraries(self, vm.get_program()) {
            vm.arg(format!("-Djava.library.path={}", libraries.display()));
        }
        vm.args(&self.vm_flags).arg("-cp").arg(classes).arg(&self.main_class).args(&self.arguments)
    }
}

/// Each file or folder in `tests/java/<topic>/`.
pub fn tests() -> Vec<Program> {
    let topics = children(&repository().join("tests/java"));
    let is_program = |path: &PathBuf| path.is_dir() || is_source(path);
    topics.iter().flat_map(|topic| children(topic)).filter(is_program).map(|path| Program::at(&path)).collect()
}

/// The programs of `benches/` that have a source file to themselves, at their small size.
pub fn benchmarks() -> Vec<Program> {
    let mut programs = Vec::new();
    for suite in children(&repository().join("benches")).iter().filter(|suite| suite.join("workloads.tsv").exists()) {
        for row in fs::read_to_string(suite.join("workloads.tsv")).unwrap().lines().skip(1) {
            let [name, _group, small, ..] = row.split('\t').collect::<Vec<_>>()[..] else { panic!("bad row: {row}") };
            let source = suite.join(format!("{name}.java"));
            if !source.exists() {
                continue;
            }
            let mut program = Program::at(&source);
            program.arguments.extend(small.split(' ').filter(|word| *word != "-").map(str::to_owned));
            programs.push(program);
        }
    }
    programs
}

pub fn is_source(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "java")
}

fn children(folder: &Path) -> Vec<PathBuf> {
    let mut children: Vec<_> = fs::read_dir(folder).into_iter().flatten().map(|child| child.unwrap().path()).collect();
    children.sort();
    children
}

fn files_under(path: &Path) -> Vec<PathBuf> {
    if path.is_dir() { children(path).iter().flat_map(|child| files_under(child)).collect() } else { vec![path.into()] }
}
