import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

/** Names, arguments, results and locks of native methods, from cold code and from hot. */
public class NativeMethods {
    static class In_ner {
        static native int größe$();
    }

    static native int over(int number);
    static native int over(String[] words, long number);
    static native void absent(int[] numbers, String text);
    static native int registered(int number);
    static native void register(Class<?> type, String name, String descriptor, int version);

    static native boolean asBoolean(int bits);
    static native byte asByte(int bits);
    static native char asChar(int bits);
    static native short asShort(int bits);
    static native float half(float value);
    native double mix(byte b, char c, short s, boolean z, int i, long j, Object first, float f1, double d1, float f2,
            double d2, float f3, double d3, float f4, double d4, float f5, double d5, Object second, int last);
    native Object choose(Object first, Object second, int which);
    synchronized native int addLocked(int amount);
    static synchronized native boolean holdsOwnClass(boolean fails);

    int total;

    static void attempt(Runnable action) {
        try {
            action.run();
        } catch (Throwable e) {
            System.out.println(e + " at " + e.getStackTrace()[0]);
        }
    }

    static long round(NativeMethods object, int i) {
        Object first = new int[i & 7], second = i % 3 == 0 ? null : "second";
        long sum = (asBoolean(i << 4) ? 1 : 0) + asByte(i) + asChar(-i) + asShort(i * 7) + (long) half(i);
        sum += object.mix((byte) i, (char) -i, (short) -i, i % 2 == 0, i, -5L << 33, first, 1, 2, 3, 4, 5, 6, 7, 8,
                9, i,
                second, -i);
        Object chosen = object.choose(first, second, i % 3);
        sum += chosen == first ? 1 : chosen == object ? 2 : chosen == null ? 3 : 4;
        try {
            return sum + object.addLocked(1) % 1 + (holdsOwnClass(i % 1000 == 0) ? 1 : 0) + registered(i);
        } catch (IllegalStateException e) {
            return sum + (Thread.holdsLock(NativeMethods.class) ? -1 : e.getStackTrace().length);
        }
    }

    public static void main(String[] args) throws Throwable {
        attempt(() -> over(1));
        System.loadLibrary("NativeMethods");
        System.out.println(over(1) + " " + over(new String[3], 2) + " " + In_ner.größe$() + " " + registered(10));
        attempt(() -> absent(null, null));
        System.out.println(NativeMethods.class.getDeclaredMethod("over", int.class).invoke(null, 5));
        MethodType type = MethodType.methodType(float.class, float.class);
        System.out.println((float) MethodHandles.lookup().findStatic(NativeMethods.class, "half", type).invoke(5f));

        NativeMethods object = new NativeMethods();
        Thread rival = new Thread(() -> {
            for (int i = 0; i < 20_000; i++) object.addLocked(2);
        });
        rival.start();
        for (int version = 1; version <= 2; version++) {
            register(NativeMethods.class, "registered", "(I)I", version);
            long sum = 0;
            for (int i = 0; i < 20_000; i++) sum += round(object, i);
            System.out.println(sum);
        }
        rival.join();
        System.out.println(object.total);

        register(NativeMethods.class, "", "", 0);
        attempt(() -> round(object, 1));
        System.out.println(over(7));
        attempt(() -> register(NativeMethods.class, "registered", "(J)I", 1));
        attempt(() -> register(NativeMethods.class, "main", "([Ljava/lang/String;)V", 1));
    }
}
