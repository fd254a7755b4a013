// flags: --add-modules=jdk.incubator.vector
// Hot loops of the Vector API, and what they allocate, for the tests in ../vector_api.rs.
import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import jdk.incubator.vector.*;

public class VectorGarbage {
    static final VectorSpecies<Float> FLOATS = FloatVector.SPECIES_PREFERRED;

    static float dot(float[] a, float[] b) {
        FloatVector even = FloatVector.zero(FLOATS), odd = even;
        for (int i = 0; i < a.length; i += FLOATS.length()) {
            VectorMask<Float> mask = FLOATS.indexInRange(i, a.length);
            FloatVector sum = FloatVector.fromArray(FLOATS, a, i, mask).fma(FloatVector.fromArray(FLOATS, b, i, mask), even);
            even = odd;
            odd = sum;
        }
        return even.add(odd).reduceLanes(VectorOperators.ADD);
    }

    public static void main(String[] args) {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        float[] values = new float[43];
        for (int i = 0; i < values.length; i++) values[i] = i;
        for (int i = 0; i < 1000; i++) dot(values, values);
        long before = threads.getCurrentThreadAllocatedBytes(), sum = 0;
        for (int i = 0; i < 1000; i++) sum += (long) dot(values, values);
        long bytes = (threads.getCurrentThreadAllocatedBytes() - before) / 1000;
        System.out.println("bits: " + FLOATS.vectorBitSize() + ", sum: " + sum + ", allocates: " + (bytes > 8));
    }
}
