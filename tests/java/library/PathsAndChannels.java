// java.nio.file operations and their failures, file channels, locks, and direct and mapped buffers.
import static java.nio.file.StandardOpenOption.*;

import java.io.IOException;
import java.nio.*;
import java.nio.channels.*;
import java.nio.file.*;
import java.nio.file.attribute.*;
import java.util.*;

public class PathsAndChannels {
    interface Action { void run() throws IOException; }

    static Path folder;

    static void fails(Action action) {
        try {
            action.run();
        } catch (IOException e) {
            System.out.println(e.toString().replace(folder.toString(), ""));
        }
    }

    public static void main(String[] args) throws Exception {
        folder = Files.createTempDirectory("paths");
        Path text = Files.writeString(Files.createDirectories(folder.resolve("a/b")).resolve("text"), "one\ntwo\n");
        Files.writeString(text, "three", APPEND);
        Files.setLastModifiedTime(text, FileTime.fromMillis(1_234_567_890_000L));
        Files.setPosixFilePermissions(text, PosixFilePermissions.fromString("rw-r-----"));
        Path copy = Files.move(Files.copy(text, folder.resolve("copy"), StandardCopyOption.COPY_ATTRIBUTES), folder.resolve("moved"));
        Path link = Files.createSymbolicLink(folder.resolve("link"), Path.of("a/b/text"));
        PosixFileAttributes attributes = Files.readAttributes(copy, PosixFileAttributes.class);
        System.out.println(Files.readAllLines(link) + " " + attributes.size() + " " + attributes.lastModifiedTime().toMillis() + " "
            + PosixFilePermissions.toString(attributes.permissions()) + " " + Files.readSymbolicLink(link) + " " + Files.isSameFile(link, text) + " "
            + link.toRealPath().getFileName() + " " + Files.mismatch(text, copy) + " " + Files.isRegularFile(link, LinkOption.NOFOLLOW_LINKS) + " " + Files.isWritable(text));
        fails(() -> Files.size(folder.resolve("missing")));
        fails(() -> Files.createFile(text));
        fails(() -> Files.delete(folder));
        fails(() -> Files.list(text));
        fails(() -> Files.readAllBytes(folder));

        try (FileChannel channel = FileChannel.open(folder.resolve("data"), CREATE, READ, WRITE); FileLock lock = channel.lock();
                FileChannel target = FileChannel.open(copy, WRITE)) {
            ByteBuffer direct = ByteBuffer.allocateDirect(16);
            direct.asIntBuffer().put(new int[] {1, 2, 3, -4});
            System.out.println(channel.write(new ByteBuffer[] {direct, ByteBuffer.wrap(new byte[] {5, 6})}) + " " + channel.position() + " " + lock.isValid());
            MappedByteBuffer mapped = channel.map(FileChannel.MapMode.READ_WRITE, 4, 10_000);
            mapped.order(ByteOrder.LITTLE_ENDIAN).putLong(9001, mapped.getLong(1));
            mapped.force();
            ByteBuffer heap = ByteBuffer.allocate(8);
            System.out.println(channel.read(heap, 9005) + Arrays.toString(heap.array()) + channel.size() + " " + channel.transferTo(0, 100, target) + " "
                + Files.size(copy) + " " + channel.truncate(20).size() + " " + channel.read(heap.clear(), 20));
        }
        try (var paths = Files.walk(folder)) {
            for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
                System.out.println(folder.relativize(path));
                Files.delete(path);
            }
        }
    }
}
