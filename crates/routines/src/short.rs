//! Loops over a few elements, as two pieces of a fixed size that overlap as needed. Most strings are that short.

/// The most elements that these functions take.
pub const SHORT: usize = 16;

/// The first and the last `N` elements.
#[inline(always)]
fn ends<const N: usize, T: Copy>(elements: &[T]) -> Option<[[T; N]; 2]> {
    Some([*elements.first_chunk()?, *elements.last_chunk()?])
}

#[inline(always)]
pub fn all_pass<T: Copy>(elements: &[T], passes: impl Fn(T) -> bool) -> bool {
    debug_assert!(elements.len() <= SHORT);
    let all = |elements: &[T]| elements.iter().fold(true, |all, &element| all & passes(element));
    if let Some(ends) = ends::<8, T>(elements) {
        all(ends.as_flattened())
    } else if let Some(ends) = ends::<4, T>(elements) {
        all(ends.as_flattened())
    } else {
        elements.iter().all(|&element| passes(element))
    }
}

/// Both must have the same length.
#[inline(always)]
pub fn convert<S: Copy, D>(source: &[S], destination: &mut [D], convert: impl Fn(S) -> D + Copy) {
    #[inline(always)]
    fn by<const N: usize, S: Copy, D>(source: &[S], to: &mut [D], convert: impl Fn(S) -> D + Copy) -> Option<()> {
        let [first, last] = ends::<N, S>(source)?;
        *to.first_chunk_mut()? = std::array::from_fn::<D, N, _>(|index| convert(first[index]));
        *to.last_chunk_mut()? = std::array::from_fn::<D, N, _>(|index| convert(last[index]));
        Some(())
    }
    debug_assert!(source.len() <= SHORT && source.len() == destination.len());
    _ = by::<8, S, D>(source, destination, convert).is_some()
        || by::<4, S, D>(source, destination, convert).is_some()
        || by::<2, S, D>(source, destination, convert).is_some()
        || by::<1, S, D>(source, destination, convert).is_some();
}
