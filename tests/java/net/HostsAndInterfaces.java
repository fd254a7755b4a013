// The names and addresses of this machine.
// uses: Steps
import java.net.*;
import java.util.*;

public class HostsAndInterfaces extends Steps {
    public static void main(String[] args) throws Exception {
        show("localhost", () -> List.of(InetAddress.getAllByName("localhost")));
        show("by address", () -> InetAddress.getByName("127.0.0.1").getCanonicalHostName());
        show("own", InetAddress::getLocalHost);
        show("own name", () -> InetAddress.getLocalHost().getCanonicalHostName());
        for (String host : List.of("127.0.0.1", "::1")) {
            show(host, () -> InetAddress.getByName(host).isReachable(60_000));
        }

        // Other interfaces may come and go while the test runs.
        NetworkInterface loopback = NetworkInterface.getByInetAddress(InetAddress.getByName("127.0.0.1"));
        show("interface", () -> loopback + " " + loopback.getIndex() + " " + loopback.getInterfaceAddresses());
        show("addresses", () -> loopback.inetAddresses().toList());
        show("state", () -> List.of(loopback.isUp(), loopback.isLoopback(), loopback.isPointToPoint(),
                loopback.supportsMulticast(), loopback.isVirtual(), loopback.getMTU()));
        show("family", () -> loopback.getParent() + " " + loopback.subInterfaces().count()
                + " " + loopback.getHardwareAddress());
        show("found", () -> List.of(loopback.equals(NetworkInterface.getByName(loopback.getName())),
                loopback.equals(NetworkInterface.getByIndex(loopback.getIndex())),
                NetworkInterface.networkInterfaces().anyMatch(loopback::equals)));
        show("not found", () ->
                NetworkInterface.getByName("no such interface") + " " + NetworkInterface.getByIndex(0) + " "
                + NetworkInterface.getByInetAddress(InetAddress.getByName("127.9.9.9")));
        show("scoped", () -> InetAddress.getByName("::1%" + loopback.getName()));
        show("from the interface", () -> InetAddress.getLoopbackAddress().isReachable(loopback, 1, 60_000));
    }
}
