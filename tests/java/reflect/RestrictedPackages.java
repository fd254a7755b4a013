// A security manager keeps a program from the packages that it restricts, however the program names their classes.
// javac: -nowarn -XDignore.symbol.file
import java.util.concurrent.Callable;

@SuppressWarnings("removal")
public class RestrictedPackages {
    static void show(Callable<Object> work) {
        try {
            System.out.println(work.call());
        } catch (Exception e) {
            System.out.println(e);
        }
    }

    public static void main(String[] args) {
        // JDK 21 needs an option for this, which JDK 25 refuses.
        if (Runtime.version().feature() == 17) {
            System.setSecurityManager(new SecurityManager() {
                @Override
                public void checkPackageAccess(String name) {
                    if (name.equals("java.util.zip")) throw new SecurityException(name);
                    super.checkPackageAccess(name);
                }
            });
        }
        for (int round = 0; round < 2; round++) {
            show(() -> sun.misc.Signal.class);
            show(() -> new sun.misc.Signal[0].length);
            show(() -> Class.forName("sun.reflect.ReflectionFactory"));
            show(() -> new java.util.zip.Adler32().getValue());
            show(() -> new java.util.BitSet());
            show(() -> System.getProperty("user.home") != null);
        }
    }
}
