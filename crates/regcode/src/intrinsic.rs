//! The JDK methods that the VM knows by name, listed once for both tiers.
//!
//! Compiled code may ignore any of them and make a call. A native method has a body besides only if it can decline.

use classfile::BasicType;

/// To `Unsafe`, a `Class` object with at least this offset names a static field, whose address the offset is.
pub const LEAST_STATIC_OFFSET: i64 = 1 << 28;

/// The ordering of a memory access, from weakest to strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum MemoryOrder {
    Plain,
    Opaque,
    /// Acquire for a load, release for a store.
    AcquireRelease,
    Volatile,
}

/// The memory that a routine reads or writes: the elements of one kind of array, or any.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Touched {
    Nothing,
    Bytes,
    Chars,
    Ints,
    /// Those of any array of primitives, and memory outside the heap.
    Primitives,
    Any,
}

macro_rules! intrinsics {
    (
        $($class:literal {$(
            $variant:ident = $name:pat, $descriptor:pat
            $(=> $($path:ident)::+ ($($parameter:ident),*) reads $reads:ident $(writes $writes:ident)?)?,
        )*})*
        also $($other_class:literal { $($same:ident = $other_name:pat, $other_descriptor:pat,)* })*
    ) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Intrinsic {
            $($($variant,)*)*
            /// `Unsafe.getInt(Object, long)` and its kin.
            UnsafeGet(BasicType, MemoryOrder),
            UnsafePut(BasicType, MemoryOrder),
            UnsafeCompareAndSet(BasicType),
            UnsafeCompareAndExchange(BasicType),
            UnsafeGetAndAdd(BasicType),
            UnsafeGetAndSet(BasicType),
        }

        impl Intrinsic {
            /// What it reads and what it writes, if it is a routine.
            pub fn effects(self) -> Option<[Touched; 2]> {
                match self {
                    $($($(Intrinsic::$variant => {
                        Some([Touched::$reads, [$(Touched::$writes,)? Touched::Nothing][0]])
                    })?)*)*
                    _ => None,
                }
            }

            /// Whether it is one of the operations that `jdk.incubator.vector` is made of.
            pub fn is_of_vector_api(self) -> bool {
                match self {
                    $($(Intrinsic::$variant)|* => $class == VECTOR_SUPPORT,)*
                    _ => false,
                }
            }

            /// How to recognise the intrinsics of a boot class by name and descriptor, if it has any.
            pub fn of_class(class: &str) -> Option<fn(&str, &str) -> Option<Intrinsic>> {
                match class {
                    $($class => Some(|name, descriptor| match (name, descriptor) {
                        $(($name, $descriptor) => Some(Intrinsic::$variant),)*
                        _ if $class == UNSAFE => unsafe_access(name, descriptor),
                        _ => None,
                    }),)*
                    $($other_class => Some(|name, descriptor| match (name, descriptor) {
                        $(($other_name, $other_descriptor) => Some(Intrinsic::$same),)*
                        _ => None,
                    }),)*
                    _ => None,
                }
            }
        }
    };
}

impl Intrinsic {
    /// What a routine of the runtime returns to compiled code when the method's own body must run.
    pub const DECLINED: i64 = i32::MIN as i64 - 1;

    /// Whether the routine yields an object or null to compiled code. It then declines by yielding its first argument.
    pub fn yields_object(self) -> bool {
        self.allocates() || self == Intrinsic::Superclass
    }

    /// Whether the routine takes room from the thread's buffer, and so declines each time that is used up.
    pub fn allocates(self) -> bool {
        matches!(self, Intrinsic::Clone | Intrinsic::NewArray)
    }
}

const VECTOR_SUPPORT: &str = "jdk/internal/vm/vector/VectorSupport";
const UNSAFE: &str = "jdk/internal/misc/Unsafe";

