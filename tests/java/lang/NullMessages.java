// The helpful text of a NullPointerException names the failed action and where the null came from.
public class NullMessages {
    static NullMessages root;
    static int[][] grid = new int[2][];
    static Object sink;
    NullMessages next;
    long count;
    Object[] items;

    static NullMessages find(int key, String[] names) { return null; }
    NullMessages following() { return next; }
    void take(long a, Object b, String c, java.util.List<String> d, double[][] e) {}

    void fail(int kind, NullMessages parameter, long wide, Runnable task) {
        NullMessages local = null;
        int one = 1;
        switch (kind) {
            case 0 -> sink = parameter.next;
            case 1 -> local.count = wide;
            case 2 -> sink = root.next;
            case 3 -> sink = next.next.count;
            case 4 -> sink = items.length;
            case 5 -> sink = items[0];
            case 6 -> items[0] = this;
            case 7 -> sink = grid[1][0];
            case 8 -> grid[one][0] = 1;
            case 9 -> grid[kind - 9][0]++;
            case 10 -> task.run();
            case 11 -> find(1, null).take(1, null, "", null, null);
            case 12 -> following().following().hashCode();
            case 13 -> { synchronized (local) { sink = null; } }
            case 14 -> throw (RuntimeException) (Object) local;
            case 15 -> sink = (int) new java.util.HashMap<String, Integer>().get("");
            case 16 -> sink = (one > 0 ? local : parameter).next;
            case 17 -> sink = ((byte[]) null)[0];
            case 18 -> ((char[]) (Object) items)[0] = 'c';
            case 19 -> sink = (new double[1][])[0][0];
            case 20 -> sink = new NullMessages().next.next;
            case 21 -> { switch ((String) (Object) local) { case "": } }
            case 22 -> throw new NullPointerException();
            case 23 -> sink = "text".concat(null);
            case 24 -> sink = ((int[]) null).clone();
            case 25 -> { parameter = find(0, null); parameter.count++; }
            case 26 -> { local = new NullMessages(); local.next = local; sink = local.next.next.next.next.next.next.items[0]; }
        }
    }

    public static void main(String[] args) {
        NullMessages subject = new NullMessages();
        subject.next = new NullMessages();
        for (int kind = 0; kind <= 26; kind++) {
            try {
                subject.fail(kind, null, 0, null);
            } catch (NullPointerException e) {
                System.out.println(kind + " " + e.getMessage());
            }
        }
    }
}
