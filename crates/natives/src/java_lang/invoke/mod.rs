//! `java.lang.invoke`.

pub mod member_name;

use runtime::native::{Native, nothing};
use runtime::{Env, Obj, Result, natives};

pub fn lookup(class: &str) -> &'static [Native] {
    match class {
        "MethodHandleNatives" => NATIVES,
        _ => &[],
    }
}

static NATIVES: &[Native] = natives![
    "init" => member_name::init,
    "expand" => member_name::expand,
    "resolve" => member_name::resolve,
    "objectFieldOffset" | "staticFieldOffset" => member_name::field_offset,
    "staticFieldBase" => member_name::field_holder,
    "getMemberVMInfo" => member_name::vm_info,
    // With assertions on, the JDK compares each constant that the VM names with its own. This one names none.
    "getNamedCon" => |_: &mut Env| Ok(0),
    "setCallSiteTargetNormal" | "setCallSiteTargetVolatile" => set_call_site_target,
    "clearCallSiteContext" => nothing,
];

fn set_call_site_target(env: &mut Env, site: Obj, target: Obj) -> Result<()> {
    env.set_call_site_target(site, target);
    Ok(())
}
