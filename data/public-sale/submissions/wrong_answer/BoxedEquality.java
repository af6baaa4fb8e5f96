// Compares two Integer objects with ==, which fails above 127.
import java.util.Scanner;

public class BoxedEquality {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        while (in.hasNextInt()) {
            int m = in.nextInt(), n = in.nextInt();
            Integer price = m, whole = m / (n + 1) * (n + 1);
            if (m <= n) {
                StringBuilder line = new StringBuilder();
                for (int bid = m; bid < n; bid++) line.append(bid).append(" ");
                System.out.println(line.append(n));
            } else if (price == whole) {
                System.out.println("none");
            } else {
                System.out.println(m % (n + 1));
            }
        }
    }
}
