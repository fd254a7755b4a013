// What triggers initialisation, its order, recursion into it, and what follows its failure.
public class ClassInitialization {
    static int log(String event) { System.out.println(event); return 1; }

    interface Bare { int X = log("Bare"); }
    interface WithDefault { int X = log("WithDefault"); default void provided() {} }
    interface Derived extends WithDefault { int Y = log("Derived"); }
    static class Parent { static int field = log("Parent"); static void method() {} int own = log("Parent field"); }
    static class Child extends Parent implements Bare, Derived {
        static final String CONSTANT = "constant";
        static { log("Child"); }
        { log("Child block"); }
        Child() { log("Child constructor"); }
    }
    static class Ping { static int value = Pong.value + 1; static final Object SELF = new Ping(); final boolean early = SELF == null; }
    static class Pong { static int value = Ping.value + 10; }
    static class Stored { static int value = log("Stored"); static void take(int argument) {} }
    static class Called { static { log("Called"); } static void take(int argument) {} }
    static class Created { static { log("Created"); } Created(int argument) {} }
    static class Broken { static int value = 1 / (log("Broken") - 1); static void method() {} }
    static class BrokenChild extends Broken { static { log("never"); } }
    static class Fatal { static { if (log("Fatal") == 1) throw new AssertionError("kept as it is"); } }

    public static void main(String[] args) throws Exception {
        Object array = new Child[1];
        log(Child.CONSTANT + " " + Child.class.getName() + " " + (array instanceof Child) + " " + (Child) null);
        Class.forName("ClassInitialization$Child", false, ClassInitialization.class.getClassLoader());
        Child.method();
        log("inherited " + Child.field);
        new Child();
        log("read " + Child.Y);
        log(Ping.value + " " + Pong.value + " " + ((Ping) Ping.SELF).early);
        Stored.value = 5 * log("value");
        Called.take(log("argument"));
        new Created(log("argument " + Stored.value));
        for (int attempt = 0; attempt < 6; attempt++) {
            try {
                switch (attempt) {
                    case 0 -> Broken.value++;
                    case 1 -> Broken.method();
                    case 2, 3 -> new BrokenChild();
                    default -> new Fatal();
                }
            } catch (Error e) {
                log(e + (attempt == 0 ? " from " + e.getCause() : ""));
            }
        }
    }
}
