// emulated: no
// flags: -Djava.awt.headless=true
import com.sun.security.auth.module.UnixSystem;
import java.awt.*;
import java.awt.color.ColorSpace;
import java.awt.image.*;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.concurrent.Callable;
import javax.imageio.ImageIO;

/** What the JDK does with native libraries of its own. A part that needs fonts fails alike where there are none. */
public class JdkLibraries {
    static int hash(BufferedImage image) {
        return Arrays.hashCode(image.getRGB(0, 0, image.getWidth(), image.getHeight(), null, 0, image.getWidth()));
    }

    static void show(String part, Callable<Object> action) {
        try {
            System.out.println(part + " " + action.call());
        } catch (Throwable e) {
            System.out.println(part + " " + e.getClass());
        }
    }

    public static void main(String[] args) {
        BufferedImage image = new BufferedImage(120, 80, BufferedImage.TYPE_INT_RGB);
        Graphics2D graphics = image.createGraphics();
        graphics.setPaint(new GradientPaint(0, 0, Color.RED, 120, 80, Color.BLUE));
        graphics.fillRect(0, 0, 120, 80);
        graphics.setColor(new Color(0, 255, 0, 128));
        graphics.drawLine(3, 70, 110, 5);
        graphics.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
        graphics.fillOval(20, 10, 70, 50);
        graphics.drawImage(image.getSubimage(0, 0, 30, 30), 60, 40, 50, 35, null);
        System.out.println(hash(image));

        show("text", () -> {
            graphics.setFont(new Font(Font.SERIF, Font.BOLD, 20));
            graphics.drawString("Größe שלום", 5, 40);
            return hash(image) + " " + graphics.getFontMetrics().stringWidth("width");
        });
        show("JPEG", () -> {
            ByteArrayOutputStream file = new ByteArrayOutputStream();
            ImageIO.write(image, "jpeg", file);
            return file.size() + " " + hash(ImageIO.read(new ByteArrayInputStream(file.toByteArray())));
        });
        show("damaged JPEG", () -> ImageIO.read(new ByteArrayInputStream(new byte[] {-1, -40, -1, -64, 0, 2, 0, 0})));
        show("blur", () -> hash(new ConvolveOp(new Kernel(2, 1, new float[] {.5f, .5f})).filter(image, null)));
        show("gray", () -> hash(new ColorConvertOp(ColorSpace.getInstance(ColorSpace.CS_GRAY), null).filter(image,
                null)));
        show("window", () -> new Frame());
        show("user", () -> new UnixSystem().getUid() + " " + new UnixSystem().getUsername());
    }
}
