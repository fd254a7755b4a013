//! The inner loop of Poly1305 (RFC 8439): a polynomial modulo 2^130 - 5, on the JDK's five limbs of 26 bits.
//!
//! The crates for it can neither start from a given sum nor hand one back. Nothing here branches on a secret.

use std::array::from_fn;

const LIMB_BITS: u32 = 26;
const MASK: u64 = (1 << LIMB_BITS) - 1;
/// Long inputs are dealt out to this many sums, which vector instructions work on together.
const LANES: usize = 8;

/// `N` numbers, limb by limb from the lowest. No limb is much above [`MASK`], or twice that before a product.
#[derive(Clone, Copy)]
struct Numbers<const N: usize>([[u64; N]; 5]);

impl<const N: usize> Numbers<N> {
    #[inline(always)]
    fn plus_blocks(mut self, blocks: &[[u8; 16]; N]) -> Self {
        for (lane, block) in blocks.iter().enumerate() {
            let halves = block.as_chunks().0;
            let (low, high) = (u64::from_le_bytes(halves[0]), u64::from_le_bytes(halves[1]));
            self.0[0][lane] += low & MASK;
            self.0[1][lane] += low >> 26 & MASK;
            self.0[2][lane] += (low >> 52 | high << 12) & MASK;
            self.0[3][lane] += high >> 14 & MASK;
            self.0[4][lane] += high >> 40 | 1 << 24;
        }
        self
    }

    /// What passes 2^130 comes back at the bottom, five times over.
    #[inline(always)]
    fn times(self, other: &Self) -> Self {
        let mut product = [[0; N]; 5];
        for lane in 0..N {
            let [a0, a1, a2, a3, a4] = from_fn(|limb| self.0[limb][lane] & 0xffff_ffff);
            let [b0, b1, b2, b3, b4] = from_fn(|limb| other.0[limb][lane] & 0x0fff_ffff);
            let [c1, c2, c3, c4] = [b1 * 5, b2 * 5, b3 * 5, b4 * 5];
            let limbs = carried([
                a0 * b0 + a1 * c4 + a2 * c3 + a3 * c2 + a4 * c1,
                a0 * b1 + a1 * b0 + a2 * c4 + a3 * c3 + a4 * c2,
                a0 * b2 + a1 * b1 + a2 * b0 + a3 * c4 + a4 * c3,
                a0 * b3 + a1 * b2 + a2 * b1 + a3 * b0 + a4 * c4,
                a0 * b4 + a1 * b3 + a2 * b2 + a3 * b1 + a4 * b0,
            ]);
            product.iter_mut().zip(limbs).for_each(|(lanes, limb)| lanes[lane] = limb);
        }
        Numbers(product)
    }
}

/// Two chains of carries run side by side.
#[inline(always)]
fn carried([l0, l1, l2, l3, l4]: [u64; 5]) -> [u64; 5] {
    let (l1, l4) = (l1 + (l0 >> LIMB_BITS), l4 + (l3 >> LIMB_BITS));
    let (l2, l0) = (l2 + (l1 >> LIMB_BITS), (l0 & MASK) + (l4 >> LIMB_BITS) * 5);
    let (l3, l1) = ((l3 & MASK) + (l2 >> LIMB_BITS), (l1 & MASK) + (l0 >> LIMB_BITS));
    [l0 & MASK, l1, l2 & MASK, l3 & MASK, (l4 & MASK) + (l3 >> LIMB_BITS)]
}

/// The JDK's limbs may be negative, which a multiple of the modulus cures.
fn from_signed(limbs: &[i64; 5]) -> Numbers<1> {
    let modulus = [MASK - 4, MASK, MASK, MASK, MASK];
    Numbers(carried(from_fn(|limb| (modulus[limb] * 16).wrapping_add_signed(limbs[limb]))).map(|limb| [limb]))
}

/// Adds each block to the sum, and multiplies that by the key.
#[inline(always)]
pub fn absorb(limbs: &mut [i64; 5], key: &[i64; 5], mut blocks: &[[u8; 16]]) {
    let (mut sum, key) = (from_signed(limbs), from_signed(key));
    if let (groups @ [_, .., last], rest) = blocks.as_chunks::<LANES>() {
        let mut powers = [key; LANES];
        (1..LANES).for_each(|index| powers[index] = powers[index / 2].times(&powers[(index - 1) / 2]));
        let stride = Numbers(powers[LANES - 1].0.map(|[limb]| [limb; LANES]));
        let mut sums = Numbers(sum.0.map(|[limb]| from_fn(|lane| if lane == 0 { limb } else { 0 })));
        for group in &groups[..groups.len() - 1] {
            sums = sums.plus_blocks(group).times(&stride);
        }
        let descending = Numbers(from_fn(|limb| from_fn(|lane| powers[LANES - 1 - lane].0[limb][0])));
        let totals = sums.plus_blocks(last).times(&descending).0.map(|lanes| lanes.iter().sum());
        (sum, blocks) = (Numbers(carried(totals).map(|limb| [limb])), rest);
    }
    for block in blocks {
        sum = sum.plus_blocks(std::array::from_ref(block)).times(&key);
    }
    *limbs = sum.0.map(|[limb]| limb as i64);
}
