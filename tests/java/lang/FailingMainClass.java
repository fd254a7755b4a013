// compare: stderr
// The launcher prints an error in the main class's initialiser itself, then waits for threads and runs the hooks.
public class FailingMainClass {
    static class Bystander extends Thread implements Thread.UncaughtExceptionHandler {
        @Override public void run() { System.out.println("hook"); }
        @Override public void uncaughtException(Thread thread, Throwable error) { System.out.println("handler"); }
    }

    static {
        Runtime.getRuntime().addShutdownHook(new Bystander());
        Thread.currentThread().setUncaughtExceptionHandler(new Bystander());
        if (Boolean.TRUE) throw new UnsupportedOperationException("not today");
    }

    public static void main(String[] args) {}
}
