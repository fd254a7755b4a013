// flags: --add-opens=java.base/java.util=ALL-UNNAMED
// Final fields of the JDK's that change after all, while compiled code reads them.
// compiled: size sizes lambda$main$*
import java.lang.invoke.SwitchPoint;
import java.lang.reflect.Field;
import java.util.*;

public class ChangedFinals {
    static final Collection<Integer> VIEW = Collections.unmodifiableCollection(new ArrayList<>(List.of(1)));
    static final SwitchPoint POINT = new SwitchPoint();

    static int size() {
        return VIEW.size();
    }

    static long sizes() {
        long sum = 0;
        for (int i = 0; i < 5_000_000; i++) sum += size();
        return sum;
    }

    public static void main(String[] args) throws Exception {
        System.out.println(sizes());
        Field contents = VIEW.getClass().getDeclaredField("c");
        contents.setAccessible(true);
        contents.set(VIEW, new ArrayList<>(List.of(1, 2, 3)));
        System.out.println(sizes());

        Thread spinner = new Thread(() -> {
            while (!POINT.hasBeenInvalidated()) {}
        });
        spinner.start();
        Thread.sleep(200);
        SwitchPoint.invalidateAll(new SwitchPoint[] {POINT});
        spinner.join();
        System.out.println("invalidated");
    }
}
