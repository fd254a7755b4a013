// Copying, filling, comparing and hashing arrays at every short length, and the checks that these keep when hot.
// flags: -Xbatch
// compiled: primitives objects
import java.util.*;

public class ArrayIntrinsics {
    static long primitives(int length, int at) {
        byte[] bytes = new byte[length];
        char[] chars = new char[length];
        long[] longs = new long[length];
        double[] doubles = new double[length];
        Arrays.fill(bytes, at, length, (byte) -length);
        Arrays.fill(chars, 0, at, '\ufffe');
        longs[at] = -1L << at;
        doubles[at] = at % 2 == 0 ? -0.0 : Double.NaN;
        byte[] copy = bytes.clone();
        System.arraycopy(copy, 0, copy, 1, length - 1);
        System.arraycopy(longs, at, longs, 0, length - at);
        return Arrays.hashCode(copy) + 3L * Arrays.hashCode(Arrays.copyOf(chars, at + 2)) + 5 * Arrays.mismatch(bytes, copy)
            + 7 * Arrays.compare(chars, 0, at, chars, length - at, length) + 11 * Arrays.mismatch(doubles, new double[length])
            + (Arrays.equals(bytes, copy) ? 13 : 0) + Arrays.copyOfRange(longs, 0, length + 1)[0] + Objects.checkIndex(at, length);
    }

    static int objects(Object[] from, Object[] to, int length, Class<? extends Object[]> type) {
        System.arraycopy(from, 0, to, 0, length);
        Object[] copy = Arrays.copyOf(from, length + 1, type);
        return copy.getClass().getName().length() + (copy[length] == null ? 1 : 0) + (type.isInstance(to.clone()) ? 2 : 0);
    }

    public static void main(String[] args) {
        for (int length = 1; length <= 70; length++) {
            long hash = 0;
            for (int at = 0; at < length; at++) hash = hash * 31 + primitives(length, at);
            System.out.println(hash);
        }
        long sum = 0;
        Object[] strings = {"a", "b", null}, mixed = {"a", 2, "c"};
        for (int i = 0; i < 12_000; i++) sum += objects(strings, new String[3], i % 4, String[].class);
        System.out.println(sum);
        for (int kind = 0; kind < 5; kind++) {
            Object[] to = kind == 0 ? new String[3] : new Object[3];
            try {
                objects(kind == 4 ? null : mixed, to, kind == 2 ? 4 : kind == 3 ? -1 : 3, String[].class);
            } catch (RuntimeException e) {
                System.out.println(e.getClass() + Arrays.toString(to));
            }
        }
    }
}
