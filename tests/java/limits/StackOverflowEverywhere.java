// The stack overflows at every step of natives, class initialisers, linking and locks, hot and cold, and all goes on.
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.util.function.IntSupplier;

public class StackOverflowEverywhere {
    interface Action { int run() throws Throwable; }

    record Point(int x, int y) {}

    static final Object LOCK = new Object();
    static final MethodHandle TWICE = twiceHandle();
    static int entered, left;

    static class Bottomless { static int value = forever(0); }
    static class Shallow { static int value = 42; }
    static class Unloaded { int value = 7; }

    static MethodHandle twiceHandle() {
        try {
            MethodType type = MethodType.methodType(int.class, int.class);
            return MethodHandles.lookup().findStatic(StackOverflowEverywhere.class, "twice", type);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static int twice(int x) { return 2 * x; }
    static int forever(int n) { return forever(n + 1) + 1; }

    /** Tries the action with no stack left, then with one more frame each time, until it fits. */
    static int atTheBrink(Action action) throws Throwable {
        try {
            return atTheBrink(action);
        } catch (StackOverflowError e) {
            return action.run();
        }
    }

    static synchronized int locking(Point point) {
        synchronized (LOCK) {
            entered++;
            try {
                synchronized (point) { return locking(new Point(point.y, point.x + 1)); }
            } finally {
                left++;
            }
        }
    }

    /** Its guards first fail when the stack is full, so its frames are rebuilt there. */
    static int changing(int n, IntSupplier source) {
        Point point = new Point(n, source.getAsInt());
        if (n == 0) return point.y;
        try {
            return changing(n - 1, source) + point.x - n;
        } catch (StackOverflowError e) {
            return point.y + point.x - n;
        }
    }

    static int outOfBounds(int[] array) {
        try {
            return array[5];
        } catch (IndexOutOfBoundsException e) {
            return e.getMessage().length();
        }
    }

    static void overflowAll() throws Throwable {
        Action[] actions = {
            () -> new int[] {1, 2, 3}.clone().length,
            () -> Array.getLength(Array.newInstance(String.class, 3, 4)),
            () -> new Throwable().getStackTrace().length > 2 ? 1 : 0,
            () -> new String("interned").intern().length(),
            () -> outOfBounds(new int[2]),
            () -> (int) TWICE.invokeExact(21),
            () -> Class.forName("java.lang.String").getName().length(),
            () -> { synchronized (LOCK) { LOCK.notifyAll(); return twice(LOCK.hashCode() & 0); } },
        };
        for (Action action : actions) {
            int expected = action.run(), same = 0;
            for (int round = 0; round < 4; round++) same += atTheBrink(action) == expected ? 1 : 0;
            System.out.println(expected + " " + same + " " + Thread.holdsLock(LOCK));
        }
        for (int round = 0; round < 30; round++) {
            try {
                locking(new Point(0, 0));
            } catch (StackOverflowError e) {
                boolean held = Thread.holdsLock(LOCK) || Thread.holdsLock(StackOverflowEverywhere.class);
                if (held || entered != left || round == 29) System.out.println(held + " " + (entered - left));
            }
        }
        int sum = 0;
        for (int round = 0; round < 2000; round++) sum += changing(20, () -> 1);
        for (int round = 0; round < 5; round++) sum += changing(Integer.MAX_VALUE, () -> 2);
        System.out.println(sum);
        for (int round = 0; round < 3; round++) {
            try {
                System.out.println(Bottomless.value);
            } catch (StackOverflowError | NoClassDefFoundError e) {
                System.out.println(e.getClass().getName());
            }
        }
        // Whether the initialiser itself overflows depends on the sizes of frames.
        Class.forName("StackOverflowEverywhere$Shallow", false, StackOverflowEverywhere.class.getClassLoader());
        try {
            sum = atTheBrink(() -> Shallow.value);
        } catch (NoClassDefFoundError e) {
            sum = 42;
        }
        System.out.println(sum + " " + atTheBrink(() -> new Unloaded().value));
    }

    public static void main(String[] args) throws Exception {
        Thread thread = new Thread(null, () -> {
            try {
                overflowAll();
            } catch (Throwable e) {
                System.out.println(e);
            }
        }, "small", 256 << 10);
        thread.start();
        thread.join();
    }
}
