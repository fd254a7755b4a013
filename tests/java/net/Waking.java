// A thread that waits on a socket wakes when the socket is closed, and on a channel also when it is interrupted.
import java.io.Closeable;
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.util.*;
import java.util.concurrent.*;

public class Waking {
    static final InetSocketAddress ANY_PORT = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

    static ThreadFactory threads;

    /** Runs `wait` on a thread, and once it is in the JDK's code for waiting, closes `socket` or interrupts it. */
    static void wake(String what, Closeable socket, boolean closes, Callable<?> wait) throws Exception {
        FutureTask<?> task = new FutureTask<>(wait);
        Thread thread = threads.newThread(task);
        thread.start();
        Set<String> waits = Set.of("read0", "write0", "accept", "receive0", "poll", "wait", "park", "parkNanos");
        for (int seen = 0; seen < 3; Thread.sleep(1)) {
            StackTraceElement[] stack = thread.getStackTrace();
            boolean isInChannel = Arrays.stream(stack).anyMatch(it -> it.getClassName().startsWith("sun.nio.ch."));
            seen = isInChannel && waits.contains(stack[0].getMethodName()) ? seen + 1 : 0;
        }
        if (closes) socket.close(); else thread.interrupt();
        try {
            System.out.println(what + ": " + task.get());
        } catch (ExecutionException e) {
            System.out.println(what + ": " + e.getCause());
        }
        socket.close();
    }

    static void wakeAll(boolean closes, boolean withSockets) throws Exception {
        try (ServerSocketChannel server = ServerSocketChannel.open().bind(ANY_PORT)) {
            SocketChannel reader = SocketChannel.open(server.getLocalAddress());
            wake("channel read", reader, closes, () -> reader.read(ByteBuffer.allocate(1)));
            ServerSocketChannel listener = ServerSocketChannel.open().bind(ANY_PORT);
            wake("channel accept", listener, closes, listener::accept);
            DatagramChannel datagrams = DatagramChannel.open().bind(ANY_PORT);
            wake("channel receive", datagrams, closes, () -> datagrams.receive(ByteBuffer.allocate(1)));
            Selector selector = Selector.open();
            wake("select", selector, closes, selector::select);
            if (!withSockets) return;

            for (int timeout : new int[] {0, 600_000}) {
                Socket socket = new Socket(ANY_PORT.getAddress(), server.socket().getLocalPort());
                socket.setSoTimeout(timeout);
                wake("read", socket, closes, socket.getInputStream()::read);
            }
            Socket writer = new Socket(ANY_PORT.getAddress(), server.socket().getLocalPort());
            wake("write", writer, closes, () -> {
                for (byte[] block = new byte[1 << 20]; ; ) writer.getOutputStream().write(block);
            });
            ServerSocket plain = new ServerSocket(0, 1, ANY_PORT.getAddress());
            wake("accept", plain, closes, plain::accept);
        }
    }

    public static void main(String[] args) throws Exception {
        threads = Thread::new;
        wakeAll(true, true);
        wakeAll(false, false);
        if (Runtime.version().feature() >= 21) {
            Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
            threads = (ThreadFactory) Class.forName("java.lang.Thread$Builder").getMethod("factory").invoke(builder);
            wakeAll(true, true);
            wakeAll(false, true);
        }
    }
}
