// Stack traces name each frame and line, hide lambda classes and constructors of the throwable, and stop at 1024 frames.
public class StackTraces {
    static class Custom extends RuntimeException {
        Custom() { this("custom"); }
        Custom(String message) { super(message); }
        @Override public Throwable fillInStackTrace() { return super.fillInStackTrace(); }
    }
    static class Quiet extends RuntimeException { Quiet() { super("quiet", null, false, false); } }
    static class Built { Built() { throw new Custom(); } }
    static class Broken { static int value = divide(0); }
    interface Greeter { default void greet() { new Built(); } }

    static int divide(int by) {
        return 1
            + 10 / by;
    }

    static Throwable deep(int depth) { return depth == 0 ? new Throwable() : deep(depth - 1); }

    static void report(Runnable action) {
        try {
            action.run();
        } catch (Throwable e) {
            e.printStackTrace(System.out);
        }
    }

    public static void main(String[] args) {
        report(() -> divide(0));
        report(Built::new);
        report(new Greeter() {}::greet);
        report(() -> Broken.value++);
        report(() -> { throw new Quiet(); });
        report(() -> java.util.Optional.of(0).map(StackTraces::divide));
        report(() -> new Object().notify());
        Custom early = new Custom();
        report(() -> { throw early; });
        report(() -> { throw (Custom) early.fillInStackTrace(); });
        System.out.println(deep(10).getStackTrace().length + " " + deep(2000).getStackTrace().length);
        StackTraceElement here = Thread.currentThread().getStackTrace()[1];
        System.out.println(here + " " + here.getClassLoaderName() + " " + here.getModuleName() + " " + here.isNativeMethod());
    }
}
