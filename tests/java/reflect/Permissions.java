// On the JDKs that have a security manager, it sees the domains on the stack down to a privileged caller.
// javac: -nowarn
import java.security.*;

@SuppressWarnings("removal")
public class Permissions {
    static class Manager extends SecurityManager {
        Class<?>[] classes() { return getClassContext(); }
    }

    static String check(Permission permission) {
        try {
            AccessController.checkPermission(permission);
            return "granted";
        } catch (SecurityException denied) {
            return denied.getMessage();
        }
    }

    public static void main(String[] args) throws Exception {
        System.out.println(java.util.Arrays.toString(new Manager().classes()));
        Permission secret = new RuntimePermission("secret");
        System.out.println(check(secret) + ", " + check(new RuntimePermission("exitVM.0")));
        System.out.println(AccessController.doPrivileged((PrivilegedAction<String>) () -> check(secret)));
        Thread thread = new Thread(() -> System.out.println(check(secret)));
        thread.start();
        thread.join();
    }
}
