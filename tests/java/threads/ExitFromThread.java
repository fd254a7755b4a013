// System.exit on another thread runs the hooks while main is blocked, and a hook's halt decides the code.
public class ExitFromThread {
    public static void main(String[] args) throws Exception {
        Thread removed = new Thread(() -> System.out.println("removed hook"));
        Runtime.getRuntime().addShutdownHook(removed);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            System.out.println("hook");
            Runtime.getRuntime().halt(7);
        }));
        System.out.println(Runtime.getRuntime().removeShutdownHook(removed));
        new Thread(() -> System.exit(3)).start();
        Thread.currentThread().join();
    }
}
