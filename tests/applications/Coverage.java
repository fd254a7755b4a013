// Runs a method under JaCoCo's agent, and prints which of its instructions and branches were covered.
import java.io.ByteArrayInputStream;
import org.jacoco.core.analysis.*;
import org.jacoco.core.tools.ExecFileLoader;

public class Coverage {
    static class Grades {
        static String of(int score) {
            if (score < 0) throw new IllegalArgumentException();
            return score >= 90 ? "top" : score >= 50 ? "pass" : "fail";
        }
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 100_000; i++) Grades.of(i % 90);
        ExecFileLoader recorded = new ExecFileLoader();
        // The agent brings these classes along.
        Object agent = Class.forName("org.jacoco.agent.rt.RT").getMethod("getAgent").invoke(null);
        Object data = agent.getClass().getMethod("getExecutionData", boolean.class).invoke(agent, false);
        recorded.load(new ByteArrayInputStream((byte[]) data));
        CoverageBuilder coverage = new CoverageBuilder();
        new Analyzer(recorded.getExecutionDataStore(), coverage)
                .analyzeClass(Coverage.class.getResourceAsStream("Coverage$Grades.class"), "Grades");
        for (IMethodCoverage method : coverage.getClasses().iterator().next().getMethods()) {
            System.out.println(method.getName() + " " + method.getInstructionCounter());
            System.out.println(method.getName() + " " + method.getBranchCounter());
        }
    }
}
