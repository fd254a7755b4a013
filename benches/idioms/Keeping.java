// Collections, as business code uses them.
import java.util.*;

public class Keeping {
    enum Status { NEW, PAID, PACKED, SHIPPED, RETURNED }

    static class enumCounts implements Idiom.Body {
        List<Status> orders = Arrays.stream(Idiom.ints(20_000, 5)).mapToObj(i -> Status.values()[i]).toList();

        public long run() {
            Set<Status> open = EnumSet.range(Status.NEW, Status.PACKED);
            Map<Status, Integer> counts = new EnumMap<>(Status.class);
            for (Status status : orders)
                if (open.contains(status)) counts.put(status, counts.getOrDefault(status, 0) + 1);
            return counts.get(Status.NEW) * 31L + counts.get(Status.PACKED);
        }
    }

    static class anagrams implements Idiom.Body {
        String[] words = Idiom.words(2500, 700);

        public long run() {
            Map<String, List<String>> groups = new HashMap<>();
            for (String word : words) {
                char[] letters = word.toCharArray();
                Arrays.sort(letters);
                groups.computeIfAbsent(new String(letters), key -> new ArrayList<>()).add(word);
            }
            long sum = 0;
            for (var group : groups.entrySet()) sum += group.getKey().charAt(0) * group.getValue().size();
            return sum;
        }
    }

    static class slidingMax implements Idiom.Body {
        int[] prices = Idiom.ints(10_000, 5000);

        public long run() {
            Deque<Integer> window = new ArrayDeque<>();
            long sum = 0;
            for (int i = 0; i < prices.length; i++) {
                while (!window.isEmpty() && prices[window.peekLast()] <= prices[i]) window.pollLast();
                window.addLast(i);
                if (window.peekFirst() <= i - 50) window.pollFirst();
                sum += prices[window.peekFirst()];
            }
            return sum;
        }
    }

    static class setAlgebra implements Idiom.Body {
        List<String> mine = List.of(Idiom.words(1500, 900)), theirs = List.of(Idiom.words(1200, 1100));

        public long run() {
            Set<String> others = new HashSet<>(theirs), shared = new LinkedHashSet<>(mine), all = new HashSet<>(mine);
            shared.retainAll(others);
            all.addAll(others);
            all.removeAll(shared);
            return shared.hashCode() + all.size();
        }
    }

    static class pruneList implements Idiom.Body {
        List<Integer> scores = Arrays.stream(Idiom.ints(8000, 1000)).boxed().toList();

        public long run() {
            List<Integer> kept = new ArrayList<>(scores);
            kept.removeIf(score -> score < 200);
            kept.replaceAll(score -> score * 11 / 10);
            List<Integer> queue = new LinkedList<>(kept);
            for (Iterator<Integer> it = queue.iterator(); it.hasNext();) if (it.next() % 3 == 0) it.remove();
            return queue.hashCode();
        }
    }

    static class settings implements Idiom.Body {
        Map<String, String> defaults = Map.of("host", "example", "port", "8080", "debug", "false", "retries", "3");
        String[] keys = {"port", "retries", "debug", "timeout", "host"};

        public long run() {
            long sum = 0;
            for (int i = 0; i < 1500; i++) {
                Map<String, String> merged = new HashMap<>(defaults);
                merged.putIfAbsent(keys[i % keys.length], "30");
                Map<String, String> view = Collections.unmodifiableMap(merged);
                sum += Integer.parseInt(view.get("port")) + view.size()
                        + (Boolean.parseBoolean(view.get("debug")) ? 1 : 0);
            }
            return sum;
        }
    }

    static class buildOrder implements Idiom.Body {
        List<List<Integer>> users = new ArrayList<>();

        buildOrder() {
            int[] steps = Idiom.ints(16_000, 60);
            for (int task = 0; task < 4000; task++) {
                users.add(new ArrayList<>());
                for (int i = 0; i < 4; i++) {
                    int user = task + 1 + steps[task * 4 + i];
                    if (user < 4000) users.get(task).add(user);
                }
            }
        }

        public long run() {
            int[] waits = new int[users.size()];
            users.forEach(list -> list.forEach(user -> waits[user]++));
            Queue<Integer> ready = new LinkedList<>();
            for (int task = 0; task < waits.length; task++) if (waits[task] == 0) ready.offer(task);
            long order = 0;
            while (!ready.isEmpty()) {
                int task = ready.poll();
                order = order * 31 + task;
                for (int user : users.get(task)) if (--waits[user] == 0) ready.offer(user);
            }
            return order;
        }
    }

    static class trie implements Idiom.Body {
        static class Node {
            final Map<Character, Node> children = new HashMap<>();
            int words;
        }

        String[] words = Idiom.words(2000, 600);

        public long run() {
            Node root = new Node();
            long shared = 0;
            for (String word : words) {
                Node node = root;
                for (char letter : word.toCharArray()) {
                    node = node.children.computeIfAbsent(letter, key -> new Node());
                    shared += node.words++;
                }
            }
            return shared;
        }
    }

    static class dealCards implements Idiom.Body {
        public long run() {
            List<Integer> deck = new ArrayList<>();
            for (int card = 0; card < 52; card++) deck.add(card);
            Random random = new Random(3);
            long sum = 0;
            for (int game = 0; game < 200; game++) {
                Collections.shuffle(deck, random);
                for (int player = 0; player < 4; player++)
                    sum += Collections.max(deck.subList(player * 5, player * 5 + 5));
                sum += deck.indexOf(0);
            }
            return sum;
        }
    }
}
