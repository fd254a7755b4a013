// Callees of which only the early exits are inlined, and exits that then throw or are no longer taken.
// flags: -Xbatch -XX:CompileThreshold=200
// compiled: fibonacci sum depth memoised
public class EarlyExits {
    static class Node {
        Node left, right;
        int value;

        Node(int levels) {
            value = levels;
            if (levels > 0) {
                left = new Node(levels - 1);
                right = levels % 3 == 0 ? null : new Node(levels - 1);
            }
        }
    }

    static int calls;

    static long fibonacci(int n) {
        if (n < 2) return n;
        calls++;
        return fibonacci(n - 1) + fibonacci(n - 2);
    }

    static int sum(Node node) {
        return node == null ? 0 : node.value + sum(node.left) + sum(node.right);
    }

    static int depth(Object tree, int divisor) {
        if (tree instanceof int[] leaf) return leaf[0] / divisor;
        Object[] pair = (Object[]) tree;
        return 1 + Math.max(depth(pair[0], divisor), depth(pair[1], divisor));
    }

    static Object tree(int levels, int[] last) {
        return levels == 0 ? last : new Object[] {tree(levels - 1, new int[] {levels}), tree(levels - 1, last)};
    }

    static int memoised(int n, int[] known) {
        if (known[n] != 0) return known[n];
        return known[n] = memoised(n - 1, known) + memoised(n - 2, known) + memoised(n - 3, known) | 1;
    }

    static void attempt(Runnable work) {
        try {
            work.run();
        } catch (RuntimeException e) {
            StackTraceElement[] trace = e.getStackTrace();
            System.out.println(e.getClass() + " " + trace.length + " " + trace[0] + " " + trace[1]);
        }
    }

    public static void main(String[] args) {
        System.out.println(fibonacci(22) + " " + calls + " " + fibonacci(-5));
        Node root = new Node(14);
        System.out.println(sum(root) + sum(root) + sum(null));
        for (int levels = 1; levels <= 9; levels++) {
            int height = levels;
            System.out.println(depth(tree(11, new int[] {40}), levels));
            attempt(() -> depth(tree(height, new int[height % 2]), 1 - height % 2));
        }
        long total = 0;
        for (int i = 0; i < 500; i++) {
            int[] known = new int[40];
            known[0] = known[1] = known[2] = i + 1;
            total += memoised(39, known);
        }
        System.out.println(total);
        attempt(() -> memoised(20, new int[21]));
    }
}
