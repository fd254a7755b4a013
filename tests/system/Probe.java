// Does one thing to the operating system, named by the first argument, for the tests in ../system.rs.
import java.io.*;
import java.lang.management.ManagementFactory;
import java.net.*;
import java.nio.channels.*;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.Callable;

public class Probe {
    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "wait" -> waitForInput();
            case "read" -> System.out.println(new FileInputStream(FileDescriptor.in).read(new byte[1 << 20]));
            case "inherit" -> answerInheritedChannel();
            case "write" -> write();
            case "accents" -> accents(args[1]);
            case "settings" -> settings();
            case "unsupported" -> unsupported();
            default -> throw new IllegalArgumentException(args[0]);
        }
    }

    static void waitForInput() throws Exception {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        sun.misc.Signal.handle(new sun.misc.Signal("USR1"), signal -> System.out.println("caught " + signal));
        Thread blocked = new Thread(() -> { synchronized (Probe.class) { Thread.yield(); } }, "follower");
        synchronized (Probe.class) {
            blocked.start();
            while (blocked.getState() != Thread.State.BLOCKED) Thread.yield();
            System.out.println("ready");
            System.in.read();
        }
    }

    static void answerInheritedChannel() throws Exception {
        Channel channel = System.inheritedChannel();
        try (SocketChannel peer =
                channel instanceof ServerSocketChannel server ? server.accept() : (SocketChannel) channel) {
            String from =
                    peer.getRemoteAddress() instanceof InetSocketAddress address ? address.getHostString() : "a process";
            peer.write(java.nio.ByteBuffer.wrap(("hello, " + from).getBytes()));
        }
    }

    static void write() throws Exception {
        System.in.read();
        System.out.println("lost");
        System.err.println(System.out.checkError());
        new FileOutputStream(FileDescriptor.out).write(1);
    }

    static void accents(String name) throws Exception {
        Files.writeString(Path.of(name), System.getProperty("greeting"));
        boolean listed = List.of(new File(".").list()).contains("été.txt");
        System.out.println(listed + " " + new FileInputStream(new File(name).getAbsoluteFile()).readAllBytes().length + " " + name);
    }

    static void settings() {
        String keys = "user.name user.home user.language user.country native.encoding file.encoding stdout.encoding"
                + " os.arch os.version java.library.path";
        for (String key : keys.split(" ")) {
            System.out.println(key + "=" + System.getProperty(key));
        }
        System.out.println(TimeZone.getDefault().getID() + " " + new Date(0));
    }

    static void unsupported() throws Exception {
        attempt(com.sun.nio.sctp.SctpChannel::open);
        System.out.println(ManagementFactory.getRuntimeMXBean().getName().startsWith(ProcessHandle.current().pid() + "@"));
    }

    static void attempt(Callable<?> action) {
        try {
            System.out.println("returned " + action.call());
        } catch (Throwable e) {
            System.out.println(e.getClass().getSimpleName() + ": " + e.getMessage().replaceAll(".*Stacklift does not support ([^,]*).*", "$1"));
        }
    }
}
