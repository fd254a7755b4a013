// Keeps many megabytes of small objects alive while replacing half of them. Args: megabytes
import java.util.SplittableRandom;

public class LiveHeap {
    record Item(long key, int[] payload, Item next) {}

    static Item chain(long key) {
        Item item = null;
        for (int i = 0; i < 16; i++) item = new Item(key + i, new int[6], item);
        return item;
    }

    public static void main(String[] args) {
        Item[] table = new Item[Integer.parseInt(args[0]) << 10];
        for (int i = 0; i < table.length; i++) table[i] = chain(i);
        SplittableRandom random = new SplittableRandom(9);
        for (int i = table.length / 2; i > 0; i--) table[random.nextInt(table.length)] = chain(-i);
        long sum = 0;
        for (Item item : table) sum += item.next().key() + item.payload().length;
        System.out.println(sum);
    }
}
