// The boot layer, opened packages, services and resources, from the JDK and from a jar that the test writes.
// flags: --add-opens=java.base/java.util=ALL-UNNAMED
import java.net.*;
import java.nio.file.*;
import java.util.*;
import java.util.jar.*;

public class Modules {
    public static class Provider implements Runnable { public void run() { System.out.println("provided"); } }

    public static void main(String[] args) throws Exception {
        Module base = Object.class.getModule(), own = Modules.class.getModule(), sql = java.sql.Date.class.getModule();
        System.out.println(base + " " + int[].class.getModule() + " " + own.isNamed() + " " + sql + " " + sql.getClassLoader().getName() + " "
            + sql.canRead(base) + " " + base.canRead(sql) + " " + (base.getLayer() == ModuleLayer.boot()) + " " + String.class.getPackage());
        System.out.println(base.isExported("java.lang") + " " + base.isExported("jdk.internal.misc", own) + " " + base.isOpen("java.util", own) + " "
            + ArrayList.class.getDeclaredField("size").trySetAccessible() + " " + String.class.getDeclaredField("hash").trySetAccessible());
        System.out.println(Object.class.getResource("Object.class") + " " + Object.class.getResource("Missing.class") + " "
            + Object.class.getResourceAsStream("Object.class").read() + " " + sql.getResourceAsStream("java/sql/Date.class").read());
        System.out.println(ServiceLoader.load(java.nio.file.spi.FileSystemProvider.class).stream().map(p -> p.type().getSimpleName()).sorted().toList());

        Path jar = Files.createTempFile("services", ".jar");
        try (var out = new JarOutputStream(Files.newOutputStream(jar))) {
            out.putNextEntry(new JarEntry("META-INF/services/java.lang.Runnable"));
            out.write("Modules$Provider\n".getBytes());
            out.putNextEntry(new JarEntry("texts.properties"));
            out.write("key = value\n".getBytes());
        }
        try (var loader = new URLClassLoader(new URL[] {jar.toUri().toURL()})) {
            ServiceLoader.load(Runnable.class, loader).forEach(Runnable::run);
            System.out.println(ResourceBundle.getBundle("texts", Locale.ROOT, loader).getString("key"));
        } finally {
            Files.delete(jar);
        }
    }
}
