// Builds a tree of small objects by recursion, and sums it up.
public class Folders {
    record Folder(int bytes, Folder first, Folder second) {}

    static Folder grow(int depth, int seed) {
        return depth <= 0 ? null : new Folder(seed & 1023, grow(depth - 1, seed * 5 + 1), grow(depth - 2, seed + 77));
    }

    static long size(Folder folder) {
        return folder == null ? 0 : folder.bytes() + size(folder.first()) + size(folder.second());
    }

    public static void main(String[] args) {
        System.out.println(size(grow(22, args.length)));
    }
}
