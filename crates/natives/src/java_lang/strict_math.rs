//! `java.lang.StrictMath`, which newer JDKs compute in Java.

use math::strict;
use runtime::native::Native;
use runtime::{Env, natives};

pub static NATIVES: &[Native] = natives![
    "sin" => |_: &mut Env, x: f64| Ok(strict::sin(x)),
    "cos" => |_: &mut Env, x: f64| Ok(strict::cos(x)),
    "tan" => |_: &mut Env, x: f64| Ok(strict::tan(x)),
    "asin" => |_: &mut Env, x: f64| Ok(strict::asin(x)),
    "acos" => |_: &mut Env, x: f64| Ok(strict::acos(x)),
    "atan" => |_: &mut Env, x: f64| Ok(strict::atan(x)),
    "sinh" => |_: &mut Env, x: f64| Ok(strict::sinh(x)),
    "cosh" => |_: &mut Env, x: f64| Ok(strict::cosh(x)),
    "tanh" => |_: &mut Env, x: f64| Ok(strict::tanh(x)),
    "expm1" => |_: &mut Env, x: f64| Ok(strict::expm1(x)),
    "log" => |_: &mut Env, x: f64| Ok(strict::log(x)),
    "log10" => |_: &mut Env, x: f64| Ok(strict::log10(x)),
    "log1p" => |_: &mut Env, x: f64| Ok(strict::log1p(x)),
    "sqrt" => |_: &mut Env, x: f64| Ok(x.sqrt()),
    "atan2" => |_: &mut Env, y: f64, x: f64| Ok(strict::atan2(y, x)),
    "IEEEremainder" => |_: &mut Env, x: f64, y: f64| Ok(strict::ieee_remainder(x, y)),
];
