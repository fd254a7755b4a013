// Writes and reads a file through streams, a channel and a mapping, and hashes it. Args: megabytes
import java.io.*;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.security.MessageDigest;
import java.util.HexFormat;

public class FileCopies {
    public static void main(String[] args) throws Exception {
        Path file = Files.createTempFile("numbers", ".bin");
        int count = Integer.parseInt(args[0]) << 17;
        try (DataOutputStream out = new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(file)))) {
            for (long i = 0; i < count; i++) out.writeLong(i * i);
        }
        long read = 0, mapped = 0;
        MessageDigest digest = MessageDigest.getInstance("SHA-256");
        try (FileChannel channel = FileChannel.open(file)) {
            for (ByteBuffer buffer = ByteBuffer.allocateDirect(1 << 16); channel.read(buffer.clear()) > 0; ) {
                for (buffer.flip(); buffer.hasRemaining(); ) read += buffer.getLong();
            }
            ByteBuffer whole = channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size());
            for (int i = 0; i < count; i++) mapped ^= whole.getLong(i * 8);
            digest.update(whole);
        }
        Files.delete(file);
        System.out.println(read + " " + mapped + " " + HexFormat.of().formatHex(digest.digest()));
    }
}
