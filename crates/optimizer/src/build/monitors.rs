//! Proves that a method leaves each monitor that it enters, innermost first, so that no `monitorexit` can fail.
//!
//! A forward data flow finds, for each monitor that is held, the registers that certainly hold its object.

use regcode::{Body, Instr, Operand, Position, Reg};

/// The registers that hold each locked object, outermost first.
type Held = Vec<Vec<Reg>>;

pub fn are_paired(body: &Body) -> bool {
    let has_monitors =
        body.instrs.iter().any(|instr| matches!(instr, Instr::MonitorEnter { .. } | Instr::MonitorExit { .. }));
    !has_monitors || flow(body).is_some()
}

fn flow(body: &Body) -> Option<()> {
    let (joins, mut before) = (body.join_points(), vec![None::<Held>; body.instrs.len()]);
    let mut work = vec![(0, Held::new())];
    while let Some((position, mut held)) = work.pop() {
        if let Some(earlier) = &before[position as usize] {
            (earlier.len() == held.len()).then_some(())?;
            held.iter_mut().zip(earlier).for_each(|(own, other)| own.retain(|reg| other.contains(reg)));
            if held.iter().map(Vec::len).eq(earlier.iter().map(Vec::len)) {
                continue;
            }
        }
        before[position as usize] = Some(held.clone());
        // A paired exit throws nothing, and not every compiler covers it by the monitor's own handler.
        let can_throw =
            !matches!(body.instr(position), Instr::MonitorExit { .. } | Instr::Move { .. } | Instr::Goto { .. });
        for handler in body.handlers_at(position).filter(|_| can_throw) {
            let locals = |holders: &Vec<Reg>| holders.iter().copied().filter(|&reg| reg < body.stack_base()).collect();
            work.push((handler.target, held.iter().map(locals).collect()));
        }
        match *body.instr(position) {
            Instr::MonitorEnter { object } => held.push(copies_of(body, &joins, position, object)),
            Instr::MonitorExit { object } => held.pop()?.contains(&object).then_some(())?,
            Instr::Return { .. } => held.is_empty().then_some(())?,
            instr => held.iter_mut().for_each(|holders| follow(holders, instr)),
        }
        body.for_each_successor(position, |successor| work.push((successor, held.clone())));
    }
    Some(())
}

/// The register, and those that the moves just before `position` have made equal to it.
fn copies_of(body: &Body, joins: &[bool], position: Position, object: Reg) -> Vec<Reg> {
    let is_move = |at: &Position| !joins[*at as usize + 1] && matches!(body.instr(*at), Instr::Move { .. });
    let moves = (0..position).rev().take_while(is_move).last().unwrap_or(position)..position;
    // Back to the register that held the object before them, and forward again.
    let source = moves.clone().rev().fold(object, |reg, at| match *body.instr(at) {
        Instr::Move { dst, src: Operand::Reg(src), .. } if dst == reg => src,
        _ => reg,
    });
    let mut holders = vec![source];
    moves.for_each(|at| follow(&mut holders, *body.instr(at)));
    if holders.contains(&object) { holders } else { vec![object] }
}

/// Updates the registers that hold an object, for an instruction that has run.
fn follow(holders: &mut Vec<Reg>, instr: Instr) {
    let is_copy = matches!(instr, Instr::Move { src: Operand::Reg(src), .. } if holders.contains(&src));
    if let Instr::Invoke { arguments, .. } = instr {
        holders.retain(|&reg| reg < arguments);
    }
    if let Some((kind, dst)) = instr.definition() {
        holders.retain(|reg| !(dst..dst.plus(kind.slots())).contains(reg));
        holders.extend(is_copy.then_some(dst));
    }
}
