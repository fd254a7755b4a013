// Channels over TCP and Unix sockets: selectors, scattering, transfers from files, and asynchronous channels.
// uses: Steps
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.nio.file.*;
import java.util.concurrent.*;
import jdk.net.ExtendedSocketOptions;

public class SocketChannels extends Steps {
    static final InetSocketAddress ANY_PORT = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

    static int await(SelectableChannel channel, int operation) throws Exception {
        try (Selector selector = Selector.open()) {
            SelectionKey key = channel.register(selector, operation);
            while (selector.select() == 0) {}
            return key.readyOps();
        }
    }

    static void exchange(ProtocolFamily family, SocketAddress address) throws Exception {
        try (var server = ServerSocketChannel.open(family).bind(address); var client = SocketChannel.open(family)) {
            server.configureBlocking(false);
            client.configureBlocking(false);
            show("nobody calls", server::accept);
            if (!client.connect(server.getLocalAddress())) await(client, SelectionKey.OP_CONNECT);
            show("connected", () -> client.finishConnect() + " " + await(server, SelectionKey.OP_ACCEPT));
            try (SocketChannel peer = server.accept(); var file = FileChannel.open(Path.of("sent.txt"))) {
                ByteBuffer head = ByteBuffer.allocate(2), rest = ByteBuffer.allocateDirect(9);
                show("nothing yet", () -> client.read(head));
                peer.write(new ByteBuffer[] {ByteBuffer.wrap(new byte[] {1}), ByteBuffer.wrap(new byte[] {2, 3})});
                show("readable", () -> await(client, SelectionKey.OP_READ));
                show("scattered", () -> client.read(new ByteBuffer[] {head, rest}) + " " + rest.get(0));
                show("transferred", () -> file.transferTo(2, 100, client) + " " + peer.read(rest));
                while (client.write(ByteBuffer.allocate(1 << 16)) > 0) {}
                peer.shutdownOutput();
                show("end", () -> await(client, SelectionKey.OP_READ) + " " + client.read(rest.clear()));
                if (family == StandardProtocolFamily.UNIX) {
                    show("names", () -> peer.getLocalAddress() + " '" + peer.getRemoteAddress() + "'");
                    var user = peer.getOption(ExtendedSocketOptions.SO_PEERCRED).user();
                    show("same user", () -> user.equals(Files.getOwner(Path.of("sent.txt"))));
                }
            }
        }
    }

    static void asynchronously() throws Exception {
        try (var server = AsynchronousServerSocketChannel.open().bind(ANY_PORT);
                var client = AsynchronousSocketChannel.open(); var refused = AsynchronousSocketChannel.open()) {
            Future<AsynchronousSocketChannel> accepted = server.accept();
            client.connect(server.getLocalAddress()).get();
            Future<Integer> read = accepted.get().read(ByteBuffer.allocate(9));
            show("asynchronous", () -> client.write(ByteBuffer.allocate(5)).get() + " " + read.get());
            CompletableFuture<Object> late = new CompletableFuture<>();
            client.read(ByteBuffer.allocate(1), 20, TimeUnit.MILLISECONDS, null,
                    new CompletionHandler<Integer, Void>() {
                public void completed(Integer count, Void nothing) { late.complete(count); }
                public void failed(Throwable cause, Void nothing) { late.complete(cause); }
            });
            show("late", late::get);
            Future<Integer> pending = accepted.get().read(ByteBuffer.allocate(9));
            accepted.get().close();
            show("closed", pending::get);
            show("refused", () -> refused.connect(client.getLocalAddress()).get());
        }
    }

    public static void main(String[] args) throws Exception {
        Files.writeString(Path.of("sent.txt"), "a few bytes");
        exchange(StandardProtocolFamily.INET, new InetSocketAddress("127.0.0.1", 0));
        exchange(StandardProtocolFamily.UNIX, UnixDomainSocketAddress.of("test.socket"));
        for (String path : new String[] {"test.socket", "missing", "x".repeat(106), "x".repeat(107)}) {
            var address = UnixDomainSocketAddress.of(path);
            show("connect", () -> SocketChannel.open(address));
            show("bind", () -> ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(address).isOpen());
        }
        asynchronously();
        show("inherited", System::inheritedChannel);
    }
}
