//! The operations of a baseline kernel that yield a vector or a mask.

use cranelift_codegen::ir::condcodes::FloatCC;
use cranelift_codegen::ir::types::{F32X4, F64X2, I8X16, I32X4, I64, I64X2};
use cranelift_codegen::ir::{self as clif, ConstantData, Endianness, InstBuilder, MemFlagsData};
use optimizer::ir::Function;
use optimizer::ir::kernel::{Lanes, Operation, Relation};

use super::{FLAGS, Inliner, PART_BYTES, Values, part_type, words};
use crate::lower::arithmetic::{plain_binary, plain_function};

impl Inliner<'_, '_> {
    pub(super) fn vector(&mut self, operation: &Operation, lanes: Lanes, args: &[Values]) -> Values {
        let (ty, size, parts) = (part_type(lanes.ty), lanes.ty.size(), (lanes.bytes() / PART_BYTES) as usize);
        match *operation {
            Operation::Constant(ref bits) => {
                let bytes: Vec<u8> =
                    bits.iter().flat_map(|lane| lane.to_le_bytes().into_iter().take(size as usize)).collect();
                bytes.chunks(PART_BYTES as usize).map(|part| self.constant(ty, part)).collect()
            }
            Operation::Splat => {
                let (bits, word) = (ty.as_int(), args[0][0]);
                let lane = if bits.lane_type() == I64 { word } else { self.asm.ins().ireduce(bits.lane_type(), word) };
                let splat = self.asm.ins().splat(bits, lane);
                Values::from_elem(self.as_lanes(ty, splat), parts)
            }
            Operation::LoadSplat(address) => {
                let base = self.address(address);
                let element = self.asm.ins().load(ty.lane_type(), FLAGS, base, address.offset);
                Values::from_elem(self.asm.ins().splat(ty, element), parts)
            }
            Operation::Load(address) => {
                let (base, offsets) = (self.address(address), (address.offset..).step_by(PART_BYTES as usize));
                offsets.take(parts).map(|offset| self.asm.ins().load(ty, FLAGS, base, offset)).collect()
            }
            Operation::Convert | Operation::ZeroExtend => self.convert(&args[0], ty, *operation == Operation::Convert),
            Operation::Shuffle(ref picks) => {
                let bytes: Vec<u32> =
                    picks.iter().flat_map(|&lane| (0..size).map(move |at| u32::from(lane) * size + at)).collect();
                bytes.chunks(PART_BYTES as usize).map(|picks| self.pick(ty, &args.concat(), picks)).collect()
            }
            _ => {
                // A shift's count is one word for all the parts.
                let operands = |part: usize| args.iter().map(|arg| arg[part.min(arg.len() - 1)]).collect::<Values>();
                (0..parts).map(|part| self.lanewise(operation, ty, &operands(part))).collect()
            }
        }
    }

    pub(super) fn lanewise(&mut self, operation: &Operation, ty: clif::Type, args: &[clif::Value]) -> clif::Value {
        let (a, b) = (args[0], args[args.len() - 1]);
        match *operation {
            Operation::Copy => a,
            Operation::Binary(op) => plain_binary(self.asm, op, a, b),
            Operation::Function(Function::Reinterpret) => self.as_lanes(ty, a),
            Operation::Function(Function::ReverseBytes) => {
                self.shuffle(ty, [a, a], (0..PART_BYTES).map(|byte| byte ^ (ty.lane_type().bytes() - 1)))
            }
            Operation::Function(Function::BitCount) => self.count_bits(a),
            Operation::Function(Function::MultiplyHigh) => {
                let ([a, b], size) = ([a, b].map(|side| self.widen(side, true)), ty.lane_type().bytes());
                let products = [0, 1].map(|half| self.asm.ins().imul(a[half], b[half]));
                self.shuffle(ty, products, (0..2 * PART_BYTES).filter(|byte| byte % (2 * size) >= size))
            }
            Operation::Function(function) => plain_function(self.asm, function, args),
            Operation::Compare(relation) if self.asm.type_of(a).lane_type().is_float() => {
                let condition = match relation {
                    Relation::Equal => FloatCC::Equal,
                    Relation::NotEqual => FloatCC::NotEqual,
                    Relation::Less | Relation::Below => FloatCC::LessThan,
                    Relation::LessOrEqual | Relation::BelowOrEqual => FloatCC::LessThanOrEqual,
                };
                self.asm.ins().fcmp(condition, a, b)
            }
            Operation::Compare(relation) => self.asm.ins().icmp(words::condition(relation), a, b),
            Operation::Blend => {
                let mask = self.as_lanes(ty, a);
                self.asm.ins().bitselect(mask, args[1], b)
            }
            _ => unreachable!("the baseline has no {operation} for vectors"),
        }
    }

    fn constant(&mut self, ty: clif::Type, bytes: &[u8]) -> clif::Value {
        let constant = self.asm.builder.func.dfg.constants.insert(bytes.into());
        self.asm.ins().vconst(ty, constant)
    }

