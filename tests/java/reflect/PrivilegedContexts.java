// On the JDKs that have a security manager, a privileged action keeps to the context that it was given.
// javac: -nowarn
import java.security.*;
import java.util.concurrent.*;
import java.util.function.Consumer;
import javax.security.auth.Subject;
import javax.security.auth.x500.X500Principal;

@SuppressWarnings("removal")
public class PrivilegedContexts {
    /** The default policy grants this to the class path. */
    static final Permission EXIT = new RuntimePermission("exitVM.0");

    static String check() {
        try {
            AccessController.checkPermission(EXIT);
            return "granted";
        } catch (SecurityException denied) {
            return "denied";
        }
    }

    static String who() {
        Subject subject = Subject.getSubject(AccessController.getContext());
        return subject == null ? "nobody" : subject.getPrincipals().iterator().next().getName();
    }

    static String deep(int depth) {
        return depth == 0 ? check() : deep(depth - 1);
    }

    static String onThread(Callable<String> work) throws Exception {
        var task = new FutureTask<>(work);
        new Thread(task).start();
        return task.get();
    }

    static void show(String what, Callable<Object> work) {
        try {
            System.out.println(what + ": " + work.call());
        } catch (Exception e) {
            System.out.println(what + ": " + e.getClass() + ", " + e.getCause());
        }
    }

    public static void main(String[] args) throws Throwable {
        var nothing = new AccessControlContext(new ProtectionDomain[] {new ProtectionDomain(null, null)});
        PrivilegedAction<String> check = PrivilegedContexts::check, who = PrivilegedContexts::who;
        PrivilegedAction<String> nested = () -> AccessController.doPrivileged(check) + " " + deep(2000);
        PrivilegedExceptionAction<String> inherited = () -> onThread(PrivilegedContexts::check);
        PrivilegedExceptionAction<String> failing = () -> { throw new java.io.IOException(check()); };
        show("nested", () -> AccessController.doPrivileged(nested, nothing));
        show("inherited", () -> AccessController.doPrivileged(inherited, nothing));
        show("failing", () -> AccessController.doPrivileged(failing, nothing));
        show("limited", () -> AccessController.doPrivileged(check, nothing, EXIT));
        show("no action", () -> AccessController.doPrivileged((PrivilegedAction<String>) null, nothing));
        show("hot", () -> {
            int denials = 0;
            for (int i = 0; i < 20_000; i++) {
                if (i == 10_000) System.gc();
                if (AccessController.doPrivileged(check, i % 4 == 0 ? nothing : null).equals("denied")) denials++;
            }
            return denials;
        });

        Subject subject = new Subject();
        subject.getPrincipals().add(new X500Principal("CN=Ada"));
        PrivilegedExceptionAction<String> whoOnThread = () -> onThread(PrivilegedContexts::who);
        PrivilegedAction<String> dropped = () -> AccessController.doPrivileged(who);
        PrivilegedAction<String> kept = () -> AccessController.doPrivilegedWithCombiner(who);
        show("as subject", () -> Subject.doAs(subject, who) + " " + who() + " " + Subject.doAs(subject, whoOnThread));
        show("within", () -> Subject.doAs(subject, dropped) + " " + Subject.doAs(subject, kept));
        show("with context", () -> Subject.doAsPrivileged(subject, who, null));

        // Only the class of the method reference stands for this program on the new thread's stack.
        Permission secret = new RuntimePermission("secret");
        Consumer<Permission> reference = AccessController::checkPermission;
        show("reference", () -> {
            var pool = ForkJoinPool.commonPool();
            return CompletableFuture.completedFuture(secret).thenAcceptAsync(reference, pool).get();
        });

        if (Runtime.version().feature() < 24) {
            PrivilegedAction<Object> frames = () -> java.util.List.of(new Throwable().getStackTrace());
            System.out.println(AccessController.doPrivileged(frames, nothing));
        }
    }
}
