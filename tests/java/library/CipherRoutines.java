// The ciphers, authenticators and codes that the VM does itself: in pieces of odd sizes, in place, and across carries.
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.spec.AlgorithmParameterSpec;
import java.util.*;
import java.util.zip.*;
import javax.crypto.Cipher;
import javax.crypto.spec.*;

public class CipherRoutines {
    static final Random RANDOM = new Random(9);

    static byte[] bytes(int count) {
        byte[] bytes = new byte[count];
        RANDOM.nextBytes(bytes);
        return bytes;
    }

    static byte[] run(String name, int mode, byte[] key, AlgorithmParameterSpec spec, byte[] input) throws Exception {
        Cipher cipher = Cipher.getInstance(name);
        cipher.init(mode, new SecretKeySpec(key, name.startsWith("AES") ? "AES" : name.startsWith("DES") ? "DES" : "ChaCha20"), spec);
        if (RANDOM.nextInt(3) == 0) {
            byte[] both = Arrays.copyOf(input, input.length + 32);
            return Arrays.copyOf(both, cipher.doFinal(both, 0, input.length, both, 0));
        }
        byte[] output = new byte[input.length + 32];
        int read = 0, written = 0;
        for (int piece; read + (piece = RANDOM.nextInt(RANDOM.nextBoolean() ? 40 : 2500)) < input.length; read += piece) {
            written += cipher.update(input, read, piece, output, written);
        }
        return Arrays.copyOf(output, written + cipher.doFinal(input, read, input.length - read, output, written));
    }

    static void check(String name, int keyLength, AlgorithmParameterSpec spec) throws Exception {
        int hash = 0;
        for (int length : new int[] {0, 1, 16, 47, 256, 400, 1024, 3333}) {
            byte[] key = bytes(keyLength), plain = bytes(length);
            if (length == 400) Arrays.fill(plain, (byte) -1);
            byte[] secret = run(name, Cipher.ENCRYPT_MODE, key, spec, plain);
            hash = hash * 31 + Arrays.hashCode(secret) + Arrays.mismatch(plain, run(name, Cipher.DECRYPT_MODE, key, spec, secret));
        }
        System.out.println(name + " " + keyLength + " " + hash);
    }

    static String decoded(Base64.Decoder decoder, byte[] text) {
        byte[] output = new byte[text.length + 8];
        Arrays.fill(output, (byte) 7);
        try {
            return decoder.decode(text, output) + " " + Arrays.hashCode(output);
        } catch (IllegalArgumentException e) {
            return e.getMessage();
        }
    }

    public static void main(String[] args) throws Exception {
        for (int keyLength : new int[] {16, 24, 32}) {
            check("AES/ECB/PKCS5Padding", keyLength, null);
            check("AES/GCM/NoPadding", keyLength, new GCMParameterSpec(128, bytes(keyLength - 4)));
            for (String mode : new String[] {"CBC/PKCS5Padding", "CTR/NoPadding", "PCBC/PKCS5Padding"}) {
                check("AES/" + mode, keyLength, new IvParameterSpec(bytes(16)));
            }
        }
        for (int ones : new int[] {0, 8}) {
            byte[] counter = bytes(16);
            Arrays.fill(counter, ones, 15, (byte) -1);
            check("AES/CTR/NoPadding", 16, new IvParameterSpec(counter));
        }
        check("DES/CBC/PKCS5Padding", 8, new IvParameterSpec(bytes(8)));
        check("DES/CTR/NoPadding", 8, new IvParameterSpec(bytes(8)));
        check("ChaCha20-Poly1305", 32, new IvParameterSpec(bytes(12)));
        check("ChaCha20", 32, new ChaCha20ParameterSpec(bytes(12), 5));

        MessageDigest digest = MessageDigest.getInstance("SHA3-256");
        for (int length = 0; length < 300; length += 17) digest.update(bytes(length));
        System.out.println(HexFormat.of().formatHex(digest.digest()));

        for (Checksum checksum : new Checksum[] {new CRC32(), new CRC32C(), new Adler32()}) {
            for (int length = 0; length < 200; length += 3) {
                checksum.update(length - 100);
                checksum.update(bytes(length + 5), 2, length);
                checksum.update(ByteBuffer.allocateDirect(length + 3).put(bytes(length + 3)).position(3));
            }
            System.out.println(checksum.getValue());
        }

        Base64.Encoder[] encoders = {Base64.getEncoder(), Base64.getUrlEncoder().withoutPadding(), Base64.getMimeEncoder()};
        for (Base64.Decoder decoder : new Base64.Decoder[] {Base64.getDecoder(), Base64.getUrlDecoder(), Base64.getMimeDecoder()}) {
            int hash = 0;
            for (int length = 1; length < 400; length += 13) {
                for (Base64.Encoder encoder : encoders) {
                    byte[] text = encoder.encode(bytes(length));
                    hash = hash * 31 + Arrays.hashCode(text) + decoded(decoder, text).hashCode();
                    text[RANDOM.nextInt(text.length)] = (byte) RANDOM.nextInt();
                    hash = hash * 31 + decoded(decoder, text).hashCode();
                }
            }
            System.out.println(hash);
        }
    }
}