    /// Counts in each byte, and then adds up the bytes of a lane in its top one.
    fn count_bits(&mut self, vector: clif::Value) -> clif::Value {
        let (ty, bytes) = (self.asm.type_of(vector), self.as_lanes(I8X16, vector));
        let counts = self.asm.ins().popcnt(bytes);
        let mut sums = self.as_lanes(ty, counts);
        for level in 0..ty.lane_type().bytes().ilog2() {
            let raised = self.asm.ins().ishl_imm_u(sums, 8i64 << level);
            sums = self.asm.ins().iadd(sums, raised);
        }
        if ty == I8X16 { sums } else { self.asm.ins().ushr_imm_u(sums, i64::from(ty.lane_bits() - 8)) }
    }

    fn convert(&mut self, parts: &[clif::Value], to: clif::Type, is_signed: bool) -> Values {
        let from = self.asm.type_of(parts[0]);
        let nearer: Values = match (from, to) {
            _ if from == to => return parts.into(),
            (I32X4, F32X4) => parts.iter().map(|&part| self.asm.ins().fcvt_from_sint(to, part)).collect(),
            (F32X4, I32X4) => parts.iter().map(|&part| self.asm.ins().fcvt_to_sint_sat(to, part)).collect(),
            (_, F64X2) => {
                parts.iter().flat_map(|&part| [0, 8].map(|start| self.half_as_doubles(part, start))).collect()
            }
            _ if from.lane_bits() < to.lane_bits() => {
                parts.iter().flat_map(|&part| self.widen(part, is_signed)).collect()
            }
            _ => parts.chunks(2).map(|pair| self.narrow([pair[0], pair[1]], to)).collect(),
        };
        self.convert(&nearer, to, is_signed)
    }

    fn widen(&mut self, part: clif::Value, is_signed: bool) -> [clif::Value; 2] {
        match is_signed {
            true => [self.asm.ins().swiden_low(part), self.asm.ins().swiden_high(part)],
            false => [self.asm.ins().uwiden_low(part), self.asm.ins().uwiden_high(part)],
        }
    }

    /// All the lanes of two parts, at half the size.
    fn narrow(&mut self, pair: [clif::Value; 2], to: clif::Type) -> clif::Value {
        let from = self.asm.type_of(pair[0]);
        if from != F64X2 {
            let size = from.lane_type().bytes() / 2;
            let ty = from.split_lanes().expect("the lanes are wider than bytes");
            return self.shuffle(ty, pair, (0..2 * PART_BYTES).filter(|byte| byte % (2 * size) < size));
        }
        let halves = pair.map(|doubles| {
            if to == F32X4 {
                return self.asm.ins().fvdemote(doubles);
            }
            let (longs, zeros) = (self.asm.ins().fcvt_to_sint_sat(I64X2, doubles), self.constant(I64X2, &[0; 16]));
            self.asm.ins().snarrow(longs, zeros)
        });
        self.shuffle(to, halves, (0..8).chain(16..24))
    }

    fn half_as_doubles(&mut self, mut vector: clif::Value, start: u32) -> clif::Value {
        let ty = self.asm.type_of(vector);
        if start > 0 {
            vector = self.shuffle(ty, [vector, vector], (8..16).chain(8..16));
        }
        if ty == F32X4 {
            return self.asm.ins().fvpromote_low(vector);
        }
        let longs = self.asm.ins().swiden_low(vector);
        self.asm.ins().fcvt_from_sint(F64X2, longs)
    }

    /// Sixteen of the bytes of any number of parts.
    fn pick(&mut self, ty: clif::Type, parts: &[clif::Value], picks: &[u32]) -> clif::Value {
        let first = picks[0] / PART_BYTES;
        let (mut result, mut held) =
            (parts[first as usize], picks.iter().map(|pick| pick % PART_BYTES).collect::<Vec<_>>());
        for part in
            (0..parts.len() as u32).filter(|&part| part != first && picks.iter().any(|it| it / PART_BYTES == part))
        {
            let choose = |(&pick, &held): (&u32, &u32)| {
                if pick / PART_BYTES == part { PART_BYTES + pick % PART_BYTES } else { held }
            };
            result = self.shuffle(ty, [result, parts[part as usize]], picks.iter().zip(&held).map(choose));
            held = (0..PART_BYTES).collect();
        }
        if held.iter().copied().eq(0..PART_BYTES) {
            result
        } else {
            self.shuffle(ty, [result, result], held.into_iter())
        }
    }

    /// The same bits in other lanes.
    pub(super) fn as_lanes(&mut self, ty: clif::Type, value: clif::Value) -> clif::Value {
        if self.asm.type_of(value) == ty {
            return value;
        }
        self.asm.ins().bitcast(ty, MemFlagsData::new().with_endianness(Endianness::Little), value)
    }

    /// Picks sixteen of the bytes of two parts.
    pub(super) fn shuffle(
        &mut self,
        ty: clif::Type,
        from: [clif::Value; 2],
        bytes: impl Iterator<Item = u32>,
    ) -> clif::Value {
        let [a, b] = from.map(|vector| self.as_lanes(I8X16, vector));
        let picks = self.asm.builder.func.dfg.immediates.push(bytes.map(|byte| byte as u8).collect::<ConstantData>());
        let picked = self.asm.ins().shuffle(a, b, picks);
        self.as_lanes(ty, picked)
    }
}
