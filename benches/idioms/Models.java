// Records, patterns, interfaces, exceptions and recursion.
import java.util.*;

public class Models {
    static class patternSwitch implements Idiom.Body {
        sealed interface Change {}

        record Money(long cents, String currency) {}

        record Deposit(Money money) implements Change {}

        record Withdrawal(Money money, boolean isCash) implements Change {}

        record Interest(int basisPoints) implements Change {}

        record Note(String text) implements Change {}

        List<Change> changes = Arrays.stream(Idiom.ints(12_000, 1000)).<Change>mapToObj(n -> switch (n % 7) {
            case 0, 1, 2 -> new Deposit(new Money(n, n % 5 == 0 ? "USD" : "EUR"));
            case 3, 4 -> new Withdrawal(new Money(n, "EUR"), n % 2 == 0);
            case 5 -> new Interest(n % 9);
            default -> new Note("checked");
        }).toList();

        public long run() {
            long balance = 0;
            for (Change change : changes) {
                balance += switch (change) {
                    case Deposit(Money(long cents, String currency)) when currency.equals("EUR") -> cents;
                    case Deposit(Money money) -> money.cents() * 9 / 10;
                    case Withdrawal(Money money, boolean isCash) -> -money.cents() - (isCash ? 50 : 0);
                    case Interest(int basisPoints) -> balance * basisPoints / 10_000;
                    case Note note -> 0;
                };
            }
            return balance;
        }
    }

    static class immutableSteps implements Idiom.Body {
        record Vector(double x, double y) {
            Vector plus(Vector other) { return new Vector(x + other.x, y + other.y); }

            Vector times(double factor) { return new Vector(x * factor, y * factor); }
        }

        record Ball(Vector place, Vector speed) {
            Ball {
                Objects.requireNonNull(place);
                Objects.requireNonNull(speed);
            }

            Ball after(double time) {
                Vector next = place.y() < 0 ? new Vector(speed.x(), Math.abs(speed.y()))
                                            : speed.plus(new Vector(0, -9.8).times(time));
                return new Ball(place.plus(next.times(time)), next);
            }
        }

        public long run() {
            Ball ball = new Ball(new Vector(0, 10), new Vector(1, 0));
            for (int step = 0; step < 25_000; step++) ball = ball.after(0.01);
            return (long) (1000 * (ball.place().x() + ball.place().y()));
        }
    }

    static class beanKeys implements Idiom.Body {
        static final class Address {
            private final String street;
            private final Integer number;
            private final boolean isBusiness;

            Address(String street, Integer number, boolean isBusiness) {
                this.street = street;
                this.number = number;
                this.isBusiness = isBusiness;
            }

            public boolean equals(Object other) {
                if (other == null || getClass() != other.getClass()) return false;
                Address that = (Address) other;
                return isBusiness == that.isBusiness && Objects.equals(street, that.street)
                        && Objects.equals(number, that.number);
            }

            public int hashCode() { return Objects.hash(street, number, isBusiness); }
        }

        String[] streets = Idiom.words(4000, 40);
        int[] numbers = Idiom.ints(4000, 20);

        public long run() {
            Map<Address, Long> parcels = new HashMap<>();
            for (int i = 0; i < streets.length; i++)
                parcels.compute(new Address(streets[i], numbers[i] * 11, i % 7 == 0),
                        (key, count) -> count == null ? 1 : count + 1);
            return parcels.hashCode();
        }
    }

    static class stateMachine implements Idiom.Body {
        enum Signal { COIN, PUSH, KICK, REPAIR }

        enum Gate {
            LOCKED {
                Gate on(Signal signal) { return signal == Signal.COIN ? OPEN : signal == Signal.KICK ? BROKEN : this; }
            },
            OPEN {
                Gate on(Signal signal) { return signal == Signal.PUSH ? LOCKED : this; }
            },
            BROKEN {
                Gate on(Signal signal) { return signal == Signal.REPAIR ? LOCKED : this; }
            };

            abstract Gate on(Signal signal);
        }

        String[] log =
                Arrays.stream(Idiom.ints(10_000, 4)).mapToObj(i -> Signal.values()[i].name()).toArray(String[]::new);

        public long run() {
            Gate gate = Gate.LOCKED;
            long cost = 0;
            for (String entry : log) {
                gate = gate.on(Signal.valueOf(entry));
                cost += switch (gate) {
                    case LOCKED -> 1;
                    case OPEN -> 3;
                    case BROKEN -> 20;
                };
            }
            return cost;
        }
    }

