// JUnit 4 tests that use Commons Math. They print what they compute, so that two VMs can be compared to the last bit.
import static org.junit.Assert.*;

import java.util.*;
import org.apache.commons.math3.analysis.integration.RombergIntegrator;
import org.apache.commons.math3.analysis.solvers.BrentSolver;
import org.apache.commons.math3.complex.Complex;
import org.apache.commons.math3.distribution.GammaDistribution;
import org.apache.commons.math3.fraction.BigFraction;
import org.apache.commons.math3.linear.*;
import org.apache.commons.math3.random.*;
import org.apache.commons.math3.stat.descriptive.DescriptiveStatistics;
import org.apache.commons.math3.transform.*;
import org.apache.commons.math3.util.FastMath;
import org.junit.*;
import org.junit.runner.RunWith;
import org.junit.runners.*;

@RunWith(Parameterized.class)
@FixMethodOrder(MethodSorters.NAME_ASCENDING)
public class MathTest {
    @Parameterized.Parameters(name = "size {0}")
    public static List<Integer> sizes() { return List.of(4, 32, 64); }

    @Parameterized.Parameter
    public int size;

    private RandomGenerator random;

    @Before
    public void seed() { random = new Well19937c(size); }

    private double[] numbers(int count) {
        double[] numbers = new double[count];
        Arrays.setAll(numbers, i -> random.nextGaussian());
        return numbers;
    }

    @Test
    public void decompositionsAgree() {
        RealMatrix matrix = new BlockRealMatrix(size, size);
        for (int row = 0; row < size; row++) matrix.setRow(row, numbers(size));
        RealMatrix inverse = new LUDecomposition(matrix).getSolver().getInverse();
        SingularValueDecomposition singular = new SingularValueDecomposition(matrix);
        assertEquals(0, inverse.subtract(singular.getSolver().getInverse()).getNorm(), 1e-6);
        System.out.println(singular.getConditionNumber());
    }

    @Test(expected = SingularMatrixException.class)
    public void zeroHasNoInverse() { MatrixUtils.inverse(new Array2DRowRealMatrix(size, size)); }

    @Test(timeout = 600_000)
    public void fourierTransformGoesBack() {
        double[] signal = numbers(size * size);
        FastFourierTransformer transformer = new FastFourierTransformer(DftNormalization.UNITARY);
        Complex[] spectrum = transformer.transform(signal, TransformType.FORWARD);
        Complex[] back = transformer.transform(spectrum, TransformType.INVERSE);
        assertArrayEquals(signal, Arrays.stream(back).mapToDouble(Complex::getReal).toArray(), 1e-10);
        System.out.println(spectrum[1]);
    }

    @Test
    public void integralUndoesRoot() {
        double root = new BrentSolver(1e-12).solve(100, x -> FastMath.exp(x) - size, 0, 10);
        assertEquals(size - 1, new RombergIntegrator().integrate(10_000, FastMath::exp, 0, root), 1e-4);
        System.out.println(root);
    }

    @Test
    public void samplesHaveTheirMean() {
        var statistics = new DescriptiveStatistics(new GammaDistribution(random, size, 2).sample(20_000));
        assertEquals(2 * size, statistics.getMean(), 0.5);
        System.out.println(statistics.getPercentile(90) + " " + statistics.getVariance());
    }

    @Test
    public void fractionsAreExact() {
        BigFraction sum = BigFraction.ZERO;
        for (int n = 1; n <= size * 10; n++) sum = sum.add(new BigFraction(1, n * (n + 1)));
        assertEquals(new BigFraction(size * 10, size * 10 + 1), sum);
    }
}
