// The destination of a copy that never runs is no array, and has a negative field where a length would be.
// flags: -Xbatch -XX:CompileThreshold=200
// compiled: copyFrom
// variants: -XX:+AssertFacts
public class CopyToNoArray {
    static class Point { int x = -1; }

    static int copyFrom(Object[] source, Object destination, int first, int rounds) {
        int sum = 0;
        for (int i = 0; i < rounds; i++) {
            if (i >= first) System.arraycopy(source, 0, destination, 0, 2);
            sum += i;
        }
        return sum;
    }

    public static void main(String[] args) {
        Object[] source = {"a", "b", "c"};
        for (int i = 0; i < 3000; i++) copyFrom(source, new Object[3], 1, 30);
        System.out.println(copyFrom(source, new Point(), 40, 30));
    }
}
