// Executors, fork-join tasks, parallel streams and CompletableFuture deliver their results and failures.
import java.util.*;
import java.util.concurrent.*;
import java.util.stream.*;

public class Pools {
    static class Sum extends RecursiveTask<Long> {
        final int from, to;
        Sum(int from, int to) { this.from = from; this.to = to; }

        @Override protected Long compute() {
            if (to - from == 1) return (long) from * from;
            Sum left = new Sum(from, (from + to) / 2);
            left.fork();
            return new Sum(left.to, to).compute() + left.join();
        }
    }

    public static void main(String[] args) throws Exception {
        ScheduledExecutorService pool = Executors.newScheduledThreadPool(3);
        List<Callable<Integer>> tasks = new ArrayList<>();
        for (int i = -2; i < 3; i++) { int divisor = i; tasks.add(() -> 60 / divisor); }
        for (Future<Integer> future : pool.invokeAll(tasks)) {
            try {
                System.out.println(future.get());
            } catch (ExecutionException e) {
                System.out.println(e.getCause());
            }
        }
        BlockingQueue<Integer> queue = new ArrayBlockingQueue<>(2);
        pool.schedule(() -> { for (int i = 0; i < 100; i++) queue.put(i); return null; }, 2, TimeUnit.MILLISECONDS);
        int hash = 0;
        for (int i = 0; i < 100; i++) hash = hash * 31 + queue.take();
        System.out.println(hash + " " + CompletableFuture.supplyAsync(() -> 6, pool).thenCombine(CompletableFuture.supplyAsync(() -> 7), Math::multiplyExact)
            .thenCompose(x -> new CompletableFuture<Integer>().orTimeout(2, TimeUnit.MILLISECONDS).exceptionally(e -> -x)).join());
        pool.submit(queue::take);
        pool.shutdownNow();
        System.out.println(pool.awaitTermination(1, TimeUnit.MINUTES) + " " + new ForkJoinPool(3).invoke(new Sum(0, 5000)));
        System.out.println(IntStream.range(0, 5000).parallel().filter(i -> i % 3 == 0).boxed()
            .collect(Collectors.groupingBy(i -> i % 5, Collectors.summingLong(i -> i))).toString());
    }
}
