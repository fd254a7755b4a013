// Final fields of constant objects are written, by each means there is, after compiled code has folded them.
// flags: -XX:CompileCommand=quiet -XX:CompileCommand=exclude,ExposedFinals::main
// compiled: reflected handled offset around unfinished
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;

public class ExposedFinals {
    static final int CALLS = 30_000;

    static final class Settings {
        final int reflected, handled, offset, around;
        final Object name;

        Settings(int value) {
            reflected = handled = offset = around = value;
            name = "name" + value;
        }
    }

    static final Settings SETTINGS = new Settings(7);

    static int reflected(int i) {
        return i % SETTINGS.reflected + SETTINGS.name.toString().length();
    }

    static int handled(int i) {
        return i % SETTINGS.handled;
    }

    static int offset(int i) {
        return i % SETTINGS.offset;
    }

    static Runnable action = () -> {};

    /** Too recursive to be inlined. */
    static void act(int depth) {
        if (depth > 0) act(depth - 1);
        else action.run();
    }

    static int around() {
        int before = SETTINGS.around;
        act(6);
        return before * 1000 + SETTINGS.around;
    }

    static Field field(String name) throws NoSuchFieldException {
        Field field = Settings.class.getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }

    /** It becomes a constant, and is read by hot code, before its constructor has set its field. */
    static final class Leaky {
        static Leaky leaked;
        final int value;

        Leaky() {
            leaked = this;
            long sum = 0;
            for (int i = 0; i < CALLS; i++) sum += unfinished();
            value = 5;
            System.out.println(sum + " " + unfinished());
        }
    }

    static final class Holder {
        static final Leaky LEAKY = Leaky.leaked;
    }

    static int unfinished() {
        return Holder.LEAKY.value;
    }

    public static void main(String[] args) throws Throwable {
        long sum = 0;
        for (int i = 0; i < CALLS; i++) sum += reflected(i);
        field("reflected").setInt(SETTINGS, 100);
        System.out.println(sum + " " + reflected(99));
        for (int i = 0; i < CALLS; i++) sum += reflected(i);
        field("name").set(SETTINGS, new StringBuilder("a longer name"));
        System.out.println(sum + " " + reflected(0));

        for (int i = 0; i < CALLS; i++) sum += handled(i);
        MethodHandles.lookup().unreflectSetter(field("handled")).invoke(SETTINGS, 100);
        System.out.println(sum + " " + handled(99));

        for (int i = 0; i < CALLS; i++) sum += offset(i);
        Field instance = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
        instance.setAccessible(true);
        sun.misc.Unsafe unsafe = (sun.misc.Unsafe) instance.get(null);
        unsafe.putInt(SETTINGS, unsafe.objectFieldOffset(field("offset")), 100);
        System.out.println(sum + " " + offset(99));

        for (int i = 0; i < CALLS; i++) sum += around();
        action = () -> {
            try {
                field("around").setInt(SETTINGS, 100);
            } catch (ReflectiveOperationException e) {
                throw new AssertionError(e);
            }
        };
        System.out.println(sum + " " + around());

        new Leaky();
    }
}
