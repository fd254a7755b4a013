// Links every class of the given jars, or with none every class of the JDK, and fails if one is refused.
import java.lang.module.ModuleReader;
import java.lang.module.ResolvedModule;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

public class LinkAll {
    static int linked, incomplete, refused;

    public static void main(String[] jars) throws Exception {
        if (jars.length == 0) {
            for (ResolvedModule module : ModuleLayer.boot().configuration().modules()) {
                try (ModuleReader reader = module.reference().open()) {
                    link(reader.list(), ModuleLayer.boot().findLoader(module.name()));
                }
            }
        }
        URL[] path = new URL[jars.length];
        for (int i = 0; i < jars.length; i++) path[i] = Path.of(jars[i]).toUri().toURL();
        for (String jar : jars) {
            try (ZipFile zip = new ZipFile(jar); URLClassLoader loader = new URLClassLoader(path)) {
                link(zip.stream().map(ZipEntry::getName), loader);
            }
        }
        System.out.println(linked + " classes linked, " + refused + " refused, " + incomplete + " lack a dependency");
        System.exit(linked > 0 && refused == 0 ? 0 : 1);
    }

    static void link(Stream<String> files, ClassLoader loader) {
        files.filter(file -> file.endsWith(".class") && !file.contains("-")).forEach(file -> {
            try {
                // Asking for a class's members links it, and runs none of its code.
                Class.forName(file.substring(0, file.lastIndexOf('.')).replace('/', '.'), false, loader).getConstructors();
                linked++;
            } catch (NoClassDefFoundError error) {
                incomplete++;
            } catch (ClassNotFoundException | LinkageError error) {
                System.out.println(file + ": " + error);
                refused++;
            }
        });
    }
}
