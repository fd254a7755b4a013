//! The inner loops of `java.math.BigInteger`, with the contracts of its intrinsic candidates.
//!
//! A magnitude is a slice of 32-bit words, most significant first. The caller cuts each array to the length that Java
//! passes beside it; lengths that break a contract panic. Products work on 64-bit limbs, a column at a time, so that
//! the running sum stays in three registers.

use smallvec::{SmallVec, smallvec};

/// Room on the stack for the operands of any product below `BigInteger`'s Karatsuba thresholds.
type Limbs = SmallVec<[u64; 128]>;

/// `implMultiplyToLen`: writes `x · y` to the first `x.len() + y.len()` words of `z`.
pub fn multiply_to_len(x: &[u32], y: &[u32], z: &mut [u32]) {
    let z = &mut z[..x.len() + y.len()];
    let (x, y) = if x.len() < y.len() { (y, x) } else { (x, y) };
    if y.len() <= 2 {
        return multiply_by_limb(x, limb(y), z);
    }
    let mut scratch: Limbs = smallvec![0; x.len().div_ceil(2) + y.len().div_ceil(2)];
    let (rising, falling) = scratch.split_at_mut(x.len().div_ceil(2));
    load(x, rising.iter_mut());
    load(y, falling.iter_mut().rev());
    let mut sum = ColumnSum::default();
    for (column, words) in z.rchunks_mut(2).enumerate() {
        let (a, b) = column_factors(rising, falling, column);
        sum.add_products(a, b);
        store(sum.shift_out(), words);
    }
}

/// `implSquareToLen`: writes `x²` to the first `2 · x.len()` words of `z`.
pub fn square_to_len(x: &[u32], z: &mut [u32]) {
    let limbs = x.len().div_ceil(2);
    let mut scratch: Limbs = smallvec![0; 2 * limbs];
    let (rising, falling) = scratch.split_at_mut(limbs);
    load(x, rising.iter_mut());
    load(x, falling.iter_mut().rev());
    let mut sum = ColumnSum::default();
    for (column, words) in z[..2 * x.len()].rchunks_mut(2).enumerate() {
        let (a, b) = column_factors(rising, falling, column);
        sum.add_mirrored_products(a, b);
        store(sum.shift_out(), words);
    }
}

/// `implMulAdd`: adds `input · k` to the words of `out` that end `offset` words before its end. Returns the carry.
pub fn mul_add(out: &mut [u32], input: &[u32], offset: usize, k: u32) -> u32 {
    let end = out.len() - offset;
    let (out_odd, out_pairs) = out[end - input.len()..end].as_rchunks_mut::<2>();
    let (input_odd, input_pairs) = input.as_rchunks::<2>();
    let mut carry = 0;
    for (target, source) in out_pairs.iter_mut().zip(input_pairs).rev() {
        let (low, high) = limb(source).carrying_mul_add(u64::from(k), limb(target), carry);
        store(low, target);
        carry = high;
    }
    let mut carry = carry as u32;
    if let ([target], [source]) = (out_odd, input_odd) {
        (*target, carry) = source.carrying_mul_add(k, *target, carry);
    }
    carry
}

/// `implMontgomeryMultiply`: writes `a · b / 2^(32 · len) mod n` to the first `len` words of `product`.
///
/// `a`, `b` and `n` have the same even length `len`, `a` and `b` are below `n`, and `inverse` is `-1 / n mod 2^64`.
pub fn montgomery_multiply(a: &[u32], b: &[u32], n: &[u32], inverse: u64, product: &mut [u32]) {
    montgomery(a, b, n, inverse, product, ColumnSum::add_products);
}

/// `implMontgomerySquare`: [`montgomery_multiply`] with `a` as both factors.
pub fn montgomery_square(a: &[u32], n: &[u32], inverse: u64, product: &mut [u32]) {
    montgomery(a, a, n, inverse, product, ColumnSum::add_mirrored_products);
}

