// The JDK's HTTP clients talk to its server, in the clear and over TLS.
import com.sun.net.httpserver.*;
import java.io.*;
import java.net.*;
import java.net.http.*;
import java.security.*;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.HexFormat;
import javax.net.ssl.*;
import javax.security.auth.x500.X500Principal;

public class Http {
    /** One value in ASN.1's distinguished encoding. */
    static byte[] encode(int tag, byte[]... parts) throws IOException {
        ByteArrayOutputStream body = new ByteArrayOutputStream(), whole = new ByteArrayOutputStream();
        for (byte[] part : parts) body.write(part);
        int size = body.size();
        whole.write(tag);
        if (size > 127)
                whole.write(size > 255 ? new byte[] {(byte) 0x82, (byte) (size >> 8)} : new byte[] {(byte) 0x81});
        whole.write(size);
        body.writeTo(whole);
        return whole.toByteArray();
    }

    /** Presents and trusts a new certificate for localhost. */
    static SSLContext context() throws Exception {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
        generator.initialize(256);
        KeyPair keys = generator.generateKeyPair();
        byte[] algorithm = HexFormat.of().parseHex("300a06082a8648ce3d040302");
        byte[] name = new X500Principal("CN=localhost").getEncoded();
        byte[] validity =
                encode(0x30, encode(0x17, "200101000000Z".getBytes()), encode(0x18, "99991231000000Z".getBytes()));
        byte[] claims =
                encode(0x30, encode(2, new byte[] {1}), algorithm, name, validity, name, keys.getPublic().getEncoded());
        Signature signer = Signature.getInstance("SHA256withECDSA");
        signer.initSign(keys.getPrivate());
        signer.update(claims);
        byte[] signed = encode(0x30, claims, algorithm, encode(3, new byte[] {0}, signer.sign()));
        Certificate certificate =
                CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(signed));

        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        store.setKeyEntry("own", keys.getPrivate(), new char[0], new Certificate[] {certificate});
        KeyManagerFactory own = KeyManagerFactory.getInstance("SunX509");
        own.init(store, new char[0]);
        TrustManagerFactory trusted = TrustManagerFactory.getInstance("SunX509");
        trusted.init(store);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(own.getKeyManagers(), trusted.getTrustManagers(), null);
        return context;
    }

    static void answer(HttpExchange exchange) throws IOException {
        String text = exchange.getRequestMethod() + " " + exchange.getRequestURI()
                + " " + exchange.getRequestBody().readAllBytes().length;
        exchange.sendResponseHeaders(200, 0);
        try (OutputStream body = exchange.getResponseBody()) {
            body.write(text.getBytes());
        }
    }

    public static void main(String[] args) throws Exception {
        InetSocketAddress address = new InetSocketAddress("localhost", 0);
        SSLContext context = context();
        HttpsServer secure = HttpsServer.create(address, 0);
        secure.setHttpsConfigurator(new HttpsConfigurator(context));
        HttpClient client = HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).sslContext(context).build();
        for (HttpServer server : new HttpServer[] {HttpServer.create(address, 0), secure}) {
            server.createContext("/", Http::answer);
            server.start();
            try {
                URI uri = URI.create((server == secure ? "https" : "http")
                        + "://localhost:" + server.getAddress().getPort() + "/a?b");
                HttpRequest request =
                        HttpRequest.newBuilder(uri).POST(HttpRequest.BodyPublishers.ofByteArray(new byte[40_000])).build();
                HttpResponse<String> response = client.send(request, HttpResponse.BodyHandlers.ofString());
                System.out.println(response.statusCode() + " " + response.body()
                        + " " + response.sslSession().map(SSLSession::getProtocol));
                URLConnection connection = uri.toURL().openConnection(Proxy.NO_PROXY);
                if (connection instanceof HttpsURLConnection https)
                        https.setSSLSocketFactory(context.getSocketFactory());
                System.out.println(new String(connection.getInputStream().readAllBytes()));
            } finally {
                server.stop(0);
            }
        }
    }
}
