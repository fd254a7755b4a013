//! Finds a class or a method by name, through the loader that a program's main class comes from.

use std::path::Path;
use std::{env, fs};

use classfile::descriptor::dotted;
use runtime::objects::known::{CLASS_LOADER, CLASS_NOT_FOUND};
use runtime::prelude::*;
use runtime::{Class, Env, KnownClass, KnownMethod, Loader, Method, Obj, loading, vm};

use crate::names::{self, MethodName};
use crate::session::describe_throw;
use crate::{Error, Result};

pub enum Found {
    Loaded(Class),
    /// There is a class file, but it does not load.
    Broken {
        bytes: Vec<u8>,
        why: String,
    },
}

pub fn system_loader(env: &mut Env) -> Result<Loader> {
    loading::system_loader(env).map_err(|throw| Error::new(describe_throw(env, throw)))
}

/// A dot may stand for the `$` of a nested class. The class is not initialised.
pub fn find(env: &mut Env, name: &str) -> Result<Option<Found>> {
    let (env, outer) =
        (&mut env.scope(), |name: &String| Some(name.rsplit_once('/')?).map(|(left, right)| format!("{left}${right}")));
    let loader = system_loader(env)?;
    for name in std::iter::successors(Some(name.replace('.', "/")), outer).filter(|name| !name.starts_with('[')) {
        match loading::find(Some(env), loader, &name)
            .or_else(|throw| env.catch_only(throw, &CLASS_NOT_FOUND).map(|_| None))
        {
            Ok(Some(class)) => return Ok(Some(Found::Loaded(class))),
            Ok(None) => {}
            Err(throw) => {
                let why = describe_throw(env, throw);
                let bytes = read_resource(env, &format!("{name}.class")).map_err(|throw| env.discard(throw));
                return bytes
                    .ok()
                    .flatten()
                    .ok_or_else(|| Error::new(&why))
                    .map(|bytes| Some(Found::Broken { bytes, why }));
            }
        }
    }
    Ok(None)
}

fn read_resource(env: &mut Env, path: &str) -> runtime::Result<Option<Vec<u8>>> {
    static OPEN: KnownMethod = CLASS_LOADER.only_method("getSystemResourceAsStream");
    static STREAM: KnownClass = KnownClass::new("java/io/InputStream");
    static READ: KnownMethod = STREAM.only_method("readAllBytes");
    let path = env.new_string(path)?;
    let Some(stream) = env.call::<Option<Obj>>(OPEN.get(), &[path.into()])? else { return Ok(None) };
    let bytes: Obj = env.call_virtual(READ.get(), &[stream.into()])?;
    Ok(Some(bytes.elements::<u8>(env).to_vec()))
}

pub fn require(env: &mut Env, name: &str) -> Result<Found> {
    find(env, name)?.ok_or_else(|| no_such_class(name))
}

/// The methods that a name stands for. Their class is verified and linked.
pub fn methods(env: &mut Env, name: &MethodName) -> Result<Vec<Method>> {
    let class = match require(env, &name.class)? {
        Found::Loaded(class) => class,
        Found::Broken { why, .. } => return Err(Error::new(format!("{} does not load: {why}", name.class))),
    };
    class.link(env).map_err(|throw| Error::new(format!("{class} does not link: {}", describe_throw(env, throw))))?;
    let methods: Vec<Method> = class.methods().collect();
    let signatures: Vec<_> = methods.iter().map(|method| (method.name(), method.descriptor())).collect();
    let chosen = name.choose(&class.to_string(), &signatures)?.into_iter().map(|index| methods[index]);
    let with_code: Vec<Method> = chosen.filter(|method| method.code().is_some()).collect();
    if with_code.is_empty() {
        return Err(Error::new(format!("{class}.{} has no bytecode: it is abstract or native", name.method)));
    }
    Ok(with_code)
}

/// Suggests classes of the JDK, and those of the same package in the class path's folders.
fn no_such_class(name: &str) -> Error {
    let (package, simple) = name.rsplit_once('.').unwrap_or(("", name));
    let class_path =
        vm().config.properties.iter().rfind(|(key, _)| key == "java.class.path").map(|(_, path)| path.clone());
    let folders =
        env::split_paths(&class_path.unwrap_or_default()).map(|entry| Path::new(".").join(entry)).collect::<Vec<_>>();
    let files =
        folders.iter().flat_map(|folder| fs::read_dir(folder.join(package.replace('.', "/")))).flatten().flatten();
    let own = files
        .filter_map(|file| Some((package.to_owned(), file.file_name().to_str()?.strip_suffix(".class")?.to_owned())));
    let resources = loading::image().names().filter(|resource| resource.extension == "class");
    let library = resources.map(|resource| (dotted(resource.parent), resource.base.to_owned()));
    let is_candidate =
        |(parent, base): &(String, String)| base == simple || parent == package && names::is_similar(base, simple);
    let mut candidates: Vec<String> = own
        .chain(library)
        .filter(is_candidate)
        .map(|(parent, base)| format!("{parent}.{base}").trim_start_matches('.').into())
        .collect();
    candidates.sort();
    let advice =
        if candidates.is_empty() { "Give its folder or jar with -cp, or its .java file." } else { "Did you mean:" };
    Error::Name { problem: format!("there is no class {name}. {advice}"), candidates: names::abridged(candidates) }
}
