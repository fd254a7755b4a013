// Loads a class and twenty resources from each of many jars on one class path. Args: jars
import java.io.*;
import java.net.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.jar.*;

public class ManyJars {
    public static class Part000 {
        @Override public int hashCode() { return getClass().getName().hashCode(); }
    }

    public static void main(String[] args) throws Exception {
        byte[] model = ManyJars.class.getResourceAsStream("ManyJars$Part000.class").readAllBytes();
        URL[] path = new URL[Integer.parseInt(args[0])];
        Path folder = Files.createTempDirectory("jars");
        for (int i = 0; i < path.length; i++) {
            Path jar = folder.resolve(i + ".jar");
            path[i] = jar.toUri().toURL();
            try (JarOutputStream out = new JarOutputStream(new BufferedOutputStream(Files.newOutputStream(jar)))) {
                out.putNextEntry(new JarEntry("ManyJars$" + part(i) + ".class"));
                out.write(new String(model, StandardCharsets.ISO_8859_1).replace("Part000", part(i)).getBytes(StandardCharsets.ISO_8859_1));
                for (int resource = 0; resource < 20; resource++) out.putNextEntry(new JarEntry(i + "/" + resource));
            }
        }
        long sum = 0;
        try (URLClassLoader loader = new URLClassLoader(path, null)) {
            for (int i = 0; i < path.length; i++) {
                sum += loader.loadClass("ManyJars$" + part(i)).getConstructor().newInstance().hashCode();
                for (int resource = 0; resource < 20; resource++) sum += loader.getResource(i + "/" + resource) == null ? 0 : 1;
            }
        }
        for (File jar : folder.toFile().listFiles()) jar.delete();
        Files.delete(folder);
        System.out.println(sum);
    }

    static String part(int number) {
        return "Part" + Integer.toString(1000 + number).substring(1);
    }
}
