//! The methods of `Unsafe` that allocate, fill and copy memory. Whoever calls them answers for the addresses.

use os::allocator;
use runtime::{Env, Obj, Result, gc, vm};

/// Good until the next safepoint.
fn pointer(base: Option<Obj>, offset: i64) -> *mut u8 {
    base.map_or(0, Obj::address).wrapping_add(offset as usize) as *mut u8
}

/// Direct buffers and automatic arenas get their memory here, so the collector counts it.
pub fn allocate(env: &mut Env, this: Obj, bytes: i64) -> Result<i64> {
    reallocate(env, this, 0, bytes)
}

pub fn reallocate(env: &mut Env, _: Obj, address: i64, bytes: i64) -> Result<i64> {
    // SAFETY: the Java caller's promise. Any size may be asked for, and null has the size zero.
    let (old_size, block) =
        unsafe { (allocator::malloc_usable_size(address as _), allocator::realloc(address as _, bytes as usize)) };
    if !block.is_null() {
        vm().heap.remove_outside(old_size);
        // SAFETY: the block has just been allocated.
        gc::add_outside(env, unsafe { allocator::malloc_usable_size(block) });
    }
    Ok(block as i64)
}

pub fn free(_: &mut Env, _: Obj, address: i64) -> Result<()> {
    // SAFETY: the Java caller's promise.
    unsafe {
        vm().heap.remove_outside(allocator::malloc_usable_size(address as _));
        allocator::free(address as _);
    }
    Ok(())
}

pub fn fill(_: &mut Env, _: Obj, base: Option<Obj>, offset: i64, bytes: i64, value: i8) -> Result<()> {
    // SAFETY: the Java caller's promise.
    unsafe { pointer(base, offset).write_bytes(value as u8, bytes as usize) };
    Ok(())
}

pub fn copy(
    _: &mut Env,
    _: Obj,
    source: Option<Obj>,
    from: i64,
    destination: Option<Obj>,
    to: i64,
    bytes: i64,
) -> Result<()> {
    // SAFETY: the Java caller's promise.
    unsafe { pointer(source, from).copy_to(pointer(destination, to), bytes as usize) };
    Ok(())
}

#[expect(clippy::too_many_arguments)]
pub fn copy_swapping(
    env: &mut Env,
    this: Obj,
    source: Option<Obj>,
    from: i64,
    destination: Option<Obj>,
    to: i64,
    bytes: i64,
    element_size: i64,
) -> Result<()> {
    fn swap<const SIZE: usize>(bytes: &mut [u8]) {
        bytes.as_chunks_mut::<SIZE>().0.iter_mut().for_each(|element| element.reverse());
    }
    copy(env, this, source, from, destination, to, bytes)?;
    // SAFETY: these are the bytes that were just written.
    let copied = unsafe { std::slice::from_raw_parts_mut(pointer(destination, to), bytes as usize) };
    match element_size {
        2 => swap::<2>(copied),
        4 => swap::<4>(copied),
        _ => swap::<8>(copied),
    }
    Ok(())
}
