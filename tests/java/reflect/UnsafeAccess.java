// sun.misc.Unsafe reads and writes fields, statics, arrays and native memory.
import java.lang.reflect.Field;
import java.util.Arrays;
import sun.misc.Unsafe;

public class UnsafeAccess {
    static class Target { static long shared = 4; int number = 1; byte small; Object object; double real; }

    public static void main(String[] args) throws Exception {
        Field instance = Unsafe.class.getDeclaredField("theUnsafe");
        instance.setAccessible(true);
        Unsafe unsafe = (Unsafe) instance.get(null);
        Target target = (Target) unsafe.allocateInstance(Target.class);
        long number = unsafe.objectFieldOffset(Target.class.getDeclaredField("number")), object = unsafe.objectFieldOffset(Target.class.getDeclaredField("object"));
        System.out.println(target.number + " " + unsafe.compareAndSwapInt(target, number, 0, 5) + " " + unsafe.getAndAddInt(target, number, 2));
        unsafe.putByte(target, unsafe.objectFieldOffset(Target.class.getDeclaredField("small")), (byte) -1);
        unsafe.putDoubleVolatile(target, unsafe.objectFieldOffset(Target.class.getDeclaredField("real")), 2.5);
        unsafe.putOrderedObject(target, object, new StringBuilder("object"));
        Field shared = Target.class.getDeclaredField("shared");
        Object base = unsafe.staticFieldBase(shared);
        System.gc();
        System.out.println(unsafe.getAndSetLong(base, unsafe.staticFieldOffset(shared), -9) + " " + Target.shared + " " + target.number + " "
            + target.small + " " + target.real + " " + unsafe.getObject(target, object));

        int[] ints = new int[4];
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            ints[1] = i;
            unsafe.putLong(ints, Unsafe.ARRAY_INT_BASE_OFFSET + 4L, unsafe.getInt(ints, Unsafe.ARRAY_INT_BASE_OFFSET + 4L) * 0x300000005L);
            sum += ints[1] + ints[2];
        }
        long address = unsafe.allocateMemory(16);
        unsafe.setMemory(address, 16, (byte) 1);
        unsafe.putShort(address + 2, (short) -2);
        address = unsafe.reallocateMemory(address, 4096);
        unsafe.copyMemory(null, address, ints, Unsafe.ARRAY_INT_BASE_OFFSET, 8);
        System.out.println(sum + Arrays.toString(ints) + (int) unsafe.getChar(address + 2) + " " + unsafe.arrayIndexScale(long[].class) + " " + unsafe.addressSize());
        unsafe.freeMemory(address);
    }
}
