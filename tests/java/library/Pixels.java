// The parts of AWT that are plain Java work: colours, shapes, and images written and read as PNG.
// emulated: no
// flags: -Djava.awt.headless=true
import java.awt.*;
import java.awt.image.BufferedImage;
import java.io.File;
import javax.imageio.ImageIO;

public class Pixels {
    public static void main(String[] args) throws Exception {
        Rectangle area = new Rectangle(new Dimension(40, 30));
        BufferedImage image = new BufferedImage(area.width, area.height, BufferedImage.TYPE_INT_RGB);
        for (int i = 0; i < area.width * area.height; i++) image.setRGB(i % area.width, i / area.width, Color.HSBtoRGB(i / 99f, 1, 1));
        File file = new File("picture.png");
        System.out.println(ImageIO.write(image, "png", file) + " " + file.length() + " " + new Color(ImageIO.read(file).getRGB(7, 9)) + " " + area);
    }
}