/// Hands the table of intrinsics to a macro. Under each class stands `Variant = name, descriptor`, as patterns.
///
/// A *routine* is a Rust function that both tiers call. Its entry goes on with the function's path in the crate
/// `routines`, the parameters of the Java method, and what it reads and writes.
#[macro_export]
#[rustfmt::skip]
macro_rules! with_intrinsics { ($then:ident) => { $then! {
    "java/lang/Object" {
        ObjectInit = "<init>", _,
        GetClass = "getClass", _,
        ObjectHashCode = "hashCode", _
            => reflection::identity_hash(object) reads Any,
        Clone = "clone", _
            => reflection::clone(object) reads Any,
    }
    "java/lang/System" {
        ArrayCopy = "arraycopy", _
            => bulk::copy(source, from, destination, to, length) reads Any writes Any,
        IdentityHashCode = "identityHashCode", _
            => reflection::identity_hash(object) reads Any,
        NanoTime = "nanoTime", _
            => clocks::nano_time() reads Any writes Any,
        Milliseconds = "currentTimeMillis", _
            => clocks::milliseconds() reads Any writes Any,
    }
    "jdk/internal/misc/VM" {
        NanosecondsAfter = "getNanoTimeAdjustment", _
            => clocks::nanoseconds_after(second) reads Any writes Any,
    }
    "java/lang/Thread" {
        CurrentThread = "currentThread" | "currentCarrierThread", _,
        ScopedValueCache = "scopedValueCache", _,
        SpinWait = "onSpinWait", _,
    }
    "java/lang/Class" {
        IsInstance = "isInstance", _
            => reflection::is_instance(mirror, object) reads Nothing,
        IsAssignableFrom = "isAssignableFrom", _
            => reflection::is_assignable_from(mirror, other) reads Nothing,
        IsInterface = "isInterface", _
            => reflection::is_interface(mirror) reads Nothing,
        IsArray = "isArray", _
            => reflection::is_array(mirror) reads Nothing,
        IsPrimitive = "isPrimitive", _
            => reflection::is_primitive(mirror) reads Nothing,
        IsHidden = "isHidden", _
            => reflection::is_hidden(mirror) reads Nothing,
        Superclass = "getSuperclass", _
            => reflection::superclass(mirror) reads Nothing,
    }
    "java/lang/Math" {
        Sqrt = "sqrt", _,
        Sin = "sin", _,
        Cos = "cos", _,
        Tan = "tan", _,
        Exp = "exp", _,
        Log = "log", _,
        Log10 = "log10", _,
        Pow = "pow", _,
        Floor = "floor", _,
        Ceil = "ceil", _,
        Rint = "rint", _,
        FmaDouble = "fma", "(DDD)D",
        FmaFloat = "fma", "(FFF)F",
        AbsInt = "abs", "(I)I",
        AbsLong = "abs", "(J)J",
        AbsFloat = "abs", "(F)F",
        AbsDouble = "abs", "(D)D",
        MinInt = "min", "(II)I",
        MinLong = "min", "(JJ)J",
        MinFloat = "min", "(FF)F",
        MinDouble = "min", "(DD)D",
        MaxInt = "max", "(II)I",
        MaxLong = "max", "(JJ)J",
        MaxFloat = "max", "(FF)F",
        MaxDouble = "max", "(DD)D",
        RoundDouble = "round", "(D)J",
        RoundFloat = "round", "(F)I",
        MultiplyExactLong = "multiplyExact", "(JJ)J",
        MultiplyHigh = "multiplyHigh", _,
        UnsignedMultiplyHigh = "unsignedMultiplyHigh", _,
    }
    "java/lang/Integer" {
        BitCountInt = "bitCount", _,
        LeadingZerosInt = "numberOfLeadingZeros", _,
        TrailingZerosInt = "numberOfTrailingZeros", _,
        ReverseBytesInt = "reverseBytes", _,
        CompressInt = "compress", _
            => bits::compress_int(value, mask) reads Nothing,
        ExpandInt = "expand", _
            => bits::expand_int(value, mask) reads Nothing,
    }
    "java/lang/Long" {
        BitCountLong = "bitCount", _,
        LeadingZerosLong = "numberOfLeadingZeros", _,
        TrailingZerosLong = "numberOfTrailingZeros", _,
        ReverseBytesLong = "reverseBytes", _,
        CompressLong = "compress", _
            => bits::compress_long(value, mask) reads Nothing,
        ExpandLong = "expand", _
            => bits::expand_long(value, mask) reads Nothing,
    }
    "java/lang/Float" {
        FloatToBits = "floatToRawIntBits", _,
        FloatFromBits = "intBitsToFloat", _,
    }
    "java/lang/Double" {
        DoubleToBits = "doubleToRawLongBits", _,
        DoubleFromBits = "longBitsToDouble", _,
    }
    "java/lang/ref/Reference" {
        ReachabilityFence = "reachabilityFence", _,
        Referent = "get", _,
        RefersTo = "refersTo0", _,
    }
    "jdk/internal/misc/Unsafe" {
        LoadFence = "loadFence", _,
        StoreFence = "storeFence", _,
        FullFence = "fullFence", _,
        AllocateInstance = "allocateInstance", _,
        CopyMemory = "copyMemory0", _
            => bulk::copy_memory(this, source, from, destination, to, count) reads Primitives writes Primitives,
        SetMemory = "setMemory0", _
            => bulk::set_memory(this, base, offset, count, byte) reads Nothing writes Primitives,
    }
    "jdk/internal/reflect/Reflection" {
        CallerClass = "getCallerClass", _,
    }
    "java/lang/reflect/Array" {
        NewArray = "newArray", _
            => reflection::new_array(component, length) reads Nothing,
        ArrayLength = "getLength", _
            => reflection::array_length(array) reads Nothing,
    }
    "java/lang/invoke/MutableCallSite" {
        CallSiteTarget = "getTarget", _,
    }
    "java/lang/invoke/MethodHandleImpl" {
        IsCompileConstant = "isCompileConstant", _,
    }
    "jdk/internal/util/Preconditions" {
        CheckIndexInt = "checkIndex", "(IILjava/util/function/BiFunction;)I",
        CheckIndexLong = "checkIndex", "(JJLjava/util/function/BiFunction;)J",
    }
    "jdk/internal/util/ArraysSupport" {
        Mismatch = "vectorizedMismatch", _
            => bulk::mismatch(a, a_offset, b, b_offset, length, shift) reads Any,
        HashElements = "vectorizedHashCode", "(Ljava/lang/Object;IIII)I"
            => bulk::hash(array, from, length, initial, kind) reads Any,
    }
    "java/lang/StringLatin1" {
        BytesEqual = "equals", "([B[B)Z"
            => strings::equal(a, b) reads Bytes,
        Latin1Hash = "hashCode", "([B)I"
            => strings::hash(bytes) reads Bytes,
        Latin1Compare = "compareTo", "([B[B)I"
            => strings::compare(a, b) reads Bytes,
        Latin1IndexOfChar = "indexOfChar", "([BIII)I"
            => strings::index_of_char(bytes, letter, from, end) reads Bytes,
        Latin1IndexOf = "indexOf", "([BI[BII)I"
            => strings::index_of(bytes, length, wanted, wanted_length, from) reads Bytes,
        InflateToChars = "inflate", "([BI[CII)V"
            => strings::inflate_to_chars(source, from, destination, to, length) reads Bytes writes Chars,
        InflateToBytes = "inflate", "([BI[BII)V"
            => strings::inflate_to_bytes(source, from, destination, to, length) reads Bytes writes Bytes,
    }
    "java/lang/StringUTF16" {
        GetChar = "getChar", "([BI)C",
        PutChar = "putChar", "([BII)V",
        CompressChars = "compress", "([CI[BII)I"
            => strings::compress(source, from, destination, to, length) reads Chars writes Bytes,
        CompressUtf16 = "compress", "([BI[BII)I"
            => utf16::compress(source, from, destination, to, length) reads Bytes writes Bytes,
        Utf16Hash = "hashCode", "([B)I"
            => utf16::hash(text) reads Bytes,
        Utf16Compare = "compareValues", "([B[BII)I"
            => utf16::compare(a, b, a_length, b_length) reads Bytes,
        Utf16IndexOfChar = "indexOfChar", "([BIII)I"
            => utf16::index_of_char(text, letter, from, end) reads Bytes,
        Utf16IndexOf = "indexOfUnsafe", "([BI[BII)I"
            => utf16::index_of(text, length, wanted, wanted_length, from) reads Bytes,
        Utf16IndexOfLatin1 = "indexOfLatin1Unsafe", "([BI[BII)I"
            => utf16::index_of_latin1(text, length, wanted, wanted_length, from) reads Bytes,
        Utf16Chars = "getChars", "([BII[CI)V"
            => utf16::get_chars(text, from, end, destination, to) reads Bytes writes Chars,
    }
    "java/lang/StringCoding" {
        EncodeAscii = "implEncodeAsciiArray", "([CI[BII)I"
            => strings::encode_ascii(source, from, destination, to, length) reads Chars writes Bytes,
        CountPositives = "countPositives", "([BII)I"
            => strings::count_positives(bytes, from, length) reads Bytes,
        HasNegatives = "hasNegatives", "([BII)Z"
            => strings::has_negatives(bytes, from, length) reads Bytes,
    }
    "java/math/BigInteger" {
        MultiplyToLen = "implMultiplyToLen", "([II[II[I)[I"
            => big::multiply(x, x_length, y, y_length, z) reads Ints writes Ints,
        SquareToLen = "implSquareToLen", "([II[II)[I"
            => big::square(x, length, z, z_length) reads Ints writes Ints,
        MulAdd = "implMulAdd", "([I[IIII)I"
            => big::mul_add(out, input, offset, length, factor) reads Ints writes Ints,
        MontgomeryMultiply = "implMontgomeryMultiply", "([I[I[IIJ[I)[I"
            => big::montgomery_multiply(a, b, modulus, length, inverse, product) reads Ints writes Ints,
        MontgomerySquare = "implMontgomerySquare", "([I[IIJ[I)[I"
            => big::montgomery_square(a, modulus, length, inverse, product) reads Ints writes Ints,
        ShiftWordsLeft = "shiftLeftImplWorker", "([I[IIII)V"
            => big::shift_left(new, old, index, shift, count) reads Ints writes Ints,
        ShiftWordsRight = "shiftRightImplWorker", "([I[IIII)V"
            => big::shift_right(new, old, index, shift, count) reads Ints writes Ints,
    }
    "sun/security/provider/SHA" {
        Sha1Block = "implCompress0", "([BI)V"
            => digests::sha1(digest, bytes, from) reads Any writes Ints,
    }
    "sun/security/provider/SHA2" {
        Sha256Block = "implCompress0", "([BI)V"
            => digests::sha256(digest, bytes, from) reads Any writes Ints,
    }
    "sun/security/provider/SHA5" {
        Sha512Block = "implCompress0", "([BI)V"
            => digests::sha512(digest, bytes, from) reads Any writes Any,
    }
    "sun/security/provider/MD5" {
        Md5Block = "implCompress0", "([BI)V"
            => digests::md5(digest, bytes, from) reads Any writes Ints,
    }
    "sun/security/provider/SHA3" {
        KeccakOfDigest = "keccak", "()V"
            => digests::keccak_of(digest) reads Any writes Primitives,
        Keccak = "keccak", "([J)V"
            => digests::keccak(state) reads Primitives writes Primitives,
    }
    "com/sun/crypto/provider/AESCrypt" {
        AesEncrypt = "implEncryptBlock", "([BI[BI)V"
            => aes_modes::encrypt_block(cipher, input, from, output, to) reads Any writes Bytes,
        AesDecrypt = "implDecryptBlock", "([BI[BI)V"
            => aes_modes::decrypt_block(cipher, input, from, output, to) reads Any writes Bytes,
    }
    "com/sun/crypto/provider/ElectronicCodeBook" {
        AesEncryptEach = "implECBEncrypt", "([BII[BI)I"
            => aes_modes::encrypt_each(mode, input, from, length, output, to) reads Any writes Bytes,
        AesDecryptEach = "implECBDecrypt", "([BII[BI)I"
            => aes_modes::decrypt_each(mode, input, from, length, output, to) reads Any writes Bytes,
    }
    "com/sun/crypto/provider/CipherBlockChaining" {
        AesEncryptChain = "implEncrypt", "([BII[BI)I"
            => aes_modes::encrypt_chain(mode, input, from, length, output, to) reads Any writes Bytes,
        AesDecryptChain = "implDecrypt", "([BII[BI)I"
            => aes_modes::decrypt_chain(mode, input, from, length, output, to) reads Any writes Bytes,
    }
    "com/sun/crypto/provider/CounterMode" {
        AesCount = "implCrypt", "([BII[BI)I"
            => aes_modes::count(mode, input, from, length, output, to) reads Any writes Any,
    }
    "com/sun/crypto/provider/GHASH" {
        Ghash = "processBlocks", "([BII[J[J)V"
            => ciphers::ghash(bytes, from, count, state, key) reads Primitives writes Primitives,
    }
    "com/sun/crypto/provider/ChaCha20Cipher" {
        ChaCha20 = "implChaCha20Block", "([I[B)I"
            => ciphers::chacha20(state, stream) reads Ints writes Bytes,
    }
    "com/sun/crypto/provider/Poly1305" {
        Poly1305 = "processMultipleBlocks", "([BII[J[J)V"
            => ciphers::poly1305(this, bytes, from, length, sum, key) reads Primitives writes Primitives,
    }
    "java/util/Base64$Encoder" {
        EncodeBase64 = "encodeBlock", "([BII[BIZ)V"
            => base64_blocks::encode(this, bytes, from, end, text, to, is_url) reads Bytes writes Bytes,
    }
    "java/util/Base64$Decoder" {
        DecodeBase64 = "decodeBlock", "([BII[BIZZ)I"
            => base64_blocks::decode(this, text, from, end, bytes, to, is_url) reads Bytes writes Bytes,
    }
    "java/util/zip/CRC32C" {
        Crc32c = "updateBytes", "(I[BII)I"
            => checksums::crc32c_array(register, bytes, from, end) reads Bytes,
        Crc32cOfBuffer = "updateDirectByteBuffer", "(IJII)I"
            => checksums::crc32c_buffer(register, start, from, end) reads Primitives,
    }
    "java/util/zip/CRC32" {
        Crc32OfByte = "update", "(II)I"
            => checksums::crc32::byte(sum, byte) reads Nothing,
        Crc32 = "updateBytes0", _
            => checksums::crc32::array(sum, bytes, from, length) reads Bytes,
        Crc32OfBuffer = "updateByteBuffer0", _
            => checksums::crc32::buffer(sum, start, from, length) reads Primitives,
    }
    "java/util/zip/Adler32" {
        Adler32OfByte = "update", "(II)I"
            => checksums::adler32::byte(sum, byte) reads Nothing,
        Adler32 = "updateBytes", _
            => checksums::adler32::array(sum, bytes, from, length) reads Bytes,
        Adler32OfBuffer = "updateByteBuffer", _
            => checksums::adler32::buffer(sum, start, from, length) reads Primitives,
    }
    "java/util/DualPivotQuicksort" {
        SortInts = "sort", "(Ljava/util/DualPivotQuicksort$Sorter;[IIII)V"
            => sorting::ints(sorter, array, depth, from, to) reads Any writes Any,
        SortLongs = "sort", "(Ljava/util/DualPivotQuicksort$Sorter;[JIII)V"
            => sorting::longs(sorter, array, depth, from, to) reads Any writes Any,
        SortFloats = "sort", "(Ljava/util/DualPivotQuicksort$Sorter;[FIII)V"
            => sorting::floats(sorter, array, depth, from, to) reads Any writes Any,
        SortDoubles = "sort", "(Ljava/util/DualPivotQuicksort$Sorter;[DIII)V"
            => sorting::doubles(sorter, array, depth, from, to) reads Any writes Any,
    }
    "jdk/internal/vm/vector/VectorSupport" {
        VectorBroadcast = "fromBitsCoerced" | "broadcastCoerced", _,
        VectorUnary = "unaryOp", _,
        VectorBinary = "binaryOp", _,
        VectorShift = "broadcastInt", _,
        VectorTernary = "ternaryOp", _,
        VectorAddIndex = "indexVector", _,
        VectorCompare = "compare", _,
        VectorBlend = "blend", _,
        VectorReduce = "reductionCoerced", _,
        VectorLoad = "load", _,
        VectorLoadMasked = "loadMasked", _,
        VectorGather = "loadWithMap", _,
        VectorStore = "store", _,
        VectorStoreMasked = "storeMasked", _,
        VectorExtract = "extract", _,
        VectorInsert = "insert", _,
        VectorConvert = "convert", _,
        VectorRearrange = "rearrangeOp", _,
        VectorSelect = "selectFromOp", _,
        VectorCompress = "compressExpandOp", _,
        VectorRebox = "maybeRebox", _,
        MaskReduce = "maskReductionCoerced", _,
        MaskTest = "test", _,
        MaskInRange = "indexPartiallyInUpperRange", _,
        ShuffleIota = "shuffleIota", _,
        ShuffleToVector = "shuffleToVector", _,
    }
    also
    "java/lang/invoke/VolatileCallSite" {
        CallSiteTarget = "getTarget", _,
    }
    "java/lang/StrictMath" {
        Sqrt = "sqrt", _,
    }
} } }

