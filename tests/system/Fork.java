// Prints its VM and release, and has the bin/java under java.home do so too, for the tests in ../home.rs.
import java.net.URI;
import java.nio.file.*;
import java.time.ZoneId;
import java.util.Map;

public class Fork {
    public static void main(String[] args) throws Exception {
        String home = System.getProperty("java.home");
        // Each of these reads a file under java.home.
        ZoneId.of("Europe/Paris");
        java.security.Security.getProperty("keystore.type").length();
        FileSystems.newFileSystem(URI.create("jrt:/"), Map.of("java.home", home)).getPath("/modules/java.base").toRealPath();

        System.out.println(System.getProperty("java.vm.name") + " " + Runtime.version().feature());
        if (args.length == 0) {
            String classes = System.getProperty("java.class.path");
            System.exit(new ProcessBuilder(home + "/bin/java", "-cp", classes, "Fork", "child").inheritIO().start().waitFor());
        }
    }
}
