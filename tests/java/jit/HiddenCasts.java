// An object's class may be checked by other means than checkcast, and what reads the object stays below that check too.
// flags: -Xbatch -XX:+VerifyIR
// compiled: byVarHandle byMethodHandle byArrayStore byHandleStore
import java.lang.invoke.*;

public class HiddenCasts {
    static class Link { Link next = this; int weight = 1; }
    static final class Red extends Link {}
    static final class Blue extends Link {}
    /** Read as a Link, its first field is a wild pointer. */
    static final class Stranger { long first = -9, second = -9; }
    interface Subject { int run(Object object) throws Throwable; }

    static final VarHandle ANY, LINK;
    static final MethodHandle IDENTITY =
        MethodHandles.identity(Object.class).asType(MethodType.methodType(Link.class, Object.class));
    static final HiddenCasts HOLDER = new HiddenCasts();
    static final Red[] REDS = new Red[1];
    static final Blue[] BLUES = {};

    static {
        try {
            ANY = MethodHandles.lookup().findVarHandle(HiddenCasts.class, "any", Object.class);
            LINK = MethodHandles.lookup().findVarHandle(HiddenCasts.class, "link", Link.class);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    Object any;
    Link link;

    static int byVarHandle(HiddenCasts holder) {
        int sum = 0;
        for (int i = 0; i < 20; i++) sum += ((Link) ANY.get(holder)).next.weight;
        return sum;
    }

    static int byMethodHandle(Object object) throws Throwable {
        int sum = 0;
        for (int i = 0; i < 20; i++) sum += ((Link) IDENTITY.invokeExact(object)).next.weight;
        return sum;
    }

    static int byArrayStore(Red[] reds, Blue[] blues, Object object) {
        int sum = 0;
        for (int i = 0; i < 20; i++) {
            Link[] links = i < 19 ? reds : blues;
            if (links.length == 0) break;
            Object[] objects = links;
            objects[0] = object;
            sum += links[0].next.weight;
        }
        return sum;
    }

    static int byHandleStore(HiddenCasts holder, Object object) {
        int sum = 0;
        for (int i = 0; i < 20; i++) {
            LINK.set(holder, object);
            sum += holder.link.next.weight;
        }
        return sum;
    }

    static void run(Subject subject) throws Throwable {
        int sum = 0, failures = 0;
        for (int round = 0; round < 12_000; round++) {
            try {
                sum += subject.run(round % 3000 == 0 ? new Stranger() : new Red());
            } catch (ClassCastException | ArrayStoreException e) {
                failures++;
            }
        }
        System.out.println(sum + " " + failures);
    }

    public static void main(String[] args) throws Throwable {
        for (int i = 0; i < 300; i++) Link.class.cast(null);
        run(object -> {
            HOLDER.any = object;
            return byVarHandle(HOLDER);
        });
        run(HiddenCasts::byMethodHandle);
        run(object -> byArrayStore(REDS, BLUES, object));
        run(object -> byHandleStore(HOLDER, object));
    }
}
