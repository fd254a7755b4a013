// The dup and pop forms, and operands that wait on the stack while their source changes.
import java.util.Arrays;

public class OperandStack {
    int narrow;
    long wide;
    static double shared;
    static int counter;

    static int bump() { return ++counter; }
    static long bumpWide() { return ++counter; }
    static String three(int a, long b, int c) { return a + "," + b + "," + c; }

    public static void main(String[] args) {
        OperandStack self = new OperandStack();
        int[] ints = new int[4];
        long[] longs = new long[4];
        double[] doubles = {1.5, 2.5};
        int i = args.length + 1;
        long l = i;
        System.out.println((self.narrow = ints[i] = i = 3) + " " + (self.wide = longs[i] = l = 1L << 40) + " " + (shared = doubles[0] *= 3));
        System.out.println(self.narrow++ + --self.wide + ints[1]++ + ++longs[3] + doubles[1]-- + shared++);
        bump();
        bumpWide();

        i = 1;
        System.out.println(i + (i = 5) + i);
        System.out.println(i++ + i++ * i-- - --i);
        i = i++;
        i += i += 2;
        System.out.println(three(i, i++, i) + " " + three(i, l = i = 7, i += 1000));
        System.out.println(l + (l = 2) * l-- - l);
        i = 0;
        ints[i] = i = 2;
        ints[i++] += ints[i--] + i;
        int[] before = ints;
        ints[0] = (ints = new int[] {9})[0];
        System.out.println(Arrays.toString(before) + Arrays.toString(ints) + Arrays.toString(longs) + i);

        System.out.println(counter + bump() + counter);
        counter += bump();
        System.out.println(counter + " " + (self.narrow + (self.narrow = 50)));
        for (int round = 0; round < 3; round++) {
            System.out.println(three(i, round == 1 ? i = 40 : l++, i) + " " + (i + (round > 0 && ++i > 0 ? i : -i)));
            System.out.println(l + switch (round) {
                case 0 -> l = 100;
                case 1 -> { for (int n = 0; n < 3; n++) l += n; yield l; }
                default -> -l;
            });
            System.out.println(new StringBuilder(round == 0 ? "new" : new String(round == 1 ? "nested" : "twice")));
        }
        int a = 1, b = 2;
        a = b + 0 * (b = a);
        a ^= b ^= a ^= b;
        System.out.println(a + " " + b);
    }
}
