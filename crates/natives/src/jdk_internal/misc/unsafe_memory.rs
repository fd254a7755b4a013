//! The methods of `Unsafe` that allocate, fill and copy memory. Whoever calls them answers for the addresses.

use runtime::{Env, Obj, Result};

/// Good until the next safepoint.
fn pointer(base: Option<Obj>, offset: i64) -> *mut u8 {
    base.map_or(0, Obj::address).wrapping_add(offset as usize) as *mut u8
}

pub fn allocate(_: &mut Env, _: Obj, bytes: i64) -> Result<i64> {
    // SAFETY: any size may be asked for.
    Ok(unsafe { os::allocator::malloc(bytes as usize) } as i64)
}

pub fn reallocate(_: &mut Env, _: Obj, address: i64, bytes: i64) -> Result<i64> {
    // SAFETY: the Java caller's promise.
    Ok(unsafe { os::allocator::realloc(address as *mut _, bytes as usize) } as i64)
}

pub fn free(_: &mut Env, _: Obj, address: i64) -> Result<()> {
    // SAFETY: the Java caller's promise.
    unsafe { os::allocator::free(address as *mut _) };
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
