// Copies of primitives whose number is known only at run time: every short length and overlap, and then out of range.
// compiled: copy
import java.util.Arrays;

public class MovedElements {
    static void copy(byte[] source, int from, byte[] destination, int to, int count) { System.arraycopy(source, from, destination, to, count); }
    static void copy(char[] source, int from, char[] destination, int to, int count) { System.arraycopy(source, from, destination, to, count); }
    static void copy(int[] source, int from, int[] destination, int to, int count) { System.arraycopy(source, from, destination, to, count); }
    static void copy(long[] source, int from, long[] destination, int to, int count) { System.arraycopy(source, from, destination, to, count); }

    static byte[] bytes = new byte[32];
    static char[] chars = new char[32];
    static int[] ints = new int[32];
    static long[] longs = new long[32];

    static void copyIn(int kind, int from, int to, int count) {
        switch (kind) {
            case 0 -> copy(bytes, from, bytes, to, count);
            case 1 -> copy(chars, from, chars, to, count);
            case 2 -> copy(ints, from, ints, to, count);
            default -> copy(longs, from, longs, to, count);
        }
    }

    static int hash() {
        return Arrays.hashCode(bytes.clone()) + Arrays.hashCode(chars) + Arrays.hashCode(ints) + Arrays.hashCode(longs);
    }

    public static void main(String[] args) {
        int hash = 0, most = Integer.MAX_VALUE;
        // Only its first failure meets a method's guard, so each kind fails in another way.
        int[][] faults = {{30, 0, 3}, {0, most, most}, {4, -1, 2}, {5, 5, -1}};
        for (int i = 0; i < 16_000; i++) {
            for (int j = i % 3; j < 32; j += 3) longs[j] = (ints[j] = i * 0x9e3779b9 + j * 0x01010101) * 0x100000003L;
            for (int j = i % 3; j < 32; j += 3) bytes[j] = (byte) (chars[j] = (char) ints[j]);
            copyIn(i & 3, i % 7, i % 11, i % 19);
            hash = hash * 31 + hash();
        }
        System.out.println(hash);
        for (int i = 0; i < 16; i++) {
            int[] fault = faults[(i + i / 4) & 3];
            try {
                copyIn(i & 3, fault[0], fault[1], fault[2]);
            } catch (IndexOutOfBoundsException e) {
                System.out.println(e.getMessage() + " " + hash());
            }
        }
    }
}
