//! What `Inflater` and `Deflater` share: input and output that each lie in an array or in native memory.

use os::address::Address;
use runtime::{Env, Obj};

#[derive(Clone, Copy)]
pub enum Bytes<'s> {
    /// With an offset and a length.
    Array(Obj<'s>, i32, i32),
    Native(Address, i32),
}

impl Bytes<'_> {
    fn span(self, env: &Env) -> *mut [u8] {
        match self {
            Bytes::Array(array, offset, length) => {
                array.elements(env).part(offset as usize, length as usize).expect("the JDK checks the range").as_ptr()
            }
            Bytes::Native(start, length) => start.bytes_mut(length),
        }
    }

    /// In place, to spare zlib and the checksums a copy.
    pub(super) fn get<'e>(self, env: &'e Env) -> &'e [u8] {
        // SAFETY: `env` keeps an array in place. To those users a byte that another thread changes is only bad data.
        unsafe { &*self.span(env) }
    }
}

/// Lends both at once, in place. Collections wait meanwhile.
pub fn with_both<T>(env: &mut Env, input: Bytes, output: Bytes, work: impl FnOnce(&[u8], &mut [u8]) -> T) -> T {
    let (input, output) = (input.get(env), output.span(env));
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
        steps!(@one bytes_to_buffer $step $stream, Array(a: Obj, b: i32, c: i32), Native(x: Address, y: i32) $($extra)*);
        steps!(@one buffer_to_bytes $step $stream, Native(a: Address, b: i32), Array(x: Obj, y: i32, z: i32) $($extra)*);
        steps!(@one buffer_to_buffer $step $stream, Native(a: Address, b: i32), Native(x: Address, y: i32) $($extra)*);
    };
    (@one $name:ident $step:ident $stream:ty, $from:ident($($i:ident: $it:ty),*), $to:ident($($o:ident: $ot:ty),*) $($extra:ident)*) => {
        #[allow(clippy::too_many_arguments)]
        fn $name(env: &mut Env, this: Obj, stream: $stream, $($i: $it,)* $($o: $ot,)* $($extra: i32),*) -> Result<i64> {
            $step(env, this, stream, Bytes::$from($($i),*), Bytes::$to($($o),*), $($extra),*)
        }
    };
}

pub(super) use steps;
