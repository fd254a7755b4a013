// Sockets without IPv6, and a selector on poll in place of epoll.
// flags: -Djava.net.preferIPv4Stack=true -Djava.nio.channels.spi.SelectorProvider=sun.nio.ch.PollSelectorProvider
import java.net.*;
import java.nio.channels.*;

public class OnlyIpv4 {
    public static void main(String[] args) throws Exception {
        InetAddress[] local = InetAddress.getAllByName("localhost");
        System.out.println(java.util.List.of(local)
                + " " + NetworkInterface.getByInetAddress(local[0]).getInterfaceAddresses());
        try (var server = ServerSocketChannel.open().bind(new InetSocketAddress(local[0], 0));
                var client = new Socket(local[0], server.socket().getLocalPort()); var selector = Selector.open()) {
            System.out.println(selector.wakeup().select());
            server.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
            System.out.println(selector.select() + " " + server.accept().socket().getInetAddress());
            new Socket().bind(new InetSocketAddress("::1", 0));
        } catch (SocketException e) {
            System.out.println(e);
        }
    }
}
