// Starts programs with every kind of redirect, and checks what they inherit and how they fail.
import java.io.*;
import java.lang.ProcessBuilder.Redirect;
import java.nio.channels.*;
import java.nio.file.*;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.*;
import java.util.concurrent.*;
import java.util.stream.*;

public class ChildProcesses {
    public static void main(String[] args) throws Exception {
        argumentsAndCodes();
        redirects();
        surroundings();
        failures();
        nothingLeaks();
        manyAtOnce();
    }

    static ProcessBuilder shell(String script) {
        return new ProcessBuilder("sh", "-c", script);
    }

    static String text(InputStream stream) throws IOException {
        try (stream) {
            return new String(stream.readAllBytes()).replace('\n', '|');
        }
    }

    static String outcome(Process process) throws Exception {
        process.getOutputStream().close();
        return "out=" + text(process.getInputStream()) + " err=" + text(process.getErrorStream()) + " " + process.waitFor();
    }

    static void show(String what, ProcessBuilder builder) throws Exception {
        try {
            System.out.println(what + ": " + outcome(builder.start()));
        } catch (IOException e) {
            // Updates of a JDK word the error differently.
            System.out.println(what + ": " + e.getMessage().replaceAll("Exec failed, error: (\\d+) \\((.*)\\) ", "error=$1, $2"));
        }
    }

    static Path script(String name, String text, String mode) throws IOException {
        return Files.setPosixFilePermissions(Files.writeString(Path.of(name), text), PosixFilePermissions.fromString(mode));
    }

    static void argumentsAndCodes() throws Exception {
        show("words", new ProcessBuilder("printf", "<%s>", "", "two words", "é€", "$HOME", ""));
        show("own name", shell("echo $0"));
        show("streams", shell("echo out; echo err >&2; exit 3"));
        show("largest code", shell("exit 255"));
        show("signal", shell("kill -USR1 $$"));
        System.out.println("exec: " + outcome(Runtime.getRuntime().exec(new String[] {"env"}, new String[] {"A=1", "B="})));
        Process cat = new ProcessBuilder("cat").start();
        byte[] large = new byte[1 << 20];
        new Random(1).nextBytes(large);
        CompletableFuture<byte[]> echoed = CompletableFuture.supplyAsync(() -> {
            try {
                return cat.getInputStream().readAllBytes();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }, task -> new Thread(task).start());
        try (OutputStream input = cat.getOutputStream()) {
            input.write(large);
        }
        System.out.println("round trip: " + Arrays.equals(large, echoed.get()) + " " + cat.waitFor());
    }

    static void redirects() throws Exception {
        File in = Files.writeString(Path.of("in"), "b\na\nb\n").toFile(), out = new File("out");
        show("from a file", new ProcessBuilder("sort").redirectInput(in));
        show("to a file", shell("echo one; echo lost >&2").redirectOutput(out).redirectError(Redirect.DISCARD));
        show("appended", shell("echo two; echo three >&2").redirectOutput(Redirect.appendTo(out)).redirectErrorStream(true));
        System.out.println("file: " + text(new FileInputStream(out)));
        show("merged", shell("echo out; echo err >&2").redirectErrorStream(true));
        show("inherited", shell("echo out; echo err >&2").inheritIO().redirectErrorStream(true));
        List<Process> pipeline = ProcessBuilder.startPipeline(List.of(
                new ProcessBuilder("sort").redirectInput(in), new ProcessBuilder("uniq"), new ProcessBuilder("tr", "a-z", "A-Z")));
        for (Process stage : pipeline) System.out.println("stage: " + outcome(stage));
    }

    static void surroundings() throws Exception {
        ProcessBuilder bare = new ProcessBuilder("env");
        bare.environment().clear();
        show("no variables", bare);
        bare.environment().put("PATH", "/nowhere");
        show("found on the parent's path", bare);
        show("inherited variable", shell("echo $TZ"));
        File folder = Files.createDirectory(Path.of("my café")).toFile();
        show("folder", shell("basename \"$(pwd -P)\"").directory(folder));
        script("my café/plain", "echo no first line: $0 $1", "rwx------");
        show("script", new ProcessBuilder("./plain", "argument").directory(folder));
    }

    static void failures() throws Exception {
        show("missing", new ProcessBuilder("no-such-program"));
        show("missing file", new ProcessBuilder("./no-such-program"));
        show("empty name", new ProcessBuilder(""));
        show("not executable", new ProcessBuilder("./" + script("data", "echo", "rw-------")));
        show("a folder", new ProcessBuilder("/"));
        show("missing interpreter", new ProcessBuilder("./" + script("orphan", "#!/no/such/shell\n", "rwx------")));
        show("missing folder", shell("true").directory(new File("absent")));
        show("file as folder", shell("true").directory(new File("data")));
        show("too long", new ProcessBuilder("true", "x".repeat(3 << 20)));
        show("zero", new ProcessBuilder("echo", "a\0b"));
    }

    static long pipes() throws IOException {
        try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"))) {
            return descriptors.filter(descriptor -> {
                try {
                    return Files.readSymbolicLink(descriptor).toString().startsWith("pipe:");
                } catch (IOException closed) {
                    return false;
                }
            }).count();
        }
    }

    static void nothingLeaks() throws Exception {
        try (InputStream stream = new FileInputStream("in"); FileChannel channel = FileChannel.open(Path.of("in"));
                Selector selector = Selector.open()) {
            show("descriptors", new ProcessBuilder("ls", "/proc/self/fd"));
        }
        // The VM ignores these signals, and its children must not.
        show("closed pipe", shell("kill -PIPE $$; echo survived"));
        show("file too large", shell("ulimit -c 0; kill -XFSZ $$; echo survived"));
        String blocked = text(new ProcessBuilder("grep", "SigBlk", "/proc/self/status").start().getInputStream());
        // HotSpot 17 passes on its own block of SIGQUIT.
        System.out.println("blocked: " + (Long.parseLong(blocked.replaceAll("SigBlk:|\\s|\\|", ""), 16) & ~4));
        long before = pipes();
        for (int i = 0; i < 10; i++) {
            outcome(new ProcessBuilder("true").start());
            try {
                new ProcessBuilder("./data").start();
            } catch (IOException expected) {
                // Its pipes must be closed too.
            }
        }
        System.out.println("no more pipes: " + (pipes() <= before));
    }

    // A child that held a pipe of its sibling would keep that sibling from seeing the end of its input.
    static void manyAtOnce() throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(4);
        List<Callable<String>> tasks = IntStream.range(0, 16).<Callable<String>>mapToObj(
                number -> () -> outcome(shell("cat; exit " + number).start())).toList();
        for (Future<String> result : pool.invokeAll(tasks)) System.out.println(result.get());
        pool.shutdown();
    }
}
