// Handler selection, finally on every exit, suppression, and locals and locks after unwinding.
import java.util.Arrays;

public class ExceptionFlow {
    record Resource(String name, boolean fails) implements AutoCloseable {
        public void close() {
            System.out.println("close " + name);
            if (fails) throw new IllegalStateException(name);
        }
    }

    static void raise(int kind) throws Exception {
        switch (kind) {
            case 1: throw new java.io.FileNotFoundException("checked");
            case 2: throw new NumberFormatException("subclass");
            case 3: throw new InternalError("error");
            case 4: throw null;
        }
    }

    static synchronized long unwind(int depth, int kind) throws Exception {
        try {
            if (depth == 0) raise(kind);
            return depth == 0 ? 0 : 1L + unwind(depth - 1, kind);
        } catch (ArithmeticException unrelated) {
            return -1;
        } finally {
            System.out.print(depth);
        }
    }

    static int keepsResult() { int x = 1; try { return x; } finally { x = 2; } }
    static int replacesThrow() { try { throw new Error(); } finally { return 3; } }

    public static void main(String[] args) {
        for (int kind = 0; kind < 5; kind++) {
            long progress = 1;
            try {
                try {
                    progress = 2;
                    progress = 10 + unwind(3, kind);
                } catch (java.io.IOException | IllegalArgumentException e) {
                    progress *= 100;
                    if (kind == 2) throw new RuntimeException("wrapped", e);
                    continue;
                } finally {
                    System.out.print(" finally " + progress++);
                }
            } catch (Throwable e) {
                System.out.print(" " + e.getClass().getName() + " " + e.getCause());
            } finally {
                System.out.println(" " + progress + " " + Thread.holdsLock(ExceptionFlow.class));
            }
        }
        System.out.println(keepsResult() + " " + replacesThrow());
        try (var a = new Resource("a", true); Resource none = null; var b = new Resource("b", false); var c = new Resource("c", true)) {
            raise(1);
        } catch (Exception e) {
            System.out.println(e + Arrays.toString(e.getSuppressed()));
        }
        int[] cells = {1, 2, 0};
        int index = 0, quotient = 7;
        try {
            while (true) quotient = 12 / cells[index++];
        } catch (ArithmeticException e) {
            System.out.println(index + " " + quotient);
        }
    }
}
