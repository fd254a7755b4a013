// An exception that leaves main is printed with its cause, other threads finish, and the exit code is 1.
// compare: stderr
public class UncaughtException {
    public static void main(String[] args) {
        Thread main = Thread.currentThread();
        new Thread(() -> {
            try {
                main.join();
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
            System.out.println("main is " + main.getState());
        }).start();
        try {
            System.out.println(args[0]);
        } catch (RuntimeException e) {
            throw new IllegalStateException("no argument", e);
        }
    }
}
