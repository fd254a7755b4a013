// flags: -Xmx32m
import java.lang.ref.WeakReference;

/** Native code holds objects in each way that there is, while the collector moves them. */
public class ReferencesFromC {
    static volatile Object sink;
    static volatile boolean isDone;

    static native long keep(Object object, boolean isWeak);
    static native Object fetch(long reference);
    static native void drop(long reference);
    static native String kinds(Object object);
    static native int holdMany(int count);
    static native int walkAndDelete(int count);
    static native int inFrames(int count);
    static native void keepAndDrop(int count);
    static native void leaveFramePushed(Object object);
    static native void addOneSlowly(int[] numbers);

    static void churn() {
        for (int i = 0; i < 100; i++) sink = new byte[50_000];
    }

    static int[] large(int value) {
        int[] array = new int[10_000];
        array[0] = value;
        return array;
    }

    public static void main(String[] args) throws Exception {
        System.loadLibrary("ReferencesFromC");
        Object alive = new StringBuilder("alive");
        long strong = keep(new StringBuilder("strong"), false), weak = keep(alive, true), dying =
                keep(new Object(), true);
        churn();
        System.gc();
        System.out.println(fetch(strong) + " " + (fetch(weak) == alive) + " " + fetch(dying) + " " + keep(null, false));
        WeakReference<Object> watched = new WeakReference<>(fetch(strong));
        for (long reference : new long[] {strong, weak, dying}) drop(reference);
        System.gc();
        System.out.println(watched.get() + " " + kinds(alive));

        // All but the first would fill the heap if what they let go were kept.
        System.out.println(holdMany(20_000) + " " + walkAndDelete(2000) + " " + inFrames(2000));
        keepAndDrop(2000);
        for (int i = 0; i < 2000; i++) leaveFramePushed(large(i));

        Thread collector = new Thread(() -> {
            while (!isDone) churn();
        });
        collector.start();
        int total = 0;
        for (int i = 0; i < 100; i++) {
            int[] numbers = new int[100];
            addOneSlowly(numbers);
            for (int number : numbers) total += number;
        }
        isDone = true;
        collector.join();
        System.out.println(total);
    }
}
