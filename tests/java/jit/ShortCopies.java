// Copies of a constant, short length, which are compiled as loads and stores: overlapping, and then out of range.
// compiled: lambda$static$*
import java.util.Arrays;

public class ShortCopies {
    interface Copy { void run(char[] source, int from, char[] destination, int to); }

    static final Copy[] COPIES = {
        (source, from, destination, to) -> System.arraycopy(source, from, destination, to, 0),
        (source, from, destination, to) -> System.arraycopy(source, from, destination, to, 1),
        (source, from, destination, to) -> System.arraycopy(source, from, destination, to, 5),
        (source, from, destination, to) -> {
            for (int i = from; i < from + 3; i++) System.arraycopy(source, i, destination, to + i, 2);
        },
    };

    public static void main(String[] args) {
        char[] text = "abcdefghijklmnop".toCharArray(), other = new char[8];
        int[] edges = {0, 3, 4, 7, 8, 9, 11, 12, 15, 16, 17, -1, -4, Integer.MAX_VALUE, Integer.MIN_VALUE};
        for (Copy copy : COPIES) {
            int hash = 0;
            for (int i = 0; i < 20_000; i++) {
                text[i & 15] = (char) (i * 77);
                copy.run(text, i % 7, text, i % 5);
                hash = hash * 31 + text[i % 11];
            }
            for (char[] destination : new char[][] {other, text, null}) {
                for (int from : edges) {
                    for (int to : edges) {
                        try {
                            copy.run(text, from, destination, to);
                        } catch (IndexOutOfBoundsException | NullPointerException e) {
                            hash += e.getClass().getName().length();
                        }
                        hash = hash * 31 + Arrays.hashCode(text) + Arrays.hashCode(other);
                    }
                }
            }
            System.out.println(hash);
        }
    }
}
