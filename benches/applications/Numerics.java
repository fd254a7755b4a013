import java.util.Locale;
import org.apache.commons.math3.linear.*;
import org.apache.commons.math3.ml.clustering.*;
import org.apache.commons.math3.ml.distance.EuclideanDistance;
import org.apache.commons.math3.ode.FirstOrderDifferentialEquations;
import org.apache.commons.math3.ode.nonstiff.DormandPrince853Integrator;
import org.apache.commons.math3.random.Well19937c;
import org.apache.commons.math3.stat.correlation.SpearmansCorrelation;

/** Decomposes matrices, clusters points and integrates an oscillator with Commons Math. */
public class Numerics {
    public static void main(String[] args) {
        int n = Integer.parseInt(args[0]);
        Well19937c random = new Well19937c(9);
        double[][] cells = new double[n][n];
        for (double[] row : cells) for (int j = 0; j < n; j++) row[j] = random.nextGaussian();
        RealMatrix a = new BlockRealMatrix(cells), square = a.multiply(a.transpose());
        show(new SingularValueDecomposition(a).getNorm());
        show(new EigenDecomposition(square).getRealEigenvalue(0));
        show(new QRDecomposition(a).getSolver().getInverse().getTrace());
        show(new SpearmansCorrelation(a).getCorrelationMatrix().getFrobeniusNorm());
        var points = new java.util.ArrayList<DoublePoint>();
        for (int i = 0; i < n * 60; i++)
            points.add(new DoublePoint(java.util.Arrays.copyOfRange(cells[i % n], i / n, i / n + 8)));
        show(new KMeansPlusPlusClusterer<DoublePoint>(24, 60, new EuclideanDistance(), random)
                        .cluster(points)
                        .get(0)
                        .getPoints()
                        .size());
        double[] state = {2, 0};
        new DormandPrince853Integrator(1e-9, 1, 1e-11, 1e-11).integrate(new FirstOrderDifferentialEquations() {
            public int getDimension() { return 2; }
            public void computeDerivatives(double t, double[] y, double[] dy) {
                dy[0] = y[1];
                dy[1] = 3 * (1 - y[0] * y[0]) * y[1] - y[0];
            }
        }, 0, state, n * 100, state);
        show(state[0]);
    }

    static void show(double value) { System.out.println(String.format(Locale.ROOT, "%.3f", value)); }
}
