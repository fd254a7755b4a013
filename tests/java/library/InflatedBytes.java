// Inflating fills as much of its output as it can, and changes no byte beyond the count that it returns.
import java.nio.ByteBuffer;
import java.util.*;
import java.util.zip.*;

public class InflatedBytes {
    public static void main(String[] args) throws Exception {
        for (int size : new int[] {0, 50, 77, 300, 1001, 131_072, 131_073, 400_000}) {
            byte[] text = new byte[size], packed = new byte[8000];
            for (int i = 0; i < size; i++) text[i] = (byte) (i % 41);
            Deflater deflater = new Deflater();
            deflater.setInput(text);
            deflater.finish();
            int length = deflater.deflate(packed);
            for (ByteBuffer output : List.of(ByteBuffer.allocate(size + 500), ByteBuffer.allocateDirect(size + 500))) {
                for (int i = 0; i < output.limit(); i++) output.put(i, (byte) -1);
                Inflater inflater = new Inflater();
                inflater.setInput(packed, 0, length);
                int count = inflater.inflate(output), changed = 0;
                while (output.hasRemaining()) changed += output.get() == -1 ? 0 : 1;
                boolean isRight = output.slice(0, size).equals(ByteBuffer.wrap(text));
                System.out.println(count + " " + isRight + " " + inflater.finished() + " " + changed);
            }
        }
    }
}
