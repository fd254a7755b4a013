//! A switch as a tree of comparisons, weighted by the profile, with jump tables for what is dense and spread evenly.
//!
//! A path through the tree is mispredicted no more often than a table's jump, and a short one takes fewer instructions.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I32;
use cranelift_codegen::ir::{self as clif, InstBuilder, JumpTableData};

use super::Lowerer;

/// A case with this share of what is left is tested for by itself.
const LIKELY_SHARE: f32 = 0.3;
/// Up to this many cases never make a table.
const FEW_CASES: usize = 8;

#[derive(Clone, Copy)]
struct Case {
    key: i64,
    label: clif::Block,
    weight: f32,
}

impl Lowerer<'_> {
    /// Each case names its label, and the first label is the default. `odds` says how often each label is reached.
    pub(super) fn switch(&mut self, key: clif::Value, cases: &[(i32, u32)], labels: &[clif::Block], odds: &[f32]) {
        let mut sharers = vec![0.0; labels.len()];
        cases.iter().for_each(|case| sharers[case.1 as usize] += 1.0);
        let case = |&(key, to): &(i32, u32)| {
            let to = to as usize;
            Case { key: key.into(), label: labels[to], weight: odds[to] / sharers[to] }
        };
        self.search(key, cases.iter().map(case).collect(), labels[0]);
    }

    fn search(&mut self, key: clif::Value, mut cases: Vec<Case>, default: clif::Block) {
        let total = |cases: &[Case]| cases.iter().map(|case| case.weight).sum::<f32>();
        let likeliest =
            |cases: &[Case]| (0..cases.len()).rev().max_by(|&a, &b| cases[a].weight.total_cmp(&cases[b].weight));
        // Of many cases only a few are taken out, lest weights that fall steadily make a long chain.
        let most = if cases.len() > FEW_CASES { 3 } else { FEW_CASES };
        for _ in 0..most {
            let is_likely = |&at: &usize| cases.len() <= 3 || cases[at].weight >= total(&cases) * LIKELY_SHARE;
            let Some(at) = likeliest(&cases).filter(is_likely) else { break };
            let case = cases.remove(at);
            let is_it = self.asm.compare_with(IntCC::Equal, key, case.key);
            self.asm.leave_if(is_it, case.label);
        }
        let (Some(first), Some(last)) = (cases.first(), cases.last()) else { return self.asm.jump(default, &[]) };
        if cases.len() > FEW_CASES && last.key - first.key <= 4 * cases.len() as i64 + 16 {
            return self.jump_by_table(key, &cases, default);
        }
        let (upper, above) = (cases.split_off(cases.len() / 2), self.asm.next_block());
        let is_lower = self.asm.compare_with(IntCC::SignedLessThan, key, upper[0].key);
        self.asm.leave_unless(is_lower, above);
        self.search(key, cases, default);
        self.asm.switch_to(above);
        self.search(key, upper, default);
    }

    fn jump_by_table(&mut self, key: clif::Value, cases: &[Case], default: clif::Block) {
        let (low, high, func) = (cases[0].key, cases[cases.len() - 1].key, &mut *self.asm.builder.func);
        let label = |key| cases.binary_search_by_key(&key, |case| case.key).map_or(default, |at| cases[at].label);
        let entries: Vec<_> = (low..=high).map(|key| func.dfg.block_call(label(key), &[])).collect();
        let table = JumpTableData::new(func.dfg.block_call(default, &[]), &entries);
        let (table, low) = (func.create_jump_table(table), self.asm.int(I32, low));
        let index = self.asm.ins().isub(key, low);
        self.asm.ins().br_table(index, table);
    }
}
