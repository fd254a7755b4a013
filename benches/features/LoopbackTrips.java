// Sends a small message to another thread over TCP on the loopback interface, and waits for its echo. Args: trips
import java.io.*;
import java.net.*;

public class LoopbackTrips {
    static void echo(Socket socket) {
        try (socket) {
            socket.getInputStream().transferTo(socket.getOutputStream());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static void main(String[] args) throws IOException {
        int trips = Integer.parseInt(args[0]);
        InetAddress loopback = InetAddress.getLoopbackAddress();
        try (var server = new ServerSocket(0, 1, loopback); var client = new Socket(loopback, server.getLocalPort())) {
            Socket peer = server.accept();
            client.setTcpNoDelay(true);
            peer.setTcpNoDelay(true);
            new Thread(() -> echo(peer)).start();
            OutputStream out = client.getOutputStream();
            DataInputStream in = new DataInputStream(client.getInputStream());
            byte[] message = new byte[64];
            long sum = 0;
            for (int i = 0; i < trips; i++) {
                message[i % message.length] += (byte) i;
                out.write(message);
                in.readFully(message);
                sum += message[i * 7 % message.length];
            }
            System.out.println(sum);
        }
    }
}
