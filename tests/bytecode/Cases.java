// Runs the cases in the folders given as arguments, each with loaders of its own, and prints what each one does.
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;

public class Cases {
    private static final int ROUNDS = 200;
    private static final StringBuilder output = new StringBuilder();

    public static void print(int value) { output.append(value).append('\n'); }
    public static void print(long value) { output.append(value).append('\n'); }
    public static void print(float value) { print(Float.floatToIntBits(value)); }
    public static void print(double value) { print(Double.doubleToLongBits(value)); }
    public static void print(Object value) { output.append(value).append('\n'); }

    /** Prefers the classes in its own folder to those of its parent. */
    static class FolderLoader extends ClassLoader {
        private final File folder;

        FolderLoader(File folder, ClassLoader parent) {
            super(parent);
            this.folder = folder;
        }

        @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            Class<?> loaded = findLoadedClass(name);
            File file = new File(folder, name.concat(".class"));
            if (loaded != null || !file.exists()) return loaded != null ? loaded : getParent().loadClass(name);
            print("loads ".concat(name));
            try (FileInputStream stream = new FileInputStream(file)) {
                byte[] bytes = stream.readAllBytes();
                return defineClass(name, bytes, 0, bytes.length);
            } catch (IOException error) {
                throw new ClassNotFoundException(name, error);
            }
        }
    }

    public static void main(String[] folders) {
        for (String name : folders) {
            File folder = new File(name);
            System.out.println("== ".concat(folder.getName()));
            run(new FolderLoader(folder, new FolderLoader(new File(folder, "parent"), Cases.class.getClassLoader())));
            System.out.print(take());
        }
    }

    /** A test runs often enough to be compiled. Only a round that differs from the one before is shown. */
    private static void run(ClassLoader loader) {
        String phase = "load";
        try {
            Class<?> main = Class.forName("T", false, loader);
            phase = "link";
            Method test = main.getMethod("test");
            String previous = "";
            for (int round = 0; round < ROUNDS; round++) {
                System.out.print(take());
                try {
                    test.invoke(null);
                    print("run: returns");
                } catch (InvocationTargetException error) {
                    report("run", error.getCause());
                }
                String current = take();
                if (!current.equals(previous)) output.append(current);
                previous = current;
            }
        } catch (Throwable error) {
            report(phase, error);
        }
    }

    private static void report(String phase, Throwable error) {
        String message = String.valueOf(error.getMessage()).concat("\n");
        output.append(phase).append(": ").append(error.getClass().getSimpleName());
        output.append(" | ").append(message, 0, message.indexOf('\n') + 1);
    }

    private static String take() {
        String text = output.toString();
        output.setLength(0);
        return text;
    }
}
