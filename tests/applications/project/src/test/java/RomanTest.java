import static org.junit.Assert.assertEquals;

import org.junit.Test;

public class RomanTest {
    @Test
    public void smallerSignsComeFirstToSubtract() {
        System.out.println(Roman.of(1994));
        assertEquals("MCMXCIV", Roman.of(1994));
    }

    @Test(expected = IllegalArgumentException.class)
    public void zeroHasNoNumeral() {
        Roman.of(0);
    }

    @Test
    public void theForkIsTheVmUnderTest() {
        boolean isStacklift = System.getProperty("java.vm.name").startsWith("Stacklift");
        assertEquals(System.getenv("VM").equals("stacklift"), isStacklift);
    }
}
