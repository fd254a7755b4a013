//! A source file as the user saved it, and as javac can compile it.
//!
//! `java Main.java` is more lenient than javac: the file may have any name, several public classes, and a `#!` line.

use std::borrow::Cow;
use std::fs;
use std::path::{self, Path, PathBuf};

use super::outline::Outline;
use crate::error::{Error, FileContext};
use crate::{class_path, text};

pub struct SourceFile {
    /// As typed.
    pub path: PathBuf,
    pub text: Vec<u8>,
    pub outline: Outline,
    /// The absolute path of the folder in which the file's package tree starts.
    pub root: PathBuf,
}

impl SourceFile {
    pub fn read(path: &Path) -> Result<SourceFile, Error> {
        let mut text = text::without_byte_order_mark(&fs::read(path).trying_to("read", path)?).into_owned();
        if text.starts_with(b"#!") {
            // Line numbers stay as they are.
            text.drain(..text.iter().position(|&byte| byte == b'\n').unwrap_or(text.len()));
        }
        let outline = Outline::of(&text);
        let absolute = path::absolute(path).trying_to("read", path)?;
        let folder = absolute.parent().unwrap_or(&absolute);
        let root = class_path::package_root(folder, &outline.package_folder()).unwrap_or(folder).to_owned();
        Ok(SourceFile { path: path.to_owned(), text, outline, root })
    }

    pub fn file_name(&self) -> Cow<'_, str> {
        self.path.file_name().unwrap_or_default().to_string_lossy()
    }

    fn stem(&self) -> Cow<'_, str> {
        self.path.file_stem().unwrap_or_default().to_string_lossy()
    }

    /// The file name and text that javac accepts: it wants one public class at most, in a file of that name.
    pub fn for_javac(&self) -> (String, Vec<u8>) {
        let stem = self.stem();
        let mut public: Vec<_> =
            self.outline.classes.iter().filter_map(|class| Some((class.name.as_str(), class.public_at?))).collect();
        public.sort_by_key(|&(name, _)| name != stem);
        let mut text = self.text.clone();
        for &(_, modifier) in public.iter().skip(1) {
            text[modifier..][.."public".len()].fill(b' ');
        }
        (format!("{}.java", public.first().map_or(&*stem, |(name, _)| name)), text)
    }

    /// The classes that may be the program, in the order in which `java` tries them.
    pub fn main_class_candidates(&self) -> Vec<String> {
        let first = self.outline.classes.first().map(|class| class.name.as_str());
        first.into_iter().chain([&*self.stem()]).map(|class| self.outline.qualify(class)).collect()
    }
}
