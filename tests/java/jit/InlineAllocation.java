// flags: -Xbatch
// Clones, small matrices, array stores, digests and caller-sensitive calls, as compiled code does them without the runtime.
// compiled: main matrix store InlineAllocation$Point::copy InlineAllocation$Other::caller
import java.lang.invoke.MethodHandles;
import java.security.MessageDigest;
import java.util.*;

public class InlineAllocation {
    static class Point implements Cloneable {
        boolean flag = true;
        byte small = -3;
        double real = 0.5;
        volatile long wide;
        Object link = "link";

        Point copy() throws CloneNotSupportedException { return (Point) clone(); }
        @Override public String toString() { return getClass().getSimpleName() + flag + small + real + wide + link; }
    }

    static class Labelled extends Point {
        int label = 7;
        @Override public String toString() { return super.toString() + label; }
    }

    static class Plain {
        Object copy() throws CloneNotSupportedException { return clone(); }
    }

    static class Other {
        static Class<?> caller() { return MethodHandles.lookup().lookupClass(); }
    }

    static int matrix(int columns) {
        try {
            long[][] none = new long[0][columns], some = new long[3][columns];
            some[1][0] = 5;
            return Arrays.deepHashCode(some) + none.length;
        } catch (NegativeArraySizeException | ArrayIndexOutOfBoundsException e) {
            return e.getClass().getName().length();
        }
    }

    static int store(Object[] array, Object value) {
        try {
            array[0] = value;
            return 1;
        } catch (ArrayStoreException e) {
            return 2;
        }
    }

    public static void main(String[] args) throws Exception {
        Object[][] arrays = {new Comparable<?>[1], new Number[1], new Point[1], new AbstractList<?>[1], new Object[1][], new Stack<?>[1]};
        Object[] values = {"text", 1, new Labelled(), new Stack<>(), new String[0], null, new int[0]};
        MessageDigest[] digests = {MessageDigest.getInstance("SHA-1"), MessageDigest.getInstance("SHA-224"), MessageDigest.getInstance("SHA-256")};
        Point point = new Point();
        int hash = 0;
        for (int i = 0; i < 80_000; i++) {
            if (i == 75_000) point = new Labelled();
            point = point.copy();
            point.wide += i;
            hash = hash * 31 + matrix(i > 70_000 ? i % 4 - 1 : 2) + store(arrays[i % 6], values[i % 7]) + Other.caller().getName().length();
            digests[i % 3].update((byte) hash);
            try {
                hash += i % 100 == 0 ? new Plain().copy().hashCode() : 0;
            } catch (CloneNotSupportedException e) {
                hash++;
            }
        }
        System.out.println(hash + " " + point);
        for (MessageDigest digest : digests) System.out.println(HexFormat.of().formatHex(digest.digest(new byte[1000])));
    }
}
