// Buffers, copies and allocation.
import java.io.*;
import java.lang.foreign.*;
import java.nio.*;
import java.util.*;

public class Memory {
    static long rw(ByteBuffer b) {
        b.clear();
        for (int i = 0; i < 2000; i++) b.putInt(i).putLong(i * 7L).putShort((short) i).put((byte) i);
        b.flip();
        long s = 0;
        while (b.hasRemaining()) s += b.getInt() + b.getLong() + b.getShort() + b.get();
        return s;
    }

    static class heapBuffer implements Idiom.Body {
        ByteBuffer b = ByteBuffer.allocate(32000);

        public long run() {
            return rw(b);
        }
    }

    static class directBuffer implements Idiom.Body {
        ByteBuffer b = ByteBuffer.allocateDirect(32000);

        public long run() {
            return rw(b);
        }
    }

    static class segment implements Idiom.Body {
        MemorySegment m = Arena.ofConfined().allocate(40000, 8);

        public long run() {
            for (int i = 0; i < 10000; i++) m.setAtIndex(ValueLayout.JAVA_INT, i, i);
            long s = 0;
            for (int i = 0; i < 10000; i++) s += m.getAtIndex(ValueLayout.JAVA_INT, i);
            return s;
        }
    }

    static class dataStream implements Idiom.Body {
        public long run() throws IOException {
            var o = new ByteArrayOutputStream();
            var d = new DataOutputStream(o);
            for (int i = 0; i < 1000; i++) {
                d.writeInt(i);
                d.writeUTF("name");
                d.writeByte(i);
            }
            var in = new DataInputStream(new ByteArrayInputStream(o.toByteArray()));
            long s = 0;
            for (int i = 0; i < 1000; i++) s += in.readInt() + in.readUTF().length() + in.readByte();
            return s;
        }
    }

    static class arraysSort implements Idiom.Body {
        int[] a = Idiom.ints(5000, 1 << 30);

        public long run() {
            int[] c = a.clone();
            Arrays.sort(c);
            return c[99];
        }
    }

    static class arraysFill implements Idiom.Body {
        int[] a = new int[4000];
        long[] l = new long[2000];
        Object[] o = new Object[2000];

        public long run() {
            for (int i = 0; i < 10; i++) {
                Arrays.fill(a, i);
                Arrays.fill(l, -i);
                Arrays.fill(o, null);
            }
            return a[5] + l[5];
        }
    }

    static class refCopy implements Idiom.Body {
        List<Integer> l = new ArrayList<>();
        {
            for (int i = 0; i < 500; i++) l.add(i);
        }

        public long run() {
            for (int i = 0; i < 500; i++) l.add(0, l.remove(499));
            return l.get(7);
        }
    }

    static class refSwap implements Idiom.Body {
        String[] w = Idiom.words(1024, 100);

        static <T> void swap(T[] a, int i, int j) {
            T t = a[i];
            a[i] = a[j];
            a[j] = t;
        }

        public long run() {
            for (int r = 0; r < 10; r++)
                for (int i = 0; i < 512; i++) swap(w, i, 1023 - i);
            return w[3].length();
        }
    }

    static class allocArrays implements Idiom.Body {
        Object keep;
        int[] n = Idiom.ints(3000, 200);

        public long run() {
            long s = 0;
            for (int x : n) {
                byte[] b = new byte[x];
                keep = b;
                s += b.length;
            }
            return s;
        }
    }

    static class allocLarge implements Idiom.Body {
        Object keep;
        int n = 1 << 19;

        public long run() {
            int[] a = new int[n];
            keep = a;
            a[77] = 1;
            return a.length;
        }
    }

    static class cloneSmall implements Idiom.Body {
        enum C { A, B, C, D }

        int[] a = Idiom.ints(9, 9);
        Object keep;

        public long run() {
            long s = 0;
            for (int i = 0; i < 4000; i++) {
                int[] c = a.clone();
                keep = c;
                s += c[i % 9] + C.values()[i & 3].ordinal();
            }
            return s;
        }
    }

    static class linked implements Idiom.Body {
        static class N {
            N next;
            int v;
        }

        N h;
        {
            for (int i = 0; i < 2000; i++) {
                N n = new N();
                n.v = i;
                n.next = h;
                h = n;
            }
        }

        public long run() {
            long s = 0;
            for (int r = 0; r < 5; r++)
                for (N n = h; n != null; n = n.next) s += n.v;
            return s;
        }
    }
}
