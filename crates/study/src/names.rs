//! How people name classes and methods: `java.util.Map.Entry.getKey`, `Main::run`, `Main.add(II)I`, `add(int, int)`.

use classfile::MethodType;
use runtime::{Class, Method};

use crate::{Error, Result};

const MAX_CANDIDATES: usize = 60;

#[derive(Clone, Debug, PartialEq)]
pub struct MethodName {
    /// With dots between all its parts.
    pub class: String,
    /// `*` stands for all.
    pub method: String,
    /// From the opening bracket on: a descriptor, perhaps without its result, or the parameters' types.
    parameters: Option<String>,
}

impl MethodName {
    /// A name without a class is a method of `main_class`.
    pub fn parse(text: &str, main_class: Option<&str>) -> Result<MethodName> {
        let (name, parameters) = text.find('(').map_or((text, None), |at| (&text[..at], Some(text[at..].to_owned())));
        let split = name.rsplit_once("::").or_else(|| name.rsplit_once('.')).or(main_class.map(|class| (class, name)));
        let (class, method) =
            split.ok_or_else(|| Error::new(format!("{text} does not name a method as <class>.<method>")))?;
        Ok(MethodName { class: class.replace('/', "."), method: method.into(), parameters })
    }

    pub fn names(&self, method: Method) -> bool {
        let flat = |name: &str| name.replace(['/', '$'], ".");
        self.fits(method.name(), method.descriptor()) && flat(method.holder().name()) == flat(&self.class)
    }

    fn fits(&self, name: &str, descriptor: &str) -> bool {
        let same_parameters = |typed: &String| {
            let words = typed.replace(' ', "");
            descriptor.starts_with(typed)
                || [false, true].iter().any(|&short| words == parameters(descriptor, short).replace(' ', ""))
        };
        (self.method == name || self.method == "*") && self.parameters.as_ref().is_none_or(same_parameters)
    }

    /// The indices of the methods that are meant, among a class's names and descriptors. At least one, and only
    /// `*` names several.
    pub fn choose(&self, class: &str, methods: &[(&str, &str)]) -> Result<Vec<usize>> {
        let indices = |keep: &dyn Fn(&str, &str) -> bool| -> Vec<usize> {
            (0..methods.len()).filter(|&index| keep(methods[index].0, methods[index].1)).collect()
        };
        let fail = |problem: String, indices: Vec<usize>| {
            let names = indices.into_iter().map(|index| format!("{class}.{}{}", methods[index].0, methods[index].1));
            Err(Error::Name { problem, candidates: abridged(names.collect()) })
        };
        let (found, typed) = (indices(&|name, descriptor| self.fits(name, descriptor)), &self.method);
        match found.len() {
            0 => {
                let similar = indices(&|name, _| is_similar(name, typed));
                let missing = format!("{class} declares no method {typed}{}", self.parameters.as_deref().unwrap_or(""));
                match similar.is_empty() {
                    true => fail(format!("{missing}. It has:"), indices(&|_, _| true)),
                    false => fail(format!("{missing}. Did you mean:"), similar),
                }
            }
            2.. if typed != "*" => fail(format!("{class}.{typed} is overloaded. Name one of these, in quotes:"), found),
            _ => Ok(found),
        }
    }
}

pub fn is_similar(name: &str, typed: &str) -> bool {
    strsim::osa_distance(&name.to_lowercase(), &typed.to_lowercase()) <= (typed.len() / 3).min(2)
}

pub fn abridged(mut names: Vec<String>) -> Vec<String> {
    if names.len() > MAX_CANDIDATES {
        let more = names.drain(MAX_CANDIDATES..).len();
        names.push(format!("and {more} more"));
    }
    names
}

/// A class's name without its package.
pub fn short(name: &str) -> &str {
    name.rsplit_once('.').map_or(name, |(_, last)| last)
}

/// Without its package, and without the address that makes a hidden class's name unique.
pub fn simple(class: Class) -> String {
    short(class.to_string().split('/').next().unwrap_or_default()).into()
}

/// `(int, java.lang.String)`, or if `is_short` without the packages.
pub fn parameters(descriptor: &str, is_short: bool) -> String {
    let Ok(signature) = MethodType::parse(descriptor) else { return descriptor.into() };
    let types = signature.parameters().map(|ty| ty.to_string()).map(|ty| if is_short { short(&ty).into() } else { ty });
    format!("({})", types.collect::<Vec<_>>().join(", "))
}

/// `HashMap.get(Object)`
pub fn brief(method: Method) -> String {
    format!("{}.{}{}", simple(method.holder()), method.name(), parameters(method.descriptor(), true))
}

/// A name that [`MethodName`] takes, with the descriptor only if that is needed.
pub fn qualified(method: Method) -> String {
    let is_overloaded = method.holder().methods().filter(|other| other.name() == method.name()).count() > 1;
    format!("{}.{}{}", method.holder(), method.name(), if is_overloaded { method.descriptor() } else { "" })
}

/// Like [`qualified`], with the parameters as in source code where that tells the overloads apart.
pub fn readable(method: Method) -> String {
    let (own, overloads) = (parameters(method.descriptor(), true), method.holder().methods());
    let overloads: Vec<Method> = overloads.filter(|&other| other != method && other.name() == method.name()).collect();
    match overloads.is_empty() || overloads.iter().any(|other| parameters(other.descriptor(), true) == own) {
        true => qualified(method),
        false => format!("{}.{}{own}", method.holder(), method.name()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_overload_is_named_by_its_descriptor_or_its_parameters() {
        let methods = [("add", "(II)I"), ("add", "(Ljava/lang/String;[J)V"), ("run", "()V")];
        let choose =
            |text| MethodName::parse(text, Some("A")).unwrap().choose("A", &methods).map_err(|error| error.to_string());
        for text in ["A.add(II)I", "A::add(II)", "add(int, int)"] {
            assert_eq!(choose(text), Ok(vec![0]));
        }
        for text in ["add(String,long[])", "add(java.lang.String, long[])", "A.add(Ljava/lang/String;[J)V"] {
            assert_eq!(choose(text), Ok(vec![1]));
        }
        assert_eq!(choose("A.*"), Ok(vec![0, 1, 2]));
        assert!(choose("add").unwrap_err().ends_with("in quotes:\n  A.add(II)I\n  A.add(Ljava/lang/String;[J)V"));
        assert!(choose("rnu").unwrap_err().ends_with("Did you mean:\n  A.run()V"));
    }
}
