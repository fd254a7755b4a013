// OutOfMemoryError can be caught again and again, also inside natives and locks, and the program goes on.
// flags: -Xmx16m
public class OutOfMemory {
    static final Object LOCK = new Object();
    static Object[] hoard;

    static void exhaust(int kind) {
        long[] model = new long[5000];
        synchronized (LOCK) {
            while (true) {
                hoard = new Object[] {hoard, switch (kind) {
                    case 0 -> new byte[300];
                    case 1 -> model.clone();
                    case 2 -> new int[20][20][20];
                    case 3 -> java.lang.reflect.Array.newInstance(String.class, 100_000);
                    default -> new long[1 << 28];
                }};
            }
        }
    }

    public static void main(String[] args) {
        for (int round = 0; round < 8; round++) {
            try {
                exhaust(round % 5);
            } catch (OutOfMemoryError e) {
                boolean kept = hoard != null;
                hoard = null;
                System.out.println(e.getMessage() + " " + kept + " " + Thread.holdsLock(LOCK));
            }
        }
    }
}
