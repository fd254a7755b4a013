// Arrays of all sizes start out zeroed, keep their contents, and give their space back.
// flags: -Xmx96m
import java.util.Arrays;

public class LargeArrays {
    public static void main(String[] args) {
        byte[][] kept = new byte[3][];
        byte[] zeros = new byte[1 << 16], ones = new byte[1 << 16];
        Arrays.fill(ones, (byte) 1);
        long sum = 0;
        for (int round = 0; round < 60; round++) {
            byte[] array = new byte[(1 << 4 + round % 20) + round];
            for (int at = 0; at < array.length; at += ones.length) {
                int length = Math.min(ones.length, array.length - at);
                for (int i = 0; i < length; i += 509) sum += array[at + i];
                sum += array[at + length - 1];
                System.arraycopy(ones, 0, array, at, length);
            }
            byte[] old = kept[round % 3];
            if (old != null) System.out.println(sum + " " + old.length + " " + old[0] + old[old.length / 2] + old[old.length - 1]);
            kept[round % 3] = array;
        }
        kept = null;
        for (int round = 0; round < 3; round++) System.out.println(new long[6 << 20].length);
        System.out.println(Arrays.equals(zeros, new byte[1 << 16]));
    }
}
