//! The JDK methods that the VM knows by name, listed once for both tiers.
//!
//! An intrinsic always has an ordinary body too, in bytecode or as a native method, so a tier may ignore any of them.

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

macro_rules! intrinsics {
    (
        $($class:literal { $($variant:ident = $name:pat, $descriptor:pat,)* })*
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
}

const UNSAFE: &str = "jdk/internal/misc/Unsafe";

intrinsics! {
    "java/lang/Object" {
        GetClass = "getClass", _,
        ObjectHashCode = "hashCode", _,
        Clone = "clone", _,
    }
    "java/lang/System" {
        ArrayCopy = "arraycopy", _,
        IdentityHashCode = "identityHashCode", _,
        NanoTime = "nanoTime", _,
    }
    "java/lang/Thread" {
        CurrentThread = "currentThread" | "currentCarrierThread", _,
        SpinWait = "onSpinWait", _,
    }
    "java/lang/Class" {
        IsInstance = "isInstance", _,
        IsAssignableFrom = "isAssignableFrom", _,
        IsInterface = "isInterface", _,
        IsArray = "isArray", _,
        IsPrimitive = "isPrimitive", _,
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
    }
    "java/lang/Long" {
        BitCountLong = "bitCount", _,
        LeadingZerosLong = "numberOfLeadingZeros", _,
        TrailingZerosLong = "numberOfTrailingZeros", _,
        ReverseBytesLong = "reverseBytes", _,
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
        RefersTo = "refersTo0", _,
    }
    "jdk/internal/misc/Unsafe" {
        LoadFence = "loadFence", _,
        StoreFence = "storeFence", _,
        FullFence = "fullFence", _,
        AllocateInstance = "allocateInstance", _,
    }
    "jdk/internal/reflect/Reflection" {
        CallerClass = "getCallerClass", _,
    }
    "java/lang/reflect/Array" {
        NewArray = "newArray", _,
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
        Mismatch = "vectorizedMismatch", _,
        HashElements = "vectorizedHashCode", "(Ljava/lang/Object;IIII)I",
    }
    "java/lang/StringLatin1" {
        BytesEqual = "equals", "([B[B)Z",
        Latin1Hash = "hashCode", "([B)I",
        Latin1Compare = "compareTo", "([B[B)I",
        Latin1IndexOfChar = "indexOfChar", "([BIII)I",
        Latin1IndexOf = "indexOf", "([BI[BII)I",
        InflateToChars = "inflate", "([BI[CII)V",
        InflateToBytes = "inflate", "([BI[BII)V",
    }
    "java/lang/StringUTF16" {
        GetChar = "getChar", "([BI)C",
        PutChar = "putChar", "([BII)V",
        CompressChars = "compress", "([CI[BII)I",
    }
    "java/lang/StringCoding" {
        EncodeAscii = "implEncodeAsciiArray", "([CI[BII)I",
        CountPositives = "countPositives", "([BII)I",
        HasNegatives = "hasNegatives", "([BII)Z",
    }
    "java/math/BigInteger" {
        MultiplyToLen = "implMultiplyToLen", "([II[II[I)[I",
        SquareToLen = "implSquareToLen", "([II[II)[I",
        MulAdd = "implMulAdd", "([I[IIII)I",
        MontgomeryMultiply = "implMontgomeryMultiply", "([I[I[IIJ[I)[I",
        MontgomerySquare = "implMontgomerySquare", "([I[IIJ[I)[I",
        ShiftWordsLeft = "shiftLeftImplWorker", "([I[IIII)V",
        ShiftWordsRight = "shiftRightImplWorker", "([I[IIII)V",
    }
    "sun/security/provider/SHA" {
        Sha1Block = "implCompress0", "([BI)V",
    }
    "sun/security/provider/SHA2" {
        Sha256Block = "implCompress0", "([BI)V",
    }
    "sun/security/provider/SHA5" {
        Sha512Block = "implCompress0", "([BI)V",
    }
    "sun/security/provider/MD5" {
        Md5Block = "implCompress0", "([BI)V",
    }
    "java/util/zip/CRC32C" {
        Crc32c = "updateBytes", "(I[BII)I",
    }
    "java/util/DualPivotQuicksort" {
        SortInts = "sort", "(Ljava/util/DualPivotQuicksort$Sorter;[IIII)V",
        SortLongs = "sort", "(Ljava/util/DualPivotQuicksort$Sorter;[JIII)V",
        SortFloats = "sort", "(Ljava/util/DualPivotQuicksort$Sorter;[FIII)V",
        SortDoubles = "sort", "(Ljava/util/DualPivotQuicksort$Sorter;[DIII)V",
    }
    also
    "java/lang/invoke/VolatileCallSite" {
        CallSiteTarget = "getTarget", _,
    }
    "java/lang/StrictMath" {
        Sqrt = "sqrt", _,
    }
}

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
