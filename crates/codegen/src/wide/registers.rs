//! Register allocation by colouring, after Chaitin and after Chow and Hennessy.
//!
//! The two registers of a move become one unless they conflict. Then the most densely used choose first. One that finds
//! no colour lives on the stack, with a short-lived register at each use, and it all starts again.

use iced_x86::Code;
use optimizer::ir::kernel::VectorUnit;
use rustc_hash::{FxHashMap, FxHashSet};

use super::machine::{Base, Class, Instruction, Memory, Opcode, Program, Role};

/// By their numbers in the encoding, with those that need no saving first. `r15` holds the thread.
const GENERAL: [u8; 13] = [7, 0, 1, 2, 6, 8, 9, 10, 11, 3, 12, 13, 14];
const ROUNDS_OF_A_LOOP: f32 = 32.0;

/// The number of the real register, by id.
pub type Assignment = Vec<Option<u8>>;

type Set = FxHashSet<usize>;

struct Conflicts {
    others: Vec<Set>,
    /// How many instructions each register is live after.
    lengths: Vec<u32>,
}

pub fn allocate(program: &mut Program, unit: VectorUnit) -> Assignment {
    let spillable = program.registers.len();
    loop {
        let (assignment, homeless) = colour(program, &Conflicts::of(program), spillable, unit);
        if homeless.is_empty() {
            return assignment;
        }
        assert!(homeless.iter().all(|&id| id < spillable), "no instruction needs all the registers");
        spill(program, &homeless);
    }
}

/// How often each instruction may be expected to run.
fn weights(program: &Program) -> Vec<f32> {
    let mut weights = vec![1.0; program.instructions.len()];
    let last_ends: FxHashMap<usize, usize> = program.loops().collect();
    for (start, end) in last_ends {
        weights[start..=end].iter_mut().for_each(|weight| *weight *= ROUNDS_OF_A_LOOP);
    }
    weights
}

/// Goes backwards, and shows each instruction with what is live after it. Says whether a label has gained anything.
fn sweep(program: &Program, at_labels: &mut FxHashMap<u32, Set>, mut visit: impl FnMut(&Instruction, &Set)) -> bool {
    let (mut live, mut has_grown) = (Set::default(), false);
    for instruction in program.instructions.iter().rev() {
        match instruction.opcode {
            Opcode::Label(label) => {
                has_grown |= at_labels.insert(label, live.clone()).is_none_or(|old| old.len() < live.len());
            }
            Opcode::Jump(code, label) => {
                if code == Code::Jmp_rel32_64 {
                    live.clear();
                }
                live.extend(at_labels.get(&label).into_iter().flatten());
            }
            _ => {
                visit(instruction, &live);
                instruction.written().inspect(|id| _ = live.remove(id));
                live.extend(instruction.read());
            }
        }
    }
    has_grown
}

impl Conflicts {
    fn of(program: &Program) -> Conflicts {
        let (mut at_labels, count) = (FxHashMap::default(), program.registers.len());
        while sweep(program, &mut at_labels, |_, _| {}) {}
        let mut conflicts = Conflicts { others: vec![Set::default(); count], lengths: vec![0; count] };
        sweep(program, &mut at_labels, |instruction, live| {
            live.iter().for_each(|&id| conflicts.lengths[id] += 1);
            let Some(written) = instruction.written() else { return };
            for &other in live {
                let is_same = other == written || instruction.copied() == Some([written, other]);
                if !is_same && program.registers[other].0 == program.registers[written].0 {
                    conflicts.add(written, other);
                }
            }
        });
        conflicts
    }

    fn add(&mut self, a: usize, b: usize) {
        self.others[a].insert(b);
        self.others[b].insert(a);
    }
}

