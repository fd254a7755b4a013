// The less common file operations: large transfers, stores, owners, links, times, secure streams, watching, preferences and pipes.
// flags: -Djava.util.prefs.userRoot=.
import static java.nio.file.StandardOpenOption.*;

import java.io.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.nio.file.*;
import java.nio.file.attribute.*;
import java.time.Instant;
import java.util.*;

public class FileSystemDetails {
    public static void main(String[] args) throws Exception {
        Path folder = Files.createDirectory(Path.of("crème brûlée")), big = folder.resolve("日本");
        byte[] data = new byte[1_000_003], back = new byte[data.length + 10];
        new Random(1).nextBytes(data);
        try (var out = new FileOutputStream(big.toFile())) { out.write(data); }
        try (var in = new FileInputStream(big.toFile())) {
            System.out.println(in.read(back) + " " + Arrays.hashCode(back) + " " + in.available() + " " + List.of(folder.toFile().list()));
        }
        try (FileChannel from = FileChannel.open(big); FileChannel to = FileChannel.open(folder.resolve("copy"), CREATE, WRITE)) {
            System.out.println(to.transferFrom(from, 0, Long.MAX_VALUE) + " " + Files.mismatch(big, folder.resolve("copy")) + " "
                + from.map(FileChannel.MapMode.READ_ONLY, 5, 100_000).load().getLong(999) + " " + to.tryLock(0, 10, false).size());
        }

        FileStore store = Files.getFileStore(big);
        System.out.println(store.type() + " " + store.getBlockSize() + " " + (store.getTotalSpace() == big.toFile().getTotalSpace()) + " "
            + FileSystems.getDefault().getFileStores().iterator().next());
        PosixFileAttributes owners = Files.readAttributes(big, PosixFileAttributes.class);
        UserPrincipalLookupService users = FileSystems.getDefault().getUserPrincipalLookupService();
        Files.setOwner(big, users.lookupPrincipalByName(owners.owner().getName()));
        System.out.println(owners.owner() + " " + users.lookupPrincipalByGroupName(owners.group().getName()).equals(owners.group()));
        if (store.supportsFileAttributeView("user")) {
            Files.setAttribute(big, "user:note", ByteBuffer.wrap(data, 0, 3));
            System.out.println(Arrays.toString((byte[]) Files.getAttribute(big, "user:note")));
        }
        Files.createLink(folder.resolve("hard"), big);
        Files.setLastModifiedTime(big, FileTime.from(Instant.parse("2001-02-03T04:05:06.123456789Z")));
        Path link = Files.createSymbolicLink(folder.resolve("soft"), Path.of("nowhere"));
        Files.getFileAttributeView(link, BasicFileAttributeView.class, LinkOption.NOFOLLOW_LINKS).setTimes(FileTime.fromMillis(5), null, null);
        System.out.println(Files.getAttribute(big, "unix:nlink") + " " + Files.getLastModifiedTime(big) + " "
            + Files.getLastModifiedTime(link, LinkOption.NOFOLLOW_LINKS) + " " + Files.exists(link) + " " + Files.notExists(link));
        try (var stream = (SecureDirectoryStream<Path>) Files.newDirectoryStream(folder)) {
            stream.move(Path.of("hard"), stream, Path.of("moved"));
            stream.deleteFile(Path.of("copy"));
            TreeSet<Path> names = new TreeSet<>();
            stream.forEach(names::add);
            System.out.println(names);
        }
        for (String name : List.of("a/../b/./c", "crème brûlée/soft", "crème brûlée/日本/x/..", "/..")) {
            System.out.println(new File(name).getCanonicalPath().replace(new File("").getAbsolutePath(), "."));
        }

        try (WatchService watcher = FileSystems.getDefault().newWatchService()) {
            folder.register(watcher, StandardWatchEventKinds.ENTRY_CREATE);
            Files.createFile(folder.resolve("new"));
            System.out.println(watcher.take().pollEvents().get(0).context());
        }

        var preferences = java.util.prefs.Preferences.userRoot().node("app");
        preferences.put("colour", "green");
        preferences.flush();
        System.out.println(Files.readString(Path.of(".java/.userPrefs/app/prefs.xml")).contains("green"));

        Pipe pipe = Pipe.open();
        System.out.println(pipe.sink().write(ByteBuffer.allocate(3)) + " " + pipe.source().read(ByteBuffer.allocate(9)));
        Thread main = Thread.currentThread();
        new Thread(() -> {
            while (!Arrays.toString(main.getStackTrace()).contains("read0")) Thread.yield();
            main.interrupt();
        }).start();
        try {
            pipe.source().read(ByteBuffer.allocate(1));
        } catch (ClosedByInterruptException e) {
            System.out.println(e + " " + Thread.interrupted());
        }
    }
}