/// `shiftLeftImplWorker`: shifts by 1 to 31 bits, writing `count` words from `new[new_index]` on.
pub fn shift_left(new: &mut [u32], old: &[u32], new_index: usize, shift: u32, count: usize) {
    funnel(&mut new[new_index..new_index + count], old, shift);
}

/// `shiftRightImplWorker`: shifts by 1 to 31 bits, writing `count` words from `new[new_index]` on, which is 0 or 1.
pub fn shift_right(new: &mut [u32], old: &[u32], new_index: usize, shift: u32, count: usize) {
    shift_left(new, old, new_index, 32 - shift, count);
}

/// [`shift_left`] when both arrays are the same, where `BigInteger` passes a `new_index` of 0.
pub fn shift_left_in_place(words: &mut [u32], shift: u32, count: usize) {
    let words = &mut words[..=count];
    for index in 0..count {
        words[index] = straddle(words[index], words[index + 1], shift);
    }
}

/// [`shift_right`] when both arrays are the same, where `BigInteger` passes a `new_index` of 1.
pub fn shift_right_in_place(words: &mut [u32], shift: u32, count: usize) {
    let words = &mut words[..=count];
    for index in (0..count).rev() {
        words[index + 1] = straddle(words[index], words[index + 1], 32 - shift);
    }
}

fn funnel(new: &mut [u32], old: &[u32], shift: u32) {
    if new.is_empty() {
        return;
    }
    let following = &old[1..=new.len()];
    for ((word, &high), &low) in new.iter_mut().zip(old).zip(following) {
        *word = straddle(high, low, shift);
    }
}

/// The word that starts `shift` bits into `high` and ends in `low`.
#[inline(always)]
fn straddle(high: u32, low: u32, shift: u32) -> u32 {
    high.wrapping_shl(shift) | low.wrapping_shr(shift.wrapping_neg())
}

/// A factor of one limb needs neither columns nor a copy of the other.
fn multiply_by_limb(x: &[u32], factor: u64, z: &mut [u32]) {
    let (x_odd, x_pairs) = x.as_rchunks::<2>();
    let (z_top, z_rest) = z.split_at_mut(z.len() - 2 * x_pairs.len());
    let mut carry = 0;
    for (target, source) in z_rest.as_chunks_mut::<2>().0.iter_mut().zip(x_pairs).rev() {
        let (low, high) = limb(source).carrying_mul(factor, carry);
        store(low, target);
        carry = high;
    }
    let top = limb(x_odd).carrying_mul(factor, carry);
    for (words, value) in z_top.rchunks_mut(2).zip([top.0, top.1]) {
        store(value, words);
    }
}

/// Adds to `a · b` the multiple of `n` that clears its lower half, choosing one limb of the multiplier in each column.
#[inline(always)]
fn montgomery(
    a: &[u32],
    b: &[u32],
    n: &[u32],
    inverse: u64,
    product: &mut [u32],
    add_column: impl Fn(&mut ColumnSum, &[u64], &[u64]),
) {
    assert!(n.len().is_multiple_of(2) && a.len() == n.len() && b.len() == n.len());
    let limbs = n.len() / 2;
    let mut scratch: SmallVec<[u64; 256]> = smallvec![0; 4 * limbs];
    let (factors, reduction) = scratch.split_at_mut(2 * limbs);
    let (a_rising, b_falling) = factors.split_at_mut(limbs);
    let (multiplier, n_falling) = reduction.split_at_mut(limbs);
    load(a, a_rising.iter_mut());
    load(b, b_falling.iter_mut().rev());
    load(n, n_falling.iter_mut().rev());

    let mut sum = ColumnSum::default();
    for column in 0..limbs {
        let start = limbs - 1 - column;
        add_column(&mut sum, &a_rising[..=column], &b_falling[start..]);
        sum.add_products(&multiplier[..column], &n_falling[start..]);
        multiplier[column] = (sum.low as u64).wrapping_mul(inverse);
        sum.add_product(multiplier[column], n_falling[limbs - 1]);
        sum.shift_out();
    }
    let product = &mut product[..n.len()];
    for (start, words) in (1..).zip(product.as_chunks_mut::<2>().0.iter_mut().rev()) {
        add_column(&mut sum, &a_rising[start..], &b_falling[..limbs - start]);
        sum.add_products(&multiplier[start..], n_falling);
        store(sum.shift_out(), words);
    }

    if sum.low != 0 || *product >= *n {
        let mut borrow = false;
        for (words, &subtrahend) in product.as_chunks_mut::<2>().0.iter_mut().zip(&*n_falling).rev() {
            let difference;
            (difference, borrow) = limb(words).borrowing_sub(subtrahend, borrow);
            store(difference, words);
        }
    }
}

