// A static read among a method's early exits runs an initialiser, which changes what an earlier test has read.
// The loader fails once, so that the read is compiled while its class is still unknown.
// flags: -Xbatch -XX:CompileThreshold=200
// compiled: InitialiserInExit$App::start
public class InitialiserInExit {
    public static class Settings {
        static int limit;
        static { App.closed = true; }
    }

    public static class App implements Runnable {
        static boolean closed;
        static int work;

        static int visit(int x, boolean consult) {
            if (closed) return -1;
            int limit = 0;
            if (consult) limit = Settings.limit;
            if (x <= limit) return 0;
            work++;
            // Too large to inline.
            x = x * 31 + (x >>> 7); x = x * 31 + (x >>> 7); x = x * 31 + (x >>> 7); x = x * 31 + (x >>> 7);
            x = x * 31 + (x >>> 7); x = x * 31 + (x >>> 7); x = x * 31 + (x >>> 7); x = x * 31 + (x >>> 7);
            x = x * 31 + (x >>> 7); x = x * 31 + (x >>> 7); x = x * 31 + (x >>> 7); x = x * 31 + (x >>> 7);
            x = x * 31 + (x >>> 7); x = x * 31 + (x >>> 7); x = x * 31 + (x >>> 7); x = x * 31 + (x >>> 7);
            x = x * 31 + (x >>> 7); x = x * 31 + (x >>> 7); x = x * 31 + (x >>> 7); x = x * 31 + (x >>> 7);
            x = x * 31 + (x >>> 7); x = x * 31 + (x >>> 7); x = x * 31 + (x >>> 7); x = x * 31 + (x >>> 7);
            x = x * 31 + (x >>> 7); x = x * 31 + (x >>> 7); x = x * 31 + (x >>> 7); x = x * 31 + (x >>> 7);
            x = x * 31 + (x >>> 7); x = x * 31 + (x >>> 7); x = x * 31 + (x >>> 7); x = x * 31 + (x >>> 7);
            x = x * 31 + (x >>> 7); x = x * 31 + (x >>> 7); x = x * 31 + (x >>> 7); x = x * 31 + (x >>> 7);
            return x;
        }

        static int start(int x, boolean consult) { return visit(x, consult); }

        public void run() {
            for (int i = 0; i < 3000; i++) start(i & 1, false);
            try { start(1, true); } catch (IllegalStateException e) { System.out.println(e.getMessage()); }
            for (int i = 0; i < 3000; i++) start(i & 1, false);
            work = 0;
            System.out.println(start(1, true) + " work=" + work);
        }
    }

    public static void main(String[] args) throws Exception {
        ClassLoader loader = new ClassLoader(null) {
            boolean hasFailed;

            protected Class<?> findClass(String name) throws ClassNotFoundException {
                if (name.endsWith("Settings") && !hasFailed) {
                    hasFailed = true;
                    throw new IllegalStateException("not ready");
                }
                try (var in = InitialiserInExit.class.getResourceAsStream(name + ".class")) {
                    byte[] bytes = in.readAllBytes();
                    return defineClass(name, bytes, 0, bytes.length);
                } catch (java.io.IOException e) {
                    throw new ClassNotFoundException(name);
                }
            }
        };
        ((Runnable) loader.loadClass("InitialiserInExit$App").getConstructor().newInstance()).run();
    }
}
