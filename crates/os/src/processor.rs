//! What the processor can do.

/// The bytes of the widest vectors that are worth using: 64 with AVX-512, 32 with AVX2, and otherwise 16.
///
/// AVX-512 counts from Ice Lake and Zen 4 on. Before those it lacks instructions that compiled code uses, and lowers
/// the clock rate.
pub fn vector_bytes() -> u32 {
    #[cfg(target_arch = "x86_64")]
    {
        macro_rules! has {
            ($($feature:tt)*) => { $(std::arch::is_x86_feature_detected!($feature))&&* };
        }
        if has!("avx2" "fma" "bmi1" "bmi2" "lzcnt" "popcnt") {
            let has_core = has!("avx512f" "avx512bw" "avx512dq" "avx512vl" "avx512cd");
            let has_rest = has!("avx512vbmi" "avx512vbmi2" "avx512vpopcntdq" "avx512bitalg");
            return if has_core && has_rest { 64 } else { 32 };
        }
    }
    16
}
