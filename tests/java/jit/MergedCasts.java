// flags: -Xbatch -Xmx16m
// A load that relies on casts must not leave its loop without them, for an object that they would have turned away.
// compiled: merged
public class MergedCasts {
    static class Base { long padding, more; Object payload = "payload"; }
    static class Left extends Base {}
    static class Right extends Base {}
    static class Stranger implements Runnable { long a = -1, b = -1, c = -1, d = -1; public void run() {} }
    static class Task extends Base implements Runnable { public void run() {} }

    static Object sink;

    static int merged(Object object, int[] kinds) {
        int found = object.hashCode() & 0;
        for (int kind : kinds) {
            sink = new int[64];
            try {
                if (kind < 2) found += (kind == 0 ? (Left) object : (Right) object).payload == sink ? 2 : 1;
                else if (object instanceof Runnable task && kind == 2) found += ((Base) task).payload == sink ? 2 : 1;
            } catch (ClassCastException e) {
                found--;
            }
        }
        return found;
    }

    public static void main(String[] args) {
        Object[] objects = {new Left(), new Right(), new Task(), new Stranger()};
        int[][] kinds = {{0, 0, 0, 0, 0, 1}, {1, 1, 1, 1, 1, 0}, {2, 2, 2, 2}, {3, 3, 3, 3, 2}};
        int total = 0;
        for (int i = 0; i < 40_000; i++) total += merged(objects[i & 3], kinds[i & 3]);
        System.out.println(total);
    }
}