/// The limbs whose products belong to one column, given one factor from its lowest limb and one from its highest.
#[inline(always)]
fn column_factors<'a>(rising: &'a [u64], falling: &'a [u64], column: usize) -> (&'a [u64], &'a [u64]) {
    let a = &rising[(column + 1).saturating_sub(falling.len())..];
    let b = &falling[falling.len().saturating_sub(column + 1)..];
    let count = a.len().min(b.len());
    (&a[..count], &b[..count])
}

/// A sum of limb products, 192 bits wide.
#[derive(Default)]
struct ColumnSum {
    low: u128,
    high: u64,
}

impl ColumnSum {
    #[inline(always)]
    fn add(&mut self, value: u128) {
        let overflowed;
        (self.low, overflowed) = self.low.overflowing_add(value);
        self.high += u64::from(overflowed);
    }

    #[inline(always)]
    fn add_product(&mut self, a: u64, b: u64) {
        self.add(u128::from(a) * u128::from(b));
    }

    #[inline(always)]
    fn add_products(&mut self, a: &[u64], b: &[u64]) {
        for (&a, &b) in a.iter().zip(b) {
            self.add_product(a, b);
        }
    }

    /// [`Self::add_products`] when `b` is `a` reversed, so that all products but the middle one come twice.
    #[inline(always)]
    fn add_mirrored_products(&mut self, a: &[u64], b: &[u64]) {
        let middle = a.len() / 2;
        let mut half = Self::default();
        half.add_products(&a[..middle], b);
        self.high += half.high << 1 | (half.low >> 127) as u64;
        self.add(half.low << 1);
        if a.len() % 2 == 1 {
            self.add_product(a[middle], a[middle]);
        }
    }

    /// Removes and returns the lowest limb.
    #[inline(always)]
    fn shift_out(&mut self) -> u64 {
        let lowest = self.low as u64;
        *self = Self { low: self.low >> 64 | u128::from(self.high) << 64, high: 0 };
        lowest
    }
}

/// The value of up to two words.
#[inline(always)]
fn limb(words: &[u32]) -> u64 {
    match *words {
        [high, low] => u64::from(high) << 32 | u64::from(low),
        [low] => u64::from(low),
        _ => 0,
    }
}

/// Writes a limb to two words, or its lower half to one.
#[inline(always)]
fn store(limb: u64, words: &mut [u32]) {
    match words {
        [high, low] => (*high, *low) = ((limb >> 32) as u32, limb as u32),
        [low] => *low = limb as u32,
        _ => {}
    }
}

/// Fills `limbs` with a magnitude, lowest limb first.
#[inline(always)]
fn load<'a>(words: &[u32], mut limbs: impl DoubleEndedIterator<Item = &'a mut u64>) {
    let (odd, pairs) = words.as_rchunks::<2>();
    if !odd.is_empty()
        && let Some(top) = limbs.next_back()
    {
        *top = limb(odd);
    }
    for (target, pair) in limbs.zip(pairs.iter().rev()) {
        *target = limb(pair);
    }
}
