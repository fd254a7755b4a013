//! Loops that the Rust compiler turns into vector code, for the processor that runs them.

use super::short::{self, SHORT};

/// Runs `work`, which must be inlined, as code for the widest vectors.
#[inline(always)]
pub fn with_wide_vectors<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    {
        #[target_feature(enable = "avx2,bmi1,bmi2,pclmulqdq,avx512f,avx512bw,avx512dq,avx512vl")]
        fn avx512<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        #[target_feature(enable = "avx2,bmi1,bmi2,pclmulqdq")]
        fn avx2<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        static VECTOR_BYTES: std::sync::LazyLock<u32> = std::sync::LazyLock::new(|| {
            if is_x86_feature_detected!("pclmulqdq") { os::processor::vector_bytes() } else { 16 }
        });
        match *VECTOR_BYTES {
            // SAFETY: a processor with vectors of this width has those instructions.
            64 => return unsafe { avx512(work) },
            // SAFETY: likewise.
            32 => return unsafe { avx2(work) },
            _ => {}
        }
    }
    work()
}

/// Like [`with_wide_vectors`], unless there are too few bytes to pay for the choice.
#[inline(always)]
fn over_bytes<T>(count: usize, work: impl FnOnce() -> T) -> T {
    if count < 128 { work() } else { with_wide_vectors(work) }
}

/// Both must have the same length.
#[inline(always)]
pub fn convert_all<S: Copy, D>(source: &[S], destination: &mut [D], convert: impl Fn(S) -> D + Copy) {
    #[inline(never)]
    fn many<S: Copy, D>(source: &[S], destination: &mut [D], convert: impl Fn(S) -> D + Copy) {
        over_bytes(source.len(), || destination.iter_mut().zip(source).for_each(|(to, &from)| *to = convert(from)));
    }
    if source.len() <= SHORT {
        short::convert(source, destination, convert)
    } else {
        many(source, destination, convert)
    }
}

/// How many elements at the start pass the test.
#[inline(always)]
pub fn prefix_length<T: Copy>(elements: &[T], passes: impl Fn(T) -> bool + Copy) -> usize {
    let is_all = elements.len() <= SHORT && short::all_pass(elements, passes);
    if is_all { elements.len() } else { search_prefix(elements, passes) }
}

#[inline(never)]
fn search_prefix<T: Copy>(elements: &[T], passes: impl Fn(T) -> bool + Copy) -> usize {
    let mut done = 0;
    if size_of_val(elements) >= 256 {
        done = with_wide_vectors(
            #[inline(always)]
            || passing_groups::<64, T>(elements, passes),
        );
    }
    done += passing_groups::<16, T>(&elements[done..], passes);
    // A last group, which overlaps the one before, spares the loop over what is left.
    if elements.len() - done < 16
        && elements.last_chunk::<16>().is_some_and(|last| passing_groups::<16, T>(last, passes) > 0)
    {
        return elements.len();
    }
    done + elements[done..].iter().take_while(|&&element| passes(element)).count()
}

/// The number of elements in the whole groups at the start that pass the test.
#[inline(always)]
fn passing_groups<const GROUP: usize, T: Copy>(elements: &[T], passes: impl Fn(T) -> bool) -> usize {
    let mut done = 0;
    for group in elements.as_chunks::<GROUP>().0 {
        if !group.iter().fold(true, |all, &element| all & passes(element)) {
            break;
        }
        done += GROUP;
    }
    done
}
