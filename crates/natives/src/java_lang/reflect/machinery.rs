//! The frames that a search for a caller passes over.

use runtime::meta::Annotations;
use runtime::{Class, Loader, Method};

/// Whether the method only passes on a reflective call or a call of a method handle.
pub fn is_call_machinery(method: Method) -> bool {
    let is_boot_class = |class: Class, name| class.loader() == Loader::BOOT && class.name() == name;
    is_boot_class(method.holder(), "java/lang/reflect/Method") && method.name() == "invoke"
        || method.holder().ancestry().any(|class| is_boot_class(class, "jdk/internal/reflect/MethodAccessorImpl"))
        || method.annotations().contains(Annotations::LAMBDA_FORM)
}
