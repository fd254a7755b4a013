// Without finalization, an object with a finalizer dies like any other.
// flags: --finalization=disabled
// jdk: 21
import java.lang.ref.*;

@SuppressWarnings({"deprecation", "removal"})
public class FinalizationDisabled implements Cloneable {
    @Override protected void finalize() { System.out.println("finalized"); }

    static Reference<Object> make(ReferenceQueue<Object> queue) throws Exception {
        return new PhantomReference<>(new FinalizationDisabled().clone(), queue);
    }

    public static void main(String[] args) throws Exception {
        var queue = new ReferenceQueue<Object>();
        var phantom = make(queue);
        do System.gc(); while (queue.remove(20) != phantom);
        System.runFinalization();
        System.out.println(Thread.getAllStackTraces().keySet().stream().anyMatch(it -> it.getName().equals("Finalizer")));
    }
}
