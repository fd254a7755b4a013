//! Runs several iterations of a hot loop at once, in the lanes of vectors. `docs/vectors.md` lists what it can do.
//!
//! [`analysis`] describes the loop, [`kernel`] writes a [kernel](crate::ir::kernel) from that, and [`entry`] puts it in
//! [front](super::front) of the loop. A kernel only ever completes whole iterations, and stops short of any that would
//! throw or leave early, so the original loop can always take over. See Allen and Kennedy, "Automatic Translation of
//! FORTRAN Programs to Vector Form".

mod analysis;
mod cost;
mod entry;
mod kernel;
mod limits;
mod obstacle;

use rustc_hash::FxHashMap;

use super::focus::{Focus, Order, for_each_loop};
use super::polls;
use crate::ir::kernel::VectorUnit;
use crate::ir::{Block, Graph, Op};
use crate::passes::Context;
use crate::passes::regions::{Region, find_escaping_values, seal};
use analysis::Body;
use cost::Estimate;
use kernel::Written;
use obstacle::{Obstacle, Outcome};

const MIN_TRIPS: f32 = 7.0;
const MAX_INLINE_TRIPS: f32 = 64.0;
/// A nest polls after about this many iterations of its inner loop, and after no fewer than `MIN_STRIP` of its outer.
const STRIP_WORK: f32 = 65_536.0;
const MIN_STRIP: i64 = 64;

struct Plan {
    body: Body,
    written: Written,
    /// With fewer iterations to do, the kernel is not worth starting.
    min_count: i64,
}

/// For innermost loops, once they have lost their polls.
pub fn run(graph: &mut Graph, context: &Context) {
    let mut chosen = Vec::new();
    for_each_loop(graph, context, Order::Innermost, |focus| {
        if focus.is_hot() {
            let polls = focus.nodes().any(|node| focus.graph[node].op == Op::Poll);
            match plan(focus, context.settings.vector_unit) {
                Ok(_) if polls => focus.decide(Obstacle::Uncounted.describe()),
                Ok(_) => chosen.push(focus.blocks.to_vec()),
                Err(obstacle) => focus.decide(obstacle.describe()),
            }
        }
    });
    install(graph, context, chosen);
}

/// For a loop around one that must stay scalar. Each lane runs the inner loop for one iteration of the outer.
pub fn run_on_nests(graph: &mut Graph, context: &Context) {
    let (unit, mut chosen, mut scalar_trips) = (context.settings.vector_unit, Vec::new(), FxHashMap::default());
    for_each_loop(graph, context, Order::InnerFirst, |focus| {
        let data = &focus.loops[focus.id];
        if data.is_innermost {
            if data.parent.is_some() && focus.is_hot() && plan(focus, unit).is_err() && polls::is_brief(focus) {
                scalar_trips.insert(focus.id, focus.trips());
            }
        } else if let Some(trips) = focus.only_inner_loop().and_then(|inner| scalar_trips.get(&inner))
            && let Some(counter) = focus.counter()
            && plan(focus, unit).is_ok()
        {
            polls::cut_into_strips(focus, &counter, MIN_STRIP * (STRIP_WORK / trips / MIN_STRIP as f32).ceil() as i64);
            chosen.push(focus.blocks.to_vec());
        }
    });
    install(graph, context, chosen);
}

fn plan(focus: &Focus, unit: VectorUnit) -> Outcome<Plan> {
    if focus.nodes().any(|node| focus.graph[node].op.is_on_lanes()) {
        return Err(Obstacle::VectorApi);
    }
    let body = Body::of(focus)?;
    if focus.trips() < MIN_TRIPS {
        return Err(Obstacle::Short);
    }
    let attempt = |unit| {
        let written = kernel::write(focus, &body, unit)?;
        let estimate = Estimate::of(focus, &written).ok_or(Obstacle::Costly)?;
        if focus.trips() < estimate.break_even() as f32 { Err(Obstacle::Short) } else { Ok((written, estimate)) }
    };
    // Narrow vectors need no call, which may matter more than their width.
    let inline =
        (unit != VectorUnit::Baseline && focus.trips() < MAX_INLINE_TRIPS).then(|| attempt(VectorUnit::Baseline));
    let (written, estimate) = match (attempt(unit), inline) {
        (Ok(wide), Some(Ok(narrow))) if narrow.1.total(focus.trips()) < wide.1.total(focus.trips()) => narrow,
        (Err(_), Some(Ok(narrow))) => narrow,
        (wide, _) => wide?,
    };
    Ok(Plan { body, written, min_count: estimate.break_even() })
}

/// The loops are sealed first, so that a kernel that has done all the work can go straight to what follows.
fn install(graph: &mut Graph, context: &Context, loops: Vec<Vec<Block>>) {
    if loops.is_empty() {
        return;
    }
    let mut regions: Vec<Region> = loops.into_iter().map(|blocks| Region { blocks, values: Vec::new() }).collect();
    find_escaping_values(graph, &mut regions);
    seal(graph, &mut regions);
    for_each_loop(graph, context, Order::InnerFirst, |focus| {
        if regions.iter().any(|region| region.blocks[0] == focus.header) {
            match plan(focus, context.settings.vector_unit) {
                Ok(plan) => entry::install(focus, plan),
                Err(obstacle) => focus.decide(obstacle.describe()),
            }
        }
    });
}
