// Buffers and array views write to arrays behind the compiler's back, in loops that also use those arrays directly.
// compiled: invariantLoad repeatedLoad overwrittenStore carriedElement freshArray
import java.lang.invoke.*;
import java.nio.*;

public class BufferAliasing {
    static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    static final VarHandle INTS = MethodHandles.arrayElementVarHandle(int[].class);

    static long invariantLoad(ByteBuffer buffer, byte[] bytes) {
        long sum = 0;
        for (int i = 0; i < 50; i++) {
            sum = sum * 31 + bytes[3];
            buffer.putInt(0, i);
        }
        return sum;
    }

    static long repeatedLoad(byte[] bytes, int value) {
        int before = bytes[1];
        LONGS.set(bytes, 0, value * 0x0101L);
        return before * 1000L + bytes[1];
    }

    static long overwrittenStore(ByteBuffer buffer, byte[] bytes, int value) {
        bytes[2] = (byte) value;
        int seen = buffer.getInt(0);
        bytes[2] = 0;
        return seen;
    }

    static long carriedElement(int[] ints) {
        for (int i = 1; i < ints.length; i++) {
            ints[i] = ints[i - 1] + 1;
            INTS.set(ints, i, ints[i] * 3);
        }
        return ints[ints.length - 1];
    }

    static long freshArray(int value) {
        byte[] bytes = new byte[8];
        LONGS.set(bytes, 0, -1L * value);
        bytes[0] = 0;
        return (long) LONGS.get(bytes, 0);
    }

    public static void main(String[] args) {
        byte[] bytes = new byte[16];
        ByteBuffer buffer = ByteBuffer.wrap(bytes);
        long[] hashes = new long[5];
        for (int round = 0; round < 100_000; round++) {
            long[] results = {
                invariantLoad(buffer, bytes), repeatedLoad(bytes, round), overwrittenStore(buffer, bytes, round),
                carriedElement(new int[20]), freshArray(round),
            };
            for (int i = 0; i < results.length; i++) hashes[i] = hashes[i] * 31 + results[i];
        }
        System.out.println(java.util.Arrays.toString(hashes));
    }
}
