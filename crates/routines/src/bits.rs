//! `compress` and `expand` of `Integer` and `Long`. They decline where the processor has no instruction for them.

use execution::Thread;

macro_rules! by_instruction {
    ($long:ident, $int:ident, $instruction:literal) => {
        #[inline]
        #[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
        pub fn $long(_: &Thread, bits: i64, mask: i64) -> Option<i64> {
            #[cfg(target_arch = "x86_64")]
            if is_x86_feature_detected!("bmi2") {
                let result;
                // SAFETY: the processor has it. The intrinsic of `std::arch` would be one more call.
                unsafe {
                    std::arch::asm!(
                        concat!($instruction, " {}, {}, {}"),
                        lateout(reg) result, in(reg) bits, in(reg) mask, options(nomem, nostack),
                    );
                }
                return Some(result);
            }
            None
        }

        pub fn $int(thread: &Thread, bits: i32, mask: i32) -> Option<i32> {
            $long(thread, bits.into(), (mask as u32).into()).map(|result| result as i32)
        }
    };
}

by_instruction!(compress_long, compress_int, "pext");
by_instruction!(expand_long, expand_int, "pdep");
