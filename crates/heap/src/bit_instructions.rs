//! The baseline of x86-64 cannot count bits, or shift by any register, in one instruction. Nearly every processor can.

/// Runs `work`, which must be inlined, as code for those instructions if there are any.
#[inline(always)]
pub(crate) fn with_bit_instructions<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("popcnt") && is_x86_feature_detected!("bmi1") && is_x86_feature_detected!("bmi2") {
        #[target_feature(enable = "popcnt,bmi1,bmi2")]
        fn extended<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: the processor has them.
        return unsafe { extended(work) };
    }
    work()
}
