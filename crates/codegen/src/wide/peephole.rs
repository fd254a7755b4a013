//! Small improvements to neighbouring instructions.

use iced_x86::{Code, Mnemonic};

use super::machine::{Arg, Instruction, Opcode, Program, Role};

/// How far ahead the user of a load is looked for.
const REACH: usize = 8;

/// For an instruction whose last register may be memory of the same size: whether its last two may change places.
fn commutes(opcode: Opcode) -> Option<bool> {
    use Mnemonic::*;
    let Opcode::Named(name) = opcode else { return None };
    match name {
        Vpaddb | Vpaddw | Vpaddd | Vpaddq | Vpmullw | Vpmulld | Vpmullq | Vpmaddwd | Vpsadbw => Some(true),
        Vpand | Vpandd | Vpor | Vpord | Vpxor | Vpxord | Vpcmpeqb | Vpcmpeqw | Vpcmpeqd | Vpcmpeqq => Some(true),
        Vpminsd | Vpmaxsd | Vaddps | Vaddpd | Vmulps | Vmulpd | Vfmadd231ps | Vfmadd231pd => Some(true),
        Vpsubb | Vpsubw | Vpsubd | Vpsubq | Vsubps | Vsubpd | Vdivps | Vdivpd | Vcmpps | Vcmppd => Some(false),
        Vpcmpb | Vpcmpw | Vpcmpd | Vpcmpq => Some(false),
        _ => None,
    }
}

/// Lets the one user of a whole vector read it from memory itself.
pub fn fold_loads(program: &mut Program) {
    let mut mentions = vec![0; program.registers.len()];
    for instruction in &program.instructions {
        instruction.read().into_iter().chain(instruction.written()).for_each(|id| mentions[id] += 1);
    }
    for index in (0..program.instructions.len()).rev() {
        let (load, rest) = program.instructions[index..].split_first_mut().expect("the index is within");
        let is_plain = load.opcode == Mnemonic::Vmovups.into() && load.mask.is_none();
        if is_plain && load.written().is_some_and(|id| mentions[id] == 2) && fold(load, rest).is_some() {
            program.instructions.remove(index);
        }
    }
}

fn fold(load: &Instruction, rest: &mut [Instruction]) -> Option<()> {
    let ([Arg::Reg(loaded), memory], address) = (&load.args[..], load.read()) else { return None };
    // Labels, jumps and stores have no register to write.
    let is_passable =
        |other: &Instruction| other.role != Role::Read && !address.iter().any(|&id| other.written() == Some(id));
    let user = rest.iter_mut().take(REACH).find(|other| other.read().contains(&loaded.id) || !is_passable(other))?;
    let (commutes, is_loaded) = (commutes(user.opcode)?, |arg: Arg| matches!(arg, Arg::Reg(reg) if reg == *loaded));
    if commutes && is_loaded(user.args[1]) && matches!(user.args[2], Arg::Reg(_)) {
        user.args.swap(1, 2);
    }
    is_loaded(user.args[2]).then(|| user.args[2] = *memory)
}

/// Where a loop ends by jumping out or else back, it jumps back or else out, which takes one jump a round. Then the
/// jumps that lead nowhere but onwards go.
pub fn shorten_jumps(program: &mut Program) {
    for (_, end) in program.loops().collect::<Vec<_>>() {
        let [test, back] = [end - 1, end].map(|index| program.instructions[index].opcode);
        if let (Opcode::Jump(test, out), Opcode::Jump(Code::Jmp_rel32_64, start)) = (test, back)
            && test != Code::Jmp_rel32_64
        {
            program.instructions[end - 1].opcode = Opcode::Jump(test.negate_condition_code(), start);
            program.instructions[end].opcode = Opcode::Jump(Code::Jmp_rel32_64, out);
        }
    }
    for index in (0..program.instructions.len()).rev() {
        let Opcode::Jump(_, target) = program.instructions[index].opcode else { continue };
        let next = program.instructions[index + 1..].iter().map(|instruction| instruction.opcode);
        if next.take_while(|opcode| matches!(opcode, Opcode::Label(_))).any(|label| label == Opcode::Label(target)) {
            program.instructions.remove(index);
        }
    }
}
