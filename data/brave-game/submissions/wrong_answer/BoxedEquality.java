// Compares two Integer objects with ==, which fails above 127.
import java.util.Scanner;

public class BoxedEquality {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int cases = in.nextInt();
        while (cases-- > 0) {
            int n = in.nextInt(), m = in.nextInt();
            Integer pile = n, whole = n / (m + 1) * (m + 1);
            System.out.println(pile == whole ? "second" : "first");
        }
    }
}
