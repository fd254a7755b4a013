// Streams, iterators and callbacks.
import java.util.*;
import java.util.function.*;
import java.util.stream.*;

public class Pipelines {
    record Item(String name, int count, long cents) {}

    record Order(int id, String customer, List<Item> items) {
        long total() {
            return items.stream().mapToLong(item -> item.count() * item.cents()).sum();
        }
    }

    static List<Order> orders(int count) {
        String[] words = Idiom.words(count + 5, 200);
        int[] cents = Idiom.ints(count + 5, 9000);
        return IntStream.range(0, count).mapToObj(id -> new Order(id, words[id], IntStream.rangeClosed(0, cents[id] % 5)
                .mapToObj(i -> new Item(words[id + i], 1 + i, cents[id + i])).toList())).toList();
    }

    static class shortStreams implements Idiom.Body {
        List<Order> orders = orders(2500);

        public long run() {
            long sum = 0;
            for (Order order : orders)
                if (order.items().stream().anyMatch(item -> item.cents() > 4000)) sum += order.total();
            return sum;
        }
    }

    static class topTen implements Idiom.Body {
        List<Order> orders = orders(4000);

        public long run() {
            Map<String, Integer> counts = orders.stream().collect(
                    Collectors.toMap(Order::customer, order -> order.items().size(), Integer::sum));
            return counts.entrySet()
                    .stream()
                    .sorted(Map.Entry.<String, Integer>comparingByValue().reversed().thenComparing(
                            Map.Entry.comparingByKey()))
                    .limit(10)
                    .map(entry -> entry.getKey() + "=" + entry.getValue())
                    .collect(Collectors.joining(", ", "[", "]"))
                    .hashCode();
        }
    }

    static class partition implements Idiom.Body {
        List<Item> items = orders(5000).stream().flatMap(order -> order.items().stream()).toList();

        public long run() {
            Map<Boolean, LongSummaryStatistics> halves = items.stream().collect(
                    Collectors.partitioningBy(item -> item.count() > 2, Collectors.summarizingLong(Item::cents)));
            return halves.get(true).getSum() + halves.get(false).getMax() + halves.get(false).getCount();
        }
    }

    static class primeStream implements Idiom.Body {
        int limit = 3000;

        static boolean isPrime(int n) {
            return IntStream.rangeClosed(2, (int) Math.sqrt(n)).noneMatch(divisor -> n % divisor == 0);
        }

        public long run() {
            return Stream.iterate(2, n -> n + 1)
                    .takeWhile(n -> n < limit)
                    .filter(primeStream::isPrime)
                    .reduce(0, Integer::sum);
        }
    }

    static class eventBus implements Idiom.Body {
        record Login(String user) {}

        record Payment(long cents) {}

        Map<Class<?>, List<Consumer<Object>>> listeners = new HashMap<>();
        String[] users = Idiom.words(5000, 100);
        long total;

        eventBus() {
            on(Login.class, login -> total++);
            on(Login.class, login -> total += login.user().length());
            on(Payment.class, payment -> total += payment.cents());
        }

        <T> void on(Class<T> kind, Consumer<T> listener) {
            listeners.computeIfAbsent(kind, key -> new ArrayList<>()).add(event -> listener.accept(kind.cast(event)));
        }

        public long run() {
            total = 0;
            for (int i = 0; i < users.length; i++) {
                for (Object event : List.of(new Login(users[i]), new Payment(i)))
                    listeners.getOrDefault(event.getClass(), List.of()).forEach(listener -> listener.accept(event));
            }
            return total;
        }
    }

    static class pagedIterator implements Idiom.Body {
        record Pages<T>(List<List<T>> pages) implements Iterable<T> {
            public Iterator<T> iterator() {
                return new Iterator<>() {
                    final Iterator<List<T>> rest = pages.iterator();
                    Iterator<T> page = Collections.emptyIterator();

                    public boolean hasNext() {
                        while (!page.hasNext() && rest.hasNext()) page = rest.next().iterator();
                        return page.hasNext();
                    }

                    public T next() {
                        if (!hasNext()) throw new NoSuchElementException();
                        return page.next();
                    }
                };
            }
        }

        Pages<Item> items = new Pages<>(orders(6000).stream().map(Order::items).toList());

        public long run() {
            long sum = 0;
            for (Item item : items) sum += item.cents();
            return sum;
        }
    }
}
