//! Finds a method's source text: beside the program, in the usual folders, or in the JDK's `src.zip`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::{env, fs};

use classfile::Code;
use runtime::loading::ClassPathEntry;
use runtime::{Class, Method, vm};

use super::Part;
use super::report::{Line, Pane};
use crate::Subject;

/// How far above its first statement a method's declaration is looked for.
const DECLARATION_LINES: usize = 12;

#[derive(Default)]
pub struct SourcePath {
    /// The file that the command line named.
    file: Option<PathBuf>,
    roots: Vec<PathBuf>,
    jdk: OnceLock<Option<ClassPathEntry>>,
}

impl SourcePath {
    pub fn new(given: &[PathBuf], subject: &Subject) -> SourcePath {
        let above_file = subject.source_file.iter().flat_map(|file| file.ancestors().skip(1).map(PathBuf::from));
        let usual = [".", "src", "src/main/java"].map(PathBuf::from);
        let roots =
            given.iter().cloned().chain(above_file).chain(env::split_paths(&subject.options.class_path)).chain(usual);
        SourcePath { file: subject.source_file.clone(), roots: roots.collect(), jdk: OnceLock::new() }
    }

    fn read(&self, class: Class) -> Option<Vec<u8>> {
        // The class file chooses this name, and must not lead out of the folders.
        let name = Path::new(class.source_file()?).file_name()?;
        let relative = Path::new(class.package()).join(name);
        let named = self.file.clone().filter(|file| file.file_name() == Some(name) && !class.loader().is_trusted());
        let mut files = named.into_iter().chain(self.roots.iter().map(|root| root.join(&relative)));
        files
            .find_map(|file| fs::read(file).ok())
            .or_else(|| class.loader().is_trusted().then(|| self.read_in_jdk(class, &relative))?)
    }

    /// The archive has a folder for each module.
    fn read_in_jdk(&self, class: Class, relative: &Path) -> Option<Vec<u8>> {
        let sources = self.jdk.get_or_init(|| ClassPathEntry::open(&vm().config.java_home.join("lib/src.zip")).ok());
        sources.as_ref()?.read(&format!("{}/{}", class.module()?.name, relative.to_str()?)).ok()?
    }

    /// A line of a class's source, without its indent.
    pub fn line(&self, class: Class, number: u16) -> Option<String> {
        Some(self.text(class)?.lines().nth(usize::from(number).checked_sub(1)?)?.trim().into())
    }

    fn text(&self, class: Class) -> Option<String> {
        Some(String::from_utf8_lossy(&self.read(class)?).trim_start_matches('\u{feff}').replace('\t', "    "))
    }

    pub fn pane(&self, method: Method, code: &Code) -> Pane {
        let (holder, pool) = (method.holder(), method.holder().pool());
        let offsets = code.instructions().flatten().map(|(offset, _)| offset as u16);
        let located: Vec<(usize, u16)> =
            offsets.filter_map(|offset| Some((code.line_at(pool, offset)?.into(), offset))).collect();
        let numbers = || located.iter().map(|&(line, _)| line);
        let (Some(first), Some(last), Some(text)) = (numbers().min(), numbers().max(), self.text(holder)) else {
            let title = if located.is_empty() {
                "Source: the class has no line numbers"
            } else {
                "Source: not found; see --source-path"
            };
            return Pane { part: Part::Source, title: title.into(), lines: Vec::new() };
        };
        let all: Vec<&str> = text.lines().collect();
        let line = |number: usize| all.get(number.wrapping_sub(1)).copied().unwrap_or("");
        let name =
            if method.is_constructor() { holder.name().rsplit(['/', '$']).next().unwrap_or("") } else { method.name() };
        let declares =
            |&number: &usize| line(number).contains(&format!(" {name}(")) && !line(number).trim_end().ends_with(';');
        let first = (first.saturating_sub(DECLARATION_LINES)..=first).rev().find(declares).unwrap_or(first);
        let last = last + usize::from(line(last + 1).trim() == "}" && line(last).trim() != "}");
        let indents = (first..=last).map(line).filter(|text| !text.trim().is_empty());
        let indent = indents.map(|text| text.len() - text.trim_start_matches(' ').len()).min().unwrap_or(0);
        let lines = (first..=last).map(|number| Line {
            label: number.to_string(),
            text: line(number).get(indent..).unwrap_or("").trim_end().into(),
            offsets: located.iter().filter(|&&(line, _)| line == number).map(|&(_, offset)| offset).collect(),
            ..Line::default()
        });
        Pane {
            part: Part::Source,
            title: format!("Source ({})", holder.source_file().unwrap_or("")),
            lines: lines.collect(),
        }
    }
}

/// Says of each statement that has no machine code why that is. `built` are the offsets that the compiler came to.
pub fn note_silent_lines(source: &mut Pane, [registers, machine]: [&Pane; 2], built: &HashSet<u16>) {
    let [translated, emitted] = [registers, machine]
        .map(|pane| pane.lines.iter().flat_map(|line| line.offsets.iter().copied()).collect::<HashSet<u16>>());
    for line in &mut source.lines {
        let has = |offsets: &HashSet<u16>| line.offsets.iter().any(|offset| offsets.contains(offset));
        if line.text.trim() != "}" && has(&translated) && !has(&emitted) {
            line.note = if has(built) { "needs no code of its own" } else { "no code is compiled for it" }.into();
        }
    }
}
