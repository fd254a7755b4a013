//! Which registers may still be read: a backward data-flow analysis over single instructions.

use crate::{Body, Position, Reg};

#[derive(Clone, Copy, Debug)]
pub struct RegSet<'a>(&'a [u64]);

impl<'a> RegSet<'a> {
    pub fn contains(self, reg: Reg) -> bool {
        self.0[reg.index() / 64] >> (reg.0 % 64) & 1 != 0
    }

    pub fn iter(self) -> impl Iterator<Item = Reg> + 'a {
        self.0.iter().enumerate().flat_map(|(number, &word)| {
            let remaining = std::iter::successors(Some(word), |word| Some(word & word.wrapping_sub(1)));
            remaining
                .take_while(|&word| word != 0)
                .map(move |word| Reg(number as u16 * 64 + word.trailing_zeros() as u16))
        })
    }
}

pub struct Liveness {
    words: usize,
    sets: Vec<u64>,
}

fn set(words: &mut [u64], reg: Reg, live: bool) {
    let (word, bit) = (&mut words[reg.index() / 64], 1 << (reg.0 % 64));
    *word = if live { *word | bit } else { *word & !bit };
}

impl Liveness {
    pub fn of(body: &Body) -> Self {
        let words = usize::from(body.frame_size).div_ceil(64);
        let mut liveness = Liveness { words, sets: vec![0; words * body.instrs.len()] };
        let mut live = vec![0; words];
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for position in body.positions().rev() {
                liveness.transfer(body, position, &mut live);
                let stored = &mut liveness.sets[position as usize * words..][..words];
                changed |= !stored.iter().eq(&live);
                stored.copy_from_slice(&live);
            }
        }
        liveness
    }

    fn transfer(&self, body: &Body, position: Position, live: &mut [u64]) {
        let include =
            |live: &mut [u64], from| live.iter_mut().zip(self.before(from).0).for_each(|(to, from)| *to |= from);
        live.fill(0);
        body.for_each_successor(position, |successor| include(live, successor));
        let instr = body.instr(position);
        if let Some((kind, dst)) = instr.definition() {
            (0..kind.slots()).for_each(|slot| set(live, dst.plus(slot), false));
        }
        // A handler reads the exception from the first stack register, not what was there before.
        let first_entry_is_live = RegSet(live).contains(body.stack_base());
        body.handlers_at(position).for_each(|handler| include(live, handler.target));
        set(live, body.stack_base(), first_entry_is_live);
        instr.for_each_use(|reg| set(live, reg, true));
    }

    /// The registers that are live when the instruction at `position` starts, for its handlers too.
    ///
    /// The second slot of an outgoing `long` or `double` counts as live, though nothing is ever written to it.
    pub fn before(&self, position: Position) -> RegSet<'_> {
        RegSet(&self.sets[position as usize * self.words..][..self.words])
    }
}
