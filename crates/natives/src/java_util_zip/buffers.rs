//! What `Inflater` and `Deflater` share: input and output that each lie in an array or in native memory.

use os::address::Span;
use runtime::{Env, Obj};

pub enum Bytes<'s> {
    /// With an offset and a length.
    Array(Obj<'s>, i32, i32),
    Native(Span<'s>),
}

impl Bytes<'_> {
    /// In place, to spare zlib and the checksums a copy.
    pub(super) fn get<'e>(&'e self, env: &'e Env) -> &'e [u8] {
        match self {
            // SAFETY: `env` keeps it in place. To those users a byte that another thread changes is only bad data.
            &Bytes::Array(array, offset, length) => unsafe { &*part(env, array, offset, length) },
            Bytes::Native(span) => span.bytes(),
        }
    }

    fn as_mut_ptr(&mut self, env: &Env) -> *mut [u8] {
        match self {
            &mut Bytes::Array(array, offset, length) => part(env, array, offset, length),
            Bytes::Native(span) => span.bytes_mut(),
        }
    }
}

fn part(env: &Env, array: Obj, offset: i32, length: i32) -> *mut [u8] {
    array.elements(env).part(offset as usize, length as usize).expect("the JDK checks the range").as_ptr()
}

/// Lends both at once, in place. Collections wait meanwhile.
pub fn with_both<T>(env: &mut Env, input: Bytes, output: &mut Bytes, work: impl FnOnce(&[u8], &mut [u8]) -> T) -> T {
    let (input, output) = (input.get(env), output.as_mut_ptr(env));
    let (reads, writes) = (input.as_ptr().addr(), output.addr());
    let copy = (reads < writes + output.len() && writes < reads + input.len()).then(|| input.to_vec());
    // SAFETY: as in `get`, and input that the output overlaps has been copied.
    work(copy.as_deref().unwrap_or(input), unsafe { &mut *output })
}

/// The outcome of a step, in the form that both classes take apart.
pub fn progress(read: usize, written: usize, finished: bool, flag: bool) -> i64 {
    read as i64 | (written as i64) << 31 | i64::from(finished) << 62 | i64::from(flag) << 63
}

/// Makes the four methods that differ only in where input and output lie.
macro_rules! steps {
    ($step:ident($stream:ty $(, $extra:ident)*)) => {
        steps!(@one bytes_to_bytes $step $stream, Array(a: Obj, b: i32, c: i32), Array(x: Obj, y: i32, z: i32) $($extra)*);
        steps!(@one bytes_to_buffer $step $stream, Array(a: Obj, b: i32, c: i32), Native(x: Span) $($extra)*);
        steps!(@one buffer_to_bytes $step $stream, Native(a: Span), Array(x: Obj, y: i32, z: i32) $($extra)*);
        steps!(@one buffer_to_buffer $step $stream, Native(a: Span), Native(x: Span) $($extra)*);
    };
    (@one $name:ident $step:ident $stream:ty, $from:ident($($i:ident: $it:ty),*), $to:ident($($o:ident: $ot:ty),*) $($extra:ident)*) => {
        #[allow(clippy::too_many_arguments)]
        fn $name(env: &mut Env, this: Obj, stream: $stream, $($i: $it,)* $($o: $ot,)* $($extra: i32),*) -> Result<i64> {
            $step(env, this, stream, Bytes::$from($($i),*), Bytes::$to($($o),*), $($extra),*)
        }
    };
}

pub(super) use steps;
