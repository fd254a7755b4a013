// A package-private method is overridden only within its run-time package, which includes the class loader.
public class PackagePrivateOverride {
    public static class Base {
        String local() { return "Base"; }
        public String call() { return local(); }
    }
    public static class Foreign extends Base { String local() { return "Foreign"; } }
    public static class Widened extends Base { public String local() { return "Widened"; } }
    public static class ForeignViaWidened extends Widened { public String local() { return "ForeignViaWidened"; } }
    public static class ForeignCaller implements Runnable { public void run() { new Base().local(); } }

    static class Loader extends ClassLoader {
        Object create(String name) throws Exception {
            try (var in = getSystemResourceAsStream("PackagePrivateOverride$" + name + ".class")) {
                byte[] bytes = in.readAllBytes();
                return defineClass(null, bytes, 0, bytes.length).getConstructor().newInstance();
            }
        }
    }

    public static void main(String[] args) throws Exception {
        Loader loader = new Loader();
        System.out.println(new Foreign().call());
        System.out.println(((Base) loader.create("Foreign")).call());
        System.out.println(((Base) loader.create("ForeignViaWidened")).call());
        try {
            ((Runnable) loader.create("ForeignCaller")).run();
        } catch (IllegalAccessError e) {
            System.out.println(e.getClass());
        }
    }
}
