// java.io files: streams, random access, attributes, listing and the messages of failures.
import java.io.*;
import java.nio.file.Files;
import java.util.*;

public class StreamFiles {
    public static void main(String[] args) throws Exception {
        File folder = Files.createTempDirectory("streams").toFile(), nested = new File(folder, "a b/c"), file = new File(folder, "data");
        System.out.println(nested.mkdirs() + " " + nested.mkdir() + " " + file.createNewFile() + " " + file.createNewFile());
        try (var out = new PrintWriter(file)) { out.println("first"); }
        try (var out = new FileOutputStream(file, true)) { out.write('2'); out.write(new byte[20_000], 5, 19_000); out.getFD().sync(); }
        try (var in = new FileInputStream(file)) {
            System.out.println(in.available() + " " + in.read() + " " + in.skip(4) + " " + in.read(new byte[0]) + " " + in.readAllBytes().length + " " + in.read());
        }
        try (var random = new RandomAccessFile(file, "rw")) {
            random.setLength(10);
            random.seek(16);
            random.writeDouble(2.5);
            random.seek(0);
            System.out.println(random.readLine() + " " + random.getFilePointer() + " " + random.skipBytes(10) + " " + random.readDouble() + " " + random.length());
        }
        System.out.println(file.setLastModified(1_000_000_123_000L) + " " + file.lastModified() + " " + file.length() + " " + file.isFile() + " "
            + folder.isDirectory() + " " + file.canRead() + " " + file.canExecute() + " " + file.setExecutable(true) + " " + file.canExecute());
        System.out.println(new File(nested, "../.././data").getCanonicalFile().equals(file.getCanonicalFile()) + " "
            + new TreeSet<>(List.of(folder.list())) + " " + file.list() + " " + folder.delete() + " " + (folder.getTotalSpace() > 0));
        for (File bad : new File[] {new File(folder, "missing"), folder, new File(file, "below")}) {
            try (var in = new FileInputStream(bad)) {
                System.out.println("opened");
            } catch (FileNotFoundException e) {
                System.out.println(e.getMessage().replace(folder.getPath(), ""));
            }
        }
        var closed = new FileInputStream(file);
        closed.close();
        try {
            closed.read();
        } catch (IOException e) {
            System.out.println(e);
        }
        File moved = new File(nested, "moved");
        System.out.println(file.renameTo(moved) + " " + file.exists() + " " + moved.delete() + nested.delete() + nested.getParentFile().delete() + folder.delete());
    }
}
