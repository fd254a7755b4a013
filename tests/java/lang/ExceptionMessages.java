// The messages of exceptions that the VM itself throws, and which check comes first.
public class ExceptionMessages {
    static Object sink;

    static void report(Runnable action) {
        try {
            action.run();
            System.out.println("no exception");
        } catch (RuntimeException | OutOfMemoryError e) {
            System.out.println(e);
        }
    }

    static void copy(Object from, int start, Object to, int at, int length) {
        report(() -> System.arraycopy(from, start, to, at, length));
    }

    public static void main(String[] args) {
        int zero = args.length;
        int[] ints = new int[3];
        Object[] strings = new String[3], mixed = {"a", 1, "c"};
        report(() -> sink = 1 / zero);
        report(() -> sink = 1L % zero);
        report(() -> sink = (zero + 1) / 0);
        report(() -> sink = ints[3]);
        report(() -> ints[zero - 1] = 1);
        report(() -> sink = new byte[0][Integer.MIN_VALUE & zero].length + (new double[1])[Integer.MIN_VALUE]);
        report(() -> ints[5] = 1 / zero);
        report(() -> ints[5] += 1 / zero);
        report(() -> strings[0] = 1);
        report(() -> strings[0] = ints);
        report(() -> strings[3] = 1);
        report(() -> sink = new int[zero - 1]);
        report(() -> sink = new String[zero - 2]);
        report(() -> sink = new long[0][zero - 3]);
        report(() -> sink = new long[Integer.MAX_VALUE]);
        for (Object value : new Object[] {1, ints, strings, new ExceptionMessages()}) {
            report(() -> sink = (String) value);
            report(() -> sink = (ExceptionMessages[]) value);
            report(() -> sink = (java.sql.Wrapper) value);
        }
        copy(null, 0, ints, 0, 0);
        copy("text", 0, ints, 0, 0);
        copy(ints, 0, "text", 0, 0);
        copy(ints, 0, new long[3], 0, 0);
        copy(ints, 0, strings, 0, 1);
        copy(strings, 0, ints, 0, 1);
        for (Object array : new Object[] {ints, strings}) {
            copy(array, -1, array, 0, 1);
            copy(array, 0, array, -1, 1);
            copy(array, 0, array, 0, -1);
            copy(array, 2, array, 0, 2);
            copy(array, 0, array, 4, 0);
            copy(array, 1, array, 1, Integer.MAX_VALUE);
        }
        copy(mixed, 0, strings, 0, 3);
        copy(new Integer[] {1}, 0, strings, 0, 1);
        copy(new Integer[] {null}, 0, strings, 2, 1);
        System.out.println(java.util.Arrays.toString(strings));
    }
}
