// Hundreds of virtual threads wait on sockets at once, without a thread of the system for each.
// jdk: 21
import java.net.*;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.*;

public class VirtualConnections {
    static final int COUNT = 300;

    public static void main(String[] args) throws Exception {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        try (var server = new ServerSocket(0, COUNT, loopback);
                var threads = Executors.newVirtualThreadPerTaskExecutor()) {
            List<Future<Integer>> answers = new ArrayList<>();
            List<Socket> peers = new ArrayList<>();
            for (int i = 0; i < COUNT; i++) {
                answers.add(threads.submit(() -> {
                    try (Socket socket = new Socket(loopback, server.getLocalPort())) {
                        socket.getOutputStream().write(0);
                        return socket.getInputStream().read();
                    }
                }));
                peers.add(threads.submit(server::accept).get());
                peers.getLast().getInputStream().read();
            }
            try (var tasks = Files.list(Path.of("/proc/self/task"))) {
                System.out.println("few threads: " + (tasks.count() < COUNT * 2 / 3));
            }
            int sum = 0;
            for (int i = 0; i < COUNT; i++) peers.get(i).getOutputStream().write(i % 100);
            for (Future<Integer> answer : answers) sum += answer.get();
            System.out.println(sum);
        }
    }
}
