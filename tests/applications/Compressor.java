// Compresses arrays and direct buffers with Snappy, through JNI.
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.*;
import java.util.Arrays;
import org.xerial.snappy.Snappy;

public class Compressor {
    public static void main(String[] args) throws IOException {
        int[] numbers = new int[50_000];
        Arrays.setAll(numbers, i -> i * i % 101);
        byte[] packed = Snappy.compress(numbers);
        Files.write(Path.of("numbers.snappy"), packed);
        System.out.println(packed.length + " " + Arrays.equals(numbers, Snappy.uncompressIntArray(packed)));
        ByteBuffer unpacked = ByteBuffer.allocateDirect(4 * numbers.length);
        ByteBuffer direct = ByteBuffer.allocateDirect(packed.length).put(packed).flip();
        System.out.println(Snappy.uncompress(direct, unpacked) + " " + unpacked.hashCode());
        try {
            Snappy.uncompress(Arrays.copyOf(packed, 100));
        } catch (IOException truncated) {
            System.out.println(truncated.getMessage());
        }
    }
}