with_intrinsics!(intrinsics);

/// Reads a name such as `getIntAcquire` as a verb, a type and a suffix.
fn unsafe_access(name: &str, descriptor: &str) -> Option<Intrinsic> {
    use BasicType::{Int, Long, Reference};
    const TYPES: [&str; 9] = ["Boolean", "Char", "Float", "Double", "Byte", "Short", "Int", "Long", "Reference"];
    let parameters = descriptor.strip_prefix("(Ljava/lang/Object;J")?;
    let types = BasicType::PRIMITIVES.into_iter().chain([Reference]);
    let (ty, (verb, suffix)) = types.zip(TYPES).find_map(|(ty, word)| Some((ty, name.split_once(word)?)))?;
    let order = match suffix {
        // The other forms of the unaligned accesses take a byte order.
        "Unaligned" if parameters.contains("Z)") => return None,
        "" | "Plain" | "Unaligned" => MemoryOrder::Plain,
        "Opaque" => MemoryOrder::Opaque,
        "Acquire" | "Release" => MemoryOrder::AcquireRelease,
        "Volatile" => MemoryOrder::Volatile,
        _ => return None,
    };
    Some(match (verb, ty) {
        ("get", _) => Intrinsic::UnsafeGet(ty, order),
        ("put", _) => Intrinsic::UnsafePut(ty, order),
        ("compareAndSet" | "weakCompareAndSet", Int | Long | Reference) => Intrinsic::UnsafeCompareAndSet(ty),
        ("compareAndExchange", Int | Long | Reference) => Intrinsic::UnsafeCompareAndExchange(ty),
        ("getAndAdd", Int | Long) => Intrinsic::UnsafeGetAndAdd(ty),
        ("getAndSet", Int | Long | Reference) => Intrinsic::UnsafeGetAndSet(ty),
        _ => return None,
    })
}
