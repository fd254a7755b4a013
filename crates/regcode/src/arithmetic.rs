//! What the arithmetic instructions compute. The interpreter runs this, and the optimizer folds constants with it.

use classfile::{BasicType, BinaryOp};

/// An `int`, a `long`, a `float` or a `double`.
pub trait Number: Copy {
    /// `None` for a division of integers by zero. Only the low bits of a shift's distance count.
    fn binary(self, op: BinaryOp, right: Self) -> Option<Self>;

    fn negate(self) -> Self;

    /// A Java cast, into whatever can hold a number of each kind.
    fn convert<T: From<i32> + From<i64> + From<f32> + From<f64>>(self, to: BasicType) -> T;
}

/// Rust's casts saturate and turn NaN into zero, as Java's do.
macro_rules! convert {
    () => {
        #[inline(always)]
        fn convert<T: From<i32> + From<i64> + From<f32> + From<f64>>(self, to: BasicType) -> T {
            match to {
                BasicType::Long => (self as i64).into(),
                BasicType::Float => (self as f32).into(),
                BasicType::Double => (self as f64).into(),
                _ => to.narrow(self as i32).into(),
            }
        }
    };
}

macro_rules! integer {
    ($signed:ty, $unsigned:ty) => {
        impl Number for $signed {
            #[inline(always)]
            fn binary(self, op: BinaryOp, right: Self) -> Option<Self> {
                Some(match op {
                    BinaryOp::Add => self.wrapping_add(right),
                    BinaryOp::Sub => self.wrapping_sub(right),
                    BinaryOp::Mul => self.wrapping_mul(right),
                    BinaryOp::Div | BinaryOp::Rem if right == 0 => return None,
                    BinaryOp::Div => self.wrapping_div(right),
                    BinaryOp::Rem => self.wrapping_rem(right),
                    BinaryOp::Shl => self.wrapping_shl(right as u32),
                    BinaryOp::Shr => self.wrapping_shr(right as u32),
                    BinaryOp::Ushr => (self as $unsigned).wrapping_shr(right as u32) as $signed,
                    BinaryOp::And => self & right,
                    BinaryOp::Or => self | right,
                    BinaryOp::Xor => self ^ right,
                })
            }

            #[inline(always)]
            fn negate(self) -> Self {
                self.wrapping_neg()
            }

            convert!();
        }
    };
}

macro_rules! floating {
    ($float:ty, $remainder:path) => {
        impl Number for $float {
            #[inline(always)]
            fn binary(self, op: BinaryOp, right: Self) -> Option<Self> {
                Some(match op {
                    BinaryOp::Add => self + right,
                    BinaryOp::Sub => self - right,
                    BinaryOp::Mul => self * right,
                    BinaryOp::Div => self / right,
                    _ => $remainder(self, right),
                })
            }

            #[inline(always)]
            fn negate(self) -> Self {
                -self
            }

            convert!();
        }
    };
}

integer!(i32, u32);
integer!(i64, u64);
floating!(f32, math::rem_f32);
floating!(f64, math::rem_f64);
