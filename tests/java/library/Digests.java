// Message digests and the random sources of the security providers.
import java.security.*;
import java.util.*;

public class Digests {
    public static void main(String[] args) throws Exception {
        byte[] data = new byte[1000];
        new Random(1).nextBytes(data);
        for (String name : new String[] {"MD5", "SHA-1", "SHA-256", "SHA-512", "SHA3-256"}) {
            MessageDigest digest = MessageDigest.getInstance(name);
            digest.update(data, 1, 3);
            System.out.println(HexFormat.of().formatHex(digest.digest(data)));
        }
        SecureRandom seeded = SecureRandom.getInstance("SHA1PRNG"), system = new SecureRandom();
        seeded.setSeed(42);
        System.out.println(seeded.nextLong() + " " + system.getAlgorithm() + " " + (system.nextLong() != system.nextLong()) + " " + UUID.randomUUID().version());
    }
}
