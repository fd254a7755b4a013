//! Modified UTF-8 (JVMS 4.4.7), which encodes UTF-16 units one by one, lone surrogates included.

/// The UTF-16 units of `bytes`, or `None` if they are malformed.
pub fn decode(bytes: &[u8]) -> Option<Vec<u16>> {
    let mut units = Vec::with_capacity(bytes.len());
    let mut bytes = bytes.iter().map(|&byte| u16::from(byte));
    while let Some(first) = bytes.next() {
        let mut low_bits = || bytes.next().filter(|byte| byte & 0xc0 == 0x80).map(|byte| byte & 0x3f);
        units.push(match first {
            0x01..=0x7f => first,
            0xc0..=0xdf => (first & 0x1f) << 6 | low_bits()?,
            0xe0..=0xef => (first & 0x0f) << 12 | low_bits()? << 6 | low_bits()?,
            _ => return None,
        });
    }
    Some(units)
}

pub fn encode(units: impl IntoIterator<Item = u16>) -> Vec<u8> {
    let mut bytes = Vec::new();
    for unit in units {
        let low_bits = |shift: u16| 0x80 | (unit >> shift & 0x3f) as u8;
        match unit {
            0x01..=0x7f => bytes.push(unit as u8),
            0 | 0x80..=0x7ff => bytes.extend([0xc0 | (unit >> 6) as u8, low_bits(0)]),
            _ => bytes.extend([0xe0 | (unit >> 12) as u8, low_bits(6), low_bits(0)]),
        }
    }
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_unit_survives_a_round_trip() {
        let units: Vec<u16> = (0..=u16::MAX).collect();
        assert_eq!(decode(&encode(units.iter().copied())), Some(units));
    }

    #[test]
    fn zero_bytes_and_cut_sequences_are_malformed() {
        assert_eq!(encode([0]), [0xc0, 0x80]);
        for bytes in [&[0][..], &[0xc3], &[0xe2, 0x82], &[0x80], &[0xf0, 0x9f, 0x98, 0x80]] {
            assert_eq!(decode(bytes), None);
        }
    }
}
