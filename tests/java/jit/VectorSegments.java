// jdk: 25
// flags: --add-modules=jdk.incubator.vector -Xbatch -XX:CompileThreshold=60
// compiled: filter spread scale lookUp
// What the Vector API gained after JDK 17: memory segments, compress and expand, and selections.
import static jdk.incubator.vector.VectorOperators.*;

import java.lang.foreign.*;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Random;
import jdk.incubator.vector.*;

public class VectorSegments {
    static final VectorSpecies<Integer> INTS = IntVector.SPECIES_256;
    static final VectorSpecies<Byte> BYTES = ByteVector.SPECIES_128;

    static int filter(int[] from, int[] to) {
        int count = 0;
        for (int i = 0; i < from.length; i += 8) {
            IntVector next = IntVector.fromArray(INTS, from, i);
            VectorMask<Integer> isKept = next.compare(GT, 0);
            next.compress(isKept).intoArray(to, count, isKept.compress());
            count += isKept.trueCount();
        }
        return count;
    }

    static void spread(byte[] bytes) {
        ByteVector all = ByteVector.fromArray(BYTES, bytes, 0);
        all.expand(all.lt((byte) 0)).add(all.compress(all.lt((byte) 9))).intoArray(bytes, 0);
    }

    static void lookUp(byte[] bytes) {
        ByteVector.fromArray(BYTES, bytes, 0).selectFrom(ByteVector.fromArray(BYTES, bytes, 16)).intoArray(bytes, 16);
    }

    static void scale(MemorySegment from, MemorySegment to) {
        for (long at = 0; at < from.byteSize(); at += 32) {
            VectorMask<Integer> mask = INTS.indexInRange(at / 4, from.byteSize() / 4);
            IntVector.fromMemorySegment(INTS, from, at, ByteOrder.BIG_ENDIAN, mask).mul(3).intoMemorySegment(to, at, ByteOrder.LITTLE_ENDIAN, mask);
        }
    }

    public static void main(String[] args) {
        Random random = new Random(3);
        Arena arena = Arena.ofConfined();
        MemorySegment outside = arena.allocate(100);
        int hash = 0;
        for (int round = 0; round < 200; round++) {
            int[] values = random.ints(32).toArray(), kept = new int[40];
            byte[] bytes = new byte[32];
            random.nextBytes(bytes);
            spread(bytes);
            lookUp(bytes);
            scale(MemorySegment.ofArray(values).asSlice(4, 100), outside);
            hash = hash * 31 + filter(values, kept) + Arrays.deepHashCode(new Object[] {kept, bytes, outside.toArray(ValueLayout.JAVA_INT)});
        }
        System.out.println(hash);
        arena.close();
        try {
            scale(MemorySegment.ofArray(new int[25]), outside);
        } catch (IllegalStateException closed) {
            System.out.println(closed.getMessage());
        }
    }
}
