// A library is unloaded with the loader that it belongs to, and another loader can then have it.
import java.util.function.IntSupplier;

public class LibraryOfPlugin {
    public static class Plugin implements IntSupplier {
        static int step = Integer.getInteger("loaded");

        static { System.loadLibrary("LibraryOfPlugin"); }

        public native int getAsInt();
    }

    static void runPlugin() throws Exception {
        byte[] bytes = ClassLoader.getSystemResourceAsStream("LibraryOfPlugin$Plugin.class").readAllBytes();
        Class<?> type = new ClassLoader(null) {
            final Class<?> defined = defineClass(null, bytes, 0, bytes.length);
        }.defined;
        IntSupplier plugin = (IntSupplier) type.getConstructor().newInstance();
        System.out.println(plugin.getAsInt() + " " + plugin.getAsInt());
    }

    public static void main(String[] args) throws Exception {
        for (int round = 1; round <= 3; round++) {
            System.setProperty("loaded", String.valueOf(round));
            runPlugin();
            for (int i = 0; i < 3000 && System.getProperty("loaded") != null; i++) {
                System.gc();
                Thread.sleep(10);
            }
            System.out.println("unloaded " + (System.getProperty("loaded") == null));
        }
    }
}
