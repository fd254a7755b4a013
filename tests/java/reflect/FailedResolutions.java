// A reference that has failed to link throws a new error each time, and of two racing threads the quicker decides.
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;

public class FailedResolutions {
    public static class Wanted { public static int value = 4; }

    public static class Client implements Supplier<Object> {
        @Override public Object get() {
            try {
                return Wanted.value;
            } catch (LinkageError error) {
                return error;
            }
        }
    }

    /** Holds up any thread but the main one. */
    static class Loader extends ClassLoader {
        static { registerAsParallelCapable(); }
        final Semaphore arrived = new Semaphore(0), mayLeave = new Semaphore(0);
        final boolean mainSucceeds;
        int requests;

        Loader(boolean mainSucceeds) { this.mainSucceeds = mainSucceeds; }

        @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (name.endsWith("$Wanted")) {
                requests++;
                boolean isMain = Thread.currentThread().getName().equals("main");
                if (!isMain) {
                    arrived.release();
                    mayLeave.acquireUninterruptibly();
                }
                if (isMain != mainSucceeds) throw new ClassNotFoundException("withheld", new Exception("deeper"));
            } else if (!name.endsWith("$Client")) {
                return super.loadClass(name, resolve);
            }
            try {
                byte[] bytes = getSystemResourceAsStream(name + ".class").readAllBytes();
                return defineClass(name, bytes, 0, bytes.length);
            } catch (java.io.IOException error) {
                throw new AssertionError(error);
            }
        }

        Supplier<?> client() throws Exception {
            return (Supplier<?>) loadClass("FailedResolutions$Client").getConstructor().newInstance();
        }
    }

    static Throwable elsewhere(Supplier<?> client) {
        return (Throwable) client.get();
    }

    static void describe(Throwable error) {
        System.out.println(error + " from " + error.getStackTrace()[1].getMethodName() + ", " + error.getCause() + ", "
            + error.getCause().getCause() + ", " + error.getSuppressed().length + " suppressed");
    }

    public static void main(String[] args) throws Exception {
        Loader refusing = new Loader(false);
        var client = refusing.client();
        Throwable first = (Throwable) client.get();
        describe(first);
        first.addSuppressed(new Exception());
        Throwable second = elsewhere(client);
        describe(second);
        second.addSuppressed(first);
        describe((Throwable) client.get());
        System.out.println((first.getCause() == second.getCause()) + " " + refusing.requests);

        for (boolean mainSucceeds : new boolean[] {false, true}) {
            Loader loader = new Loader(mainSucceeds);
            var racing = loader.client();
            Thread slower = new Thread(() -> System.out.println("slower: " + racing.get()));
            slower.start();
            loader.arrived.acquire();
            System.out.println("quicker: " + racing.get());
            loader.mayLeave.release();
            slower.join();
            System.out.println("later: " + racing.get());
        }
    }
}
