// flags: -Xmx1g -Xms1g -XX:MaxMetaspaceSize=100m
// Dropped classes are unloaded although the heap has room, and kept ones end in OutOfMemoryError.
import java.io.*;
import java.lang.management.*;
import java.util.*;

public class MetadataAlone {
    /** A class with 64 KB of code that never runs. */
    static byte[] largeClass() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        out.writeLong(0xcafebabe_00000034L);
        String[] texts = {"Large", "java/lang/Object", "run", "()V", "Code"};
        out.writeShort(texts.length + 3);
        for (String text : texts) {
            out.writeByte(1);
            out.writeUTF(text);
        }
        out.write(new byte[] {7, 0, 1, 7, 0, 2});
        for (int word : new int[] {0x21, 6, 7, 0, 0, 1, 0x9, 3, 4, 1, 5}) out.writeShort(word);
        byte[] code = new byte[65535];
        code[code.length - 1] = (byte) 0xb1;
        out.writeInt(code.length + 12);
        out.writeInt(0);
        out.writeInt(code.length);
        out.write(code);
        out.write(new byte[6]);
        return bytes.toByteArray();
    }

    static Class<?> define(byte[] bytes) {
        return new ClassLoader(null) {
            final Class<?> defined = defineClass("Large", bytes, 0, bytes.length);
        }.defined;
    }

    public static void main(String[] args) throws Exception {
        byte[] bytes = largeClass();
        ClassLoadingMXBean classes = ManagementFactory.getClassLoadingMXBean();
        int most = 0, before = classes.getLoadedClassCount();
        for (int i = 0; i < 3000; i++) {
            define(bytes);
            if (i % 50 == 0) most = Math.max(most, classes.getLoadedClassCount() - before);
        }
        System.out.println(most < 1000);

        List<Class<?>> kept = new ArrayList<>();
        try {
            while (kept.size() < 3000) kept.add(define(bytes));
        } catch (OutOfMemoryError e) {
            int count = kept.size();
            kept.clear();
            System.out.println(e.getMessage() + " " + (count > 500));
        }
        System.out.println(define(bytes));
    }
}
