// A vector loop writes no element that the scalar loop would not, and reads no page that it would not.
// jdk: 22
// flags: --enable-native-access=ALL-UNNAMED
// variants: -XX:UseAVX=2 -XX:UseAVX=0
// compiled: evens small length scale
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

public class LoopOwnership {
    /** A multiple of any page size. */
    static final int SPAN = 1 << 16;
    static final int NO_ACCESS = 0, READ_ONLY = 1, READ_WRITE = 3;

    static void evens(int[] values, int to) {
        for (int i = 0; i < values.length; i += 2) values[i] = to;
    }

    static void small(MemorySegment ints, int count) {
        for (int i = 0; i < count; i++) {
            int value = ints.getAtIndex(JAVA_INT, i);
            if (value < 0) ints.setAtIndex(JAVA_INT, i, value - 1);
        }
    }

    static void scale(MemorySegment ints, int count) {
        for (int i = 0; i < count; i++) ints.setAtIndex(JAVA_INT, i, ints.getAtIndex(JAVA_INT, i) * 3 + i);
    }

    static int length(MemorySegment text) {
        for (int i = 0; i < 1 << 20; i++) if (text.get(JAVA_BYTE, i) == 0) return i;
        return -1;
    }

    /** Another thread counts in the odd elements meanwhile, and must lose nothing. */
    static void shareAnArray() throws InterruptedException {
        int[] values = new int[256];
        Thread owner = new Thread(() -> {
            var element = java.lang.invoke.MethodHandles.arrayElementVarHandle(int[].class);
            for (int i = 0; i < 128 * 500; i++) element.getAndAdd(values, i % 128 * 2 + 1, 1);
        });
        for (int call = 0; call < 500; call++) evens(values, 0);
        owner.start();
        while (owner.isAlive()) evens(values, 0);
        owner.join();
        System.out.println(java.util.Arrays.stream(values).sum());
    }

    public static void main(String[] args) throws Throwable {
        shareAnArray();
        Linker linker = Linker.nativeLinker();
        MethodHandle protect = linker.downcallHandle(linker.defaultLookup().find("mprotect").orElseThrow(),
            FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_LONG, JAVA_INT));
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment both = arena.allocate(2 * SPAN, SPAN), second = both.asSlice(SPAN);
            both.asSlice(0, SPAN).fill((byte) -1);
            System.out.println((int) protect.invokeExact(second, (long) SPAN, READ_ONLY));
            for (int call = 0; call < 600; call++) small(both.asSlice(SPAN - 4 * (100 + call % 37)), 300);
            System.out.println(both.get(JAVA_INT, SPAN - 4) + " " + both.get(JAVA_INT, SPAN - 480));

            System.out.println((int) protect.invokeExact(second, (long) SPAN, NO_ACCESS));
            for (int call = 0; call < 600; call++) scale(both.asSlice(SPAN - 4 * (100 + call % 37)), 100 + call % 37);
            System.out.println(both.get(JAVA_INT, SPAN - 4) + " " + both.get(JAVA_INT, SPAN - 480));

            both.asSlice(0, SPAN).fill((byte) 'x').set(JAVA_BYTE, SPAN - 1, (byte) 0);
            long total = 0;
            for (int call = 0; call < 600; call++) total += length(both.asSlice(SPAN - 1 - call).reinterpret(1 << 20));
            System.out.println(total + " " + (int) protect.invokeExact(second, (long) SPAN, READ_WRITE));
        }
    }
}
