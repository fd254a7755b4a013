// flags: -Xbatch -Xmx16m
// Collections move objects while compiled frames hold them: across calls, allocations, polls and loop entries.
// compiled: main weave fibonacci
public class MovingObjects {
    static final class Node {
        final int value;
        Node next;
        Node(int value, Node next) { this.value = value; this.next = next; }
    }

    static final Node[] OLD = new Node[64];
    static volatile boolean stop;
    static Object sink;

    static int weave(Node a, Node b, int depth) {
        Node c = new Node(depth, a);
        int[] padding = new int[depth * 8 + 1];
        if (depth == 0) return a.value + b.value + padding.length;
        Node chosen = (a.value & 1) == 0 ? b : new Node(b.value + 1, c);
        int below = weave(chosen, c, depth - 1);
        OLD[depth] = chosen;
        return below + a.value + b.value + c.next.value + chosen.value + padding.length;
    }

    static long spin(Node node, int[] array) {
        long wrong = 0;
        while (!stop) wrong += node.value + array[0] - 12;
        return wrong;
    }

    static int fibonacci(Node unit, int n) { return n < 2 ? unit.value : fibonacci(unit, n - 1) + fibonacci(unit, n - 2); }

    public static void main(String[] args) throws InterruptedException {
        long[] results = new long[2];
        Thread spinner = new Thread(() -> results[0] = spin(new Node(5, null), new int[] {7}));
        Thread recurser = new Thread(() -> results[1] = fibonacci(new Node(1, null), 30));
        spinner.start();
        recurser.start();
        Node first = new Node(1, null), list = first;
        long total = 0;
        for (int i = 0; i < 20_000; i++) {
            for (int j = 0; j < 3; j++) {
                total += weave(list, first, (i + j) % 12);
                sink = new byte[200];
            }
            list = new Node(i, i % 100 == 0 ? first : list);
            for (Node node : OLD) total += node == null ? 0 : node.value;
        }
        stop = true;
        spinner.join();
        recurser.join();
        System.out.println(total + " " + first.value + " " + results[0] + " " + results[1]);
    }
}
