// Locking an object that has a hash takes a monitor. Idle ones are taken back with no collection; held ones are not.
public class HashedAndLocked {
    public static void main(String[] args) throws Exception {
        Object[] objects = new Object[args.length > 0 ? Integer.parseInt(args[0]) : 300_000];
        int[] hashes = new int[objects.length], visits = new int[objects.length];
        for (int i = 0; i < objects.length; i++) hashes[i] = (objects[i] = new Object()).hashCode();
        Runnable visit = () -> {
            for (int i = 0; i < objects.length; i++) {
                synchronized (objects[i]) { visits[i]++; }
            }
        };
        Object outer = new Object();
        int outerHash = outer.hashCode();
        Thread other = new Thread(visit);
        synchronized (outer) {
            other.start();
            visit.run();
            other.join();
            System.out.println(Thread.holdsLock(outer) + " " + (outer.hashCode() == outerHash));
        }
        int wrong = 0;
        for (int i = 0; i < objects.length; i++) if (objects[i].hashCode() != hashes[i] || visits[i] != 2) wrong++;
        System.out.println(wrong + " wrong");
    }
}
