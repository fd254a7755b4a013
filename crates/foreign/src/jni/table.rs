//! The function table, in the order of `jni.h`.

use codegen::ArrivalHandler;
use runtime::Result;

use super::arguments::{Array, Variadic};
use super::calls::{CONSTRUCTOR, EXACT, STATIC, VIRTUAL, call_exact, call_static, call_virtual, new_object, variadic};
use super::function::{JniFunction, free};
use super::{arrays, classes, exceptions, fields, invocation, objects, references, strings};
use crate::calls::generate;

const LENGTH: usize = 236;

/// Rust functions, as C calls them.
macro_rules! wrapped {
    ($($function:expr),* $(,)?) => { &[$(JniFunction::address($function)),*] };
}

/// Functions that C can call as they are.
macro_rules! direct {
    ($($function:expr),*) => { &[$($function as *const () as usize),*] };
}

/// The functions for `Object`, `boolean`, `byte`, `char`, `short`, `int`, `long`, `float` and `double`.
fn by_type<T: Copy>([integer, float, double]: [T; 3]) -> [T; 9] {
    [integer, integer, integer, integer, integer, integer, integer, float, double]
}

/// For each type of result and for `void`, the three forms: with `...`, with a `va_list` and with an array.
macro_rules! calls {
    ($function:ident, $kind:ident) => {{
        let dots = dots(variadic::<$kind>)?;
        let forms = [calls!(@$function, dots, u64), calls!(@$function, dots, f32), calls!(@$function, dots, f64)];
        &[by_type(forms).as_flattened(), &forms[0]].concat()
    }};
    (@$function:ident, $dots:ident, $result:ty) => {
        [$dots, $function::<$result, Variadic>.address(), $function::<$result, Array>.address()]
    };
}

fn dots(handler: ArrivalHandler) -> Result<usize> {
    Ok(generate(|backend| backend.arrival_stub(handler, 0, false))?.address)
}

fn field_accessors() -> Vec<usize> {
    let getters = by_type(*wrapped![fields::get::<u64>, fields::get::<f32>, fields::get::<f64>]);
    let [int, long, float, double] =
        *wrapped![fields::set::<i32>, fields::set::<i64>, fields::set::<f32>, fields::set::<f64>];
    [getters, [fields::set_object.address(), int, int, int, int, int, long, float, double]].concat()
}

pub fn function_table() -> Result<Vec<usize>> {
    let parts: &[&[usize]] = &[
        &[0; 4],
        wrapped![invocation::version, classes::define, classes::find],
        wrapped![classes::from_reflected_method, classes::from_reflected_field, classes::to_reflected_method],
        wrapped![classes::superclass, classes::is_assignable, classes::to_reflected_field],
        wrapped![exceptions::throw, exceptions::throw_new],
        direct![exceptions::occurred, exceptions::describe, exceptions::clear],
        wrapped![exceptions::fatal_error, references::push_frame, references::pop_frame],
        wrapped![references::new_global::<false>, references::delete_global, references::delete_local],
        wrapped![references::is_same_object, references::new_local, references::ensure_capacity, objects::allocate],
        &[dots(variadic::<CONSTRUCTOR>)?],
        wrapped![new_object::<Variadic>, new_object::<Array>, objects::class, objects::is_instance],
        wrapped![classes::method_id::<false>],
        calls!(call_virtual, VIRTUAL),
        calls!(call_exact, EXACT),
        wrapped![classes::field_id::<false>],
        &field_accessors(),
        wrapped![classes::method_id::<true>],
        calls!(call_static, STATIC),
        wrapped![classes::field_id::<true>],
        &field_accessors(),
        wrapped![strings::new, strings::length, strings::units],
        direct![free],
        wrapped![strings::new_from_utf, strings::utf_length, strings::utf],
        direct![free],
        wrapped![arrays::length, arrays::new_of_objects, arrays::element, arrays::set_element],
        wrapped![arrays::new::<b'Z'>, arrays::new::<b'B'>, arrays::new::<b'C'>, arrays::new::<b'S'>],
        wrapped![arrays::new::<b'I'>, arrays::new::<b'J'>, arrays::new::<b'F'>, arrays::new::<b'D'>],
        &[arrays::elements.address(); 8],
        &[arrays::release_elements.address(); 8],
        &[arrays::region.address(); 8],
        &[arrays::set_region.address(); 8],
        wrapped![classes::register_natives, classes::unregister_natives],
        wrapped![objects::enter_monitor, objects::exit_monitor, invocation::java_vm],
        wrapped![strings::region, strings::utf_region, arrays::enter_critical],
        direct![arrays::leave_critical],
        wrapped![strings::units],
        direct![free],
        wrapped![references::new_global::<true>, references::delete_global],
        direct![exceptions::check],
        wrapped![objects::new_direct_buffer, objects::direct_buffer_address, objects::direct_buffer_capacity],
        wrapped![references::kind, classes::module, objects::is_virtual_thread, strings::long_utf_length],
    ];
    let table = parts.concat();
    assert_eq!(table.len(), LENGTH);
    Ok(table)
}
