import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;

/** Libraries that are missing, broken or unwilling, and the loader that a library belongs to. */
public class Loading {
    static final String FOLDER = System.getProperty("java.library.path");

    public static class Plugin implements Runnable {
        static native Class<?> findOwnClass();

        public void run() {
            System.loadLibrary("hooks");
            System.loadLibrary("hooks");
            System.out.println(findOwnClass() == Plugin.class);
        }
    }

    static void attempt(Runnable action) {
        try {
            action.run();
            System.out.println("loaded");
        } catch (Throwable e) {
            System.out.println(e.toString().replace(FOLDER, "LIBRARIES").replace(System.getProperty("user.dir"), "."));
        }
    }

    static void load(String name, byte[] contents) throws Exception {
        Path file = Files.write(Path.of(name).toAbsolutePath(), contents);
        attempt(() -> System.load(file.toString()));
    }

    public static void main(String[] args) throws Exception {
        attempt(() -> System.loadLibrary("absent"));
        attempt(() -> System.load("/absent/libabsent.so"));
        attempt(() -> System.load("relative.so"));
        load("libempty.so", new byte[0]);
        byte[] library = Files.readAllBytes(Path.of(FOLDER, "libhooks.so"));
        byte[] forPower = library.clone();
        forPower[18] = 21;
        try {
            System.load(Files.write(Path.of("libpower.so").toAbsolutePath(), forPower).toString());
        } catch (UnsatisfiedLinkError e) {
            System.out.println(e.getMessage().replaceAll(".*(Possible cause: .*) on a .*", "$1"));
        }
        attempt(() -> System.loadLibrary("unresolved"));
        for (String mode : new String[] {"version", "throw"}) {
            System.setProperty("mode", mode);
            attempt(() -> System.loadLibrary("hooks"));
        }
        // It has the name of one of the JDK's, and is loaded all the same.
        load("libzip.so", library);
        System.setProperty("mode", "well");
        URL[] classes = {Loading.class.getProtectionDomain().getCodeSource().getLocation()};
        Object plugin = new URLClassLoader(classes, null).loadClass("Loading$Plugin").getConstructor().newInstance();
        attempt((Runnable) plugin);
        attempt(new Plugin());
        attempt(Plugin::findOwnClass);
        attempt((Runnable) plugin);
    }
}
