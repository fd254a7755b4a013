// Deflate writes the very bytes that HotSpot's zlib does, at every level and strategy, and when they change midway.
import java.util.*;
import java.util.zip.*;

public class DeflatedBytes {
    public static void main(String[] args) throws Exception {
        StringBuilder text = new StringBuilder();
        Random random = new Random(7);
        while (text.length() < 100_000) text.append(Integer.toString(random.nextInt(900) * random.nextInt(9), 7)).append(' ');
        byte[] data = text.toString().getBytes(), packed = new byte[2 * data.length];
        for (int level = -1; level <= 9; level++) {
            for (int strategy : new int[] {Deflater.DEFAULT_STRATEGY, Deflater.FILTERED, Deflater.HUFFMAN_ONLY}) {
                Deflater deflater = new Deflater(level, level % 2 == 0);
                deflater.setInput(data, 0, 40_000);
                int length = deflater.deflate(packed, 0, packed.length, Deflater.SYNC_FLUSH);
                deflater.setStrategy(strategy);
                deflater.setInput(data, 40_000, data.length - 40_000);
                deflater.finish();
                while (!deflater.finished()) length += deflater.deflate(packed, length, packed.length - length);
                deflater.end();
                Inflater inflater = new Inflater(level % 2 == 0);
                inflater.setInput(packed, 0, length);
                byte[] unpacked = new byte[data.length];
                inflater.inflate(unpacked);
                System.out.println(level + " " + strategy + " " + length + " " + Arrays.hashCode(Arrays.copyOf(packed, length)) + " "
                    + Arrays.equals(data, unpacked));
            }
        }
    }
}
