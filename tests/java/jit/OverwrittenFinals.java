// Final fields that reflection or Unsafe writes, while compiled code knows their objects.
// flags: -Xbatch
// compiled: inLoop inOuterLoop byUnsafe size order isText
import java.lang.reflect.Field;
import java.util.*;
import sun.misc.Unsafe;

public class OverwrittenFinals {
    static class Level {
        final long height;

        Level(long height) { this.height = height; }
    }

    static final Set<String> NAMES = Collections.unmodifiableSet(new HashSet<>(Set.of("one")));
    static final TreeMap<String, String> MAP = new TreeMap<>(Comparator.naturalOrder());
    static final Object TEXT = new StringBuilder("text");
    static Field height;
    static Unsafe unsafe;
    static long heightOffset;

    static long inLoop() throws Exception {
        Level level = new Level(1);
        while (level.height < 5) height.setLong(level, level.height + 1);
        return level.height;
    }

    static long inOuterLoop() throws Exception {
        Level level = new Level(1);
        long sum = 0;
        for (int i = 0; i < 3; i++) {
            for (int j = 0; j < 3; j++) sum += level.height;
            height.setLong(level, sum);
        }
        return sum;
    }

    static long byUnsafe() {
        Level level = new Level(1);
        long sum = 0;
        for (int i = 0; i < 4; i++) {
            sum += level.height;
            unsafe.putLong(level, heightOffset, sum);
        }
        return sum;
    }

    static int size() {
        return NAMES.size();
    }

    static int order() {
        return MAP.comparator().compare("a", "b");
    }

    // Hot code may go on with the old object or see the new one, but must not mix them up.
    static boolean isText() {
        return !(TEXT instanceof StringBuilder text) || text.length() == 4;
    }

    static void readConstants() {
        long sizes = 0, orders = 0;
        for (int i = 0; i < 50_000; i++) {
            sizes += size();
            orders += order();
        }
        System.out.println(sizes + " " + orders);
    }

    static void overwrite(Object holder, Class<?> declaring, String name, Object value) throws Exception {
        unsafe.putObjectVolatile(holder, unsafe.objectFieldOffset(declaring.getDeclaredField(name)), value);
    }

    public static void main(String[] args) throws Exception {
        Field instance = Unsafe.class.getDeclaredField("theUnsafe");
        instance.setAccessible(true);
        unsafe = (Unsafe) instance.get(null);
        height = Level.class.getDeclaredField("height");
        height.setAccessible(true);
        heightOffset = unsafe.objectFieldOffset(height);
        long[] sums = new long[3];
        for (int i = 0; i < 5000; i++) {
            sums[0] += inLoop();
            sums[1] += inOuterLoop();
            sums[2] += byUnsafe();
        }
        System.out.println(Arrays.toString(sums));

        readConstants();
        overwrite(NAMES, NAMES.getClass().getSuperclass(), "c", Set.of("one", "two"));
        overwrite(MAP, TreeMap.class, "comparator", Comparator.reverseOrder());
        readConstants();

        for (int i = 0; i < 50_000; i++) isText();
        long offset = unsafe.staticFieldOffset(OverwrittenFinals.class.getDeclaredField("TEXT"));
        for (Object other : new Object[] {new int[] {7, 7, 7, 7}, null}) {
            unsafe.putObject(OverwrittenFinals.class, offset, other);
            System.out.println(isText());
        }
    }
}
