// jdk: 21
// flags: --enable-preview --enable-native-access=ALL-UNNAMED
import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.stream.Stream;

/** Downcalls and upcalls of the foreign function API. */
public class ForeignCalls {
    static final Linker LINKER = Linker.nativeLinker();
    static final SymbolLookup LIBRARY =
            SymbolLookup.libraryLookup(Path.of(System.getProperty("java.library.path"), "libForeignCalls.so"),
                    Arena.global());
    static final MethodHandle ADD = down("add", FunctionDescriptor.of(JAVA_LONG, JAVA_INT, JAVA_LONG));

    static MethodHandle down(String name, FunctionDescriptor descriptor, Linker.Option... options) {
        return LINKER.downcallHandle(LIBRARY.find(name).orElseThrow(), descriptor, options);
    }

    static MemorySegment up(String name, FunctionDescriptor descriptor, Arena arena) throws Exception {
        MethodHandle target = MethodHandles.lookup().findStatic(ForeignCalls.class, name, descriptor.toMethodType());
        return LINKER.upcallStub(target, descriptor, arena);
    }

    static MemorySegment text(Arena arena, String text) {
        return arena.allocate(100).copyFrom(MemorySegment.ofArray(text.getBytes(StandardCharsets.UTF_8)));
    }

    static MemorySegment same(MemorySegment struct) {
        System.gc();
        return Arena.ofAuto().allocate(struct.byteSize(), 8).copyFrom(struct);
    }

    static float many(byte b, short s, char c, boolean z, int i, long j, long k, long l, int m, int n, float f1,
            double d1,
            float f2, double d2, float f3, double d3, float f4, double d4, float f5, double d5) {
        System.out.println(Arrays.asList(b, s, (int) c, z, i, j, k, l, m, n, f1, d1, f2, d2, f3, d3, f4, d4, f5, d5));
        return f5;
    }

    static int onThread(int number) {
        return Thread.currentThread().isDaemon() ? new int[number].length : -1;
    }

    static int compare(MemorySegment one, MemorySegment other) {
        return Integer.compare(one.get(JAVA_INT, 0), other.get(JAVA_INT, 0));
    }

    static int fail(int number) {
        throw new IllegalStateException("C cannot take this");
    }

    /** C passes a struct on to Java and returns what comes back, having added one to its last byte. */
    static void struct(String name, Arena arena, MemoryLayout... members) throws Throwable {
        MemoryLayout layout = MemoryLayout.structLayout(members);
        MemorySegment value = arena.allocate(layout), same = up("same", FunctionDescriptor.of(layout, layout), arena);
        for (int i = 0; i < layout.byteSize(); i++) value.set(JAVA_BYTE, i, (byte) (i + 1));
        MethodHandle relay = down("relay_" + name, FunctionDescriptor.of(layout, layout, ADDRESS));
        System.out.println(name
                + Arrays.toString(((MemorySegment) relay.invoke(arena, value, same)).toArray(JAVA_BYTE)));
    }

