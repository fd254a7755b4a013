// A long list, a deep array chain and a cyclic graph survive collections without overflowing the collector's stack.
public class DeepStructures {
    static class Node {
        final int value;
        Node next, random;
        Node(int value, Node next) { this.value = value; this.next = next; }
    }

    static Object garbage;

    public static void main(String[] args) {
        Node head = null;
        Object[] chain = null;
        Node[] recent = new Node[64];
        for (int i = 0; i < 400_000; i++) {
            head = new Node(i, head);
            head.random = recent[i * 7 & 63];
            if (head.random != null && i % 3 == 0) head.random.random = head;
            recent[i & 63] = head;
            if (i % 4 == 0) chain = new Object[] {head, chain};
            garbage = new long[8];
        }
        System.gc();
        long hash = 0;
        for (Node node = head; node != null; node = node.next) hash = hash * 31 + node.value + (node.random == null ? 0 : node.random.value);
        head = null;
        System.gc();
        for (; chain != null; chain = (Object[]) chain[1]) hash = hash * 31 + ((Node) chain[0]).value;
        System.out.println(hash);
    }
}
