import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import javax.tools.ToolProvider;

/** Unpacks a package tree of the JDK's own sources, and compiles it with javac several times over. */
public class CompileJdk {
    public static void main(String[] args) throws Exception {
        Path work = Files.createTempDirectory(Path.of("."), "javac"), out = work.resolve("out");
        List<String> command = new ArrayList<>(List.of("-proc:none", "-nowarn", "-Xlint:none", "-d", out.toString()));
        command.addAll(List.of("--patch-module", "java.base=" + work.resolve("java.base")));
        try (FileSystem zip = FileSystems.newFileSystem(Path.of(System.getProperty("java.home"), "lib", "src.zip"))) {
            for (Path source : files(zip.getPath("java.base", args[1]))) {
                Path copy = work.resolve(source.toString());
                Files.createDirectories(copy.getParent());
                command.add(Files.copy(source, copy).toString());
            }
        }
        for (int round = Integer.parseInt(args[0]); round > 0; round--)
            System.out.println(
                    ToolProvider.getSystemJavaCompiler().run(null, null, null, command.toArray(String[]::new)));
        int hash = 0;
        for (Path file : files(out)) hash = 31 * hash + Arrays.hashCode(Files.readAllBytes(file));
        System.out.println(hash);
    }

    static List<Path> files(Path folder) throws Exception {
        try (var walk = Files.walk(folder)) {
            return walk.filter(Files::isRegularFile).sorted().toList();
        }
    }
}
