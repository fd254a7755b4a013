// Native methods that compiled code runs as routines or nodes, and the cases in which those decline.
// compiled: reflect copies bulk search
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.*;

public class ShortNatives {
    static class Base implements Cloneable {
        Object name = "base";
        Object copy() throws CloneNotSupportedException { return clone(); }
    }

    static class Wide extends Base { long number = 7; }

    static class Plain {
        Object copy() throws CloneNotSupportedException { return clone(); }
    }

    static int reflect(Object array, Class<?> type, int length) {
        int sum = Array.getLength(array) + (type.isHidden() ? 9 : 0);
        for (Class<?> next = type; next != null; next = next.getSuperclass()) sum = sum * 31 + next.getName().length();
        Object made = Array.newInstance(type, length);
        return sum + Array.getLength(made) + made.getClass().getName().length();
    }

    static int copies(Base base, Object[] array, WeakReference<Object> weak) throws Exception {
        Base copy = (Base) base.copy();
        Object[] other = array.clone();
        int sum = copy instanceof Wide wide ? (int) wide.number : 1;
        return sum + (copy != base && copy.name == weak.get() ? 10 : 0) + Arrays.hashCode(other) + other.getClass().getName().length();
    }

    static int bulk(ByteBuffer buffer, byte[] bytes, int length) {
        bytes[0]++;
        buffer.clear().put(bytes, 0, length).put(length, bytes[0]).get(1, bytes, 0, length);
        return bytes[0] + bytes[length - 1] + buffer.get(0);
    }

    static int search(String text, String other, char letter, int from) {
        char[] chars = text.toCharArray();
        int sum = text.indexOf(letter, from) * 31 + text.indexOf(other, from) + text.compareTo(other) + Arrays.hashCode(chars);
        return sum * 31 + text.substring(from % text.length()).hashCode() + text.compareTo(text.substring(0, from % text.length()) + "\u0100");
    }

    public static void main(String[] args) throws Exception {
        Runnable lambda = () -> {};
        Object[] arrays = {new int[3], new String[] {"a", "b"}, new Integer[] {1, 2, 3}, new byte[0][]};
        Class<?>[] types = {int.class, Stack.class, List.class, String[].class, Wide.class};
        Base[] bases = {new Base(), new Wide()};
        WeakReference<Object> weak = new WeakReference<>("base");
        ByteBuffer buffer = ByteBuffer.allocateDirect(100);
        byte[] bytes = new byte[64];
        Random random = new Random(3);
        int hash = 0;
        for (int i = 0; i < 12_000; i++) {
            hash = hash * 31 + reflect(arrays[i & 3], types[i % 5], i % 50) + copies(bases[i & 1], (Object[]) arrays[1 + i % 3], weak);
            hash = hash * 31 + bulk(buffer, bytes, 8 + i % 50);
        }
        System.out.println(hash);
        char[] letters = new char[700];
        for (int i = 0; i < letters.length; i++) letters[i] = i % 300 == 5 ? '\u20ac' : (char) ('a' + random.nextInt(i < 400 ? 3 : 9));
        for (int i = 0; i < 3000; i++) {
            String text = new String(letters, 0, 6 + i * 7 % 690), other = new String(letters, i % 690, i % 5);
            hash = hash * 31 + search(text, other, i % 9 == 0 ? '\u20ac' : (char) ('a' + i % 11), i % 13 * (i % 50));
        }
        System.out.println(hash + " " + lambda.getClass().isHidden());
        Object[][] faults = {{"text", int.class, 1}, {bytes, void.class, 1}, {bytes, int.class, -1}, {null, int.class, 0}};
        for (Object[] fault : faults) {
            try {
                reflect(fault[0], (Class<?>) fault[1], (int) fault[2]);
            } catch (RuntimeException e) {
                System.out.println(e.getClass());
            }
        }
        try {
            new Plain().copy();
        } catch (CloneNotSupportedException e) {
            System.out.println(e);
        }
        System.out.println(Math.abs(Instant.now().toEpochMilli() - System.currentTimeMillis()) < 600_000);
    }
}