    static class visitor implements Idiom.Body {
        interface Visitor<R> {
            R text(String text);

            R link(String target, Part label);

            R section(List<Part> parts);
        }

        interface Part { <R> R accept(Visitor<R> visitor); }

        record Words(String text) implements Part {
            public <R> R accept(Visitor<R> visitor) { return visitor.text(text); }
        }

        record Link(String target, Part label) implements Part {
            public <R> R accept(Visitor<R> visitor) { return visitor.link(target, label); }
        }

        record Section(List<Part> parts) implements Part {
            public <R> R accept(Visitor<R> visitor) { return visitor.section(parts); }
        }

        static class Length implements Visitor<Integer> {
            public Integer text(String text) { return text.length(); }

            public Integer link(String target, Part label) { return target.length() + label.accept(this); }

            public Integer section(List<Part> parts) {
                int length = 0;
                for (Part part : parts) length += part.accept(this);
                return length;
            }
        }

        static Part grow(Random random, int depth) {
            Part words = new Words("word ".repeat(random.nextInt(9)));
            if (depth == 0) return random.nextInt(4) == 0 ? new Link("#top", words) : words;
            List<Part> parts = new ArrayList<>(List.of(words));
            for (int i = 2 + random.nextInt(4); i > 0; i--) parts.add(grow(random, depth - 1));
            return new Section(parts);
        }

        Part document = grow(new Random(2), 7);

        public long run() { return document.accept(new Length()); }
    }

    static class badInput implements Idiom.Body {
        static class RowException extends Exception {
            RowException(String message, Throwable cause) { super(message, cause); }
        }

        class Cursor implements AutoCloseable {
            public void close() { closed++; }
        }

        String[] cells = Arrays.stream(Idiom.ints(3000, 100_000))
                                 .mapToObj(n -> n % 50 == 0 ? "n/a" : "" + n)
                                 .toArray(String[]::new);
        int closed;

        int read(int row) throws RowException {
            try (Cursor cursor = new Cursor()) {
                return Integer.parseInt(cells[row]);
            } catch (NumberFormatException e) {
                throw new RowException("bad row " + row, e);
            }
        }

        public long run() {
            long sum = closed = 0;
            for (int row = 0; row < cells.length; row++) {
                try {
                    sum += read(row);
                } catch (RowException e) {
                    sum -= e.getMessage().length() + e.getCause().getMessage().length();
                }
            }
            return sum + closed;
        }
    }

    static class permutations implements Idiom.Body {
        int size = 7;

        static void extend(List<Integer> chosen, boolean[] isUsed, List<List<Integer>> all) {
            if (chosen.size() == isUsed.length) all.add(new ArrayList<>(chosen));
            for (int i = 0; i < isUsed.length; i++) {
                if (isUsed[i]) continue;
                isUsed[i] = true;
                chosen.add(i);
                extend(chosen, isUsed, all);
                chosen.remove(chosen.size() - 1);
                isUsed[i] = false;
            }
        }

        public long run() {
            List<List<Integer>> all = new ArrayList<>();
            extend(new ArrayList<>(), new boolean[size], all);
            return all.size() + all.get(all.size() / 3).hashCode();
        }
    }

    static class memoized implements Idiom.Body {
        static long steps(long n, Map<Long, Long> known) {
            if (n == 1) return 0;
            Long steps = known.get(n);
            if (steps == null) known.put(n, steps = 1 + steps(n % 2 == 0 ? n / 2 : 3 * n + 1, known));
            return steps;
        }

        public long run() {
            Map<Long, Long> known = new HashMap<>();
            long longest = 0;
            for (long n = 1; n < 3000; n++) longest = Math.max(longest, steps(n, known));
            return longest + known.size();
        }
    }

    static class guardedStock implements Idiom.Body {
        static class Shelf {
            private int stock;

            synchronized void put(int count) { stock = Math.addExact(stock, count); }

            synchronized boolean take(int count) {
                if (count < 0) throw new IllegalArgumentException("negative count: " + count);
                if (stock < count) return false;
                stock -= count;
                return true;
            }
        }

        int[] moves = Idiom.ints(6000, 1000);
        List<Shelf> shelves;

        public long run() {
            shelves = Collections.synchronizedList(new ArrayList<>());
            for (int i = 0; i < 16; i++) shelves.add(new Shelf());
            long served = 0;
            for (int move : moves) {
                Shelf shelf = shelves.get(move % 16);
                if (move % 3 == 0) shelf.put(move);
                else if (shelf.take(move / 2)) served++;
            }
            return served;
        }
    }
}
