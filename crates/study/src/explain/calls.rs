//! What became of a call that the builder had no inlining to decide about.

use optimizer::ir::{Op, RuntimeCall};
use optimizer::vm::Dispatch;

/// `ops` are the nodes that the call's instruction was built into, and `is_decided` says whether it has a decision.
pub fn outcome(ops: &[Op], is_decided: bool) -> Option<&'static str> {
    let has = |is_wanted: fn(&Op) -> bool| ops.iter().any(is_wanted);
    Some(if has(|op| matches!(op, Op::Leaf { .. })) {
        "replaced by a routine of the VM, as it is an intrinsic"
    } else if is_decided {
        return None;
    } else if has(|op| matches!(op, Op::Box { .. })) {
        "replaced by a box, which a later pass can remove"
    } else if has(|op| matches!(op, Op::Call(_, Dispatch::Virtual | Dispatch::Interface(_)))) {
        "not inlined: it is looked up in the receiver's class at each call"
    } else if has(|op| matches!(op, Op::Call(..))) {
        "not inlined: its method handle is not a constant"
    } else if has(|op| matches!(op, Op::Runtime(RuntimeCall::Unlinked(..)))) {
        "not inlined: it has never run, so the runtime must link it first"
    } else if has(|op| matches!(op, Op::Deoptimize(_))) {
        "not compiled"
    } else if has(|op| matches!(op, Op::Unreachable)) && !has(|op| matches!(op, Op::Branch)) {
        "never made: its receiver is always null"
    } else {
        "replaced by a few instructions, as it is an intrinsic"
    })
}
