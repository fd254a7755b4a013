//! `inspect`: what a class file says, with the verifier's types and the linker's decisions beside the bytecode.

mod class;
pub mod method;
mod slots;
pub mod text;

use classfile::ClassFile;
use runtime::Env;

use crate::jar::Jar;
use crate::lookup::{self, Found};
use crate::names::MethodName;
use crate::output::Output;
use crate::{Error, Result, Subject};

#[derive(clap::Args)]
pub struct Arguments {
    /// Classes or methods; by default the class of the file, or all those of the jar
    #[arg(value_name = "class[.method]")]
    names: Vec<String>,
    /// Print a line of JSON for each name
    #[arg(long)]
    json: bool,
}

pub fn run(Arguments { mut names, json }: Arguments, subject: Subject) -> Result<i32> {
    let (main_class, output) = (subject.main_class(), Output::open(json)?);
    let jar = subject.jar()?;
    if names.is_empty() {
        names = jar.as_ref().map_or(Vec::from_iter(main_class.clone()), Jar::classes);
    }
    if names.is_empty() {
        let advice = "name a class, a method, or a .java, .j, .class or .jar file";
        return Err(Error::new(if jar.is_some() { "the jar has no classes" } else { advice }));
    }
    let inspect_all = move |env: &mut Env| {
        names.iter().try_for_each(|name| output.print(&inspect(env, name, main_class.as_deref())?, text::render))
    };
    subject.boot(false, inspect_all).map(|((), code)| code)
}

fn inspect(env: &mut Env, name: &str, main_class: Option<&str>) -> Result<class::Report> {
    let (found, method) = match lookup::find(env, name)? {
        Some(found) => (found, None),
        None => match MethodName::parse(name, main_class) {
            Ok(method) if let Some(found) = lookup::find(env, &method.class)? => (found, Some(method)),
            // By convention only a class starts with a capital, which decides what to suggest.
            Ok(method) if !method.method.starts_with(char::is_uppercase) => {
                (lookup::require(env, &method.class)?, None)
            }
            _ => (lookup::require(env, name)?, None),
        },
    };
    match found {
        Found::Loaded(loaded) => {
            class::describe(env, &ClassFile::parse(loaded.file_bytes())?, Ok(loaded), method.as_ref())
        }
        Found::Broken { bytes, why } => class::describe(env, &ClassFile::parse(&bytes)?, Err(why), method.as_ref()),
    }
}
