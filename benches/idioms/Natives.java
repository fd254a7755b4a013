// Library calls that end in native methods.
import java.nio.*;
import java.util.*;

public class Natives {
    static class bufferBulk implements Idiom.Body {
        ByteBuffer b = ByteBuffer.allocateDirect(65536);
        byte[] x = Idiom.bytes(32);

        public long run() {
            b.clear();
            for (int i = 0; i < 2000; i++) b.put(x);
            b.flip();
            for (int i = 0; i < 2000; i++) b.get(x);
            return x[3];
        }
    }

    static class millis implements Idiom.Body {
        public long run() {
            long s = 0;
            for (int i = 0; i < 2000; i++) s += System.currentTimeMillis() > 0 ? 1 : 0;
            return s;
        }
    }

    static class classCast implements Idiom.Body {
        Object[] a = {"a", 1, 2.0, "b"};
        Class<?>[] c = {String.class, Number.class, Comparable.class};

        public long run() {
            long s = 0;
            for (int i = 0; i < 6000; i++) {
                Object o = a[i & 3];
                Class<?> k = c[i % 3];
                if (k.isInstance(o) && k.cast(o) != null) s++;
            }
            return s;
        }
    }

    static class weakMap implements Idiom.Body {
        String[] w = Idiom.words(3000, 200);
        Map<String, Integer> m = new WeakHashMap<>();
        {
            for (String x : w) m.put(x, x.length());
        }

        public long run() {
            long s = 0;
            for (String x : w) s += m.get(x);
            return s;
        }
    }

    static class substring implements Idiom.Body {
        String t = String.join(" ", Idiom.words(3000, 100));
        String keep;

        public long run() {
            long s = 0;
            for (int i = 0, j; (j = t.indexOf(' ', i)) >= 0; i = j + 1) s += (keep = t.substring(i, j)).length();
            return s;
        }
    }
}
