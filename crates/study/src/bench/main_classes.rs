//! Tells the programs of a suite from its helper classes.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use classfile::{Access, ClassFile};
use vm::Jdk;

use crate::{Error, Result};

/// The first JDK that starts a `main` which is not `public static void main(String[])`.
const SIMPLE_MAIN_RELEASE: u32 = 25;

struct Class {
    parent: String,
    declares_main: bool,
    is_abstract: bool,
}

/// The names of the top-level classes that `java` can start, in alphabetical order.
pub fn under(folder: &Path, jdk: &Jdk) -> Result<Vec<String>> {
    let mut classes = BTreeMap::new();
    gather(folder, jdk.feature_version() >= SIMPLE_MAIN_RELEASE, &mut classes)?;
    let has_main = |class| {
        std::iter::successors(Some(class), |class: &&Class| classes.get(&class.parent)).any(|it| it.declares_main)
    };
    let is_base = |name: &String, class: &Class| class.is_abstract && classes.values().any(|it| it.parent == *name);
    let programs =
        classes.iter().filter(|&(name, class)| !name.contains('$') && has_main(class) && !is_base(name, class));
    Ok(programs.map(|(name, _)| name.replace('/', ".")).collect())
}

fn gather(folder: &Path, any_main_starts: bool, classes: &mut BTreeMap<String, Class>) -> Result<()> {
    for path in fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()) {
        if path.is_dir() {
            gather(&path, any_main_starts, classes)?;
        } else if path.extension().is_some_and(|extension| extension == "class") {
            let bytes = fs::read(&path).map_err(Error::file("read", &path))?;
            let class = ClassFile::parse(&bytes)?;
            let pool = class.pool();
            let declares_main =
                class.methods.iter().any(|method| match (pool.text(method.name), pool.text(method.descriptor)) {
                    (Ok("main"), Ok("([Ljava/lang/String;)V"))
                        if method.access.contains(Access::PUBLIC | Access::STATIC) =>
                    {
                        true
                    }
                    (Ok("main"), Ok("([Ljava/lang/String;)V" | "()V")) => {
                        any_main_starts && !method.access.contains(Access::PRIVATE)
                    }
                    _ => false,
                });
            let parent = pool.class_name(class.super_class).unwrap_or_default().into();
            classes.insert(
                class.name()?.into(),
                Class { parent, declares_main, is_abstract: class.access.contains(Access::ABSTRACT) },
            );
        }
    }
    Ok(())
}
