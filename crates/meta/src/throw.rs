//! Java exceptions as Rust errors.

use std::fmt;

pub type Result<T> = std::result::Result<T, Throw>;

/// An exception on its way up. It is either an object that the thread holds, or only a description: code that has
/// no thread, or must not collect, can fail too. `Env::raise` makes the object.
#[derive(Clone, Debug)]
#[must_use]
pub struct Throw(Option<Box<Description>>);

#[derive(Clone, Debug)]
pub struct Description {
    pub class: &'static str,
    pub message: Option<String>,
}

impl Throw {
    /// The exception that is already in the thread block.
    pub const PENDING: Throw = Throw(None);

    /// `class` is a boot class, in internal form.
    #[cold]
    pub fn new(class: &'static str, message: Option<String>) -> Throw {
        Throw(Some(Box::new(Description { class, message })))
    }

    /// `None` for the exception that is already in the thread block.
    pub fn into_description(self) -> Option<Description> {
        self.0.map(|description| *description)
    }
}

impl fmt::Display for Throw {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Some(description) = &self.0 else { return f.write_str("a Java exception") };
        f.write_str(&classfile::descriptor::dotted(description.class))?;
        description.message.iter().try_for_each(|message| write!(f, ": {message}"))
    }
}

impl From<classfile::FormatError> for Throw {
    fn from(error: classfile::FormatError) -> Throw {
        crate::exception!(ClassFormatError, "{error}")
    }
}

/// Makes a [`Throw`]: `exception!(java.io.IOException, "no {what}")`. A simple name is in `java.lang`.
#[macro_export]
macro_rules! exception {
    (@class $name:ident) => { concat!("java/lang/", stringify!($name)) };
    (@class $first:ident $($rest:ident)+) => { concat!(stringify!($first) $(, "/", stringify!($rest))+) };
    ($($name:ident).+) => { $crate::Throw::new($crate::exception!(@class $($name)+), None) };
    ($($name:ident).+, $($message:tt)+) => {
        $crate::Throw::new($crate::exception!(@class $($name)+), Some(format!($($message)+)))
    };
}

/// Returns an [`exception!`] from the current function.
#[macro_export]
macro_rules! throw {
    ($($exception:tt)+) => { return Err($crate::exception!($($exception)+)) };
}
