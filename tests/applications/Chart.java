// Draws a chart with text, and writes it as PNG and as JPEG.
import java.io.File;
import javax.imageio.ImageIO;
import org.jfree.chart.*;
import org.jfree.data.category.DefaultCategoryDataset;

public class Chart {
    public static void main(String[] args) throws Exception {
        DefaultCategoryDataset sales = new DefaultCategoryDataset();
        for (int i = 0; i < 8; i++) sales.addValue(i * 37 % 11, i % 2 == 0 ? "Tea" : "Café", "Q" + (i / 2 + 1));
        JFreeChart chart = ChartFactory.createBarChart("Sales", "Quarter", "Cups", sales);
        for (String format : new String[] {"png", "jpeg"}) {
            var image = chart.createBufferedImage(400, 300, java.awt.image.BufferedImage.TYPE_INT_RGB, null);
            System.out.println(format + " " + ImageIO.write(image, format, new File("chart." + format)));
        }
    }
}
