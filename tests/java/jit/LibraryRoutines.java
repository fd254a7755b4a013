// The sorts, digests and checksums that the VM does itself, on odd ranges and special values.
// compiled: sortAll
import java.security.MessageDigest;
import java.util.*;
import java.util.zip.CRC32C;

public class LibraryRoutines {
    static final double[] SPECIAL = {0.0, -0.0, Double.NaN, 1 / 0.0, -1 / 0.0, Double.MIN_VALUE, -Double.MIN_VALUE, -1, 1};

    static int sortAll(Random random, int length, int from, int to) {
        int[] ints = random.ints(length).map(it -> it >> (it & 31)).toArray();
        long[] longs = random.longs(length).map(it -> it >> (it & 63)).toArray();
        double[] doubles = random.doubles(length).map(it -> it < 0.3 ? SPECIAL[(int) (it * 30)] : it - 0.6).toArray();
        float[] floats = new float[length];
        for (int i = 0; i < length; i++) floats[i] = (float) doubles[i];
        Arrays.sort(ints, from, to);
        Arrays.sort(longs, from, to);
        Arrays.sort(doubles, from, to);
        Arrays.sort(floats, from, to);
        return Objects.hash(Arrays.hashCode(ints), Arrays.hashCode(longs), Arrays.hashCode(doubles), Arrays.hashCode(floats));
    }

    public static void main(String[] args) throws Exception {
        Random random = new Random(4);
        int hash = 0;
        for (int length = 0; length < 600; length++) hash = hash * 31 + sortAll(random, length, length / 7, length - length / 9);
        System.out.println(hash);
        int[] many = new int[2_200_000];
        for (int i = 0; i < many.length; i++) many[i] = i * 1_000_003 >> 24;
        Arrays.sort(many);
        System.out.println(Arrays.hashCode(many));

        byte[] bytes = new byte[700];
        random.nextBytes(bytes);
        for (String name : new String[] {"MD5", "SHA-1", "SHA-224", "SHA-384", "SHA-512", "SHA-512/256"}) {
            MessageDigest digest = MessageDigest.getInstance(name);
            for (int length = 0; length < 600; length++) digest.update(bytes, length % 11, length);
            System.out.println(name + " " + HexFormat.of().formatHex(digest.digest()));
        }
        CRC32C checksum = new CRC32C();
        for (int length = 0; length < 600; length++) checksum.update(bytes, length % 11, length);
        System.out.println(checksum.getValue());
    }
}
