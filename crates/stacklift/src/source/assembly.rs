//! Running a file of bytecode in Jasmin's syntax, with the classes that it names and whose files lie beside it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use classfile::{ClassFile, Constant};
use jasmin::{Class, Dialect};
use regcode::verify::{self, Unloaded};
use vm::CacheDir;

use super::cache::{Classes, SourceCache};
use super::{inputs, scratch};
use crate::error::{Error, FileContext};
use crate::{class_file, class_path, text};

const EXTENSIONS: [&str; 2] = ["j", "jasmin"];

/// `a.j` is also the name of a class, so the file must exist.
pub fn is_assembly(path: &Path) -> bool {
    path.extension().is_some_and(|extension| EXTENSIONS.iter().any(|known| extension == *known)) && path.is_file()
}

/// If `verifies`, code that the verifier refuses is an error at its line.
pub fn assemble(file: &Path, verifies: bool, cache: Option<&CacheDir>) -> Result<Classes, Error> {
    let own = read(file, verifies)?;
    let main = own.iter().min_by_key(|class| !class_file::declares_main(&class.bytes));
    let main = main.ok_or_else(|| Error::not_runnable(file, "it declares no class"))?.name.clone();
    let folder = file.parent().unwrap_or(file);
    let root = class_path::package_root(folder, Path::new(classfile::descriptor::package_of(&main))).unwrap_or(folder);

    let (mut classes, mut wanted, mut found) = (BTreeMap::new(), Vec::new(), own);
    loop {
        for Class { name, bytes, .. } in found {
            classes.entry(name).or_insert_with(|| {
                wanted.extend(named_classes(&bytes));
                bytes
            });
        }
        let Some(name) = wanted.pop() else { break };
        let neighbour = file_of(root, &name).filter(|_| !classes.contains_key(&name));
        found = neighbour.map_or(Ok(Vec::new()), |neighbour| read(&neighbour, verifies))?;
    }

    // The code cache knows a program by its class path, so the same classes get the same folder.
    let (cache, key) = (cache.map(SourceCache::new), inputs::digest(&(&main, &classes)));
    if let Some(classes) = cache.as_ref().and_then(|cache| cache.find_by(&key, "")) {
        return Ok(classes);
    }
    let (cache, scratch) = scratch(cache.as_ref())?;
    let folder = scratch.path().join("classes");
    for (name, bytes) in &classes {
        let path = folder.join(format!("{name}.class"));
        path.parent()
            .map_or(Ok(()), fs::create_dir_all)
            .and_then(|()| fs::write(&path, bytes))
            .trying_to("write", &path)?;
    }
    let fresh = Classes::temporary(scratch, folder, main.replace('/', "."));
    Ok(match cache {
        Some(cache) => cache.store(&key, &[], "", fresh),
        None => fresh,
    })
}

fn file_of(root: &Path, class: &str) -> Option<PathBuf> {
    EXTENSIONS.iter().map(|extension| root.join(format!("{class}.{extension}"))).find(|path| path.is_file())
}

fn named_classes(bytes: &[u8]) -> Vec<String> {
    let Ok(file) = ClassFile::parse(bytes) else { return Vec::new() };
    let classes = file.pool().entries().flatten().filter(|(_, constant)| matches!(constant, Constant::Class { .. }));
    let element = |name: &str| name.trim_start_matches('[').strip_prefix('L')?.strip_suffix(';').map(str::to_owned);
    classes
        .flat_map(|(index, _)| file.pool().class_name(index))
        .map(|name| element(name).unwrap_or(name.into()))
        .collect()
}

fn read(path: &Path, verifies: bool) -> Result<Vec<Class>, Error> {
    let located = |jasmin::Error { line, message }| Error::Assembly { path: path.into(), line, message };
    let bytes = text::without_byte_order_mark(&fs::read(path).trying_to("read", path)?).into_owned();
    let text = str::from_utf8(&bytes).map_err(|error| {
        let line = bytes[..error.valid_up_to()].split(|&byte| byte == b'\n').count();
        located(jasmin::Error { line, message: "the text is not UTF-8".into() })
    })?;
    let file_name = &path.file_name().unwrap_or_default().to_string_lossy();
    let classes = jasmin::statements(text).and_then(|all| jasmin::assemble(&all, Dialect::Jasmin { file_name }));
    let classes = classes.map_err(located)?;
    classes.iter().filter(|_| verifies).try_for_each(check).map_err(located)?;
    Ok(classes)
}

/// Finds what is wrong without loading a class. The VM verifies again, with the real hierarchy.
fn check(class: &Class) -> jasmin::Result<()> {
    let malformed = |error: classfile::FormatError| jasmin::Error { line: class.line, message: error.to_string() };
    let file = ClassFile::parse(&class.bytes).map_err(malformed)?;
    file.check_format().map_err(malformed)?;
    for (index, method) in file.methods.iter().enumerate() {
        let Some(fault) = verify::examine(&file, method, &mut Unloaded).fault else { continue };
        let line = class.line_of(index, fault.offset().unwrap_or(0) as usize);
        let message = format!(
            "the code does not verify: {}\n`stacklift inspect` shows the stack up to there. \
             `.limit stack` and `.limit locals` set the size of the frame.",
            fault.summary()
        );
        return Err(jasmin::Error { line, message });
    }
    Ok(())
}
