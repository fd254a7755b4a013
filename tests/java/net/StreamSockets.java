// TCP sockets: data, half closing, timeouts, options, and the exception for each way of failing.
// uses: Steps
import java.io.*;
import java.net.*;
import java.nio.channels.*;
import java.util.*;
import jdk.net.ExtendedSocketOptions;

public class StreamSockets extends Steps {
    static <T> void option(Socket socket, SocketOption<T> option, T value) {
        show(option.name(), () -> socket.setOption(option, value).getOption(option));
    }

    public static void main(String[] args) throws Exception {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        try (ServerSocket server = new ServerSocket(0, 5, loopback)) {
            SocketAddress address = server.getLocalSocketAddress();
            show("taken", () -> new ServerSocket(server.getLocalPort(), 5, loopback));
            server.setSoTimeout(20);
            show("nobody calls", server::accept);
            server.setSoTimeout(0);

            try (Socket client = new Socket(loopback, server.getLocalPort()); Socket peer = server.accept()) {
                show("ends", () -> peer.getInetAddress()
                        + " " + peer.getRemoteSocketAddress().equals(client.getLocalSocketAddress()));
                byte[] sent = new byte[1_000_000];
                for (int i = 0; i < sent.length; i += 97) sent[i] = (byte) i;
                new Thread(() -> {
                    try {
                        client.getOutputStream().write(sent);
                        client.shutdownOutput();
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                }).start();
                show("arrived", () -> Arrays.equals(sent, peer.getInputStream().readAllBytes()));
                client.setSoTimeout(20);
                show("silence", client.getInputStream()::read);
                client.setSoTimeout(0);
                peer.getOutputStream().write(new byte[] {1, 2, 3});
                show("answer", () -> client.getInputStream().read() + ", left " + client.getInputStream().available());
                client.setOOBInline(true);
                peer.sendUrgentData(9);
                show("urgent", () -> Arrays.toString(client.getInputStream().readNBytes(3)));
            }

            try (Socket client = new Socket()) {
                client.connect(address, 60_000);
                option(client, StandardSocketOptions.TCP_NODELAY, true);
                option(client, StandardSocketOptions.SO_KEEPALIVE, true);
                option(client, StandardSocketOptions.SO_REUSEPORT, true);
                option(client, StandardSocketOptions.SO_SNDBUF, 20_000);
                option(client, StandardSocketOptions.SO_RCVBUF, 1);
                option(client, StandardSocketOptions.SO_LINGER, 7);
                option(client, StandardSocketOptions.SO_LINGER, -1);
                option(client, StandardSocketOptions.IP_TOS, 0x11);
                option(client, ExtendedSocketOptions.TCP_KEEPIDLE, 100);
                option(client, ExtendedSocketOptions.TCP_KEEPINTERVAL, 30);
                option(client, ExtendedSocketOptions.TCP_KEEPCOUNT, 4);
                option(client, ExtendedSocketOptions.TCP_KEEPCOUNT, -4);
                option(client, ExtendedSocketOptions.TCP_QUICKACK, false);
                show("queue", () -> client.getOption(ExtendedSocketOptions.SO_INCOMING_NAPI_ID));
                show("options", () -> client.supportedOptions().stream().map(SocketOption::name).sorted().toList());
                try (Socket peer = server.accept()) {
                    peer.setSoLinger(true, 0);
                }
                show("reset", client.getInputStream()::read);
                show("after the reset", () -> { client.getOutputStream().write(1); return "written"; });
            }
        }

        // The port is this program's own, but nothing listens there.
        try (Socket deaf = new Socket()) {
            deaf.bind(new InetSocketAddress(loopback, 0));
            SocketAddress address = deaf.getLocalSocketAddress();
            show("refused", () -> new Socket(loopback, deaf.getLocalPort()));
            show("refused in time", () -> { new Socket().connect(address, 60_000); return "connected"; });
            show("refused channel", () -> SocketChannel.open(address));
        }

        for (String host : List.of("127.0.0.1", "::1")) {
            for (ProtocolFamily family : List.of(StandardProtocolFamily.INET, StandardProtocolFamily.INET6)) {
                show(host + " in " + family, () -> {
                    try (var server = ServerSocketChannel.open(family).bind(new InetSocketAddress(host, 0));
                            var client = SocketChannel.open(server.getLocalAddress()); var peer = server.accept()) {
                        return peer.socket().getInetAddress() + " " + client.socket().getLocalAddress();
                    }
                });
            }
        }
    }
}
