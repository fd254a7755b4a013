// Runs short tasks on virtual threads, a hundred at a time, each handing a number down a chain. Args: tasks
import java.util.concurrent.*;

public class VirtualTasks {
    public static void main(String[] args) throws Exception {
        // JDK 17 has no virtual threads.
        String factory = Runtime.version().feature() < 21 ? "newCachedThreadPool" : "newVirtualThreadPerTaskExecutor";
        ExecutorService executor = (ExecutorService) Executors.class.getMethod(factory).invoke(null);
        long sum = 0;
        for (int started = 0; started < Integer.parseInt(args[0]); started += 100) {
            CompletableFuture<Integer> first = new CompletableFuture<>();
            Future<Integer> last = first;
            for (int i = 0; i < 100; i++) {
                Future<Integer> before = last;
                last = executor.submit(() -> before.get() * 31 + 1);
            }
            first.complete(started);
            sum += last.get();
        }
        executor.shutdown();
        System.out.println(sum);
    }
}
