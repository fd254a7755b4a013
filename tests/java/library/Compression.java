// Checksums, deflate with dictionaries and small buffers, gzip and zip files. Compressed bytes may differ, so none are printed.
import java.io.*;
import java.nio.ByteBuffer;
import java.util.*;
import java.util.zip.*;

public class Compression {
    public static void main(String[] args) throws Exception {
        byte[] data = new byte[30_001], dictionary = "abcdefgh".getBytes();
        Random random = new Random(3);
        for (int i = 0; i < data.length; i++) data[i] = (byte) ('a' + random.nextInt(8));
        for (Checksum checksum : List.of(new CRC32(), new CRC32C(), new Adler32())) {
            checksum.update(200);
            checksum.update(data, 3, 9001);
            checksum.update(ByteBuffer.allocateDirect(100).put(data, 0, 100).position(7));
            System.out.println(checksum.getValue());
        }

        Deflater deflater = new Deflater(9);
        deflater.setDictionary(dictionary);
        deflater.setInput(data);
        deflater.finish();
        ByteBuffer packed = ByteBuffer.allocateDirect(data.length);
        while (!deflater.finished()) deflater.deflate(packed);
        Inflater inflater = new Inflater();
        inflater.setInput(packed.flip());
        byte[] unpacked = new byte[data.length + 100];
        System.out.println(inflater.inflate(unpacked) + " " + inflater.needsDictionary() + " " + inflater.getAdler());
        inflater.setDictionary(dictionary);
        int length = 0;
        while (!inflater.finished()) length += inflater.inflate(unpacked, length, 100);
        System.out.println(Arrays.equals(data, Arrays.copyOf(unpacked, length)) + " " + inflater.getAdler() + " " + deflater.getAdler() + " " + deflater.getBytesRead());
        deflater.end();
        inflater.reset();
        inflater.setInput(data);
        try {
            inflater.inflate(unpacked);
        } catch (DataFormatException e) {
            System.out.println(e);
        }

        var bytes = new ByteArrayOutputStream();
        for (int member = 0; member < 2; member++) {
            try (var out = new GZIPOutputStream(bytes, true)) { out.write(data, 0, 500); out.flush(); out.write(data); }
        }
        System.out.println(Arrays.hashCode(new GZIPInputStream(new ByteArrayInputStream(bytes.toByteArray())).readAllBytes()));

        File file = File.createTempFile("archive", ".zip");
        file.deleteOnExit();
        try (var out = new ZipOutputStream(new FileOutputStream(file))) {
            for (int level : new int[] {0, 1, 9}) {
                out.setLevel(level);
                out.putNextEntry(new ZipEntry("level/" + level));
                out.write(data, level, 10_000);
            }
        }
        try (var zip = new ZipFile(file)) {
            for (ZipEntry entry : Collections.list(zip.entries())) {
                System.out.println(entry + " " + entry.getCrc() + " " + (entry.getCompressedSize() < entry.getSize()) + " " + Arrays.hashCode(zip.getInputStream(entry).readAllBytes()));
            }
        }
    }
}