    static void all() throws Throwable {
        try (Arena arena = Arena.ofConfined()) {
            struct("bytes", arena, JAVA_BYTE, JAVA_BYTE, JAVA_BYTE);
            struct("longs", arena, JAVA_LONG, JAVA_LONG);
            struct("mixed", arena, JAVA_DOUBLE, JAVA_INT, JAVA_FLOAT);
            struct("floats", arena, JAVA_FLOAT, JAVA_FLOAT, JAVA_FLOAT);
            struct("doubles", arena, JAVA_DOUBLE, JAVA_DOUBLE, JAVA_DOUBLE, JAVA_DOUBLE);
            struct("large", arena, MemoryLayout.sequenceLayout(9, JAVA_INT));

            Stream<MemoryLayout> integers =
                    Stream.of(JAVA_BYTE, JAVA_SHORT, JAVA_CHAR, JAVA_BOOLEAN, JAVA_INT, JAVA_LONG,
                    JAVA_LONG, JAVA_LONG, JAVA_INT, JAVA_INT);
            Stream<MemoryLayout> floats =
                    Collections.nCopies(5, 0).stream().flatMap(i -> Stream.of(JAVA_FLOAT, JAVA_DOUBLE));
            FunctionDescriptor many =
                    FunctionDescriptor.of(JAVA_FLOAT, Stream.concat(integers, floats).toArray(MemoryLayout[]::new));
            System.out.println(down("relay_many", many.appendArgumentLayouts(ADDRESS)).invoke((byte) -1, (short) -2,
                    '\uffff',
                    true, -5, 6L << 40, 7L, 8L, -9, 10, 1f, 2d, 3f, 4d, 5f, 6d, 7f, 8d, 9.5f, 10d,
                            up("many", many, arena)));

            MemorySegment buffer = arena.allocate(100);
            FunctionDescriptor format =
                    FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS, JAVA_DOUBLE, JAVA_INT, ADDRESS, JAVA_DOUBLE);
            int length = (int) down("sprintf", format, Linker.Option.firstVariadicArg(2))
                    .invokeExact(buffer, text(arena, "%.2f %d %s %g"), 2.5, -3, text(arena, "text"), 1e100);
            System.out.println(new String(buffer.asSlice(0, length).toArray(JAVA_BYTE)));

            MemorySegment state = arena.allocate(Linker.Option.captureStateLayout());
            MethodHandle close =
                    down("close", FunctionDescriptor.of(JAVA_INT, JAVA_INT), Linker.Option.captureCallState("errno"));
            System.out.println((int) close.invokeExact(state, -1) + " " + state.get(JAVA_INT, 0));

            MemorySegment numbers = arena.allocate(20, 4).copyFrom(MemorySegment.ofArray(new int[] {5, -1, 4, 2, 3}));
            MemoryLayout pointer = ADDRESS.withTargetLayout(JAVA_INT);
            down("qsort", FunctionDescriptor.ofVoid(ADDRESS, JAVA_LONG, JAVA_LONG, ADDRESS))
                    .invoke(numbers, 5L, 4L, up("compare", FunctionDescriptor.of(JAVA_INT, pointer, pointer), arena));
            System.out.println(Arrays.toString(numbers.toArray(JAVA_INT)));

            MemorySegment onThread = up("onThread", FunctionDescriptor.of(JAVA_INT, JAVA_INT), arena);
            System.out.println(down("on_new_thread", FunctionDescriptor.of(JAVA_INT, ADDRESS)).invoke(onThread));
        }
    }

    /** JDK 21 has another name for the option, and passes no arrays. */
    static void critical() throws Throwable {
        boolean takesArrays = Runtime.version().feature() > 21;
        Linker.Option option = (Linker.Option) (takesArrays
                ? Linker.Option.class.getMethod("critical", boolean.class).invoke(null, true)
                : Linker.Option.class.getMethod("isTrivial").invoke(null));
        MethodHandle fill = down("memset", FunctionDescriptor.ofVoid(ADDRESS, JAVA_INT, JAVA_LONG), option);
        long sum = 0;
        for (int i = 0; i < 3000; i++) {
            MemorySegment segment = takesArrays && i % 2 == 0 ? MemorySegment.ofArray(new byte[5000])
                    : Arena.ofAuto().allocate(8);
            fill.invokeExact(segment.asSlice(3), i, 4L);
            sum += segment.get(JAVA_BYTE, 2) + segment.get(JAVA_BYTE, 3) * 3 + segment.get(JAVA_BYTE, 7);
        }
        System.out.println(sum);
    }

    public static void main(String[] args) throws Throwable {
        all();
        Thread.startVirtualThread(() -> {
            try {
                all();
            } catch (Throwable e) {
                e.printStackTrace(System.out);
            }
        }).join();
        critical();
        long sum = 0;
        for (int i = 0; i < 100_000; i++) sum = (long) ADD.invokeExact(-i, sum);
        System.out.println(sum + " " + LIBRARY.find("absent"));
        MemorySegment fail = up("fail", FunctionDescriptor.of(JAVA_INT, JAVA_INT), Arena.global());
        LINKER.downcallHandle(fail, FunctionDescriptor.of(JAVA_INT, JAVA_INT)).invoke(1);
        System.out.println("an upcall that throws ends the program");
    }
}