pub fn coalesce(program: &mut Program) {
    let mut conflicts = Conflicts::of(program);
    let moves = program.instructions.iter().zip(weights(program));
    let mut moves: Vec<_> = moves.filter_map(|(instruction, weight)| Some((instruction.copied()?, weight))).collect();
    moves.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut merged_into: Vec<Option<usize>> = vec![None; program.registers.len()];
    let find =
        |merged_into: &[Option<usize>], id| std::iter::successors(Some(id), |&id| merged_into[id]).last().unwrap_or(id);
    for (pair, _) in moves {
        let [kept, gone] = pair.map(|id| find(&merged_into, id));
        if kept != gone && !conflicts.others[kept].contains(&gone) {
            merged_into[gone] = Some(kept);
            program.registers[kept].1 = program.registers[kept].1.max(program.registers[gone].1);
            std::mem::take(&mut conflicts.others[gone]).into_iter().for_each(|other| conflicts.add(kept, other));
        }
    }
    program.instructions.iter_mut().for_each(|instruction| instruction.rename(|id| find(&merged_into, id)));
    program.instructions.retain(|instruction| instruction.copied().is_none_or(|[to, from]| to != from));
}

/// Also returns the registers that found no colour. Those from `spillable` on choose before all others.
fn colour(program: &Program, conflicts: &Conflicts, spillable: usize, unit: VectorUnit) -> (Assignment, Vec<usize>) {
    let mut uses = vec![0.0; program.registers.len()];
    for (instruction, weight) in program.instructions.iter().zip(weights(program)) {
        instruction.read().into_iter().chain(instruction.written()).for_each(|id| uses[id] += weight);
    }
    let density = |id: usize| if id < spillable { uses[id] / (conflicts.lengths[id] + 1) as f32 } else { f32::MAX };
    let mut order: Vec<usize> = (0..uses.len()).filter(|&id| uses[id] > 0.0).collect();
    order.sort_by(|&a, &b| density(b).total_cmp(&density(a)));
    let (mut assignment, mut homeless) = (vec![None; uses.len()], Vec::new());
    for id in order {
        let others = conflicts.others[id].iter().filter_map(|&other| assignment[other]);
        let taken = others.fold(0u32, |taken, number: u8| taken | 1 << number);
        let is_free = |number: &u8| taken >> number & 1 == 0;
        assignment[id] = match program.registers[id].0 {
            Class::General => GENERAL.into_iter().find(is_free),
            Class::Vector => (0..if unit == VectorUnit::Avx512 { 32 } else { 16 }).find(is_free),
            // As a mask, `k0` stands for none.
            Class::Mask => (1..8).find(is_free),
        };
        homeless.extend(assignment[id].is_none().then_some(id));
    }
    (assignment, homeless)
}

fn spill(program: &mut Program, homeless: &[usize]) {
    let mut place = |&id: &usize| {
        let bytes = program.registers[id].1;
        let offset = program.stack_bytes.next_multiple_of(bytes);
        program.stack_bytes = offset + bytes;
        (id, Memory::at(Base::Stack, offset as i32))
    };
    let places: FxHashMap<usize, Memory> = homeless.iter().map(&mut place).collect();
    for mut instruction in std::mem::take(&mut program.instructions) {
        let (read, written, step) = (instruction.read(), instruction.written(), instruction.step);
        let (mut done, mut store) = (Vec::new(), None);
        for id in read.iter().copied().chain(written) {
            let Some(&place) = places.get(&id).filter(|_| !done.contains(&id)) else { continue };
            done.push(id);
            let (class, bytes) = program.registers[id];
            let brief = program.new_register(class, bytes);
            instruction.rename(|other| if other == id { brief.id } else { other });
            if read.contains(&id) {
                let load = Instruction::new(Opcode::Move, Role::Write, &[brief.into(), place.into()], step);
                program.instructions.push(load);
            }
            if written == Some(id) {
                store = Some(Instruction::new(Opcode::Move, Role::Read, &[place.into(), brief.into()], step));
            }
        }
        program.instructions.extend([instruction].into_iter().chain(store));
    }
}
