//! Checks the `BigInteger` kernels against schoolbook arithmetic on single words.

use proptest::collection::vec;
use proptest::prelude::*;
use stacklift_math::big;

/// Words that often make carries run a long way.
fn words(length: impl Into<proptest::collection::SizeRange>) -> impl Strategy<Value = Vec<u32>> {
    vec(prop_oneof![2 => any::<u32>(), 3 => Just(u32::MAX), 1 => Just(0)], length)
}

fn mul_add(out: &mut [u32], input: &[u32], offset: usize, k: u32) -> u32 {
    let mut carry = 0;
    for (target, &source) in out.iter_mut().rev().skip(offset).zip(input.iter().rev()) {
        carry += u64::from(source) * u64::from(k) + u64::from(*target);
        *target = carry as u32;
        carry >>= 32;
    }
    carry as u32
}

fn product(x: &[u32], y: &[u32]) -> Vec<u32> {
    let mut z = vec![0; x.len() + y.len()];
    for (index, &k) in y.iter().enumerate().rev() {
        z[index] = mul_add(&mut z, x, y.len() - 1 - index, k);
    }
    z
}

/// `x mod n`, a bit at a time.
fn modulo(x: &[u32], n: &[u32]) -> Vec<u32> {
    let n = [&[0], n].concat();
    let mut rest = vec![0; n.len()];
    for bit in x.iter().flat_map(|word| (0..32).rev().map(move |at| word >> at & 1)) {
        rest = product(&rest, &[2]).split_off(1);
        rest[n.len() - 1] |= bit;
        if rest >= n {
            let mut borrow = false;
            for (word, &other) in rest.iter_mut().zip(&n).rev() {
                (*word, borrow) = word.borrowing_sub(other, borrow);
            }
        }
    }
    rest.split_off(1)
}

proptest! {
    #[test]
    fn products_fill_exactly_their_words(x in words(1..150), y in prop_oneof![words(1..4), words(1..150)]) {
        let mut z = vec![7; x.len() + y.len() + 1];
        big::multiply_to_len(&x, &y, &mut z);
        prop_assert_eq!(z, [product(&x, &y), vec![7]].concat());
        let mut z = vec![7; 2 * y.len() + 1];
        big::square_to_len(&y, &mut z);
        prop_assert_eq!(z, [product(&y, &y), vec![7]].concat());
    }

    #[test]
    fn mul_add_returns_the_carry(mut out in words(30), input in words(0..20), offset in 0..=10usize, k in words(1)) {
        let mut expected = out.clone();
        prop_assert_eq!(big::mul_add(&mut out, &input, offset, k[0]), mul_add(&mut expected, &input, offset, k[0]));
        prop_assert_eq!(out, expected);
    }

    #[test]
    fn montgomery_products_are_reduced(a in words(20), b in words(20), mut n in words(20), limbs in 1..=10usize) {
        n.truncate(2 * limbs);
        n[2 * limbs - 1] |= 1;
        let (a, b) = (modulo(&a, &n), modulo(&b, &n));
        let lowest = u64::from(n[2 * limbs - 2]) << 32 | u64::from(n[2 * limbs - 1]);
        let inverse = (0..6).fold(1u64, |x, _| x.wrapping_mul(2u64.wrapping_sub(lowest.wrapping_mul(x)))).wrapping_neg();
        let (mut multiplied, mut squared) = (vec![7; n.len()], vec![7; n.len()]);
        big::montgomery_multiply(&a, &b, &n, inverse, &mut multiplied);
        big::montgomery_square(&a, &n, inverse, &mut squared);
        for (result, factor) in [(multiplied, &b), (squared, &a)] {
            prop_assert!(result < n);
            prop_assert_eq!(modulo(&[result, vec![0; n.len()]].concat(), &n), modulo(&product(&a, factor), &n));
        }
    }

    #[test]
    fn shifts_are_products_by_powers_of_two(old in words(1..40), shift in 1..32u32, new_index in 0..2usize) {
        let count = old.len() - 1;
        let left = &product(&old, &[1 << shift])[1..=count];
        let right = &product(&old, &[1 << (32 - shift)])[1..=count];
        let mut new = vec![7; new_index + count];
        big::shift_left(&mut new, &old, new_index, shift, count);
        prop_assert_eq!(&new, &[&[7][..new_index], left].concat());
        big::shift_right(&mut new, &old, new_index, shift, count);
        prop_assert_eq!(&new, &[&[7][..new_index], right].concat());

        let mut words = old.clone();
        big::shift_left_in_place(&mut words, shift, count);
        prop_assert_eq!(words, [left, &old[count..]].concat());
        let mut words = old.clone();
        big::shift_right_in_place(&mut words, shift, count);
        prop_assert_eq!(words, [&old[..1], right].concat());
    }
}
