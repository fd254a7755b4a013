import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;

/** Strings, arrays and buffers, as native code sees them. */
public class DataFromC {
    static native String[] copyString(String text);
    static native String stringRegion(String text, int start, int length, boolean asUtf);
    static native Object[] primitiveArrays();
    static native void release(int[] array, int mode);
    static native Object region(int[] array, int start, int length, boolean writes);
    static native Object[] newArray(int length, Class<?> component, Object element);
    static native Object swap(Object[] array, int index, Object element);
    static native void reverseInto(byte[] from, byte[] to);
    static native ByteBuffer wrap();
    static native String describe(Object buffer, Buffer origin);

    static void show(Callable<Object> action) {
        try {
            System.out.println(Arrays.deepToString(new Object[] {action.call()}));
        } catch (Exception e) {
            System.out.println(e);
        }
    }

    public static void main(String[] args) {
        System.loadLibrary("DataFromC");
        for (String text : List.of("", "plain", "café", "nul\0", "Ωμέγα", "🙂", "lone \ud800")) {
            System.out.println(Arrays.stream(copyString(text)).map(text::equals).toList());
        }
        int[][] ranges = {{1, 2}, {0, 4}, {4, 0}, {3, 2}, {-1, 1}, {0, -1}, {5, 0}, {1, Integer.MAX_VALUE}};
        for (boolean flag : new boolean[] {false, true}) {
            for (int[] range : ranges) {
                show(() -> stringRegion("aΩéz", range[0], range[1], flag));
                show(() -> region(new int[] {1, 2, 3, 4}, range[0], range[1], flag));
            }
        }
        show(() -> primitiveArrays());
        for (int mode = 0; mode < 3; mode++) {
            int[] array = {1, 2};
            release(array, mode);
            release(new int[0], mode);
            show(() -> array);
        }
        show(() -> newArray(2, CharSequence.class, "both"));
        show(() -> newArray(1, int[].class, null).getClass());
        show(() -> newArray(-1, String.class, null));
        String[] words = {"old", null};
        show(() -> swap(words, 0, "new") + " " + swap(words, 1, null) + " " + words[0]);
        show(() -> swap(words, 2, null));
        show(() -> swap(words, 1, 5));
        show(() -> swap(new String[1][], 0, "flat"));
        byte[] bytes = {1, 2, 3}, reversed = new byte[3];
        reverseInto(bytes, reversed);
        reverseInto(bytes, bytes);
        show(() -> new Object[] {bytes, reversed});
        ByteBuffer buffer = wrap();
        buffer.put(0, (byte) 'W');
        show(() -> buffer + " " + buffer.order() + " " + (char) wrap().get(0) + (char) buffer.get(1));
        for (Object other : Arrays.asList(buffer.slice(2, 5), buffer.asIntBuffer(), ByteBuffer.allocate(3), "")) {
            show(() -> describe(other, buffer));
        }
    }
}
