import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;

/**
 * Runs javac once for each line of standard input, all in this process. A line holds an output folder and then
 * javac's arguments, with tabs between them. A failure leaves its messages in {@code <folder>.errors}.
 */
public class CompileAll {
    public static void main(String[] args) throws IOException {
        ToolProvider javac = ToolProvider.findFirst("javac").orElseThrow();
        BufferedReader jobs = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String job : jobs.lines().toList()) {
            List<String> arguments = new ArrayList<>(List.of(job.split("\t")));
            String folder = arguments.remove(0);
            arguments.addAll(List.of("-d", folder, "-cp", folder, "-encoding", "UTF-8", "-proc:none", "-nowarn"));
            StringWriter messages = new StringWriter();
            PrintWriter writer = new PrintWriter(messages);
            if (javac.run(writer, writer, arguments.toArray(String[]::new)) != 0) {
                Files.writeString(Path.of(folder + ".errors"), messages.toString());
            }
        }
    }
}
