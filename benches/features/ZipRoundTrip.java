// Compresses text into a zip archive in memory and reads it back. Args: megabytes
import java.io.*;
import java.util.Random;
import java.util.zip.*;

public class ZipRoundTrip {
    public static void main(String[] args) throws IOException {
        Random random = new Random(3);
        ByteArrayOutputStream archive = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(archive)) {
            for (int entry = Integer.parseInt(args[0]) * 16; entry > 0; entry--) {
                StringBuilder text = new StringBuilder();
                while (text.length() < 1 << 16) text.append("word").append(random.nextInt(3000)).append(' ');
                zip.putNextEntry(new ZipEntry("entry" + entry));
                zip.write(text.toString().getBytes());
            }
        }
        CRC32 checksum = new CRC32();
        try (ZipInputStream zip = new ZipInputStream(new ByteArrayInputStream(archive.toByteArray()))) {
            while (zip.getNextEntry() != null) checksum.update(zip.readAllBytes());
        }
        System.out.println(checksum.getValue());
    }
}
