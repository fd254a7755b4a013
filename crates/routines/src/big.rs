//! Routines for the inner loops of `BigInteger`. Those whose methods return their last array yield its bits.

use math::big;

use super::leaf::Array;
use execution::Thread;

type Words = Array<u32>;

pub fn multiply(_: &Thread, x: Words, x_length: usize, y: Words, y_length: usize, mut z: Words) -> Option<i32> {
    let product = z.all_mut(&[x.0, y.0])?.get_mut(..x_length + y_length).filter(|_| x_length > 0 && y_length > 0)?;
    big::multiply_to_len(x.range(0, x_length)?, y.range(0, y_length)?, product);
    Some(z.0.bits() as i32)
}

pub fn square(_: &Thread, x: Words, length: usize, mut z: Words, z_length: usize) -> Option<i32> {
    let product = z.all_mut(&[x.0])?.get_mut(..z_length).filter(|_| length > 0 && z_length == 2 * length)?;
    big::square_to_len(x.range(0, length)?, product);
    Some(z.0.bits() as i32)
}

pub fn mul_add(_: &Thread, mut out: Words, input: Words, offset: usize, length: usize, factor: i32) -> Option<i32> {
    let out = out.all_mut(&[input.0]).filter(|out| offset + length <= out.len())?;
    Some(big::mul_add(out, input.range(0, length)?, offset, factor as u32) as i32)
}

pub fn montgomery_multiply(
    _: &Thread,
    a: Words,
    b: Words,
    modulus: Words,
    length: usize,
    inverse: i64,
    mut product: Words,
) -> Option<i32> {
    let words = product
        .all_mut(&[a.0, b.0, modulus.0])?
        .get_mut(..length)
        .filter(|_| length > 0 && length.is_multiple_of(2))?;
    big::montgomery_multiply(
        a.range(0, length)?,
        b.range(0, length)?,
        modulus.range(0, length)?,
        inverse as u64,
        words,
    );
    Some(product.0.bits() as i32)
}

pub fn montgomery_square(
    _: &Thread,
    a: Words,
    modulus: Words,
    length: usize,
    inverse: i64,
    mut product: Words,
) -> Option<i32> {
    let words =
        product.all_mut(&[a.0, modulus.0])?.get_mut(..length).filter(|_| length > 0 && length.is_multiple_of(2))?;
    big::montgomery_square(a.range(0, length)?, modulus.range(0, length)?, inverse as u64, words);
    Some(product.0.bits() as i32)
}

/// The amount of a shift, if the arrays are large enough for it.
fn checked_shift(new: Words, old: Words, index: usize, shift: usize, count: usize) -> Option<u32> {
    ((1..32).contains(&shift) && index + count <= new.all().len() && count < old.all().len()).then_some(shift as u32)
}

pub fn shift_left(_: &Thread, mut new: Words, old: Words, index: usize, shift: usize, count: usize) -> Option<i32> {
    let shift = checked_shift(new, old, index, shift, count)?;
    match new.0 == old.0 && index == 0 {
        true => big::shift_left_in_place(new.all_mut(&[])?, shift, count),
        false => big::shift_left(new.all_mut(&[old.0])?, old.all(), index, shift, count),
    }
    Some(0)
}

pub fn shift_right(_: &Thread, mut new: Words, old: Words, index: usize, shift: usize, count: usize) -> Option<i32> {
    let shift = checked_shift(new, old, index, shift, count).filter(|_| index <= 1)?;
    match new.0 == old.0 && index == 1 {
        true => big::shift_right_in_place(new.all_mut(&[])?, shift, count),
        false => big::shift_right(new.all_mut(&[old.0])?, old.all(), index, shift, count),
    }
    Some(0)
}
