/** Native code that ends the process, or misuses JNI. */
public class Trouble {
    static native void act(char how, Object object);

    static void call(char how) {
        act(how, "text");
    }

    public static void main(String[] args) throws Exception {
        if (args[0].equals("window")) {
            new java.awt.image.BufferedImage(1, 1, 1).createGraphics().fillRect(0, 0, 1, 1);
            new java.awt.Frame();
        }
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        System.loadLibrary("Trouble");
        Runnable call = () -> call(args[0].charAt(0));
        if (args.length > 1) {
            ((Thread) Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, call)).join();
        } else {
            call.run();
        }
    }
}
