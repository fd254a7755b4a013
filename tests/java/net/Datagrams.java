// UDP on the loopback interface: sockets, channels, refusals and multicast groups.
// uses: Steps
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import static java.net.StandardSocketOptions.*;

public class Datagrams extends Steps {
    static final InetSocketAddress ANY_PORT = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

    static ByteBuffer text(String text) {
        return ByteBuffer.wrap(text.getBytes());
    }

    static String receive(DatagramChannel channel) throws Exception {
        ByteBuffer buffer = ByteBuffer.allocate(8);
        InetSocketAddress sender = (InetSocketAddress) channel.receive(buffer);
        return "'" + new String(buffer.array(), 0, buffer.position()) + "' from " + sender.getAddress();
    }

    static void sockets() throws Exception {
        try (DatagramSocket first = new DatagramSocket(ANY_PORT);
                DatagramSocket second = new DatagramSocket(ANY_PORT)) {
            SocketAddress target = second.getLocalSocketAddress();
            DatagramPacket packet = new DatagramPacket(new byte[4], 4);
            first.send(new DatagramPacket("too long".getBytes(), 8, target));
            second.receive(packet);
            show("cut", () -> new String(packet.getData()) + " " + (packet.getPort() == first.getLocalPort()));
            second.setSoTimeout(20);
            show("silence", () -> { second.receive(packet); return "received"; });
            show("huge", () -> { first.send(new DatagramPacket(new byte[70_000], 70_000, target)); return "sent"; });
            first.setBroadcast(false);
            show("broadcast", first::getBroadcast);
            for (SocketOption<?> option : first.supportedOptions()) {
                if (option.name().equals("IP_DONTFRAGMENT")) {
                    @SuppressWarnings("unchecked") var flag = (SocketOption<Boolean>) option;
                    show("whole", () -> first.getOption(flag) + " " + first.setOption(flag, true).getOption(flag));
                }
            }
        }
    }

    static void channels() throws Exception {
        try (var first = DatagramChannel.open().bind(ANY_PORT); var second = DatagramChannel.open().bind(ANY_PORT)) {
            first.send(text(""), second.getLocalAddress());
            show("empty", () -> receive(second));
            first.connect(second.getLocalAddress());
            second.connect(first.getLocalAddress());
            first.write(new ByteBuffer[] {text("ab"), text("cde")});
            show("scattered", () -> second.read(new ByteBuffer[] {ByteBuffer.allocate(1), ByteBuffer.allocate(9)}));
            first.write(text("xyz"));
            show("read", () -> second.read(ByteBuffer.allocate(9)));

            // A socket that is connected to itself refuses all others.
            second.disconnect().connect(second.getLocalAddress());
            first.write(text("refused"));
            show("read a refusal", () -> first.read(ByteBuffer.allocate(9)));
            first.write(text("refused"));
            show("receive a refusal", () -> receive(first));
            first.disconnect().configureBlocking(false);
            show("nothing", () -> first.receive(ByteBuffer.allocate(9)));
        }
    }

    static void multicast() throws Exception {
        InetAddress group = InetAddress.getByName("239.255.7.7"), self = InetAddress.getByName("127.0.0.1");
        NetworkInterface loopback = NetworkInterface.getByInetAddress(self);
        try (var sender = DatagramChannel.open(StandardProtocolFamily.INET).bind(new InetSocketAddress(self, 0));
                var member = DatagramChannel.open(StandardProtocolFamily.INET).bind(new InetSocketAddress(group, 0))) {
            show("defaults", () -> sender.getOption(IP_MULTICAST_TTL) + " " + sender.getOption(IP_MULTICAST_LOOP));
            sender.setOption(IP_MULTICAST_IF, loopback).setOption(IP_MULTICAST_TTL, 0);
            show("set", () -> sender.getOption(IP_MULTICAST_IF).getName() + " " + sender.getOption(IP_MULTICAST_TTL));
            MembershipKey key = member.join(group, loopback);
            key.block(InetAddress.getByName("127.0.0.2")).unblock(InetAddress.getByName("127.0.0.2"));
            sender.send(text("any"), member.getLocalAddress());
            show("group", () -> receive(member));
            key.drop();
            key = member.join(group, loopback, self);
            sender.send(text("one"), member.getLocalAddress());
            show("source", () -> receive(member));
            key.drop();
        }
        show("IPv6 group", () -> {
            InetAddress local = InetAddress.getByName("ff11::77"), source = InetAddress.getByName("::1");
            try (var member = DatagramChannel.open(StandardProtocolFamily.INET6)
                    .bind(new InetSocketAddress(source, 0))) {
                member.join(local, loopback).block(source).unblock(source).drop();
                member.join(local, loopback, source).drop();
                member.setOption(IP_MULTICAST_IF, loopback);
                return member.getOption(IP_MULTICAST_IF).getName() + " " + member.getOption(IP_MULTICAST_TTL);
            }
        });
    }

    public static void main(String[] args) throws Exception {
        sockets();
        channels();
        multicast();
    }
}
