// flags: --add-exports java.base/jdk.internal.misc=ALL-UNNAMED
// The Class object is the base of a static field, in every kind of access, whatever the compiler knows of it.
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import jdk.internal.misc.Unsafe;

public class StaticFieldBases {
    static final Unsafe UNSAFE = Unsafe.getUnsafe();
    static final long COUNT = offset(StaticFieldBases.class, "count");

    static int count;
    static long total;
    static byte small;
    static boolean flag;
    static double ratio;
    static Object held;
    long own;

    static class Untouched {
        static final String LABEL = "constant";
        static { System.out.println("initialised"); }
    }

    static long offset(Class<?> holder, String name) {
        try {
            return UNSAFE.staticFieldOffset(holder.getDeclaredField(name));
        } catch (NoSuchFieldException error) {
            throw new AssertionError(error);
        }
    }

    static void knownBase() {
        UNSAFE.putInt(StaticFieldBases.class, COUNT, UNSAFE.getInt(StaticFieldBases.class, COUNT) + 1);
    }

    static long anyBase(Object base, long offset) {
        UNSAFE.getAndAddLong(base, offset, 2);
        UNSAFE.compareAndSetLong(base, offset, UNSAFE.getLongVolatile(base, offset), UNSAFE.getLong(base, offset) + 1);
        return UNSAFE.getLongAcquire(base, offset);
    }

    static Object swap(Object base, long offset, Object value) {
        return UNSAFE.getAndSetReference(base, offset, value);
    }

    public static void main(String[] args) throws Exception {
        Class<?> base = StaticFieldBases.class;
        System.out.println(UNSAFE.staticFieldBase(base.getDeclaredField("held")) == base);
        StaticFieldBases instance = new StaticFieldBases();
        long[] array = new long[1];
        long memory = UNSAFE.allocateMemory(8), own = UNSAFE.objectFieldOffset(base, "own"), sum = 0;
        long totalAt = offset(base, "total"), heldAt = (int) offset(base, "held");
        UNSAFE.putLong(memory, 0);
        for (int round = 0; round < 30_000; round++) {
            knownBase();
            sum += anyBase(base, totalAt) + anyBase(instance, own) + anyBase(null, memory);
            sum += anyBase(array, Unsafe.ARRAY_LONG_BASE_OFFSET);
            if (swap(base, heldAt, new int[] {round}) instanceof int[] old) sum += old[0];
            if (round % 10_000 == 0) System.gc();
        }
        System.out.println(count + " " + total + " " + instance.own + " " + array[0] + " " + sum);

        UNSAFE.compareAndSetByte(base, offset(base, "small"), (byte) 0, (byte) -3);
        UNSAFE.putBooleanVolatile(base, offset(base, "flag"), true);
        UNSAFE.getAndAddDouble(base, offset(base, "ratio"), 0.25);
        System.out.println(small + " " + flag + " " + ratio + " " + ((int[]) held)[0]);
        System.out.println(UNSAFE.getReference(Untouched.class, offset(Untouched.class, "LABEL")));

        VarHandle handle = MethodHandles.lookup().findStaticVarHandle(base, "count", int.class);
        System.out.println(handle.describeConstable().orElseThrow() + " " + (int) handle.getAndAdd(1) + " " + count);
    }
}
