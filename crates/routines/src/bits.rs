//! `compress` and `expand` of `Integer` and `Long`. They decline where the processor has no instruction for them.

use execution::Thread;

macro_rules! by_instruction {
    ($long:ident, $int:ident, $instruction:ident) => {
        #[inline]
        #[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
        pub fn $long(_: &Thread, bits: i64, mask: i64) -> Option<i64> {
            #[cfg(target_arch = "x86_64")]
            if is_x86_feature_detected!("bmi2") {
                // SAFETY: the processor has it.
                return Some(unsafe { std::arch::x86_64::$instruction(bits as u64, mask as u64) } as i64);
            }
            None
        }

        pub fn $int(thread: &Thread, bits: i32, mask: i32) -> Option<i32> {
            $long(thread, bits.into(), (mask as u32).into()).map(|result| result as i32)
        }
    };
}

by_instruction!(compress_long, compress_int, _pext_u64);
by_instruction!(expand_long, expand_int, _pdep_u64);
